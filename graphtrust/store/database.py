"""The one owner of the Neo4j driver: sessions, transactions, and errors in plain words."""

import random
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import RLock
from typing import Any, TypeVar

import neo4j
from neo4j import exceptions

from graphtrust.credentials import Credentials
from graphtrust.errors import DatabaseError
from graphtrust.store.statements import statement

Part = TypeVar("Part")
Outcome = TypeVar("Outcome")
Transaction = neo4j.Transaction

_CONNECT_SECONDS = 5
_DEADLOCK_RETRIES = 50
_THREADS = 4
_NO_HEAP = ("Java heap space", "GC overhead limit")


class Database:
    """A connection to one Neo4j database, opened when needed. Safe to share between threads.

    Once the server `has_ended`, and no session is left on it, it is located anew.
    """

    def __init__(
        self,
        locate: Callable[[], Credentials],
        has_ended: Callable[[], bool],
        after_failure: Callable[[DatabaseError], None],
    ) -> None:
        self._locate, self._has_ended, self._after_failure = locate, has_ended, after_failure
        self._guard = RLock()
        self._open: tuple[Credentials, neo4j.Driver] | None = None
        self._sessions = 0

    def close(self) -> None:
        with self._guard:
            if self._open:
                self._open[1].close()
            self._open = None

    @contextmanager
    def _connection(self) -> Iterator[tuple[Credentials, neo4j.Driver]]:
        with self._guard:
            if not self._sessions and self._has_ended():
                self.close()
            connection = self._open = self._open or _connect(self._locate())
            self._sessions += 1
        try:
            yield connection
        except DatabaseError as error:
            self._after_failure(error)
            raise
        finally:
            with self._guard:
                self._sessions -= 1

    @contextmanager
    def session(self, *, write: bool) -> Iterator[neo4j.Session]:
        """Open a session that a cluster can route, and that sees all that we have written."""
        with (
            self._connection() as (login, driver),
            _explained(login),
            driver.session(
                database=login.database,
                default_access_mode=neo4j.WRITE_ACCESS if write else neo4j.READ_ACCESS,
                bookmark_manager=driver.execute_query_bookmark_manager,
                fetch_size=-1,
            ) as session,
        ):
            yield session

    def read(self, name: str, /, **parameters: Any) -> list[neo4j.Record]:
        """Run the named statement as a read."""
        with self.session(write=False) as session:
            return list(session.run(statement(name), parameters))

    def transact(self, work: Callable[[Transaction], Outcome], **metadata: str) -> Outcome:
        """Do `work` in one write transaction, which SHOW TRANSACTIONS lists with `metadata`.

        Only a deadlock is tried again, since it is sure to have been rolled back. The driver's
        own retries would carry on after a lost connection, when the data set's lock is lost too.
        """
        deadlocks = 0
        with self.session(write=True) as session:
            while True:
                try:
                    with session.begin_transaction(metadata) as transaction:
                        return work(transaction)
                except exceptions.TransientError as error:
                    deadlocks += 1
                    if "Deadlock" not in error.code or deadlocks > _DEADLOCK_RETRIES:
                        raise
                    time.sleep(random.uniform(0, 0.05 * deadlocks))


def _connect(login: Credentials) -> tuple[Credentials, neo4j.Driver]:
    with _explained(login):
        return login, neo4j.GraphDatabase.driver(
            login.uri,
            auth=(login.username, login.password),
            connection_timeout=_CONNECT_SECONDS,
            connection_acquisition_timeout=2 * _CONNECT_SECONDS,
            liveness_check_timeout=_CONNECT_SECONDS,
            notifications_min_severity="OFF",
            telemetry_disabled=True,
        )


@contextmanager
def _explained(login: Credentials) -> Iterator[None]:
    where = f"Neo4j at {login.uri}"
    try:
        yield
    except exceptions.Neo4jError as error:
        raise DatabaseError(f"{where} {_refusal(error)}") from error
    except exceptions.ConfigurationError as error:
        raise DatabaseError(f"Cannot use {where}: {error}") from error
    except exceptions.DriverError as error:
        tls = (
            "offers TLS with a certificate that is trusted here"
            if "+" in login.uri
            else "needs no TLS"
        )
        raise DatabaseError(
            f"{where} does not answer. Check the address, and that the server runs and {tls}."
        ) from error


def _refusal(error: exceptions.Neo4jError) -> str:
    if error.code.endswith(("Unauthorized", "AuthenticationRateLimit")):
        return "refused the login. Check NEO4J_USERNAME and NEO4J_PASSWORD."
    # Where Java runs out before Neo4j's own count does, only the message tells.
    if "OutOfMemory" in error.code or error.message.startswith(_NO_HEAP):
        return (
            "ran out of memory. Give it more heap (for the local server: `graphtrust db stop`, "
            "then set GRAPHTRUST_HEAP=4g) and run the command again."
        )
    if error.code.startswith("Neo.DatabaseError") or error.code.endswith("DatabaseUnavailable"):
        return (
            f"failed: {error.message}\nA full disk is the usual cause. Free some space, restart "
            "the server (`graphtrust db stop`, if it is the local one) and run the command again."
        )
    return f"refused: {error.message}"


def run(transaction: Transaction, name: str, /, **parameters: Any) -> list[neo4j.Record]:
    """Run the named statement in an open transaction."""
    return list(transaction.run(statement(name), parameters))


def overlapped(function: Callable[[Part], Outcome], parts: Iterable[Part]) -> Iterator[Outcome]:
    """Like `map`, on a few threads, so that the server works while Python packs the next part."""
    pool = ThreadPoolExecutor(_THREADS)
    try:
        yield from pool.map(function, parts)
    finally:
        pool.shutdown(cancel_futures=True)
