"""The paper's filter on the data (Chua and Lim 2010, section 5.1)."""

from typing import TypeVar

import numpy as np

from graphtrust.errors import UsageError
from graphtrust.evidence.arrays import Bools, Ints, renumbering
from graphtrust.evidence.network import Links, Network, Ratings
from graphtrust.trust.pairs import pairs_of
from graphtrust.trust.scale import Scale

Rows = TypeVar("Rows", Ratings, Links)


def connected_part(network: Network) -> Network:
    """Keep the rated pairs that the busiest rater reaches, and the links on those pairs.

    The walk goes from raters to their contributors and on to those contributors' raters, so a
    user's two roles are two places in it.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    ratings, links = network.ratings, network.links
    if not len(ratings.rating):
        raise UsageError("--connected follows ratings, and there are none. Leave it out.")
    pairs, _ = pairs_of(network, Scale())
    rated, size = pairs[pairs.rated], pairs.users
    roles = coo_array((rated.rated, (rated.truster, size + rated.trustee)), (2 * size, 2 * size))
    _, part = connected_components(roles, directed=False)
    reached = part == part[np.bincount(rated.truster).argmax()]

    users = np.flatnonzero(reached[:size] | reached[size:])
    place = renumbering(users, size)
    return Network(
        network.users.gather(users),
        _subset(ratings, reached[ratings.rater], place),
        _subset(links, reached[links.truster] & pairs.rated[pairs.stated], place),
    )


def _subset(rows: Rows, kept: Bools, place: Ints) -> Rows:
    source, target, *values = (None if each is None else each[kept] for each in vars(rows).values())
    return type(rows)(place[source], place[target], *values)  # type: ignore[arg-type]
