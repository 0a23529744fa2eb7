"""Telling each attribute's type from its values and its name."""

from typing import Any

import polars as pl

from graphtrust.evidence import Attribute
from graphtrust.readers import vocabulary
from graphtrust.values import calendar, units, value_type
from graphtrust.values.base import TEXT
from graphtrust.values.number import written_units

# What stands in a column of numbers, dates or names for "no value". In text, these are values.
PLACEHOLDER = (
    r"(?i)^(?:[-–—?.*]+|n/?a|n\.a\.?|nan|nat|null|none|nil|[-+]?inf(?:inity)?|unknown|missing"
    r"|tb[acd]|not (?:available|applicable|known)|#[a-z/0]+[!?]?)$"
)
MOST = 2 / 3
TEXTS_EXAMINED = 2_000  # for each attribute

_DATE_SHAPE = (
    r"\d{4}[-/.年] ?\d\d?[-/.月] ?\d|\d\d?[-/]\d\d?[-/]\d\d"
    r"|\d\d?\. ?\d\d?\. ?\d{4}|\d\d\.\d\d\.\d\d"  # but not a version, such as 1.2.10
)
_WHOLE = r"^-?[0-9]+(?:\.0)?$"


def infer_types(rows: pl.DataFrame) -> list[Attribute]:
    """Return a type for each attribute of `rows` (object, attribute, text), in any order."""
    counts = rows.group_by("attribute", "text").len()
    counts = counts.filter(TEXT.hash().rank("ordinal").over("attribute") <= TEXTS_EXAMINED)
    counts = counts.filter(~TEXT.str.contains(PLACEHOLDER))
    texts = counts["text"]
    maybe_date = TEXT.str.contains(_DATE_SHAPE) | TEXT.str.contains(calendar.MONTH_NAME)
    dated = counts.select(pl.when(maybe_date).then(TEXT)).to_series()
    timed = counts.select(
        pl.when(TEXT.str.contains(r"(?i)\d:\d\d|\d ?[ap]\.?m\b")).then(TEXT)
    ).to_series()
    whole = pl.when(TEXT.str.contains(_WHOLE)).then(TEXT.cast(pl.Float64, strict=False))
    clock = pl.lit(value_type("time").parse(timed, {}) if timed.count() else timed)
    marks = {
        "number": pl.lit(written_units(texts)).is_in(["", *units.KNOWN]),
        "date": pl.lit(
            value_type("date").parse(dated, {}) if dated.count() else dated
        ).is_not_null(),
        "time": clock.is_not_null() & _only_times(),
        "of_day": ~clock.str.ends_with("T00:00"),
        "whole": whole.is_not_null(),
        "code": TEXT.str.contains(r"^(?:0[0-9][0-9 ]*|\+[0-9 ]{8,}|[0-9]{13,})$"),
        "serial": whole.is_between(10_000, 69_999).fill_null(False),  # a spreadsheet's dates
        "round": TEXT.str.ends_with("00"),
        "wordy": TEXT.str.contains(r"^\D*\p{L}[ ,.]+\p{L}\D*$"),
    }
    size = pl.col("len")
    profiles = (
        counts.with_columns(**marks, amount=whole)
        .group_by("attribute")
        .agg(
            *((size.filter(name).sum() / size.sum()).alias(name) for name in marks),
            rows=size.sum(),
            distinct=pl.col("amount").drop_nulls().n_unique(),
            low=pl.col("amount").min(),
            high=pl.col("amount").max(),
        )
    )
    found = {each["attribute"]: _decide(each, rows) for each in profiles.iter_rows(named=True)}
    return [found.get(name, Attribute(name)) for name in rows["attribute"].unique()]


def _only_times() -> pl.Expr:
    """Tell "Thu 8 Dec, 2 pm" from "John 3:16" and "Mon-Fri 9:00"."""
    rest = TEXT.str.replace(calendar.CLOCK, " ${month}").str.replace_all(r"\(.*\)", "")
    return rest.str.contains("[0-9]") | ~rest.str.contains(r"\p{L}")


def _decide(profile: dict[str, Any], rows: pl.DataFrame) -> Attribute:
    name = profile["attribute"]
    meaning = vocabulary.meaning(name)
    if profile["time"] >= MOST and profile["of_day"] > 1 - MOST and meaning != "quantity":
        return Attribute(name, "time")
    if profile["date"] >= MOST and meaning != "code":
        return Attribute(name, "date")
    if meaning == "date" and profile["serial"] + profile["date"] >= MOST:
        return Attribute(name, "date")
    if meaning == "people" and profile["wordy"] >= MOST:
        return Attribute(name, "names")
    if profile["number"] < MOST:
        return Attribute(name)
    is_code = meaning == "code" or (meaning != "quantity" and _holds_codes(profile, rows))
    if is_code:
        return Attribute(
            name, "text", {"numbered": True} if profile["whole"] == profile["number"] else {}
        )
    return Attribute(name, "number")


def _holds_codes(profile: dict[str, Any], rows: pl.DataFrame) -> bool:
    """Tell postcodes, ids, phone numbers and numbered labels from quantities."""
    if profile["code"] > 0.02:
        return True
    if profile["whole"] < profile["number"]:
        return False
    low, high, distinct = profile["low"], profile["high"], profile["distinct"]
    if low >= 10_000 and len(f"{low:.0f}") == len(f"{high:.0f}"):
        return bool(profile["round"] < 1 - MOST and not _misses_are_near(profile, rows))
    if max(-low, high) <= 10 or (distinct <= 12 and profile["rows"] >= 20 * distinct):
        return True
    numbered_through = low in (0, 1) and distinct > MOST * min(high, TEXTS_EXAMINED)
    return numbered_through and not _misses_are_near(profile, rows)


def _misses_are_near(profile: dict[str, Any], rows: pl.DataFrame) -> bool:
    """Tell whether rival values of one object lie much closer together than values at large."""
    amount = TEXT.cast(pl.Float64, strict=False).alias("amount")
    facts = (
        rows.filter(pl.col("attribute") == profile["attribute"])
        .select("object", amount)
        .drop_nulls()
        .unique()
    )
    spreads = facts.group_by("object").agg(pl.col("amount").std())["amount"].drop_nulls()
    within, overall = spreads.median(), facts["amount"].std()
    return isinstance(within, float) and isinstance(overall, float) and within < overall / 3
