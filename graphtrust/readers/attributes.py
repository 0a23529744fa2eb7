"""Settling each attribute's type."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from graphtrust.errors import UsageError
from graphtrust.evidence import Attribute
from graphtrust.readers.inference import PLACEHOLDER, infer_types
from graphtrust.readers.naming import squeezed, stem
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


def stated_types(
    names: Sequence[str], options: Mapping[str | None, str], described: Mapping[str, str]
) -> dict[str, Stated]:
    """Return the type of each attribute for which an option, or else the format, gives one."""
    given: dict[str | None, Stated] = {}
    for key, text in options.items():
        if key is None:
            given[None] = Stated.parse(text)
            continue
        meant = [name for name in names if squeezed(name) == squeezed(key)]
        meant = meant or [name for name in names if stem(name) == stem(key)]
        if not meant and squeezed(key) != STAMP:
            there = f"It has: {listed(names)}." if names else "It has none."
            raise UsageError(
                f"--type names {quoted(key)}, which is no attribute of the input. {there}"
            )
        given |= dict.fromkeys(meant, Stated.parse(text))
    usual = {squeezed(key): Stated.parse(text) for key, text in described.items()}
    found = {
        name: given.get(name) or given.get(None) or usual.get(squeezed(name)) or usual.get("*")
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
