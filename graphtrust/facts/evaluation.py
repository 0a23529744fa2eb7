"""Score results against gold answers, which no method sees."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl

from graphtrust import progress
from graphtrust.errors import UsageError
from graphtrust.evidence import Attribute, Claims
from graphtrust.evidence.batch import OBJECT_KEY
from graphtrust.evidence.latest import fact_key
from graphtrust.facts.find import find
from graphtrust.facts.options import METHODS, FindOptions
from graphtrust.jobs import run_all
from graphtrust.values import value_type

BINS = 10
MOST_CLASSES = 12
SCORES = pl.Schema(
    {
        "method": pl.String(),
        "clustering": pl.String(),
        "accuracy": pl.Float64(),
        "objects": pl.Int64(),
        "calibration_error": pl.Float64(),
        "compactness": pl.Float64(),
    }
)


def evaluate(
    claims: Claims, gold: pl.DataFrame, options: FindOptions, *, every: bool = False
) -> pl.DataFrame:
    """Score voting and the method of `options`; with `every`, the paper's Table 1 and auto.

    Accuracy gives the value type's partial credit, averaged over tied winners. Objects with a
    known answer are not scored.
    """
    claims = claims.restrict(options.attributes, options.exclude)
    gold = _scorable(claims, gold)
    if gold.is_empty():
        raise UsageError(
            "No object has both claims and a gold answer (known answers are never scored). "
            "Load gold answers with --gold, under the same object names as the claims."
        )
    runs = _runs(replace(options, attributes=(), exclude=()), every)
    with progress.step(f"Scoring {len(runs)} runs"):
        rows = run_all(partial(_score, claims, gold), runs)
    return pl.DataFrame(rows, SCORES, orient="row")


def graded(
    answers: pl.DataFrame, gold: pl.DataFrame, attributes: Iterable[Attribute]
) -> pl.DataFrame:
    """Keep the answers (object, attribute, value) that have gold; add `truth` and `accuracy`."""
    truths = gold.select(*OBJECT_KEY, truth="value").drop_nulls()
    rows = answers.join(truths, on=OBJECT_KEY, maintain_order="left")
    types = {attribute.name: attribute.type for attribute in attributes}
    row_type = rows["attribute"].replace_strict(types, return_dtype=pl.String)
    accuracy = np.zeros(len(rows))
    for name in row_type.unique():
        chosen = row_type == name
        answer, truth = rows.filter(chosen).select("value", "truth")
        accuracy[chosen.to_numpy()] = value_type(name).accuracy(answer, truth)
    return rows.with_columns(accuracy=accuracy)


def winners(
    candidates: pl.DataFrame, gold: pl.DataFrame, attributes: Iterable[Attribute]
) -> pl.DataFrame:
    """object, attribute, confidence and accuracy of each winner with gold, averaged over ties."""
    rows = graded(candidates.filter("best"), gold, attributes)
    return rows.group_by(OBJECT_KEY, maintain_order=True).agg(pl.mean("confidence", "accuracy"))


def calibration(
    candidates: pl.DataFrame, gold: pl.DataFrame, attributes: Iterable[Attribute]
) -> pl.DataFrame:
    """confidence, accuracy, objects: the winners' means in each tenth of the confidence scale."""
    return _binned(winners(candidates, gold, attributes))


def calibration_error(scored: pl.DataFrame) -> float:
    """The mean gap between confidence and accuracy, over ten bins weighted by their objects."""
    bins = _binned(scored)
    gaps = (bins["confidence"] - bins["accuracy"]).abs()
    return float(np.average(gaps.to_numpy(), weights=bins["objects"].to_numpy()))


def provider_accuracy(claims: Claims, gold: pl.DataFrame) -> pl.DataFrame:
    """provider, gold_claims, accuracy, recall: for each provider with a claim that has gold.

    `recall` reads "cat: 90%, dog: 75%", and is null unless the gold values are a few classes.
    """
    answers = claims.facts.with_row_index("fact").cast({"fact": pl.Int64})
    facts = graded(answers, _scorable(claims, gold), claims.attributes)
    facts = facts.with_columns(key=fact_key(claims.attributes, "truth"))
    label = pl.col("truth").min().over("attribute", "key")
    if len(claims.attributes) > 1:
        label = pl.concat_str("attribute", label, separator="=")
    classes, objects = (pl.col(name).n_unique().over("attribute") for name in ("key", "object"))
    facts = facts.with_columns(
        label=pl.when((classes <= MOST_CLASSES) & (objects >= 2 * classes)).then(label),
        exact=fact_key(claims.attributes) == pl.col("key"),
    )
    rows = pl.DataFrame(
        {"provider": claims.providers.gather(claims.claim_provider), "fact": claims.claim_fact}
    ).join(facts.select("fact", "accuracy", "label", "exact"), on="fact", maintain_order="left")
    percent = (pl.col("exact") * 100).round().cast(pl.Int64)
    recall = (
        rows.drop_nulls("label")
        .group_by("provider", "label")
        .agg(pl.mean("exact"))
        .sort("label")
        .group_by("provider")
        .agg(recall=pl.format("{}: {}%", "label", percent).str.join(", "))
    )
    return (
        rows.group_by("provider")
        .agg(gold_claims=pl.len().cast(pl.Int64), accuracy=pl.mean("accuracy"))
        .join(recall, on="provider", how="left")
        .sort("provider")
    )


def _scorable(claims: Claims, gold: pl.DataFrame) -> pl.DataFrame:
    unsettled = claims.objects.join(
        claims.facts.filter(claims.fact_known), on=OBJECT_KEY, how="anti"
    )
    return gold.drop_nulls("value").join(unsettled, on=OBJECT_KEY, how="semi")


def _runs(asked: FindOptions, every: bool) -> list[FindOptions]:
    cells = [("voting", "none")]
    if every:
        named = [method for method in METHODS if method not in ("auto", "voting")]
        cells += [(method, each) for method in named for each in ("none", "bcff", "acff")]
        cells.append(("auto", "auto"))
    own = asked.method, asked.chosen_clustering
    return [
        FindOptions(
            *cell,
            clusters=asked.clusters if cell == own or cell[1] in ("bcff", "acff") else None,
            settings=asked.settings if cell[0] == asked.method else {},
            seed=asked.seed,
        )
        for cell in dict.fromkeys([*cells, own])
    ]


def _score(claims: Claims, gold: pl.DataFrame, options: FindOptions) -> tuple[object, ...]:
    result = find(claims, options)
    scored = winners(result.candidates, gold, claims.attributes)
    return (
        result.method,
        result.clustering,
        scored["accuracy"].mean(),
        len(scored),
        calibration_error(scored),
        result.convergence.get("compactness"),
    )


def _binned(scored: pl.DataFrame) -> pl.DataFrame:
    return (
        scored.group_by(bin=(pl.col("confidence") * BINS).floor().clip(0, BINS - 1))
        .agg(pl.mean("confidence", "accuracy"), objects=pl.len().cast(pl.Int64))
        .sort("bin")
        .drop("bin")
    )
