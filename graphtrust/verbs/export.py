"""A data set's results in the shapes that other tools take."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import polars as pl

from graphtrust.evidence import Attribute
from graphtrust.evidence.batch import OBJECT_KEY
from graphtrust.evidence.latest import fact_key
from graphtrust.store import claims, fact_results, whole_graph
from graphtrust.store.reader import Reader
from graphtrust.store.state import Run

if TYPE_CHECKING:
    import networkx as nx

TABLES = ("catalogue", "facts", "providers", "clusters", "users", "links")

# A float holds 15 digits exactly. Longer numbers stay text, and lose nothing.
_PLAIN_NUMBER = r"^-?\d+(\.\d+)?$"
_MOST_DIGITS = 15


def catalogue(reader: Reader, run: Run) -> pl.DataFrame:
    """Return a row per thing: for each attribute its value, confidence and agreeing sources."""
    answers = fact_results.answers(reader)
    winners = claims.facts_of(reader, answers.select("id", *OBJECT_KEY, answer="value"))
    types = claims.attributes(reader)
    sources = (
        claims.history_of(reader, winners.filter(fact_key(types) == fact_key(types, "answer")))
        .filter("current", ~pl.col("provider").is_in(run.options["exclude"]))
        .group_by(OBJECT_KEY)
        .agg(sources=pl.col("provider").sort().str.join("; "))
    )
    answers = answers.join(sources, on=OBJECT_KEY, how="left")
    table = answers.select("object").unique().sort("object")
    answered = set(answers["attribute"].unique())
    attributes = [each for each in types if each.name in answered]
    for attribute in attributes:
        own = table.select("object").join(
            answers.filter(attribute=attribute.name), on="object", how="left", maintain_order="left"
        )
        for name, column in _columns(own, attribute).items():
            table = table.with_columns(column.alias(_unused(name, table.columns)))
    return table


def _columns(answers: pl.DataFrame, attribute: Attribute) -> dict[str, pl.Series]:
    details = ["confidence", "sources"]
    if answers["tied"].any():
        details.append("tied")
    if attribute.unit and (bare := answers["value"].str.contains(_PLAIN_NUMBER)).any():
        answers = answers.with_columns(unit=pl.when(bare).then(pl.lit(attribute.unit)))
        details.insert(0, "unit")
    return {
        attribute.name: _typed(answers["value"], attribute),
        **{f"{attribute.name}_{detail}": answers[detail] for detail in details},
    }


def _typed(values: pl.Series, attribute: Attribute) -> pl.Series:
    """Give numbers and dates their own type, if all of them can take it without loss."""
    if attribute.type == "date" and values.str.contains(r"^\d{4}-\d\d-\d\d$").all():
        dates = values.str.to_date("%Y-%m-%d", strict=False)
        return dates if dates.null_count() == values.null_count() else values
    short = (values.str.count_matches(r"\d") <= _MOST_DIGITS).all()
    if attribute.type == "number" and short and values.str.contains(_PLAIN_NUMBER).all():
        return values.cast(pl.Float64 if values.str.contains(".", literal=True).any() else pl.Int64)
    return values


def _unused(name: str, taken: Iterable[str]) -> str:
    """Excel tells headers apart regardless of case."""
    folded = {each.casefold() for each in taken}
    while name.casefold() in folded:
        name += "_"
    return name


def to_networkx(reader: Reader) -> "nx.MultiDiGraph":
    import networkx as nx

    graph = nx.MultiDiGraph(name=reader.dataset)
    nodes = whole_graph.nodes(reader)
    for node in nodes.values():
        graph.add_node(node.key, **node.properties)
    for node in nodes.values():
        for edge_type, target, properties in node.edges:
            if target in nodes:
                graph.add_edge(node.key, nodes[target].key, type=edge_type, **properties)
    return graph
