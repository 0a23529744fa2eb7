"""The ratings and stated links that count, as a name table and integer columns."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from graphtrust.evidence.arrays import Floats, Ints, encoded, renumbering
from graphtrust.evidence.batch import LINK_ROWS, RATING_ROWS, Batch
from graphtrust.evidence.latest import LINK_KEY, RATING_KEY, is_latest, with_occurrence


@dataclass(frozen=True, eq=False)
class Ratings:
    """R ratings, sorted by rater, contributor and rating. Nobody rates their own work."""

    rater: Ints
    contributor: Ints
    rating: Floats
    time: Floats | None = None  # Unix seconds, NaN where unknown; None unless it was asked for


@dataclass(frozen=True, eq=False)
class Links:
    """L stated links between two different users, one to a pair, sorted by truster and trustee."""

    truster: Ints
    trustee: Ints
    weight: Floats  # above zero for trust, below for distrust
    time: Floats  # Unix seconds, NaN where unknown


@dataclass(frozen=True, eq=False)
class Network:
    """U users, sorted by name so that equal evidence gives equal arrays, and what they said."""

    users: pl.Series
    ratings: Ratings
    links: Links

    @classmethod
    def assemble(cls, users: pl.Series, ratings: Ratings, links: Links) -> Self:
        """Sort columns given in any order, and drop what users say of themselves."""
        by_name = users.arg_sort().to_numpy().astype(np.int64)
        place = renumbering(by_name, len(users))

        def order(source: Ints, target: Ints, value: Floats) -> Ints:
            pairs = pl.DataFrame({"pair": place[source] * len(users) + place[target], "by": value})
            rows = pairs.with_row_index().filter(source != target).sort("pair", "by")
            return rows["index"].cast(pl.Int64).to_numpy()

        rated = order(ratings.rater, ratings.contributor, ratings.rating)
        linked = order(links.truster, links.trustee, links.weight)
        return cls(
            users.gather(by_name).alias("user"),
            Ratings(
                place[ratings.rater[rated]],
                place[ratings.contributor[rated]],
                ratings.rating[rated],
                None if ratings.time is None else ratings.time[rated],
            ),
            Links(
                place[links.truster[linked]],
                place[links.trustee[linked]],
                links.weight[linked],
                links.time[linked],
            ),
        )

    @classmethod
    def from_batch(cls, batch: Batch) -> Self:
        """Return what a data set would hold after loading `batch` alone."""
        rated = with_occurrence(RATING_ROWS.to_frame() if batch.ratings is None else batch.ratings)
        rated = rated.filter(is_latest(rated, RATING_KEY))
        linked = LINK_ROWS.to_frame() if batch.links is None else batch.links
        linked = linked.filter(is_latest(linked, LINK_KEY))
        ends = [rated["rater"], rated["contributor"], linked["truster"], linked["trustee"]]
        number, users = encoded(pl.concat(end.alias("user") for end in ends))
        rater, contributor, truster, trustee = np.split(number, np.cumsum([*map(len, ends[:-1])]))
        return cls.assemble(
            users,
            Ratings(rater, contributor, rated["rating"].to_numpy(), unix_seconds(rated["time"])),
            Links(truster, trustee, linked["weight"].to_numpy(), unix_seconds(linked["time"])),
        )


def unix_seconds(times: pl.Series) -> Floats:
    """Return times as seconds since 1970, with NaN for null."""
    return (times.dt.epoch("ms") / 1000).to_numpy()
