"""The load verb: read, then lock, type and write."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from graphtrust import progress, readers
from graphtrust.evidence import Batch
from graphtrust.readers import Source
from graphtrust.store import claims, lock
from graphtrust.store.database import Database
from graphtrust.store.difference import Replacing
from graphtrust.store.load import load
from graphtrust.store.summary import LoadSummary
from graphtrust.verbs.arguments import ReadArguments, Types, types_by_attribute


def read_and_load(
    database: Database,
    dataset: str,
    sources: Sequence[Source],
    gold: Source | None,
    types: Types | None,
    replacing: Replacing,
    reading: ReadArguments,
) -> LoadSummary:
    # The database is not touched yet, so a bad file is refused without waiting for a server.
    with progress.step("Reading"):
        tables = readers.read(sources, gold=gold, **reading)
    with lock.writing(database, dataset) as writer:
        settled = () if replacing == "all" and tables.has_claims else claims.attributes(writer)
        with progress.step("Checking values"):
            batch = tables.typed(types_by_attribute(types), settled)
        del tables
        origins = _origins(batch, sources, gold, reading.get("known"))
        return load(writer, batch, origins, replacing, readers.reread)


def _origins(
    batch: Batch, sources: Sequence[Source], gold: Source | None, known: Source | None
) -> list[tuple[str, str]]:
    """Name each kind of row and where it came from, so that a repeat of this load is known."""
    given = {"claims": sources, "ratings": sources, "links": sources}
    given |= {"gold": [gold], "known": [known]}
    origins = []
    for kind, own in given.items():
        if (rows := getattr(batch, kind)) is None:
            continue
        for source in own:
            if isinstance(source, str | PathLike) and Path(source).exists():
                # A folder's name need not be valid text.
                path = bytes(Path(source).resolve()).decode(errors="backslashreplace")
                origins.append((kind, path))
            else:
                digest = int(rows.hash_rows().sum()) % 16**8
                origins.append((kind, f"a frame or stream of {len(rows):,} rows ({digest:08x})"))
    return list(dict.fromkeys(origins))
