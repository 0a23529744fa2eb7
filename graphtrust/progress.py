"""How long work tells a watcher how far it is. Silent unless someone watches."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

Advance = Callable[[float], None]
Watcher = Callable[[str, float | None], AbstractContextManager[Advance]]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def step(label: str, total: float | None = None) -> AbstractContextManager[Advance]:
    """Announce a piece of work. Call what the block is given with each amount done."""
    watcher = _watcher.get()
    return watcher(label, total) if watcher else nullcontext(lambda _amount: None)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    """Send the steps that this thread announces within the block to `watcher`."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)
