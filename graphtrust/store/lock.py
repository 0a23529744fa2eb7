"""One writer to a data set."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from graphtrust.store.database import Database, run
from graphtrust.store.schema import ensure_schema
from graphtrust.store.writer import Writer

logger = logging.getLogger(__name__)


def being_written(database: Database) -> list[str]:
    return [name for [name] in database.read("catalog.writers")]


@contextmanager
def writing(database: Database, dataset: str) -> Iterator[Writer]:
    """Hold the data set's lock, waiting for it if need be. It ends with the connection."""
    ensure_schema(database)
    notice = threading.Timer(
        1.5, logger.warning, ["Waiting for another writer of %r to finish.", dataset]
    )
    with database.session(write=True) as session:
        lock = session.begin_transaction(metadata={"graphtrust_lock": dataset}, timeout=0)
        notice.start()
        try:
            run(lock, "catalog.lock", dataset=dataset)
            _await_last_edits(database, dataset)
        except KeyboardInterrupt:
            lock.cancel()  # A rollback would wait for the other writer too.
            raise
        finally:
            notice.cancel()
        yield Writer(database, dataset, lock)


def _await_last_edits(database: Database, dataset: str) -> None:
    """A writer that is killed loses its lock at once, while its last commits are still landing.

    Asked as a write, this goes to a cluster's leader, whose bookmark then lets our reads see them.
    """
    while database.transact(lambda tx: run(tx, "catalog.edits", dataset=dataset)):
        time.sleep(0.1)
