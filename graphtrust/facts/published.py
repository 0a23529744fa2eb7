"""Run a published finder, alone or within clusters, and score an object again from that run."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import polars as pl

from graphtrust.evidence import Claims, Floats, Ints
from graphtrust.facts.clusters import EVERYWHERE, Clusters, cluster_key, trust_vectors
from graphtrust.facts.finders import FINDERS
from graphtrust.facts.finders.driver import Finder, iterate
from graphtrust.facts.finders.votes import Votes
from graphtrust.facts.kmeans import likeness
from graphtrust.facts.outcome import Outcome, lists
from graphtrust.facts.result import Fitted
from graphtrust.facts.segments import ratio


def run(claims: Claims, finder: Finder, clusters: Clusters | None) -> Outcome:
    """A provider's parameters are (cluster, weight) pairs, its weight over all objects first."""
    votes = Votes.of(claims)
    overall = iterate(finder, votes)
    score = finder.score(votes, overall.strength)
    owner = np.arange(len(claims.providers))
    everywhere = owner, np.column_stack([np.full(len(owner), EVERYWHERE), overall.weight])
    outcome = Outcome(
        score=score,
        confidence=finder.confidence(votes, score),
        trust=overall.trust,
        trials=votes.source_claims.astype(np.float64),
        provider_parameters=pl.Series(everywhere[1]).arr.to_list(),
        parameters={},
        convergence={"rounds": overall.rounds, "converged": overall.converged},
    )
    if clusters is None:
        return outcome

    claim_member, member_provider, member_cluster = clusters.members(claims)
    within = iterate(finder, votes.cast_by(claim_member))
    confidence = finder.confidence(votes, finder.score(votes, within.strength))
    smoothing = likeness(trust_vectors(claims, confidence), clusters.of_object)
    terms = _smoothed(votes, overall.strength, within.strength, smoothing)
    score = finder.score(votes, np.add(*terms))
    in_clusters = member_provider, np.column_stack([clusters.keys[member_cluster], within.weight])
    return replace(
        outcome,
        score=score,
        confidence=finder.confidence(votes, score),
        provider_parameters=lists([everywhere, in_clusters], len(owner)),
        parameters={"smoothing": smoothing},
        convergence={
            "rounds": max(overall.rounds, within.rounds),
            "converged": overall.converged and within.converged,
            "smoothing": smoothing,
        },
        clusters=clusters,
        cluster_trust=within.trust,
    )


def _smoothed(votes: Votes, overall: Floats, within: Floats, alpha: float) -> tuple[Floats, Floats]:
    """The two terms of α s_G + (1 − α) s_C, with s_C scaled to its object's total in s_G."""
    scale = ratio(votes.object_total(overall), votes.object_total(within))
    return alpha * overall, (1 - alpha) * scale * within


class Scorer:
    """Scores one object from the weights that a run stored."""

    def __init__(self, claims: Claims, fitted: Fitted) -> None:
        self._finder = FINDERS[fitted.method](claims, fitted.settings)
        self._votes = Votes.of(claims)
        self._smoothing = fitted.parameters.get("smoothing", 1.0)
        cluster = cluster_key(fitted.cluster)
        stored = [dict(zip(p[::2], p[1::2], strict=True)) for p in fitted.parameters_of(claims)]
        self._weights = [np.array([each[k] for each in stored]) for k in (EVERYWHERE, cluster)]

    def parts(self, claim_fact: Ints, facts: Ints) -> tuple[Floats, Mapping[str, Floats]]:
        """(C, len(facts)) each claim's part in the score of each of `facts`, and no other term."""
        votes = replace(self._votes, claim_fact=claim_fact)
        supports = [votes.support(weight) for weight in self._weights]
        overall, within = (self._finder.strength(support) for support in supports)
        terms = _smoothed(votes, overall, within, self._smoothing)
        own = np.zeros(len(claim_fact))
        for term, support, weight in zip(terms, supports, self._weights, strict=True):
            own += ratio(term, support)[claim_fact] * weight[votes.claim_source]
        return own[:, None] * self._finder.influence(votes, facts)[claim_fact], {}

    def scores(self, claim_fact: Ints) -> Floats:
        """(F,) if the providers claimed these facts."""
        votes = replace(self._votes, claim_fact=claim_fact)
        overall, within = (self._finder.strength(votes.support(w)) for w in self._weights)
        return self._finder.score(
            votes, np.add(*_smoothed(votes, overall, within, self._smoothing))
        )
