"""Who is judged on what: the rows in which the model keeps its rates."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from graphtrust.evidence import Bools, Claims, Ints
from graphtrust.evidence.arrays import distinct_pairs


@dataclass(frozen=True, eq=False)
class Panel:
    """S sources, each a provider on one attribute, and M members, each a source in one cluster.

    Unless clusters are fixed beforehand there is one, and the members are the sources.
    """

    claims: Claims
    source_provider: Ints  # (S,)
    source_attribute: Ints  # (S,)
    member_source: Ints  # (M,)
    member_cluster: Ints  # (M,)
    claim_member: Ints  # (C,)

    @classmethod
    def of(cls, claims: Claims, object_cluster: Ints | None = None) -> Self:
        claim_attribute = claims.object_attribute[claims.claim_object]
        claim_source, provider, attribute = distinct_pairs(claims.claim_provider, claim_attribute)
        if object_cluster is None:
            object_cluster = np.zeros(len(claims.objects), np.int64)
        member, source, cluster = distinct_pairs(claim_source, object_cluster[claims.claim_object])
        return cls(claims, provider, attribute, source, cluster, member)

    @cached_property
    def member_provider(self) -> Ints:
        return self.source_provider[self.member_source]

    @cached_property
    def member_attribute(self) -> Ints:
        return self.source_attribute[self.member_source]

    @cached_property
    def member_claims(self) -> Ints:
        return np.bincount(self.claim_member)

    @cached_property
    def instructive(self) -> Bools:
        """(O,) whether an object's claims can be checked, against each other or a known answer."""
        claims = self.claims
        checkable = np.bincount(claims.claim_object, minlength=len(claims.objects)) > 1
        checkable[claims.fact_object[claims.fact_known]] = True
        return checkable
