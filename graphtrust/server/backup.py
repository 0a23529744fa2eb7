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
    """Dump the database to `path`, for its owner's eyes only. The server pauses meanwhile."""
    with written_whole(path, mode=0o600) as draft, server.exclusively():
        server.start()  # After a crash, only a start makes the files fit to dump.
        server.stop()
        try:
            with progress.step("Backing up"), draft.open("wb") as dump:
                server.home.admin("database", "dump", "neo4j", "--to-stdout", stdout=dump)
        finally:
            server.start()


@contextmanager
def restored(server: LocalServer, path: Path) -> Iterator[None]:
    """Put the dump at `path` in place of the database, which need not be sound.

    The old data comes back unless the block, which should try the new, ends well.
    """
    home = server.home
    trial, old = replace(home, path=server.root / "restoring"), server.root / "replaced"
    with path.open("rb") as dump, server.exclusively():
        shutil.rmtree(trial.path, ignore_errors=True)
        try:
            with progress.step("Restoring"):
                trial.prepare(home.password if home.has_password else None)
                trial.admin("database", "load", "neo4j", "--from-stdin", stdin=dump)
            server.stop()
            home.data.mkdir(parents=True, exist_ok=True)
            if old.exists():  # Left by a restore that was killed. It must not pass for our data.
                shutil.rmtree(old)
            try:
                home.data.rename(old)
                trial.data.rename(home.data)
                yield
            except BaseException:
                if old.exists():
                    server.stop()
                    shutil.rmtree(home.data, ignore_errors=True)
                    old.rename(home.data)
                raise
            shutil.rmtree(old)
        finally:
            shutil.rmtree(trial.path, ignore_errors=True)
