"""Plots as inline SVG. They hold numbers and our own words; users' text is set by the page."""

import io
from collections.abc import Callable, Mapping
from functools import wraps
from typing import Any, Concatenate, ParamSpec

import numpy as np
import polars as pl
from markupsafe import Markup
from matplotlib import colormaps, style
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

Arguments = ParamSpec("Arguments")

# From Okabe and Ito's palette, whose colours stay apart for colour-blind readers.
BLUE, ORANGE, GREY = "#0072B2", "#E69F00", "#7D8B99"
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "graphtrust",
    "font.size": 10,
    "text.color": "#22303C",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": GREY,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#E9ECEF",
    "legend.frameon": False,
    "legend.fontsize": 9,
}
_BINS = np.linspace(0, 1, 21)


def _svg(draw: Callable[Concatenate[Axes, Arguments], None]) -> Callable[Arguments, Markup]:
    """Give `draw` fresh axes, whatever the user's own matplotlib settings, and return the SVG."""

    @wraps(draw)
    def drawn(*arguments: Arguments.args, **named: Arguments.kwargs) -> Markup:
        text = io.StringIO()
        with style.context(["default", _STYLE]):
            figure = Figure((4.6, 3.0), layout="constrained")
            draw(figure.subplots(), *arguments, **named)
            blank = dict.fromkeys(("Creator", "Date", "Format", "Type"))
            figure.savefig(text, format="svg", metadata=blank, transparent=True)
        return Markup("<svg" + text.getvalue().partition("<svg")[2])

    return drawn


def shade(share: float) -> str:
    """Return a colour from pale (0) to dark (1)."""
    return to_hex(colormaps["Blues"](0.03 + 0.9 * share))


@_svg
def histogram(
    axes: Axes, values: pl.Series, across: str, up: str, after: pl.Series | None = None
) -> None:
    """Shares from 0 to 1; with `after`, beside the same shares after inference."""
    if after is None:
        axes.hist(values.drop_nulls().clip(0, 1), _BINS.tolist(), color=BLUE, rwidth=0.9)
    else:
        both = [each.drop_nulls().clip(0, 1).to_numpy() for each in (values, after)]
        labels = ["before inference", "after inference"]
        axes.hist(both, _BINS.tolist(), color=[ORANGE, BLUE], label=labels, rwidth=0.9)
        axes.legend(loc="upper left")
    axes.set(xlabel=across, ylabel=up, xlim=(0, 1))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.yaxis.set_major_formatter("{x:,.0f}")


@_svg
def calibration(axes: Axes, bins: pl.DataFrame) -> None:
    axes.plot([0, 1], [0, 1], color=GREY, linestyle="--", linewidth=1)
    area = 15 + 250 * bins["objects"] / bins["objects"].sum()
    axes.scatter(bins["confidence"], bins["accuracy"], area, color=BLUE, clip_on=False, zorder=3)
    _unit_square(axes, "stated confidence", "accuracy on gold")


@_svg
def precision_and_recall(axes: Axes, curves: pl.DataFrame) -> None:
    two_cases = curves["observability"].n_unique() > 1
    for (model, seen), curve in curves.group_by("model", "observability", maintain_order=True):
        axes.plot(
            curve["recall"],
            curve["precision"],
            color=BLUE if model == curves["model"][0] else ORANGE,
            linestyle="-" if seen == "known" else "--",
            label=f"{model}, link {seen}" if two_cases else model,
            clip_on=False,
        )
    axes.legend(loc="best")
    _unit_square(axes, "recall: distrust that is found", "precision: alarms that are right")


@_svg
def trace(axes: Axes, convergence: Mapping[str, Any]) -> None:
    for chain in convergence["trace"][:8]:
        axes.plot(convergence["trace_sweeps"], chain, color=BLUE, linewidth=1, alpha=0.55)
    axes.set(xlabel="sweep", ylabel=convergence["trace_of"].replace("_", " "))


def _unit_square(axes: Axes, across: str, up: str) -> None:
    axes.set(xlabel=across, ylabel=up, xlim=(0, 1.02), ylim=(0, 1.03))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
