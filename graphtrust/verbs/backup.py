"""The backup verbs: what must hold before the local server is paused, or its data replaced."""

from contextlib import suppress
from pathlib import Path

from graphtrust.errors import DatabaseError, UsageError
from graphtrust.server import backup
from graphtrust.server.local import LocalServer
from graphtrust.store import catalog, lock
from graphtrust.store.database import Database


def back_up(server: LocalServer, database: Database, path: Path, overwrite: bool) -> None:
    if path.exists() and not overwrite:
        raise UsageError(f"{path} exists. Name another file, or add --overwrite.")
    with server.exclusively():
        _require_idle(server, database)
        backup.back_up(server, path)


def restore(server: LocalServer, database: Database, path: Path, overwrite: bool) -> None:
    with server.exclusively():
        _require_idle(server, database)
        if not overwrite and server.home.has_database and not catalog.is_empty(database):
            raise UsageError(
                "The local database holds data that a restore would erase. "
                "Add --overwrite if you mean that, or restore into another GRAPHTRUST_HOME."
            )
        with backup.restored(server, path):
            database.read("catalog.ping")


def _require_idle(server: LocalServer, database: Database) -> None:
    with suppress(DatabaseError):  # Nobody writes to a database that does not answer.
        if server.process() and (busy := lock.being_written(database)):
            raise UsageError(f"Data set {busy[0]!r} is being written. Try again afterwards.")
