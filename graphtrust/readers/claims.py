"""Reading the values of claims and answers as their attributes' types."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence

import polars as pl

from graphtrust.errors import InputError
from graphtrust.evidence import Attribute, Skipped
from graphtrust.readers.attributes import ATTRIBUTE, Stated
from graphtrust.readers.inference import PLACEHOLDER
from graphtrust.readers.rows import Rows, skipped
from graphtrust.readers.styles import settle_styles
from graphtrust.readers.table import option, quoted
from graphtrust.values import ValueType, value_type
from graphtrust.values.base import TEXT, Learnt, by_distinct

VALUE = pl.col("value")


def with_values(
    rows: pl.DataFrame,
    parts: Sequence[Rows],
    attributes: Mapping[str, Attribute],
    stated: Mapping[str, Stated],
) -> pl.DataFrame:
    """Add each text's canonical `value`, which is null where the text is not of its type."""
    # Where days are dropped, their order does not matter.
    styles = {name: "dmy" for name, each in attributes.items() if each.learnt.get("dated") is False}
    styles |= {
        name: each.style
        for name, each in stated.items()
        if each.style in value_type(each.type).styles
    }
    values = rows["text"].clear(len(rows)).alias("value")
    indexed = rows.with_row_index("row")
    for type_name in sorted({attribute.type for attribute in attributes.values()}):
        kind = value_type(type_name)
        alike = defaultdict(list)  # attributes that learnt the same are read together
        for attribute in attributes.values():
            if attribute.type == type_name:
                alike[json.dumps(attribute.learnt, sort_keys=True)].append(attribute.name)
        lesson = {name: at for at, names in enumerate(alike.values()) for name in names}
        own = (
            indexed.filter(ATTRIBUTE.is_in(list(lesson)))
            if len(lesson) < len(attributes)
            else indexed
        )
        style = settle_styles(kind, own, parts, styles) if kind.styles else pl.lit(None, pl.String)
        own = own.select(
            "row",
            "text",
            style=style,
            lesson=ATTRIBUTE.replace_strict(lesson) if len(alike) > 1 else 0,
        )
        lessons = [attributes[names[0]].learnt for names in alike.values()]
        for group in own.partition_by("style", "lesson"):
            read = _read(kind, group["text"], lessons[group["lesson"][0]], group["style"][0])
            values.scatter(group["row"], read)
    return rows.with_columns(values)


def _read(kind: ValueType, texts: pl.Series, learnt: Learnt, style: str | None) -> pl.Series:
    def parse(distinct: pl.Series) -> pl.Series:
        if kind.name == "names":
            distinct = distinct.set(distinct.str.contains(PLACEHOLDER), None)
        return kind.parse(distinct, learnt, style)

    return by_distinct(texts, parse)


def without_misfits(
    rows: pl.DataFrame,
    parts: Sequence[Rows],
    attributes: Mapping[str, Attribute],
    stated: Mapping[str, Stated],
    gold: Sequence[Rows],
) -> tuple[pl.DataFrame, list[Skipped]]:
    """Deal with the texts that are not of their type, and account for those left out.

    They are left out, unless that could lose an answer: a person's own is kept as written, and so
    are half or more of an object's claims, if nobody stated the type. Under a stated type no claim
    can match such a text, so as gold it is left out too.
    """
    misfit = VALUE.is_null() & TEXT.is_not_null()
    if not rows.select(misfit.any()).item():
        return rows, []
    rows = rows.with_columns(odd=misfit & ~pl.when(misfit).then(TEXT).str.contains(PLACEHOLDER))
    is_claim, is_stated, odd = (
        pl.col("provider").is_not_null(),
        ATTRIBUTE.is_in(list(stated)),
        pl.col("odd"),
    )
    refuted = rows.filter(is_claim, is_stated).filter(odd, odd.mean().over("attribute") > 0.5)
    for row in refuted.head(1).iter_rows(named=True):
        name = row["attribute"]
        raise InputError(
            f"{parts[row['part']].source}, line {row['line']}: {quoted(row['text'])} is not "
            f"{value_type(attributes[name].type).noun}, nor are most values of {quoted(name)}. "
            f"Give {option('type', name + '=text')}, or leave such rows out with --missing TEXT."
        )
    prevails = odd.filter(is_claim & (odd | ~misfit)).mean().over("object", "attribute") >= 0.5
    is_gold = pl.col("part").is_in([at for at, part in enumerate(parts) if part in gold])
    kept = odd & ((~is_claim & ~is_gold) | (~is_stated & (is_gold | prevails)))
    as_written = value_type("text").parse(rows.select(pl.when(kept).then(TEXT)).to_series(), {})
    rows = rows.with_columns(VALUE.fill_null(as_written))
    nouns = {name: value_type(each.type).noun for name, each in attributes.items()}
    left_out = rows.filter(misfit).with_columns(
        noun=ATTRIBUTE.replace_strict(nouns, return_dtype=pl.String)
    )
    accounts = [
        skipped(
            parts[group["part"][0]].source,
            f"not {group['noun'][0]}, such as {quoted(group['text'][0])}",
            group["line"],
        )
        for group in left_out.partition_by("part", "noun")
    ]
    return rows.filter(~misfit).drop("odd"), accounts
