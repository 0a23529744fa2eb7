"""Which stated links to hold out. No choice looks at a sign or a weight."""

import numpy as np

from graphtrust.errors import UsageError
from graphtrust.evidence.arrays import Ints
from graphtrust.trust.options import SPLITS
from graphtrust.trust.pairs import Pairs

FOLDS = 5


def held_out(pairs: Pairs, split: str, seed: int) -> list[Ints]:
    """Return the rows of sorted `pairs` that each round of the split holds out."""
    if split not in SPLITS:
        raise UsageError(f"There is no split {split!r}. The splits are: {', '.join(SPLITS)}.")
    links = np.flatnonzero(pairs.stated)
    if len(links) < FOLDS:
        raise UsageError(
            f"Evaluation hides some stated links and predicts them, so it needs at least {FOLDS}; "
            f"there are {len(links)}. Load links."
        )
    if split == "folds":
        return _round_robin(pairs)
    if split == "time":
        return [_latest(pairs, links)]
    # A stream of its own, so that the split is unrelated to the model's draws.
    shuffled = np.random.default_rng([seed, FOLDS]).permutation(links)
    return [np.sort(shuffled[: len(links) // FOLDS])]


def _round_robin(pairs: Pairs) -> list[Ints]:
    """Deal the rated pairs into folds, rater after rater (Chua and Lim 2010, section 5.2.2)."""
    rated = np.flatnonzero(pairs.rated)
    folds = [rows[pairs.stated[rows]] for rows in (rated[n::FOLDS] for n in range(FOLDS))]
    folds = [rows for rows in folds if len(rows)]
    if len(folds) < 2:
        raise UsageError(
            "The paper's folds hide links between users who rated each other, and there are too "
            "few of those. Use --split random."
        )
    return folds


def _latest(pairs: Pairs, links: Ints) -> Ints:
    """Return about the latest fifth of the dated links, never cutting through one moment."""
    dated = links[~np.isnan(pairs.time[links])]
    time = pairs.time[dated]
    moments, counts = np.unique(time, return_counts=True)
    if len(moments) < 2:
        raise UsageError("The links have no times that differ. Use --split random.")
    later = 1 - np.cumsum(counts)[:-1] / len(dated)
    return dated[time > float(moments[np.abs(later - 1 / FOLDS).argmin()])]
