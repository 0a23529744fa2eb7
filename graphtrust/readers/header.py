"""Finding a table's header among titles and export details."""

import statistics
from collections.abc import Collection, Sequence
from dataclasses import replace

import polars as pl

from graphtrust.errors import InputError
from graphtrust.readers.roles import plain, role_words
from graphtrust.readers.table import Table, quoted

ROWS_SEARCHED = 50
UNNAMED = "unnamed column "


def with_found_header(table: Table, wanted: Collection[str] = ()) -> Table:
    """Name the columns by the row that is the header, and drop what stands above it.

    That is the row with the most headers that we know, or that are `wanted`; with fewer than two
    such, it must also be the first full row of the table, or of a block after a blank line.
    """
    if table.headed or table.cells.is_empty():
        return table
    known = role_words() | {plain(part) for each in wanted for part in [each, *each.split("+")]}
    rows = [[cell for cell in row if cell] for row in table.cells.head(ROWS_SEARCHED).rows()]
    full = max(statistics.median_high(map(len, rows)), 2)
    first_full = next((at for at, row in enumerate(rows) if len(row) >= full), 0)

    def merit(at: int) -> tuple[int, bool, int]:
        words = len(known.intersection(plain(cell) for cell in rows[at] if len(cell) < 100))
        opens = at == first_full or (at > 0 and table.lines[at] > table.lines[at - 1] + 1)
        is_full = len(rows[at]) >= full
        return (words if words > 1 or (opens and is_full) else 0), is_full, -at

    at = max(range(len(rows)), key=merit)
    return with_header(table.after(at + 1), table.cells.row(at))


def with_header(body: Table, header: Sequence[str | None]) -> Table:
    """Name the columns, and drop those that have neither a name nor a cell."""
    width = max((at + 1 for at, name in enumerate(header) if name), default=0)
    columns: dict[str, pl.Series] = {}
    for at, (cell, column) in enumerate(zip(header, body.cells, strict=True)):
        name = " ".join((cell or "").split())
        if name == "*" or name.startswith("^"):  # polars would take it for a pattern
            name = f" {name}"
        if name in columns and not column.count():
            continue
        if name in columns and not column.equals(columns[name]):
            raise InputError(f"{body.source} has two columns called {quoted(name)}. Rename one.")
        if name:
            columns[name] = column
        elif at >= width and body.separator and column.count():
            row = column.is_not_null().arg_true()[0]
            raise InputError(
                f"{body.source}, line {body.lines[row]}: {quoted(column[row])} stands beyond the "
                f"last column. Put quotes around a cell that holds {body.separator!r}, "
                "or give that column a header or take it out."
            )
        elif column.count():
            columns[f"{UNNAMED}{at + 1}"] = column
    return replace(body, cells=pl.DataFrame(columns), headed=True)
