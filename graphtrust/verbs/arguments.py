"""The keyword arguments that several Python functions share."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict

from graphtrust.constants import Constant
from graphtrust.facts.options import FindOptions
from graphtrust.text import name_of

if TYPE_CHECKING:
    from graphtrust.readers import Source

Types = str | Mapping[str, str] | Mapping[str | None, str]


class ReadArguments(TypedDict, total=False):
    """How to read an input, where that is not plain from the input itself.

    format: a built-in format's name, or the path of a TOML description.
    columns: the header that plays each role, such as {"provider": "shop"}.
    missing: texts that stand for no value.
    provider: the one provider of all the claims, in place of a column or the file's name.
    known: answers that a person has settled, which hold in every run.
    """

    format: str | Path | None
    columns: Mapping[str, str]
    missing: Sequence[str]
    provider: str | None
    known: "Source | None"


class FindArguments(TypedDict, total=False):
    """How to find facts.

    method: auto, voting, truthfinder, sums, average-log or investment.
    clustering: auto, none, given, bcff or acff. Named methods do not cluster unless asked.
    clusters: how many clusters to look for.
    attributes: the only attributes to use.
    exclude: providers to leave out.
    settings: the method's constants.
    seed: the same evidence and seed give the same result.
    """

    method: str
    clustering: str | None
    clusters: int | None
    attributes: Sequence[str]
    exclude: Sequence[str]
    settings: Mapping[str, float | str]
    seed: int


class InferArguments(TypedDict, total=False):
    """How to infer trust.

    model: auto, taf, taf-paper or naive.
    connected: keep only the part of the network that Chua and Lim's filter keeps.
    settings: the model's constants.
    seed: the same evidence and seed give the same result.
    """

    model: str
    connected: bool
    settings: Mapping[str, float | str]
    seed: int


def names(given: Sequence[str]) -> tuple[str, ...]:
    """Take a lone name for one name, not for its letters."""
    return tuple(map(name_of, [given] if isinstance(given, str) else given))


def row_limit(limit: int | None) -> int | None:
    return None if limit is None else int(Constant(0, "", 0, 2**53).check("limit", limit))


def types_by_attribute(types: Types | None) -> dict[str | None, str]:
    """A type under None is for every attribute."""
    return {None: types} if isinstance(types, str) else dict((types or {}).items())


def find_options(arguments: FindArguments) -> FindOptions:
    given: dict[str, Any] = dict(arguments)
    for key in ("attributes", "exclude"):
        given[key] = names(given.get(key, ()))
    return FindOptions(**given)
