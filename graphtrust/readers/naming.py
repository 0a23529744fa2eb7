"""Telling which names, in a load's tables and among those stored, are one attribute."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

import polars as pl

from graphtrust.errors import InputError
from graphtrust.evidence import DEFAULT_ATTRIBUTE, Attribute
from graphtrust.readers import vocabulary
from graphtrust.readers.rows import BARE_NUMBER, Rows
from graphtrust.readers.table import listed
from graphtrust.values.units import unit_in_header, without_unit

Renames = dict[str | None, str]  # a table's names, and None for rows without one, to attributes

# Beside a digit, punctuation tells names apart: 1.1 and 11, t-1 and t1. So does the sign of A-.
_PUNCTUATION = re.compile(r"(?<!\d)(?:[.,:;/'’\"?!*]|-(?!$))(?!\d)|[()\[\]_]")
_SPACE = re.compile(r"(?<!\d) | (?!\d)")


def squeezed(name: str) -> str:
    """Return what "Release Date" and "release_date" share."""
    return _SPACE.sub("", _loose(_PUNCTUATION.sub(" ", name))) or name


def stem(name: str) -> str:
    """Return what "Price (EUR)" and "price" share."""
    return squeezed(without_unit(name))


def name_attributes(parts: Sequence[Rows], settled: Sequence[Attribute]) -> list[Renames]:
    """Return for each part the attribute that each of its names stands for."""
    found = [sorted(part.frame["attribute"].drop_nulls().unique()) for part in parts]
    renames = _match(parts, found, settled)
    held = {attribute.name for attribute in settled}
    for part, chosen in zip(parts, renames, strict=True):
        if part.kind == "claims":
            if part.frame["attribute"].has_nulls():
                chosen[None] = DEFAULT_ATTRIBUTE
            held.update(chosen.values())
    only = min(held, default=DEFAULT_ATTRIBUTE)
    for part, names, chosen in zip(parts, found, renames, strict=True):
        if part.kind == "claims":
            continue
        if part.frame["attribute"].has_nulls():
            if len(held) > 1:
                raise InputError(
                    f"{part.source} has no attribute column, and there are several attributes: "
                    f"{listed(sorted(held))}. Add a column that says which one each answer is for."
                )
            chosen[None] = only
        # Under "item, actual", the second header is just a word for "value".
        is_word = only == DEFAULT_ATTRIBUTE or not any(map(vocabulary.meaning, names))
        if part.is_wide and len(held) == 1 == len(names) and is_word:
            chosen[names[0]] = only
    return renames


def renamed(part: Rows, renames: Renames, not_numbers: Collection[str]) -> Rows:
    """Give a part its attributes' names. A unit that a name loses goes to its bare numbers."""
    names = {old: new for old, new in renames.items() if old is not None and old != new}
    lost = {old: f" {unit}" for old, unit in lost_units(renames, not_numbers).items()}
    frame, numbers, attribute, text = part.frame, part.numbers, pl.col("attribute"), pl.col("bare")
    if lost:
        with_unit = text + attribute.replace_strict(lost, default="", return_dtype=pl.String)
        frame = frame.with_columns(
            bare=pl.when(text.str.contains(BARE_NUMBER)).then(with_unit).otherwise(text)
        )
        numbers = pl.concat([numbers, *(numbers + unit for unit in set(lost.values()))])
    if names:
        attribute = attribute.replace(names)
    if None in renames:
        only = pl.lit(renames[None])
        attribute = attribute.fill_null(only) if len(renames) > 1 else only
    return replace(part, frame=frame.with_columns(attribute=attribute), numbers=numbers)


def lost_units(renames: Renames, not_numbers: Collection[str]) -> dict[str, str]:
    """Return the unit of each name whose attribute may hold numbers and does not name that unit."""
    return {
        old: unit
        for old, new in renames.items()
        if old and new not in not_numbers
        if (unit := unit_in_header(old)) and unit != unit_in_header(new)
    }


def _loose(name: str) -> str:
    return " ".join(name.casefold().split())


def _match(
    parts: Sequence[Rows], found: Sequence[Sequence[str]], settled: Sequence[Attribute]
) -> list[Renames]:
    """Match each part's names with the stored attributes, and with those of the other parts."""
    units = {each.name: each.unit or unit_in_header(each.name) for each in settled}
    everything = sorted(set(units).union(*found))
    # Beside "Price (EUR)", the end of "price_eur" is a unit too.
    stems = {
        squeezed(spelling): stem(name)
        for name in everything
        if without_unit(name) != name
        for spelling in (name, f"{without_unit(name)} {unit_in_header(name)}")
    }
    stem_of = {name: stems.get(squeezed(name), stem(name)) for name in everything}
    attributes: dict[str, dict[str, str | None]] = defaultdict(dict)
    for name, unit in units.items():
        attributes[stem_of[name]][name] = unit

    groups = [
        (at, alike)
        for at, (part, names) in enumerate(zip(parts, found, strict=True))
        for alike in _alike(part, names, stem_of)
    ]

    def precedence(group: tuple[int, list[str]]) -> tuple[object, ...]:
        """Claims name an attribute before answers do, and first those that tell two apart."""
        at, names = group
        return parts[at].kind != "claims", -len(names), bool(unit_in_header(names[0])), names

    renames: list[Renames] = [{} for _ in parts]
    for at, names in sorted(groups, key=precedence):
        candidates = attributes[stem_of[names[0]]]
        partners = _partners(names, candidates)
        candidates |= {name: unit_in_header(name) for name in names if name not in partners}
        for name in names:
            renames[at][name] = partners.get(name, name)
    return renames


def _alike(part: Rows, names: Iterable[str], stem_of: Mapping[str, str]) -> list[list[str]]:
    """Group the names that share a stem and yet must stay apart. Any other name is on its own.

    Those are the columns of one table, and one provider's rows that name different units.
    """
    by_stem: dict[str, list[str]] = defaultdict(list)
    for name in names:
        by_stem[stem_of[name]].append(name)
    if part.is_wide:
        return list(by_stem.values())
    groups = []
    for alike in by_stem.values():
        units = {name: unit_in_header(name) or "" for name in alike}
        apart = list({unit: name for name, unit in reversed(units.items())}.values())
        if len(apart) > 1 and _has_several_units(part, units):
            groups.append(sorted(apart))
            alike = [name for name in alike if name not in apart]
        groups += [[name] for name in alike]
    return groups


def _has_several_units(part: Rows, units: Mapping[str, str]) -> bool:
    """Tell whether one provider, or one file of answers, speaks of an object in several units."""
    key = ["provider", "object"] if part.kind == "claims" else ["object"]
    unit = pl.col("attribute").replace_strict(units, default=None, return_dtype=pl.String)
    said = part.frame.select(*key, unit).drop_nulls().unique()
    return said[key].is_duplicated().any()


def _partners(names: Sequence[str], candidates: Mapping[str, str | None]) -> dict[str, str]:
    """Pair names with attributes of their stem, each with its unit. None is taken twice."""
    if len(names) == 1 == len(candidates):
        return {names[0]: next(iter(candidates))}
    likeness = {
        (name, other): (name == other, unit_in_header(name) == unit, _loose(name) == _loose(other))
        for name in names
        for other, unit in candidates.items()
    }
    partners: dict[str, str] = {}
    for name, other in sorted(likeness, key=likeness.__getitem__, reverse=True):
        if any(likeness[name, other]) and name not in partners and other not in partners.values():
            partners[name] = other
    return partners
