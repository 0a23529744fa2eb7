"""graphtrust demo"""

from typing import TYPE_CHECKING

from graphtrust.cli.options import Format, connected
from graphtrust.cli.output import show
from graphtrust.cli.terminal import say, suggest

if TYPE_CHECKING:
    from graphtrust.dataset import Dataset
    from graphtrust.graph import Graph

_SHOWN = 3


def demo() -> None:
    """Load small made-up data, overturn a wrong majority, and find an unstated distrust.

    \b
    Example:
      graphtrust demo
    """
    from graphtrust import demo

    with connected(writes=True) as graph:
        name, (claims, gold) = demo.free_name(graph), demo.towns()
        data = graph.load(name, claims, *demo.market(), gold=gold)
        town, attribute = _show_facts(graph, data)
        truster, trustee = _show_trust(data)
    say(f"\nAll of it is in Neo4j, as the data set {name!r}.")
    suggest("facts", "explain", name, town, "--attribute", attribute)
    suggest("trust", "explain", name, truster, trustee)
    suggest("browse", name)
    suggest("load", "--help")


def _show_facts(graph: "Graph", data: "Dataset") -> tuple[str, str]:
    result = data.find_facts()
    overturned = graph.query("overturned", {"dataset": data.name})
    accuracy = dict(data.evaluate_facts().select("method", "accuracy").rows())
    say(
        f"{len(result.providers)} atlases disagree about towns. A majority is overturned:\n",
        "bold",
    )
    show(overturned.head(_SHOWN), Format.table)
    copiers = ", ".join(result.providers.filter("copier")["provider"].sort())
    say(f"\nThese were found to copy, and count for less: {copiers or 'none'}.")
    say(f"Accuracy: voting {accuracy['voting']:.0%}, graphtrust {accuracy['auto']:.0%}.")
    return overturned["object"][0], overturned["attribute"][0]


def _show_trust(data: "Dataset") -> tuple[str, str]:
    result = data.infer_trust()
    distrust = data.links(limit=_SHOWN)
    say(
        f"\n{len(result.users)} traders rate each other. These never said so, but do not trust:\n",
        "bold",
    )
    show(distrust, Format.table)
    say(f"\nThe traders of worst standing: {', '.join(result.users['user'].head(_SHOWN))}.")
    return distrust["truster"][0], distrust["trustee"][0]
