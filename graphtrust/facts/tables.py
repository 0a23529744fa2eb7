"""Put names to a method's arrays."""

from collections.abc import Iterator

import numpy as np
import polars as pl

from graphtrust.evidence import Bools, Claims, Floats
from graphtrust.evidence.arrays import positions
from graphtrust.evidence.batch import OBJECT_KEY
from graphtrust.evidence.latest import fold
from graphtrust.facts.clusters import trust_vectors
from graphtrust.facts.kmeans import compactness
from graphtrust.facts.options import FindOptions
from graphtrust.facts.outcome import Outcome, leaders, overruled
from graphtrust.facts.result import FactResult
from graphtrust.facts.segments import Segments, distinct_pairs, ratio, total

TOP_PROVIDERS = 3
COPIER = 0.5  # the share of its errors that a provider must have copied to be flagged
# Always giving one answer is flagged once it would happen by chance less often than this.
CONSTANT_BY_CHANCE = 0.01
CLUSTER_TRUST = pl.Schema(
    {
        "cluster": pl.String(),
        "provider": pl.String(),
        "trust": pl.Float64(),
        "rank": pl.Int64(),
        "claims": pl.Int64(),
    }
)


def tabulate(claims: Claims, outcome: Outcome, options: FindOptions) -> FactResult:
    rivals = Segments(claims.fact_object)
    best = overruled(claims, leaders(rivals, outcome.score).astype(np.float64))
    confidence = overruled(claims, np.clip(outcome.confidence, 0, 1))
    candidates = claims.facts.drop("group").with_columns(
        confidence=confidence, score=outcome.score, best=best > 0
    )
    winners = np.flatnonzero(best)
    winners = winners[Segments(claims.fact_object[winners]).starts]
    facts = candidates[winners].drop("score", "best").with_columns(tied=rivals.sum(best) > 1)

    clusters, convergence = outcome.clusters, dict(outcome.convergence)
    if clusters is not None:
        convergence["clusters"] = len(clusters.names)
    if clusters is not None and len(clusters.names) > 1:
        vectors = trust_vectors(claims, confidence)
        convergence["compactness"] = compactness(vectors, clusters.of_object)
    cluster_trust = _cluster_trust(claims, outcome)
    no_names, no_lists = pl.lit(None, pl.String), pl.lit(None, pl.List(pl.Float64))
    copies = outcome.copies
    return FactResult(
        facts=facts,
        candidates=candidates,
        objects=claims.objects.select(OBJECT_KEY).with_columns(
            cluster=clusters.names.gather(clusters.of_object) if clusters else no_names,
            priority=_priority(claims, outcome, confidence[winners]),
            parameters=no_lists if outcome.object_parameters is None else outcome.object_parameters,
        ),
        providers=_providers(claims, outcome),
        provider_parameters=pl.DataFrame(
            {"provider": claims.providers, "parameters": outcome.provider_parameters}
        ),
        clusters=_clusters(outcome, cluster_trust),
        cluster_trust=cluster_trust,
        copies=pl.DataFrame(
            {
                "provider": claims.providers.gather(copies.provider),
                "original": claims.providers.gather(copies.original),
                "probability": copies.probability,
            }
        ),
        parameters=outcome.parameters,
        method=options.method,
        clustering=options.chosen_clustering,
        settings=options.constants,
        seed=options.seed,
        convergence=convergence,
        notes=tuple(_notes(claims, outcome, options)),
    )


def _priority(claims: Claims, outcome: Outcome, confidence: Floats) -> Floats:
    """(O,) the chance that the winner is wrong, raised where a check would teach more trust."""
    variance = np.square(outcome.trust_sd)[claims.claim_provider]
    lesson = np.sqrt(total(claims.claim_object, variance, len(confidence)))
    return np.asarray((1 - confidence) * (1 + np.minimum(lesson, 1)))


def _providers(claims: Claims, outcome: Outcome) -> pl.DataFrame:
    return pl.DataFrame(
        {
            "provider": claims.providers,
            "claims": np.bincount(claims.claim_provider),
            "trust": outcome.trust,
            "trust_sd": outcome.trust_sd,
            "copier": np.isin(
                np.arange(len(claims.providers)), outcome.copies.at_least(COPIER).provider
            ),
            "constant": _constant(claims),
        }
    ).sort("trust", "claims", descending=True, maintain_order=True)


def _constant(claims: Claims) -> Bools:
    """(P,) who gives one answer to each attribute, too often for that to be chance."""
    attribute = claims.object_attribute[claims.fact_object]
    spellings = claims.values.unique()
    folded = spellings.to_frame("value").select(fold(pl.col("value")).rank("dense")).to_series()
    answer, answer_attribute, _ = distinct_pairs(
        attribute, folded.to_numpy()[positions(claims.values, spellings)].astype(np.int64)
    )
    answer = answer[claims.claim_fact]
    uses = np.bincount(answer, minlength=len(answer_attribute))
    share = ratio(uses.astype(np.float64), np.bincount(answer_attribute, uses)[answer_attribute])

    source, provider, _ = distinct_pairs(claims.claim_provider, attribute[claims.claim_fact])
    some_answer = np.empty(len(provider), np.int64)
    some_answer[source] = answer
    varies = np.bincount(claims.claim_provider, answer != some_answer[source]) > 0
    log_chance = np.bincount(provider, np.log(share[some_answer]) * (np.bincount(source) - 1))
    return np.asarray(~varies & (log_chance < np.log(CONSTANT_BY_CHANCE)))


def _cluster_trust(claims: Claims, outcome: Outcome) -> pl.DataFrame:
    if outcome.clusters is None:
        return CLUSTER_TRUST.to_frame()
    claim_member, provider, cluster = outcome.clusters.members(claims)
    rows = pl.DataFrame(
        {
            "number": cluster,
            "cluster": outcome.clusters.names.gather(cluster),
            "provider": claims.providers.gather(provider),
            "trust": outcome.cluster_trust,
            "claims": np.bincount(claim_member),
        }
    )
    return (
        rows.sort("number", -pl.col("trust"), -pl.col("claims"), maintain_order=True)
        .with_columns(rank=pl.int_range(1, pl.len() + 1).over("number"))
        .select(CLUSTER_TRUST.names())
    )


def _clusters(outcome: Outcome, cluster_trust: pl.DataFrame) -> pl.DataFrame:
    sizes = pl.DataFrame(schema={"cluster": pl.String, "size": pl.Int64})
    if outcome.clusters is not None:
        names, of_object = outcome.clusters.names, outcome.clusters.of_object
        sizes = pl.DataFrame({"cluster": names, "size": np.bincount(of_object)})
    tops = cluster_trust.group_by("cluster").agg(
        top_providers=pl.col("provider").head(TOP_PROVIDERS).str.join(", ")
    )
    return sizes.join(tops, on="cluster", how="left", maintain_order="left")


def _notes(claims: Claims, outcome: Outcome, options: FindOptions) -> Iterator[str]:
    if np.bincount(claims.claim_object).max() == 1 and not claims.fact_known.any():
        yield "No object has two providers, so nothing could be learnt about whom to trust."
    if options.clusters and outcome.clusters and len(outcome.clusters.names) < options.clusters:
        filled = len(outcome.clusters.names)
        yield f"Of the {options.clusters} clusters asked for, the objects fell into {filled}."
