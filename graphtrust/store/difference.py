"""What a load changes, for any kind of statement. Pure: frames in, frames out."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import polars as pl

from graphtrust.evidence.latest import is_latest
from graphtrust.store.state import Kind

Replacing = Literal["all", "providers"] | None


@dataclass(frozen=True)
class Tally:
    """What became of an input's usable rows, and of the stored statements that they met.

    Each row is `loaded` (it now counts), `repeated` (it says what counts anyway) or `superseded`
    (a later row or stored statement says otherwise). Of the stored statements, `replaced` gave
    way to a row, and `removed` were missing from a replacing load.
    """

    loaded: int = 0
    repeated: int = 0
    superseded: int = 0
    replaced: int = 0
    removed: int = 0


@dataclass(frozen=True)
class AnswerTally:
    """Gold or known answers given, stored ones removed, and those that meet no claim."""

    given: int
    removed: int
    unclaimed: list[tuple[str, str]]  # object and attribute; a mistyped name ends up here


@dataclass(frozen=True)
class Plan:
    """A difference that has been worked out, and the function that writes it."""

    write: Callable[[], None]
    changes_anything: bool
    outdates: Kind | None
    tally: Tally
    answers: Mapping[str, AnswerTally] = field(default_factory=dict)


def outranked(replacing: Replacing, speaker: str, named: Collection[str]) -> pl.Expr:
    """Select the stored statements that stay only if the input has them too."""
    if replacing == "all":
        return pl.col(speaker).is_not_null()
    return pl.col(speaker).is_in(pl.Series(named if replacing else [], dtype=pl.String).implode())


def settle(
    stored: pl.DataFrame, incoming: pl.DataFrame, key: Sequence[str], says: str, outranked: pl.Expr
) -> tuple[pl.DataFrame, Tally]:
    """Return the rows that remain, with those that count marked `current`.

    Rows with the same `key` are about one thing, and the column `says` holds what they say of it.
    The stored rows that meet `outranked` are what a replacing load removes.
    """
    statement = [*key, says]
    kept = stored.filter(~outranked)
    rows = pl.concat([kept.select(incoming.columns), incoming])
    current = is_latest(rows, key)
    counting = rows.filter(current)

    def count(some: pl.DataFrame, *, lacking_in: pl.DataFrame, on: Sequence[str]) -> int:
        if some.is_empty() or lacking_in.is_empty():
            return len(some)
        if len(some) < len(lacking_in):  # A join hashes its right side.
            lacking_in = lacking_in.join(some, on=list(on), how="semi", nulls_equal=True)
        return len(some.join(lacking_in, on=list(on), how="anti", nulls_equal=True))

    won = current[len(kept) :]
    loaded = count(incoming.filter(won), lacking_in=stored, on=statement)
    superseded = count(incoming.filter(~won), lacking_in=counting, on=statement)
    removed = count(stored, lacking_in=counting, on=key)
    replaced = count(stored, lacking_in=counting, on=statement) - removed
    tally = Tally(loaded, len(incoming) - loaded - superseded, superseded, replaced, removed)
    return rows.with_columns(current=current), tally


def edge_changes(
    stored: pl.DataFrame, wanted: pl.DataFrame, on: Sequence[str]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return the wanted rows that are not stored, and the stored ones that are not wanted."""
    if stored.is_empty():
        return wanted, stored
    return (
        wanted.join(stored, on=list(on), how="anti", nulls_equal=True, maintain_order="left"),
        stored.join(wanted, on=list(on), how="anti", nulls_equal=True, maintain_order="left"),
    )
