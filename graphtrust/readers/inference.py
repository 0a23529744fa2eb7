"""Telling each attribute's type from its values and its name."""

from typing import Any

import numpy as np
import polars as pl

from graphtrust.evidence import Attribute
from graphtrust.evidence.arrays import encoded
from graphtrust.readers import vocabulary
from graphtrust.values import calendar, units, value_type
from graphtrust.values.base import TEXT, evaluate, matching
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


def infer_types(counts: pl.DataFrame, rows: pl.DataFrame) -> list[Attribute]:
    """Return the type of each attribute that has a telling text, in any order.

    `counts` has each distinct attribute and text, with its `len` in `rows`.
    """
    if len(counts) > TEXTS_EXAMINED:
        counts = counts.filter(TEXT.hash().rank("ordinal").over("attribute") <= TEXTS_EXAMINED)
    counts = counts.filter(~counts["text"].str.contains(PLACEHOLDER))
    texts, size = counts["text"], counts["len"].to_numpy()
    attribute, names = encoded(counts["attribute"])
    amounts = matching(texts, _WHOLE).cast(pl.Float64, strict=False)
    sizes = np.bincount(attribute, size)
    profiles = {"attribute": names.to_list(), "rows": sizes.tolist()}
    for marks in pl.DataFrame(_marks(texts, amounts)).fill_null(False):
        profiles[marks.name] = (np.bincount(attribute, size * marks.to_numpy()) / sizes).tolist()
    order = np.argsort(attribute)
    profiles["amounts"] = np.split(amounts.to_numpy()[order], np.bincount(attribute).cumsum())[:-1]
    return [
        _decide(dict(zip(profiles, each, strict=True)), rows)
        for each in zip(*profiles.values(), strict=True)
    ]


def _marks(texts: pl.Series, amounts: pl.Series) -> dict[str, pl.Series]:
    """Say what each text looks like. `amounts` are those of the whole numbers."""
    dates = matching(texts, f"{_DATE_SHAPE}|(?:{calendar.MONTH_NAME})")
    is_time = of_day = texts.str.contains(r"(?i)\d:\d\d|\d ?[ap]\.?m\b")
    if dates.count():
        dates = value_type("date").parse(dates, {})
    if is_time.any():
        times = value_type("time").parse(texts.set(~is_time, None), {})
        is_time = times.is_not_null() & evaluate(texts, _only_times())
        of_day = ~times.str.ends_with("T00:00")
    return {
        "number": written_units(texts).is_in(["", *units.KNOWN]),
        "date": dates.is_not_null(),
        "time": is_time,
        "of_day": of_day,
        "whole": amounts.is_not_null(),
        "code": texts.str.contains(r"^(?:0[0-9][0-9 ]*|\+[0-9 ]{8,}|[0-9]{13,})$"),
        "serial": amounts.is_between(10_000, 69_999),  # a spreadsheet's dates
        "round": texts.str.ends_with("00"),
        "wordy": texts.str.contains(r"^\D*\p{L}[ ,.]+\p{L}\D*$"),
    }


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
    amounts = np.unique(profile["amounts"][~np.isnan(profile["amounts"])])
    low, high, distinct = amounts[0], amounts[-1], len(amounts)
    if low >= 10_000 and len(f"{low:.0f}") == len(f"{high:.0f}"):
        return bool(profile["round"] < 1 - MOST and not _misses_are_near(profile, rows))
    if max(-low, high) <= 10 or (distinct <= 12 and profile["rows"] >= 20 * distinct):
        return True
    numbered_through = low in (0, 1) and distinct > MOST * min(high, TEXTS_EXAMINED)
    return numbered_through and not _misses_are_near(profile, rows)


def _misses_are_near(profile: dict[str, Any], rows: pl.DataFrame) -> bool:
    """Tell whether rival values of one object lie much closer together than values at large."""
    amount = TEXT.cast(pl.Float64, strict=False).alias("amount")
    own = rows.select("provider", "object", "attribute", "text").filter(
        attribute=profile["attribute"]
    )
    claims = own.drop_nulls("provider")
    facts = (claims if len(claims) else own).select("object", amount).drop_nulls().unique()
    spreads = facts.group_by("object").agg(pl.col("amount").std())["amount"].drop_nulls()
    within, overall = spreads.median(), facts["amount"].std()
    return isinstance(within, float) and isinstance(overall, float) and within < overall / 3
