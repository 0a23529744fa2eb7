"""The pairs as the sampler walks them, with every count that no sweep changes."""

from dataclasses import dataclass

import numpy as np

from graphtrust.evidence.arrays import Floats, Ints
from graphtrust.trust.kernels import Indices, Singles
from graphtrust.trust.pairs import Pairs, order_by


@dataclass(frozen=True, eq=False)
class Side:
    """Pairs, grouped by the user at one end."""

    members: Ints  # (G,) the users with a pair
    starts: Ints  # (G + 1,)
    other: Indices  # (P,) the user at the other end, plus U if the pair has no ratings


@dataclass(frozen=True, eq=False)
class Silent:
    """The pairs with ratings and no link, grouped by rater. Their opinions are sampled."""

    starts: Ints  # (U + 1,)
    trustee: Indices
    liked: Singles
    disliked: Singles


@dataclass(frozen=True, eq=False)
class Layout:
    """A tally is (3, U): each rater's rated pairs, parts liked and parts disliked."""

    users: int
    trusters: Side
    trustees: Side
    silent: Silent
    raters: Ints  # the users who gave ratings
    unrated: Pairs  # the links without ratings
    unrated_of_raters: Side  # those of them that raters stated
    rated_tally: Floats
    trust_tally: Floats  # over stated trust
    distrust_tally: Floats  # over stated distrust
    unrated_trust_given: Floats  # (U,)
    stated_trust_received: Floats  # (U,)


def lay_out(pairs: Pairs) -> Layout:
    """Arrange sorted pairs for the sampler."""
    users = pairs.users
    silent, unrated = ~pairs.stated, pairs[~pairs.rated]
    rated_tally = _tally(pairs, pairs.rated)
    of_raters = unrated[rated_tally[0, unrated.truster] > 0]
    return Layout(
        users,
        _side(pairs.truster, pairs.trustee + users * ~pairs.rated),
        _side(pairs.trustee, (pairs.truster + users * ~pairs.rated)[order_by(pairs.trustee)]),
        Silent(
            np.searchsorted(pairs.truster[silent], np.arange(users + 1)),
            pairs.trustee[silent].astype(np.uint32),
            pairs.liked[silent].astype(np.float32),
            pairs.disliked[silent].astype(np.float32),
        ),
        np.flatnonzero(rated_tally[0]),
        unrated,
        _side(of_raters.truster, of_raters.trustee + users),
        rated_tally,
        _tally(pairs, pairs.rated & (pairs.weight > 0)),
        _tally(pairs, pairs.rated & (pairs.weight < 0)),
        sum_by(unrated.truster, unrated.weight > 0, users),
        sum_by(pairs.trustee, pairs.weight > 0, users),
    )


def sum_by(user: Ints, values: np.ndarray, users: int) -> Floats:
    """Return each user's sum of `values`."""
    return np.bincount(user, values, users).astype(np.float64, copy=False)


def _side(user: Ints, other: Ints) -> Side:
    counts = np.bincount(user)
    members = np.flatnonzero(counts)
    return Side(members, np.append(0, np.cumsum(counts[members])), other.astype(np.uint32))


def _tally(pairs: Pairs, chosen: np.ndarray) -> Floats:
    rater = pairs.truster[chosen]
    columns = (pairs.rated, pairs.liked, pairs.disliked)
    return np.array([sum_by(rater, column[chosen], pairs.users) for column in columns])
