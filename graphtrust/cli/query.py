"""graphtrust query"""

import json
from typing import Annotated, Any

import typer

from graphtrust import cookbook
from graphtrust.cli.options import Format, Limit, Output, assignments, connected
from graphtrust.cli.output import show
from graphtrust.cli.terminal import suggest
from graphtrust.errors import UsageError


def query(
    text: Annotated[
        str | None,
        typer.Argument(metavar="CYPHER|NAME", help="A Cypher statement, or a cookbook query."),
    ] = None,
    param: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=VALUE",
            help="A parameter. In your own Cypher it is read as JSON if it is JSON, so the text "
            "7 is '\"7\"'.",
        ),
    ] = None,
    write: Annotated[bool, typer.Option("--write", help="Let it change the database.")] = False,
    listing: Annotated[bool, typer.Option("--list", help="List the cookbook's queries.")] = False,
    limit: Limit = None,
    output: Output = Format.table,
) -> None:
    """Run Cypher, or a query from the cookbook. Read-only without --write.

    \b
    Example:
      graphtrust query most-disputed --param dataset=demo
    """
    if listing:
        import polars as pl

        recipes = cookbook.recipes().values()
        rows = [{"name": r.name, "answers": r.answers, "parameters": r.usage} for r in recipes]
        show(pl.DataFrame(rows), output, limit=len(rows))
        return suggest("query", "most-disputed", "--param", "dataset=demo")
    if not text:
        raise UsageError("Give a Cypher statement or a cookbook query's name, or else --list.")
    parameters: dict[str, Any] = assignments("--param", param)
    if cookbook.recipe_named(text) is None:
        parameters = {key: _json_or_text(value) for key, value in parameters.items()}
    with connected(writes=write) as graph:
        show(graph.query(text, parameters, write=write), output, limit)
    return suggest("query", "--list")


def _json_or_text(text: str) -> Any:
    def whole_number(digits: str) -> int | str:
        return int(digits) if len(digits) <= 18 else digits  # Neo4j's have 64 bits.

    try:
        return json.loads(text, parse_int=whole_number, parse_constant=str)
    except ValueError:
        return text
