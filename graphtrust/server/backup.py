"""The local server's whole database, to and from one file."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from graphtrust import progress
from graphtrust.files import written_whole
from graphtrust.server.local import LocalServer


def back_up(server: LocalServer, path: Path) -> None:
    """Dump the database to `path`. The server pauses meanwhile."""
    with written_whole(path) as draft, server.exclusively():
        server.start()  # After a crash, only a start makes the files fit to dump.
        with _paused(server), progress.step("Backing up"), draft.open("wb") as dump:
            server.home.admin("database", "dump", "neo4j", "--to-stdout", stdout=dump)


def restore(server: LocalServer, path: Path) -> None:
    """Replace the database with the dump at `path`, once that has proved whole."""
    trial = replace(server.home, path=server.root / "restoring")
    with path.open("rb") as dump, server.exclusively():
        shutil.rmtree(trial.path, ignore_errors=True)
        try:
            password = server.start().password
            with progress.step("Restoring"):
                trial.prepare(password)
                trial.admin("database", "load", "neo4j", "--from-stdin", stdin=dump)
            with _paused(server):
                server.home.data.rename(trial.path / "replaced")
                trial.data.rename(server.home.data)
        finally:
            shutil.rmtree(trial.path, ignore_errors=True)


@contextmanager
def _paused(server: LocalServer) -> Iterator[None]:
    server.stop()
    try:
        yield
    finally:
        server.start()
