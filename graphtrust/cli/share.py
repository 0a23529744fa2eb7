"""Commands that take results to other tools and other people."""

from pathlib import Path
from typing import Annotated

import typer

from graphtrust.cli.options import DatasetName, opened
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


COMMANDS = (export,)
