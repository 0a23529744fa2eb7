"""Which of several statements about one thing counts, and which spellings are one fact."""

from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np
import polars as pl

from graphtrust.evidence.batch import Attribute

LINK_KEY = ["truster", "trustee"]
RATING_KEY = ["rater", "contributor", "item", "occurrence"]
ODD_SPACE = r"\s{2,}|[^\S ]"


def is_latest(rows: pl.DataFrame, key: Sequence[str]) -> pl.Series:
    """Mark the one row of each key that counts.

    A row supersedes those before it, unless both have times and it is the older.
    """
    contested = _may_recur(rows, key)
    if not contested.any():
        return ~contested
    rivals = rows.select(*key, "time").with_row_index().filter(contested)
    last_undated = pl.col("index").filter(pl.col("time").is_null()).max().over(key)
    winners = (
        rivals.filter(pl.col("index") >= last_undated.fill_null(0))
        .sort("time", "index")
        .unique(key, keep="last")
    )
    return (~contested).scatter(winners["index"], True)


def with_occurrence(ratings: pl.DataFrame) -> pl.DataFrame:
    """Add what tells ratings without an item apart, so that each counts, but only once."""
    if not ratings["item"].has_nulls():
        return ratings.with_columns(occurrence=pl.lit(None, pl.String))
    nth = pl.int_range(pl.len()).over("rater", "contributor", "item", "rating", "time")
    identity = pl.concat_str("rating", "time", nth, separator=" ", ignore_nulls=True)
    return ratings.with_columns(occurrence=pl.when(pl.col("item").is_null()).then(identity))


def normalized(text: pl.Expr, form: Literal["NFC", "NFKC"]) -> pl.Expr:
    """Put text in a Unicode normal form. That is slow, and ASCII has no need of it."""
    beyond_ascii = pl.when(text.str.len_bytes() != text.str.len_chars()).then(text)
    return beyond_ascii.str.normalize(form).fill_null(text)


def tidy(text: pl.Expr) -> pl.Expr:
    """Drop the differences of spacing and Unicode composition."""
    return normalized(text, "NFC").str.replace_all(ODD_SPACE, " ").str.strip_chars()


def fold(text: pl.Expr) -> pl.Expr:
    """Drop the differences of case, spacing and Unicode composition."""
    return tidy(text).str.to_lowercase()


def fact_key(attributes: Iterable[Attribute], column: str = "value") -> pl.Expr:
    """What two values of an object share when they are one fact."""
    # A number is canonical already, and its unit's case matters: mW is not MW.
    numbers = [attribute.name for attribute in attributes if attribute.type == "number"]
    value = pl.col(column)
    return pl.when(pl.col("attribute").is_in(numbers)).then(value).otherwise(fold(value))


def commonest_spellings(rows: pl.DataFrame, key: Sequence[str]) -> pl.DataFrame:
    """Return each `key` with the `value` whose rows have the most `votes`."""
    spellings = rows.group_by(*key, "value").agg(pl.col("votes").sum().cast(pl.Int64))
    return spellings.filter(is_commonest(spellings, key)).drop("votes")


def is_commonest(spellings: pl.DataFrame, key: Sequence[str]) -> pl.Series:
    """Mark the one `value` of each key that has the most `votes`. Mixed case breaks a tie."""
    contested = _may_recur(spellings, key)
    if not contested.any():
        return ~contested
    value = pl.col("value")
    one_case = (value == value.str.to_uppercase()) | (value == value.str.to_lowercase())
    winners = (
        spellings.with_row_index()
        .filter(contested)
        .sort(-pl.col("votes"), one_case, value)
        .unique(key, keep="first")
    )
    return (~contested).scatter(winners["index"], True)


def _may_recur(rows: pl.DataFrame, key: Sequence[str]) -> pl.Series:
    """Mark the rows whose key may stand twice. Few do, and hashes find them without text's cost."""
    hashes = rows[list(key)].hash_rows()
    ordered = np.sort(hashes.to_numpy())
    repeated = ordered[1:][ordered[1:] == ordered[:-1]]
    if not len(repeated):
        return pl.Series(np.zeros(len(rows), bool))
    return hashes.is_in(pl.Series(repeated).implode())
