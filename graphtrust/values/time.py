"""Moments, and times of day."""

from typing import ClassVar

import numpy as np
import polars as pl

from graphtrust.evidence import Floats, Ints
from graphtrust.values import calendar
from graphtrust.values.base import (
    TEXT,
    Learnt,
    ValueType,
    amend,
    by_distinct,
    evaluate,
    or_identical,
    paired,
    tidied,
)

MINUTES_OF_TOLERANCE = 10
DAY = 24 * 60
DAY_BEGINS = 4 * 60  # on a line, times of day break where the fewest things happen

# Hours east of Greenwich.
_ZONES = {"Z": 0, "UTC": 0, "GMT": 0, "BST": 1, "CET": 1, "CEST": 2, "JST": 9}
for _zone, _hours in {"A": -4, "E": -5, "C": -6, "M": -7, "P": -8, "AK": -9, "H": -10}.items():
    _ZONES |= {f"{_zone}ST": _hours, f"{_zone}DT": _hours + 1}
_ISO = r"^[0-9]{4}-[0-9-]{5}[T ][0-9:.]{8,}(?:Z|[-+][0-9:]+)?$"
_REMARK = r"(?i)\([a-z][^)]*\)|&nbsp;?|\*"
_STATUS = r"(?i)\b(?:on time|delayed|estimated|scheduled|actual|local|uhr)\b"


class Time(ValueType):
    """ISO 8601: 2001-04-03T14:05, with seconds if there are any, or 14:05 alone.

    Where every value names a zone, all are moved to UTC. Otherwise clocks are taken as written,
    since those without a zone are local. Days are dropped where most values have none, and
    under time:clock.
    """

    name = "time"
    noun = "a time"
    styles = calendar.ORDERS
    doubtful_shape = calendar.YEAR_LAST_SHAPE
    variants: ClassVar = {"clock": {"dated": False}}

    def learn(self, texts: pl.Series, attribute: str) -> Learnt:
        parts = _parts(texts, None).drop_nulls("clock")
        years = parts["day"].str.head(4).drop_nulls()
        usual = years.filter(years != calendar.NO_YEAR).mode().sort()
        return {
            "utc": not parts["offset"].has_nulls(),
            "dated": 2 * len(years) >= len(parts) and len(usual) > 0,
            "year": usual[-1] if len(usual) else calendar.NO_YEAR,
        }

    def styles_shown(self, texts: pl.Series) -> pl.Series:
        return calendar.orders_shown(texts)

    def parse(self, texts: pl.Series, learnt: Learnt, style: str | None = None) -> pl.Series:
        day = pl.col("day").str.replace(
            f"^{calendar.NO_YEAR}", learnt.get("year", calendar.NO_YEAR)
        )
        moment = _moment(day.fill_null("1970-01-01"), utc=learnt.get("utc", False))
        return (
            _parts(texts, style)
            .select(
                pl.when(day.is_not_null() & learnt.get("dated", True))
                .then(moment.dt.strftime("%Y-%m-%dT%H:%M:%S"))
                .otherwise(moment.dt.strftime("%H:%M:%S"))
                .str.strip_suffix(":00")
            )
            .to_series()
        )

    def similarity(self, values: pl.Series, left: Ints, right: Ints) -> Floats:
        """Falls evenly with the gap, through a half at ten minutes."""
        credit = 1 - self._gaps(values, left, right) / (2 * MINUTES_OF_TOLERANCE)
        return or_identical(credit, values, left, right)

    def accuracy(self, answers: pl.Series, truths: pl.Series) -> Floats:
        """1 within ten minutes, else 0."""
        pairs = paired(answers, truths)
        gaps = self._gaps(*pairs)
        return or_identical(np.where(np.isnan(gaps), gaps, gaps <= MINUTES_OF_TOLERANCE), *pairs)

    def positions(self, values: pl.Series) -> Floats:
        """Minutes since 1970, or for a time of day since the midnight before the day began."""
        full = TEXT.str.replace(r"(^|T)([0-9]{2}:[0-9]{2})$", "${1}${2}:00")
        moment = full.str.to_datetime("%Y-%m-%dT%H:%M:%S", time_unit="ms", strict=False)
        clock = full.str.to_time("%H:%M:%S", strict=False).cast(pl.Int64) / 60e9
        minutes = pl.coalesce(moment.dt.epoch("s") / 60, (clock - DAY_BEGINS) % DAY + DAY_BEGINS)
        return evaluate(values, minutes).to_numpy(writable=True)

    def _gaps(self, values: pl.Series, left: Ints, right: Ints) -> Floats:
        """Return minutes apart: round the clock, unless both have a day."""
        places = self.positions(values)
        dated = evaluate(values, TEXT.str.contains("T").fill_null(False)).to_numpy()
        gaps = np.abs(places[left] - places[right]).round(4)
        return np.where(dated[left] & dated[right], gaps, np.minimum(gaps % DAY, -gaps % DAY))


def moments(texts: pl.Series, order: str | None) -> pl.Series:
    """Read time stamps (dates, dates with times, or Unix times) as UTC; null for other texts."""
    number = TEXT.cast(pl.Float64, strict=False)
    # Seconds, or their thousandths, millionths or billionths: whichever falls before the year 5000.
    thousands = ((number.abs().clip(1).log10() - 8) // 3).clip(0, 3)
    unix = (number * 1000 / 1000**thousands).round()
    stamp = (
        pl.when(TEXT.str.contains(r"^(?:19|20)[0-9]{2}[01][0-9][0-3][0-9]$"))
        .then(TEXT.str.to_datetime("%Y%m%d", time_unit="ms", strict=False))
        .when(TEXT.str.contains(r"^[2-5][0-9]{4}(?:\.[0-9]+)?$"))
        .then(calendar.from_serial(TEXT))
        .when(unix.abs() < 1e14)
        .then(unix.cast(pl.Int64, strict=False).cast(pl.Datetime("ms")))
    )

    def iso(rest: pl.Series) -> pl.Series:
        shaped = pl.when(TEXT.str.contains(_ISO)).then(TEXT).str.replace(" ", "T", literal=True)
        zoned = pl.when(TEXT.str.contains("[Z+]|:.*-")).then(shaped).otherwise(shaped + "Z")
        moment = zoned.str.to_datetime("%Y-%m-%dT%H:%M:%S%.f%#z", time_unit="ms", strict=False)
        return evaluate(rest, moment.dt.replace_time_zone(None))

    def written(rest: pl.Series) -> pl.Series:
        day = pl.col("day")
        parts = _parts(rest, order).with_columns(
            clock=pl.when("has_clock").then("clock").otherwise(0),
            day=pl.when(~day.str.starts_with(calendar.NO_YEAR)).then(day),
        )
        return parts.select(_moment(day, utc=True)).to_series()

    found = amend(amend(evaluate(texts, stamp), texts, iso), texts, written)
    return found.set(~found.dt.year().is_between(1, 9999).fill_null(True), None)


def _parts(texts: pl.Series, order: str | None) -> pl.DataFrame:
    """Split texts into day, clock and offset (both in milliseconds), and has_clock."""
    texts = (
        tidied(texts).str.replace_all(_REMARK, " ").str.replace_all(_STATUS, " ").str.strip_chars()
    )
    rest = calendar.without_clock(texts)
    hour, second = pl.col("hour").cast(pl.Int64), pl.col("second").cast(pl.Int64).fill_null(0)
    minute = pl.coalesce("minute", "dotted_minute").cast(pl.Int64).fill_null(0)
    millisecond = pl.col("fraction").str.pad_end(3, "0").str.head(3).cast(pl.Int64).fill_null(0)
    half = pl.coalesce("half", "bare_half").str.head(1).str.to_lowercase()
    hour_of_day = (
        pl.when(half.is_null() | (hour > 12))
        .then(hour)
        .otherwise(hour % 12 + 12 * half.is_in(["p", "n"]))
    )
    zone = pl.col("zone").str.to_uppercase()
    shift = (
        zone.str.replace(":", "").str.extract(r"([-+][0-9]+)").str.pad_end(5, "0").cast(pl.Int64)
    )
    offset = pl.coalesce(
        shift.sign() * (shift.abs() // 100 * 60 + shift.abs() % 100),
        zone.replace_strict(_ZONES, default=None, return_dtype=pl.Int64) * 60,
    )
    # Nothing is dropped unseen: digits that are no day, or the end of 09:00-17:00.
    understood = (
        pl.when(pl.col("day").is_null())
        .then(~pl.col("rest").str.contains("[0-9]") & ~zone.str.starts_with("-").fill_null(False))
        .otherwise(~pl.col("rest").str.contains(calendar.CLOCK))
    )
    valid = understood & (minute < 60) & (second < 60) & (hour * 60 + minute <= DAY)
    return (
        texts.str.extract_groups(calendar.CLOCK)
        .struct.unnest()
        .with_columns(rest=rest, day=by_distinct(rest, lambda each: calendar.days(each, order)))
        .select(
            "day",
            has_clock=hour.is_not_null(),
            clock=pl.when(valid).then(
                ((hour_of_day * 60 + minute) * 60 + second) * 1000 + millisecond
            ),
            offset=offset * 60_000,
        )
    )


def _moment(day: pl.Expr, *, utc: bool) -> pl.Expr:
    midnight = day.str.to_date("%Y-%m-%d", strict=False).cast(pl.Datetime("ms")).dt.epoch("ms")
    offset = pl.col("offset").fill_null(0) if utc else 0
    return (midnight + pl.col("clock") - offset).cast(pl.Datetime("ms"))
