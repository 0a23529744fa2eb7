"""The local Neo4j process: find it, start it, stop it."""

import logging
import shutil
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import FileLock

from graphtrust import progress
from graphtrust.credentials import Credentials
from graphtrust.errors import DatabaseError
from graphtrust.server.home import Home, Ports, cause_in, default_root
from graphtrust.server.install import NEO4J, Release

logger = logging.getLogger(__name__)

# Recovery after a crash, or the last checkpoint after a large load, can take minutes.
_PATIENCE_SECONDS = 600
_FULL_DISK_BYTES = 2**24
_PANIC = "failed: The database has encountered a critical error"


class LocalServer:
    """The one server of a GRAPHTRUST_HOME. It outlives the program that starts it."""

    def __init__(self, root: Path | None = None, release: Release = NEO4J) -> None:
        self.root = (root or default_root()).expanduser().resolve()
        self.home = Home(self.root / "neo4j", release)
        self._lock = FileLock(self.root / "server.lock", is_singleton=True)
        self._home_argument = f"--home-dir={self.home.path}"
        self._started: psutil.Process | None = None

    def exclusively(self) -> FileLock:
        """Return the lock that keeps others from starting or stopping this server."""
        self.root.mkdir(parents=True, exist_ok=True)
        return self._lock

    def process(self) -> psutil.Process | None:
        """Return the running server, known by its owner and its command line.

        There is no pid file to go stale, and a listening port alone proves nothing.
        """
        me = psutil.Process().username()
        for process in psutil.process_iter():
            with suppress(psutil.Error):
                if (
                    process.name().startswith("java")
                    and self._home_argument in process.cmdline()
                    and process.username() == me
                ):
                    return process
        return None

    def start(self) -> Credentials:
        """Start the server unless it runs already, and return how to reach it."""
        with self.exclusively():
            torn_before = self.home.torn_logs
            process = self.process() or self._launch()
            if not self.home.data.exists():
                raise DatabaseError(
                    f"The local server still runs, but {self.home.path} was removed. "
                    "Run `graphtrust db stop`, then try again."
                )
            self._await_ports(process)
            self.home.finish_databases()
            self._started = process
            for kept in self.home.torn_logs - torn_before:
                logger.warning(
                    "Neo4j's log was torn, as a full disk leaves it, and now ends at the tear. "
                    "Repeat the last command that wrote. What was cut off is in %s",
                    kept,
                )
            return Credentials(
                f"bolt://127.0.0.1:{self.home.ports.bolt}", "neo4j", self.home.password, "neo4j"
            )

    def has_ended(self) -> bool:
        """Return whether the process that `start` last found is gone, and its ports anyone's."""
        return self._started is not None and not _alive(self._started)

    def halt_if_stricken(self, failure: DatabaseError) -> None:
        """Kill the process that `start` last found, if its disk is full or it has panicked.

        Stopped cleanly once there is room, Neo4j would write its failed buffer to the log a second
        time, and might never read that log again. A kill leaves only an unfinished transaction.
        """
        if self._started is None:
            return
        is_full = shutil.disk_usage(self.root).free < _FULL_DISK_BYTES
        if is_full or _PANIC in str(failure):
            self._end(self._started, psutil.Process.kill)
            raise DatabaseError(
                f"The disk that holds {self.root} is full. Free some space, and try again."
                if is_full
                else "Neo4j had failed, as after a full disk, and has been stopped. Try again."
            ) from failure

    def ports(self) -> Ports:
        """Start the server unless it runs already, and return its ports."""
        self.start()
        return self.home.ports

    def stop(self) -> bool:
        """Stop the server cleanly, and return whether it was running."""
        with self.exclusively():
            process = self.process()
            if process is None:
                return False
            with progress.step("Stopping Neo4j"):
                self._end(process, psutil.Process.terminate)
            return True

    def _end(self, process: psutil.Process, signal: Callable[[psutil.Process], None]) -> None:
        with suppress(psutil.NoSuchProcess):
            signal(process)
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while _alive(process):
            self._pause(deadline, "stop")

    def _launch(self) -> psutil.Process:
        with progress.step("Preparing Neo4j"):
            self.home.prepare()
            self.home.begin_databases()
        command = [
            *self.home.java_command(),
            self.home.release.main_class,
            self._home_argument,
            f"--config-dir={self.home.path / 'conf'}",
            "--console-mode",
        ]
        with self.home.log.open("wb") as log:
            # Its own session (on Windows, its own group) keeps the user's Ctrl-C from it.
            return psutil.Popen(
                command,
                cwd=self.home.path,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )

    def _await_ports(self, process: psutil.Process) -> None:
        """Wait until that very process listens on our ports."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        with progress.step("Starting Neo4j"):
            while not _listening_ports(process).issuperset(self.home.ports):
                if not _alive(process):
                    cause = cause_in(self.home.log.read_text(errors="replace"))
                    raise DatabaseError(f"Neo4j did not start: {cause}\nSee {self.home.log}")
                self._pause(deadline, "start")

    def _pause(self, deadline: float, awaited: str) -> None:
        if time.monotonic() > deadline:
            raise DatabaseError(f"Neo4j is taking too long to {awaited}. See {self.home.log}")
        time.sleep(0.1)


def _alive(process: psutil.Process) -> bool:
    try:
        # A leader that has ended shows as a zombie while its threads still hold files and ports.
        ended = process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
        return process.is_running() and not ended
    except psutil.NoSuchProcess:
        return False


def _listening_ports(process: psutil.Process) -> set[int]:
    try:
        sockets = process.net_connections("tcp")
    except psutil.Error:
        return set()
    return {each.laddr.port for each in sockets if each.status == psutil.CONN_LISTEN}
