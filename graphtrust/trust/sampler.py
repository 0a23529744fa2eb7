"""Several chains, run until they agree."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.random import Generator

from graphtrust.evidence.arrays import Floats
from graphtrust.jobs import run_all
from graphtrust.progress import step
from graphtrust.trust.chain import WATCHED, Chain, learn, sample, start
from graphtrust.trust.convergence import effective_samples, r_hat
from graphtrust.trust.layout import Layout
from graphtrust.trust.pairs import Pairs
from graphtrust.trust.priors import PaperPriors, Priors, average, usual_priors
from graphtrust.trust.scoring import Observability, Terms, score, terms_of

LEARNING_SWEEPS, LEARNING_ROUNDS = 20, 15
PRIORS_AGREE = 0.1  # in log-odds
ENOUGH_SAMPLES = 50
SHARES_AGREE = 0.01
SWEEPS = (256, 1024)  # the least and the greatest limit that size alone sets
SWEPT_PAIRS = 100_000_000  # between those, sweeps × pairs is about this
DRAWS = (64, 256)  # the fewest and the most kept, over all chains
DRAWN_PAIRS = 100_000_000  # between those, draws × pairs is about this
TRACE_POINTS = 50
MANY_PAIRS = 1_000_000
BURN_IN = 100
SETTLING_SWEEPS, MOST_RESAMPLED = 5, 48


@dataclass(frozen=True, eq=False)
class Posterior:
    priors: Priors | PaperPriors
    draws: Floats  # (6, U, S), in single precision
    convergence: dict[str, Any]

    @cached_property
    def terms(self) -> Terms:
        return terms_of(self.draws)

    def score(self, pairs: Pairs, observability: Observability) -> tuple[Floats, Floats]:
        """Return each pair's probability of trust, and its standard deviation."""
        return score(self.terms, pairs, observability, self.priors.unrated_shift)


def sample_taf(layout: Layout, constants: Mapping[str, float], rng: Generator) -> Posterior:
    """Learn the priors, then sample under them."""
    pilots, priors = _learn_priors(layout, rng)
    chains = [
        Chain(pilots[number % len(pilots)].factors, own)
        for number, own in enumerate(rng.spawn(_chains(layout, constants)))
    ]
    return sample_until_agreed(layout, priors, chains, constants)


def sample_as_printed(layout: Layout, constants: Mapping[str, float], rng: Generator) -> Posterior:
    """Sample under the paper's fixed priors, from opinions drawn by the toss of a coin."""
    priors = PaperPriors.from_constants(constants)
    even = np.repeat([[0.0], [0.0], [0.5], [0.5], [0.5], [0.5]], layout.users, axis=1)
    chains = [Chain(even, own) for own in rng.spawn(_chains(layout, constants))]
    burn_in = min(_limit(layout, constants), BURN_IN)
    with step("Warming up"):
        warm = run_all(partial(sample, layout, priors, burn_in, burn_in), chains)
    return sample_until_agreed(layout, priors, [stretch.end for stretch in warm], constants)


def resample(layout: Layout, posterior: Posterior, rng: Generator) -> Posterior:
    """Return a quick posterior for slightly different evidence, by carrying one chain on."""
    chain = Chain(posterior.draws[..., -1].astype(np.float64), rng)
    chain = sample(layout, posterior.priors, SETTLING_SWEEPS, SETTLING_SWEEPS, chain).end
    sweeps = min(posterior.draws.shape[-1] // 4, MOST_RESAMPLED)
    draws = sample(layout, posterior.priors, max(sweeps, 2), 1, chain).draws
    return replace(posterior, draws=np.ascontiguousarray(draws))


def sample_until_agreed(
    layout: Layout,
    priors: Priors | PaperPriors,
    chains: list[Chain],
    constants: Mapping[str, float],
) -> Posterior:
    """Double the chains' length until they agree, thinning the draws to keep their number."""
    limit = _limit(layout, constants)
    wanted = np.clip(DRAWN_PAIRS // len(layout.trusters.other), *DRAWS) // len(chains)
    kept = int(np.clip(wanted, 4, limit // 2)) // 2 * 2
    sweeps, stride = 2 * kept, 2
    traces = np.empty((len(chains), len(WATCHED), 0))
    draws = np.empty((*chains[0].factors.shape, 0), np.float32)
    while True:
        with step(f"Sampling {len(chains)} chains to {traces.shape[2] + sweeps} sweeps"):
            stretches = run_all(partial(sample, layout, priors, sweeps, stride), chains)
        chains = [stretch.end for stretch in stretches]
        traces = np.concatenate([traces, [stretch.trace for stretch in stretches]], axis=2)
        draws = np.concatenate([draws[..., 1::2], *(each.draws for each in stretches)], axis=-1)
        convergence = _report(traces, constants["r_hat"])
        sweeps, stride = traces.shape[2], 2 * stride
        if convergence["converged"] or 2 * sweeps > limit:
            return Posterior(priors, np.ascontiguousarray(draws), convergence)


def _chains(layout: Layout, constants: Mapping[str, float]) -> int:
    return int(constants["chains"]) or (4 if len(layout.trusters.other) < MANY_PAIRS else 2)


def _limit(layout: Layout, constants: Mapping[str, float]) -> int:
    by_size = np.clip(SWEPT_PAIRS // len(layout.trusters.other), *SWEEPS)
    return max(int(constants["max_sweeps"] or by_size), 8)


def _learn_priors(layout: Layout, rng: Generator) -> tuple[list[Chain], Priors]:
    """Run stochastic EM from a low start and a high one, until the two meet."""
    usual = usual_priors(layout)
    starts = [
        replace(usual, base=base, propensity_sd=sd, ability_sd=sd)
        for base, sd in ((0.5, 1.0), (2.5, 2.5))
    ]
    pilots = [
        (start(layout, priors, own), priors)
        for priors, own in zip(starts, rng.spawn(2), strict=True)
    ]
    met = np.zeros(3, bool)
    with step("Learning the priors", LEARNING_ROUNDS) as advance:
        for _ in range(LEARNING_ROUNDS):
            pilots = run_all(partial(learn, layout, LEARNING_SWEEPS), pilots)
            advance(1)
            if met.all():
                break
            low, high = ([p.base, p.propensity_sd, p.ability_sd] for _, p in pilots)
            met |= np.subtract(high, low) < PRIORS_AGREE
    return [chain for chain, _ in pilots], average([priors for _, priors in pilots])


def _report(traces: Floats, agreed_under: float) -> dict[str, Any]:
    """Judge traces (chains, WATCHED, sweeps).

    R-hat and effective samples are the worst among the means over users. The share of trust
    follows the few busiest raters, who move slowly, so it need only agree to within a point.
    """
    chains, _, sweeps = traces.shape
    share, *of_users = traces.swapaxes(0, 1)
    worst = max(r_hat(trace) for trace in of_users)
    fewest = min(effective_samples(trace) for trace in of_users)
    gap = float(np.ptp(share.mean(axis=1)))
    points = np.unique(np.linspace(0, sweeps - 1, TRACE_POINTS).astype(int))
    return {
        "chains": chains,
        "sweeps": sweeps,
        "r_hat": round(worst, 4),
        "effective_samples": round(fewest),
        "trust_share_gap": round(gap, 5),
        "converged": worst < agreed_under and fewest >= ENOUGH_SAMPLES and gap <= SHARES_AGREE,
        "trace_of": WATCHED[1],
        "trace_sweeps": (points + 1).tolist(),
        "trace": of_users[0][:, points].round(5).tolist(),
    }
