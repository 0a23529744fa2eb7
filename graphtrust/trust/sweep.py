"""One sweep of the Gibbs sampler for the Trust Antecedent Factor model (Chua and Lim 2010).

For rater i and contributor j, with t = 1 for trust:

    logit P(t = 1) = propensity_i + ability_j
    P(the link is stated | t) = e_{i|t}
    each rating | t ~ Binomial(m, b_{i|t})

A link without ratings is seen only because it was stated, so its log-odds gain ln(e_{i|1}/e_{i|0}).

The paper integrates the factors out and draws one opinion after another. Keeping them gives the
same posterior, and makes the opinions independent, so that a pair costs a few additions.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from graphtrust.evidence.arrays import Floats
from graphtrust.trust.kernels import logistic_sums, tally_trust
from graphtrust.trust.layout import Layout, Side
from graphtrust.trust.priors import PaperPriors, Priors, Rate
from graphtrust.trust.scoring import SUREST, logit, terms_of

LOGISTIC_WIDTH = 0.6  # the logistic distribution that is closest to a standard normal


def sweep(layout: Layout, priors: Priors | PaperPriors, factors: Floats, rng: Generator) -> Floats:
    """Draw the silent opinions, then `factors` (6, U) in place.

    Returns the hits and misses behind each rater's four rates, (4, 2, raters).
    """
    trusting, received = _draw_opinions(layout, factors, rng)
    trials = _trials(layout, trusting)
    before = factors.copy()
    for row, (rate, (hits, misses)) in enumerate(zip(priors.rates, trials, strict=True), start=2):
        if rate:
            factors[row] = rate.mean  # stays for users who gave no ratings
            factors[row, layout.raters] = _draw_rates(rate, hits, misses, rng)

    given = trusting[0] + layout.unrated_trust_given
    if isinstance(priors, Priors):
        _weigh_unrated(layout, priors, before, factors, rng)
        _draw_normalised(layout, priors, factors, given, received, rng)
    else:
        factors[0] = _draw_as_printed(layout.trusters, priors.propensity, given, rng)
        if priors.ability:
            factors[1] = _draw_as_printed(layout.trustees, priors.ability, received, rng)
    return trials


def _draw_opinions(layout: Layout, factors: Floats, rng: Generator) -> tuple[Floats, Floats]:
    """Return the tally of trusting pairs, stated or not, and the trust that each user receives."""
    trusting, received = layout.trust_tally.copy(), layout.stated_trust_received.copy()
    silent = layout.silent
    if len(silent.trustee):
        noise = rng.random(len(silent.trustee), np.float32)
        noise /= 1 - noise
        with np.errstate(divide="ignore"):
            np.log(noise, out=noise)
        terms = terms_of(factors)
        of_rater = np.array([terms.propensity + terms.silence, terms.per_liked, terms.per_disliked])
        columns = (silent.starts, silent.trustee, silent.liked, silent.disliked)
        tally_trust(*columns, noise, of_rater, terms.ability, trusting, received)
    return trusting, received


def _trials(layout: Layout, trusting: Floats) -> Floats:
    trust = trusting[:, layout.raters]
    distrust = np.maximum(layout.rated_tally[:, layout.raters] - trust, 0)
    stated_trust = layout.trust_tally[0, layout.raters]
    stated_distrust = layout.distrust_tally[0, layout.raters]
    return np.array(
        [
            [stated_trust, trust[0] - stated_trust],
            [stated_distrust, distrust[0] - stated_distrust],
            trust[1:],
            distrust[1:],
        ]
    )


def _draw_rates(prior: Rate, hits: Floats, misses: Floats, rng: Generator) -> Floats:
    alpha, beta = prior.shapes
    return np.clip(rng.beta(alpha + hits, beta + misses), SUREST, 1 - SUREST)


def _draw_as_printed(side: Side, prior: Rate, trusted: Floats, rng: Generator) -> Floats:
    """Draw from Beta(τ + trusts, τ + distrusts), as the unnormalised y·a : (1−y)(1−a) implies."""
    pairs = np.zeros_like(trusted)
    pairs[side.members] = np.diff(side.starts)
    return logit(_draw_rates(prior, trusted, pairs - trusted, rng))


def _unrated_odds(priors: Priors, factors: Floats) -> Floats:
    """Return by how much a link's being stated multiplies its odds, where it has no ratings."""
    return np.asarray(factors[2] / factors[3] * np.exp(priors.unrated_shift))


def _by_kind(effect: Floats, if_unrated: Floats | float) -> Floats:
    odds = np.exp(effect)
    return np.concatenate([odds, odds * if_unrated])


def _sums_at(side: Side, if_unrated: Floats, others: Floats, effect: Floats) -> Floats:
    sums = np.empty((3, len(side.members)))
    logistic_sums(side.starts, side.other, _by_kind(effect, if_unrated), others, sums)
    return sums


def _weigh_unrated(
    layout: Layout, priors: Priors, before: Floats, factors: Floats, rng: Generator
) -> None:
    """Treat the new expressiveness as a proposal, which each rater's unrated links may refuse."""
    side = layout.unrated_of_raters
    if not len(side.members):
        return
    others, trusted = _by_kind(factors[1], 1.0), layout.unrated_trust_given[side.members]

    def likelihood(own: Floats) -> Floats:
        odds = _unrated_odds(priors, own)
        return np.asarray(trusted * np.log(odds) - _sums_at(side, odds, others, own[0])[0])

    gain = likelihood(factors[:, side.members]) - likelihood(before[:, side.members])
    refused = side.members[gain < -rng.standard_exponential(len(gain))]
    factors[2:4, refused] = before[2:4, refused]


def _draw_normalised(
    layout: Layout, priors: Priors, factors: Floats, given: Floats, received: Floats, rng: Generator
) -> None:
    """Draw propensities, then abilities, then the amount that could pass from one to the other."""
    unrated, even = _unrated_odds(priors, factors), np.ones(layout.users)
    sides = (
        (layout.trusters, given, priors.base, priors.propensity_sd, unrated, even),
        (layout.trustees, received, 0.0, priors.ability_sd, even, unrated),
    )
    for row, (side, trusted, mean, sd, own, other) in enumerate(sides):
        sums = partial(_sums_at, side, own[side.members], _by_kind(factors[1 - row], other))
        drawn = _draw_effects(
            sums, factors[row, side.members], trusted[side.members], mean, sd, rng
        )
        factors[row] = rng.normal(mean, sd, layout.users)  # stays for users without a pair
        factors[row, side.members] = drawn

    # The pairs fix only the sum of the two, so single steps would creep along that ridge.
    trusters, trustees = layout.trusters.members, layout.trustees.members
    precision = len(trusters) / priors.propensity_sd**2 + len(trustees) / priors.ability_sd**2
    pull = (priors.base - factors[0, trusters]).sum() / priors.propensity_sd**2
    pull += factors[1, trustees].sum() / priors.ability_sd**2
    if precision:
        passed = rng.normal(pull / precision, precision**-0.5)
        factors[0, trusters] += passed
        factors[1, trustees] -= passed


def _draw_effects(
    sums_at: Callable[[Floats], Floats],
    current: Floats,
    trusted: Floats,
    mean: float,
    sd: float,
    rng: Generator,
) -> Floats:
    """Take a Metropolis-Hastings step for each user, proposed around a Newton step."""

    def survey(effect: Floats) -> tuple[Floats, Floats, Floats]:
        sums = sums_at(effect)
        pull = (mean - effect) / sd**2
        density = trusted * effect - sums[0] + pull * (effect - mean) / 2
        precision = sums[2] + sd**-2
        centre = effect + np.clip((trusted - sums[1] + pull) / precision, -2, 2)
        return density, centre, LOGISTIC_WIDTH / np.sqrt(precision)

    density, centre, width = survey(current)
    proposed = rng.logistic(centre, width)
    new_density, new_centre, new_width = survey(proposed)
    forth = _log_logistic(proposed, centre, width)
    back = _log_logistic(current, new_centre, new_width)
    accepted = new_density - density + back - forth > -rng.standard_exponential(len(current))
    return np.where(accepted, proposed, current)


def _log_logistic(value: Floats, centre: Floats, width: Floats) -> Floats:
    distance = np.abs(value - centre) / width
    return np.asarray(-distance - np.log(width * (1 + np.exp(-distance)) ** 2))
