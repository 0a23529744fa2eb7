"""Sums and maxima over runs of adjacent rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphtrust.evidence import Floats, Ints


@dataclass(frozen=True, eq=False)
class Segments:
    """N rows in S runs, such as the facts of each object."""

    owner: Ints  # (N,) ascending, and none of 0..S-1 is left out

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.owner)

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.sizes) - self.sizes

    def sum(self, rows: Floats) -> Floats:
        """(N, ...) -> (S, ...)"""
        return np.add.reduceat(rows, self.starts)

    def max(self, rows: Floats) -> Floats:
        """(N, ...) -> (S, ...)"""
        return np.maximum.reduceat(rows, self.starts)

    def shares(self, rows: Floats) -> Floats:
        """(N,) each row over its run's sum."""
        return ratio(rows, self.sum(rows)[self.owner])

    def ranks(self, key: Floats | Ints) -> Ints:
        """(N,) each row's place in its run by ascending `key`; earlier rows first among equals."""
        ranks = np.empty(len(key), np.int64)
        ranks[np.lexsort((key, self.owner))] = np.arange(len(key)) - self.starts[self.owner]
        return ranks


def total(index: Ints, weights: Floats, size: int) -> Floats:
    """(size,) the sum of the weights at each index."""
    return np.bincount(index, weights, size).astype(np.float64, copy=False)


def ratio(top: Floats, bottom: Floats | Ints, otherwise: float = 0.0) -> Floats:
    """Divide, with `otherwise` where the divisor is 0."""
    if bottom.all():
        return np.divide(top, bottom, dtype=np.float64)
    out = np.full(np.broadcast_shapes(top.shape, bottom.shape), otherwise, np.float64)
    np.divide(top, bottom, out=out, where=bottom != 0)
    return out


def standard_errors(gains: Floats) -> Floats:
    """(N, ...) -> (...) how many standard errors the sum of independent gains lies above zero."""
    return np.asarray(gains.sum(axis=0) / (np.sqrt(np.square(gains).sum(axis=0)) + 1e-6))


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """Join `arange(start, start + size)` for each start and size."""
    return np.arange(sizes.sum()) + np.repeat(starts - np.cumsum(sizes) + sizes, sizes)
