"""The sampler's two loops over pairs. All that is per user stays in numpy, to compile fast."""

import math

import numpy as np
from numba import njit
from numpy.typing import NDArray

from graphtrust.evidence.arrays import Floats, Ints

Indices = NDArray[np.uint32]  # unsigned, so that numba does not test for negative indices
Singles = NDArray[np.float32]


@njit(cache=True, nogil=True)
def tally_trust(
    starts: Ints,
    trustee: Indices,
    liked: Singles,
    disliked: Singles,
    noise: Singles,
    rater_terms: Floats,
    ability: Floats,
    given: Floats,
    received: Floats,
) -> None:
    """Draw the opinion of each silent pair, and add up those that trust.

    A pair trusts when its log-odds exceed its logistic `noise`. Rater i has the pairs from
    `starts[i]`, and in `rater_terms` (3, U) a constant and the log-odds of a part liked and of
    one disliked. `given` (3, U) gains pairs, parts liked and parts disliked; `received` (U,) pairs.
    """
    for rater in range(len(starts) - 1):
        constant = rater_terms[0, rater]
        per_liked, per_disliked = rater_terms[1, rater], rater_terms[2, rater]
        pairs = likes = dislikes = 0.0
        for pair in range(np.uint64(starts[rater]), np.uint64(starts[rater + 1])):
            ratings = per_liked * liked[pair] + per_disliked * disliked[pair]
            trusts = np.float64(constant + ability[trustee[pair]] + ratings > noise[pair])
            pairs += trusts
            likes += trusts * liked[pair]
            dislikes += trusts * disliked[pair]
            received[trustee[pair]] += trusts
        given[0, rater] += pairs
        given[1, rater] += likes
        given[2, rater] += dislikes


@njit(cache=True, nogil=True, error_model="numpy")
def logistic_sums(starts: Ints, other: Indices, odds: Floats, others: Floats, sums: Floats) -> None:
    """Fill `sums` (3, G) with each group's Σ ln(1 + x), Σ p and Σ p(1 − p).

    Here x = odds[kind, group] × others[kind, user] and p = x/(1 + x). Both tables are flat, and
    `other` (P,) indexes the second. Working in odds, and taking the logarithm of a product, leaves
    no exponential or logarithm in the inner loop.
    """
    groups, users = len(starts) - 1, len(others) // 2
    for group in range(groups):
        rated, unrated = odds[group], odds[groups + group]
        product = 1.0
        logarithm = mean = variance = 0.0
        for pair in range(np.uint64(starts[group]), np.uint64(starts[group + 1])):
            total = 1.0 + (rated if other[pair] < users else unrated) * others[other[pair]]
            against = 1.0 / total
            mean += 1.0 - against
            variance += against * (1.0 - against)
            product *= total
            if product > 1e150:
                logarithm += math.log(product)
                product = 1.0
        sums[0, group] = logarithm + math.log(product)
        sums[1, group] = mean
        sums[2, group] = variance
