"""What a load changes among objects, facts and claims. Pure: frames in, frames out."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from graphtrust.evidence.batch import ANSWER_ROWS, CLAIM_ROWS, OBJECT_KEY, Attribute, Batch
from graphtrust.evidence.latest import commonest_spellings, fact_key, tidy
from graphtrust.store.difference import Tally, edge_changes, settle

_OBJECT_FIELDS = ("group", "gold", "known")
_FACT_KEY = ["unit", "key"]


@dataclass(frozen=True)
class StoredClaims:
    """Some objects, whole."""

    objects: pl.DataFrame  # id, object, attribute, group, gold, known
    facts: pl.DataFrame  # id, object_id, value
    claims: pl.DataFrame  # id, fact_id, provider, current, text, time


@dataclass(frozen=True)
class ClaimChanges:
    """Rows of one object share a `unit`. A null `id` is a node yet to be created."""

    objects: pl.DataFrame  # unit, id, changed, object, attribute, group, gold, known
    facts: pl.DataFrame  # unit, fact, id, changed, value
    claims: pl.DataFrame  # unit, fact, provider, current, text, time
    old_claims: pl.DataFrame  # unit, id
    old_nodes: pl.DataFrame  # unit, id
    attributes_in_use: list[str]
    claimed: pl.DataFrame  # object, attribute of those that have a claim
    tally: Tally

    @property
    def alter_evidence(self) -> bool:
        """Whether a run could come out otherwise. Gold alone does not do that."""
        tables = (self.facts, self.claims, self.old_claims)
        return any(map(len, tables)) or bool(self.objects["alters_evidence"].any())


def claim_changes(
    stored: StoredClaims, batch: Batch, attributes: Sequence[Attribute], outranked: pl.Expr
) -> ClaimChanges:
    """Compare the stored objects with what they should be once `batch` is in.

    The stored claims that meet `outranked` stay only if the batch has them too.
    """
    incoming = CLAIM_ROWS.to_frame() if batch.claims is None else batch.claims
    objects = _merged_objects(stored.objects, incoming, batch)
    key = fact_key(attributes)
    old_facts = stored.facts.join(
        objects.select("unit", "attribute", object_id="id"), on="object_id"
    ).with_columns(key=key)
    old_claims = stored.claims.join(old_facts.rename({"id": "fact_id"}), on="fact_id")
    incoming = incoming.join(
        objects.select("unit", *OBJECT_KEY), on=OBJECT_KEY, maintain_order="left"
    ).select("unit", "provider", "value", "text", "time", key=key)

    claims, tally = _merged_claims(_as_written(old_claims, attributes), incoming, outranked)
    known = objects.select("unit", "attribute", value="known").drop_nulls().with_columns(key=key)
    facts = _merged_facts(old_facts, claims, known)
    claimed = objects.filter(pl.col("unit").is_in(claims["unit"].unique().implode()))

    claims = claims.join(facts, on=_FACT_KEY, suffix="_of_fact", maintain_order="left").select(
        "unit",
        "fact",
        "provider",
        "current",
        "time",
        text=pl.when(pl.col("text") != pl.col("value_of_fact")).then("text"),
        fact_id="id",
    )
    claims, old_claims = edge_changes(
        old_claims, claims, ["fact_id", "provider", "current", "text", "time"]
    )

    wanted = objects["unit"].is_in(facts["unit"].implode()) | objects["gold"].is_not_null()
    old_nodes = [
        old_facts.join(facts, on="id", how="anti"),
        objects.filter(~wanted).drop_nulls("id"),
    ]
    objects = objects.filter(wanted)
    facts = facts.filter(pl.col("changed") | pl.col("fact").is_in(claims["fact"].implode()))
    return ClaimChanges(
        objects=objects.filter(pl.col("changed") | pl.col("unit").is_in(facts["unit"].implode())),
        facts=facts,
        claims=claims.sort("fact", maintain_order=True),
        old_claims=old_claims.select("unit", "id"),
        old_nodes=pl.concat(nodes.select("unit", "id") for nodes in old_nodes),
        attributes_in_use=objects["attribute"].unique().to_list(),
        claimed=claimed.select(OBJECT_KEY),
        tally=tally,
    )


def _merged_objects(stored: pl.DataFrame, claims: pl.DataFrame, batch: Batch) -> pl.DataFrame:
    """Return every object, with the last group, gold and known answer that it was given."""
    given = {
        "group": claims.select(*OBJECT_KEY, value="group").drop_nulls(),
        "gold": ANSWER_ROWS.to_frame() if batch.gold is None else batch.gold,
        "known": ANSWER_ROWS.to_frame() if batch.known is None else batch.known,
    }
    objects = (
        pl.concat(rows.select(OBJECT_KEY) for rows in (stored, claims, *given.values()))
        .unique()
        .join(stored, on=OBJECT_KEY, how="left")
    )
    for field, rows in given.items():
        last = rows.unique(OBJECT_KEY, keep="last").with_columns(given=True)
        value = pl.when("given").then("value").otherwise(field)
        objects = (
            objects.join(last, on=OBJECT_KEY, how="left")
            .with_columns(value.alias(field), value.ne_missing(pl.col(field)).alias(f"new_{field}"))
            .drop("given", "value")
        )
    return (
        objects.sort(OBJECT_KEY)
        .with_row_index("unit")
        .with_columns(
            changed=pl.any_horizontal(f"new_{field}" for field in _OBJECT_FIELDS),
            alters_evidence=pl.col("new_group") | pl.col("new_known"),
        )
    )


def _as_written(claims: pl.DataFrame, attributes: Sequence[Attribute]) -> pl.DataFrame:
    """Give stored claims back their own text, and their own spelling of the value."""
    spelt_out = fact_key(attributes, "text") == pl.col("key")
    return claims.with_columns(text=pl.coalesce("text", "value")).with_columns(
        value=pl.when(spelt_out).then(tidy(pl.col("text"))).otherwise("value")
    )


def _merged_claims(
    stored: pl.DataFrame, incoming: pl.DataFrame, outranked: pl.Expr
) -> tuple[pl.DataFrame, Tally]:
    """Return a row for each provider and fact, `current` or else superseded."""
    rows, tally = settle(stored.filter("current"), incoming, ["unit", "provider"], "key", outranked)
    edge = ["provider", *_FACT_KEY]
    history = stored.filter(~pl.col("current"), ~outranked).select(rows.columns)
    current = rows.filter("current")
    superseded = (
        pl.concat([history, rows.filter(~pl.col("current"))])
        .unique(edge, keep="last", maintain_order=True)
        .join(current, on=edge, how="anti")
    )
    return pl.concat([current, superseded]), tally


def _merged_facts(stored: pl.DataFrame, claims: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """Return the facts that someone claims, claimed or knows, in their commonest spelling."""
    spellings = [
        claims.select(*_FACT_KEY, "value", votes=pl.col("current").cast(pl.Int32)),
        known.select(*_FACT_KEY, "value", votes=0),
    ]
    # After a change of type two stored facts can share a key; one of them then goes.
    stored = stored.sort("value").unique(_FACT_KEY, keep="first")
    return (
        commonest_spellings(pl.concat(spellings), _FACT_KEY)
        .join(stored.select(*_FACT_KEY, "id", old="value"), on=_FACT_KEY, how="left")
        .with_columns(changed=pl.col("value").ne_missing(pl.col("old")))
        .sort("unit", "value")
        .with_row_index("fact")
    )
