"""The all-text table that every file and frame becomes."""

import shlex
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self

import polars as pl

# Beside spaces: what fixed-width exports and text copied from the web leave around a cell.
_PADDING = " \t\n\r\v\f\0\xa0\u2007\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"


@dataclass(frozen=True, eq=False)
class Table:
    """Cells as text, without surrounding space, and null where blank. No row is wholly blank."""

    source: str  # what messages call it
    cells: pl.DataFrame
    lines: pl.Series  # where each row stands in the source, from 1
    headed: bool = False  # whether the columns bear their names yet
    stem: str | None = None  # the file's name, without folder or extension
    sheet: str | None = None  # the sheet's name, in a workbook of several tables
    separator: str | None = None
    # The texts of cells that held numbers, whose decimal mark is therefore a point.
    numbers: pl.Series = field(default_factory=lambda: pl.Series(dtype=pl.String))

    @classmethod
    def of(cls, source: str, cells: pl.DataFrame, lines: pl.Series | None = None) -> Self:
        """Tidy raw text cells."""
        if lines is None:
            lines = pl.int_range(1, len(cells) + 1, dtype=pl.UInt32, eager=True)
        cells = pl.DataFrame([_stripped(column) for column in cells])
        if all(column.has_nulls() for column in cells) and cells.width:
            filled = cells.select(pl.any_horizontal(pl.all().is_not_null())).to_series()
            cells, lines = cells.filter(filled), lines.filter(filled)
        return cls(source, cells, lines.alias("line"))

    @property
    def headers(self) -> list[str]:
        return self.cells.columns

    @property
    def owner(self) -> str | None:
        """The provider, if the table turns out to be one provider's."""
        return self.sheet or self.stem

    def after(self, rows: int) -> Self:
        return replace(self, cells=self.cells[rows:], lines=self.lines[rows:])


def _stripped(column: pl.Series) -> pl.Series:
    texts = column.cast(pl.String)
    if not texts.count():
        return texts
    stripped = texts.str.strip_chars(_PADDING)
    if (stripped.str.len_bytes() != texts.str.len_bytes()).any():  # else spare the copy's memory
        texts = stripped
    is_blank = texts == ""
    return texts.set(is_blank, None) if is_blank.any() else texts


def quoted(text: str, longest: int = 40) -> str:
    """Return a user's text as a message shows it: short, and with control characters escaped."""
    return repr(text if len(text) <= longest else text[: longest - 1] + "…")


def listed(texts: Iterable[str], most: int = 12) -> str:
    shown = [quoted(text) for text in texts]
    more = f" and {len(shown) - most:,} more" if len(shown) > most else ""
    return ", ".join(shown[:most]) + more


def option(name: str, value: str) -> str:
    """Return a command-line option as the user would type it."""
    return f"--{name} {shlex.quote(value) if value.isprintable() else repr(value)}"
