"""Files whose format has no header, so that a column is known only by its place."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from graphtrust.errors import InputError
from graphtrust.readers.formats import Part
from graphtrust.readers.header import ROWS_SEARCHED, with_header
from graphtrust.readers.roles import assign, plain, role_words
from graphtrust.readers.table import Table, listed, quoted

ROWS_EXAMINED = 10_000
TELLING_SHARE = 1 / 3  # of a column's distinct cells
TELLING_CELLS = 5  # for a shape that is only a hint

_MEND = "Put the columns in that order, or add a header and leave out --format."


def with_given_header(table: Table, header: Sequence[str]) -> Table:
    """Name the columns by their places. Those without a name are not read."""
    cells = table.cells
    if not table.separator:  # a text file's unread columns are gone already
        cells = cells[
            [each for at, each in enumerate(cells.columns) if at >= len(header) or header[at]]
        ]
    names = [name for name in header if name]
    absent = {f"absent {at}": pl.lit(None, pl.String) for at in range(cells.width, len(names))}
    table = replace(table, cells=cells.with_columns(**absent))
    return with_header(table, [*names, *[None] * (table.cells.width - len(names))])


def under_added_header(table: Table, kind: str, part: Part) -> Table:
    """Drop the header that someone has put on the file, with its titles, and follow its order."""
    known = role_words() | set(map(plain, table.headers))
    fullest = 0
    for at, row in enumerate(table.cells.head(ROWS_SEARCHED).rows()):
        cells = [plain(cell) for cell in row if cell]
        if sum(cell in known for cell in cells) > max(len(cells) // 2, 1) and len(cells) > fullest:
            return _in_order(under_added_header(table.after(at + 1), kind, part), row, kind, part)
        fullest = max(fullest, len(cells))
        if fullest > 2:  # no title, so the rows have begun
            break
    return table


def _in_order(table: Table, added: Sequence[str | None], kind: str, part: Part) -> Table:
    """Rename the columns if the `added` header has the format's own in another order."""
    names = table.headers
    ours = assign(names, kind, part.columns)
    theirs = assign([cell for cell in added if cell], kind, {})
    meanings = {plain(found[0]): ours[role][0] for role, found in theirs.items() if role in ours}
    meanings |= {plain(name): name for name in names}
    meant = {name: meanings.get(plain(cell or "")) for name, cell in zip(names, added, strict=True)}
    moved = {name: new for name, new in meant.items() if new and new != name and meant[new]}
    if all(meant[new] == new for new in moved.values()):
        return table
    if "" in part.header or sorted(moved) != sorted(moved.values()):
        raise InputError(
            f"{table.source} has the header {listed(filter(None, added))}, but this format's "
            f"columns are {_order(table, part)}. {_MEND}"
        )
    return replace(table, cells=table.cells.rename(moved)[names])


def check_order(table: Table, part: Part) -> None:
    """Refuse a table in which a column's shape is evidently found in another, and not in it."""
    sample = {each.name: each.drop_nulls().unique() for each in table.cells.head(ROWS_EXAMINED)}
    for name, shape in part.shapes.items():
        fits = _fitting(sample, shape)
        shares = {each: len(fits[each]) / max(len(sample[each]), 1) for each in sample}
        if name not in sample or sample[name].is_empty():
            continue
        least = 1 if shape.startswith("^") else TELLING_CELLS
        for other, share in shares.items():
            is_telling = share >= TELLING_SHARE and len(fits[other]) >= least
            if is_telling and shares[name] < share / 4 and part.shapes.get(other) != shape:
                raise InputError(
                    f"{table.source}: cells such as {quoted(fits[other].sort()[0])} look like the "
                    f"{name}, but stand where the {other} belongs. This format's columns are "
                    f"{_order(table, part)}. {_MEND}"
                )


def _fitting(sample: Mapping[str, pl.Series], shape: str) -> dict[str, pl.Series]:
    try:
        return {name: cells.filter(cells.str.contains(shape)) for name, cells in sample.items()}
    except pl.exceptions.PolarsError:
        raise InputError(f"The format's shape {shape!r} is not a valid pattern.") from None


def _order(table: Table, part: Part) -> str:
    return ", ".join(name or "(not read)" for name in part.header or table.headers)
