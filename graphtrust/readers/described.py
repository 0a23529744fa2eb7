"""Reading files by a format's description."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fnmatch import fnmatch

import polars as pl

from graphtrust.errors import InputError, UsageError
from graphtrust.readers.formats import Format, Part
from graphtrust.readers.header import with_found_header, with_given_header
from graphtrust.readers.layouts import NEEDED, Layout, find_answer_layout, find_layout
from graphtrust.readers.roles import assign, check_roles, require
from graphtrust.readers.rows import Rows
from graphtrust.readers.sources import Source, path_of
from graphtrust.readers.table import Table


def parts_of(source: Source, described: Format) -> Iterator[tuple[Source, str, Part]]:
    """Yield the files that a source stands for, each with its kind and description."""
    parts, path = described.parts, path_of(source)
    is_folder = path is not None and path.is_dir()
    if len(parts) == 1 and not is_folder:
        yield source, *next(iter(parts.items()))
        return
    files = sorted(path.iterdir()) if path and is_folder else [path] if path else []
    # A file may lie beside its own gzipped copy.
    files = [file for file in files if file.suffix != ".gz" or file.with_suffix("") not in files]
    found = [
        (file, kind, part)
        for file in files
        for kind, part in parts.items()
        if fnmatch(file.name.lower().removesuffix(".gz"), part.file.lower())
    ]
    if not found:
        names = ", ".join(part.file for part in parts.values() if part.file)
        wanted = f"files called {names}, or their folder" if names else "a file, not a folder"
        raise UsageError(f"This format reads {wanted}; {path or 'a frame'} is none of these.")
    yield from found


def lay_out(
    table: Table, kind: str, part: Part, columns: Mapping[str, str]
) -> tuple[Table, Layout]:
    """Return the table under its header, and the layout that the part describes."""
    check_roles(part.columns)
    columns = {**part.columns, **columns}
    if part.header and not table.headed:
        table = with_given_header(table, part.header)
    table = with_found_header(table, [*columns.values(), *part.attributes])
    if table.cells.is_empty():
        return table, Layout(kind, {})
    if part.attribute:
        table = replace(
            table, cells=table.cells.with_columns(attribute=_filled_in(table, part.attribute))
        )
    for header in set(part.attributes).difference(table.headers):
        raise InputError(f"{table.source} has no column {header!r}, which the format names.")
    if part.attributes or kind == "ratings":
        others = [header for header in table.headers if header not in part.attributes]
        roles = assign(others, kind, columns | ({"value": ""} if part.attributes else {}))
        needed = {"claims": ["provider", "object"], "answers": ["object"]}.get(kind)
        require(
            table,
            roles,
            needed or ["rater", "rating", "item" if "item" in roles else "contributor"],
        )
        return table, Layout(kind, roles, part.attributes)
    if kind == "answers":
        return table, find_answer_layout(table, columns)
    return table, find_layout(
        table, kind if kind in NEEDED else "claims", {"attribute": "attribute", **columns}
    )


def _filled_in(table: Table, template: str) -> pl.Expr:
    """Return a text such as "Population{year}" with each row's cells put in."""
    pieces = re.split(r"\{([^{}]*)\}", template)
    for header in set(pieces[1::2]).difference(table.headers):
        raise InputError(f"{table.source} has no column {header!r}, which the format names.")
    return pl.concat_str(
        pl.lit(table.cells[piece] if at % 2 else piece) for at, piece in enumerate(pieces)
    )


def drop_ignored(rows: Rows, described: Format) -> None:
    """Add `bare`: each value without the text that the format says to ignore."""
    bare = value = pl.col("value")
    for attribute, pattern in described.ignore.items():
        trimmed = value.str.replace_all(pattern, "").str.strip_chars()
        bare = pl.when(pl.col("attribute") == attribute).then(trimmed).otherwise(bare)
    try:
        rows.frame = rows.frame.with_columns(bare=bare)
    except pl.exceptions.PolarsError:
        raise InputError("A pattern under the format's [ignore] is not valid.") from None
    rows.skip(pl.col("bare") == "", "value marked as missing")
