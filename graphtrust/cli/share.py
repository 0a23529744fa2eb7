"""Commands that take results to other tools and other people."""

import os
import sys
import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from graphtrust.cli.options import DatasetName, connected, opened
from graphtrust.cli.terminal import say, suggest


def export(
    dataset: DatasetName,
    to: Annotated[
        Path, typer.Option(metavar="FILE", help="A .csv, .xlsx, .parquet, .jsonl or .graphml file.")
    ],
    table: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="catalogue, facts, providers, clusters, users or links."),
    ] = None,
) -> None:
    """Write the merged catalogue, another table, or the whole graph as GraphML.

    \b
    Example:
      graphtrust export prices --to merged.xlsx
    """
    with opened(dataset) as data:
        data.export(to, table)
    say(f"Wrote {to}.")
    suggest("report", dataset, "--to", "report.html")


def browse(
    dataset: DatasetName,
    object: Annotated[
        str | None, typer.Option(metavar="NAME", help="Its values, and who claims them.")
    ] = None,
    provider: Annotated[
        str | None, typer.Option(metavar="NAME", help="Its claims, clusters and copiers.")
    ] = None,
    user: Annotated[
        str | None, typer.Option(metavar="NAME", help="Their trust and distrust, both ways.")
    ] = None,
) -> None:
    """Open Neo4j Browser on a telling part of a data set, or on one neighbourhood.

    \b
    Example:
      graphtrust browse demo --user Otto
    """
    with connected() as graph:
        view = graph.browse(dataset, object=object, provider=provider, user=user)
    say(f"The query draws {view.shows}.")
    if view.url is None:
        say(f"In your server's Browser, type :style, paste {view.style} after it, then run this:")
        print(view.query)
    else:
        print(view.url)
        if not (_has_display() and webbrowser.open(view.url)):
            say("Open that address in a web browser on this machine.")
        say("Log in with the password that `graphtrust db credentials` prints.")
        if view.is_prefilled:
            say("Then press the blue play button.")
        else:
            say("Then run this, which is too long for an address:")
            print(view.query)
    suggest("report", dataset, "--to", "report.html")


def _has_display() -> bool:
    """Without one, `webbrowser` would start a text browser, which cannot show Neo4j's."""
    has_screen = sys.platform in ("darwin", "win32")
    return has_screen or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))


def report(
    dataset: DatasetName,
    to: Annotated[Path, typer.Option(metavar="FILE", help="The .html file to write.")],
) -> None:
    """Write the findings, with their figures and evidence, to one page that works offline.

    \b
    Example:
      graphtrust report demo --to report.html
    """
    with opened(dataset) as data:
        data.report(to)
    say(f"Wrote {to}. Open it in any web browser.")
    suggest("query", "--list")


COMMANDS = (browse, report, export)
