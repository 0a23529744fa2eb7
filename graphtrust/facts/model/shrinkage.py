"""Rates that lean on their peers' as far as the data says that peers are alike."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit, gammaln, logit

from graphtrust.evidence import Floats, Ints
from graphtrust.evidence.arrays import distinct_pairs
from graphtrust.facts.model.panel import Panel
from graphtrust.facts.segments import ratio, total

LOG_STRENGTHS = np.log(2) * np.arange(0, 11)
# What a prior is taken to be worth, in claims, until the data says otherwise: 10, within 5 times.
LOG_STRENGTH_PRIOR = -0.5 * ((LOG_STRENGTHS - np.log(10)) / np.log(5)) ** 2
# Topics start blurred and so look alike; a prior that believed it would stop them from forming.
MOST_STRENGTH = {"topic": 10.0}
MOST_CELLS = 4000
EDGE = 1e-4


@dataclass
class Strengths:
    """How many claims each prior is worth. Each is weighed once, and again after `forget`."""

    _known: dict[str, float] = field(default_factory=dict)

    def forget(self) -> None:
        self._known.clear()

    def shrunk(self, name: str, counts: Floats, prior: Floats) -> Floats:
        """(..., L) the mean of shares that have a Dirichlet prior, after `counts`."""
        if name not in self._known:
            self._known[name] = min(strength(counts, prior), MOST_STRENGTH.get(name, np.inf))
        return normalised(counts + self._known[name] * prior)


def strength(counts: Floats, prior: Floats) -> float:
    """Weigh each strength by the marginal likelihood of `counts` (..., L), and take the mean."""
    width = counts.shape[-1]
    prior = np.broadcast_to(prior, counts.shape).reshape(-1, width)
    counts = counts.reshape(-1, width)
    rows = np.flatnonzero(counts.sum(axis=1) > 1)  # one claim cannot show how much peers differ
    rows = rows[:: len(rows) * width // MOST_CELLS + 1]
    counts, strengths = counts[rows], np.exp(LOG_STRENGTHS)[:, None]
    pseudo = strengths * (prior[rows].ravel() + 1e-12)
    log_likelihood = (gammaln(pseudo + counts.ravel()) - gammaln(pseudo)).sum(axis=1)
    log_likelihood -= (gammaln(strengths + counts.sum(axis=1)) - gammaln(strengths)).sum(axis=1)
    log_weight = log_likelihood + LOG_STRENGTH_PRIOR
    return float(np.exp(normalised(np.exp(log_weight - log_weight.max())) @ LOG_STRENGTHS))


def normalised(shares: Floats) -> Floats:
    """Scale the last axis to sum to 1."""
    return np.asarray(shares / np.einsum("...l->...", shares)[..., None])


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """Ever finer groupings of the members. Each moves the log-odds that the last one left."""

    levels: dict[str, Ints]  # each (M,)
    member_provider: Ints

    @classmethod
    def of(cls, panel: Panel, *, coarse: bool) -> "Hierarchy":
        provider = panel.member_provider
        activity = np.log2(np.bincount(panel.claims.claim_provider)).astype(np.int64) // 2
        levels = {"attribute": panel.member_attribute, "activity": activity[provider]}
        levels["provider"] = provider
        if panel.member_attribute.any() and not coarse:
            levels["source"] = panel.member_source
        if panel.member_cluster.any():
            levels["cluster"] = panel.member_cluster
            levels["member"] = distinct_pairs(provider, panel.member_cluster)[0]
        varied = {name: group for name, group in levels.items() if np.ptp(group)}
        return cls(varied, provider)

    def accuracy(self, hits: Floats, trials: Floats, strengths: Strengths) -> Floats:
        """(M, K) each member's chance of being right in each topic, from its counts (M, K)."""
        topics = hits.shape[1]
        all_hits, all_trials = hits.sum(axis=1), trials.sum(axis=1)
        # Before any evidence, a provider is taken to be right two times in three.
        rate = np.full(len(hits), (all_hits.sum() + 2) / (all_trials.sum() + 3))
        for name, group in self.levels.items():
            rate = _refined(name, group, rate, all_hits, all_trials, strengths)
        if topics == 1:
            return rate[:, None]
        group = (self.member_provider[:, None] * topics + np.arange(topics)).ravel()
        flat = np.repeat(rate, topics), hits.ravel(), trials.ravel()
        return _refined("topic", group, *flat, strengths).reshape(hits.shape)


def _refined(
    name: str, group: Ints, rate: Floats, hits: Floats, trials: Floats, strengths: Strengths
) -> Floats:
    size = int(group.max()) + 1
    hit, tried = total(group, hits, size), total(group, trials, size)
    expected = ratio(total(group, rate * trials, size), tried, 0.5).clip(EDGE, 1 - EDGE)
    counts = np.column_stack([hit, np.maximum(tried - hit, 0)])
    found = strengths.shrunk(name, counts, np.column_stack([expected, 1 - expected]))[:, 0]
    moved = expit(logit(rate) + (logit(found) - logit(expected))[group])
    return np.asarray(moved.clip(EDGE, 1 - EDGE))
