"""Small made-up evidence: atlases that disagree about towns, and a market's traders."""

from random import Random

import polars as pl

from graphtrust.graph import Graph
from graphtrust.store.statements import statement

_TOWNS = [
    stem + ending
    for stem in ("Ash", "Bram", "Cold", "Dun", "Elm", "Fern", "Gull", "Hart", "Ivy", "Kirk")
    for ending in ("by", "ford", "mouth", "stead", "wick")
]
_RIVERS = ("Aller", "Brede", "Calne", "Dovey", "Eske", "Frome", "Glyme", "Hodder", "Irt", "Lyde")
# How often each is right about a town's river, and about the year of its charter.
_ATLASES = {
    "Royal Survey": (0.97, 0.92),
    "Town Archive": (0.72, 0.98),
    "Boatman's Guide": (0.97, 0.5),
    "School Atlas": (0.85, 0.8),
    "Old Gazetteer": (0.7, 0.8),
    "Quick Facts": (0.5, 0.45),
}
_COPIERS = ("Facts4U", "Trivia Daily", "WikiTowns")  # of Quick Facts

_TRADERS = (
    *("Ada", "Ben", "Cleo", "Dev", "Edda", "Finn", "Gus", "Hana", "Ivo", "Jun", "Kira", "Lars"),
    *("Mina", "Noor", "Otto", "Pia", "Quin", "Rosa", "Sam", "Tova", "Uma", "Vik", "Wren", "Xan"),
)
_CHEATS = ("Gus", "Otto", "Vik")


def towns() -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return claims about towns, and the true answers."""
    random, claims, gold = Random(1), [], []
    for town in _TOWNS:
        choices = {"river": _RIVERS, "charter": [str(year) for year in range(1100, 1700, 7)]}
        for topic, (attribute, values) in enumerate(choices.items()):
            truth = random.choice(values)
            gold.append((town, attribute, truth))
            said = {
                atlas: truth if random.random() < skill[topic] else random.choice(values)
                for atlas, skill in _ATLASES.items()
            }
            said |= dict.fromkeys(_COPIERS, said["Quick Facts"])
            for atlas, value in said.items():
                if random.random() < 0.85 or atlas == "Quick Facts":
                    claims.append((atlas, town, attribute, value))
    columns = ["provider", "object", "attribute", "value"]
    return pl.DataFrame(claims, columns, orient="row"), pl.DataFrame(
        gold, columns[1:], orient="row"
    )


def market() -> tuple[pl.DataFrame, pl.DataFrame]:
    """Return traders' ratings of each other's sales, and the few opinions that they stated."""
    random, ratings, links = Random(1), [], []
    for buyer in _TRADERS:
        for seller in random.sample([each for each in _TRADERS if each != buyer], 12):
            honest = seller not in _CHEATS or buyer in _CHEATS
            trusts = random.random() < (0.94 if honest else 0.12)
            for sale in range(random.randint(1, 4)):
                stars = 1 + sum(random.random() < (0.9 if trusts else 0.4) for _ in range(4))
                ratings.append((buyer, seller, f"sale {sale + 1} to {buyer}", stars))
            if random.random() < (0.35 if trusts else 0.25):
                links.append((buyer, seller, 1 if trusts else -1))
    return (
        pl.DataFrame(ratings, ["rater", "contributor", "item", "rating"], orient="row"),
        pl.DataFrame(links, ["truster", "trustee", "sign"], orient="row"),
    )


def free_name(graph: Graph) -> str:
    """Return "demo", or another name if the user has evidence of their own under that one."""
    made_up = [*_ATLASES, *_COPIERS, *_TRADERS]
    name, tries = "demo", 1
    while not graph.query(
        statement("catalog.strangers"), {"dataset": name, "names": made_up}
    ).is_empty():
        tries += 1
        name = f"demo-{tries}"
    return name
