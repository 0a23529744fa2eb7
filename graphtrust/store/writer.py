"""Writing to one data set in batches, while holding its lock."""

from collections.abc import Callable, Sequence
from threading import Lock
from typing import Any, TypeVar

import polars as pl

from graphtrust import progress
from graphtrust.store.database import Database, Transaction, overlapped, run
from graphtrust.store.elements import Edit
from graphtrust.store.reader import PAGE, Reader, id_series, pages

Part = TypeVar("Part")
Outcome = TypeVar("Outcome")

# A transaction holds about 800 bytes of heap for each new edge, and more while it commits.
# Four of this size at once fit a heap of 256 MB.
BATCH = 8_000


class Writer(Reader):
    """Made only by `lock.writing`, which owns the lock."""

    def __init__(self, database: Database, dataset: str, lock: Transaction) -> None:
        super().__init__(database, dataset)
        self._lock = lock
        self._lock_in_use = Lock()

    def edit(self, work: Callable[[Edit], Outcome]) -> Outcome:
        """Do `work` in one transaction, which commits only if the lock is still ours."""

        def locked_work(transaction: Transaction) -> Outcome:
            outcome = work(Edit(transaction, self.dataset))
            with self._lock_in_use:
                run(self._lock, "catalog.ping")
            return outcome

        return self.database.transact(locked_work, graphtrust_edit=self.dataset)

    def write(self, name: str, /, **parameters: Any) -> list[Any]:
        return self.edit(lambda edit: edit.run(name, **parameters))

    def edit_each(
        self, label: str, work: Callable[[Edit, Part], Outcome], parts: Sequence[Part]
    ) -> list[Outcome]:
        """Do `work` on each part in a transaction of its own, several at a time."""
        outcomes = []
        with progress.step(label, len(parts)) as advance:
            for outcome in overlapped(lambda part: self.edit(lambda e: work(e, part)), parts):
                outcomes.append(outcome)
                advance(1)
        return outcomes

    def edit_rows(
        self, label: str, work: Callable[[Edit, pl.DataFrame], Outcome], rows: pl.DataFrame
    ) -> list[Outcome]:
        return self.edit_each(label, work, list(rows.iter_slices(BATCH)))

    def relabel(
        self, change: Callable[[Edit, str, pl.Series], None], label: str, ids: pl.Series
    ) -> None:
        """Apply `Edit.add_label` or `Edit.remove_label` to any number of nodes."""
        self.edit_each("Labelling", lambda edit, page: change(edit, label, page), pages(ids, BATCH))

    def ensure_named(self, label: str, found: pl.Series, names: pl.Series) -> pl.DataFrame:
        """Return the id and name of the nodes in `found`, and of a new one for each other name."""
        stored = self.nodes(found, {"name": pl.String})
        new = names.unique().sort().to_frame("name").join(stored, on="name", how="anti")
        ids = self.edit_rows(f"Adding {label.lower()}s", lambda e, r: e.create_nodes(label, r), new)
        return pl.concat([stored, new.select(pl.concat([id_series([]), *ids]), "name")])

    def sync_edges(
        self, edge_type: str, targets: pl.Series, wanted: pl.DataFrame, page_size: int = PAGE
    ) -> None:
        """Make the edges of this type that end at `targets` into the `wanted` ones, in place."""
        # Millions of pairs of ids are too heavy to join as text, so each pair becomes a number.
        nodes = pl.Enum(pl.concat([targets, wanted["source"].unique()]).unique())
        source, target = (
            pl.col(end).cast(nodes, strict=False).to_physical().cast(pl.Int64)
            for end in ("source", "target")
        )
        pair = (source * 2**32 + target).alias("pair")
        stored = self.around(
            f"results.{edge_type}",
            pl.DataFrame({"id": targets, "target": targets}),
            {"id": pl.String, "source": pl.String},
            page_size=page_size,
            shrink=lambda page: page.select("id", pair),
        )
        edges = wanted.with_columns(pair).join(stored, on="pair", how="left", maintain_order="left")
        stale = stored.join(edges.select("pair"), on="pair", how="anti")
        kept = edges.drop("pair", "source", "target").drop_nulls("id")
        new = edges.filter(pl.col("id").is_null()).drop("pair", "id")

        label = f"Writing {edge_type}"
        self.edit_rows(label, lambda edit, rows: edit.delete_edges(rows["id"]), stale)
        if kept.width > 1:
            self.edit_rows(label, Edit.set_edges, kept)
        self.edit_rows(label, lambda edit, rows: edit.create_edges(edge_type, rows), new)

    def delete_nodes(self, ids: pl.Series) -> None:
        """Delete nodes with any number of edges, never many edges in one transaction."""

        def delete(page: pl.Series) -> None:
            while self.write("elements.shed_edges", ids=page.to_list(), limit=BATCH)[0][0] == BATCH:
                pass
            self.edit(lambda edit: edit.delete_nodes(page))

        list(overlapped(delete, pages(ids)))


def whole_units(
    added: Sequence[pl.DataFrame], removed: Sequence[pl.DataFrame]
) -> list[tuple[pl.DataFrame, ...]]:
    """Cut tables of changes into batches that keep the rows of each `unit` together.

    A batch has its part of every table, in the order given. Units that only lose come last.
    """
    tables = [*added, *removed]
    units = (
        pl.concat(table.select("unit", loses=i >= len(added)) for i, table in enumerate(tables))
        .group_by("unit")
        .agg(pl.len(), pl.col("loses").all())
        .sort("loses", "unit")
        .select("unit", batch=(pl.col("len").cum_sum() - pl.col("len")) // BATCH)
    )
    parts = [
        table.join(units, on="unit", maintain_order="left").partition_by(
            "batch", as_dict=True, include_key=False
        )
        for table in tables
    ]
    return [
        tuple(part.get((batch,), table.clear()) for part, table in zip(parts, tables, strict=True))
        for batch in units["batch"].unique(maintain_order=True)
    ]
