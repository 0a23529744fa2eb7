"""A trust run's results, into the graph and out again."""

from typing import TYPE_CHECKING

import polars as pl

from graphtrust.errors import NotFoundError
from graphtrust.evidence import Batch, Network
from graphtrust.evidence.arrays import positions
from graphtrust.evidence.batch import LINK_ROWS, RATING_ROWS
from graphtrust.store import network
from graphtrust.store.elements import Edit
from graphtrust.store.reader import Columns, Reader
from graphtrust.store.writer import Writer

if TYPE_CHECKING:
    from graphtrust.trust.result import TrustResult

_FACTORS = (
    "propensity",
    "ability",
    "expressiveness_trust",
    "expressiveness_distrust",
    "stringency_trust",
    "stringency_distrust",
)
_WAYS = ("received", "given")
TALLIES: Columns = {
    **{f"{sign}_{way}": pl.Int64 for way in _WAYS for sign in ("distrusts", "trusts")},
    **{f"{ratio}_ratio_{way}": pl.Float64 for way in _WAYS for ratio in ("trust", "inferred")},
    "expressiveness": pl.Float64,
}
MEASURES: Columns = {
    "standing": pl.Float64,
    **dict.fromkeys(_FACTORS, pl.Float64),
    **TALLIES,
    **{f"{factor}_sd": pl.Float64 for factor in _FACTORS},
}

# Paths of three steps are sought through this many of a user's strongest links.
_NEIGHBOURS = 150


def save(writer: Writer, users: pl.DataFrame, result: "TrustResult") -> None:
    """Replace the last run's results whole. `users` are all that were there before it."""
    links = result.links
    named = pl.concat([links["truster"].unique(), links["trustee"].unique()]).alias("name")
    # A user with no evidence is here only for a pair that some run was asked about.
    needed = network.roles(writer, users["id"])["active"] | users["name"].is_in(named.implode())
    writer.delete_nodes(users.filter(~needed)["id"])
    users = writer.ensure_named("User", users.filter(needed)["id"], named)

    measures = result.users.join(result.user_parameters, on="user")
    # With this, the likeliest distrust is found without reading every inferred link.
    least = links.group_by(name="truster").agg(least_trust=pl.min("probability"))
    nodes = (
        users.join(measures, left_on="name", right_on="user", how="left")
        .join(least, on="name", how="left")
        .select("id", *MEASURES, "least_trust", "contradiction_rank", "parameters")
    )
    writer.edit_rows("Writing users", Edit.set_nodes, nodes)

    edges = links.select(
        "probability",
        "sd",
        source=users["id"].gather(positions(links["truster"], users["name"])),
        target=users["id"].gather(positions(links["trustee"], users["name"])),
    )
    writer.sync_edges("INFERRED_TRUST", users["id"], edges, page_size=network.USERS_AT_ONCE)


def measures(reader: Reader, columns: Columns, ids: pl.Series | None = None) -> pl.DataFrame:
    """Return these `columns` of the users (or all) whom the run saw, worst standing first."""
    nodes = reader.nodes(
        reader.find("User") if ids is None else ids, {"name": pl.String, **columns}
    )
    seen = nodes.drop_nulls("standing").drop("id")
    return seen.rename({"name": "user"}).sort("standing", "user")


def user(reader: Reader, name: str) -> pl.DataFrame:
    """Return the id and name of one user."""
    found = network.users(reader, reader.named("User", pl.Series([name])))
    if found.is_empty():
        raise NotFoundError(f"Data set {reader.dataset!r} has no user {name!r}.")
    return found


def inferred(
    reader: Reader, users: pl.DataFrame, *, outgoing: bool, low: float = 0, high: float = 1
) -> pl.DataFrame:
    """Return the inferred links from these users, or to them, with a probability in range."""
    own, other = ("truster", "trustee") if outgoing else ("trustee", "truster")
    found = reader.around(
        "results.inferred_from" if outgoing else "results.inferred_to",
        users.select("id", pl.col("name").alias(own)),
        {other: pl.String, "probability": pl.Float64, "sd": pl.Float64},
        page_size=4 * network.USERS_AT_ONCE,
        low=low,
        high=high,
    )
    return found.select("truster", "trustee", "probability", "sd")


def stated_about(reader: Reader, name: str) -> Network:
    """Return the links stated of one user."""
    links = network.links_to(reader, user(reader, name))
    return Network.from_batch(Batch(links=links.select(LINK_ROWS.names())))


def between(reader: Reader, truster: str, trustee: str) -> Network:
    """Return the truster's ratings of the trustee, and the links on short paths between them."""
    near_truster, near_trustee = (_links_at(reader, user(reader, n)) for n in (truster, trustee))

    def neighbours(links: pl.DataFrame) -> pl.Series:
        strongest = links.sort(-pl.col("weight").abs(), "truster", "trustee").head(_NEIGHBOURS)
        ends = pl.concat([strongest["truster"], strongest["trustee"]]).unique()
        return ends.filter(~ends.is_in([truster, trustee]))

    ours, theirs = neighbours(near_truster), neighbours(near_trustee)
    middle = network.links_from(
        reader, network.users(reader, reader.named("User", pl.concat([ours, theirs])))
    )
    source, target = pl.col("truster"), pl.col("trustee")
    bridges = middle.filter(
        (source.is_in(ours.implode()) & target.is_in(theirs.implode()))
        | (source.is_in(theirs.implode()) & target.is_in(ours.implode()))
    )
    links = pl.concat([near_truster, near_trustee, bridges]).select(LINK_ROWS.names())
    ratings = reader.rows(
        "network.ratings_of_pair", RATING_ROWS, rater=truster, contributor=trustee
    )
    return Network.from_batch(Batch(ratings=ratings, links=links))


def _links_at(reader: Reader, users: pl.DataFrame) -> pl.DataFrame:
    return pl.concat([network.links_from(reader, users), network.links_to(reader, users)])
