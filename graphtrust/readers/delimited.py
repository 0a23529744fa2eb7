"""Text files as tables: cut at a separator, or by a pattern."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from graphtrust.errors import InputError
from graphtrust.readers import limits
from graphtrust.readers.formats import Part
from graphtrust.readers.table import Table, quoted

SEPARATORS = [",", ";", "\t", "|"]
LINES_AT_ONCE = 500_000
SAMPLE_LINES = 200
SAMPLE_CHARACTERS = 100_000

_LONG_CELL = re.compile(r'([^,;\t|"\n]{30})[^,;\t|"\n]+')


def text_lines(source: str, data: bytes, part: Part) -> pl.Series:
    """Decode a file, and return its lines and a blank one after them. Comments are blanked."""
    import chardet

    encoding = (
        part.encoding
        or chardet.detect(
            data,
            max_bytes=len(data) + 1,
            encoding_era=chardet.EncodingEra.MODERN_WEB,
        )["encoding"]
    )
    blocks = []
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding or "utf-8")
        while block := text.read(limits.LINE_BYTES) + text.readline(limits.LINE_BYTES + 1):
            blocks.append(pl.read_lines(block.removeprefix("\ufeff").encode()).to_series())
            for row in (blocks[-1].str.len_bytes() > limits.LINE_BYTES).arg_true().head(1):
                line = sum(map(len, blocks[:-1])) + row + 1
                raise InputError(
                    f"{source}, line {line}: longer than the limit of {limits.LINE_BYTES:,} bytes."
                )
    except (UnicodeError, LookupError) as error:
        raise InputError(f"{source} cannot be read as text ({error}). Save it as UTF-8.") from None
    lines = pl.concat([*blocks, pl.Series("line", [""])])
    if lines[0].startswith("```"):  # pasted with its code fence
        lines = lines.set(lines.str.starts_with("```"), "")
    return lines.set(lines.str.starts_with(part.comment), "") if part.comment else lines


def matched(source: str, lines: pl.Series, pattern: str) -> Table:
    """Return a column for each named group of `pattern`, which every line must match."""
    whole = Table.of(source, lines.to_frame())
    texts = whole.cells.to_series()
    try:
        cells = texts.str.extract_groups(f"^(?:{pattern})$").struct.unnest()
    except pl.exceptions.PolarsError:
        raise InputError(
            f"The format's pattern {pattern!r} is not valid, or has no group."
        ) from None
    for row in cells.select(pl.all_horizontal(pl.all().is_null())).to_series().arg_true().head(1):
        raise InputError(
            f"{source}, line {whole.lines[row]}: {quoted(texts[row], 60)} is not laid out as the "
            "format says. Mend the line, or choose another --format."
        )
    return replace(Table.of(source, cells, whole.lines), headed=True)


def separated(source: str, lines: pl.Series, part: Part) -> Table:
    """Return a column for each field, with the lines that a title or a header takes."""
    separator = _separator(lines, part.separator)
    if not separator and part.header:  # spaces part the cells, but the last may hold some
        separator, lines = "\t", lines.str.strip_chars()
        for _ in part.header[1:]:
            lines = lines.str.replace(" +", separator)
    separator = separator or ","
    has_quotes = lines.str.contains('"', literal=True).any()
    mark = rf"\x{ord(separator):02x}"
    cell = rf'(?:"(?:[^"]|"")*"|[^"{mark}]*)'
    well_quoted = has_quotes and lines.str.contains(rf"^{cell}(?:{mark}{cell})*$").all()
    if has_quotes and not well_quoted and part.quoted:
        table = _loosely_quoted(source, lines, separator)
    else:
        table = _plainly_quoted(source, lines, separator, part.header, has_quotes=well_quoted)
    return replace(table, separator=separator)


def _separator(lines: pl.Series, usual: str) -> str:
    """Return the `usual` separator, unless the file has only another; "" if it has none."""
    sample = "\n".join(lines.head(SAMPLE_LINES).str.head(SAMPLE_CHARACTERS))[:SAMPLE_CHARACTERS]
    present = [usual] if usual and usual in sample else [c for c in SEPARATORS if c in sample]
    if len(present) < 2:
        return "".join(present)
    from clevercsv import Detector

    # The detector takes minutes over long cells, whose starts tell it as much.
    sample = _LONG_CELL.sub(r"\1", sample.replace("\0", ""))
    dialect = Detector().detect(sample, delimiters=present)
    return (
        str(dialect.delimiter) if dialect and dialect.delimiter else max(present, key=sample.count)
    )


def _plainly_quoted(
    source: str, lines: pl.Series, separator: str, header: Sequence[str], *, has_quotes: bool
) -> Table:
    """Read lines that are one row each. Columns that `header` leaves nameless are not read."""
    bare = lines.str.replace_all(r'"[^"]*"', "") if has_quotes else lines
    width = bare.str.count_matches(separator, literal=True).top_k(1).item() + 1
    limits.check_shape(source, len(lines), width)
    blocks = (
        pl.scan_csv(
            lines[start : start + LINES_AT_ONCE].str.join("\n").cast(pl.Binary).item() + b"\n",
            has_header=False,
            separator=separator,
            quote_char='"' if has_quotes else None,
            schema={str(at): pl.String for at in range(width)},
            missing_columns="insert",
        )
        .drop(str(at) for at, name in enumerate(header[:width]) if not name)
        .collect()
        for start in range(0, len(lines), LINES_AT_ONCE)
    )
    return Table.of(source, pl.concat(blocks))


def _loosely_quoted(source: str, lines: pl.Series, separator: str) -> Table:
    """Read what polars cannot: 5" disks, a space before a quote, cells of several lines."""
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_BYTES))
    # The blank last line makes a row of its own, unless a quote that never closes swallows it.
    reader = csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True)
    rows, starts = [], [1]
    try:
        for row in reader:
            rows.append(tuple(row))
            starts.append(reader.line_num + 1)
    except csv.Error:
        rows.append(("",))
        starts.append(0)
    if rows.pop():
        raise InputError(
            f'{source}, line {starts[-2]}: a quote (") opens a cell and nothing closes it. '
            "Close it, or take it out."
        )
    width = max(map(len, rows))
    limits.check_shape(source, len(rows), width)
    cells = {str(at): [row[at] if at < len(row) else "" for row in rows] for at in range(width)}
    return Table.of(source, pl.DataFrame(cells), pl.Series(starts[:-2], dtype=pl.UInt32))
