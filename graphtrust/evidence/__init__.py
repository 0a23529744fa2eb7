"""Claims, ratings and links: as checked rows, and as the arrays that methods compute on."""

from graphtrust.evidence.arrays import Bools, Floats, Ints
from graphtrust.evidence.batch import DEFAULT_ATTRIBUTE, Attribute, Batch, Skipped
from graphtrust.evidence.claims import Claims
from graphtrust.evidence.network import Links, Network, Ratings

__all__ = [
    "DEFAULT_ATTRIBUTE",
    "Attribute",
    "Batch",
    "Bools",
    "Claims",
    "Floats",
    "Ints",
    "Links",
    "Network",
    "Ratings",
    "Skipped",
]
