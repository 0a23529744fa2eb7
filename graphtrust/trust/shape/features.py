"""Features of a pair from the stated links around it.

Each function here does the work that all pairs share, and returns a function from pairs to columns.
"""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.sparse import csr_array, diags_array

from graphtrust.evidence.arrays import Floats
from graphtrust.trust.layout import sum_by
from graphtrust.trust.pairs import Pairs
from graphtrust.trust.shape.graph import Graph
from graphtrust.trust.shape.walks import Opinions, by_signs, low_rank, low_rank_scores, matrix_of

Features = Callable[[Pairs], list[Floats]]

RANK, CIRCLE_RANK = 16, 32


def link_features(graph: Graph) -> list[Features]:
    groups = (_records, _company, _tastes, _weights, _triads, _peers, _ranks, _circles)
    return [group(graph) for group in groups]


def at_both_ends(columns: list[Floats]) -> Features:
    """Turn columns (U,) into features of the truster and of the trustee."""
    table = np.column_stack(columns).astype(np.float32)
    return lambda pairs: [*table[pairs.truster].T, *table[pairs.trustee].T]


def _ways(links: Pairs) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield each link's user and other end, as given and then as received."""
    yield links.truster, links.trustee
    yield links.trustee, links.truster


def _records(graph: Graph) -> Features:
    """Signed degrees, and how often trust and distrust are answered."""
    links, trusts = graph.links, graph.trusts
    usual, answer = trusts.mean(), links.look_up(links.trustee, links.truster).weight
    columns, totals = [graph.giving, graph.getting], []
    for user, _ in _ways(links):
        plus, minus = (sum_by(user, sign, links.users) for sign in (trusts, 1 - trusts))
        totals.append(np.log1p(plus + minus))
        columns += [
            np.log1p(plus),
            np.log1p(minus),
            np.log((plus + usual + 0.01) / (minus + 1.01 - usual)),
            graph.mean(user, answer > 0, trusts),
            graph.mean(user, answer != 0, 1 - trusts),
            graph.mean(user, trusts - usual, answer == 0),
        ]
    return at_both_ends([*columns, totals[0] - totals[1]])


def _company(graph: Graph) -> Features:
    """What a user's neighbours of each kind are like, and their friends, and their friends'."""
    traits = (graph.giving, graph.getting, _size(graph))
    columns = [
        graph.mean(user, trait[other], sign)
        for user, other in _ways(graph.links)
        for trait in traits
        for sign in (graph.trusts, 1 - graph.trusts)
    ]
    friends = _friends(graph)
    average = diags_array(1 / (friends.sum(axis=1) + 0.5)) @ friends
    two_steps = average @ (average @ np.column_stack(traits))
    return at_both_ends([*columns, *two_steps.T, *(average @ (average @ two_steps)).T])


def _tastes(graph: Graph) -> Features:
    """How the other end differs from those whom a user usually meets, and how much that matters."""
    users, fitted = graph.links.users, []
    ways = zip(_ways(graph.links), (graph.getting, graph.giving), strict=True)
    for way, ((user, other), effect) in enumerate(ways):
        for trait in (effect, _size(graph)):
            usual = graph.mean(user, trait[other])
            gap = trait[other] - usual[user]
            slope = sum_by(user, gap * graph.surprise, users) / (sum_by(user, gap**2, users) + 20)
            fitted.append((way, trait, usual, slope))

    def features(pairs: Pairs) -> list[Floats]:
        ends, columns = list(_ways(pairs)), []
        for way, trait, usual, slope in fitted:
            user, other = ends[way]
            gap = trait[other] - usual[user]
            columns += [gap, gap * slope[user]]
        return columns

    return features


def _weights(graph: Graph) -> Features:
    """How strongly each end speaks and is spoken of, and the weight of the reverse link."""
    links = graph.links
    logarithm = np.log(np.abs(links.weight))
    usual = logarithm.mean()

    def squashed(weight: Floats) -> Floats:
        return np.asarray(np.arcsinh(weight / np.exp(usual)))

    columns = []
    for user, _ in _ways(links):
        columns += [
            graph.mean(user, logarithm - usual, s) for s in (graph.trusts, 1 - graph.trusts)
        ]
        columns.append(graph.mean(user, squashed(links.weight)))
    ends = at_both_ends(columns)
    return lambda pairs: [
        *ends(pairs),
        squashed(links.look_up(pairs.trustee, pairs.truster).weight),
    ]


def _triads(graph: Graph) -> Features:
    """The 16 triads (Leskovec et al. 2010), also weighted for rarity and for surprise."""
    neighbours = graph.neighbours
    weightings = (graph.degree[neighbours.place] ** -0.5, np.abs(graph.surprise[neighbours.link]))

    def features(pairs: Pairs) -> list[Floats]:
        triads = neighbours.shared(pairs)
        both, first, second, _ = by_signs(triads)
        sizes = np.log1p(graph.degree[pairs.truster]) + np.log1p(graph.degree[pairs.trustee])
        weighted = [
            part for each in weightings for part in by_signs(neighbours.shared(pairs, each))
        ]
        return [
            *np.log1p(triads.reshape(len(pairs), -1)).T,
            np.log((both + 0.5) / (first + 0.5)),
            np.log((both + 0.5) / (second + 0.5)),
            np.log1p(both) - sizes / 2,
            *(np.log(part + 0.003) for part in weighted),
        ]

    return features


def _peers(graph: Graph) -> Features:
    """What the truster's peers say of the trustee, and the truster of the trustee's peers."""
    surprises = Opinions.of(matrix_of(graph.links, graph.surprise))
    return lambda pairs: [
        *surprises.of_peers(pairs.truster, pairs.trustee),
        *surprises.transposed().of_peers(pairs.trustee, pairs.truster),
        *graph.signs.of_peers(pairs.trustee, pairs.truster),
    ]


def _ranks(graph: Graph) -> Features:
    """Low-rank approximations of the signs and of the surprises."""
    signs = matrix_of(graph.links, np.sign(graph.links.weight))
    matrices = (signs + signs.T, matrix_of(graph.links, graph.surprise))
    fitted = [low_rank(_damped(graph, matrix), RANK) for matrix in matrices]
    return lambda pairs: [score for factors in fitted for score in low_rank_scores(factors, pairs)]


def _circles(graph: Graph) -> Features:
    """Whether each end moves in the circles of the other, its friends, and its foes."""
    links = graph.links
    circle = _shortened(low_rank(_damped(graph, _friends(graph)), CIRCLE_RANK)[0], 1e-9)
    matrices = [matrix_of(links, each) for each in (graph.trusts, 1 - graph.trusts, graph.surprise)]
    given = [circle, *(_shortened(matrix @ circle, 0.3) for matrix in matrices)]
    received = [_shortened(matrix.T @ circle, 0.3) for matrix in matrices]

    def features(pairs: Pairs) -> list[Floats]:
        columns = []
        for (user, other), tables in zip(_ways(pairs), (given, received), strict=True):
            theirs = circle[other]
            columns += [np.einsum("pk,pk->p", table[user], theirs) for table in tables]
        return columns

    return features


def _size(graph: Graph) -> Floats:
    size = np.log1p(graph.degree)
    return size - float(size[graph.links.truster].mean())


def _friends(graph: Graph) -> csr_array:
    trusts = matrix_of(graph.links, graph.trusts)
    return trusts + trusts.T


def _damped(graph: Graph, matrix: csr_array) -> csr_array:
    """Scale by degree, so that hubs do not take every direction of a low-rank approximation."""
    damping = diags_array(((graph.degree + 10) ** -0.5).astype(np.float32))
    return damping @ matrix @ damping


def _shortened(rows: Floats, slack: float) -> Floats:
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + slack))
