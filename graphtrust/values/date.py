"""Days, and the months, years or spans that stand for them when no more is known."""

import numpy as np
import polars as pl

from graphtrust.evidence import Floats, Ints
from graphtrust.values import calendar
from graphtrust.values.base import (
    TEXT,
    Learnt,
    ValueType,
    amend,
    evaluate,
    or_identical,
    paired,
    tidied,
)

DAYS_TO_NO_CREDIT = 100

_ISO = r"^[0-9]{4}-[0-9]{2}-[0-9]{2}$"
_SPAN = r"^([0-9]{4}-[0-9]{2}-[0-9]{2})/([0-9]{4}-[0-9]{2}-[0-9]{2})$"
# Beside a day in digits there may be a weekday, but not a word such as "before".
_ONLY_A_DAY = (
    r"(?i)^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?[0-9]+(?:[-/.年月] ?[0-9]+){2}[日.]?$"
)


class Date(ValueType):
    """ISO 8601: 2001-04-03, or 2001-04, 2001, or 2001-04-03/2001-04-09."""

    name = "date"
    noun = "a date"
    styles = calendar.ORDERS
    doubtful_shape = calendar.YEAR_LAST_SHAPE

    def styles_shown(self, texts: pl.Series) -> pl.Series:
        return calendar.orders_shown(texts)

    def parse(self, texts: pl.Series, learnt: Learnt, style: str | None = None) -> pl.Series:
        iso = pl.when(TEXT.str.contains(_ISO) & _day(TEXT).is_not_null()).then(TEXT)
        return amend(evaluate(texts, iso), texts, lambda rest: _spans(rest, style))

    def similarity(self, values: pl.Series, left: Ints, right: Ints) -> Floats:
        """1 − days apart / 100, not below 0."""
        places = self.positions(values)
        credit = 1 - np.abs(places[left] - places[right]) / DAYS_TO_NO_CREDIT
        return or_identical(credit, values, left, right)

    def accuracy(self, answers: pl.Series, truths: pl.Series) -> Floats:
        """As similarity, but any day of a truth that is a month, year or span is right."""
        values, answer, truth = paired(answers, truths)
        first, last = _bounds(values)
        given = (first[answer] + last[answer]) / 2
        outside = np.maximum(first[truth] - given, given - last[truth])
        return or_identical(1 - outside / DAYS_TO_NO_CREDIT, values, answer, truth)

    def positions(self, values: pl.Series) -> Floats:
        """Days since 1970, to the middle of a longer period."""
        first, last = _bounds(values)
        return (first + last) / 2


def _day(iso: pl.Expr) -> pl.Expr:
    return iso.str.to_date("%Y-%m-%d", strict=False)


def _spans(texts: pl.Series, order: str | None) -> pl.Series:
    ends = tidied(texts).str.replace(_SPAN, "${1} to ${2}").str.splitn(" to ", 2)
    start, end = ends.struct.unnest()
    periods = pl.DataFrame({"first": _periods(start, order), "last": _periods(end, order)})
    first, last = pl.col("first"), pl.col("last")
    return periods.select(
        pl.when(pl.lit(end.is_null()) | (first == last))
        .then(first)
        .when(_day(first) < _day(last))
        .then(first + "/" + last)
    ).to_series()


def _periods(texts: pl.Series, order: str | None) -> pl.Series:
    texts = calendar.without_clock(texts).str.replace(
        r"^([12][0-9]{3})([01][0-9])([0-3][0-9])$", "${1}-${2}-${3}"
    )
    numeric = (
        pl.when(TEXT.str.contains(r"^[0-9]{4}(?:-(?:0[1-9]|1[0-2]))?$"))
        .then(TEXT)
        .when(TEXT.str.contains(r"^[1-6][0-9]{4}$"))
        .then(calendar.from_serial(TEXT).dt.strftime("%Y-%m-%d"))
    )
    is_day = TEXT.str.contains(_ONLY_A_DAY) | TEXT.str.contains(calendar.MONTH_NAME)
    days = evaluate(texts, pl.when(is_day).then(TEXT))
    found = amend(evaluate(texts, numeric), days, lambda rest: calendar.days(rest, order))
    return evaluate(found, pl.when(~TEXT.str.starts_with(calendar.NO_YEAR)).then(TEXT))


def _bounds(values: pl.Series) -> tuple[Floats, Floats]:
    """Return each period's first and last day, in days since 1970."""
    start, end = TEXT.str.head(10), TEXT.str.tail(10)
    first = pl.coalesce(_day(start), _day(TEXT + "-01"), _day(TEXT + "-01-01"))
    last = pl.coalesce(_day(end), _day(TEXT + "-01").dt.month_end(), _day(TEXT + "-12-31"))
    is_period = TEXT.str.contains(r"^[0-9]{4}(?:-[0-9]{2}){0,2}$") | TEXT.str.contains(_SPAN)
    first_days, last_days = (
        evaluate(values, pl.when(is_period).then(day).cast(pl.Int32).cast(pl.Float64)).to_numpy()
        for day in (first, last)
    )
    return first_days, last_days
