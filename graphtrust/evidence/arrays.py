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
