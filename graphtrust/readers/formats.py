"""Input formats: the layouts of users' own tables, and descriptions in TOML. Light to import."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from importlib.resources import files
from os import PathLike, fspath
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin

from graphtrust.errors import InputError, UsageError

LAYOUTS = {
    "claims": "a row per claim",
    "catalogue": "a column per attribute",
    "sheet": "a column per provider",
    "feed": "one provider's claims, named by the file",
    "ratings": "a row per rating",
    "links": "a row per link",
}
CLEANERS = ("isbn",)


@dataclass(frozen=True)
class Part:
    """How one file of a format is laid out. docs/input.md explains each key."""

    file: str = ""
    encoding: str = ""
    separator: str = ""
    quoted: bool = True
    comment: str = ""
    header: list[str] = field(default_factory=list)
    pattern: str = ""
    shapes: dict[str, str] = field(default_factory=dict)
    columns: dict[str, str] = field(default_factory=dict)
    attributes: list[str] = field(default_factory=list)
    attribute: str = ""


@dataclass(frozen=True)
class Format:
    """Which files make up an input, and how their texts are to be read."""

    description: str = ""
    missing: list[str] = field(default_factory=list)
    types: dict[str, str] = field(default_factory=dict)
    clean: dict[str, str] = field(default_factory=dict)
    ignore: dict[str, str] = field(default_factory=dict)
    replace: dict[str, dict[str, str]] = field(default_factory=dict)
    claims: Part | None = None
    gold: Part | None = None
    ratings: Part | None = None
    items: Part | None = None
    links: Part | None = None

    @property
    def parts(self) -> dict[str, Part]:
        """The parts that hold evidence, by kind."""
        kinds = ("claims", "ratings", "items", "links")
        return {kind: part for kind in kinds if (part := getattr(self, kind))}


Record = TypeVar("Record", Part, Format)


def format_names() -> list[str]:
    """Return every name that `--format` takes."""
    names = (each.name for each in files("graphtrust.loaders").iterdir())
    return [*LAYOUTS, *sorted(name[:-5] for name in names if name.endswith(".toml"))]


def find_format(given: str | PathLike[str] | None) -> tuple[str | None, Format]:
    """Return the layout that a name forces, or else the description that it leads to."""
    name = None if given is None else fspath(given)
    if name is None or name in LAYOUTS:
        return name, Format()
    if name in format_names():
        file = files("graphtrust.loaders") / f"{name}.toml"
    elif name.lower().endswith(".toml"):
        file = Path(name)
    else:
        raise UsageError(
            f"There is no format {name!r}. "
            f"Give a .toml file or one of: {', '.join(format_names())}."
        )
    try:
        described = _record(Format, tomllib.loads(file.read_text("utf-8-sig")), name)
    except OSError as error:
        raise InputError(f"Cannot read {name}: {error.strerror}.") from None
    except (tomllib.TOMLDecodeError, UnicodeError) as error:
        raise InputError(f"{name} is not valid TOML: {error}.") from None
    for cleaner in set(described.clean.values()).difference(CLEANERS):
        raise InputError(f"{name}: there is no cleaner {cleaner!r}, only {', '.join(CLEANERS)}.")
    for part in (*described.parts.values(), described.gold):
        if part and not re.fullmatch(r"[\t -!#-~]?", part.separator):
            raise InputError(
                f"{name}: {part.separator!r} cannot be a separator. Give one character."
            )
    return None, described


def _record(record: type[Record], given: Mapping[str, Any], where: str) -> Record:
    expected = {each.name: each.type for each in fields(record)}
    checked = dict(given)
    for key, value in given.items():
        if key not in expected:
            raise InputError(f"{where}: unknown key {key!r}. The keys are: {', '.join(expected)}.")
        if Part in get_args(expected[key]) and isinstance(value, dict):
            checked[key] = _record(Part, value, f"{where}, [{key}]")
        elif not _conforms(value, expected[key]):
            shape = getattr(expected[key], "__name__", "table")
            shape = str(expected[key]) if get_origin(expected[key]) in (list, dict) else shape
            raise InputError(f"{where}: {key} must be a {shape}, not {value!r}.")
    return record(**checked)


def _conforms(value: object, shape: Any) -> bool:
    if isinstance(value, list | dict) and get_origin(shape) is type(value):
        members = value.values() if isinstance(value, dict) else value
        return all(_conforms(member, get_args(shape)[-1]) for member in members)
    return type(value) is shape
