"""Lists of people's names, such as a book's authors."""

from functools import lru_cache

import numpy as np
import polars as pl

from graphtrust.evidence import Floats, Ints
from graphtrust.evidence.arrays import distinct_pairs
from graphtrust.values import people
from graphtrust.values.base import Learnt, ValueType, one_by_one, paired

# Last, first and middle name count 3 : 2 : 1 (Yin, Han and Yu 2007).
PART_WEIGHTS = (3, 2, 1)

Person = tuple[str, str, str]  # last, first, middle


class Names(ValueType):
    """People in the order of their surnames, as in "Ann B. Cole; Dirk van Essen"."""

    name = "names"
    noun = "a list of names"

    def learn(self, texts: pl.Series, attribute: str) -> Learnt:
        return people.learn_words(texts)

    def parse(self, texts: pl.Series, learnt: Learnt, style: str | None = None) -> pl.Series:
        find_people = people.people_finder(learnt)
        return one_by_one(lambda text: "; ".join(find_people(text)) or None)(texts)

    def similarity(self, values: pl.Series, left: Ints, right: Ints) -> Floats:
        """z/x: how much of left's x people right holds too."""
        matched, listed, _ = _overlap(values, left, right)
        return matched / listed

    def accuracy(self, answers: pl.Series, truths: pl.Series) -> Floats:
        """z/max(x, y), for x true and y answered people, where z sums the true ones' matches."""
        values, answer, truth = paired(answers, truths)
        matched, true, answered = _overlap(values, truth, answer)
        return matched / np.maximum(true, answered)


def _overlap(values: pl.Series, left: Ints, right: Ints) -> tuple[Floats, Ints, Ints]:
    """Return each pair's summed matches, and the lengths of its two lists (at least 1)."""
    lists = [_people(value) for value in values.cast(pl.String).fill_null("")]
    pair, one, other = distinct_pairs(left, right)
    pairs = zip(one.tolist(), other.tolist(), strict=True)
    matched = np.array([_matched(lists[a], lists[b]) for a, b in pairs], dtype=np.float64)[pair]
    lengths = np.array([max(len(each), 1) for each in lists], dtype=np.int64)
    return matched, lengths[left], lengths[right]


def _people(value: str) -> list[Person]:
    found = []
    for name in value.split(";"):
        if words := [key for word in name.split(",")[0].split() if (key := people.key(word))]:
            *given, last = words
            first, middle = [*given, "", ""][:2]
            found.append((last, first, middle))
    return found


def _matched(wanted: list[Person], offered: list[Person]) -> float:
    """Pair people off, the best matches first, and sum the matches."""
    namesakes: dict[str, list[int]] = {}
    for j, other in enumerate(offered):
        namesakes.setdefault(other[0], []).append(j)
    matches = [
        (_match(one, offered[j]), i, j)
        for i, one in enumerate(wanted)
        for j in namesakes.get(one[0], ())
    ]
    total, left_used, right_used = 0.0, set(), set()
    for match, i, j in sorted(matches, reverse=True):
        if i not in left_used and j not in right_used:
            total += match
            left_used.add(i)
            right_used.add(j)
    return total


@lru_cache(maxsize=1 << 16)
def _match(wanted: Person, offered: Person) -> float:
    """Return the weighted share of `wanted`'s names that a namesake has; an initial is half."""
    earned = possible = 0.0
    for weight, part, given in zip(PART_WEIGHTS, wanted, offered, strict=True):
        if part:
            possible += weight
            if part in (given, given[:1]):
                earned += weight
            elif given == part[0]:
                earned += weight / 2
    return earned / possible
