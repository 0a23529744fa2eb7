"""Claims, gold and known answers into the graph."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace

import polars as pl

from graphtrust import progress
from graphtrust.evidence import Attribute, Batch
from graphtrust.evidence.batch import OBJECT_KEY
from graphtrust.store import claims
from graphtrust.store.claim_changes import ClaimChanges, StoredClaims, claim_changes
from graphtrust.store.difference import AnswerTally, Plan, Replacing, outranked
from graphtrust.store.elements import Edit
from graphtrust.store.writer import Writer, whole_units

Reread = Callable[[pl.Series, Attribute, Attribute], pl.Series]


def plan_claims(writer: Writer, batch: Batch, replacing: Replacing, reread: Reread) -> Plan:
    """Work out what loading the batch's claims and answers would change. Writes nothing."""
    replacing = None if batch.claims is None else replacing
    settled = {each.name: each for each in claims.attributes(writer)}
    attributes = settled | {each.name: each for each in batch.attributes}
    changed = [each for each in batch.attributes if each != settled.get(each.name)]
    with progress.step("Comparing with what is stored"):
        stored = _seek(writer, batch, replacing)
        retyped = [(settled[each.name], each) for each in changed if each.name in settled]
        restated = _restated(stored.objects, retyped, reread)
        changes = claim_changes(
            replace(stored, objects=stored.objects.update(restated, on="id")),
            batch,
            list(attributes.values()),
            outranked(replacing, "provider", batch.providers),
        )

    def write() -> None:
        _save_attributes(writer, changed, restated)
        _write(writer, changes)
        if replacing:
            _remove_unused(writer, changes.attributes_in_use if replacing == "all" else None)

    tables = (changes.objects, changes.facts, changes.old_claims, changes.old_nodes)
    return Plan(
        write,
        changes_anything=any(map(len, tables)) or bool(changed),
        outdates="facts" if changes.alter_evidence or retyped else None,
        tally=changes.tally,
        answers={
            field: _answer_tally(rows, stored.objects.drop_nulls(field), changes.claimed)
            for field, rows in (("gold", batch.gold), ("known", batch.known))
            if rows is not None
        },
    )


def _answer_tally(rows: pl.DataFrame, answered: pl.DataFrame, claimed: pl.DataFrame) -> AnswerTally:
    given, blank = rows.drop_nulls("value"), rows.filter(pl.col("value").is_null())
    unclaimed = given.join(claimed, on=OBJECT_KEY, how="anti", maintain_order="left")
    removed = blank.join(answered, on=OBJECT_KEY, how="semi")
    return AnswerTally(len(given), len(removed), unclaimed.select(OBJECT_KEY).rows())


def _seek(writer: Writer, batch: Batch, replacing: Replacing) -> StoredClaims:
    """Pull, whole, each object that the load could change."""
    if replacing == "all" or not writer.read("find.Object_page", after="", limit=1):
        ids = writer.all_objects()
    else:
        tables = (batch.claims, batch.gold, batch.known)
        ids = writer.named("Object", pl.concat(t["object"] for t in tables if t is not None))
    if replacing == "providers":
        providers = writer.named("Provider", pl.Series(batch.providers, dtype=pl.String))
        theirs = writer.around(
            "claims.objects_of_providers", providers.to_frame(), {"id": pl.String}, page_size=10
        )
        ids = pl.concat([ids, theirs["id"]]).unique()

    objects = claims.objects(writer, ids, claims.ANSWERS)
    facts = claims.facts_of(writer, objects.select("id", object_id="id"))
    history = claims.history_of(writer, facts.select("id", fact_id="id"))
    return StoredClaims(objects, facts, history)


def _restated(
    objects: pl.DataFrame, retyped: Sequence[tuple[Attribute, Attribute]], reread: Reread
) -> pl.DataFrame:
    """Return id, gold and known of the objects whose answers read otherwise in their new type."""
    answers = objects.select("id", "gold", "known")
    tables = [answers.clear()]
    for old, new in retyped:
        own = answers.filter(objects["attribute"] == new.name)
        again = own.with_columns(reread(own[field], old, new) for field in ("gold", "known"))
        tables.append(again.join(own, on=own.columns, how="anti", nulls_equal=True))
    return pl.concat(tables)


def _save_attributes(
    writer: Writer, attributes: Sequence[Attribute], restated: pl.DataFrame
) -> None:
    """Save types and answers together: after a kill, nothing would tell an answer's old type."""
    rows = [(each.name, each.type, json.dumps(dict(each.learnt))) for each in attributes]
    schema = dict.fromkeys(("name", "type", "learnt"), pl.String)
    nodes = pl.DataFrame(rows, schema, orient="row").with_columns(changed=True)
    nodes = nodes.join(claims.attribute_nodes(writer).select("id", "name"), on="name", how="left")

    def save(edit: Edit) -> None:
        edit.save_nodes("Attribute", nodes)
        edit.set_nodes(restated)

    writer.edit(save)


def _write(writer: Writer, changes: ClaimChanges) -> None:
    names = changes.claims["provider"]
    providers = writer.ensure_named("Provider", writer.named("Provider", names), names)
    new_claims = changes.claims.join(
        providers.select(provider="name", source="id"), on="provider", maintain_order="left"
    )
    batches = whole_units(
        [changes.objects, changes.facts, new_claims], [changes.old_claims, changes.old_nodes]
    )
    writer.edit_each("Writing claims", _write_objects, batches)


def _write_objects(edit: Edit, batch: tuple[pl.DataFrame, ...]) -> None:
    objects, facts, new_claims, old_claims, old_nodes = batch
    object_ids = edit.save_nodes(
        "Object", objects.select("id", "changed", "attribute", *claims.ANSWERS, name="object")
    )
    fact_ids = edit.save_nodes("Fact", facts.select("id", "changed", "value"))
    about = facts.with_columns(source=fact_ids).filter(pl.col("id").is_null())
    about = about.join(objects.select("unit", target=object_ids), on="unit", maintain_order="left")
    edit.create_edges("ABOUT", about.select("source", "target"))

    edges = new_claims.join(facts.select("fact", target=fact_ids), on="fact", maintain_order="left")
    for edge_type, current in (("CLAIMS", True), ("SUPERSEDED", False)):
        own = edges.filter(current=current)
        edit.create_edges(edge_type, own.select("source", "target", "text", "time"))
    edit.delete_edges(old_claims["id"])
    edit.delete_nodes(old_nodes["id"])


def _remove_unused(writer: Writer, attributes_in_use: list[str] | None) -> None:
    providers = writer.find("Provider").to_frame()
    idle = writer.around("claims.idle_providers", providers.with_columns(idle="id"), {})
    writer.delete_nodes(idle["idle"])
    if attributes_in_use is not None:
        unused = claims.attribute_nodes(writer).filter(~pl.col("name").is_in(attributes_in_use))
        writer.delete_nodes(unused["id"])
