"""Features from when the two users were active. The time of the pair's own link is never used."""

import numpy as np

from graphtrust.evidence.arrays import Floats, Ints
from graphtrust.trust.pairs import Pairs
from graphtrust.trust.shape.features import Features, at_both_ends
from graphtrust.trust.shape.graph import Graph
from graphtrust.trust.shape.walks import Places

PERIODS = (12, 100, 1000)


def time_features(graph: Graph) -> list[Features]:
    """Time is measured as the share of links that came earlier, so its unit does not matter."""
    dated = graph.links[~np.isnan(graph.links.time)]
    moments = np.sort(dated.time)

    def when(time: Floats) -> Floats:
        return np.searchsorted(moments, time) / (len(moments) + 1)

    time = when(dated.time)
    user, twice = np.concatenate([dated.truster, dated.trustee]), np.tile(time, 2)
    first = _extreme(np.fmin, user, twice, np.full(dated.users, 0.5))
    last = _extreme(np.fmax, user, twice, first)
    middle = graph.mean(user, twice - 0.5) + 0.5
    trusting = dated.weight > 0
    last_trusted = _extreme(np.fmax, dated.trustee[trusting], time[trusting], first)

    def spans(pairs: Pairs) -> list[Floats]:
        a, b = pairs.truster, pairs.trustee
        reverse = dated.look_up(b, a)
        marks = (first[a], last[a], first[b], last[b], last_trusted[b])
        gaps = np.abs(np.array(marks) - when(reverse.time))
        return [
            *(own[a] - other[b] for own in (first, last) for other in (first, last)),
            *(own[a] - last_trusted[b] for own in (first, middle)),
            middle[a] - middle[b],
            *(np.log(gaps + 1e-4) * reverse.stated),
        ]

    periods = [(time * count).astype(np.int64) for count in PERIODS]
    return [
        at_both_ends([first, last, last - first, last - last_trusted]),
        spans,
        *(_coincidences(graph, Places.of(dated, period, period)) for period in periods),
    ]


def _coincidences(graph: Graph, periods: Places) -> Features:
    """How the trustee was judged while the truster was active, and the other way about."""

    def features(pairs: Pairs) -> list[Floats]:
        shared = periods.shared(pairs)
        truster, trustee = shared.sum(axis=2) + 0.1, shared.sum(axis=1) + 0.1
        sizes = np.log1p(graph.degree[pairs.truster]) + np.log1p(graph.degree[pairs.trustee])
        return [
            np.log(truster[:, 0] / truster[:, 1]),
            np.log(trustee[:, 2] / trustee[:, 3]),
            np.log1p(shared[:, 0, 2]),
            np.log1p(shared[:, 1, 3]),
            np.log1p(truster.sum(axis=1)) - sizes / 2,
        ]

    return features


def _extreme(pick: np.ufunc, user: Ints, time: Floats, otherwise: Floats) -> Floats:
    found = np.full(len(otherwise), np.nan)
    pick.at(found, user, time)
    return np.where(np.isnan(found), otherwise, found)
