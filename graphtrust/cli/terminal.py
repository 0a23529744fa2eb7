"""Messages and progress, on stderr. Users' text is never markup or a control code."""

import logging
import shlex
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial

from rich.console import Console, RenderableType
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from graphtrust import progress
from graphtrust.text import printable

_QUIET_SECONDS = 0.7

_stderr = Console(stderr=True, markup=False, emoji=False, highlight=False, soft_wrap=True)


def say(message: object, style: str | None = None) -> None:
    _stderr.print(printable(str(message), keep="\n"), style=style)


def suggest(*words: str) -> None:
    """Name the natural next command."""
    say(f"Next: {shlex.join(['graphtrust', *words])}", "cyan")


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage(), "yellow" if record.levelno >= logging.WARNING else None)


class _Bars(Progress):
    """Shows only the steps that have turned out to be slow."""

    def get_renderables(self) -> Iterable[RenderableType]:
        slow = [task for task in self.tasks if (task.elapsed or 0) > _QUIET_SECONDS]
        if slow:
            yield self.make_tasks_table(slow)

    @contextmanager
    def watch(self, label: str, total: float | None) -> Iterator[progress.Advance]:
        task = self.add_task(printable(label), total=total)
        self.start()
        try:
            yield partial(self.advance, task)
        finally:
            self.remove_task(task)
            if not self.tasks:
                self.stop()


@contextmanager
def attended() -> Iterator[None]:
    """Show the library's notices and, on a terminal, its progress."""
    logger, handler = logging.getLogger("graphtrust"), _Notices()
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    # The driver logs what it then raises, and we explain what it raises.
    logging.getLogger("neo4j").addHandler(logging.NullHandler())
    label = TextColumn("{task.description}", markup=False)
    bars = _Bars(
        label,
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        console=_stderr,
        transient=True,
        redirect_stdout=False,
        disable=not sys.stderr.isatty(),
    )
    try:
        with progress.watched_by(bars.watch):
            yield
    finally:
        logger.removeHandler(handler)
