"""Array types, and the step from names to positions."""

import numpy as np
import polars as pl
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


def positions(names: pl.Series, table: pl.Series) -> Ints:
    """Return where each name stands in `table`, whose names are distinct; -1 if nowhere."""
    found = names.to_frame("name").join(
        table.to_frame("name").with_row_index(), on="name", how="left", maintain_order="left"
    )
    return found["index"].cast(pl.Int64).fill_null(-1).to_numpy(writable=True)


def renumbering(kept: Ints, size: int) -> Ints:
    """Return the new position of each of `size` old ones when only `kept` stay, in that order."""
    new = np.full(size, -1)
    new[kept] = np.arange(len(kept))
    return new


def encoded(texts: pl.Series) -> tuple[Ints, pl.Series]:
    """Return each text's number, and the distinct texts in no order. Null comes after them all."""
    count = texts.count()
    if not count or (count == len(texts) and texts[0] == texts[-1] and (texts == texts[0]).all()):
        return np.zeros(len(texts), np.int64), texts.head(min(count, 1))
    # Categories of its own number the texts from 0, and are freed with the column.
    codes = texts.cast(pl.Categorical(pl.Categories.random())).to_physical()
    if texts.has_nulls():
        codes = codes.fill_null(codes.top_k(1).item() + 1)
    number = codes.to_numpy().astype(np.int64)
    distinct = texts[some_row(number)]
    return number, distinct.head(distinct.count())


def ranked(texts: pl.Series) -> tuple[Ints, pl.Series]:
    """Return each text's place among the distinct texts, and those in order, null last."""
    number, distinct = encoded(texts)
    if texts.has_nulls():
        distinct = distinct.extend_constant(None, 1)
    if len(distinct) < 2:
        return number, distinct
    order = distinct.arg_sort(nulls_last=True).to_numpy()
    return renumbering(order, len(order))[number], distinct[order]


def numbered(keys: Ints) -> tuple[Ints, Ints]:
    """Number the distinct keys in ascending order: each row's number, and each number's key."""
    size = int(keys.max(initial=0)) + 1
    if size > 4 * len(keys):  # too many possible keys to tick them off without sorting
        distinct, number = np.unique(keys, return_inverse=True)
        return number, distinct
    present = np.zeros(size, bool)
    present[keys] = True
    distinct = np.flatnonzero(present)
    if len(distinct) == size:
        return keys, distinct
    return renumbering(distinct, size)[keys], distinct


def distinct_pairs(major: Ints, minor: Ints) -> tuple[Ints, Ints, Ints]:
    """Number the distinct pairs in ascending order: each row's number, and each pair's halves."""
    width = int(minor.max(initial=0)) + 1
    number, distinct = numbered(major * width + minor if width > 1 else major)
    first = distinct // width
    return number, first, distinct - first * width


def some_row(number: Ints) -> Ints:
    """Return, for each of 0, 1, ... in `number`, one of the rows that have it."""
    row = np.empty(number.max(initial=-1) + 1, np.int64)
    row[number] = np.arange(len(number))
    return row
