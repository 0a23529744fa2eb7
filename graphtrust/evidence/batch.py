"""One checked input, as rows: what readers return and what a load writes."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import polars as pl

DEFAULT_ATTRIBUTE = "value"
TIME = pl.Datetime("ms")  # UTC

HINT = "Note: "  # starts a batch's note that is about a likely mistake, and not about a table
OBJECT_KEY = ["object", "attribute"]

# `value` is the type's canonical form and `text` is what was written.
CLAIM_ROWS = pl.Schema(
    {
        "provider": pl.String(),
        "object": pl.String(),
        "attribute": pl.String(),
        "value": pl.String(),
        "text": pl.String(),
        "group": pl.String(),
        "time": TIME,
    }
)
# A null value removes the stored answer.
ANSWER_ROWS = pl.Schema({"object": pl.String(), "attribute": pl.String(), "value": pl.String()})
RATING_ROWS = pl.Schema(
    {
        "rater": pl.String(),
        "contributor": pl.String(),
        "item": pl.String(),
        "rating": pl.Float64(),
        "time": TIME,
    }
)
# A weight is never zero: its sign is the link's.
LINK_ROWS = pl.Schema(
    {"truster": pl.String(), "trustee": pl.String(), "weight": pl.Float64(), "time": TIME}
)


@dataclass(frozen=True)
class Attribute:
    """A kind of thing claimed, its value type, and what that type's parser learnt (as JSON)."""

    name: str
    type: str = "text"
    learnt: Mapping[str, Any] = field(default_factory=dict)

    @property
    def unit(self) -> str:
        """The currency or unit of its bare numbers, if it has one."""
        return str(self.learnt.get("unit", ""))


@dataclass(frozen=True)
class Skipped:
    """Rows of one source left out for one reason, with the first few of their lines."""

    source: str
    reason: str
    count: int
    lines: tuple[int, ...] = ()

    def __str__(self) -> str:
        more = ", ..." if self.count > len(self.lines) else ""
        where = f", line {', '.join(map(str, self.lines))}{more}" if self.lines else ""
        return f"skipped {self.count:,}: {self.reason} ({self.source}{where})"


@dataclass(frozen=True)
class Batch:
    """Rows in the input's order, repeats and all. A kind that the input lacks is None.

    Only `group`, `item`, `time` and an answer's `value` may be null. `gold` and `known` have at
    most one row per object. `providers` names every provider in the input, even one whose rows
    were all skipped.
    """

    claims: pl.DataFrame | None = None
    gold: pl.DataFrame | None = None
    known: pl.DataFrame | None = None
    ratings: pl.DataFrame | None = None
    links: pl.DataFrame | None = None
    attributes: tuple[Attribute, ...] = ()
    providers: tuple[str, ...] = ()
    skipped: tuple[Skipped, ...] = ()
    notes: tuple[str, ...] = ()  # for each table, which column was taken for what
