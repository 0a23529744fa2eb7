"""Where the fit starts. Agreement can be truth or copying, and the start decides which is seen."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from graphtrust.evidence import Bools, Floats
from graphtrust.facts.model.fitting import Fit, Problem, copiers, errors, from_votes, improve
from graphtrust.facts.outcome import Copies, leaders
from graphtrust.facts.segments import Segments, standard_errors

MIRROR = 0.97  # the degree of copying of one source under two names
RING = 0.8  # independent experts seldom agree so much more than their accuracy explains
LEAST_DISCOUNT = 0.005  # of all voices: less changes too few winners to be worth a second fit
CLEAR = 0.6  # the mean chance of the winners; those that guessers choose stay under it
SUPPORT, OBJECTION = 3, -8  # standard errors


def best_fit(problem: Problem, constants: Mapping[str, float]) -> Fit:
    """Fit one topic twice, trusting agreement and wary of it, and keep the better fit.

    The trusting start believes only what is plainest: mirrors count once, a provider has one
    accuracy, and only exact agreement counts. But a ring that it believes is never seen to share
    an error, so the wary start counts all who are much alike as fewer voices.
    """
    alike = copiers(problem, from_votes(problem, Copies()))
    votes = from_votes(problem, alike.at_least(MIRROR))
    plainest = replace(problem, suspects=None, coarse=True)
    trusting = improve(problem, improve(plainest, votes, {**constants, "rounds": 6}), constants)

    wary = from_votes(problem, alike)
    if (trusting.voice - wary.voice).clip(0).mean() <= LEAST_DISCOUNT:
        return trusting
    wary = improve(problem, wary, constants)
    return wary if _wary_is_better(problem, wary, trusting, votes) else trusting


def _wary_is_better(problem: Problem, wary: Fit, trusting: Fit, votes: Fit) -> bool:
    """Let the providers outside the ring decide: experts foretell their claims, copiers do not.

    Where they say little, a tight ring counts as one, and otherwise the fit nearer the votes wins.
    """
    claims, copies = problem.panel.claims, wary.copies
    degree = copies.probability * ~copies.among(trusting.copies)
    if not degree.any():
        return False
    ring = degree >= degree.max() / 2
    inside = np.isin(claims.claim_provider, (copies.provider[ring], copies.original[ring]))
    foretold = [_foretold(problem, each, inside, trusting.voice) for each in (wary, trusting)]
    # It takes two to agree against the ring.
    telling = np.bincount(claims.claim_object[~inside], minlength=len(claims.objects)) > 1
    likelier = standard_errors((foretold[0] - foretold[1])[telling])
    # Experts taken for a ring leave only guessers, who point to no truth of their own.
    clarity, unweighted = (_clarity(problem, each) for each in (wary, from_votes(problem, copies)))
    if degree[ring].mean() > RING and likelier > OBJECTION and clarity > min(CLEAR, unweighted):
        return True
    if likelier < SUPPORT and clarity <= unweighted:
        return False
    rivals = Segments(claims.fact_object)
    wary_wins, trusting_wins, most_votes = (
        rivals.shares(leaders(rivals, _chances(problem, each)).astype(np.float64))
        for each in (wary, trusting, votes)
    )
    nearer = standard_errors(rivals.sum((wary_wins - trusting_wins) * (most_votes > 0)))
    return bool(likelier + nearer / 2 > 0)


def _foretold(problem: Problem, fit: Fit, inside: Bools, voice: Floats) -> Floats:
    """(O,) the log-likelihood of the other claims, at `voice`, given those that are `inside`."""

    def evidence(voice: Floats) -> Floats:
        beliefs = problem.beliefs(fit.rates, voice, fit.prior(problem))
        return problem.per_object([belief.evidence for belief in beliefs])

    return evidence(np.where(inside, fit.voice, voice)) - evidence(inside * fit.voice)


def _chances(problem: Problem, fit: Fit) -> Floats:
    """(F,) the chance that a claim of each fact is right."""
    chances = np.zeros(len(problem.panel.claims.values))
    chances[problem.panel.claims.claim_fact] = 1 - errors(problem, fit)[0]
    return chances


def _clarity(problem: Problem, fit: Fit) -> float:
    """The mean chance that an object's likeliest claim is right."""
    best = Segments(problem.panel.claims.fact_object).max(_chances(problem, fit))
    return float(best[problem.taught].mean())
