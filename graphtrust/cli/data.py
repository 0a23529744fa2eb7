"""Commands that make, list and remove data sets."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from graphtrust.cli.options import DatasetName, Format, Output, assignments, connected, opened
from graphtrust.cli.output import show
from graphtrust.cli.terminal import say, suggest
from graphtrust.errors import UsageError
from graphtrust.readers.formats import LAYOUTS, format_names
from graphtrust.text import printable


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
            help=f"{', '.join(format_names())}; or a layout, which is otherwise told from the "
            f"headers: {', '.join(LAYOUTS)}.",
        ),
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ROLE=HEADER", help="The column that plays a role; object=A+B joins two."
        ),
    ] = None,
    types: Annotated[
        list[str] | None,
        typer.Option(
            "--type",
            metavar="[ATTRIBUTE=]TYPE",
            help="text, number, date, time or names; or, to settle a doubt, date:dmy, date:mdy, "
            "number:point or number:comma.",
        ),
    ] = None,
    missing: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="A text that stands for no value.")
    ] = None,
    provider: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose feed this is, if not the file's name.")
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
            columns=_columns(column or ()),
            types={attribute or None: kind for attribute, _, kind in typed},
            missing=missing or (),
            provider=provider,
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


def _columns(given: Sequence[str]) -> dict[str, str]:
    """A role that is named twice is played by both columns."""
    headers: dict[str, list[str]] = {}
    for text in given:
        [(role, header)] = assignments("--column", [text]).items()
        headers.setdefault(role, []).append(header)
    return {role: "+".join(names) for role, names in headers.items()}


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
