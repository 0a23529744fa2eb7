"""Walks of two and three steps between the ends of many pairs, which come grouped by source."""

import numpy as np
from numba import njit

from graphtrust.evidence.arrays import Floats, Ints

KINDS = 4  # trust given, distrust given, trust received, distrust received
MOST_FOLLOWED = 200  # of one user's links; a hub's are thinned evenly, to bound the work
OVERLAP_PRIOR = 3.0


@njit(cache=True, nogil=True)
def meet(
    starts: Ints,
    place: Ints,
    kind: Ints,
    value: Floats,
    source: Ints,
    target: Ints,
    marks: Floats,
    found: Floats,
) -> None:
    """Sum into `found` (P, 4, 4) the products of both ends' values at the places they share.

    User u's entries begin at `starts[u]`. `marks` (places, 4) is scratch, and starts at zero.
    """
    pair = 0
    while pair < len(source):
        user = source[pair]
        for entry in range(starts[user], starts[user + 1]):
            marks[place[entry], kind[entry]] += value[entry]
        while pair < len(source) and source[pair] == user:
            for entry in range(starts[target[pair]], starts[target[pair] + 1]):
                for own in range(KINDS):
                    found[pair, kind[entry], own] += marks[place[entry], own] * value[entry]
            pair += 1
        for entry in range(starts[user], starts[user + 1]):
            marks[place[entry], kind[entry]] = 0.0


@njit(cache=True, nogil=True, error_model="numpy")
def ask_peers(
    given: tuple[Ints, Ints, Floats],
    received: tuple[Ints, Ints, Floats],
    source: Ints,
    target: Ints,
    peers: Floats,
    found: Floats,
) -> None:
    """Sum into `found` (P, 4) what those who judged the source's users say of the target.

    The sums are of opinion × agreement, |agreement|, opinion × overlap, and overlap. `given` and
    `received` are one sparse matrix by rows and by columns. `peers` (U, 4) is scratch, and starts
    at -1: the last source to reach each user, their agreement, shared users and overlap.
    """
    given_starts, judged, given_value = given
    starts, judge, value = received
    pair = 0
    while pair < len(source):
        user = source[pair]
        for link in range(given_starts[user], given_starts[user + 1]):
            first, last = starts[judged[link]], starts[judged[link] + 1]
            rarity = 1 / np.sqrt(last - first)
            for other in range(first, last, (last - first) // MOST_FOLLOWED + 1):
                peer = judge[other]
                if peers[peer, 0] != user:
                    peers[peer, 0] = user
                    peers[peer, 1] = peers[peer, 2] = peers[peer, 3] = 0.0
                peers[peer, 1] += given_value[link] * value[other]
                peers[peer, 2] += 1.0
                peers[peer, 3] += rarity
        while pair < len(source) and source[pair] == user:
            first, last = starts[target[pair]], starts[target[pair] + 1]
            for other in range(first, last, (last - first) // MOST_FOLLOWED + 1):
                peer = judge[other]
                if peers[peer, 0] == user and peer != user:
                    agreement = peers[peer, 1] / (peers[peer, 2] + OVERLAP_PRIOR)
                    overlap = peers[peer, 3] / np.sqrt(given_starts[peer + 1] - given_starts[peer])
                    found[pair, 0] += agreement * value[other]
                    found[pair, 1] += abs(agreement)
                    found[pair, 2] += overlap * value[other]
                    found[pair, 3] += overlap
            pair += 1
