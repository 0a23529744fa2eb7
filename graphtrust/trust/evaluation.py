"""Hide some stated links, predict their signs, and score the predictions."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import polars as pl

from graphtrust.evidence.arrays import Ints
from graphtrust.evidence.network import Network, Ratings
from graphtrust.jobs import run_all
from graphtrust.progress import step
from graphtrust.trust.connected import connected_part
from graphtrust.trust.metrics import RECALLS, measure, precisions
from graphtrust.trust.model import computing, fit
from graphtrust.trust.options import MODELS, InferOptions
from graphtrust.trust.pairs import Pairs, pairs_of
from graphtrust.trust.scoring import Observability
from graphtrust.trust.splits import FOLDS, held_out

SERIES = ["model", "observability"]


@dataclass(frozen=True, eq=False)
class TrustEvaluation:
    """Scores and curves are means over the folds, and null where a sign was never held out.

    scores: model, split, observability, pr_auc, f1, roc_auc, calibration_error, links.
    curves: model, observability, recall, precision.
    """

    scores: pl.DataFrame
    curves: pl.DataFrame


def evaluate(
    network: Network, options: InferOptions, *, split: str | None = None, every: bool = False
) -> TrustEvaluation:
    """Score the chosen model beside `naive`, or `every` model.

    The split defaults to the paper's folds if links lie on rated pairs, and else to random.
    """
    if options.connected:
        network = connected_part(network)
    if split is None:
        pairs, _ = pairs_of(network)
        split = "folds" if (pairs.rated & pairs.stated).sum() >= FOLDS else "random"
    scores, curves = [], []
    for name in MODELS if every else dict.fromkeys([options.model, "naive"]):
        settings = {key: value for key, value in options.settings.items() if key in MODELS[name]}
        with step(f"Evaluating {name}"):
            found = predict_held_out(
                network, replace(options, model=name, settings=settings), split
            )
        for (seen, _), fold in found.group_by("observability", "fold", maintain_order=True):
            trusts, probability = fold["trusts"].to_numpy(), fold["probability"].to_numpy()
            series = {"model": name, "observability": seen}
            scores.append(series | measure(trusts, probability) | {"links": len(fold)})
            curve = {"recall": RECALLS, "precision": precisions(trusts, probability)}
            curves.append(pl.DataFrame(series | curve))

    mean_scores = (
        pl.DataFrame(scores)
        .fill_nan(None)
        .group_by(SERIES, maintain_order=True)
        .agg(pl.exclude("links").mean(), pl.col("links").sum())
        .insert_column(1, pl.lit(split).alias("split"))
    )
    all_curves = pl.concat(curves).fill_nan(None).drop_nulls()
    return TrustEvaluation(
        mean_scores, all_curves.group_by(*SERIES, "recall", maintain_order=True).mean()
    )


def predict_held_out(network: Network, options: InferOptions, split: str) -> pl.DataFrame:
    """Return fold, observability, truster, trustee, trusts and probability for held-out links.

    The model is fitted as if those links had never been stated. With observability `known`, it is
    then told that each exists; with `unknown`, it is told nothing.
    """
    pairs, _ = pairs_of(network, options.constants()["parts"])
    folds = held_out(pairs, split, options.seed)
    if split == "time":
        pairs, folds = _before(network, options, pairs[folds[0]])
    with computing(pairs):
        found = run_all(partial(_predict_fold, pairs, options), enumerate(folds))
    ends = pl.col("truster", "trustee")
    return pl.concat(found).with_columns(pl.lit(network.users).gather(ends).name.keep())


def _before(network: Network, options: InferOptions, later: Pairs) -> tuple[Pairs, list[Ints]]:
    """Return the pairs without ratings known to be as late as `later`, and its rows in them."""
    ratings = network.ratings
    if ratings.time is not None:
        kept = ~(ratings.time >= later.time.min())
        ratings = Ratings(ratings.rater[kept], ratings.contributor[kept], ratings.rating[kept])
    pairs, _ = pairs_of(replace(network, ratings=ratings), options.constants()["parts"])
    return pairs, [np.searchsorted(pairs.key, later.key)]


def _predict_fold(pairs: Pairs, options: InferOptions, fold: tuple[int, Ints]) -> pl.DataFrame:
    number, rows = fold
    training, hidden = pairs.without_links(rows), pairs[rows]
    model = fit(options.model, training, options.constants(), options.seed)
    asked = training.look_up(hidden.truster, hidden.trustee)
    # Without ratings, a model knows only pairs that were stated.
    cases: list[Observability] = ["known", "unknown"] if pairs.rated.any() else ["known"]
    return pl.concat(
        pl.DataFrame(
            {
                "fold": number,
                "observability": seen,
                "truster": hidden.truster,
                "trustee": hidden.trustee,
                "trusts": hidden.weight > 0,
                "probability": model.predict(asked, seen)[0],
            }
        )
        for seen in cases
    )
