"""Time every feature through the command line and through Python, on small and large inputs.

python -m benchmarks.features [SIZE...]

A size is a number of claims, and of ratings.
"""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import polars as pl

import graphtrust
from benchmarks.planted_files import FILES, claim_rows, table
from benchmarks.planted_network import like_epinions, write_epinions
from benchmarks.timing import command, own_server, seconds
from graphtrust import cookbook
from graphtrust.facts.options import CLUSTERINGS, METHODS
from graphtrust.graph import Graph
from graphtrust.trust.options import MODELS

# A feature's name, its command's words, and the same in Python.
Feature = tuple[str, list[object], Callable[[], object]]


def loading(graph: Graph, path: Path, format: str | None) -> Feature:
    options = ["--format", format] if format else []
    load = partial(graph.load, f"{path.name} again", path, format=format)
    return f"load {path.name}", ["load", path.name, path, *options], load


def fact_features(graph: Graph, folder: Path, size: int) -> Iterator[Feature]:
    rows, name = claim_rows(size, providers=min(size // 50, 1_000), seed=7), "facts"
    for file, format, write in FILES:
        write(rows, folder / file)
        yield loading(graph, folder / file, format)
        if file.endswith(".csv") and not format:
            again = graph.dataset(f"{file} again")
            yield f"facts find, {file}", ["facts", "find", file], again.find_facts

    grouped = table(rows).with_columns(group=rows["thing"] % 5)
    gold = table(rows.unique("thing").with_columns(code=pl.col("thing") * 7)).drop("provider")
    facts = graph.load(name, grouped, gold=gold)
    runs = [{"method": method} for method in METHODS if method != "auto"]
    runs += [{"clustering": clustering} for clustering in reversed(CLUSTERINGS)]
    for options in runs:
        ((option, choice),) = options.items()
        words = ["facts", "find", name, f"--{option}", choice]
        yield f"facts find --{option} {choice}", words, partial(facts.find_facts, **options)
    for verb, words, run in [
        ("evaluate", [], facts.evaluate_facts),
        ("evaluate", ["--all"], partial(facts.evaluate_facts, all=True)),
        ("list", ["--output", "csv"], facts.facts),
        ("providers", [], facts.providers),
        ("clusters", [], facts.clusters),
        ("review", [], partial(facts.review, 20)),
        ("explain", ["thing 77"], partial(facts.explain_fact, "thing 77")),
    ]:
        yield " ".join(["facts", verb, *words]), ["facts", verb, name, *words], run
    yield from sharing(graph, name, folder, {"object": "thing 77", "provider": "shop 7"})
    yield "drop", ["drop", "text.csv", "--yes"], graph.dataset("text.csv again").drop


def trust_features(graph: Graph, folder: Path, size: int) -> Iterator[Feature]:
    name = "epinions"
    pairs = write_epinions(folder / name, like_epinions(size * 3 // 10, seed=7))
    yield loading(graph, folder / name / "user_rating.txt", "snap")
    yield loading(graph, folder / name, "epinions")
    network, again = graph.dataset(name), graph.dataset(f"{name} again")
    for model in reversed(MODELS):
        words = ["trust", "infer", name, "--model", model]
        yield f"trust infer --model {model}", words, partial(again.infer_trust, model=model)
    truster, trustee = pairs.filter(stated=False).row(0)[:2]
    for label, words, run in [
        ("evaluate", [], network.evaluate_trust),
        ("list", [], partial(network.links, limit=20)),
        ("users", [], network.users),
        ("explain USER", [trustee], partial(network.explain_user, trustee)),
        ("explain PAIR", [truster, trustee], partial(network.explain_trust, truster, trustee)),
    ]:
        yield f"trust {label}", ["trust", label.split()[0], name, *words], run
    yield from sharing(
        graph, name, folder, {"user": trustee, "truster": truster, "trustee": trustee}
    )
    yield "drop a network", ["drop", name, "--yes"], again.drop


def sharing(graph: Graph, name: str, folder: Path, names: dict[str, str]) -> Iterator[Feature]:
    """Exports, the report, and each cookbook query that these names are enough for."""
    dataset = graph.dataset(name)
    for ending in ("csv", "xlsx", "graphml"):
        path = folder / f"export.{ending}"
        words = ["export", name, "--to", path]
        yield f"export {name} as {ending}", words, partial(dataset.export, path)
    path = folder / "report.html"
    yield f"report on {name}", ["report", name, "--to", path], partial(dataset.report, path)

    for recipe in cookbook.recipes().values():
        required = [key for key, default in recipe.parameters.items() if default is None]
        given = {key: value for key, value in {"dataset": name, **names}.items() if key in required}
        kinds = {*recipe.needs, *recipe.shows}
        if len(given) == len(required) and kinds <= {"facts" if name == "facts" else "trust"}:
            words = [word for pair in given.items() for word in ("--param", "=".join(pair))]
            run = partial(graph.query, recipe.name, given)
            yield f"query {recipe.name} on {name}", ["query", recipe.name, *words], run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, metavar="SIZE", default=[3_000, 100_000])
    for size in parser.parse_args().sizes:
        print(f"\n{size:,} rows{'':34} command    Python")
        with own_server() as folder, graphtrust.connect() as graph:
            for features in (fact_features, trust_features):
                for label, words, run in features(graph, folder, size):
                    print(
                        f"{label:44} {command(*words).seconds:7.2f} s {seconds(run):7.2f} s",
                        flush=True,
                    )


if __name__ == "__main__":
    main()
