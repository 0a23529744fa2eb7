"""Ratings and stated links into the graph."""

import polars as pl

from graphtrust import progress
from graphtrust.evidence.arrays import positions
from graphtrust.evidence.batch import TIME
from graphtrust.evidence.latest import LINK_KEY, with_occurrence
from graphtrust.store import network
from graphtrust.store.difference import Plan, Replacing, edge_changes, outranked, settle
from graphtrust.store.elements import Edit
from graphtrust.store.writer import Writer, whole_units

_ITEM_KEY = ["contributor", "item"]


def plan_links(writer: Writer, links: pl.DataFrame, replacing: Replacing) -> Plan:
    """Work out what loading these links would change. Writes nothing."""
    with progress.step("Comparing with what is stored"):
        named = None if replacing == "all" else writer.named("User", links["truster"])
        stored = network.links_from(writer, network.users(writer, named))
        gone = outranked(replacing, "truster", links["truster"].unique())
        rows, tally = settle(stored, links, LINK_KEY, "weight", gone)
        new, old = edge_changes(stored, rows.filter("current"), links.columns)

    def write() -> None:
        users = _ensure_users(writer, new["truster"], new["trustee"])
        unit = pl.struct(LINK_KEY).rank("dense").alias("unit")
        units = pl.concat([new.select(LINK_KEY), old.select(LINK_KEY)]).select(unit).to_series()
        edges = new.with_columns(
            units[: len(new)],
            source=_ids(users, new["truster"]),
            target=_ids(users, new["trustee"]),
        )
        batches = whole_units([edges], [old.with_columns(units[len(new) :])])
        writer.edit_each("Writing links", _write_links, batches)
        if replacing:
            _tidy_users(writer)

    changed = len(new) + len(old) > 0
    return Plan(write, changed, "trust" if changed else None, tally)


def _write_links(edit: Edit, batch: tuple[pl.DataFrame, ...]) -> None:
    new, old = batch
    edges = new.select("source", "target", "weight", "time")
    edit.create_edges("TRUSTS", edges.filter(pl.col("weight") > 0))
    edit.create_edges("DISTRUSTS", edges.filter(pl.col("weight") < 0))
    edit.delete_edges(old["id"])


def plan_ratings(writer: Writer, ratings: pl.DataFrame, replacing: Replacing) -> Plan:
    """Work out what loading these ratings would change. Writes nothing."""
    with progress.step("Comparing with what is stored"):
        items = _items(writer, ratings, everyones=replacing is not None)
        stored = writer.around(
            "network.ratings_of_items",
            items.drop_nulls("id").select("id", "unit", *_ITEM_KEY),
            {"rater": pl.String, "id": pl.String, "rating": pl.Float64, "time": TIME},
            page_size=1_000,
        )
        stored = with_occurrence(stored)
        columns = ["unit", "rater", "occurrence", "rating", "time"]
        incoming = with_occurrence(ratings).join(
            items, on=_ITEM_KEY, nulls_equal=True, maintain_order="left"
        )
        gone = outranked(replacing, "rater", ratings["rater"].unique())
        rows, tally = settle(stored, incoming.select(columns), columns[:3], "rating", gone)
        new, old = edge_changes(stored, rows.filter("current"), columns)
        unrated = items.filter(~pl.col("unit").is_in(rows["unit"].unique().implode()))
        items = items.filter(pl.col("unit").is_in(new["unit"].unique().implode()))

    def write() -> None:
        users = _ensure_users(writer, new["rater"], items["contributor"])
        for role, names in (("Rater", new["rater"]), ("Contributor", items["contributor"])):
            writer.relabel(Edit.add_label, role, _ids(users, names.unique()))
        batches = whole_units(
            [
                items.with_columns(source=_ids(users, items["contributor"]), changed=False),
                new.select("unit", "rating", "time", source=_ids(users, new["rater"])),
            ],
            [old.select("unit", "id"), unrated.select("unit", "id")],
        )
        writer.edit_each("Writing ratings", _write_items, batches)
        if replacing:
            _tidy_users(writer)

    changed = len(new) + len(old) > 0
    return Plan(write, changed, "trust" if changed else None, tally)


def _items(writer: Writer, ratings: pl.DataFrame, *, everyones: bool) -> pl.DataFrame:
    """Return unit, contributor, item and id (null if new) of each item that could change.

    A contributor's ratings that name no item all go to one item that has no name.
    """
    named = None if everyones else writer.named("User", ratings["contributor"])
    stored = network.items_of(writer, network.users(writer, named))
    return (
        ratings.select(_ITEM_KEY)
        .unique()
        .join(
            stored,
            on=_ITEM_KEY,
            how="full" if everyones else "left",
            nulls_equal=True,
            coalesce=True,
        )
        .sort(_ITEM_KEY)
        .with_row_index("unit")
    )


def _write_items(edit: Edit, batch: tuple[pl.DataFrame, ...]) -> None:
    items, new, old, unrated = batch
    ids = edit.save_nodes("Item", items.select("id", "changed", name="item"))
    items = items.with_columns(target=ids)
    edit.create_edges(
        "CONTRIBUTED", items.filter(pl.col("id").is_null()).select("source", "target")
    )
    edges = new.join(items.select("unit", "target"), on="unit").sort("unit")
    edit.create_edges("RATED", edges.drop("unit"))
    edit.delete_edges(old["id"])
    edit.delete_nodes(unrated["id"])


def _ensure_users(writer: Writer, *columns: pl.Series) -> pl.DataFrame:
    names = pl.concat(column.unique().alias("name") for column in columns)
    return writer.ensure_named("User", writer.named("User", names), names)


def _ids(users: pl.DataFrame, names: pl.Series) -> pl.Series:
    return users["id"].gather(positions(names, users["name"]))


def _tidy_users(writer: Writer) -> None:
    """After removals, take away the roles that users have lost, and the users who have none."""
    users = network.roles(writer, writer.find("User"))
    for role in ("Rater", "Contributor"):
        writer.relabel(Edit.remove_label, role, users.filter(~pl.col(role))["user"])
    writer.delete_nodes(users.filter(~pl.col("active"))["user"])
