"""The HTML page. Whatever it prints is escaped, cut short and cleared of control codes."""

from collections.abc import Mapping

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from rich.cells import cell_len, set_cell_size

from graphtrust.report import figures
from graphtrust.report.facts import FactFindings
from graphtrust.report.trust import ROWS, TrustFindings
from graphtrust.text import printable

_LONGEST_TEXT = 400


def render(
    name: str, size: Mapping[str, int], facts: FactFindings | None, trust: TrustFindings | None
) -> str:
    """Return the whole page. `size` counts the data set's providers, claims, users and so on."""
    environment = Environment(
        loader=PackageLoader("graphtrust.report", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_printed,
    )
    environment.filters.update(cut=_cut, count=_count, percent=_percent, decimal=_decimal)
    several = facts is not None and facts.answers["attribute"].n_unique() > 1
    environment.globals.update(figures=figures, several_attributes=several, rows=ROWS)
    page = environment.get_template("page.html")
    return page.render(name=name, size=size, facts=facts, trust=trust)


def _printed(value: object) -> object:
    return _cut(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _cut(text: str, width: int = _LONGEST_TEXT) -> str:
    """Spell out control codes, and end the text with an ellipsis where it outgrows `width`."""
    shown = printable(text[: 4 * width])
    if cell_len(shown) <= width and len(text) <= 4 * width:
        return shown
    return set_cell_size(shown, width - 1).rstrip() + "…"


def _count(number: int, one: str = "", many: str = "") -> str:
    """Write 1 as "1 claim", and 1000 as "1,000 claims"."""
    noun = one if number == 1 else many or (one and f"{one}s")
    return f"{number:,} {noun}".rstrip()


def _percent(share: float | None, digits: int = 0) -> str:
    """Never round to certainty."""
    if share is None:
        return ""
    step = 10 ** -(digits + 2)
    if 0 < share < step:
        return f"<{step:.{digits}%}"
    return f">{1 - step:.{digits}%}" if 1 - step < share < 1 else f"{share:.{digits}%}"


def _decimal(number: float | None) -> str:
    return "" if number is None else f"{number:.2f}"
