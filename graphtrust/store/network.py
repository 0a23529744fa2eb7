"""Ratings and stated links out of the graph."""

import numpy as np
import polars as pl

from graphtrust import progress
from graphtrust.errors import NotFoundError
from graphtrust.evidence import Links, Network, Ratings
from graphtrust.evidence.arrays import positions, renumbering
from graphtrust.evidence.batch import TIME
from graphtrust.evidence.network import unix_seconds
from graphtrust.store.reader import Columns, Reader

# A page of users brings all their edges along, and some users have very many.
USERS_AT_ONCE = 250

_LINK: Columns = {"id": pl.String, "weight": pl.Float64, "time": TIME}


def users(reader: Reader, ids: pl.Series | None = None) -> pl.DataFrame:
    """Return the id and name of these users, or else of all."""
    return reader.nodes(reader.find("User") if ids is None else ids, {"name": pl.String})


def roles(reader: Reader, ids: pl.Series) -> pl.DataFrame:
    """Return, in order, whether each `user` is a Rater, a Contributor, or `active` in any way."""
    columns = dict.fromkeys(("Rater", "Contributor", "linked"), pl.Boolean)
    found = reader.around("network.roles", pl.DataFrame({"id": ids, "user": ids}), columns)
    found = ids.to_frame("user").join(found, on="user", how="left", maintain_order="left")
    return found.with_columns(active=pl.any_horizontal(*columns))


def items_of(reader: Reader, users: pl.DataFrame) -> pl.DataFrame:
    """Return contributor, id and item (its name, if it has one) of these users' items."""
    starts, columns = users.select("id", contributor="name"), {"id": pl.String, "item": pl.String}
    return reader.around("network.items_of_contributors", starts, columns)


def links_from(reader: Reader, users: pl.DataFrame) -> pl.DataFrame:
    """Return truster, trustee, id, weight and time of the links that these users stated."""
    starts = users.select("id", truster="name")
    return reader.around("network.links_from", starts, {"trustee": pl.String, **_LINK})


def links_to(reader: Reader, users: pl.DataFrame) -> pl.DataFrame:
    """Return truster, trustee, id, weight and time of the links stated of these users."""
    starts = users.select("id", trustee="name")
    links = reader.around("network.links_to", starts, {"truster": pl.String, **_LINK})
    return links.select("truster", "trustee", *_LINK)


def pull(reader: Reader, users: pl.DataFrame, *, timed: bool = False) -> Network:
    """Return the network among these users. Ratings have their times if `timed`."""
    if users.is_empty():
        raise NotFoundError(f"Data set {reader.dataset!r} has no ratings or links. Load some.")

    def numbered(page: pl.DataFrame) -> pl.DataFrame:
        page = page.with_columns(rater=positions(page["rater"], users["id"]).astype(np.int32))
        return page.filter(pl.col("rater") >= 0).drop([] if timed else "time")

    with progress.step("Reading ratings and links"):
        rated = reader.around(
            "network.ratings_of_contributors",
            users.select("id").with_row_index("contributor"),
            {"rater": pl.String, "rating": pl.Float64, "time": TIME},
            page_size=USERS_AT_ONCE,
            shrink=numbered,
            timed=timed,
        )
        linked = links_from(reader, users).filter(pl.col("trustee").is_in(users["name"].implode()))
    ends = [rated[end].to_numpy() for end in ("rater", "contributor")]
    ends += [positions(linked[end], users["name"]) for end in ("truster", "trustee")]
    # A user whom only an earlier run's pairs brought in is no evidence.
    active = np.flatnonzero(sum(np.bincount(end, minlength=len(users)) for end in ends))
    place = renumbering(active, len(users))
    rater, contributor, truster, trustee = (place[end] for end in ends)
    times = unix_seconds(rated["time"]) if timed else None
    return Network.assemble(
        users["name"].gather(active),
        Ratings(rater, contributor, rated["rating"].to_numpy(), times),
        Links(truster, trustee, linked["weight"].to_numpy(), unix_seconds(linked["time"])),
    )
