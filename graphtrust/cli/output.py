"""Rows, on stdout: a table that fits the terminal, or CSV or JSON that holds everything."""

import sys
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from graphtrust.cli.options import Format
from graphtrust.cli.terminal import say
from graphtrust.text import printable

if TYPE_CHECKING:
    import polars as pl

TABLE_ROWS = 20
_GAP = 2
_NARROWEST_TEXT = 12
_LONGEST_CELL = 200
_SHORT_WORDS = {"expressiveness": "expr.", "stringency": "string.", "propensity": "propen."}


def rows_to_fetch(output: Format, limit: int | None) -> int | None:
    """A table shows a screenful, and the other formats everything, unless told otherwise."""
    return TABLE_ROWS if limit is None and output is Format.table else limit


def show(
    rows: "pl.DataFrame", output: Format, limit: int | None = None, total: int | None = None
) -> None:
    """Print rows. `total` is how many there are, if `rows` are only the first."""
    from graphtrust import writers

    most = rows_to_fetch(output, limit)
    if total is None or most is None or len(rows) < most:
        total = len(rows)
    rows = rows.slice(0, most)
    if output is not Format.table:
        text = writers.csv_text(rows) if output is Format.csv else rows.write_json() + "\n"
        if sys.stdout.isatty():
            text = printable(text, keep="\n")
        sys.stdout.buffer.write(text.encode())
        sys.stdout.buffer.flush()
    elif rows.is_empty():
        say("No rows.")
    else:
        _print_table(writers.flat(rows))
        if total > len(rows):
            say(f"{total - len(rows):,} more rows: add --limit N, or --output csv for all.", "dim")


@dataclass
class _Column:
    name: str
    cells: list[str]
    is_text: bool

    def __post_init__(self) -> None:
        self.words = [self.name]
        self.width = max(map(cell_len, [self.name, *self.cells]))

    def abbreviate(self) -> None:
        self.words = [_SHORT_WORDS.get(word, word) for word in self.name.split("_")]
        self.width = max(map(cell_len, [*self.words, *self.cells]))

    @property
    def narrowest(self) -> int:
        return min(self.width, _NARROWEST_TEXT) if self.is_text else self.width


def _print_table(rows: "pl.DataFrame") -> None:
    console = Console()
    columns = [
        _Column(printable(each.name), list(map(_cell, each)), each.dtype.to_python() is str)
        for each in rows
        if each.null_count() < len(each) or rows.width <= 3
    ]
    left_out = _fit(columns, console.width)
    table = Table(box=None, pad_edge=False, padding=(0, 1), header_style="bold")
    for column in columns:
        table.add_column(
            Text("\n".join(column.words)),
            width=column.width,
            justify="left" if column.is_text else "right",
            overflow="fold",
        )
    for cells in zip(*(column.cells for column in columns), strict=True):
        table.add_row(*map(Text, cells))
    console.print(table)
    if left_out:
        named = ", ".join(left_out[:4]) + (f" and {len(left_out) - 4} more" if left_out[4:] else "")
        say(f"Only in --output csv or json: {named}.", "dim")


def _fit(columns: list[_Column], width: int) -> list[str]:
    """Drop the last columns and narrow the widest texts until all fit; name those dropped."""
    room = width + _GAP
    if sum(column.width + _GAP for column in columns) > room:
        for column in columns:
            column.abbreviate()
    left_out: list[str] = []
    while len(columns) > 1 and sum(column.narrowest + _GAP for column in columns) > room:
        left_out.insert(0, columns.pop().name)
    for _ in range(sum(column.width + _GAP for column in columns) - room):
        max(columns, key=lambda column: column.width - column.narrowest).width -= 1
    return left_out


def _cell(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return "yes" if value else "no"
        case float():
            return f"{value:.3f}" if value == 0 or abs(value) >= 5e-4 else f"{value:.0e}"
        case datetime():
            return f"{value:%Y-%m-%d}"
    text = str(value)
    return printable(text[:_LONGEST_CELL]) + ("…" if text[_LONGEST_CELL:] else "")
