"""Ways to ask how two users are connected: by shared places, by peers, and by low rank."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from graphtrust.evidence.arrays import Floats, Ints
from graphtrust.trust.pairs import Pairs, order_by
from graphtrust.trust.shape.kernels import KINDS, ask_peers, meet

POWER_STEPS = 4


@dataclass(frozen=True, eq=False)
class Places:
    """Where each user's links lie: at other users, or in periods of time."""

    starts: Ints  # (U + 1,)
    link: Ints  # (2L,) each link stands under both of its ends
    place: Ints
    kind: Ints

    @classmethod
    def of(cls, links: Pairs, for_truster: Ints, for_trustee: Ints) -> Self:
        user = np.concatenate([links.truster, links.trustee])
        order = order_by(user)
        distrust = (links.weight < 0).astype(np.int64)
        return cls(
            np.searchsorted(user[order], np.arange(links.users + 1)),
            np.tile(np.arange(len(links)), 2)[order],
            np.concatenate([for_truster, for_trustee])[order],
            np.concatenate([distrust, 2 + distrust])[order],
        )

    def shared(self, pairs: Pairs, value: Floats | None = None) -> Floats:
        """Return sums (P, truster's kind, trustee's kind) over shared places of `value` (2L,)."""
        size = np.diff(self.starts)
        # The busier end is marked once for all its pairs, and only the other end is walked.
        swapped = size[pairs.trustee] > size[pairs.truster]
        source = np.where(swapped, pairs.trustee, pairs.truster)
        order = order_by(source)
        target = (pairs.truster + pairs.trustee - source)[order]
        value = np.ones(len(self.place)) if value is None else value
        marks = np.zeros((self.place.max(initial=0) + 1, KINDS))
        walked = np.zeros((len(pairs), KINDS, KINDS))
        meet(self.starts, self.place, self.kind, value, source[order], target, marks, walked)
        found = np.empty(walked.shape, np.float32)
        found[order] = walked
        return np.where(swapped[:, None, None], found, found.swapaxes(1, 2))


def by_signs(shared: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Ignore direction: return the sums where both ends, the first, the second or neither trust."""
    both, first, second, neither = (
        shared[:, own, other] + shared[:, own + 2, other]
        + shared[:, own, other + 2] + shared[:, own + 2, other + 2]
        for own in (0, 1)
        for other in (0, 1)
    )  # fmt: skip
    return both, first, second, neither


@dataclass(frozen=True, eq=False)
class Opinions:
    """A sparse matrix of what users think of users, by rows and by columns."""

    given: tuple[Ints, Ints, Floats]
    received: tuple[Ints, Ints, Floats]

    @classmethod
    def of(cls, matrix: csr_array) -> Self:
        given, received = (
            (side.indptr.astype(np.int64), side.indices.astype(np.int64), side.data.astype(float))
            for side in (matrix.tocsr(), matrix.tocsc())
        )
        return cls(given, received)

    def transposed(self) -> Self:
        return type(self)(self.received, self.given)

    def of_peers(self, source: Ints, target: Ints) -> list[Floats]:
        """Return four columns of collaborative filtering. The second lies between -1 and 1."""
        order = order_by(source)
        peers = np.full((len(self.given[0]), 4), -1.0)
        walked = np.zeros((len(source), 4))
        ask_peers(self.given, self.received, source[order], target[order], peers, walked)
        found = np.empty_like(walked)
        found[order] = walked
        agreed, agreement, overlapped, overlap = found.T
        return [agreed, agreed / (agreement + 0.05), overlapped / (overlap + 0.02), overlap]


def matrix_of(pairs: Pairs, value: Floats) -> csr_array:
    """Return the (U, U) matrix with a value for each of the sorted pairs."""
    starts = np.searchsorted(pairs.truster, np.arange(pairs.users + 1))
    return csr_array((value.astype(np.float32), pairs.trustee, starts), (pairs.users,) * 2)


def low_rank(matrix: csr_array, rank: int) -> tuple[Floats, Floats]:
    """Return `left` and `right` (U, rank), strongest first, with matrix ≈ left @ right.T.

    Subspace iteration from a fixed start: rougher than ARPACK, but bounded in time and repeatable.
    """
    left = np.random.default_rng(0).standard_normal((matrix.shape[0], rank), np.float32)
    for _ in range(POWER_STEPS):
        left = matrix @ (matrix.T @ left)
        strength, directions = np.linalg.eigh((left.T @ left).astype(np.float64))
        real = strength > 1e-6 * strength[-1]
        left = left @ (directions * real / np.sqrt(np.where(real, strength, 1))).astype(np.float32)
    right = matrix.T @ left
    directions = np.linalg.eigh(right.T @ right)[1][:, ::-1]
    return left @ directions, right @ directions


def low_rank_scores(factors: tuple[Floats, Floats], pairs: Pairs) -> list[Floats]:
    """Return each pair's entry in the approximations of rank 1, rank 4 and full rank."""
    products = factors[0][pairs.truster] * factors[1][pairs.trustee]
    return [products[:, :rank].sum(axis=1) for rank in (1, 4, None)]
