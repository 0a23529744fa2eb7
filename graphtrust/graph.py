"""A connection to Neo4j, and the data sets in it."""

import re
from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

import polars as pl

from graphtrust.credentials import Credentials
from graphtrust.dataset import Dataset
from graphtrust.errors import UsageError
from graphtrust.server.local import LocalServer
from graphtrust.store import catalog
from graphtrust.store.database import Database
from graphtrust.store.difference import Replacing
from graphtrust.store.reader import Reader
from graphtrust.verbs import backup
from graphtrust.verbs import query as queries
from graphtrust.verbs.arguments import ReadArguments, Types

if TYPE_CHECKING:
    from graphtrust.readers import Source
    from graphtrust.verbs.browse import View


def connect(
    uri: str | None = None,
    *,
    username: str | None = None,
    password: str | None = None,
    database: str | None = None,
) -> "Graph":
    """Connect to the server at `uri` or NEO4J_URI, or else to the local one, which starts itself.

    >>> with graphtrust.connect() as graph:
    ...     print(graph.datasets())
    """
    graph = Graph(Credentials.of_own_server(uri, username, password, database))
    graph.ping()
    return graph


class Graph:
    """The data sets in one Neo4j database. Close it, or use it in a `with` block."""

    def __init__(self, own_server: Credentials | None) -> None:
        self.own_server = own_server  # None for the local server
        self._local = LocalServer()
        self._database = Database(
            lambda: own_server or self._local.start(),
            self._local.has_ended,
            self._local.halt_if_stricken,
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Close the connection. The local server runs on until `graphtrust db stop`."""
        self._database.close()

    def ping(self) -> None:
        """Raise DatabaseError unless the server answers and takes the login."""
        self._database.read("catalog.ping")

    def load(
        self,
        dataset: str,
        *sources: "Source",
        types: Types | None = None,
        gold: "Source | None" = None,
        replace: bool = False,
        replace_providers: bool = False,
        **reading: Unpack[ReadArguments],
    ) -> Dataset:
        """Add files, frames or a networkx graph to a data set, which need not exist.

        `types` is a value type for all attributes, or one for each. `gold` is only for scoring.
        `replace` also removes the claims, ratings or links that the input lacks, and
        `replace_providers` does so for the providers that it names. Neither touches answers.

        >>> prices = graph.load("prices", "offers.xlsx", known="corrections.csv")
        >>> print(prices.loaded)
        """
        from graphtrust.verbs.load import read_and_load

        if not (re.fullmatch(r"\S(.{0,98}\S)?", dataset) and dataset.isprintable()):
            raise UsageError("A data set's name is 1 to 100 characters, with no space around them.")
        if replace and replace_providers:
            raise UsageError("Give --replace or --replace-providers, not both.")
        if not sources and gold is None and reading.get("known") is None:
            raise UsageError(f"Nothing to load into {dataset!r}. Give a file, --gold or --known.")
        replacing: Replacing = "all" if replace else "providers" if replace_providers else None
        summary = read_and_load(self._database, dataset, sources, gold, types, replacing, reading)
        return Dataset(self._database, dataset, summary)

    def dataset(self, name: str) -> Dataset:
        """Return a data set that was loaded before.

        >>> graph.dataset("books").facts()
        """
        catalog.state_of(Reader(self._database, name))
        return Dataset(self._database, name)

    def datasets(self) -> pl.DataFrame:
        """Return each data set's status and size, and how its runs stand.

        >>> graph.datasets()
        """
        return catalog.overview(self._database)

    def query(
        self, query: str, parameters: Mapping[str, Any] | None = None, *, write: bool = False
    ) -> pl.DataFrame:
        """Run Cypher, or a cookbook query by its name. It can write only if `write` is set.

        >>> graph.query("MATCH (p:Provider {dataset: $name}) RETURN p.name", {"name": "books"})
        >>> graph.query("most-disputed", {"dataset": "books"})
        """
        return queries.run(self._database, query, parameters or {}, write=write)

    def browse(
        self,
        dataset: str,
        *,
        object: str | None = None,
        provider: str | None = None,
        user: str | None = None,
    ) -> "View":
        """Return a telling query for Neo4j Browser and, on the local server, its address.

        >>> graph.browse("books", provider="A1Books").url
        """
        from graphtrust.verbs.browse import view

        ports = None if self.own_server else self._local.ports()
        with catalog.reading(self._database, dataset) as (reader, state):
            return view(reader, state, ports, object=object, provider=provider, user=user)

    def back_up(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Write the local server's whole database to one file. The server pauses meanwhile.

        >>> graph.back_up("graphtrust.dump")
        """
        backup.back_up(self._local_server(), self._database, Path(path), overwrite)

    def restore(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        """Put a backup in place of the local database, which must be empty unless `overwrite`.

        >>> graph.restore("graphtrust.dump")
        """
        backup.restore(self._local_server(), self._database, Path(path), overwrite)

    def _local_server(self) -> LocalServer:
        if self.own_server:
            raise UsageError(
                "Backups are of the local server, and NEO4J_URI names another. "
                "Unset it, or use that server's own neo4j-admin."
            )
        return self._local
