"""The most that one source may hold."""

from graphtrust.errors import InputError

FILE_BYTES = 2_000_000_000  # after decompression
LINE_BYTES = 10_000_000
COLUMNS = 20_000
CELLS = 500_000_000
SHEET_CELLS = 100_000_000  # in the rectangle that a workbook's sheet spans, empty or not
EMPTY_CELLS = 20_000_000  # in those rectangles, where they can be counted beforehand
NAME_BYTES = 4_000  # with the data set's name, it must fit in a Neo4j index key of about 8 kB


def check_bytes(source: str, size: int) -> None:
    if size > FILE_BYTES:
        raise InputError(
            f"{source} holds more than the limit of {FILE_BYTES:,} bytes. Load it in parts."
        )


def check_shape(source: str, rows: int, columns: int) -> None:
    if columns > COLUMNS:
        raise InputError(
            f"{source} has {columns:,} columns, and the limit is {COLUMNS:,}. "
            "Write it with a row per claim."
        )
    if rows * columns > CELLS:
        raise InputError(
            f"{source} has {rows:,} rows of up to {columns:,} cells, and the limit is {CELLS:,} "
            "cells. Load it in parts."
        )
