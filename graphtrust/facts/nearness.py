"""How alike the rival values of each object are, without a table of all pairs."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from graphtrust.evidence import Bools, Claims, Floats, Ints
from graphtrust.evidence.arrays import encoded, numbered
from graphtrust.facts.segments import Segments, ranges
from graphtrust.values import value_type

ALL_PAIRS_UP_TO = 32
LEADERS = 8
NEIGHBOURS = 8
PAIRS_AT_ONCE = 2_000_000


@dataclass(frozen=True, eq=False)
class Nearness:
    """E ordered pairs of facts about one object. A pair that is absent has similarity 0."""

    claimed: Ints  # (E,)
    implied: Ints  # (E,)
    similarity: Floats  # (E,) above 0: how far `claimed` speaks for `implied`


def nearness(claims: Claims, wanted: Bools | None = None) -> Nearness:
    """Compare the values of each object, or of each one that is `wanted` (O,).

    An object with many values has each compared with the most claimed ones and with its
    neighbours in order. The pairs depend on that object alone, so an explanation finds them too.
    """
    contested = np.bincount(claims.fact_object) > 1
    if wanted is not None:
        contested &= wanted
    support = np.bincount(claims.claim_fact, minlength=len(claims.values))
    found = [(np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))]
    for name, facts in facts_by_type(claims, contested):
        kind = value_type(name)
        value, values = encoded(claims.values.gather(facts))
        rivals = Segments(numbered(claims.fact_object[facts])[0])
        pairs = [_all_pairs(rivals)]
        if rivals.sizes.max() > ALL_PAIRS_UP_TO:
            places = kind.positions(values)
            pairs.append(
                _some_pairs(rivals, support[facts], None if places is None else places[value])
            )
        claimed, implied = np.concatenate(pairs, axis=1)
        for start in range(0, len(claimed), PAIRS_AT_ONCE):
            left, right = (side[start : start + PAIRS_AT_ONCE] for side in (claimed, implied))
            similarity = kind.similarity(values, value[left], value[right])
            alike = similarity > 0
            found.append((facts[left[alike]], facts[right[alike]], similarity[alike]))
    return Nearness(*(np.concatenate(column) for column in zip(*found, strict=True)))


def facts_by_type(claims: Claims, wanted: Bools) -> Iterator[tuple[str, Ints]]:
    """Yield each value type with the facts of the `wanted` (O,) objects that have it."""
    types = np.array([attribute.type for attribute in claims.attributes])
    for name in np.unique(types):
        chosen = wanted & (types == name)[claims.object_attribute]
        if chosen.any():
            yield str(name), np.flatnonzero(chosen[claims.fact_object])


def _all_pairs(rivals: Segments) -> Ints:
    """(2, E) for the objects with few values."""
    sizes = np.where(rivals.sizes <= ALL_PAIRS_UP_TO, rivals.sizes - 1, 0)[rivals.owner]
    left = np.repeat(np.arange(len(sizes)), sizes)
    right = ranges(rivals.starts[rivals.owner], sizes)
    right += right >= left  # past the value itself
    return np.stack([left, right])


def _some_pairs(rivals: Segments, support: Ints, positions: Floats | None) -> Ints:
    """(2, E) for the objects with many values."""
    owner, count = rivals.owner, len(rivals.owner)
    crowded = rivals.sizes[owner] > ALL_PAIRS_UP_TO
    leads = rivals.ranks(-support) < LEADERS
    leaders = np.flatnonzero(crowded & leads)
    sizes = rivals.sizes[owner[leaders]]
    left, right = [np.repeat(leaders, sizes)], [ranges(rivals.starts[owner[leaders]], sizes)]
    once = ~leads[right[0]] | (left[0] < right[0])
    left[0], right[0] = left[0][once], right[0][once]

    ordered = np.arange(count) if positions is None else np.lexsort((positions, owner))
    ordered = ordered[(crowded & ~leads)[ordered]]
    for gap in range(1, NEIGHBOURS + 1):
        together = owner[ordered[:-gap]] == owner[ordered[gap:]]
        left.append(ordered[:-gap][together])
        right.append(ordered[gap:][together])
    return np.stack([np.concatenate(left + right), np.concatenate(right + left)])
