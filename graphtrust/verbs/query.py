"""The query verb: users' own Cypher, and the cookbook's."""

import logging
from collections.abc import Mapping
from typing import Any

import polars as pl

from graphtrust import cookbook
from graphtrust.store import catalog
from graphtrust.store.database import Database
from graphtrust.store.query import run_query
from graphtrust.store.reader import Reader

logger = logging.getLogger(__name__)


def run(
    database: Database, text: str, parameters: Mapping[str, Any], *, write: bool
) -> pl.DataFrame:
    """A recipe is refused on what is half written. Other Cypher is only warned of it."""
    if recipe := cookbook.recipe_named(text):
        parameters = recipe.complete(parameters)
        with catalog.reading(database, parameters["dataset"], *recipe.needs, shown=recipe.shows):
            return run_query(database, recipe.cypher, parameters, write=False)
    if write:
        return run_query(database, text, parameters, write=True)
    before = catalog.states(database)
    rows = run_query(database, text, parameters, write=False)
    after = catalog.states(database)
    for name, state in (before | after).items():
        if before.get(name) != after.get(name) or not state.is_whole:
            logger.warning("Data set %r is being written, or was left half written.", name)
    return rows


def ask(reader: Reader, name: str, **given: str | float) -> pl.DataFrame:
    """Run a cookbook query within a read that is under way."""
    recipe = cookbook.recipes()[name]
    parameters = recipe.complete({"dataset": reader.dataset, **given})
    return run_query(reader.database, recipe.cypher, parameters, write=False)
