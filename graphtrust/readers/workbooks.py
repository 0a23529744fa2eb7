"""Excel and OpenDocument workbooks as tables."""

import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Literal
from xml.parsers.expat import ExpatError

import polars as pl

from graphtrust.errors import InputError
from graphtrust.readers.extent import check_extent
from graphtrust.readers.frames import as_text, distinct_texts, short_moments
from graphtrust.readers.table import Table

if TYPE_CHECKING:
    from fastexcel import ExcelReader


def sheets_in(source: str, data: bytes) -> Iterator[tuple[str, Table]]:
    """Yield the name and table of each visible sheet that holds anything."""
    import fastexcel

    try:
        if data.startswith(b"PK"):
            check_extent(source, data)
        book = fastexcel.read_excel(data)
        for name in book.sheet_names:
            if table := _table(source, book, name):
                yield name, table
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, RuntimeError, ExpatError):
        raise InputError(
            f"{source} is no workbook that can be opened. Save it again, without a password."
        ) from None


def _table(source: str, book: "ExcelReader", name: str) -> Table | None:
    def read(
        dtype: Literal["string", "boolean", "float"], columns: list[int] | None
    ) -> pl.DataFrame:
        sheet = book.load_sheet(
            name, header_row=None, skip_rows=0, dtypes=dtype, use_columns=columns
        )
        return sheet.to_polars() if sheet.visible == "visible" and sheet.height else pl.DataFrame()

    cells = read("string", None).get_columns()
    used = [at for at, column in enumerate(cells) if column.count()]
    if not used:
        return None
    numbers = []
    # As booleans, text cells are null. As text, numbers are cut to nine decimals.
    for at, flag, number in zip(used, read("boolean", used), read("float", used), strict=True):
        text = cells[at]
        is_number = flag.is_not_null() & text.cast(pl.Float64, strict=False).is_not_null()
        exact = as_text(number.round_sig_figs(15))
        cells[at] = exact.zip_with(is_number, short_moments(text)).alias(text.name)
        numbers.append(exact.filter(is_number))
    return replace(Table.of(source, pl.DataFrame(cells)), numbers=distinct_texts(numbers))
