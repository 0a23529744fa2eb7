"""Pairs of users, with all that one said of the other."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from graphtrust.evidence.arrays import Bools, Floats, Ints
from graphtrust.evidence.network import Network
from graphtrust.trust.scale import Scale, read_scale


@dataclass(frozen=True, eq=False)
class Pairs:
    """P ordered pairs. A pair's ratings matter only through the parts liked and disliked.

    `users` is one more than the network has: the last is the stranger, of whom nothing is known.
    """

    users: int
    truster: Ints
    trustee: Ints
    rated: Bools
    liked: Floats
    disliked: Floats
    weight: Floats  # of the stated link; 0 where there is none
    time: Floats  # of the stated link; NaN where unknown

    def __len__(self) -> int:
        return len(self.truster)

    def __getitem__(self, rows: Bools | Ints | slice) -> Self:
        columns = {name: column[rows] for name, column in vars(self).items() if name != "users"}
        return replace(self, **columns)

    @property
    def key(self) -> Ints:
        return self.truster * self.users + self.trustee

    @property
    def stated(self) -> Bools:
        return np.not_equal(self.weight, 0)

    @property
    def trusts(self) -> Floats:
        """1 for a stated trust, and 0 for all else."""
        return (self.weight > 0).astype(np.float64)

    def look_up(self, truster: Ints, trustee: Ints) -> Self:
        """Return any pairs, with what these, which must be sorted, hold about them."""
        rows = find(self.key, truster * self.users + trustee)
        columns = (self.rated, self.liked, self.disliked, self.weight)
        rated, liked, disliked, weight = (take(column, rows) for column in columns)
        time = take(self.time, rows, np.nan)
        return type(self)(self.users, truster, trustee, rated, liked, disliked, weight, time)

    def without_links(self, rows: Ints) -> Self:
        """Return the pairs as they would be had the links of `rows` never been stated."""
        hidden = np.zeros(len(self), bool)
        hidden[rows] = True
        kept = self.rated | ~hidden
        rest = self[kept]
        rest.weight[hidden[kept]], rest.time[hidden[kept]] = 0, np.nan
        return rest


def find(keys: Ints, wanted: Ints) -> Ints:
    """Return the row of each wanted key among sorted `keys`, or -1."""
    if not len(keys):
        return np.full(len(wanted), -1)
    rows = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    return np.where(keys[rows] == wanted, rows, -1)


def order_by(user: Ints) -> Ints:
    """Return the stable order of `user`. Sorting packed keys is far faster than argsort."""
    return np.sort(user << 32 | np.arange(len(user))) & 0xFFFFFFFF


def take(column: np.ndarray, rows: Ints, missing: float = 0) -> np.ndarray:
    """Return a column's `rows`, with `missing` for row -1."""
    found = np.full(len(rows), missing, column.dtype)
    found[rows >= 0] = column[rows[rows >= 0]]
    return found


def pairs_of(network: Network, scale: Scale | float = 0) -> tuple[Pairs, Scale]:
    """Return the pairs with ratings or a link, sorted, and the scale of their ratings.

    `scale` is the scale to use, or else the parts to a rating (0 reads them from the ratings).
    """
    users, ratings, links = len(network.users) + 1, network.ratings, network.links
    rating_key = ratings.rater * users + ratings.contributor
    starts = np.flatnonzero(np.diff(rating_key, prepend=-1))
    if not isinstance(scale, Scale):
        scale = read_scale(ratings.rating, starts, scale)
    count = np.diff(starts, append=len(rating_key))
    share = np.add.reduceat(scale.share(ratings.rating), starts)

    rated_key, link_key = rating_key[starts], links.truster * users + links.trustee
    key = np.sort(np.concatenate([rated_key, link_key[find(rated_key, link_key) < 0]]))
    rated, linked = find(rated_key, key), find(link_key, key)
    pairs = Pairs(
        users,
        key // users,
        key % users,
        rated >= 0,
        take(share * scale.parts, rated),
        take((count - share) * scale.parts, rated),
        take(links.weight, linked),
        take(links.time, linked, np.nan),
    )
    return pairs, scale
