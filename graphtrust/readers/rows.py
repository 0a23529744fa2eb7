"""A table's cells as rows with a column per role, and the account of those left out."""

from collections.abc import Collection
from dataclasses import dataclass, field

import polars as pl

from graphtrust.errors import InputError
from graphtrust.evidence import Skipped
from graphtrust.readers import limits
from graphtrust.readers.formats import Format
from graphtrust.readers.furniture import furniture
from graphtrust.readers.layout import NAMES, NEEDED, Layout
from graphtrust.readers.table import Table, quoted
from graphtrust.values.base import one_by_one

KEY_JOINER = " | "
LINES_SHOWN = 5
BARE_NUMBER = r"^[-+(]?[.,]?[0-9][0-9.,'\s]*(?:[eE][-+]?[0-9]+)?\)?$"
COLUMNS = {
    "claims": ("provider", "object", "attribute", "value", "group", "time"),
    "answers": ("object", "attribute", "value"),
    "ratings": ("rater", "contributor", "item", "rating", "time"),
    "items": NEEDED["items"],
    "links": (*NEEDED["links"], "time"),
    "pairs": NEEDED["pairs"],
}
_OPTIONAL = ("group", "time")
_STATED = ("value", "rating", "sign")
# Our CSV output puts an apostrophe before what a spreadsheet would run as a formula.
_GUARDED = r"^'([=+\-@\t\r])"


@dataclass(eq=False)
class Rows:
    """What one table says, as text: the columns of its kind, and `line`."""

    kind: str
    source: str
    frame: pl.DataFrame
    separator: str | None
    numbers: pl.Series  # as in Table
    is_wide: bool
    providers: tuple[str, ...] = ()
    skipped: list[Skipped] = field(default_factory=list)

    def skip(self, unwanted: pl.Expr, reason: str) -> None:
        """Leave rows out, and count them."""
        marks = self.frame.select(unwanted.fill_null(False)).to_series()
        if marks.any():
            self.skipped.append(skipped(self.source, reason, self.frame["line"].filter(marks)))
            self.frame = self.frame.filter(~marks)

    def refuse(self, wrong: pl.Series, role: str, cause: str) -> None:
        """Raise for the first row marked `wrong`, if there is one."""
        if wrong.any():
            row = wrong.arg_true()[0]
            text, line = self.frame[role][row], self.frame["line"][row]
            raise InputError(f"{self.source}, line {line}: the {role} {quoted(text)} {cause}")


def skipped(source: str, reason: str, lines: pl.Series) -> Skipped:
    return Skipped(source, reason, len(lines), tuple(lines.unique().sort().head(LINES_SHOWN)))


def extract(table: Table, layout: Layout, described: Format, missing: Collection[str]) -> Rows:
    """Return a row for each claim, answer, rating or link, with names checked and tidied."""
    rows = Rows(
        layout.kind, table.source, table.cells, table.separator, table.numbers, bool(layout.spread)
    )
    rows.frame = pl.DataFrame(
        {role: _role(table, layout, role) for role in layout.roles}
        | {f"{at}": _with_unit(table, layout, header) for at, header in enumerate(layout.spread)}
        | {"line": table.lines}
    )
    for unwanted, reason in furniture(table, layout):
        rows.skip(pl.col("line").is_in(unwanted), reason)
    _spread(rows, layout)
    present = {*layout.roles, *layout.fixed, "value", *[layout.spread_role] * bool(layout.spread)}
    rows.frame = rows.frame.with_columns(
        _cleaned(rows, role, described) for role in COLUMNS[rows.kind] if role in present
    )
    if "provider" in present:
        rows.providers = tuple(rows.frame["provider"].drop_nulls().unique().to_list())
    placeholders = [text.strip().lower() for text in (*missing, *described.missing)]
    for role in COLUMNS[rows.kind]:
        removes = role == "value" and rows.kind == "answers" and not layout.spread
        optional = role in _OPTIONAL or (role == "item" and "contributor" in present)
        if role in present and not removes and not optional and rows.frame[role].has_nulls():
            rows.skip(pl.col(role).is_null(), f"empty {role}")
        if role in _STATED and placeholders:
            rows.skip(
                pl.col(role).str.to_lowercase().is_in(placeholders), f"{role} marked as missing"
            )
    absent = {role: pl.lit(None, pl.String) for role in COLUMNS[rows.kind] if role not in present}
    rows.frame = rows.frame.with_columns(**absent).select(*COLUMNS[rows.kind], "line")
    return rows


def _role(table: Table, layout: Layout, role: str) -> pl.Series:
    first, *others = layout.roles[role]
    if not others:
        return _with_unit(table, layout, first)
    if role != "object":
        raise InputError(f"Only an object can be named by several columns, not a {role}.")
    parts = table.cells[layout.roles[role]]
    joined = pl.concat_str(pl.all().fill_null(""), separator=KEY_JOINER).str.strip_chars()
    return parts.select(pl.when(pl.any_horizontal(pl.all().is_not_null())).then(joined)).to_series()


def _with_unit(table: Table, layout: Layout, header: str) -> pl.Series:
    """Return a column of values, each bare number with the unit that stands beside it."""
    values = table.cells[header]
    if header not in layout.units:
        return values
    joined = values + " " + table.cells[layout.units[header]]
    is_bare = values.str.contains(BARE_NUMBER) & joined.is_not_null()
    return joined.zip_with(is_bare.fill_null(False), values)


def _spread(rows: Rows, layout: Layout) -> None:
    """Give each cell of a wide table a row of its own, in reading order."""
    if layout.spread:
        numbered = {str(at): header.strip() for at, header in enumerate(layout.spread)}
        rows.frame = (
            rows.frame.unpivot(
                list(numbered), index=[*layout.roles, "line"], variable_name=layout.spread_role
            )
            .with_columns(
                pl.col(layout.spread_role).replace_strict(numbered, return_dtype=pl.String)
            )
            .sort("line", maintain_order=True)
        )
    rows.frame = rows.frame.with_columns(
        **{role: pl.lit(name) for role, name in layout.fixed.items()}
    )


def _cleaned(rows: Rows, role: str, described: Format) -> pl.Series:
    column = rows.frame[role]
    if rows.kind == "answers":
        column = column.str.replace(_GUARDED, "${1}").str.strip_chars().replace("", None)
    if role in described.replace:
        column = column.replace(described.replace[role])
    if role not in NAMES:
        return column
    sizes = column.str.len_bytes()
    rows.refuse(
        sizes > limits.NAME_BYTES,
        role,
        f"is longer than the limit of {limits.NAME_BYTES:,} bytes for a name. "
        f"Shorten it, or choose another column with --column {role}=HEADER.",
    )
    if (sizes != column.str.len_chars()).any():  # spellings that look the same are one name
        column = column.str.normalize("NFC").str.replace_all("\xa0", " ", literal=True)
    return one_by_one(_isbn)(column).alias(role) if role in described.clean else column


def _isbn(text: str) -> str:
    """Return an ISBN as its 13 digits, and anything else as it is."""
    from stdnum import isbn

    return str(isbn.validate(text, convert=True)) if isbn.is_valid(text) else text
