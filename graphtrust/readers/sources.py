"""Opening whatever the user gave: a path, standard input, a frame or a graph."""

import gzip
import io
import os
import re
import sys
import zlib
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import polars as pl

from graphtrust.errors import InputError, UsageError
from graphtrust.readers import delimited, frames, limits, workbooks
from graphtrust.readers.formats import Part
from graphtrust.readers.table import Table

# The last stands for pandas frames and networkx graphs, whose libraries need not be installed.
Source: TypeAlias = str | os.PathLike[str] | pl.DataFrame | pl.LazyFrame | Any

_TABLE_FILE = re.compile(r"(?i)\.(csv|tsv|txt|jsonl?|ndjson|parquet|xls[xmb]?|ods)(\.gz)?$")
_JSON_FILE = re.compile(r"(?i)\.(jsonl?|ndjson)(\.gz)?$")
_JSON_START = re.compile(r'(\[\s*)?\{\s*["}]|\[\s*\]')
_STDIN = Path("-")
_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def path_of(source: Source) -> Path | None:
    return Path(source) if isinstance(source, str | os.PathLike) else None


def files_in(folder: Path) -> list[Path]:
    """Return a folder's tables, without hidden files and the lock files of open workbooks."""
    found = sorted(
        path
        for path in folder.glob("[!.~]*")
        if _TABLE_FILE.search(path.name) and not path.is_dir()
    )
    if not found:
        raise InputError(f"The folder {folder} holds no CSV, Excel, Parquet or JSON Lines file.")
    return found


def open_tables(source: Source, part: Part) -> list[Table]:
    """Return the source's table, or one for each sheet of a workbook."""
    if (path := path_of(source)) is not None:
        tables = tables_in(*file_bytes(path), part)
        stem = None if path == _STDIN else _TABLE_FILE.sub("", path.name)
        return [replace(table, stem=stem) for table in tables]
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        return [frames.from_polars("the frame", source.lazy().collect(engine="in-memory"))]
    libraries = {kind.__module__.partition(".")[0] for kind in type(source).__mro__}
    if "pandas" in libraries and hasattr(source, "notna") and hasattr(source, "index"):
        return [frames.from_pandas("the frame", source)]
    if "networkx" in libraries and hasattr(source, "is_directed"):
        return [frames.from_graph("the graph", source)]
    raise UsageError(
        f"Cannot read a {type(source).__name__}. Give a path, a pandas or polars frame, "
        "or a networkx graph."
    )


def file_bytes(path: Path) -> tuple[str, bytes]:
    """Return what to call a file, and its bytes, decompressed if they are gzipped."""
    name = "standard input" if path == _STDIN else str(path)
    try:
        if path == _STDIN:
            data = _up_to_limit(name, sys.stdin.buffer)
        else:
            with path.open("rb") as file:
                limits.check_bytes(name, os.fstat(file.fileno()).st_size)
                data = _up_to_limit(name, file)
        if data.startswith(b"\x1f\x8b"):
            data = _up_to_limit(name, gzip.GzipFile(fileobj=io.BytesIO(data)))
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{name} is a damaged or unfinished gzip file. Fetch it again.") from None
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from None
    return name, data


def _up_to_limit(name: str, stream: Any) -> bytes:
    blocks = io.BytesIO()
    while block := stream.read(limits.LINE_BYTES * 2):
        blocks.write(block)
        limits.check_bytes(name, blocks.tell())
    return blocks.getvalue()


def tables_in(name: str, data: bytes, part: Part) -> list[Table]:
    """Tell a file's kind by its first bytes, since standard input has no extension."""
    if data.startswith(_WORKBOOK):
        sheets = dict(workbooks.sheets_in(name, data))
        if len(sheets) < 2:
            return list(sheets.values()) or [Table.of(name, pl.DataFrame())]
        return [
            replace(table, source=f"{name}, sheet {sheet!r}", sheet=sheet)
            for sheet, table in sheets.items()
        ]
    if data.startswith(b"PAR1"):
        try:
            scan = pl.scan_parquet(data)
            limits.check_shape(
                name, scan.select(pl.len()).collect().item(), len(scan.collect_schema())
            )
            return [frames.from_polars(name, scan.collect())]
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
            raise InputError(f"{name} is a damaged or unfinished Parquet file.") from None
    lines = delimited.text_lines(name, data, part)
    if part.pattern:
        return [delimited.matched(name, lines, part.pattern)]
    start = "".join(lines.head(50).str.head(50)).strip()
    if _JSON_START.match(start) or (start and _JSON_FILE.search(name)):
        return [frames.from_json(name, lines)]
    return [delimited.separated(name, lines, part)]
