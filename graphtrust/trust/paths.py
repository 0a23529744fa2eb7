"""The strongest chains of stated links between two users."""

from itertools import islice, pairwise

import numpy as np
import polars as pl

from graphtrust.evidence.network import Network

MOST_STEPS, MOST_PATHS = 3, 5
PATH_ROWS = pl.Schema(
    {
        "path": pl.String(),
        "users": pl.List(pl.String()),
        "steps": pl.Int64(),
        "suggests": pl.String(),
        "strength": pl.Float64(),
    }
)


def strongest_paths(network: Network, truster: int, trustee: int) -> pl.DataFrame:
    """Return the strongest paths of up to three links, followed in either direction.

    A step is as strong as its weight's share of the heaviest, halved, and halved again if it runs
    against its link; a path's strength is the product. As balance theory has it, a path suggests
    distrust if it holds an odd number of distrusts.
    """
    import networkx as nx

    links = network.links
    strengths = np.abs(links.weight) / np.abs(links.weight).max(initial=0) / 2
    graph = nx.DiGraph()
    # A node is a user and the steps taken so far, which bounds a path's length.
    columns = (links.truster, links.trustee, links.weight, strengths)
    for source, target, weight, strength in zip(*(c.tolist() for c in columns), strict=True):
        if (source, target) == (truster, trustee):
            continue
        for here, there, forward in ((source, target, True), (target, source, False)):
            cost = -np.log(strength if forward else strength / 2)
            for edge in _steps(here, there, truster, trustee):
                if cost < graph.get_edge_data(*edge, {"cost": np.inf})["cost"]:
                    graph.add_edge(*edge, cost=cost, weight=weight, forward=forward)

    start, end = (truster, 0), (trustee, MOST_STEPS)
    if start not in graph or end not in graph or not nx.has_path(graph, start, end):
        return PATH_ROWS.to_frame()
    rows = []
    for path in islice(nx.shortest_simple_paths(graph, start, end, weight="cost"), MOST_PATHS):
        names = [network.users[user] for user, _ in path]
        steps = [graph.edges[edge] for edge in pairwise(path)]
        arrows = (
            f" ({s['weight']:+g})→ " if s["forward"] else f" ←({s['weight']:+g}) " for s in steps
        )
        text = names[0] + "".join(a + name for a, name in zip(arrows, names[1:], strict=True))
        suggests = "distrust" if sum(s["weight"] < 0 for s in steps) % 2 else "trust"
        rows.append((text, names, len(steps), suggests, np.exp(-sum(s["cost"] for s in steps))))
    return pl.DataFrame(rows, PATH_ROWS, orient="row")


def _steps(
    here: int, there: int, truster: int, trustee: int
) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    """Return each place in a path that a step from `here` to `there` can take."""
    if here == trustee or there == truster:
        return []
    taken = [0] if here == truster else range(1, MOST_STEPS)
    if there == trustee:
        return [((here, count), (there, MOST_STEPS)) for count in taken]
    return [((here, count), (there, count + 1)) for count in taken if count + 1 < MOST_STEPS]
