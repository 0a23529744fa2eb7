"""Typed data as tables: frames, graphs and JSON."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from graphtrust.errors import InputError
from graphtrust.readers import limits
from graphtrust.readers.header import with_header
from graphtrust.readers.table import Table


def from_polars(source: str, frame: pl.DataFrame) -> Table:
    limits.check_shape(source, *frame.shape)
    return _table(source, frame.columns, frame.get_columns())


def from_pandas(source: str, frame: Any) -> Table:
    """Convert a column at a time, which needs no pyarrow. A named index counts as columns."""
    if frame.ndim == 1:  # crowd-kit's answers are a series, indexed by task
        frame = frame.to_frame(frame.name or "value")
    named = [name for name in frame.index.names if name is not None and name not in frame.columns]
    frame = frame.reset_index(named) if named else frame
    limits.check_shape(source, *frame.shape)
    columns = [_pandas_column(column) for _, column in frame.items()]
    return _table(source, [str(name) for name in frame.columns], columns)


def _pandas_column(column: Any) -> pl.Series:
    if type(column.dtype).__module__.startswith("numpy") and column.dtype.kind in "biuf":
        return pl.Series(column.to_numpy())
    if getattr(column.dtype, "storage", None) == "pyarrow":
        return pl.Series(column.rename(""))
    if column.dtype == object:  # its cells may be lists, or 1 beside True, so none are merged
        return _mixed(column.where(column.notna(), None).tolist())
    number, distinct = column.factorize()  # a gap is -1
    return _mixed([*distinct.astype(object), None]).gather(number)


def from_graph(source: str, graph: Any) -> Table:
    """Return a networkx graph's edges. Undirected ones go both ways, and bare ones are trust."""
    edges = list(graph.edges(data=True))
    if not graph.is_directed():
        edges += [(head, tail, data) for tail, head, data in edges if head != tail]
    keys = sorted({key for *_, data in edges for key in data if isinstance(key, str)})
    columns = {key: [data.get(key) for *_, data in edges] for key in keys}
    columns = columns or {"sign": [1] * len(edges)}
    columns["truster"] = [str(tail) for tail, _, _ in edges]
    columns["trustee"] = [str(head) for _, head, _ in edges]
    return _table(source, list(columns), [_mixed(cells) for cells in columns.values()])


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
    keys = list(dict.fromkeys(key for record in records for key in record))
    limits.check_shape(source, len(records), len(keys))
    columns = [_mixed([record.get(key) for record in records]) for key in keys]
    return _table(source, keys, columns, places)


def as_text(column: pl.Series) -> pl.Series:
    dtype = column.dtype
    if dtype.is_float():  # a gap makes pandas hold whole numbers as floats
        return column.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    if isinstance(dtype, pl.Datetime):
        if dtype.time_zone:
            return column.dt.convert_time_zone("UTC").dt.strftime("%Y-%m-%d %H:%M:%S%.fZ")
        return short_moments(column.dt.strftime("%Y-%m-%d %H:%M:%S%.f"))
    if dtype.is_nested() or dtype in (pl.Object, pl.Duration, pl.Binary):
        return _mixed(column.to_list())
    return column.cast(pl.String)


def short_moments(texts: pl.Series) -> pl.Series:
    """Drop the day that pads a spreadsheet's time of day, and the midnight that pads dates."""
    if not texts.str.contains(":", literal=True).any():
        return texts
    texts = texts.str.replace(r"^1899-12-3[01] (\d\d:)", "${1}")
    moments = texts.filter(texts.str.contains(r"^\d{4}-\d\d-\d\d \d\d:"))
    only_days = moments.str.ends_with(" 00:00:00").all()
    return texts.str.replace(r"^(\d{4}-\d\d-\d\d) 00:00:00$", "${1}") if only_days else texts


def distinct_texts(columns: Iterable[pl.Series]) -> pl.Series:
    texts = [each.alias("") for each in columns]
    return pl.concat(texts).unique() if texts else pl.Series(dtype=pl.String)


def _table(
    source: str, names: Sequence[str], columns: Sequence[pl.Series], lines: pl.Series | None = None
) -> Table:
    texts = [as_text(column.alias("")) for column in columns]
    numbers = distinct_texts(
        text
        for text, column in zip(texts, columns, strict=True)
        if column.dtype.is_float() or column.dtype.is_decimal()
    )
    cells = pl.DataFrame({str(at): text for at, text in enumerate(texts)})
    return with_header(replace(Table.of(source, cells, lines), numbers=numbers), names)


def _mixed(cells: Iterable[object]) -> pl.Series:
    """Return Python objects of any kinds as text."""
    texts = [cell if cell is None or type(cell) is str else _written(cell) for cell in cells]
    try:
        return short_moments(pl.Series(texts, dtype=pl.String))
    except UnicodeError as error:
        raise InputError(f"A cell is not valid Unicode ({error}). Mend it.") from None


def _written(cell: object) -> str | None:
    if isinstance(cell, list | tuple | np.ndarray):
        return "; ".join(str(each) for each in cell if each is not None)
    if isinstance(cell, float):
        return None if cell != cell else str(cell).removesuffix(".0")
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    return str(cell).lower() if isinstance(cell, bool) else str(cell)
