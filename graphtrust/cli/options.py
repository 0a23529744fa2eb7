"""The arguments and options that several commands share, and how they reach the library."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import StrEnum
from importlib import import_module
from typing import TYPE_CHECKING, Annotated

import typer

from graphtrust.cli.terminal import attended, say
from graphtrust.constants import Constant
from graphtrust.credentials import Credentials
from graphtrust.errors import UsageError

if TYPE_CHECKING:
    from graphtrust.dataset import Dataset
    from graphtrust.graph import Graph


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


DatasetName = Annotated[str, typer.Argument(metavar="DATASET", help="The data set's name.")]
Output = Annotated[Format, typer.Option(help="CSV and JSON hold every row.")]
Limit = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="The most rows to print (a table: 20).")
]
Settings = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change one of the constants listed below."),
]
Seed = Annotated[int, typer.Option(metavar="N", help="The same seed gives the same result.")]
NoWrite = Annotated[
    bool, typer.Option("--no-write", help="Print the result, and leave the graph as it is.")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Compute on this Dask cluster.")
]


def group(help: str) -> typer.Typer:
    # A traceback with local variables could show the password.
    return typer.Typer(
        help=help, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False
    )


def assignments(option: str, given: Sequence[str] | None) -> dict[str, str]:
    """Read repeated KEY=VALUE options."""
    found = {}
    for text in given or ():
        key, equals, value = text.partition("=")
        if not (key and equals):
            raise UsageError(f"{option} takes KEY=VALUE, not {text!r}.")
        found[key.strip()] = value
    return found


def constants_help(owners: Mapping[str, Mapping[str, Constant]]) -> str:
    """List the constants of each method or model, naming together those that share one."""
    sharing: dict[tuple[str, Constant], list[str]] = {}
    for owner, constants in owners.items():
        for named in constants.items():
            sharing.setdefault(named, []).append(owner)
    groups: dict[str, list[str]] = {}
    for (name, constant), users in sharing.items():
        line = f"  {name}={constant.default:g}: {constant.meaning}"
        groups.setdefault(", ".join(users), []).append(line)
    return "\n\n".join(
        f"\b\nConstants of {of}:\n" + "\n".join(lines) for of, lines in groups.items()
    )


def _import_driver() -> None:
    """The driver imports pandas if it can, which doubles a command's start and is never used."""
    if "pandas" not in sys.modules:
        sys.modules["pandas"] = None  # type: ignore[assignment]
        try:
            import_module("neo4j")
        finally:
            del sys.modules["pandas"]


@contextmanager
def connected(*, writes: bool = False) -> Iterator["Graph"]:
    """Open the graph. A command that writes to the user's own server names it."""
    _import_driver()
    from graphtrust.graph import Graph

    with attended(), Graph(Credentials.of_own_server()) as graph:
        if writes and graph.own_server:
            say(f"Using Neo4j at {graph.own_server.uri}")
        yield graph


@contextmanager
def opened(name: str, *, writes: bool = False, scheduler: str | None = None) -> Iterator["Dataset"]:
    with connected(writes=writes) as graph:
        if scheduler is None:
            yield graph.dataset(name)
            return
        from graphtrust.jobs import scheduled_on

        with scheduled_on(scheduler):
            yield graph.dataset(name)
