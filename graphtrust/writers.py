"""Frames and graphs to files that other tools open. Users' text stays text."""

import json
import re
from collections.abc import Callable, Mapping
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl

from graphtrust.errors import UsageError
from graphtrust.files import written_whole

if TYPE_CHECKING:
    import networkx as nx

_FORMULA_START = r"^[=+\-@\t\r]"
_NUMBER = r"^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$"
_EXCEL_ROWS, _EXCEL_COLUMNS, _EXCEL_CELL = 1_048_575, 16_384, 32_767
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def flat(table: pl.DataFrame) -> pl.DataFrame:
    """Turn lists and maps into JSON text."""

    def as_json(column: pl.Series) -> pl.Series:
        texts = [
            None if each is None else json.dumps(each, ensure_ascii=False)
            for each in column.to_list()
        ]
        return pl.Series(column.name, texts, pl.String)

    return table.with_columns(as_json(column) for column in table if column.dtype.is_nested())


def csv_text(table: pl.DataFrame) -> str:
    """Return CSV in which an apostrophe disarms each text that a spreadsheet would compute."""

    def disarmed(text: pl.Series) -> pl.Series:
        risky = text.str.contains(_FORMULA_START) & ~text.str.contains(_NUMBER)
        return ("'" + text).zip_with(risky.fill_null(False), text).alias(text.name)

    table = pl.DataFrame(
        [disarmed(each) if each.dtype == pl.String else each for each in flat(table)]
    )
    table.columns = disarmed(pl.Series(table.columns, dtype=pl.String)).to_list()
    return table.write_csv(float_scientific=False) if table.width else ""


def _write_csv(table: pl.DataFrame, file: BytesIO) -> None:
    text = csv_text(table)
    # Without a byte-order mark, Excel garbles whatever is not ASCII.
    file.write(text.encode("utf-8" if text.isascii() else "utf-8-sig"))


def _write_excel(table: pl.DataFrame, file: BytesIO) -> None:
    import xlsxwriter

    longest = (
        column.str.len_chars().gt(_EXCEL_CELL).any() for column in table.select(pl.col(pl.String))
    )
    if len(table) > _EXCEL_ROWS or table.width > _EXCEL_COLUMNS or any(longest):
        raise UsageError(
            "This table, or a text in it, is too large for Excel. Use .csv or .parquet."
        )
    with xlsxwriter.Workbook(
        file, {"default_date_format": "yyyy-mm-dd", "constant_memory": True}
    ) as book:
        sheet = book.add_worksheet()
        # xlsxwriter would otherwise take some texts for formulas or links.
        sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
        sheet.freeze_panes(1, 1)
        sheet.set_column(0, table.width - 1, 18)
        sheet.write_row(0, 0, table.columns, book.add_format({"bold": True}))
        # Excel has no dates before 1900.
        early = [c.name for c in table.select(pl.col(pl.Date)) if (c.dt.year() < 1901).any()]
        for number, row in enumerate(table.cast(dict.fromkeys(early, pl.String)).iter_rows(), 1):
            sheet.write_row(number, 0, row)


_TABLE_WRITERS: Mapping[str, Callable[[pl.DataFrame, BytesIO], None]] = {
    ".csv": _write_csv,
    ".xlsx": _write_excel,
    ".parquet": pl.DataFrame.write_parquet,
    ".jsonl": pl.DataFrame.write_ndjson,
    ".ndjson": pl.DataFrame.write_ndjson,
    ".json": pl.DataFrame.write_json,
}


def table_writer(path: Path) -> Callable[[pl.DataFrame], None]:
    """Return the function that writes a table to `path`, in the format that its ending names."""
    if (write := _TABLE_WRITERS.get(path.suffix.lower())) is None:
        endings = ", ".join(_TABLE_WRITERS)
        raise UsageError(f"Cannot tell a table's format from {path.name!r}. Use one of {endings}.")

    def write_whole(table: pl.DataFrame) -> None:
        # Given a path, these libraries disguise a full disk, and polars' JSON writer ignores it.
        write(table, content := BytesIO())
        with written_whole(path) as draft:
            draft.write_bytes(content.getbuffer())

    return write_whole


def write_graphml(graph: "nx.MultiDiGraph", path: Path) -> None:
    """Write a graph, changing its texts in place where XML cannot hold a character."""
    import networkx as nx

    def escape(properties: dict[str, Any]) -> None:
        for key, value in properties.items():
            if isinstance(value, str):
                properties[key] = _NOT_XML.sub(lambda match: ascii(match[0])[1:-1], value)

    for *_, properties in (*graph.nodes(data=True), *graph.edges(data=True)):
        escape(properties)
    numbered = nx.MultiDiGraph(name=graph.name)
    number = {node: place for place, node in enumerate(graph)}
    numbered.add_nodes_from((number[node], data) for node, data in graph.nodes(data=True))
    # GraphML wants an id that no other edge has.
    numbered.add_edges_from(
        (number[source], number[target], place, data)
        for place, (source, target, data) in enumerate(graph.edges(data=True))
    )
    with written_whole(path) as draft:
        nx.write_graphml(numbered, draft)
