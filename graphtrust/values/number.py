"""Quantities, with a currency or unit if they have one."""

from decimal import Decimal

import numpy as np
import polars as pl

from graphtrust.evidence import Floats, Ints
from graphtrust.values import units
from graphtrust.values.base import (
    DOUBTFUL,
    TEXT,
    Learnt,
    ValueType,
    amend,
    by_distinct,
    evaluate,
    or_identical,
    same,
    tidied,
)

# What programs write, and nearly all that files hold.
PLAIN = r"^-?(?:0|[1-9][0-9]{0,99})(?:\.[0-9]{1,99})?$"
_CURRENCY = rf"[A-Za-z]{{0,2}}\p{{Sc}}|(?i:{'|'.join(units.CURRENCY_CODES)}|kr|rs)\.?"
_WRITTEN = (
    rf"^(?<sign>[-+])? ?(?<currency>{_CURRENCY})? ?(?<inner_sign>[-+])?"
    r"(?<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?)(?:[.,]-|\.)?(?:[eE](?<power>[-+]?[0-9]{1,2}))?"
    rf"(?<last_sign>-)? ?(?<scale>(?i:{'|'.join(units.POWERS_OF_TEN)})\b)? ?"
    r'(?<unit>[\p{L}\p{Sc}%°"][\p{L}\p{Sc}/]*[23]?)?\.?$'
)
# Digits may be grouped in threes, or in the Indian way.
_WHOLE = (
    r"(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[{0}' ][0-9]{{3}})+|[1-9][0-9]?(?:{0}[0-9]{{2}})+{0}[0-9]{{3}})"
)
_WITH_POINT = "^" + _WHOLE.format(",") + r"(?:\.[0-9]+)?$"
_WITH_COMMA = "^" + _WHOLE.format(r"\.") + r"(?:,[0-9]+)?$"
SHOWN = "shown"  # in what is learnt: values carry the attribute's own unit
CONVERTED = "converted"  # in what is learnt: the unit to convert to, where bare numbers have none
BY_FAR = 0.75  # of the distinct texts that show a unit


class Number(ValueType):
    """A plain decimal, exact to every digit, and then its unit.

    An attribute's own unit is the one in its header, or the only one that its values use. A bare
    number has that unit, so "$5" and "5" are one fact, while "$5" and "€5" never are. The own
    unit goes without saying, unless it is a measure that most values show, as in "32 GB".
    Metric masses, lengths and volumes are converted to the own unit, or else to the commonest,
    which becomes the own one if it is the commonest by far.
    """

    name = "number"
    noun = "a number"
    styles = ("point", "comma")
    doubtful_shape = r"\d[.,．，]\d{3}(?:\D|$)"

    def learn(self, texts: pl.Series, attribute: str) -> Learnt:
        shapes = texts.str.replace("[0-9][0-9.,]*", "1")
        written = by_distinct(shapes, written_units).drop_nulls()
        used = set(written.unique()) - {""}
        if not used:
            return {}
        if unit := units.unit_in_header(attribute):
            return {"unit": unit}
        shown = written.filter(written != "")
        commonest = shown.mode().sort()[0]
        if commonest not in units.KNOWN:
            return {"unit": ""}
        kin = units.shifts_to(commonest)
        if not used.issubset(kin) or (shown == commonest).sum() < BY_FAR * len(shown):
            return {"unit": "", CONVERTED: commonest} if len(kin) > 1 else {"unit": ""}
        is_shown = commonest not in units.CURRENCIES and 2 * len(shown) >= len(written)
        return {"unit": commonest, SHOWN: True} if is_shown else {"unit": commonest}

    def styles_shown(self, texts: pl.Series) -> pl.Series:
        plain = (
            pl.when(TEXT.str.contains(r"^-?[1-9][0-9]{0,2}\.[0-9]{3}$"))
            .then(pl.lit(DOUBTFUL))
            .when(TEXT.str.contains(PLAIN))
            .then(
                pl.when(TEXT.str.contains(".", literal=True))
                .then(pl.lit("point"))
                .otherwise(pl.lit(""))
            )
        )
        shown = amend(evaluate(texts, plain), texts, lambda rest: _parts(rest)["style"])
        return shown.replace("", None)

    def parse(self, texts: pl.Series, learnt: Learnt, style: str | None = None) -> pl.Series:
        own = learnt.get("unit", "")
        suffix = f" {own}" if learnt.get(SHOWN) else ""
        target = learnt.get(CONVERTED, own)
        plain = TEXT.str.contains(PLAIN) & (style != "comma")
        done = evaluate(texts, pl.when(plain).then(_trimmed(TEXT) + suffix))
        return amend(
            done,
            texts,
            lambda rest: _canonical(_converted(_parts(rest), target), own, suffix, style),
        )

    def similarity(self, values: pl.Series, left: Ints, right: Ints) -> Floats:
        """1 − |a − b| / max(|a|, |b|), not below 0; and 0 across units."""
        places = self.positions(values)
        a, b = places[left], places[right]
        larger = np.maximum(np.abs(a), np.abs(b))
        credit = 1 - np.abs(a - b) / np.where(larger == 0, 1, larger)
        credit *= same(self.units(values), left, right)
        return or_identical(credit, values, left, right)

    def positions(self, values: pl.Series) -> Floats:
        amount = TEXT.str.replace(r" \S+$", "").cast(pl.Float64, strict=False)
        return evaluate(values, pl.when(amount.abs() < 1e300).then(amount)).to_numpy(writable=True)

    def units(self, values: pl.Series) -> pl.Series:
        return evaluate(values, TEXT.str.extract(r"^[-0-9.]+ (\S+)$").fill_null("")).alias("unit")


def written_units(texts: pl.Series) -> pl.Series:
    """Return each number's unit, "" if it has none, and null for what is no number."""
    plain = evaluate(texts, pl.when(TEXT.str.contains(PLAIN)).then(pl.lit("")))
    with_digits = evaluate(texts, pl.when(TEXT.str.contains(r"^\D{0,6}\d")).then(TEXT))
    return amend(plain, with_digits, lambda rest: _parts(rest)["unit"])


def _parts(texts: pl.Series) -> pl.DataFrame:
    """Split written numbers into negative, digits, power, unit (null if no number) and style."""
    tidy = (
        TEXT.str.replace_many(["−", "–", "’"], ["-", "-", "'"]).str.replace(
            r"^([^0-9(]*)\((.*)\)([^0-9]*)$", "-${1}${2}${3}"
        )  # as accountants write
    )
    parts = evaluate(tidied(texts), tidy).str.extract_groups(_WRITTEN).struct.unnest()
    digits, unit = pl.col("digits"), pl.coalesce("currency", "unit").str.strip_suffix(".")
    signs = pl.concat_str("sign", "inner_sign", "last_sign", ignore_nulls=True)
    scale = pl.col("scale").str.to_lowercase().replace_strict(units.POWERS_OF_TEN, default=0)
    point, comma = pl.col("point"), pl.col("comma")
    one_unit = pl.col("currency").is_null() | pl.col("unit").is_null()
    valid = (point | comma) & one_unit & (signs.str.len_bytes() <= 1)
    return parts.with_columns(
        point=digits.str.contains(_WITH_POINT), comma=digits.str.contains(_WITH_COMMA)
    ).select(
        digits,
        negative=signs == "-",
        power=pl.col("power").cast(pl.Int64).fill_null(0) + scale,
        unit=pl.when(valid).then(
            unit.str.to_lowercase().replace_strict(units.CANONICAL, default=unit).fill_null("")
        ),
        style=pl.when(~valid.fill_null(False) | ~digits.str.contains("[.,]"))
        .then(None)
        .when(~point)
        .then(pl.lit("comma"))
        .when(~comma | pl.col("power").is_not_null())
        .then(pl.lit("point"))
        .when(pl.col("currency").is_in(["$", "£"]) & digits.str.contains(","))
        .then(pl.lit("point"))
        .otherwise(pl.lit(DOUBTFUL)),
    )


def _converted(parts: pl.DataFrame, target: str) -> pl.DataFrame:
    """Put the parts of numbers in the `target` unit, where only a power of ten is needed."""
    shifts, unit = units.shifts_to(target), pl.col("unit")
    return parts.with_columns(
        power=pl.col("power") + unit.replace_strict(shifts, default=0).fill_null(0),
        unit=unit.replace(dict.fromkeys(shifts, target)),
    )


def _canonical(parts: pl.DataFrame, own_unit: str, own_suffix: str, style: str | None) -> pl.Series:
    digits, unit = pl.col("digits"), pl.col("unit")
    amounts = parts.select(
        pl.when(pl.col("style").replace(DOUBTFUL, style or "point") == "comma")
        .then(digits.str.replace_all(r"[.' ]", "").str.replace(",", "."))
        .otherwise(digits.str.replace_all(r"[,' ]", ""))
    ).to_series()
    scaled = ((parts["power"] != 0) & parts["unit"].is_not_null()).arg_true()
    shifted = zip(amounts[scaled], parts["power"][scaled], strict=True)
    plain = [f"{Decimal(f'{amount}e{power}'):f}" for amount, power in shifted]
    amounts = amounts.scatter(scaled, pl.Series(plain, dtype=pl.String))
    amount = pl.lit(amounts).str.strip_chars_start("0").str.replace(r"^(\.|$)", "0${1}")
    sign = pl.when("negative").then(pl.lit("-")).otherwise(pl.lit(""))
    suffix = pl.when(unit.is_in(["", own_unit])).then(pl.lit(own_suffix)).otherwise(" " + unit)
    return parts.select(_trimmed(sign + amount) + suffix).to_series()


def _trimmed(decimal: pl.Expr) -> pl.Expr:
    """Drop a decimal's trailing zeros, and the sign of zero."""
    short = decimal.str.strip_chars_end("0").str.strip_suffix(".")
    has_point = decimal.str.contains(".", literal=True)
    return pl.when(has_point).then(short).otherwise(decimal).replace("-0", "0")
