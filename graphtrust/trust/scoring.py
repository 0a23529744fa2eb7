"""From users' factors to the probability of trust (Chua and Lim 2010, section 4.3)."""

from typing import Literal, NamedTuple

import numpy as np

from graphtrust.evidence.arrays import Floats
from graphtrust.jobs import run_all
from graphtrust.trust.pairs import Pairs

# Whether a pair is known to have no link, known to have one of unknown sign, or neither.
Observability = Literal["silent", "known", "unknown"]

CELLS_AT_ONCE = 100_000  # pairs × draws: what stays in the processor's cache
CELLS_TO_A_JOB = 50_000_000
SUREST = 1e-6  # no probability is nearer than this to 0 or 1


class Terms(NamedTuple):
    """What each user adds to the log-odds of trust: (U,) for one draw, or (U, S) for S draws."""

    propensity: Floats  # includes the base rate
    ability: Floats
    per_liked: Floats
    per_disliked: Floats
    silence: Floats
    statement: Floats


def terms_of(factors: Floats) -> Terms:
    """Turn factors (6, ...) into terms.

    The factors are propensity and ability as log-odds, then the chance e of stating trust and
    distrust, then the chance b of liking a part under trust and distrust.
    """
    propensity, ability, e_trust, e_distrust, b_trust, b_distrust = factors
    return Terms(
        propensity,
        ability,
        np.log(b_trust / b_distrust),
        np.log((1 - b_trust) / (1 - b_distrust)),
        np.log((1 - e_trust) / (1 - e_distrust)),
        np.log(e_trust / e_distrust),
    )


def log_odds_parts(
    terms: Terms, pairs: Pairs, observability: Observability, unrated_shift: float
) -> tuple[Floats, Floats, Floats, Floats]:
    """Return what propensity, ability, ratings and observability add, each (P, S).

    Without ratings, silence says nothing, and a statement adds `unrated_shift` as well.
    """
    truster, kind = pairs.truster, terms.ability.dtype
    rated, liked, disliked = (
        column.astype(kind)[:, None] for column in (pairs.rated, pairs.liked, pairs.disliked)
    )
    ratings = terms.per_liked[truster] * liked + terms.per_disliked[truster] * disliked
    if observability == "silent":
        observed = terms.silence[truster] * rated
    elif observability == "known":
        observed = terms.statement[truster] + unrated_shift * (1 - rated)
    else:
        observed = np.zeros_like(ratings)
    return terms.propensity[truster], terms.ability[pairs.trustee], ratings, observed


def score(
    terms: Terms, pairs: Pairs, observability: Observability, unrated_shift: float
) -> tuple[Floats, Floats]:
    """Return the mean and standard deviation, over the draws, of each pair's probability."""
    draws = terms.ability.shape[1]

    def moments(job: Pairs) -> Floats:
        found = np.empty((2, len(job)))
        for rows in _slices(len(job), CELLS_AT_ONCE // draws):
            first, *rest = log_odds_parts(terms, job[rows], observability, unrated_shift)
            probability = expit(sum(rest, first))
            found[:, rows] = probability.mean(axis=1), probability.std(axis=1)
        return found

    jobs = [pairs[rows] for rows in _slices(len(pairs), CELLS_TO_A_JOB // draws)]
    mean, sd = np.hstack(run_all(moments, jobs)) if len(jobs) > 1 else moments(pairs)
    return np.clip(mean, SUREST, 1 - SUREST), sd


def expit(log_odds: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-np.maximum(log_odds, -80))))


def logit(probability: Floats | float) -> Floats:
    kept = np.clip(probability, SUREST, 1 - SUREST)
    return np.asarray(np.log(kept / (1 - kept)))


def _slices(length: int, size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, length, size)]
