"""Reading the column that says when each row was stated."""

import polars as pl

from graphtrust.evidence.batch import TIME
from graphtrust.readers.attributes import STAMP
from graphtrust.readers.inference import PLACEHOLDER
from graphtrust.readers.rows import Rows
from graphtrust.values import calendar
from graphtrust.values.base import DOUBTFUL, by_distinct
from graphtrust.values.time import moments


def read_stamps(rows: Rows, order: str) -> pl.Series:
    """Return the rows' times in UTC. `order` settles day and month, if it is dmy or mdy."""
    texts = rows.frame["time"]
    if texts.null_count() == len(texts):
        return texts.cast(TIME)

    def read(distinct: pl.Series) -> pl.Series:
        def among(marks: pl.Series) -> pl.Series:
            return texts.is_in(distinct.filter(marks).implode())

        shown = calendar.orders_shown(distinct)
        orders = (
            [order]
            if order in calendar.ORDERS
            else [each for each in calendar.ORDERS if each in shown]
        )
        if len(orders) != 1 and DOUBTFUL in shown:
            rows.refuse(
                among(shown == DOUBTFUL),
                "time",
                "is ambiguous, and nothing in the file settles the order of day and month. "
                f"Give --type {STAMP}=date:dmy or --type {STAMP}=date:mdy.",
            )
        found = moments(distinct, orders[0] if orders else None)
        unread = found.is_null() & ~distinct.str.contains(PLACEHOLDER)
        if unread.any():
            cause = (
                "is not a date or time. Mend it, or leave the column unread with --column time=."
            )
            rows.refuse(among(unread), "time", cause)
        return found

    return by_distinct(texts, read).alias("time")
