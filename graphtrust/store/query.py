"""Users' own Cypher."""

import json
import re
from collections.abc import Mapping
from itertools import accumulate, pairwise
from typing import Any

import polars as pl
from neo4j import graph, spatial, time

from graphtrust.errors import UsageError
from graphtrust.store.database import Database


def run_query(
    database: Database, cypher: str, parameters: Mapping[str, Any], *, write: bool
) -> pl.DataFrame:
    """Run one statement. Unless `write`, it is planned first and refused if it could write."""
    with database.session(write=write) as session:
        if not write:
            explained = "EXPLAIN\n" + re.sub(r"(?i)^\s*(EXPLAIN|PROFILE)\b", "", cypher)
            plan = session.run(explained, dict(parameters)).consume()
            if plan.query_type != "r" or "Terminate" in json.dumps(_operators(plan.plan)):
                raise UsageError("This query could change the database. Add --write to allow it.")
        result = session.run(cypher, dict(parameters))
        names, rows = result.keys(), list(result)
    return pl.DataFrame([_column(name, [plain(row[name]) for row in rows]) for name in names])


def _operators(plan: Mapping[str, Any] | None) -> list[Any]:
    return [plan["operatorType"], *map(_operators, plan.get("children", []))] if plan else []


def plain(value: Any) -> Any:
    """Turn the driver's own types into those that JSON has."""
    match value:
        case str() | float() | int():  # the commonest, before the slower tests
            return value
        case time.DateTime() | time.Date() | time.Time() | time.Duration():
            return value.iso_format()
        case spatial.Point():
            return list(value)
        case graph.Path():
            steps = zip(value.relationships, value.nodes[1:], strict=True)
            return plain([value.start_node, *(each for step in steps for each in step)])
        case graph.Relationship():
            return {"type": value.type} | plain(dict(value))
        case dict() | graph.Node():
            return {key: plain(each) for key, each in value.items()}
        case list() | tuple():
            return [plain(each) for each in value]
        case bytes() | bytearray():
            return value.hex()
    return value


def _column(name: str, values: list[Any]) -> pl.Series:
    """A frame's column has one type. Values that have several between them become JSON."""
    present = [value for value in values if value is not None]
    if present and all(isinstance(value, dict) and value for value in present):
        keys = dict.fromkeys(key for value in present for key in value)
        fields = [_column(key, [value and value.get(key) for value in values]) for key in keys]
        return _blanked(pl.DataFrame(fields).to_struct(name), values)
    if present and all(isinstance(value, list) for value in present):
        items = _column(name, [each for value in present for each in value])
        bounds = pairwise(accumulate((len(value or ()) for value in values), initial=0))
        lists = [items[start:end] for start, end in bounds]
        return _blanked(pl.Series(name, lists, pl.List(items.dtype)), values)
    types = set(map(type, present))
    if types <= {int, float} or types in ({str}, {bool}):
        return pl.Series(name, values, strict=False)
    texts = [None if value is None else json.dumps(value, default=str) for value in values]
    return pl.Series(name, texts, pl.String)


def _blanked(column: pl.Series, values: list[Any]) -> pl.Series:
    is_present = pl.Series([value is not None for value in values])
    return pl.select(pl.when(is_present).then(column)).to_series().alias(column.name)
