"""Providers who share errors, and how much less each of their claims then counts."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse

from graphtrust.evidence import Claims, Floats, Ints
from graphtrust.facts.model.open_values import coincidence, wrong_pairs
from graphtrust.facts.outcome import Copies
from graphtrust.facts.segments import Segments, ratio, total

LEAST_SHARED = 5
LEAST_DEGREE = 0.15
SIGNIFICANT = 4  # standard deviations: many pairs are tested
PRIOR_ERRORS = 2  # unshared errors that every pair is taken to have
# Pairs of claims to compare: this many for each claim, and some more in any case.
PAIRS_PER_CLAIM, FREE_PAIRS = 2, 10_000_000
LARGEST_OBJECT = 1000


@dataclass(frozen=True, eq=False)
class Suspects:
    """N pairs of providers who often agree on disputed objects, and their claims on those."""

    whole: Claims
    claims: Ints
    first: Ints  # (N,)
    second: Ints  # (N,)

    @classmethod
    def among(cls, whole: Claims, rng: np.random.Generator) -> Self:
        sizes = np.bincount(whole.claim_object, minlength=len(whole.objects))
        usable = (sizes > 1) & (sizes <= LARGEST_OBJECT)
        order = rng.permutation(np.flatnonzero(usable))
        budget = PAIRS_PER_CLAIM * len(whole.claim_fact) + FREE_PAIRS
        usable[order[np.cumsum(sizes[order] ** 2) > budget]] = False
        disputed = usable & (np.bincount(whole.fact_object) > 1)
        agreeing = np.flatnonzero(disputed[whole.claim_object])
        given = _matrix(whole, agreeing, whole.claim_fact, np.ones(len(agreeing), np.float32))
        shared = (given.T @ given).tocoo()
        often = (shared.data >= LEAST_SHARED) & (shared.row < shared.col)
        order = np.lexsort((shared.col[often], shared.row[often]))
        first, second = (side[often][order].astype(np.int64) for side in shared.coords)
        suspect = np.isin(np.arange(len(whole.providers)), np.concatenate([first, second]))
        claims = np.flatnonzero(usable[whole.claim_object] & suspect[whole.claim_provider])
        return cls(whole, claims, first, second)

    def copies(self, wrong: Floats, expected: Floats, voice: Floats) -> Copies:
        """Find the pairs who share more errors than chance would give them.

        `wrong` (C,) is the chance that a claim is wrong, and `expected` what its provider's record
        foretold. The degree of copying is the excess of shared errors, as a share of the most that
        it could be. The provider with more claims is taken for the original.
        """
        whole, mine, first, second = self.whole, self.claims, self.first, self.second
        coincide = _coincidence(whole, wrong, voice)[whole.claim_object[mine]]
        wrong = wrong[mine].clip(0)
        errs = _matrix(whole, mine, whole.claim_fact, np.sqrt(wrong))
        shared = (errs.T @ errs)[first, second]
        foretold = _matrix(whole, mine, whole.claim_object, expected[mine] * np.sqrt(coincide))
        chance = (foretold.T @ foretold)[first, second]
        present = _matrix(whole, mine, whole.claim_object, np.ones(len(mine)))
        beside = _matrix(whole, mine, whole.claim_object, wrong).T @ present
        most = np.sqrt(beside[first, second] * beside[second, first])

        excess = shared - chance
        degree = excess / (np.maximum(most - chance, excess.clip(0)) + PRIOR_ERRORS)
        spread = np.sqrt(chance * ratio(most - chance, most).clip(0.1) + 1)
        found = (degree >= LEAST_DEGREE) & (excess > SIGNIFICANT * spread)
        first, second, made = first[found], second[found], np.bincount(whole.claim_provider)
        swap = made[second] > made[first]
        return Copies(np.where(swap, first, second), np.where(swap, second, first), degree[found])


def voices(claims: Claims, copies: Copies) -> Floats:
    """(C,) 1 / (1 + the claimant's degrees of copying with all who make the same claim)."""
    voice = np.ones(len(claims.claim_fact))
    ends = np.concatenate([copies.provider, copies.original])
    mine = np.flatnonzero(np.isin(claims.claim_provider, ends))
    if len(mine):
        pairs = copies.provider, copies.original
        degrees = sparse.csr_array((copies.probability, pairs), (len(claims.providers),) * 2)
        echoes = _matrix(claims, mine, claims.claim_fact, np.ones(len(mine))) @ (
            degrees + degrees.T
        )
        voice[mine] = 1 / (1 + echoes[claims.claim_fact[mine], claims.claim_provider[mine]])
    return voice


def _matrix(claims: Claims, chosen: Ints, row: Ints, weights: Floats) -> sparse.csr_array:
    """(rows, P) with the weights of the chosen claims."""
    shape = len(claims.values), len(claims.providers)
    return sparse.csr_array((weights, (row[chosen], claims.claim_provider[chosen])), shape)


def _coincidence(claims: Claims, wrong: Floats, voice: Floats) -> Floats:
    """(O,) the chance that two wrong claims are equal, in each object's attribute."""
    truth = np.zeros(len(claims.values))
    truth[claims.claim_fact] = 1 - wrong
    votes = total(claims.claim_fact, voice, len(truth))
    same, different, _ = wrong_pairs(Segments(claims.fact_object), votes, truth)
    attribute, count = claims.object_attribute[claims.fact_object], len(claims.attributes)
    return coincidence(total(attribute, same, count), total(attribute, different, count))[
        claims.object_attribute
    ]
