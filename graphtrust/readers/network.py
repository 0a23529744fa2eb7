"""Ratings and links: their numbers, and whose work an item is."""

from collections.abc import Sequence

import polars as pl

from graphtrust.readers.inference import PLACEHOLDER
from graphtrust.readers.rows import Rows
from graphtrust.values import value_type
from graphtrust.values.base import amend, by_distinct

_SIGNS = dict.fromkeys(["+", "trust", "trusts", "positive", "true", "yes"], "1")
_SIGNS |= dict.fromkeys(["-", "−", "distrust", "distrusts", "negative", "false", "no"], "-1")


def read_numbers(rows: Rows) -> None:
    """Turn a table's ratings or signs into numbers. One that is none is refused."""
    role = "rating" if rows.kind == "ratings" else "sign"
    number = value_type("number")

    def parse(texts: pl.Series) -> pl.Series:
        if role == "sign":
            texts = texts.str.to_lowercase().replace_strict(_SIGNS, default=texts)
        comma = rows.separator == ";" or "comma" in number.styles_shown(texts)
        places = number.positions(number.parse(texts, {}, "comma" if comma else "point"))
        return pl.Series(places, dtype=pl.Float64).fill_nan(None)

    texts = rows.frame[role]
    plain = texts.cast(pl.Float64, strict=False).fill_nan(None)
    numbers = amend(plain, texts, lambda rest: by_distinct(rest, parse))
    rows.frame = rows.frame.with_columns(number=numbers)
    if numbers.has_nulls():
        rows.skip(pl.col("number").is_null() & pl.col(role).str.contains(PLACEHOLDER), f"no {role}")
    rows.refuse(
        ~(rows.frame["number"].abs() < 1e100).fill_null(False),
        role,
        "is not a number. Mend it, or leave such rows out with --missing TEXT.",
    )
    rows.frame = rows.frame.drop(role).rename({"number": role})
    if role == "sign":
        rows.skip(pl.col("sign") == 0, "a sign of zero, which is neither trust nor distrust")


def add_contributors(ratings: Rows, items: Sequence[Rows]) -> None:
    """Look up who made each rated item, where another file says so."""
    makers = pl.concat(each.frame for each in items).unique("item", keep="last").drop("line")
    ratings.frame = ratings.frame.drop("contributor").join(
        makers, on="item", how="left", maintain_order="left"
    )
    ratings.skip(pl.col("contributor").is_null(), "an item whose contributor is not listed")
