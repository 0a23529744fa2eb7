"""The data sets in a database, and the statuses that keep half results from being shown."""

import logging
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress

import polars as pl

from graphtrust.errors import NotFoundError, StateError
from graphtrust.store.database import Database
from graphtrust.store.reader import Reader
from graphtrust.store.state import COMMANDS, FORMAT_VERSION, Kind, Run, State
from graphtrust.store.writer import Writer

logger = logging.getLogger(__name__)

_SIZES = ("providers", "objects", "claims", "users", "ratings", "links")


def names(database: Database) -> list[str]:
    return [name for [name] in database.read("catalog.names")]


def is_empty(database: Database) -> bool:
    return bool(database.read("catalog.is_empty")[0][0])


def state_if_any(reader: Reader) -> State | None:
    records = reader.read("catalog.state")
    return State.from_record(*records[0]) if records else None


def state_of(reader: Reader) -> State:
    if state := state_if_any(reader):
        return state
    others = ", ".join(names(reader.database))
    mend = f"There are: {others}." if others else "Make one with `graphtrust load`."
    raise NotFoundError(f"There is no data set {reader.dataset!r}. {mend}")


def states(database: Database) -> dict[str, State]:
    """Return the state of every data set whose format this release knows."""
    found = {}
    for name in names(database):
        with suppress(StateError, NotFoundError):
            found[name] = state_of(Reader(database, name))
    return found


def overview(database: Database) -> pl.DataFrame:
    """Return a row per data set: its status, its size, and how its runs stand."""
    rows: list[dict[str, object]] = []
    readable = states(database)
    for name in names(database):
        reader = Reader(database, name)
        if (state := readable.get(name)) is None:
            rows.append({"dataset": name, "status": "newer format"})
            continue
        status = "incomplete" if state.status == "ready" and state.unfinished else state.status
        runs = {str(kind): state.run_status(kind) for kind in COMMANDS}
        rows.append({"dataset": name, "status": status, **reader.read("catalog.size")[0], **runs})
    schema = dict.fromkeys(("dataset", "status", *_SIZES, *COMMANDS), pl.String())
    return pl.DataFrame(rows, schema=schema | dict.fromkeys(_SIZES, pl.Int64()))


def ready_state(reader: Reader) -> State:
    """Return the state of a data set whose evidence can be used."""
    state = state_of(reader)
    state.require("ready")
    if state.unfinished:
        logger.warning(
            "Only part of this is in %r, because its load was cut short. Load it again: %s",
            state.name,
            ", ".join(state.unfinished),
        )
    return state


@contextmanager
def reading(
    database: Database, dataset: str, *needed: Kind, shown: Collection[Kind] = ()
) -> Iterator[tuple[Reader, State]]:
    """Read evidence, the `needed` results and any that are `shown`. Refuse what is half there.

    Readers take no lock. They fail instead if a writer came by while they read.
    """
    reader = Reader(database, dataset)
    state = ready_state(reader)
    kinds = [*needed, *shown]
    for kind in [*needed, *(kind for kind in shown if kind in state.runs)]:
        if state.finished_run(kind).revision != state.revision:
            logger.warning(
                "These results are out of date: the evidence has changed since. "
                "Run `graphtrust %s` again.",
                COMMANDS[kind],
            )
    try:
        yield reader, state
    except Exception:
        _require_unchanged(reader, state, kinds)
        raise
    _require_unchanged(reader, state, kinds)


def _require_unchanged(reader: Reader, before: State, kinds: Collection[Kind]) -> None:
    now = state_of(reader)
    same_evidence = (now.created, now.revision) == (before.created, before.revision)
    if not same_evidence or any(now.runs.get(kind) != before.runs.get(kind) for kind in kinds):
        raise StateError(f"Data set {before.name!r} changed while it was being read. Try again.")


def require_free_name(reader: Reader) -> None:
    """Refuse to make a data set that would take in someone else's nodes."""
    if reader.read("catalog.name_is_taken")[0][0]:
        raise StateError(
            f"This database has nodes with dataset = {reader.dataset!r} that graphtrust did not "
            "write. Choose another name."
        )


@contextmanager
def loading(
    writer: Writer,
    outdated: Collection[Kind],
    origins: Sequence[tuple[str, str]],
    replaced: Collection[str],
) -> Iterator[None]:
    """Mark the data set as half loaded, and the `outdated` runs as such.

    `origins` are the input's kinds of row, each with its source. An earlier load that died stays
    on record until its sources are loaded again, or its kind of row is `replaced`.
    """
    state = state_if_any(writer)
    earlier = [each.partition(" from ")[::2] for each in state.unfinished] if state else []
    sources = {source for _, source in origins}
    left = [
        (kind, source) for kind, source in earlier if not (source in sources or kind in replaced)
    ]

    def record(entries: Sequence[tuple[str, str]]) -> list[str]:
        return [" from ".join(entry) for entry in dict.fromkeys(entries)]

    begin_change(writer, "loading", outdated, record([*earlier, *origins]))
    yield
    writer.write("catalog.end_change", unfinished=record(left))


def begin_change(
    writer: Writer, status: str, kinds: Collection[Kind], unfinished: list[str]
) -> None:
    writer.write(
        "catalog.begin_change",
        format_version=FORMAT_VERSION,
        status=status,
        kinds=list(kinds),
        unfinished=unfinished,
    )


@contextmanager
def recording(writer: Writer, record: Run) -> Iterator[None]:
    """Replace the run of this kind, marked as half written until the block ends."""
    writer.write("catalog.begin_run", kind=record.kind, properties=record.properties())
    yield
    writer.write("catalog.end_run", kind=record.kind)
