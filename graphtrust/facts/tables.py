"""Put names to a method's arrays."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from graphtrust.evidence import Bools, Claims, Floats, Ints
from graphtrust.evidence.arrays import distinct_pairs, encoded
from graphtrust.evidence.batch import OBJECT_KEY
from graphtrust.evidence.latest import fact_key, fold, is_commonest
from graphtrust.facts.clusters import trust_vectors
from graphtrust.facts.kmeans import compactness
from graphtrust.facts.outcome import Outcome, leaders, overruled
from graphtrust.facts.segments import Segments, ratio, total
from graphtrust.values.base import TEXT, evaluate

TOP_PROVIDERS = 3
COPIER = 0.5  # the share of its errors that a provider must have copied to be flagged
# Always giving one answer is flagged once it would happen by chance less often than this.
CONSTANT_BY_CHANCE = 0.01
LABEL_OBJECTS = 5  # an answer to so many objects is a label, and no code whose case may matter
CLUSTER_TRUST = pl.Schema(
    {
        "cluster": pl.String(),
        "provider": pl.String(),
        "trust": pl.Float64(),
        "rank": pl.Int64(),
        "claims": pl.Int64(),
    }
)


@dataclass(frozen=True, eq=False, repr=False)
class Tables:
    """A run's arrays as frames, each built when first asked for. What is undefined is null."""

    _claims: Claims
    _outcome: Outcome

    @cached_property
    def facts(self) -> pl.DataFrame:
        """object, attribute, value, confidence, tied: a row per object."""
        answers = {
            "value": _spelt_alike(self._claims, self._winners),
            "confidence": self._confidence[self._winners],
            "tied": np.bincount(self._claims.fact_object[self._best]) > 1,
        }
        return self._claims.objects[OBJECT_KEY].hstack(pl.DataFrame(answers))

    @cached_property
    def candidates(self) -> pl.DataFrame:
        """object, attribute, value, confidence, score, best: a row per fact."""
        return self._claims.facts.drop("group").with_columns(
            confidence=self._confidence, score=self._outcome.score, best=self._best
        )

    @cached_property
    def objects(self) -> pl.DataFrame:
        """object, attribute, cluster, priority, parameters."""
        clusters, parameters = self._outcome.clusters, self._outcome.object_parameters
        no_names, no_lists = pl.lit(None, pl.String), pl.lit(None, pl.List(pl.Float64))
        return self._claims.objects[OBJECT_KEY].with_columns(
            cluster=clusters.names.gather(clusters.of_object) if clusters else no_names,
            priority=_priority(self._claims, self._outcome, self._confidence[self._winners]),
            parameters=no_lists if parameters is None else parameters,
        )

    @cached_property
    def providers(self) -> pl.DataFrame:
        """provider, claims, trust, trust_sd, copier, constant: the best first."""
        claims, outcome = self._claims, self._outcome
        copiers = outcome.copies.at_least(COPIER).provider
        return pl.DataFrame(
            {
                "provider": claims.providers,
                "claims": np.bincount(claims.claim_provider),
                "trust": outcome.trust,
                "trust_sd": outcome.trust_sd,
                "copier": np.isin(np.arange(len(claims.providers)), copiers),
                "constant": _constant(claims),
            }
        ).sort("trust", "claims", descending=True, maintain_order=True)

    @cached_property
    def provider_parameters(self) -> pl.DataFrame:
        """provider, parameters."""
        return pl.DataFrame(
            {"provider": self._claims.providers, "parameters": self._outcome.provider_parameters}
        )

    @cached_property
    def clusters(self) -> pl.DataFrame:
        """cluster, size, top_providers."""
        sizes = pl.DataFrame(schema={"cluster": pl.String, "size": pl.Int64})
        if (found := self._outcome.clusters) is not None:
            sizes = pl.DataFrame({"cluster": found.names, "size": np.bincount(found.of_object)})
        tops = self.cluster_trust.group_by("cluster").agg(
            top_providers=pl.col("provider").head(TOP_PROVIDERS).str.join(", ")
        )
        return sizes.join(tops, on="cluster", how="left", maintain_order="left")

    @cached_property
    def cluster_trust(self) -> pl.DataFrame:
        """cluster, provider, trust, rank, claims."""
        if (found := self._outcome.clusters) is None:
            return CLUSTER_TRUST.to_frame()
        claim_member, provider, cluster = found.members(self._claims)
        rows = pl.DataFrame(
            {
                "number": cluster,
                "cluster": found.names.gather(cluster),
                "provider": self._claims.providers.gather(provider),
                "trust": self._outcome.cluster_trust,
                "claims": np.bincount(claim_member),
            }
        )
        return (
            rows.sort("number", -pl.col("trust"), -pl.col("claims"), maintain_order=True)
            .with_columns(rank=pl.int_range(1, pl.len() + 1).over("number"))
            .select(CLUSTER_TRUST.names())
        )

    @cached_property
    def copies(self) -> pl.DataFrame:
        """provider, original, probability."""
        names, copies = self._claims.providers, self._outcome.copies
        return pl.DataFrame(
            {
                "provider": names.gather(copies.provider),
                "original": names.gather(copies.original),
                "probability": copies.probability,
            }
        )

    @property
    def parameters(self) -> Mapping[str, Any]:
        return self._outcome.parameters

    @cached_property
    def convergence(self) -> Mapping[str, Any]:
        clusters, report = self._outcome.clusters, dict(self._outcome.convergence)
        if clusters is not None:
            report["clusters"] = len(clusters.names)
        if clusters is not None and len(clusters.names) > 1:
            vectors = trust_vectors(self._claims, self._confidence)
            report["compactness"] = compactness(vectors, clusters.of_object)
        return report

    @cached_property
    def _confidence(self) -> Floats:
        return overruled(self._claims, np.clip(self._outcome.confidence, 0, 1))

    @cached_property
    def _best(self) -> Bools:
        top = leaders(Segments(self._claims.fact_object), self._outcome.score)
        return overruled(self._claims, top.astype(np.float64)) > 0

    @cached_property
    def _winners(self) -> Ints:
        """(O,) each object's first best fact."""
        best = np.flatnonzero(self._best)
        return best[Segments(self._claims.fact_object[best]).starts]


def _spelt_alike(claims: Claims, winners: Ints) -> pl.Series:
    """(O,) the winners' values, with one spelling for each label of an attribute."""
    values = claims.values.gather(winners)
    distinct = encoded(values)[1]
    if evaluate(distinct, fold(TEXT)).n_unique() == len(distinct):
        return values
    label = ["attribute", "key"]
    answers = claims.objects.select("attribute", value=values)
    answers = answers.with_columns(key=fact_key(claims.attributes))
    spellings = answers.group_by(*label, "value").agg(votes=pl.len().cast(pl.Int64))
    usual = spellings.filter(is_commonest(spellings, label), pl.col("votes") >= LABEL_OBJECTS)
    respelt = answers.join(usual, on=label, how="left", suffix="_usual", maintain_order="left")
    return respelt["value_usual"].fill_null(values)


def _priority(claims: Claims, outcome: Outcome, confidence: Floats) -> Floats:
    """(O,) the chance that the winner is wrong, raised where a check would teach more trust."""
    variance = np.square(outcome.trust_sd)[claims.claim_provider]
    lesson = np.sqrt(total(claims.claim_object, variance, len(confidence)))
    return np.asarray((1 - confidence) * (1 + np.minimum(lesson, 1)))


def _constant(claims: Claims) -> Bools:
    """(P,) who gives one answer to each attribute, too often for that to be chance."""
    attribute = claims.object_attribute[claims.fact_object]
    spelling, spellings = encoded(claims.values)
    folded = encoded(evaluate(spellings, fold(TEXT)))[0]
    answer, answer_attribute, _ = distinct_pairs(attribute, folded[spelling])
    answer = answer[claims.claim_fact]
    uses = np.bincount(answer, minlength=len(answer_attribute))
    share = ratio(uses.astype(np.float64), np.bincount(answer_attribute, uses)[answer_attribute])

    source, provider, _ = distinct_pairs(claims.claim_provider, attribute[claims.claim_fact])
    some_answer = np.empty(len(provider), np.int64)
    some_answer[source] = answer
    varies = np.bincount(claims.claim_provider, answer != some_answer[source]) > 0
    log_chance = np.bincount(provider, np.log(share[some_answer]) * (np.bincount(source) - 1))
    return np.asarray(~varies & (log_chance < np.log(CONSTANT_BY_CHANCE)))
