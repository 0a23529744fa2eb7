"""The finders' speed beside their rivals', and how it grows with the claims."""

import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import polars as pl

import graphtrust
from benchmarks.facts_data import CROWD, crowd_frames
from benchmarks.planted_claims import Shape, plant
from benchmarks.timing import MILLION, seconds
from graphtrust.evidence import Claims
from graphtrust.facts.find import find
from graphtrust.facts.options import METHODS, FindOptions


def speed() -> pl.DataFrame:
    """Seconds for the 11 crowd sets, from a frame to the answers."""
    from benchmarks import facts_rivals as rivals

    frames = [crowd_frames(name)[0] for name in CROWD]
    tables = [rivals.crowd_kit_table(frame) for frame in frames]

    def each(run: Callable, inputs: list) -> float:
        return sum(min(seconds(partial(run, one)) for _ in range(2)) for one in inputs)

    def our_answers(frame: pl.DataFrame, method: str) -> pl.DataFrame:
        return graphtrust.find_facts(frame, method=method).facts

    def their_answers(frame: pl.DataFrame, method: str) -> dict:
        result = rivals.discover(frame, method)
        return {key: list(result.get_most_believed_values(key)) for key in result.belief}

    ours = {method: each(partial(our_answers, method=method), frames) for method in METHODS}
    in_full = partial(rivals.dawid_skene, stop_early=False)
    theirs = [
        ("auto", "Dawid-Skene, up to 100 rounds", each(rivals.dawid_skene, tables)),
        ("auto", "Dawid-Skene, all 100 rounds", each(in_full, tables)),
        *(
            (method, "truthdiscovery", each(partial(their_answers, method=method), frames))
            for method in list(METHODS)[1:]
        ),
    ]
    rows = [
        (method, ours[method], rival, took, took / ours[method]) for method, rival, took in theirs
    ]
    return pl.DataFrame(rows, ["method", "seconds", "rival", "its seconds", "ratio"], orient="row")


def scale() -> pl.DataFrame:
    """The default finder's seconds and its arrays' peak bytes per claim, from claims in memory."""
    usual = Shape(
        providers=1000, claims_per_object=10, choices=10, kind="values", inequality=1, activity=1
    )
    shapes = {
        "open values": usual,
        "labels": replace(usual, kind="labels", choices=3),
        "measurements": replace(usual, kind="measurements"),
        "100,000 providers": replace(usual, providers=100_000),
        "one huge provider": usual,
        "one huge object": usual,
    }
    rows = []
    for name, shape in shapes.items():
        for size in (MILLION, 10 * MILLION):
            world = plant(replace(shape, objects=size // shape.claims_per_object))
            claims = replace(world, rows=_with_giant(world.rows, name)).claims()
            del world
            tracemalloc.start()
            took = seconds(partial(_all_tables, claims))
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            count = len(claims.claim_fact)
            rows.append((name, count, took, peak // count))
    return pl.DataFrame(rows, ["shape", "claims", "seconds", "bytes per claim"], orient="row")


def _all_tables(claims: Claims) -> list[pl.DataFrame]:
    result = find(claims, FindOptions())
    return [result.facts, result.candidates, result.objects, result.providers, result.clusters]


def _with_giant(rows: pl.DataFrame, name: str) -> pl.DataFrame:
    if name == "one huge provider":
        first = pl.col("object").is_first_distinct()
        return rows.with_columns(
            provider=pl.when(first).then(pl.lit("giant")).otherwise("provider")
        )
    if name == "one huge object":
        number = pl.int_range(pl.len()).cast(pl.String)
        giant = rows.head(len(rows) // 100).with_columns(
            provider="q" + number, object=pl.lit("giant")
        )
        return pl.concat([rows, giant])
    return rows
