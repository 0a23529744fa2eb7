"""What to show first in Neo4j Browser, and the address that shows it."""

import logging
from dataclasses import dataclass
from importlib.resources import files
from typing import Literal
from urllib.parse import quote, urlencode

import polars as pl

from graphtrust.cookbook import recipes
from graphtrust.errors import NotFoundError, UsageError
from graphtrust.server.home import Ports
from graphtrust.store.reader import Reader
from graphtrust.store.state import COMMANDS, State
from graphtrust.text import name_of
from graphtrust.verbs.query import ask

logger = logging.getLogger(__name__)

Label = Literal["Object", "Provider", "User"]

# The web server refuses a request whose headers are much longer, and the address is in two.
_LONGEST_ADDRESS = 8_000
_TELLING = (
    ("overturned", "object", "where the result overturns the majority"),
    ("most-disputed", "object", "the most disputed object"),
    ("most-distrusted", "user", "the user of worst standing"),
)


@dataclass(frozen=True)
class View:
    """A query that draws what `shows` says. `url` is None for a user's own server."""

    query: str
    shows: str
    url: str | None
    style: str  # the path of the style file, for a Browser that the local server does not style

    @property
    def is_prefilled(self) -> bool:
        return "&cmd=edit" in (self.url or "")


def view(
    reader: Reader,
    state: State,
    ports: Ports | None,
    *,
    object: str | None = None,
    provider: str | None = None,
    user: str | None = None,
) -> View:
    """Draw the neighbourhood that is named, or else the data set's most telling one."""
    asked: dict[Label, str | None] = {"Object": object, "Provider": provider, "User": user}
    named = [(label, name_of(name)) for label, name in asked.items() if name is not None]
    if len(named) > 1:
        raise UsageError("Give only one of --object, --provider and --user.")
    for kind, command in COMMANDS.items():
        if (status := state.run_status(kind)) in ("unfinished", "out of date"):
            logger.warning("The results are %s. Run `graphtrust %s` again.", status, command)
    query, shows = _neighbourhood(reader, *named[0]) if named else _most_telling(reader)
    style = str(files("graphtrust.cypher") / "browser-style.json")
    return View(query, shows, _address(ports, query) if ports else None, style)


def _neighbourhood(reader: Reader, label: Label, name: str) -> tuple[str, str]:
    role = label.lower()
    if reader.named(label, pl.Series([name])).is_empty():
        raise NotFoundError(f"Data set {reader.dataset!r} has no {role} {name!r}.")
    return _drawing(reader, role, name), f"the {role} {name!r}"


def _most_telling(reader: Reader) -> tuple[str, str]:
    for recipe, role, why in _TELLING:
        for row in ask(reader, recipe, limit=1).iter_rows(named=True):
            others = {"attribute": row["attribute"]} if role == "object" else {}
            return _drawing(reader, role, row[role], **others), f"{row[role]!r}, {why}"
    for label, name in reader.read("see.busiest"):
        return _neighbourhood(reader, label, name)
    raise NotFoundError(f"Data set {reader.dataset!r} has no claims, ratings or links. Load some.")


def _drawing(reader: Reader, role: str, name: str, **others: str) -> str:
    return recipes()[f"draw-{role}"].standalone({"dataset": reader.dataset, role: name, **others})


def _address(ports: Ports, query: str) -> str:
    login = {"dbms": f"bolt://neo4j@127.0.0.1:{ports.bolt}"}
    page = f"http://127.0.0.1:{ports.http}/browser/?{urlencode(login, safe=':/@')}"
    prefilled = f"{page}&cmd=edit&arg={quote(query, safe='')}"
    return prefilled if len(prefilled) <= _LONGEST_ADDRESS else page
