"""Settling each attribute's name and type."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from graphtrust.errors import InputError, UsageError
from graphtrust.evidence import DEFAULT_ATTRIBUTE, Attribute
from graphtrust.readers import vocabulary
from graphtrust.readers.inference import PLACEHOLDER, infer_types
from graphtrust.readers.rows import Rows
from graphtrust.readers.table import listed, quoted
from graphtrust.readers.texts import Texts
from graphtrust.values import value_type
from graphtrust.values.base import TEXT
from graphtrust.values.number import SHOWN

ATTRIBUTE = pl.col("attribute")
_IS_CLAIMED = (pl.col("claims").sum() > 0).over("attribute")
STAMP = "time"  # in `--type time=date:dmy`, the column that says when a row was stated


@dataclass(frozen=True)
class Stated:
    """A type as an option or a format gives it, such as date:dmy."""

    type: str
    style: str = ""

    @classmethod
    def parse(cls, given: str) -> "Stated":
        name, _, style = given.strip().lower().partition(":")
        kind = value_type(name)
        if style and style not in (*kind.styles, *kind.variants):
            choices = ", ".join(
                [name, *(f"{name}:{each}" for each in (*kind.styles, *kind.variants))]
            )
            raise UsageError(f"There is no type {given!r}. Give one of: {choices}.")
        return cls(name, style)


def loose(name: str) -> str:
    """Return what spellings of one attribute share, such as "Price" and "price"."""
    return " ".join(name.casefold().split())


def name_attributes(parts: Sequence[Rows], settled: Sequence[Attribute]) -> list[pl.Expr]:
    """Return each part's attribute column, with one spelling for each name, and no nulls."""
    given = [part.frame["attribute"] for part in parts]
    found = [set(each.unique() if each.count() else each.head(1)) for each in given]
    claimed = {
        name or DEFAULT_ATTRIBUTE
        for part, names in zip(parts, found, strict=True)
        for name in names
        if part.kind == "claims"
    }
    held = sorted(claimed, reverse=True) + [attribute.name for attribute in settled]
    spelling = {loose(name): name for name in sorted(set().union(*found) - {None}) + held}
    held = sorted({spelling[loose(name)] for name in held})
    columns = []
    for part, column, names in zip(parts, given, found, strict=True):
        chosen = {name: spelling[loose(name)] for name in names if name}
        only = DEFAULT_ATTRIBUTE
        if part.kind == "answers" and held:
            only = held[0]
            if None in names and len(held) > 1:
                raise InputError(
                    f"{part.source} has no attribute column, and there are several attributes: "
                    f"{listed(held)}. Add a column that says which one each answer is for."
                )
            # Under "item, actual", the second header is just a word for "value".
            is_word = only == DEFAULT_ATTRIBUTE or not any(map(vocabulary.meaning, chosen))
            if part.is_wide and len(held) == 1 == len(names) and is_word:
                chosen = dict.fromkeys(chosen, only)
        if any(old != new for old, new in chosen.items()):
            columns.append(pl.lit(column).replace(chosen).fill_null(only))
        else:
            columns.append(pl.lit(column).fill_null(only) if chosen else pl.lit(only))
    return columns


def stated_types(
    names: Sequence[str], options: Mapping[str | None, str], described: Mapping[str, str]
) -> dict[str, Stated]:
    """Return the type of each attribute for which an option, or else the format, gives one."""
    given = {key and loose(key): Stated.parse(text) for key, text in options.items()}
    usual = {loose(key): Stated.parse(text) for key, text in described.items()}
    for key in set(given).difference(map(loose, names), [None, STAMP]):
        there = f"It has: {listed(names)}." if names else "It has none."
        raise UsageError(
            f"--type names {quoted(key or '')}, which is no attribute of the input. {there}"
        )
    found = {
        name: given.get(loose(name)) or given.get(None) or usual.get(loose(name)) or usual.get("*")
        for name in names
    }
    return {name: stated for name, stated in found.items() if stated}


def settle_attributes(
    texts: Texts, stated: Mapping[str, Stated], settled: Sequence[Attribute]
) -> dict[str, Attribute]:
    """Return each attribute, as it was settled before, or is stated, or looks.

    Answers have no say where there are claims, so that gold never shapes what a method sees.
    """
    names = set(texts.attributes)
    attributes = {each.name: each for each in settled if each.name in names}
    for name, attribute in attributes.items():
        if name in stated and stated[name].type != attribute.type:
            raise UsageError(
                f"The attribute {quoted(name)} was loaded as {attribute.type}, not "
                f"{stated[name].type}. To change that, load all of its claims again with --replace."
            )
    # Numbers that have had no unit so far may still learn theirs.
    closed = [name for name, each in attributes.items() if each.type != "number" or each.learnt]
    distinct = texts.distinct.drop_nulls("text")
    if closed:
        distinct = distinct.filter(~ATTRIBUTE.is_in(closed))
    deciding = distinct.with_columns(len=distinct["claims"])
    if distinct["answers"].sum():
        say = pl.when(_IS_CLAIMED).then("claims").otherwise("answers")
        deciding = distinct.with_columns(len=say).filter(pl.col("len") > 0)
    attributes = {name: Attribute(name, each.type) for name, each in stated.items()} | attributes
    unknown = deciding.filter(~ATTRIBUTE.is_in(list(attributes))) if attributes else deciding
    if len(unknown):
        attributes |= {each.name: each for each in infer_types(unknown, texts.rows)}
    attributes |= _taught(attributes, deciding, stated, {each.name for each in settled})
    # The unit of answers to bare numbers changes no claim, and lets "$5" meet "5".
    bare = {
        name: each for name, each in attributes.items() if each.type == "number" and not each.learnt
    }
    if bare:
        attributes |= _taught(
            bare, distinct.filter(_IS_CLAIMED, pl.col("answers") > 0), stated, bare
        )
    return {name: attributes.get(name, Attribute(name)) for name in sorted(names)}


def _taught(
    attributes: Mapping[str, Attribute],
    texts: pl.DataFrame,
    stated: Mapping[str, Stated],
    bare: Collection[str],
) -> dict[str, Attribute]:
    """Return the attributes that learn from their distinct `texts`. `bare` numbers stay so."""
    learners = [name for name, each in attributes.items() if each.type not in ("text", "date")]
    if not learners:
        return {}
    texts = texts.filter(ATTRIBUTE.is_in(learners), ~TEXT.str.contains(PLACEHOLDER))
    telling = texts.filter(~TEXT.str.contains("^[-0-9.]+$"))["attribute"].unique()
    taught = {}
    for own in texts.filter(ATTRIBUTE.is_in(telling.implode())).partition_by("attribute"):
        name = own["attribute"][0]
        kind = value_type(attributes[name].type)
        learnt = dict(kind.learn(own["text"], name))
        if name in stated:
            learnt |= kind.variants.get(stated[name].style, {})
        if name in bare:
            learnt.pop(SHOWN, None)
        taught[name] = Attribute(name, kind.name, learnt)
    return taught
