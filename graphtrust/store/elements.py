"""Frames to nodes and edges, within a transaction. A null removes or omits a property."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from graphtrust.errors import StateError
from graphtrust.evidence.arrays import positions
from graphtrust.store.database import Transaction, run
from graphtrust.store.reader import id_series


@dataclass(frozen=True)
class Edit:
    """One transaction's changes to one data set."""

    transaction: Transaction
    dataset: str

    def run(self, name: str, /, **parameters: Any) -> list[Any]:
        return run(self.transaction, name, dataset=self.dataset, **parameters)

    def create_nodes(self, label: str, properties: pl.DataFrame) -> pl.Series:
        """Create a node per row, and return their ids."""
        if properties.is_empty():
            return id_series([])
        [[ids]] = self.run(
            "elements.create_nodes", label=label, rows=len(properties), **_present(properties)
        )
        return id_series(ids)

    def save_nodes(self, label: str, nodes: pl.DataFrame) -> pl.Series:
        """Create the nodes with no `id`, update those marked `changed`, and return all ids."""
        is_new = nodes["id"].is_null()
        self.set_nodes(nodes.filter(~is_new, "changed").drop("changed"))
        created = self.create_nodes(label, nodes.filter(is_new).drop("id", "changed"))
        return nodes["id"].scatter(is_new.arg_true(), created)

    def set_nodes(self, nodes: pl.DataFrame) -> None:
        self._by_id("set_nodes", nodes["id"], **_columns(nodes.drop("id")))

    def add_label(self, label: str, ids: pl.Series) -> None:
        self._by_id("add_label", ids, label=label)

    def remove_label(self, label: str, ids: pl.Series) -> None:
        self._by_id("remove_label", ids, label=label)

    def delete_nodes(self, ids: pl.Series) -> None:
        self._by_id("delete_nodes", ids)

    def create_edges(self, edge_type: str, edges: pl.DataFrame) -> None:
        """Create an edge per row, from the node `source` to the node `target`."""
        if edges.is_empty():
            return
        ids = pl.concat([edges["source"], edges["target"]]).unique(maintain_order=True)
        timed = "time" in edges.columns and edges["time"].is_not_null().any()
        [[created]] = self.run(
            "elements.create_edges",
            type=edge_type,
            ids=ids.to_list(),
            sources=positions(edges["source"], ids).tolist(),
            targets=positions(edges["target"], ids).tolist(),
            times=edges["time"].dt.epoch("ms").to_list() if timed else [],
            **_present(edges.drop("source", "target", "time", strict=False)),
        )
        if created != len(edges):
            raise StateError("Another program deleted part of the data set. Run the command again.")

    def set_edges(self, edges: pl.DataFrame) -> None:
        self._by_id("set_edges", edges["id"], **_columns(edges.drop("id")))

    def delete_edges(self, ids: pl.Series) -> None:
        self._by_id("delete_edges", ids)

    def _by_id(self, name: str, ids: pl.Series, **parameters: Any) -> None:
        if len(ids):
            self.run(f"elements.{name}", ids=ids.to_list(), **parameters)


def _columns(properties: pl.DataFrame) -> dict[str, Any]:
    return {"keys": properties.columns, "columns": [column.to_list() for column in properties]}


def _present(properties: pl.DataFrame) -> dict[str, Any]:
    return _columns(pl.DataFrame([each for each in properties if each.null_count() < len(each)]))
