"""Excel and OpenDocument workbooks as tables."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from typing import TYPE_CHECKING

import polars as pl

from graphtrust.errors import InputError
from graphtrust.readers import limits
from graphtrust.readers.frames import as_text, distinct_texts, short_moments
from graphtrust.readers.table import Table

if TYPE_CHECKING:
    from fastexcel import ExcelReader

_LAST_CELL = re.compile(r'<dimension ref="\w+:([A-Z]{1,3})([0-9]{1,7})"')


def sheets_in(source: str, data: bytes) -> Iterator[tuple[str, Table]]:
    """Yield the name and table of each visible sheet that holds anything."""
    import fastexcel

    try:
        if data.startswith(b"PK"):
            _check_size(source, data)
        book = fastexcel.read_excel(data)
        for name in book.sheet_names:
            if table := _table(source, book, name):
                yield name, table
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, RuntimeError):
        raise InputError(
            f"{source} is no workbook that can be opened. Save it again, without a password."
        ) from None


def _check_size(source: str, data: bytes) -> None:
    """Refuse what would fill the memory: a sheet is unpacked as a full rectangle."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.check_bytes(source, sum(member.file_size for member in archive.infolist()))
        for member in archive.namelist():
            with archive.open(member) as part:
                last = _LAST_CELL.search(part.read(4096).decode("latin-1"))
            width = reduce(lambda n, letter: n * 26 + ord(letter) - 64, last[1], 0) if last else 0
            if last and width * int(last[2]) > limits.SHEET_CELLS:
                raise InputError(
                    f"{source} has a sheet that reaches to cell {last[1]}{last[2]}, and the limit "
                    f"is {limits.SHEET_CELLS:,} cells. Delete all that lies beyond the table."
                )


def _table(source: str, book: "ExcelReader", name: str) -> Table | None:
    sheet = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string")
    if sheet.visible != "visible" or not sheet.height:
        return None
    # As booleans, text cells are null. As text, numbers are cut to nine decimals.
    flags = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="boolean").to_polars()
    floats = book.load_sheet(name, header_row=None, skip_rows=0, dtypes="float").to_polars()
    cells, numbers = [], []
    for text, flag, number in zip(sheet.to_polars(), flags, floats, strict=True):
        is_number = flag.is_not_null() & text.cast(pl.Float64, strict=False).is_not_null()
        exact = as_text(number.round_sig_figs(15))
        cells.append(exact.zip_with(is_number, short_moments(text)))
        numbers.append(exact.filter(is_number))
    return replace(Table.of(source, pl.DataFrame(cells)), numbers=distinct_texts(numbers))
