"""Time a command as a process, on a server of the benchmark's own."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from graphtrust.server.local import LocalServer

MILLION = 1_000_000
# Reports the peak memory of the command alone, and not of the process that started it.
MEASURED = """
import atexit, sys
def report():
    print(next(line for line in open('/proc/self/status') if 'VmHWM' in line), file=sys.stderr)
atexit.register(report)
from graphtrust.cli.main import main
main()
"""


class Cost(NamedTuple):
    seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.gigabytes:.2f} GB"


def command(*arguments: object) -> Cost:
    start = time.perf_counter()
    words = [sys.executable, "-c", MEASURED, *map(str, arguments)]
    ended = subprocess.run(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    if ended.returncode:
        raise RuntimeError(ended.stderr)
    return Cost(time.perf_counter() - start, int(ended.stderr.split()[-2]) * 1024 / 1e9)


def seconds(run: Callable[[], object]) -> float:
    start = time.perf_counter()
    run()
    return time.perf_counter() - start


@contextmanager
def own_server() -> Iterator[Path]:
    """Start a local server in an empty home, and yield that folder."""
    os.environ.pop("NEO4J_URI", None)
    with tempfile.TemporaryDirectory() as folder:
        os.environ["GRAPHTRUST_HOME"] = folder
        try:
            command("db", "start")
            yield Path(folder)
        finally:
            LocalServer().stop()
