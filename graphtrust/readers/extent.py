"""How far a workbook's sheets reach. Each is unpacked as a full rectangle, empty or not.

An .xls needs no check, since its format ends at 65,536 rows of 256 cells.
"""

import io
import re
import struct
import zipfile
from functools import reduce
from string import ascii_uppercase
from typing import IO
from xml.parsers import expat

from graphtrust.errors import InputError
from graphtrust.readers import limits

_XLSX_LAST_CELL = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]{1,3})([0-9]{1,7})"')
_XLSB_BOUNDS = re.compile(rb"\x94\x01\x10(.{16})", re.DOTALL)  # the record BrtWsDim


def check_extent(source: str, data: bytes) -> None:
    """Refuse a zipped workbook in which a stray far cell would fill the memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.check_bytes(source, sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            with archive.open(name) as member:
                if name == "content.xml":
                    _check_open_document(source, member)
                elif "worksheets/" in name:
                    rows, columns = _stated_extent(member.read(4096), name)
                    if rows * columns > limits.SHEET_CELLS:
                        raise _too_far(source, rows, columns, f"{limits.SHEET_CELLS:,} cells")


def _stated_extent(start: bytes, name: str) -> tuple[int, int]:
    """Return the rows and columns that an Excel sheet says it has."""
    if name.endswith(".bin") and (bounds := _XLSB_BOUNDS.search(start)):
        _, last_row, _, last_column = struct.unpack("<4I", bounds[1])
        return last_row + 1, last_column + 1
    if last := _XLSX_LAST_CELL.search(start):
        return int(last[2]), reduce(lambda width, letter: width * 26 + letter - 64, last[1], 0)
    return 0, 0


def _check_open_document(source: str, content: IO[bytes]) -> None:
    """Count the empty cells of all sheets, which an .ods unpacks at once and does not state."""
    row = copies = height = column = width = empty = 0

    def start(tag: str, given: dict[str, str]) -> None:
        nonlocal row, height, column, width, empty, copies
        if tag == "table:table":
            row = height = width = 0
        elif tag == "table:table-row":
            copies = _repeats(given, "rows")
            row, column = row + copies, 0
        elif tag.endswith("table-cell"):
            column += (span := _repeats(given, "columns"))
            if "office:value-type" in given:
                empty += row * max(width, column) - height * width - copies * span
                height, width = row, max(width, column)
                if empty > limits.EMPTY_CELLS:
                    raise _too_far(source, height, width, f"{limits.EMPTY_CELLS:,} empty cells")

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.ParseFile(content)


def _repeats(given: dict[str, str], what: str) -> int:
    count = given.get(f"table:number-{what}-repeated", "")
    return int(count[:12]) if count.isdecimal() else 1


def _too_far(source: str, rows: int, columns: int, limit: str) -> InputError:
    letters = ""
    while columns:
        columns, letter = divmod(columns - 1, 26)
        letters = ascii_uppercase[letter] + letters
    return InputError(
        f"{source} has a sheet that reaches to cell {letters}{rows}, and the limit is {limit}. "
        "Delete all that lies beyond the table."
    )
