"""The fact verbs: pull claims, compute, and write or read results."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import polars as pl

from graphtrust.errors import NotFoundError, StateError, UsageError
from graphtrust.evidence.batch import OBJECT_KEY
from graphtrust.evidence.latest import fact_key
from graphtrust.facts.options import FindOptions
from graphtrust.store import catalog, claims, fact_results
from graphtrust.store.reader import PARAMETERS, Reader
from graphtrust.store.state import Run, State
from graphtrust.store.writer import Writer

if TYPE_CHECKING:
    from graphtrust.facts.explain import Explanation
    from graphtrust.facts.result import FactResult

_ALTERNATIVES = 4


def find_and_save(writer: Writer, options: FindOptions) -> "FactResult":
    from graphtrust.facts.find import find

    started, state = datetime.now(UTC), catalog.ready_state(writer)
    pulled = claims.pull(writer)
    result = find(pulled.claims, options)
    if state.run_status("facts") not in (None, "unfinished"):
        changed, added = fact_results.changed_answers(writer, pulled, result)
        note = f"{changed:,} {'answer' if changed == 1 else 'answers'} changed since the last run"
        note += f"; new: {added:,}." if added else "."
        result = replace(result, notes=(*result.notes, note))
    run = Run.of("facts", result.method, options, result, len(result.facts), started)
    with catalog.recording(writer, replace(run, clustering=result.clustering)):
        fact_results.save(writer, pulled, result)
    return result


def answers(reader: Reader, attributes: Sequence[str], limit: int | None) -> pl.DataFrame:
    stored = claims.attribute_nodes(reader)["name"].to_list() if attributes else []
    for name in set(attributes).difference(stored):
        raise UsageError(f"There is no attribute {name!r}. There are: {', '.join(stored)}.")
    return fact_results.answers(reader, attributes, limit).select(*OBJECT_KEY, *fact_results.ANSWER)


def providers(reader: Reader) -> pl.DataFrame:
    """Return each provider's result, and its accuracy on whatever gold there is."""
    from graphtrust.facts.evaluation import provider_accuracy

    found = fact_results.providers(reader).drop("id", "parameters")
    graded = claims.pull_objects(reader, reader.find("Object_with_gold"))
    accuracy = provider_accuracy(graded.claims, graded.gold)
    return found.join(accuracy, on="provider", how="left", maintain_order="left")


def review(reader: Reader, limit: int | None) -> pl.DataFrame:
    """Return the objects most worth a check, with an empty `value` to fill in."""
    doubtful = (
        fact_results.answers(reader)
        .filter(pl.col("priority") > 0)
        .sort(-pl.col("priority"), *OBJECT_KEY)
        .slice(0, limit)
    )
    key = fact_key(claims.attributes(reader))
    rivals = (
        fact_results.candidates(reader, doubtful)
        .join(doubtful, on=[*OBJECT_KEY, key], how="anti", maintain_order="left")
        .group_by(OBJECT_KEY)
        .agg(alternatives=pl.col("value").head(_ALTERNATIVES).str.join(" | "))
    )
    return doubtful.join(rivals, on=OBJECT_KEY, how="left", maintain_order="left").select(
        *OBJECT_KEY,
        pl.lit(None, pl.String).alias("value"),
        pl.col("value").alias("suggestion"),
        "confidence",
        "alternatives",
        "priority",
    )


def explain(reader: Reader, state: State, name: str, attribute: str | None) -> "Explanation":
    """Pull one object and what the run learnt of its providers, and score it again."""
    from graphtrust.facts.explain import explain
    from graphtrust.facts.result import Fitted

    run = state.finished_run("facts")
    if run.revision != state.revision:
        raise StateError("Only an up-to-date result can be explained. Run `graphtrust facts find`.")
    found = _answered_object(reader, name, attribute)
    pulled = claims.pull_objects(reader, found["id"])
    excluded = set(run.options["exclude"]).intersection(pulled.claims.providers)
    providers = fact_results.providers(reader, pulled.providers["id"])
    fitted = Fitted(
        method=run.method,
        clustering=run.clustering or "none",
        settings=run.settings,
        parameters=run.parameters,
        providers=providers.select("provider", "trust", "parameters"),
        cluster=fact_results.cluster_of(reader, found),
        object_parameters=found["parameters"].to_list()[0],
        copies=fact_results.copies(reader, providers),
    )
    return explain(pulled.claims.restrict(exclude=excluded), fitted)


def _answered_object(reader: Reader, name: str, attribute: str | None) -> pl.DataFrame:
    ids = reader.named("Object", pl.Series([name]))
    found = claims.objects(reader, ids, {"value": pl.String, "parameters": PARAMETERS})
    found = found.drop_nulls("value")
    if found.is_empty():
        raise NotFoundError(f"Data set {reader.dataset!r} has no answer for an object {name!r}.")
    chosen = found if attribute is None else found.filter(attribute=attribute)
    if len(chosen) != 1:
        choices = ", ".join(found["attribute"].sort())
        raise UsageError(f"Name one attribute of {name!r} with --attribute: {choices}.")
    return chosen
