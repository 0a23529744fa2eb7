"""Rows under a header that are no evidence: units, the header again, and totals."""

import math
import re
from collections.abc import Iterator

import polars as pl

from graphtrust.readers.layout import NAMES, Layout
from graphtrust.readers.table import Table
from graphtrust.values import units, value_type

_TOTAL = re.compile(r"(?i)(grand )?(total|totals|sum):?")
_NO_NAME = re.compile(r"[-–—]+|\(\D*\)|\[\D*\]")


def furniture(table: Table, layout: Layout) -> Iterator[tuple[list[int], str]]:
    """Yield lines to leave out, with the reason."""
    if table.cells.is_empty():
        return
    if _holds_units(table.cells.row(0, named=True), layout):
        yield [table.lines[0]], "a row of units"
    headers = [*(found[0] for found in layout.roles.values() if len(found) == 1), *layout.spread]
    if len(headers) > 1 and (table.cells[headers[0]] == headers[0]).any():
        again = pl.all_horizontal(table.cells[header] == header for header in headers)
        yield table.lines.filter(pl.select(again).to_series()).to_list(), "the header again"
    label = next(cell for cell in table.cells.row(-1) if cell)
    if _TOTAL.fullmatch(label) and any(map(_ends_in_sum, table.cells)):
        yield [table.lines[-1]], "a row of totals"


def _holds_units(row: dict[str, str | None], layout: Layout) -> bool:
    """Tell a row such as "-, -, kg" or "(id), (id), [EUR]"."""
    names = [row[header] for role in NAMES for header in layout.roles.get(role, ())]
    return all(not cell or _NO_NAME.fullmatch(cell) for cell in names) and all(
        not cell or _NO_NAME.fullmatch(cell) or units.is_known(cell) for cell in row.values()
    )


def _ends_in_sum(column: pl.Series) -> bool:
    number = value_type("number")
    for style in number.styles:
        amounts = pl.Series(number.positions(number.parse(column, {}, style))).fill_nan(None)
        if amounts[-1] and math.isclose(amounts[-1], amounts[:-1].sum(), rel_tol=1e-3):
            return True
    return False
