"""Providers who share errors, and how much less each of their claims then counts."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse

from graphtrust.evidence import Claims, Floats, Ints
from graphtrust.evidence.arrays import positions
from graphtrust.facts.model.open_values import coincidence, wrong_pairs
from graphtrust.facts.outcome import Copies
from graphtrust.facts.segments import Segments, ranges, ratio, total

LEAST_SHARED = 5
LEAST_DEGREE = 0.3
SIGNIFICANT = 4  # standard deviations: many pairs are tested
PRIOR_ERRORS = 2  # unshared errors that every pair is taken to have
# Pairs of claims to compare: this many for each claim, and some more in any case.
PAIRS_PER_CLAIM, FREE_PAIRS = 2, 10_000_000
LARGEST_OBJECT = 1000
FACTS_AT_ONCE = 20_000  # each fact reaches all who are tied to its providers, which can be many


@dataclass(frozen=True, eq=False)
class Suspects:
    """N pairs of providers who often agree on disputed objects, and the E times that they meet."""

    whole: Claims
    first: Ints  # (N,)
    second: Ints  # (N,)
    pair: Ints  # (E,)
    left: Ints  # (E,) the claim of the pair's first provider
    right: Ints  # (E,)

    @classmethod
    def among(cls, whole: Claims, rng: np.random.Generator) -> Self:
        sizes = np.bincount(whole.claim_object, minlength=len(whole.objects))
        usable = (sizes > 1) & (sizes <= LARGEST_OBJECT)
        order = rng.permutation(np.flatnonzero(usable))
        budget = PAIRS_PER_CLAIM * len(whole.claim_fact) + FREE_PAIRS
        usable[order[np.cumsum(sizes[order] ** 2) > budget]] = False
        disputed = usable & (np.bincount(whole.fact_object) > 1)
        given = _givers(whole, np.flatnonzero(disputed[whole.claim_object]))
        shared = (given.T @ given).tocoo()
        often = (shared.data >= LEAST_SHARED) & (shared.row < shared.col)
        count = len(whole.providers)
        keys = np.sort(shared.row[often].astype(np.int64) * count + shared.col[often])
        first, second = np.divmod(keys, count)

        suspect = np.bincount(np.concatenate([first, second]), minlength=count) > 0
        mine = np.flatnonzero(usable[whole.claim_object] & suspect[whole.claim_provider])
        mine = mine[
            np.argsort(whole.claim_object[mine] * count + whole.claim_provider[mine], kind="stable")
        ]
        owner, after = whole.claim_object[mine], np.arange(1, len(mine) + 1)
        later = np.cumsum(np.bincount(owner))[owner] - after
        left, right = np.repeat(mine, later), mine[ranges(after, later)]
        met = whole.claim_provider[left] * count + whole.claim_provider[right]
        pair = positions(pl.Series(met), pl.Series(keys))
        return cls(whole, first, second, *(each[pair >= 0] for each in (pair, left, right)))

    def copies(self, wrong: Floats, expected: Floats, voice: Floats, held: Copies) -> Copies:
        """Find the pairs who share more errors than chance would give them.

        `wrong` (C,) is the chance that a claim is wrong, and `expected` what its provider's record
        foretold. The degree of copying is the excess of shared errors, as a share of the most that
        it could be. A pair that is `held` to copy already has accuracies that its agreement did not
        raise, so for it an excess of agreement of any kind counts too.
        """
        whole = self.whole
        by_chance = expected * np.sqrt(_coincidence(whole, wrong, voice))[whole.claim_object]
        chance = self._products(by_chance)
        shared, firsts, seconds = (self._sums @ wrong.clip(0)).reshape(3, -1)
        degree = _degree(shared, chance, np.sqrt(firsts * seconds))
        if len(held.provider):
            agreed, met, _ = self._meetings
            by_agreement = _degree(agreed, chance + self._products(1 - expected), met)
            degree = np.maximum(degree, by_agreement * self._pairs.among(held))
        return replace(self._pairs, probability=degree).at_least(LEAST_DEGREE)

    def _products(self, per_claim: Floats) -> Floats:
        """(N,) the sum over each pair's meetings of the product of their claims' numbers."""
        return total(self.pair, per_claim[self.left] * per_claim[self.right], len(self.first))

    @cached_property
    def _pairs(self) -> Copies:
        """The provider with more claims is taken for the original."""
        first, second, made = self.first, self.second, np.bincount(self.whole.claim_provider)
        swap = made[second] > made[first]
        return Copies(np.where(swap, first, second), np.where(swap, second, first))

    @cached_property
    def _meetings(self) -> Floats:
        """(3, N) `_sums` of a 1 for each claim."""
        return np.asarray(self._sums.sum(axis=1).reshape(3, -1))

    @cached_property
    def _sums(self) -> sparse.coo_array:
        """(3N, C) adds up each pair's claims: where they agree, the first's and the second's."""
        count, facts = len(self.first), self.whole.claim_fact
        agree = facts[self.left] == facts[self.right]
        rows = np.concatenate([self.pair[agree], self.pair + count, self.pair + 2 * count])
        columns = np.concatenate([self.left[agree], self.left, self.right])
        return sparse.coo_array((np.ones(len(rows)), (rows, columns)), (3 * count, len(facts)))


def voices(claims: Claims, copies: Copies) -> Floats:
    """(C,) 1 / (1 + the claimant's degrees of copying with all who make the same claim)."""
    voice, count = np.ones(len(claims.claim_fact)), len(claims.providers)
    if len(copies.provider):
        degrees = sparse.csr_array(
            (copies.probability, (copies.provider, copies.original)), (count, count)
        )
        degrees += degrees.T
        mine = np.flatnonzero((np.diff(degrees.indptr) > 0)[claims.claim_provider])
        givers = _givers(claims, mine)
        blocks = (
            givers[start : start + FACTS_AT_ONCE]
            for start in range(0, givers.shape[0], FACTS_AT_ONCE)
        )
        echoes = sparse.vstack([(block @ degrees).multiply(block) for block in blocks], "csr")
        voice[mine] = 1 / (1 + echoes[claims.claim_fact[mine], claims.claim_provider[mine]])
    return voice


def _degree(seen: Floats, chance: Floats, most: Floats) -> Floats:
    """The excess of a count over chance, as a share of the most that it could be; 0 if doubtful."""
    excess = seen - chance
    spread = np.sqrt(chance * ratio(most - chance, most).clip(0.1) + 1)
    degree = excess / (np.maximum(most - chance, excess.clip(0)) + PRIOR_ERRORS)
    return np.where(excess > SIGNIFICANT * spread, degree, 0)


def _givers(claims: Claims, chosen: Ints) -> sparse.csr_array:
    """(F, P) with a 1 for each of the chosen claims."""
    cells = claims.claim_fact[chosen], claims.claim_provider[chosen]
    return sparse.csr_array(
        (np.ones(len(chosen)), cells), (len(claims.values), len(claims.providers))
    )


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
