"""What a load took as it stands, though it may well be a mistake."""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches

import polars as pl

from graphtrust.evidence import Attribute
from graphtrust.evidence.batch import HINT
from graphtrust.readers.naming import stem
from graphtrust.readers.table import listed, option, quoted
from graphtrust.readers.texts import Texts
from graphtrust.values import value_type

NEAR = 0.88  # Color is near Colour, but Height is not near Weight
MOST_COMPARED = 50_000  # pairs of names
MOST_SHOWN = 5

# Narrower than what is skipped among numbers: "none" and "-" are often real labels.
_PLACEHOLDER = r"(?i)^(?:n/?a|n\.a\.?|#n/a|nan|null|unknown|tb[acd]|not available|\?+|--+)$"


def hints(
    texts: Texts,
    claims: pl.DataFrame,
    attributes: Mapping[str, Attribute],
    settled: Sequence[Attribute],
) -> list[str]:
    """Return a line for each doubt. `claims` have their values."""
    found = [
        *_near_names(claims, list(attributes), [each.name for each in settled]),
        *_mixed_units(claims, attributes),
        *_placeholders(texts, attributes),
    ]
    return [HINT + each for each in found]


def _near_names(claims: pl.DataFrame, names: Sequence[str], stored: Sequence[str]) -> Iterator[str]:
    """Find the new attributes that are named much like another, of which other providers speak."""
    stems = {name: stem(name) for name in (*stored, *names)}
    new = sorted(set(names).difference(stored))
    pairs = []
    for name in new[: MOST_COMPARED // max(len(stems), 1)]:
        own = stems.pop(name)
        close = get_close_matches(own, set(stems.values()), cutoff=NEAR)
        pairs += [
            (name, other)
            for other, theirs in stems.items()
            if theirs in close and re.findall(r"\d+", theirs) == re.findall(r"\d+", own)
        ]
    if not pairs:
        return
    said = claims.group_by("attribute").agg(pl.col("provider").unique())
    providers = {name: set(own) for name, own in said.iter_rows()}
    for name, other in pairs:
        if providers.get(name, set()).isdisjoint(providers.get(other, ())):
            yield (
                f"{quoted(name)} and {quoted(other)} are two attributes. If they are one, "
                "rename the header and load all claims again with --replace."
            )


def _mixed_units(claims: pl.DataFrame, attributes: Mapping[str, Attribute]) -> Iterator[str]:
    numbers = [name for name, each in attributes.items() if each.type == "number" and each.learnt]
    if not numbers:
        return
    number = value_type("number")
    values = claims.select("attribute", "value").filter(pl.col("attribute").is_in(numbers)).unique()
    values = values.filter(pl.Series(number.positions(values["value"])).is_not_nan())
    used = values.with_columns(number.units(values["value"])).group_by("attribute")
    for name, own in sorted(used.agg(pl.col("unit").unique()).iter_rows()):
        units = sorted({unit or attributes[name].unit or "no unit" for unit in own})
        if len(units) > 1:
            yield (
                f"{quoted(name)} has numbers in {listed(units)}, which never agree with each "
                "other. Write them in one unit, or put the unit of bare numbers in their header."
            )


def _placeholders(texts: Texts, attributes: Mapping[str, Attribute]) -> Iterator[str]:
    names = [name for name, each in attributes.items() if each.type == "text"]
    found = texts.distinct.filter(
        pl.col("attribute").is_in(names),
        pl.col("claims") > 0,
        pl.col("text").str.contains(_PLACEHOLDER),
    )
    if len(found):
        spellings = {text.lower(): text for text in found["text"].sort(descending=True)}
        shown = sorted(spellings.values())[:MOST_SHOWN]
        options = " ".join(option("missing", text) for text in shown)
        yield (
            f"the values of {listed(found['attribute'].unique().sort())} include {listed(shown)}. "
            f"If that means no value, load all claims again with --replace {options}."
        )
