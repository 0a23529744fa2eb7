"""Reading the values of claims and answers as their attributes' types."""

import json
from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl

from graphtrust.errors import InputError
from graphtrust.evidence import Attribute, Skipped
from graphtrust.evidence.arrays import encoded, numbered
from graphtrust.readers.attributes import ATTRIBUTE, Stated
from graphtrust.readers.inference import PLACEHOLDER
from graphtrust.readers.rows import Rows, skipped
from graphtrust.readers.styles import settle_styles
from graphtrust.readers.table import option, quoted
from graphtrust.readers.texts import Texts
from graphtrust.values import value_type
from graphtrust.values.base import TEXT

VALUE = pl.col("value")


def with_values(
    texts: Texts,
    parts: Sequence[Rows],
    attributes: Mapping[str, Attribute],
    stated: Mapping[str, Stated],
) -> pl.DataFrame:
    """Return the rows with each text's canonical `value`, or null if it is not of its type."""
    # Where days are dropped, their order does not matter.
    styles = {name: "dmy" for name, each in attributes.items() if each.learnt.get("dated") is False}
    styles |= {
        name: each.style
        for name, each in stated.items()
        if each.style in value_type(each.type).styles
    }
    values = _read(texts.distinct, attributes, None)[texts.place]
    for name in sorted({each.type for each in attributes.values() if value_type(each.type).styles}):
        own = [each.name for each in attributes.values() if each.type == name]
        for doubts in settle_styles(value_type(name), own, texts, parts, styles):
            number, distinct = numbered(texts.place[doubts["row"]])
            read = _read(texts.distinct[distinct], attributes, doubts["style"][0])
            values.scatter(doubts["row"], read[number])
    return texts.rows.with_columns(value=values)


def _read(texts: pl.DataFrame, attributes: Mapping[str, Attribute], style: str | None) -> pl.Series:
    """Parse each `text` as its `attribute`. Attributes that learnt the same are read together."""
    number, names = encoded(texts["attribute"])
    owners = [attributes[name] for name in names]
    lessons = [json.dumps([each.type, each.learnt], sort_keys=True) for each in owners]
    lesson = encoded(pl.Series(lessons, dtype=pl.String))[0][number]
    values = texts["text"].clear(len(texts))
    for rows in np.split(np.argsort(lesson, kind="stable"), np.bincount(lesson).cumsum())[:-1]:
        owner, own = owners[number[rows[0]]], texts["text"][rows]
        if owner.type == "names":
            own = own.set(own.str.contains(PLACEHOLDER), None)
        values.scatter(rows, value_type(owner.type).parse(own, owner.learnt, style))
    return values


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
    if rows["value"].count() == rows["text"].count():
        return rows, []
    misfit = VALUE.is_null() & TEXT.is_not_null()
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
