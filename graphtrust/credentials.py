"""Where a Neo4j server is, and how to log in to it."""

import os
import re
from dataclasses import dataclass, field
from typing import Self

from graphtrust.errors import UsageError

_ADDRESS = re.compile(
    r"(bolt|neo4j)(\+s|\+ssc)?://([\w.-]+|\[[\w:.%]+\])(:(?P<port>[0-9]{1,5}))?/?(\?[^@\s]*)?"
)


@dataclass(frozen=True)
class Credentials:
    uri: str
    username: str = "neo4j"
    password: str = field(default="", repr=False)
    database: str | None = None  # None: the server's default

    def __post_init__(self) -> None:
        # The address is shown in messages, so it may not hold a secret.
        found = _ADDRESS.fullmatch(self.uri)
        if not found or int(found["port"] or 0) > 65_535:
            raise UsageError(
                "NEO4J_URI must look like neo4j://host:7687 or neo4j+s://host, with no login in "
                "it. Put the login in NEO4J_USERNAME and NEO4J_PASSWORD."
            )

    @classmethod
    def of_own_server(
        cls,
        uri: str | None = None,
        username: str | None = None,
        password: str | None = None,
        database: str | None = None,
    ) -> Self | None:
        """Return the user's own server, if they name one. The environment fills in the gaps."""
        uri = uri or os.environ.get("NEO4J_URI")
        if not uri:
            return None
        return cls(
            uri.strip(),
            username or os.environ.get("NEO4J_USERNAME") or "neo4j",
            password or os.environ.get("NEO4J_PASSWORD", ""),
            database or os.environ.get("NEO4J_DATABASE") or None,
        )
