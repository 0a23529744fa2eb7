"""Reading files by a format's description."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from fnmatch import fnmatch

import polars as pl

from graphtrust.errors import InputError, UsageError
from graphtrust.evidence import DEFAULT_ATTRIBUTE
from graphtrust.readers.formats import Format, Part
from graphtrust.readers.header import with_found_header
from graphtrust.readers.headerless import check_order, under_added_header, with_given_header
from graphtrust.readers.layout import NEEDED, Layout
from graphtrust.readers.roles import HEADERS, assign, check_roles, named, require
from graphtrust.readers.rows import Rows
from graphtrust.readers.sources import Source, path_of
from graphtrust.readers.table import Table, listed, quoted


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
    columns = {
        **part.columns,
        **{role: each for role, each in columns.items() if role in HEADERS[kind]},
    }
    if part.header and not table.headed and len(table.cells):
        table = with_given_header(table, part.header)
    if part.header or part.pattern:
        table = under_added_header(table, kind, part)
        check_order(table, part)
    table = with_found_header(table, [*columns.values(), *part.attributes])
    if table.cells.is_empty():
        return table, Layout(kind, {})
    template = re.split(r"\{([^{}]*)\}", part.attribute)  # text, header, text, ...
    chosen = [each for each in columns.values() if each and not named(table.headers, each)]
    for header in [*chosen, *sorted({*part.attributes, *template[1::2]} - {*table.headers})]:
        raise InputError(
            f"{table.source} has no column {quoted(header)}; its columns are "
            f"{listed(table.headers)}. Is it in this --format?"
        )
    if part.attribute:
        pieces = (pl.lit(table.cells[each] if at % 2 else each) for at, each in enumerate(template))
        table = replace(table, cells=table.cells.with_columns(attribute=pl.concat_str(pieces)))
    others = [header for header in table.headers if header not in part.attributes]
    roles = assign(others, kind, columns | ({"value": ""} if part.attributes else {}))
    # Another file may say who made a rated item.
    supplied = ["value"] * bool(part.attributes) + ["contributor"] * (
        kind == "ratings" and "item" in roles
    )
    require(table, roles, [role for role in NEEDED[kind] if role not in supplied])
    return table, Layout(kind, roles, part.attributes)


def drop_ignored(rows: Rows, described: Format) -> None:
    """Add `bare`: each value without the text that the format says to ignore."""
    bare = value = pl.col("value")
    for attribute, pattern in described.ignore.items():
        trimmed = value.str.replace_all(pattern, "").str.strip_chars()
        bare = (
            pl.when(pl.col("attribute").fill_null(DEFAULT_ATTRIBUTE) == attribute)
            .then(trimmed)
            .otherwise(bare)
        )
    try:
        rows.frame = rows.frame.with_columns(bare=bare)
    except pl.exceptions.PolarsError:
        raise InputError("A pattern under the format's [ignore] is not valid.") from None
    rows.skip(pl.col("bare") == "", "no value in the text")
