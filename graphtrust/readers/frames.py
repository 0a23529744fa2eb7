"""Typed data as tables: frames, graphs, workbooks and JSON."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import polars as pl

from graphtrust.errors import InputError
from graphtrust.readers import limits
from graphtrust.readers.table import Table


def from_polars(source: str, frame: pl.DataFrame) -> Table:
    limits.check_shape(source, *frame.shape)
    cells = pl.DataFrame([_as_text(source, column) for column in frame])
    fractional = [each.name for each in frame if each.dtype.is_float() or each.dtype.is_decimal()]
    table = Table.of(source, cells)
    return replace(table, headed=True, numbers=_distinct(cells[name] for name in fractional))


def from_pandas(source: str, frame: Any) -> Table:
    """Convert a column at a time, which needs no pyarrow. A named index counts as columns."""
    if hasattr(frame, "to_frame"):  # crowd-kit's answers are a series, indexed by task
        frame = frame.to_frame(frame.name or "value")
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(named) if named else frame
    names = [str(name) for name in frame.columns]
    if len(set(names)) < len(names):
        raise InputError(f"{source} has two columns of one name. Rename one.")
    columns = []
    for name, (_, column) in zip(names, frame.items(), strict=True):
        if type(column.dtype).__module__.startswith("numpy") and column.dtype.kind in "biuf":
            columns.append(pl.Series(name, column.to_numpy()))
        elif getattr(column.dtype, "storage", None) == "pyarrow":
            columns.append(pl.Series(name, column))
        else:
            columns.append(_mixed(name, column.astype(object).where(column.notna(), None)))
    return from_polars(source, pl.DataFrame(columns))


def from_graph(source: str, graph: Any) -> Table:
    """Return a networkx graph's edges. Undirected ones go both ways, and unweighted ones trust."""
    edges = list(graph.edges(data=True))
    if not graph.is_directed():
        edges += [(head, tail, data) for tail, head, data in edges if head != tail]
    keys = sorted({key for *_, data in edges for key in data if isinstance(key, str)})
    columns = {key: [data.get(key) for *_, data in edges] for key in keys} or {
        "sign": [1] * len(edges)
    }
    ends = {"truster": [edge[0] for edge in edges], "trustee": [edge[1] for edge in edges]}
    columns |= {role: [str(node) for node in nodes] for role, nodes in ends.items()}
    return from_polars(source, pl.DataFrame([_mixed(*column) for column in columns.items()]))


def from_json(source: str, lines: pl.Series) -> Table:
    """Read JSON Lines, or one JSON list of objects. Numbers keep the digits they were given."""
    decode = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=lambda _: None).decode
    filled = Table.of(source, lines.to_frame())
    texts, places = filled.cells.to_series().to_list(), filled.lines
    is_list = texts[0].startswith("[")
    records: list[Any] = []
    try:
        for text in ["\n".join(lines)] if is_list else texts:
            records.append(decode(text))
    except (json.JSONDecodeError, RecursionError) as error:
        line = getattr(error, "lineno", 1) if is_list else places[len(records)]
        cause = getattr(error, "msg", "nested too deeply")
        raise InputError(f"{source}, line {line}: not valid JSON ({cause}).") from None
    if is_list:
        records = records[0]
        places = pl.int_range(1, len(records) + 1, dtype=pl.UInt32, eager=True)
    for line, record in zip(places, records, strict=True):
        if not isinstance(record, dict):
            raise InputError(f"{source}, line {line}: a record must be a JSON object.")
    keys = dict.fromkeys(key for record in records for key in record)
    limits.check_shape(source, len(records), len(keys))
    cells = pl.DataFrame([_mixed(key, [record.get(key) for record in records]) for key in keys])
    return replace(Table.of(source, cells, places), headed=True)


def from_workbook(source: str, data: bytes) -> Iterator[tuple[str, Table]]:
    """Yield the name and table of each visible sheet that holds anything."""
    import fastexcel

    try:
        book = fastexcel.read_excel(data)
        for name in book.sheet_names:
            sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
            if sheet.visible != "visible" or not sheet.height:
                continue
            limits.check_shape(source, sheet.height, sheet.width)
            # As booleans, text cells are null. As text, numbers are cut to nine decimals.
            flags, floats = (
                book.load_sheet(name, header_row=None, skip_rows=0, dtypes=dtype).to_polars()
                for dtype in ("boolean", "float")
            )
            cells, numbers = [], []
            for text, flag, number in zip(sheet.to_polars(), flags, floats, strict=True):
                is_number = flag.is_not_null() & text.cast(pl.Float64, strict=False).is_not_null()
                exact = _as_text(source, number.round_sig_figs(15))
                cells.append(exact.zip_with(is_number, _short_moments(text)))
                numbers.append(exact.filter(is_number))
            yield name, replace(Table.of(source, pl.DataFrame(cells)), numbers=_distinct(numbers))
    except fastexcel.FastExcelError:
        raise InputError(
            f"{source} is no workbook that can be opened. Save it again, without a password."
        ) from None


def _as_text(source: str, column: pl.Series) -> pl.Series:
    dtype = column.dtype
    if dtype.is_float():  # a gap makes pandas hold whole numbers as floats
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if isinstance(dtype, pl.Datetime):
        utc = (
            column.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
            if dtype.time_zone
            else column
        )
        return _short_moments(utc.dt.strftime("%Y-%m-%d %H:%M:%S%.f" + "Z" * bool(dtype.time_zone)))
    if dtype.is_nested() or dtype in (pl.Object, pl.Duration, pl.Binary):
        return _mixed(column.name, column.to_list())
    return column.cast(pl.String)


def _short_moments(texts: pl.Series) -> pl.Series:
    """Drop the day that pads a spreadsheet's time of day, and the midnight that pads dates."""
    texts = texts.str.replace(r"^1899-12-3[01] (\d\d:)", "${1}")
    moments = texts.filter(texts.str.contains(r"^\d{4}-\d\d-\d\d \d\d:"))
    only_days = moments.str.ends_with(" 00:00:00").all()
    return texts.str.replace(r"^(\d{4}-\d\d-\d\d) 00:00:00$", "${1}") if only_days else texts


def _mixed(name: str, cells: Iterable[object]) -> pl.Series:
    """Return Python objects of any kinds as text."""
    texts = [cell if cell is None or type(cell) is str else _written(cell) for cell in cells]
    try:
        return _short_moments(pl.Series(name, texts, dtype=pl.String))
    except UnicodeError:
        raise InputError(f"The column {name!r} holds text that is not valid Unicode.") from None


def _written(cell: object) -> str | None:
    if isinstance(cell, list | tuple):
        return "; ".join(str(each) for each in cell if each is not None)
    if isinstance(cell, float):
        return None if cell != cell else str(cell).removesuffix(".0")
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    return str(cell).lower() if isinstance(cell, bool) else str(cell)


def _distinct(columns: Iterable[pl.Series]) -> pl.Series:
    return pl.concat([pl.Series(dtype=pl.String), *(each.alias("") for each in columns)]).unique()
