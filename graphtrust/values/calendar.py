"""Finding the day in a text, for dates and times alike."""

import re
from datetime import datetime

import polars as pl

from graphtrust.values.base import DOUBTFUL, TEXT, amend, evaluate, one_by_one, tidied

ORDERS = ("dmy", "mdy")
NO_YEAR = "0004"  # stands for an unstated year; a leap year, so that 29 February has a place
LAST_SHORT_YEAR = 40  # 40 is 2040, and 41 is 1941

_YEAR_FIRST = (
    r"(?:^|[^0-9])(?<y>[0-9]{4})[-/.年] ?(?<m>[0-9]{1,2})[-/.月] ?(?<d>[0-9]{1,2})(?:[^0-9]|$)"
)
_YEAR_LAST = (
    r"(?:^|\s)(?<a>[0-9]{1,2})[-/.] ?(?<b>[0-9]{1,2})[-/.] ?(?<y>[0-9]{4}|[0-9]{2})(?:[\s,T]|$)"
)
# The common ways to spell a day out. dateutil, a hundred times slower, reads the others.
_SPELT = (
    r"(?i)^(?:(?<before>[0-9]{1,2})(?:st|nd|rd|th)?[- ])?(?<m>[a-z]+)\.?"
    r"(?: (?<after>[0-9]{1,2})(?:st|nd|rd|th)?)?,?[- ](?<y>[1-9][0-9]{3})$"
)
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    name: str(number) for number, full in enumerate(_MONTHS.split(), 1) for name in (full, full[:3])
}
YEAR_LAST_SHAPE = r"(?:^|\D)\d\d?[-/.－／．]\s*\d\d?[-/.－／．]"
MONTH_NAME = r"(?i)(?:^|[^a-z])(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
CLOCK = (
    r"(?i)(?:^|[^0-9:+])(?<hour>[0-9]{1,2})"
    r"(?:[:h](?<minute>[0-9]{2})(?::(?<second>[0-9]{2})(?:[.,](?<fraction>[0-9]+))?)?"
    r" ?(?<half>(?-i:[ap](?<month>[A-Z][a-z]))|[ap]\.?m\.?|[ap]\b|noon|midnight)?"
    r"|(?:\.(?<dotted_minute>[0-9]{2}))? ?(?<bare_half>[ap]\.?m\b\.?))"
    r"(?: ?(?<zone>z\b|(?:utc|gmt)? ?\(?[-+][0-9]{2}(?::?[0-9]{2})?\)?$"
    r"|(?:utc|gmt|bst|jst|ces?t|(?:[ecmpah]|ak)[sd]t)\b))?"
)


def without_clock(texts: pl.Series) -> pl.Series:
    """Return what the texts say beside the time of day."""
    return texts.str.replace(CLOCK, " ${month}").str.strip_chars(" ,-")


def orders_shown(texts: pl.Series) -> pl.Series:
    """Return dmy or mdy for dates that can be read in one order only, DOUBTFUL if in both."""
    shaped = evaluate(texts, pl.when(TEXT.str.contains(YEAR_LAST_SHAPE)).then(TEXT))
    a, b = pl.col("a").cast(pl.Int32), pl.col("b").cast(pl.Int32)
    order = (
        pl.when((a == b) | (pl.min_horizontal(a, b) > 12) | (a * b == 0))
        .then(None)
        .when(a > 12)
        .then(pl.lit("dmy"))
        .when(b > 12)
        .then(pl.lit("mdy"))
        .when(a > 0)
        .then(pl.lit(DOUBTFUL))
    )
    return tidied(shaped).str.extract_groups(_YEAR_LAST).struct.unnest().select(order).to_series()


def days(texts: pl.Series, order: str | None) -> pl.Series:
    """Return the day in each text without a clock as YYYY-MM-DD, or YYYY-MM, or null."""

    def year_first(rest: pl.Series) -> pl.Series:
        parts = rest.str.extract_groups(_YEAR_FIRST).struct.unnest()
        return parts.select(_iso(pl.col("y"), pl.col("m"), pl.col("d"))).to_series()

    def year_last(rest: pl.Series) -> pl.Series:
        a, b, year = pl.col("a"), pl.col("b"), pl.col("y")
        century = (
            pl.when(year.cast(pl.Int32) <= LAST_SHORT_YEAR)
            .then(pl.lit("20"))
            .otherwise(pl.lit("19"))
        )
        year = pl.when(year.str.len_bytes() == 2).then(century + year).otherwise(year)
        readings = [_iso(year, b, a), _iso(year, a, b)]
        parts = rest.str.extract_groups(_YEAR_LAST).struct.unnest()
        return parts.select(pl.coalesce(readings[:: -1 if order == "mdy" else 1])).to_series()

    def spelt(rest: pl.Series) -> pl.Series:
        before, after = pl.col("before"), pl.col("after")
        day = pl.when(before.is_null()).then(after).when(after.is_null()).then(before)
        month = pl.col("m").str.to_lowercase().replace_strict(_MONTH_NUMBERS, default=None)
        parts = rest.str.extract_groups(_SPELT).struct.unnest()
        return parts.select(_iso(pl.col("y"), month, day)).to_series()

    found = texts.clear(len(texts))
    for read in (year_first, year_last, spelt):
        found = amend(found, texts, read)
    worded = evaluate(
        texts, pl.when(TEXT.str.contains(MONTH_NAME) & TEXT.str.contains("[0-9]")).then(TEXT)
    )
    return amend(found, worded, one_by_one(_worded_day))


def _iso(year: pl.Expr, month: pl.Expr, day: pl.Expr) -> pl.Expr:
    text = pl.concat_str(year, month.str.zfill(2), day.str.zfill(2), separator="-")
    return pl.when(text.str.to_date("%Y-%m-%d", strict=False).is_not_null()).then(text)


def _worded_day(text: str) -> str | None:
    from dateutil import parser

    text = re.sub(r"(?<=[A-Za-z])\.", " ", text)
    # What two readings with different defaults disagree on is not in the text.
    try:
        one, other = (
            parser.parse(text, default=default, ignoretz=True)
            for default in (datetime(int(NO_YEAR), 1, 1), datetime(8, 3, 15))
        )
    except (ValueError, ArithmeticError):
        return None
    year = one.year
    if year == other.year and f"{year}" not in text:  # dateutil's century moves with today's date
        year = year % 100 + (2000 if year % 100 <= LAST_SHORT_YEAR else 1900)
    if one.month != other.month:
        return None
    return f"{year:04}-{one.month:02}" + (f"-{one.day:02}" if one.day == other.day else "")


def from_serial(days_since_1900: pl.Expr) -> pl.Expr:
    """Return the moment that a spreadsheet stores as this number, to the second."""
    seconds = (days_since_1900.cast(pl.Float64, strict=False) * 86400).round()
    return pl.datetime(1899, 12, 30, time_unit="ms") + pl.duration(
        seconds=seconds.cast(pl.Int64, strict=False), time_unit="ms"
    )
