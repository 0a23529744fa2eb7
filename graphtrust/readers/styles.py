"""Settling what one text alone leaves in doubt: the order of a date, the decimal mark."""

from collections.abc import Mapping, Sequence

import polars as pl

from graphtrust.errors import InputError
from graphtrust.readers.rows import Rows
from graphtrust.readers.table import option, quoted
from graphtrust.readers.texts import Texts
from graphtrust.values import ValueType
from graphtrust.values.base import DOUBTFUL, TEXT, by_distinct

UNANIMOUS = 0.9  # leaves room for a typing error

STYLE = pl.col("style")


def settle_styles(
    kind: ValueType,
    attributes: Sequence[str],
    texts: Texts,
    parts: Sequence[Rows],
    stated: Mapping[str, str],
) -> list[pl.DataFrame]:
    """Return the doubtful rows of these attributes, as a frame of `row` and `style` for each style.

    The rows have part (a position in `parts`), line, provider, object, attribute and text. The
    first of these decides: a cell that held a number; the style `stated` for the attribute; the
    provider's other values in the file; its agreement with other providers; the rest of the file;
    and for numbers, the file's separator.
    """
    is_own = texts.distinct["attribute"].is_in(attributes)
    own = texts.distinct["text"].set(~is_own, None)
    if not own.str.contains(kind.doubtful_shape).any():
        return []
    shown = kind.styles_shown(own)
    if DOUBTFUL not in shown:
        return []
    held_number = pl.any_horizontal(
        False,
        *(
            (pl.col("part") == at) & TEXT.is_in(part.numbers.implode())
            for at, part in enumerate(parts)
            if len(part.numbers) and kind.name == "number"
        ),
    )
    rows = (
        texts.rows.select("part", "line", "provider", "object", "attribute", "text")
        .with_row_index("row")
        .with_columns(shown=shown.gather(texts.place), held_number=held_number)
        .filter(is_own.gather(texts.place))
    )
    is_doubtful = pl.col("shown").eq_missing(DOUBTFUL)
    proofs = rows.filter(pl.col("shown").is_in(kind.styles), ~pl.col("held_number"))
    doubts = rows.filter(is_doubtful).with_columns(
        style=pl.when("held_number")
        .then(pl.lit("point"))
        .otherwise(pl.col("attribute").replace_strict(stated, default=None, return_dtype=pl.String))
    )
    doubts = _follow(doubts, proofs, ["part", "provider", "attribute"])
    doubts = _follow(doubts, proofs, ["part", "provider"])
    if doubts["style"].has_nulls():
        sure = rows.filter(~is_doubtful | pl.col("held_number"), pl.col("provider").is_not_null())
        agreements = _agreements(kind, doubts.filter(STYLE.is_null()), sure)
        doubts = _follow(doubts, agreements, ["part", "provider"])
    doubts = _follow(doubts, proofs, ["part", "attribute"])
    doubts = _follow(doubts, proofs, ["part"])
    if kind.name == "number":
        doubts = _presume_point(doubts, proofs, parts)
    for row in doubts.filter(STYLE.is_null()).head(1).iter_rows(named=True):
        raise InputError(_doubt(kind, row, parts[row["part"]].source))
    return doubts.select("row", "style").partition_by("style")


def _follow(doubts: pl.DataFrame, proofs: pl.DataFrame, scope: list[str]) -> pl.DataFrame:
    """Give open doubts the style of the proofs that share their scope, if those agree."""
    if not doubts["style"].has_nulls():
        return doubts
    verdicts = (
        proofs.group_by(*scope, "shown")
        .len()
        .filter(pl.col("len") >= UNANIMOUS * pl.col("len").sum().over(scope))
        .select(*scope, verdict="shown")
    )
    joined = doubts.join(verdicts, on=scope, how="left", nulls_equal=True, maintain_order="left")
    return joined.with_columns(STYLE.fill_null(pl.col("verdict"))).drop("verdict")


def _agreements(kind: ValueType, doubts: pl.DataFrame, sure: pl.DataFrame) -> pl.DataFrame:
    """Return the doubts that in one style say what a claim beyond doubt says, with it `shown`."""
    thing = ["object", "attribute"]

    def read(rows: pl.DataFrame, style: str) -> pl.DataFrame:
        values = by_distinct(rows["text"], lambda texts: kind.parse(texts, {}, style))
        return rows.with_columns(value=values.str.replace(" .*", ""), shown=pl.lit(style))

    anchors = read(sure.join(doubts, on=thing, how="semi"), kind.styles[0])
    readings = pl.concat(read(doubts, style) for style in kind.styles)
    return readings.join(anchors, on=[*thing, "value"], how="semi")


def _presume_point(
    doubts: pl.DataFrame, proofs: pl.DataFrame, parts: Sequence[Rows]
) -> pl.DataFrame:
    """Where the decimal mark is a comma, files are saved with semicolons, and never with commas."""
    separators = {at: part.separator or "" for at, part in enumerate(parts)}
    separator = pl.col("part").replace_strict(separators, return_dtype=pl.String)
    mixed = proofs.filter(pl.col("shown") == "comma")["part"].unique()
    presumed = (
        ~pl.col("part").is_in(mixed.implode())
        & ~TEXT.str.contains(r"\p{Sc}|EUR")  # money seldom has three decimals
        & ((separator == ",") | ((separator != ";") & ~TEXT.str.contains(",")))
    )
    return doubts.with_columns(STYLE.fill_null(pl.when(presumed).then(pl.lit("point"))))


def _doubt(kind: ValueType, row: Mapping[str, object], source: str) -> str:
    text = pl.Series([row["text"]], dtype=pl.String)
    one, other = (kind.parse(text, {}, style)[0] for style in kind.styles)
    first, second = (
        option("type", f"{row['attribute']}={kind.name}:{style}") for style in kind.styles
    )
    what = "decimal mark" if kind.name == "number" else "order of day and month"
    return (
        f"{source}, line {row['line']}: {quoted(text[0])} is ambiguous, and nothing in the file "
        f"settles the {what}. Give {first} for {one}, or {second} for {other}."
    )
