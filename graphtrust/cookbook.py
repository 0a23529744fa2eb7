"""The named queries in cypher/queries.

A file opens with comment lines:

- what it answers;
- `needs:` and the kind of run that it reads, or `shows:` if it also works without that run;
- `$name = default: meaning` for each parameter, the default in JSON and left out if required.

A limit is written `toInteger($name)`, since Browser's `:param {...}` makes every number a float.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Literal

from graphtrust.constants import Constant
from graphtrust.errors import NotFoundError, UsageError
from graphtrust.text import name_of

_PARAMETER = re.compile(r"^// \$(\w+)(?: = (.+?))?: (.+)$", re.MULTILINE)
_COMMENT = re.compile(r"^//.*\n", re.MULTILINE)
_USE = re.compile(r"toInteger\(\$(\w+)\)|\$(\w+)")
_NEEDS = re.compile(r"^// needs: (facts|trust)$", re.MULTILINE)
_SHOWS = re.compile(r"^// shows: (facts|trust)$", re.MULTILINE)


@dataclass(frozen=True)
class Recipe:
    name: str
    answers: str
    cypher: str
    needs: list[Literal["facts", "trust"]]
    shows: list[Literal["facts", "trust"]]
    parameters: Mapping[str, Any]  # each one's default, or None if it is required

    def complete(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Fill in defaults, and give each value its parameter's type. All but numbers are names."""
        for name in set(given).difference(self.parameters):
            raise UsageError(f"{self.name} has no parameter {name!r}. It has {self.usage}.")
        values: dict[str, Any] = {}
        for name, default in self.parameters.items():
            value = given.get(name, default)
            if value is None:
                raise UsageError(f"{self.name} needs --param {name}=...")
            if isinstance(default, int | float):
                values[name] = Constant(default, "", 0, 2**53).check(name, value)
            else:
                values[name] = name_of(value)
        return values

    def standalone(self, given: Mapping[str, Any]) -> str:
        """Return the query with its parameters written in, and without its comments."""
        values = self.complete(given)
        code = _COMMENT.sub("", self.cypher).strip()
        return _USE.sub(lambda found: literal(values[found[1] or found[2]]), code)

    @property
    def usage(self) -> str:
        return ", ".join(
            name if default is None else f"{name}={default}"
            for name, default in self.parameters.items()
        )


def literal(value: str | float) -> str:
    """Write a value as Cypher that survives an address and an editor.

    Browser decodes its address before it splits it, so even an encoded & or # would end the query.
    Its editor may take a semicolon for a statement's end, and changes invisible characters.
    """

    def escaped(character: str) -> str:
        if character in "&#;":
            return f"\\u{ord(character):04x}"
        return character if character.isprintable() else json.dumps(character)[1:-1]

    return "".join(map(escaped, json.dumps(value, ensure_ascii=False)))


@cache
def recipes() -> dict[str, Recipe]:
    found = {}
    for file in sorted((files("graphtrust.cypher") / "queries").iterdir(), key=lambda f: f.name):
        name, text = file.name.removesuffix(".cypher"), file.read_text(encoding="utf-8")
        parameters = {
            key: json.loads(default or "null") for key, default, _ in _PARAMETER.findall(text)
        }
        answers = text.splitlines()[0].removeprefix("// ")
        needs, shows = _NEEDS.findall(text), _SHOWS.findall(text)
        found[name] = Recipe(name, answers, text, needs, shows, parameters)
    return found


def recipe_named(query: str) -> Recipe | None:
    """Return the recipe that `query` names, or None if it is Cypher, which is never one word."""
    if not re.fullmatch(r"[\w-]+", query):
        return None
    if query not in recipes():
        raise NotFoundError(f"There is no query {query!r}. `graphtrust query --list` names them.")
    return recipes()[query]
