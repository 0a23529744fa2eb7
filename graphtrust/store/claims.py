"""Claims out of the graph."""

import json
from dataclasses import dataclass

import polars as pl

from graphtrust import progress
from graphtrust.errors import NotFoundError
from graphtrust.evidence import Attribute, Claims
from graphtrust.evidence.arrays import positions
from graphtrust.evidence.batch import OBJECT_KEY, TIME
from graphtrust.evidence.latest import fact_key
from graphtrust.store.reader import Columns, Reader

ANSWERS = {"group": pl.String, "gold": pl.String, "known": pl.String}


def attribute_nodes(reader: Reader) -> pl.DataFrame:
    text = dict.fromkeys(("name", "type", "learnt"), pl.String)
    return reader.nodes(reader.find("Attribute"), text).sort("name")


def attributes(reader: Reader) -> tuple[Attribute, ...]:
    rows = attribute_nodes(reader).drop("id").iter_rows()
    return tuple(Attribute(name, kind, json.loads(learnt)) for name, kind, learnt in rows)


def objects(reader: Reader, ids: pl.Series, properties: Columns) -> pl.DataFrame:
    """Return these objects' id, object, attribute and the given properties."""
    keys = {"name": pl.String, "attribute": pl.String}
    return reader.nodes(ids, {**keys, **properties}).rename({"name": "object"})


def facts_of(reader: Reader, objects: pl.DataFrame) -> pl.DataFrame:
    """Return a row per fact: id, value, best, and its object's other columns."""
    columns = {"id": pl.String, "value": pl.String, "best": pl.Boolean}
    return reader.around("claims.facts_of_objects", objects, columns)


def history_of(reader: Reader, facts: pl.DataFrame) -> pl.DataFrame:
    """Return a row per claim, `current` or superseded, with its fact's other columns."""
    columns: Columns = {
        "provider": pl.String,
        "id": pl.String,
        "current": pl.Boolean,
        "text": pl.String,
        "time": TIME,
    }
    return reader.around("claims.history_of_facts", facts, columns)


@dataclass(frozen=True)
class Pulled:
    """The claims on some objects, their gold, and the nodes that a run on them writes to."""

    claims: Claims
    gold: pl.DataFrame  # object, attribute, value
    objects: pl.DataFrame  # id, object, attribute
    facts: pl.DataFrame  # id, object, attribute, value, best
    providers: pl.DataFrame  # id, name


def pull(reader: Reader) -> Pulled:
    """Return all of a data set's claims."""
    with progress.step("Reading claims"):
        pulled = pull_objects(reader, reader.all_objects())
    if not len(pulled.claims.claim_fact):
        raise NotFoundError(f"Data set {reader.dataset!r} has no claims. Load some first.")
    return pulled


def pull_objects(reader: Reader, ids: pl.Series) -> Pulled:
    """Return the claims on these objects."""
    found = objects(reader, ids, ANSWERS)
    facts = facts_of(reader, found)
    claimed = reader.around(
        "claims.providers_of_facts",
        facts.select("id").with_row_index("fact"),
        {"provider": pl.String},
    )
    claimants = reader.nodes(
        claimed["provider"].unique(), {"name": pl.String, "dataset": pl.String}
    )
    providers = claimants.filter(dataset=reader.dataset).drop("dataset")
    claim_provider = positions(claimed["provider"], providers["id"])
    ours = claim_provider >= 0

    types = attributes(reader)
    is_known = fact_key(types).eq_missing(fact_key(types, "known"))
    claims = Claims.assemble(
        types,
        providers["name"],
        facts.select(*OBJECT_KEY, "group", "value", known=is_known),
        claim_provider[ours],
        claimed["fact"].cast(pl.Int64).to_numpy()[ours],
    )
    gold = found.select(*OBJECT_KEY, value="gold").drop_nulls().sort(OBJECT_KEY)
    return Pulled(claims, gold, found, facts, providers)
