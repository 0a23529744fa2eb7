"""Clusters of objects: the user's groups, and those of Gupta, Sun and Han (2011)."""

from dataclasses import dataclass
from hashlib import blake2b
from typing import Self

import numpy as np
import polars as pl
from scipy import sparse

from graphtrust.errors import UsageError
from graphtrust.evidence import Claims, Floats, Ints
from graphtrust.evidence.arrays import distinct_pairs, ranked, renumbering
from graphtrust.facts import kmeans
from graphtrust.facts.finders.driver import Finder, iterate
from graphtrust.facts.finders.votes import Votes
from graphtrust.facts.options import FindOptions

PAPER_CLUSTERS = 5
MOST_ACFF_ROUNDS = 10
EVERYWHERE = -1.0  # the key of no cluster in particular
NO_GROUP = "(no group)"


@dataclass(frozen=True, eq=False)
class Clusters:
    """K named clusters, none empty."""

    names: pl.Series  # (K,)
    of_object: Ints  # (O,)

    @classmethod
    def numbered(cls, of_object: Ints) -> Self:
        """Name the clusters 1, 2, ... from the largest down."""
        sizes = np.bincount(of_object)
        order = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
        names = pl.Series(np.arange(1, len(order) + 1)).cast(pl.String)
        return cls(names, renumbering(order, len(sizes))[of_object])

    @classmethod
    def given(cls, claims: Claims) -> Self:
        if claims.objects["group"].is_null().all():
            raise UsageError(
                "The clustering given needs groups, and no object has one: "
                "load the claims with a group column, or choose another clustering."
            )
        of_object, names = ranked(claims.objects["group"].fill_null(NO_GROUP))
        return cls(names, of_object)

    @property
    def keys(self) -> Floats:
        """(K,)"""
        return np.array([cluster_key(name) for name in self.names])

    def members(self, claims: Claims) -> tuple[Ints, Ints, Ints]:
        """Number the (provider, cluster) pairs: each claim's, and each pair's two halves."""
        return distinct_pairs(claims.claim_provider, self.of_object[claims.claim_object])


def cluster_key(name: str | None) -> float:
    """The number that stands for a cluster in a stored list, so that no table of names is kept."""
    if name is None:
        return EVERYWHERE
    return float(int.from_bytes(blake2b(name.encode(), digest_size=6).digest()))


def trust_vectors(claims: Claims, confidence: Floats) -> sparse.csr_array:
    """(O, P) of unit length: t_o(p) is the confidence of the fact that p gives for o."""
    cells = claims.claim_object, claims.claim_provider
    shape = len(claims.objects), len(claims.providers)
    return kmeans.unit_rows(sparse.csr_array((confidence[claims.claim_fact], cells), shape))


def by_trust(claims: Claims, finder: Finder, options: FindOptions) -> Clusters:
    """Cluster the objects' trust vectors.

    BCFF takes them from a run in which no object shares trust with another. ACFF goes on from
    there: it runs the finder within each cluster and clusters again, until no object moves.
    """
    votes = Votes.of(claims)

    def vectors(claim_source: Ints) -> sparse.csr_array:
        strength = iterate(finder, votes.cast_by(claim_source)).strength
        return trust_vectors(claims, finder.confidence(votes, finder.score(votes, strength)))

    rows = vectors(np.arange(len(claims.claim_fact)))
    cluster = _first_clusters(rows, options.clusters, np.random.default_rng(options.seed))
    cluster = kmeans.refined(rows, cluster)
    for _ in range(MOST_ACFF_ROUNDS if options.chosen_clustering == "acff" else 0):
        rows = vectors(Clusters.numbered(cluster).members(claims)[0])
        previous, cluster = cluster, kmeans.refined(rows, cluster)
        if np.array_equal(previous, cluster):
            break
    return Clusters.numbered(cluster)


def require_distinct_objects(claims: Claims, count: int, rng: np.random.Generator) -> None:
    """Refuse more clusters than there are objects that differ in who agrees with whom."""
    votes = np.bincount(claims.claim_fact, minlength=len(claims.values)).astype(np.float64)
    _first_clusters(trust_vectors(claims, votes), count, rng)


def _first_clusters(rows: sparse.csr_array, asked: int | None, rng: np.random.Generator) -> Ints:
    cluster = kmeans.first_clusters(rows, asked or PAPER_CLUSTERS, rng)
    distinct = cluster.max() + 1
    if asked is not None and asked > distinct:
        raise UsageError(
            f"{asked} clusters were asked for, but the number of objects that differ in who "
            f"says what is {distinct}. Ask for {distinct} or fewer."
        )
    return cluster
