"""The distinct texts of each attribute. Types are told and read on these, and not on every row."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from graphtrust.evidence import Ints
from graphtrust.evidence.arrays import distinct_pairs, encoded, some_row


@dataclass(frozen=True, eq=False)
class Texts:
    """N rows with an attribute and a text, of which D pairs are distinct."""

    rows: pl.DataFrame  # (N,)
    distinct: pl.DataFrame  # (D,) attribute, text, and how many `claims` and `answers` have them
    place: Ints  # (N,) in `distinct`

    @classmethod
    def of(cls, rows: pl.DataFrame) -> Self:
        """A row without a provider is an answer."""
        place = distinct_pairs(encoded(rows["attribute"])[0], encoded(rows["text"])[0])[0]
        distinct = rows[["attribute", "text"]][some_row(place)]
        answered = place[rows["provider"].is_null().to_numpy()]
        answers = np.bincount(answered, minlength=len(distinct))
        counts = pl.DataFrame({"claims": np.bincount(place) - answers, "answers": answers})
        return cls(rows, distinct.hstack(counts), place)

    @cached_property
    def attributes(self) -> list[str]:
        return sorted(encoded(self.distinct["attribute"])[1])
