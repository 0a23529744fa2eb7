"""The graph on which the published finders iterate."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from scipy import sparse

from graphtrust.evidence import Bools, Claims, Floats, Ints
from graphtrust.facts.segments import Segments, ratio, total

# Trust that decays for ever would underflow, and leave its holders' disputes undecided.
LEAST_TRUST = 1e-60


@dataclass(frozen=True, eq=False)
class Votes:
    """S sources vote for F facts. A source is a provider, or a provider within one cluster."""

    claim_source: Ints  # (C,)
    claim_fact: Ints  # (C,)
    rivals: Segments  # the facts of each object
    fact_known: Bools  # (F,)

    @classmethod
    def of(cls, claims: Claims) -> Self:
        rivals = Segments(claims.fact_object)
        return cls(claims.claim_provider, claims.claim_fact, rivals, claims.fact_known)

    def cast_by(self, claim_source: Ints) -> Self:
        return replace(self, claim_source=claim_source)

    @cached_property
    def source_claims(self) -> Ints:
        return np.bincount(self.claim_source)

    @cached_property
    def settled(self) -> Bools:
        """(F,) whether the fact's object has a known answer."""
        return np.isin(self.rivals.owner, self.rivals.owner[self.fact_known])

    def support(self, weight: Floats) -> Floats:
        """(S,) -> (F,) the sum over each fact's sources."""
        return np.atleast_1d(self._matrix @ weight)

    def earned(self, belief: Floats) -> Floats:
        """(F,) -> (S,) the sum over each source's facts."""
        return np.atleast_1d(self._transposed @ belief)

    def mean_earned(self, belief: Floats) -> Floats:
        return self.earned(belief) / self.source_claims

    def scaled(self, trust: Floats) -> Floats:
        """(S,) with a maximum of 1 in each connected part, so that no part fades beside another."""
        top = np.zeros(self._source_part.max() + 1)
        np.maximum.at(top, self._source_part, trust)
        return np.maximum(ratio(trust, top[self._source_part]), LEAST_TRUST)

    def object_total(self, per_fact: Floats) -> Floats:
        """(F,) -> (F,) the sum over each fact's object."""
        owner = self.rivals.owner
        return total(owner, per_fact, len(self.rivals.sizes))[owner]

    @cached_property
    def _matrix(self) -> sparse.coo_array:
        """(F, S) as coordinates, which multiply thrice as fast as many short compressed rows."""
        shape = len(self.fact_known), len(self.source_claims)
        ones = np.ones(len(self.claim_fact))
        cells = self.claim_fact.astype(np.int32), self.claim_source.astype(np.int32)
        return sparse.coo_array((ones, cells), shape)

    @cached_property
    def _transposed(self) -> sparse.coo_array:
        return self._matrix.T

    @cached_property
    def _source_part(self) -> Ints:
        from scipy.sparse.csgraph import connected_components

        # A graph of the sources and then the objects, with an edge for each claim.
        count, size = len(self.source_claims), len(self.source_claims) + len(self.rivals.sizes)
        ends = np.bincount(self.rivals.owner[self.claim_fact], minlength=size - count).cumsum()
        edges = self._matrix.data, self._matrix.col, np.pad(ends, (count + 1, 0))
        graph = sparse.csr_array(edges, (size, size))
        return np.asarray(connected_components(graph, directed=False)[1][:count], np.int64)
