"""A fact run's results, into the graph and out again."""

from collections.abc import Collection
from typing import TYPE_CHECKING

import polars as pl

from graphtrust.evidence.batch import OBJECT_KEY
from graphtrust.evidence.latest import fold
from graphtrust.store import claims
from graphtrust.store.elements import Edit
from graphtrust.store.reader import PARAMETERS, Columns, Reader, id_series
from graphtrust.store.writer import Writer

if TYPE_CHECKING:
    from graphtrust.facts.result import FactResult

ANSWER: Columns = {"value": pl.String, "confidence": pl.Float64, "tied": pl.Boolean}
PROVIDER: Columns = {
    "claims": pl.Int64,
    "trust": pl.Float64,
    "trust_sd": pl.Float64,
    "copier": pl.Boolean,
    "constant": pl.Boolean,
}
_CLUSTER: Columns = {"name": pl.String, "size": pl.Int64, "top_providers": pl.String}
_SCORES: Columns = {"confidence": pl.Float64, "score": pl.Float64}


def changed_answers(reader: Reader, pulled: claims.Pulled, result: "FactResult") -> tuple[int, int]:
    """Count the stored answers that `result` changes (or ties, or unties), and those it adds."""
    before = claims.objects(reader, pulled.objects["id"], ANSWER)
    both = result.facts.join(before, on=OBJECT_KEY, suffix="_before")
    differs = fold(pl.col("value")) != fold(pl.col("value_before"))
    changed = differs | (pl.col("tied") != pl.col("tied_before"))
    return both.select(changed.sum()).item(), both["value_before"].null_count()


def save(writer: Writer, pulled: claims.Pulled, result: "FactResult") -> None:
    """Replace the last run's results whole: what this run leaves out loses its result."""
    facts = pulled.facts.rename({"best": "was_best"}).join(
        result.candidates, on=[*OBJECT_KEY, "value"], how="left", maintain_order="left"
    )
    writer.edit_rows(
        "Writing facts", _save_facts, facts.with_columns(pl.col("best").fill_null(False))
    )

    objects = (
        pulled.objects.select("id", *OBJECT_KEY)
        .join(result.facts, on=OBJECT_KEY, how="left", maintain_order="left")
        .join(result.objects, on=OBJECT_KEY, how="left", maintain_order="left")
    )
    answers = objects.select("id", *ANSWER, "priority", "parameters")
    writer.edit_rows("Writing answers", Edit.set_nodes, answers)

    providers = (
        writer.nodes(writer.find("Provider"), {"name": pl.String})
        .rename({"name": "provider"})
        .join(result.providers, on="provider", how="left")
        .join(result.provider_parameters, on="provider", how="left")
    )
    trust = providers.select("id", *PROVIDER, "parameters")
    writer.edit_rows("Writing trust", Edit.set_nodes, trust)

    def provider_id(column: str) -> pl.Expr:
        return pl.col(column).replace_strict(providers["provider"], providers["id"])

    copies = result.copies.select(
        "probability", source=provider_id("provider"), target=provider_id("original")
    )
    writer.sync_edges("COPIES", providers["id"], copies)

    stored = writer.nodes(writer.find("Cluster"), {"name": pl.String})
    named = result.clusters.rename({"cluster": "name"}).select(*_CLUSTER, changed=True)
    writer.delete_nodes(stored.join(named, on="name", how="anti")["id"])
    ids = writer.edit(
        lambda e: e.save_nodes(
            "Cluster", named.join(stored, on="name", how="left", maintain_order="left")
        )
    )
    clusters = named.select(cluster="name", target=ids)
    members = objects.join(clusters, on="cluster").select("target", source="id")
    writer.sync_edges("IN_CLUSTER", ids, members)
    trusted = result.cluster_trust.join(clusters, on="cluster").select(
        "target", "trust", "rank", "claims", source=provider_id("provider")
    )
    writer.sync_edges("TRUSTED_IN", ids, trusted)


def _save_facts(edit: Edit, facts: pl.DataFrame) -> None:
    edit.set_nodes(facts.select("id", *_SCORES))
    edit.add_label("Best", facts.filter("best", was_best=False)["id"])
    edit.remove_label("Best", facts.filter("was_best", best=False)["id"])


def answers(
    reader: Reader, attributes: Collection[str] = (), limit: int | None = None
) -> pl.DataFrame:
    """Return the answered objects in order of name, reading no further than `limit` needs."""
    columns = {**ANSWER, "priority": pl.Float64}
    found = [claims.objects(reader, id_series([]), columns)]
    for ids in reader.object_pages() if limit is None else reader.object_pages(max(limit, 200)):
        page = claims.objects(reader, ids, columns).drop_nulls("value")
        found.append(
            page.filter(pl.col("attribute").is_in(list(attributes))) if attributes else page
        )
        if limit is not None and sum(map(len, found)) >= limit:
            break
    return pl.concat(found).sort(OBJECT_KEY).slice(0, limit)


def candidates(reader: Reader, objects: pl.DataFrame) -> pl.DataFrame:
    """Return the scored facts of these objects (id, object, attribute), likeliest first."""
    facts = claims.facts_of(reader, objects.select("id", *OBJECT_KEY))
    return (
        facts.join(reader.nodes(facts["id"], _SCORES), on="id")
        .drop_nulls("confidence")
        .sort(*OBJECT_KEY, ~pl.col("best"), -pl.col("confidence"), "value")
    )


def providers(reader: Reader, ids: pl.Series | None = None) -> pl.DataFrame:
    """Return these providers (or all) with what the run learnt of them, best first."""
    columns = {"name": pl.String, **PROVIDER, "parameters": PARAMETERS}
    nodes = reader.nodes(reader.find("Provider") if ids is None else ids, columns)
    return nodes.rename({"name": "provider"}).drop_nulls("trust").sort(-pl.col("trust"), "provider")


def copies(reader: Reader, providers: pl.DataFrame) -> pl.DataFrame:
    columns = {"original": pl.String, "probability": pl.Float64}
    found = reader.around(
        "results.copies_by_providers", providers.select("id", "provider"), columns
    )
    return found.sort(-pl.col("probability"), "provider", "original")


def clusters(reader: Reader) -> pl.DataFrame:
    nodes = reader.nodes(reader.find("Cluster"), _CLUSTER).rename({"name": "cluster"})
    return nodes.sort(-pl.col("size"), "cluster")


def cluster_trust(reader: Reader) -> pl.DataFrame:
    columns = {"provider": pl.String, "trust": pl.Float64, "rank": pl.Int64, "claims": pl.Int64}
    starts = clusters(reader).select("id", "cluster")
    found = reader.around("results.trust_in_clusters", starts, columns, page_size=1)
    return found.sort("cluster", "rank", "provider")


def cluster_of(reader: Reader, objects: pl.DataFrame) -> str | None:
    """Return the cluster of the one object in `objects`."""
    found = reader.around(
        "results.cluster_of_objects", objects.select("id"), {"cluster": pl.String}
    )
    return found["cluster"].item() if len(found) else None
