"""Where the fit starts. Agreement can be truth or copying, and the start decides which is seen."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from graphtrust.evidence import Floats
from graphtrust.facts.model.fitting import Fit, Problem, copiers, errors, from_votes, improve
from graphtrust.facts.outcome import Copies

# Degrees of copying, reckoned as if any disputed claim might be wrong.
MIRROR = 0.97  # one source under two names
RING = 2 / 3
ALIKE = 0.5
CLEAR = 0.6  # good providers taken for a ring leave only spammers, whose winners stay under this
BRIEFLY = {"rounds": 6, "tolerance": 0}


def best_fit(problem: Problem, constants: Mapping[str, float]) -> Fit:
    """Fit one topic from the votes, and again if those who won may be a ring of copiers.

    The first start trusts only what is plainest: mirrors count once, a provider has one accuracy,
    and only exact agreement counts. But a ring that it believes is never seen to share an error,
    so the second start counts all who are much alike as fewer voices. That fit is kept if they
    do share their errors closely, and the other providers then point to a truth of their own.
    """
    one_topic = np.ones((len(problem.taught), 1))
    alike = copiers(problem, from_votes(problem, one_topic, Copies()))
    fit = from_votes(problem, one_topic, alike.at_least(MIRROR))
    fit = improve(replace(problem, suspects=None, coarse=True), fit, {**constants, **BRIEFLY})
    fit = improve(problem, fit, constants)

    if not len(_beyond(alike.at_least(RING), fit.copies)):
        return fit
    other = from_votes(problem, one_topic, alike.at_least(ALIKE))
    other = improve(problem, other, {**constants, **BRIEFLY})
    ring = _beyond(other.copies, fit.copies)
    if not len(ring) or ring.mean() < RING:
        return fit
    votes = from_votes(problem, one_topic, other.copies)
    if _clarity(problem, other) <= min(CLEAR, _clarity(problem, votes)):
        return fit
    return improve(problem, other, constants)


def _beyond(copies: Copies, known: Copies) -> Floats:
    """The degrees of the pairs that `known` lacks."""
    new, old = (each.provider << 32 | each.original for each in (copies, known))
    return copies.probability[~np.isin(new, old)]


def _clarity(problem: Problem, fit: Fit) -> float:
    """The mean chance that an object's likeliest claim is right."""
    best = np.zeros(len(problem.taught))
    np.maximum.at(best, problem.panel.claims.claim_object, 1 - errors(problem, fit)[0])
    return float(best[problem.taught].mean())
