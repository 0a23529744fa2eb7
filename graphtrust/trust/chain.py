"""One chain, advanced a stretch at a time. A stretch is a job: it changes nothing it is given."""

from copy import deepcopy
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from graphtrust.evidence.arrays import Floats
from graphtrust.trust.layout import Layout
from graphtrust.trust.priors import PaperPriors, Priors, average, refit, usual_priors
from graphtrust.trust.scoring import expit
from graphtrust.trust.sweep import sweep

# The first is a mean over pairs, and the others are means over users.
WATCHED = ("share of trust", "mean propensity", "mean ability", "mean trust ratio given")


@dataclass(frozen=True, eq=False)
class Chain:
    factors: Floats  # (6, U), as `terms_of` describes
    rng: Generator


@dataclass(frozen=True, eq=False)
class Stretch:
    end: Chain
    trace: Floats  # (WATCHED, sweeps)
    draws: Floats  # (6, U, kept), in single precision


def start(layout: Layout, priors: Priors, rng: Generator) -> Chain:
    """Return a chain with every user at the priors' means."""
    means = [priors.base, 0.0, *(rate.mean for rate in priors.rates)]
    return Chain(np.repeat(np.array(means)[:, None], layout.users, axis=1), rng)


def learn(layout: Layout, sweeps: int, pilot: tuple[Chain, Priors]) -> tuple[Chain, Priors]:
    """Refit the priors after every sweep, and return their mean over the later half."""
    chain, priors = deepcopy(pilot)
    usual, fitted = usual_priors(layout), []
    for _ in range(sweeps):
        trials = sweep(layout, priors, chain.factors, chain.rng)
        priors = refit(priors, usual, layout, chain.factors, trials)
        fitted.append(priors)
    return chain, average(fitted[sweeps // 2 :])


def sample(
    layout: Layout, priors: Priors | PaperPriors, sweeps: int, stride: int, chain: Chain
) -> Stretch:
    """Sweep under fixed priors, and keep every `stride`th draw."""
    chain = deepcopy(chain)
    trace = np.empty((len(WATCHED), sweeps))
    draws = np.empty((sweeps // stride, *chain.factors.shape), np.float32)
    for done in range(sweeps):
        trials = sweep(layout, priors, chain.factors, chain.rng)
        trace[:, done] = _watch(layout, priors.base, chain.factors, trials)
        if (done + 1) % stride == 0:
            draws[done // stride] = chain.factors
    return Stretch(chain, trace, np.moveaxis(draws, 0, -1))  # type: ignore[arg-type]


def _watch(layout: Layout, base: float, factors: Floats, trials: Floats) -> list[float]:
    trusters = layout.trusters
    given = layout.unrated_trust_given.copy()
    given[layout.raters] += trials[0].sum(axis=0)
    return [
        given.sum() / len(trusters.other),
        expit(factors[0, trusters.members]).mean(),
        expit(base + factors[1, layout.trustees.members]).mean(),
        (given[trusters.members] / np.diff(trusters.starts)).mean(),
    ]
