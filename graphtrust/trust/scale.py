"""Any rating scale as the paper's binomial: a rating likes some of an item's m parts."""

from dataclasses import dataclass

import numpy as np

from graphtrust.evidence.arrays import Floats, Ints

MOST_PARTS = 10  # nobody tells more grades apart than this, however fine the scale
STRAY_GAP = 2 / 3  # of the whole scale
FEWEST_REPEATS = 200  # repeated ratings needed to measure their scatter


@dataclass(frozen=True)
class Scale:
    """The lowest rating likes none of the `parts` and the highest likes them all.

    With no parts, ratings say nothing. `stray` is a rating far outside the others' scale,
    which counts as the nearer end so that it does not squeeze the rest together.
    """

    low: float = 0.0
    high: float = 0.0
    parts: float = 0.0
    stray: float | None = None

    def share(self, rating: Floats) -> Floats:
        """Return where each rating lies on the scale, from 0 to 1."""
        return np.clip((rating - self.low) / ((self.high - self.low) or 1.0), 0, 1)


def read_scale(rating: Floats, pair_starts: Ints, parts: float = 0) -> Scale:
    """Find the scale of (R,) ratings, which lie pair by pair from each of `pair_starts`.

    Unless it is given, m is the number of steps on the scale, or fewer where the ratings of one
    pair scatter more than a binomial's would.
    """
    grades = np.unique(rating)
    if len(grades) < 2:
        return Scale()
    stray = _stray(grades)
    grades = grades[grades != stray]
    low, high = float(grades[0]), float(grades[-1])
    if not parts:
        steps = round(min((high - low) / np.diff(grades).min(), MOST_PARTS))
        parts = min(steps, _parts_by_scatter(Scale(low, high).share(rating), pair_starts))
    return Scale(low, high, float(parts), stray)


def _stray(grades: Floats) -> float | None:
    """Return the end that lies far from the other grades, if they make a scale without it."""
    gaps = {grades[0]: grades[1] - grades[0], grades[-1]: grades[-1] - grades[-2]}
    far = [float(end) for end, gap in gaps.items() if gap > STRAY_GAP * np.ptp(grades)]
    return far[0] if far and len(grades) > 4 else None


def _parts_by_scatter(share: Floats, pair_starts: Ints) -> float:
    """Solve variance = b(1 − b)/m, with both sides estimated from two ratings of one pair."""
    count = np.diff(pair_starts, append=len(share))
    if (count - 1).sum() < FEWEST_REPEATS:
        return np.inf
    total = np.add.reduceat(share, pair_starts)
    squares = np.add.reduceat(share**2, pair_starts)
    scatter = (squares - total**2 / count).sum()
    mean_times_rest = ((count - 1) * total - (total**2 - squares)) / count
    return max(1.0, round(float(mean_times_rest.sum() / scatter), 1)) if scatter > 1e-9 else np.inf
