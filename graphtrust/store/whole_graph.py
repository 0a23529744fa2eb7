"""Every node and edge of a data set, as plain Python values."""

from typing import Any, NamedTuple

import polars as pl

from graphtrust.store import claims, network
from graphtrust.store.database import overlapped
from graphtrust.store.query import plain
from graphtrust.store.reader import Reader, pages

_INTERNAL = ("dataset", "parameters")


class Node(NamedTuple):
    key: tuple[str | None, ...]  # its label, then the names that identify it
    properties: dict[str, Any]
    edges: list[tuple[str, str, dict[str, Any]]]  # type, the target's id, properties


def nodes(reader: Reader) -> dict[str, Node]:
    """Return the evidence and results by element id, in order of their keys."""
    objects = claims.objects(reader, reader.all_objects(), {})
    users = network.users(reader)
    tables = {
        "Provider": reader.nodes(reader.find("Provider"), {"name": pl.String}),
        "Cluster": reader.nodes(reader.find("Cluster"), {"name": pl.String}),
        "Object": objects,
        "Fact": claims.facts_of(reader, objects).drop("best"),
        "User": users,
        "Item": network.items_of(reader, users),
    }
    found = {}
    for label, table in tables.items():
        table = table.sort(pl.exclude("id"))
        keys = dict(zip(table["id"], table.drop("id").iter_rows(), strict=True))
        for [[page]] in overlapped(
            lambda ids: reader.read("elements.read_whole", ids=ids.to_list()),
            pages(table["id"], 500),
        ):
            for node_id, labels, properties, edges in page:
                shown = {key: value for key, value in properties.items() if key not in _INTERNAL}
                shown["labels"] = ":".join(sorted(labels, key=lambda each: each != label))
                found[node_id] = Node((label, *keys[node_id]), shown, plain(edges))
    return found
