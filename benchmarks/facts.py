"""Measure the fact finders on public data and on planted worlds, beside their rivals.

python -m benchmarks.facts [SECTION...]

The sections accuracy and speed need the rivals of benchmarks/requirements.txt.
"""

import argparse

import numpy as np
import polars as pl

from benchmarks.facts_data import CROWD, OTHERS, Task, task
from benchmarks.facts_speed import scale, speed
from benchmarks.planted_claims import RINGS, TOPICS, Shape, least_error, plant, varied_shape
from graphtrust.evidence import Claims
from graphtrust.evidence.batch import OBJECT_KEY
from graphtrust.facts.evaluation import calibration_error, evaluate, graded, winners
from graphtrust.facts.find import find
from graphtrust.facts.options import FindOptions

AUTO, UNCLUSTERED, VOTING = FindOptions(), FindOptions(clustering="none"), FindOptions("voting")
REVIEWED = 0.05
WORLDS = {"100 used in development": range(100), "1,000 others": range(10_000, 11_000)}


def accuracy() -> pl.DataFrame:
    """Accuracy (emotion: mean absolute error) and calibration error, with every tool's defaults."""
    from benchmarks import facts_rivals as rivals

    rows = []
    for name in (*OTHERS, *CROWD):
        given, row = task(name), {"data": name}
        found = {
            "auto": find(given.claims, AUTO).candidates,
            "voting": find(given.claims, VOTING).candidates,
        }
        if name in (*CROWD, "weather"):
            labels = given.claims.restrict(given.gold["attribute"].unique().to_list())
            found["Dawid-Skene"] = rivals.dawid_skene_candidates(labels)
        for method in list(rivals.TRUTHDISCOVERY)[1:]:
            found[method] = rivals.truthdiscovery_candidates(given.claims, method)
        for method, candidates in found.items():
            row[method] = (_error if name == "emotion" else _accuracy)(given, candidates)
            if name in CROWD and method in ("auto", "Dawid-Skene"):
                row[f"ECE, {method}"] = calibration_error(_scored(given, candidates))
        rows.append(row)
    table = pl.DataFrame(rows)
    mean = table.filter(pl.col("data").is_in(CROWD)).mean().with_columns(data=pl.lit("crowd mean"))
    first = ["data", "auto", "voting", "Dawid-Skene"]
    return pl.concat([table, mean]).select(*first, pl.exclude(first))


def paper() -> pl.DataFrame:
    """Table 1 of Gupta, Sun and Han, in per cent."""
    tables = [
        evaluate(task(name).claims, task(name).gold, AUTO, every=True).with_columns(
            data=pl.lit(name)
        )
        for name in ("books", "population")
    ]
    rows = pl.concat(tables).with_columns(pl.col("accuracy") * 100)
    return rows.pivot("clustering", index=["data", "method"], values="accuracy")


def worlds() -> pl.DataFrame:
    """Worlds of varied shape, and how many are 2 points under voting: at all, and beyond noise."""
    rows = []
    for name, seeds in WORLDS.items():
        for seed in seeds:
            given = _planted(varied_shape(seed), seed)
            ours, votes = (_scored(given, find(given.claims, o).candidates) for o in (AUTO, VOTING))
            gain = ours["accuracy"] - votes["accuracy"]
            noise = 2 * gain.std() / np.sqrt(len(gain))
            means = ours["accuracy"].mean(), votes["accuracy"].mean(), calibration_error(ours)
            rows.append((name, *means, gain.mean() < -0.02, gain.mean() + noise < -0.02))
    table = pl.DataFrame(rows, ["worlds", "auto", "voting", "ECE", "under", "beyond"], orient="row")
    by_set = table.group_by("worlds", maintain_order=True)
    return by_set.agg(pl.mean("auto", "voting", "ECE"), pl.sum("under", "beyond"))


def planted() -> pl.DataFrame:
    """Error rates in worlds with topics, and with rings of copiers."""
    rows = []
    for name, shape in (TOPICS | RINGS).items():
        given = _planted(shape, 0)
        results = {"voting": VOTING, "unclustered": UNCLUSTERED, "auto": AUTO}
        results = {key: find(given.claims, options) for key, options in results.items()}
        errors = {key: 1 - _accuracy(given, result.candidates) for key, result in results.items()}
        if name in TOPICS:
            errors["true parameters"] = least_error(shape, plant(shape, 0))
        auto = results["auto"]
        found = {"clusters": len(auto.clusters), "copiers": auto.providers["copier"].sum()}
        rows.append({"world": name, **errors, **found})
    return pl.DataFrame(rows)


def review() -> pl.DataFrame:
    """Errors left after a person settles 5% of the objects with gold, and the run is repeated."""
    rows = []
    for name in ("books", "population", "flight", "weather", *CROWD):
        given = task(name)
        result = find(given.claims, AUTO)
        queue = result.objects.join(given.gold, on=OBJECT_KEY, maintain_order="left")
        count = round(REVIEWED * len(queue))
        by_priority = queue.sort("priority", descending=True, maintain_order=True).head(count)
        by_chance = [_errors_after(given, queue.sample(count, seed=seed)) for seed in range(3)]
        rows.append(
            {
                "data": name,
                "before": 1 - _accuracy(given, result.candidates),
                "random": np.mean(by_chance),
                "by priority": _errors_after(given, by_priority),
            }
        )
    table = pl.DataFrame(rows)
    return pl.concat([table, table.mean().with_columns(data=pl.lit("mean"))])


def constants() -> pl.DataFrame:
    """Each crowd set, scored with the constant that does best on the other ten, and by default."""
    rows = []
    for constant, measure, sign in (
        ("rigidity", "accuracy", -1),
        ("blind_spot", "calibration_error", 1),
    ):
        settings = [{}] + [{constant: value} for value in (0, 0.1, 0.2, 0.3, 0.4, 0.5)]
        scores = np.array([[_measured(name, each, measure) for name in CROWD] for each in settings])
        default, scores = scores[0], scores[1:]
        chosen = (sign * (scores.sum(axis=1, keepdims=True) - scores)).argmin(axis=0)
        left_out = scores[chosen, np.arange(len(CROWD))]
        rows.append((constant, measure, scores[0].mean(), default.mean(), left_out.mean()))
    return pl.DataFrame(rows, ["constant", "measure", "at 0", "default", "left out"], orient="row")


def _measured(name: str, settings: dict[str, float], measure: str) -> float:
    return evaluate(task(name).claims, task(name).gold, FindOptions(settings=settings))[measure][-1]


def _planted(shape: Shape, seed: int) -> Task:
    world = plant(shape, seed)
    return Task(world.claims(), world.gold)


def _scored(given: Task, candidates: pl.DataFrame) -> pl.DataFrame:
    return winners(candidates, given.gold, given.claims.attributes)


def _accuracy(given: Task, candidates: pl.DataFrame) -> float:
    return _scored(given, candidates)["accuracy"].mean()


def _error(given: Task, candidates: pl.DataFrame) -> float:
    rows = graded(candidates.filter("best"), given.gold, given.claims.attributes)
    error = (pl.col("value").cast(float) - pl.col("truth").cast(float)).abs()
    return rows.group_by("object").agg(error=error.mean())["error"].mean()


def _errors_after(given: Task, settled: pl.DataFrame) -> float:
    claims = given.claims
    answers = settled.select(*OBJECT_KEY, "value", known=True)
    facts = claims.facts.join(
        answers, on=[*OBJECT_KEY, "value"], how="full", coalesce=True, maintain_order="left_right"
    )
    facts = facts.with_columns(pl.col("known").fill_null(False))
    claims = Claims.assemble(
        claims.attributes, claims.providers, facts, claims.claim_provider, claims.claim_fact
    )
    return 1 - _accuracy(given, find(claims, AUTO).candidates)


SECTIONS = {
    each.__name__: each
    for each in (accuracy, paper, worlds, planted, review, constants, speed, scale)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "sections", nargs="*", help=f"of {', '.join(SECTIONS)}; by default all but scale"
    )
    names = parser.parse_args().sections or list(SECTIONS)[:-1]
    for name in set(names).difference(SECTIONS):
        parser.error(f"there is no section {name}")
    style = {
        "tbl_formatting": "ASCII_MARKDOWN",
        "tbl_rows": -1,
        "tbl_cols": -1,
        "tbl_width_chars": 200,
    }
    hidden = {"tbl_hide_column_data_types": True, "tbl_hide_dataframe_shape": True}
    with pl.Config(**style, **hidden, float_precision=3, fmt_str_lengths=60):
        for name in names:
            print(f"\n{name}: {SECTIONS[name].__doc__}\n{SECTIONS[name]()}", flush=True)


if __name__ == "__main__":
    main()
