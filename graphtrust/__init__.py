"""Find which conflicting claims are true, and who trusts whom, on Neo4j.

>>> with graphtrust.connect() as graph:
...     books = graph.load("books", "book.txt", format="books")
...     books.find_facts()
...     books.facts()

`find_facts` and `infer_trust` do the same on frames, with no database.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from graphtrust.errors import (
    DatabaseError,
    GraphtrustError,
    InputError,
    NotFoundError,
    StateError,
    UsageError,
)
from graphtrust.version import __version__

__all__ = [
    "DatabaseError",
    "Dataset",
    "FactResult",
    "Graph",
    "GraphtrustError",
    "InputError",
    "LocalServer",
    "NotFoundError",
    "StateError",
    "TrustResult",
    "UsageError",
    "__version__",
    "connect",
    "find_facts",
    "infer_trust",
    "scheduled_on",
]

if TYPE_CHECKING:
    from graphtrust.dataset import Dataset
    from graphtrust.facts.result import FactResult
    from graphtrust.graph import Graph, connect
    from graphtrust.jobs import scheduled_on
    from graphtrust.memory import find_facts, infer_trust
    from graphtrust.server.local import LocalServer
    from graphtrust.trust.result import TrustResult
else:
    # Imported on first use, so that the command line starts at once.
    _MODULES = {
        "Dataset": "dataset",
        "FactResult": "facts.result",
        "Graph": "graph",
        "LocalServer": "server.local",
        "TrustResult": "trust.result",
        "connect": "graph",
        "find_facts": "memory",
        "infer_trust": "memory",
        "scheduled_on": "jobs",
    }

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'graphtrust' has no attribute {name!r}")
        return getattr(import_module(f"graphtrust.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
