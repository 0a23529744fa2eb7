"""The sampler against exact answers, a plain twin, and planted parameters."""

from itertools import product

import numpy as np
import pytest
from scipy.special import betaln, expit

from benchmarks.planted_network import World, plant
from benchmarks.trust_plain import plain_chain
from graphtrust.trust.chain import sample, start
from graphtrust.trust.convergence import effective_samples, r_hat
from graphtrust.trust.layout import lay_out
from graphtrust.trust.pairs import pairs_of
from graphtrust.trust.priors import PaperPriors, Priors, Rate
from graphtrust.trust.scoring import score, terms_of
from tests.trust.networks import network

RATES = (Rate(0.4, 0.2), Rate(0.2, 0.2), Rate(0.8, 0.15), Rate(0.4, 0.15))
PRIORS = Priors(base=0.6, propensity_sd=1.2, ability_sd=0.9, unrated_shift=-0.4, rates=RATES)
RATINGS = [("a", "x", 5), ("a", "y", 2), ("a", "y", 4), ("a", "z", 3), ("b", "x", 4), ("b", "y", 1)]
LINKS = [("a", "x", 1), ("b", "y", -1)]


def sampled(pairs, priors, sweeps=6000):
    layout = lay_out(pairs)
    chain = start(layout, PRIORS, np.random.default_rng(0))
    draws = sample(layout, priors, sweeps, 1, chain).draws
    return score(terms_of(draws), pairs[~pairs.stated], "silent", priors.unrated_shift)[0]


def enumerated(pairs, joint):
    """Sum `joint` over every assignment of opinions to the silent pairs."""
    silent = np.flatnonzero(~pairs.stated)
    assignments = np.array(list(product([False, True], repeat=len(silent))))
    weights = []
    for assignment in assignments:
        trusts = pairs.weight > 0
        trusts[silent] = assignment
        weights.append(joint(trusts))
    return np.average(assignments, axis=0, weights=weights)


def beta_integral(rate, hits, misses):
    alpha, beta = rate.shapes
    return np.exp(betaln(alpha + hits, beta + misses))


def rating_integral(pairs, trusts, rates):
    """The chance of the ratings and of what was stated, with b and e integrated out."""
    total = 1.0
    for rater, (row, opinion) in product(set(pairs.truster), enumerate([True, False])):
        own = pairs[(pairs.truster == rater) & (trusts == opinion) & pairs.rated]
        total *= beta_integral(rates[2 + row], own.liked.sum(), own.disliked.sum())
        if rates[row]:
            total *= beta_integral(rates[row], own.stated.sum(), (~own.stated).sum())
    return total


def test_taf_agrees_with_exact_enumeration():
    pairs, _ = pairs_of(network(LINKS, RATINGS))
    nodes, weights = np.polynomial.hermite_e.hermegauss(9)
    grid = np.array(list(product(range(9), repeat=5))).T  # a, b, x, y, z
    effects = nodes[grid] * np.array([1.2, 1.2, 0.9, 0.9, 0.9])[:, None]
    chance = expit(PRIORS.base + effects[pairs.truster] + effects[pairs.trustee])

    def joint(trusts):
        opinions = np.where(trusts[:, None], chance, 1 - chance).prod(axis=0)
        return opinions @ weights[grid].prod(axis=0) * rating_integral(pairs, trusts, RATES)

    assert sampled(pairs, PRIORS) == pytest.approx(enumerated(pairs, joint), abs=0.02)


@pytest.mark.parametrize("naive", [False, True])
def test_the_printed_models_agree_with_the_papers_collapsed_formulas(naive):
    constants = {"tau": 1.5, "beta": 2.0} | ({} if naive else {"alpha": 0.8, "epsilon": 1.2})
    priors = PaperPriors.from_constants(constants)
    pairs, _ = pairs_of(network(LINKS, RATINGS))
    sides = [(pairs.truster, priors.propensity), (pairs.trustee, priors.ability)]

    def joint(trusts):
        counts = [
            beta_integral(prior, trusts[end == user].sum(), (~trusts[end == user]).sum())
            for end, prior in sides
            for user in set(end)
            if prior
        ]
        return np.prod(counts) * rating_integral(pairs, trusts, priors.rates)

    layout = lay_out(pairs)
    chain = start(layout, Priors(0, 1, 1, 0, (Rate(0.5),) * 4), np.random.default_rng(0))
    draws = sample(layout, priors, 8000, 1, chain).draws
    found = score(terms_of(draws), pairs[~pairs.stated], "silent", 0)[0]
    assert found == pytest.approx(enumerated(pairs, joint), abs=0.02)


def test_links_without_ratings_agree_with_importance_sampling():
    links = [*LINKS, ("b", "z", -1), ("b", "a", -1), ("a", "b", 1), ("z", "x", 1)]
    pairs, _ = pairs_of(network(links, RATINGS))
    rng, size = np.random.default_rng(1), (pairs.users, 200_000)
    rates = np.array([rng.beta(*rate.shapes, size) for rate in RATES])
    rates[:, 2:] = np.array([rate.mean for rate in RATES])[:, None, None]  # only a and b rate
    log_odds = rng.normal(0.6, 1.2, size)[pairs.truster] + rng.normal(0, 0.9, size)[pairs.trustee]
    e, b = rates[:2, pairs.truster], rates[2:, pairs.truster]
    rated, stated = pairs.rated[:, None], pairs.stated[:, None]
    chance = expit(log_odds + ~rated * (np.log(e[0] / e[1]) + PRIORS.unrated_shift))
    evidence = b ** pairs.liked[:, None] * (1 - b) ** pairs.disliked[:, None]
    evidence *= np.where(rated, np.where(stated, e, 1 - e), 1)
    trust = chance * evidence[0] * (pairs.weight >= 0)[:, None]
    either = trust + (1 - chance) * evidence[1] * (pairs.weight <= 0)[:, None]
    exact = np.average(trust / either, axis=1, weights=either.prod(axis=0))
    assert sampled(pairs, PRIORS) == pytest.approx(exact[~pairs.stated], abs=0.02)


@pytest.mark.slow
def test_the_sampler_agrees_with_its_plain_twin():
    pairs, _ = pairs_of(plant(World(pairs=300)).network)
    factors = start(lay_out(pairs), PRIORS, None).factors
    plain, _ = plain_chain(pairs, PRIORS, factors, 50_000, seed=0)
    assert sampled(pairs, PRIORS, 20_000) == pytest.approx(plain[~pairs.stated], abs=0.04)


def test_r_hat_sees_chains_that_differ_or_drift():
    noise = np.random.default_rng(0).normal(size=(4, 400))
    assert r_hat(noise) < 1.01
    assert r_hat(noise + np.arange(4)[:, None]) > 1.3
    assert r_hat(noise + np.linspace(0, 3, 400)) > 1.2
    assert r_hat(np.full((4, 400), 0.1)) == 1


def test_effective_samples_match_an_autoregression():
    trace = np.random.default_rng(0).normal(size=(4, 5000))
    for sweep in range(1, 5000):
        trace[:, sweep] += 0.8 * trace[:, sweep - 1]
    assert effective_samples(trace) == pytest.approx(trace.size * 0.2 / 1.8, rel=0.2)
