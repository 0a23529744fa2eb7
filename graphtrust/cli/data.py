"""Commands that make, list and remove data sets."""

from pathlib import Path
from typing import Annotated

import typer

from graphtrust.cli.options import DatasetName, Format, Output, assignments, connected, opened
from graphtrust.cli.output import show
from graphtrust.cli.terminal import printable, say, suggest
from graphtrust.errors import UsageError


def load(
    dataset: DatasetName,
    paths: Annotated[
        list[str] | None,
        typer.Argument(metavar="[PATH]...", help="CSV, Excel, Parquet or JSON Lines; - is stdin."),
    ] = None,
    format: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|FILE.toml",
            help="books, population, infobox, flight, epinions, snap, claims, ratings or links. "
            "The last three are told by their headers.",
        ),
    ] = None,
    column: Annotated[
        list[str] | None, typer.Option(metavar="ROLE=HEADER", help="The column that plays a role.")
    ] = None,
    types: Annotated[
        list[str] | None,
        typer.Option(
            "--type",
            metavar="[ATTRIBUTE=]TYPE",
            help="text, number, date, date:dmy, date:mdy, time or names.",
        ),
    ] = None,
    missing: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="A text that stands for no value.")
    ] = None,
    gold: Annotated[
        str | None, typer.Option(metavar="FILE", help="True answers, used only for scoring.")
    ] = None,
    known: Annotated[
        str | None, typer.Option(metavar="FILE", help="Settled answers, which hold in every run.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Also remove what the input lacks.")
    ] = False,
    replace_providers: Annotated[
        bool, typer.Option("--replace-providers", help="The same, only for the input's providers.")
    ] = False,
) -> None:
    """Add claims, ratings or links to a data set.

    The whole input is checked before anything is written.

    \b
    Example:
      graphtrust load prices offers.xlsx
    """
    if Path(dataset).suffix and Path(dataset).is_file():
        raise UsageError(f"The data set's name comes first: graphtrust load NAME {dataset} ...")
    typed = (each.rpartition("=") for each in types or ())
    with connected(writes=True) as graph:
        summary = graph.load(
            dataset,
            *(paths or ()),
            format=format,
            columns=assignments("--column", column),
            types={attribute or None: kind for attribute, _, kind in typed},
            missing=missing or (),
            gold=gold,
            known=known,
            replace=replace,
            replace_providers=replace_providers,
        ).loaded
    say(summary)
    if summary and {"ratings", "links"} & set(summary.tallies):
        suggest("trust", "infer", dataset)
    else:
        suggest("facts", "find", dataset)


def datasets(output: Output = Format.table) -> None:
    """List the data sets, their sizes, and how their runs stand.

    \b
    Example:
      graphtrust datasets --output json
    """
    with connected() as graph:
        rows = graph.datasets()
    show(rows, output, limit=len(rows))
    suggest("demo") if rows.is_empty() else suggest("query", "--list")


def drop(
    dataset: DatasetName,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Remove a data set, with its gold, known answers and results.

    \b
    Example:
      graphtrust drop demo --yes
    """
    with opened(dataset, writes=True) as data:
        if not yes:
            question = f"Remove {printable(dataset)} and everything in it?"
            if not typer.confirm(question, err=True):
                raise UsageError("Nothing was removed. Answer y, or add --yes.")
        data.drop()
    say(f"Dropped {dataset}.")
    suggest("datasets")
