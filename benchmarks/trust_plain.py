"""TAF's Gibbs sampler as one plain compiled loop: the yardstick for speed, and a twin for tests.

It samples the same posterior as graphtrust's, for networks whose links all lie on rated pairs.
Propensity and ability move by a random walk, scaled by the user's number of pairs.
"""

import math

import numpy as np
from numba import njit

from graphtrust.trust.pairs import Pairs
from graphtrust.trust.priors import Priors


def plain_chain(
    pairs: Pairs, priors: Priors, factors: np.ndarray, sweeps: int, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return each pair's share of trusting draws, and the trace (4, sweeps) that chains watch."""
    return _run(
        pairs.truster,
        pairs.trustee,
        pairs.liked,
        pairs.disliked,
        pairs.weight,
        factors.copy(),
        np.array([[priors.base, priors.propensity_sd], [0, priors.ability_sd]]),
        np.array([rate.shapes for rate in priors.rates]),
        sweeps,
        np.random.default_rng(seed),
    )


@njit(cache=True)
def _run(truster, trustee, liked, disliked, weight, factors, normals, shapes, sweeps, rng):
    users, ends = factors.shape[1], (truster, trustee)
    counts = (np.bincount(truster, minlength=users), np.bincount(trustee, minlength=users))
    trusts, mean, trace = weight > 0, np.zeros(len(weight)), np.zeros((4, sweeps))
    for sweep in range(sweeps):
        tallies = np.zeros((4, 2, users))
        for pair in range(len(weight)):
            i, j = truster[pair], trustee[pair]
            if weight[pair] == 0:
                log_odds = factors[0, i] + factors[1, j]
                log_odds += math.log((1 - factors[2, i]) / (1 - factors[3, i]))
                log_odds += liked[pair] * math.log(factors[4, i] / factors[5, i])
                log_odds += disliked[pair] * math.log((1 - factors[4, i]) / (1 - factors[5, i]))
                trusts[pair] = rng.random() < 1 / (1 + math.exp(-log_odds))
            row = 0 if trusts[pair] else 1
            tallies[row, 0 if weight[pair] else 1, i] += 1
            tallies[2 + row, 0, i] += liked[pair]
            tallies[2 + row, 1, i] += disliked[pair]
        for row in range(4):
            for i in np.flatnonzero(counts[0]):
                hits, misses = tallies[row, 0, i], tallies[row, 1, i]
                drawn = rng.beta(shapes[row, 0] + hits, shapes[row, 1] + misses)
                factors[2 + row, i] = min(max(drawn, 1e-6), 1 - 1e-6)
        for row in range(2):
            _walk(factors[row], factors[1 - row], ends[row], ends[1 - row], counts[row], trusts,
                  normals[row], rng)  # fmt: skip

        mean += trusts / sweeps
        raters, rated = counts[0] > 0, counts[1] > 0
        trace[0, sweep] = trusts.mean()
        trace[1, sweep] = (1 / (1 + np.exp(-factors[0][raters]))).mean()
        trace[2, sweep] = (1 / (1 + np.exp(-normals[0, 0] - factors[1][rated]))).mean()
        trace[3, sweep] = ((tallies[0, 0] + tallies[0, 1])[raters] / counts[0][raters]).mean()
    return mean, trace


@njit(cache=True)
def _walk(own, others, user, other, count, trusts, normal, rng):
    mean, sd = normal
    proposed = own + 2.4 * rng.standard_normal(len(own)) / np.sqrt(0.15 * count + sd**-2)
    gain = ((own - mean) ** 2 - (proposed - mean) ** 2) / (2 * sd**2)
    for pair in range(len(user)):
        i, against = user[pair], -1 if trusts[pair] else 1
        gain[i] += math.log1p(math.exp(against * (own[i] + others[other[pair]])))
        gain[i] -= math.log1p(math.exp(against * (proposed[i] + others[other[pair]])))
    for i in range(len(own)):
        if math.log(rng.random()) < gain[i]:
            own[i] = proposed[i]
