"""TAF's priors, and the step of stochastic EM that learns them."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from typing import Self

import numpy as np

from graphtrust.evidence.arrays import Floats
from graphtrust.trust.layout import Layout
from graphtrust.trust.scoring import expit, logit

# Weak beliefs, which keep the priors of a small network sensible.
USUAL_BASE, USUAL_SD, USUAL_USERS = 1.0, 1.2, 4.0
USUAL_CORRELATION, CORRELATION_WEIGHT = 0.08, 200.0
MEAN_WEIGHT = 4.0


@dataclass(frozen=True)
class Rate:
    """A Beta prior, by its mean and the correlation 1/(α + β + 1) of one user's trials."""

    mean: float
    correlation: float = USUAL_CORRELATION

    @classmethod
    def symmetric(cls, shape: float) -> Self:
        return cls(0.5, 1 / (2 * shape + 1))

    @property
    def shapes(self) -> tuple[float, float]:
        total = 1 / self.correlation - 1
        return self.mean * total, (1 - self.mean) * total

    def refitted(self, hits: Floats, trials: Floats, usual: float) -> Self:
        """Return the beta-binomial's weighted moment estimate (Kleinman 1973)."""
        tried = trials > 0.5
        share, trials = hits[tried] / trials[tried], trials[tried]
        weight = trials / (1 + self.correlation * (trials - 1))
        mean = ((weight * share).sum() + MEAN_WEIGHT * usual) / (weight.sum() + MEAN_WEIGHT)
        excess = (share - mean) ** 2 / (mean * (1 - mean)) - 1 / trials
        slope = 1 - 1 / trials
        found = (weight**2 * slope * excess).sum() + CORRELATION_WEIGHT * USUAL_CORRELATION
        correlation = found / (((weight * slope) ** 2).sum() + CORRELATION_WEIGHT)
        return type(self)(float(mean), float(np.clip(correlation, 0.002, 0.6)))


@dataclass(frozen=True)
class Priors:
    """Propensity is Normal(base, propensity_sd) and ability Normal(0, ability_sd), in log-odds.

    Links without ratings have a base rate of their own, `unrated_shift` away.
    `rates` are those of stating trust, stating distrust, liking
    under trust and liking under distrust.
    """

    base: float
    propensity_sd: float
    ability_sd: float
    unrated_shift: float
    rates: tuple[Rate, ...]


@dataclass(frozen=True)
class PaperPriors:
    """The paper's symmetric Beta priors. The naive model has no ability or expressiveness."""

    propensity: Rate
    ability: Rate | None
    rates: tuple[Rate | None, ...]
    base: float = 0.0
    unrated_shift: float = 0.0

    @classmethod
    def from_constants(cls, constants: Mapping[str, float]) -> Self:
        alpha, epsilon, beta = (
            Rate.symmetric(constants[name]) if name in constants else None
            for name in ("alpha", "epsilon", "beta")
        )
        return cls(Rate.symmetric(constants["tau"]), alpha, (epsilon, epsilon, beta, beta))


def usual_priors(layout: Layout) -> Priors:
    """Return where learning starts: trust is commoner than distrust, and rates higher."""
    pairs, liked, disliked = layout.rated_tally.sum(axis=1)
    stated = layout.trust_tally[0].sum() + layout.distrust_tally[0].sum()
    stating = Rate(float((stated + 0.5) / (pairs + 1)))
    liking = logit((liked + 1) / (liked + disliked + 2))
    likings = (Rate(float(expit(liking + shift))) for shift in (0.5, -1.0))
    return Priors(USUAL_BASE, USUAL_SD, USUAL_SD, 0.0, (stating, stating, *likings))


def refit(priors: Priors, usual: Priors, layout: Layout, factors: Floats, trials: Floats) -> Priors:
    """Return the priors that best explain one draw.

    `trials` (4, 2, raters) holds the hits and misses behind each rate. Fitting to those, rather
    than to the rates drawn from them, learns far faster from users with few pairs.
    """
    propensity = factors[0, layout.trusters.members]
    ability = factors[1, layout.trustees.members]
    base = (propensity.sum() + USUAL_BASE) / (len(propensity) + 1)
    rates = tuple(
        rate.refitted(hits, hits + misses, start.mean)
        for rate, start, (hits, misses) in zip(priors.rates, usual.rates, trials, strict=True)
    )
    fitted = Priors(float(base), _spread(propensity - base), _spread(ability), 0.0, rates)
    if not len(layout.raters):
        return fitted
    return replace(fitted, unrated_shift=_unrated_shift(priors, layout, factors))


def average(several: Sequence[Priors]) -> Priors:
    numbers = np.mean([astuple(priors)[:4] for priors in several], axis=0).tolist()
    rates = np.mean([astuple(priors)[4] for priors in several], axis=0).tolist()
    base, propensity_sd, ability_sd, shift = numbers
    return Priors(base, propensity_sd, ability_sd, shift, tuple(Rate(*rate) for rate in rates))


def _spread(deviations: Floats) -> float:
    squares = (deviations**2).sum() + USUAL_USERS * USUAL_SD**2
    return float(np.sqrt(squares / (len(deviations) + USUAL_USERS)))


def _unrated_shift(priors: Priors, layout: Layout, factors: Floats) -> float:
    """Take a Newton step, under a standard normal prior."""
    links, shift = layout.unrated, priors.unrated_shift
    if_stated = factors[0] + np.log(factors[2] / factors[3])
    chance = expit(if_stated[links.truster] + factors[1, links.trustee] + shift)
    slope = ((links.weight > 0) - chance).sum() - shift
    return shift + float(np.clip(slope / ((chance * (1 - chance)).sum() + 1), -1, 1))
