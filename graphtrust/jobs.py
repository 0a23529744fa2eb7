"""Independent jobs, on this machine's threads or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TypeVar

import joblib

from graphtrust.errors import UsageError

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


def run_all(function: Callable[[Job], Outcome], jobs: Iterable[Job]) -> list[Outcome]:
    """Apply `function` to each job, in parallel, and return the outcomes in order.

    A job may run in another process, so it must be picklable and change nothing that it is given.
    """
    parallel = joblib.Parallel(n_jobs=-1, prefer="threads")
    return list(parallel(joblib.delayed(function)(job) for job in jobs))


def in_turn() -> AbstractContextManager[object]:
    """Keep the block's jobs off threads, where small ones would only fight for the interpreter."""
    backend, _ = joblib.parallel.get_active_backend(prefer="threads")
    on_threads = isinstance(backend, joblib.parallel.ThreadingBackend)
    return joblib.parallel_config(backend="sequential") if on_threads else nullcontext()


@contextmanager
def scheduled_on(address: str | None) -> Iterator[None]:
    """Send the block's jobs to the Dask scheduler at `address`, if there is one."""
    if address is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise UsageError("--scheduler needs Dask: install graphtrust's `dask` extra.") from None
    try:
        client = Client(address, timeout=5)  # type: ignore[no-untyped-call]
    except (OSError, ValueError):
        raise UsageError(f"No Dask scheduler answers at {address}.") from None
    with client, joblib.parallel_config(backend="dask"):
        yield
