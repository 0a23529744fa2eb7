"""Removing a data set, in batches and in an order that a second try can finish."""

from graphtrust import progress
from graphtrust.store import catalog, claims, network
from graphtrust.store.reader import PAGE, pages
from graphtrust.store.state import COMMANDS
from graphtrust.store.writer import Writer


def drop(writer: Writer) -> None:
    catalog.state_of(writer)
    catalog.begin_change(writer, "dropping", list(COMMANDS), [])
    size = writer.read("catalog.size")[0]
    with progress.step("Dropping", size["objects"] + size["users"]) as advance:
        # Facts and items are found only through their owners, so they go first.
        for objects in writer.object_pages(2 * PAGE):
            writer.delete_nodes(claims.facts_of(writer, objects.to_frame())["id"])
            writer.delete_nodes(objects)
            advance(len(objects))
        users = writer.find("User")
        for page in pages(users, 1_000):
            writer.delete_nodes(network.items_of(writer, network.users(writer, page))["id"])
            advance(len(page))
        writer.delete_nodes(users)
        for label in ("Provider", "Cluster", "Attribute"):
            writer.delete_nodes(writer.find(label))
    writer.write("catalog.delete")
