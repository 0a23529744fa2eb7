"""Time whole commands against the usual ways of doing the same, on a server of their own.

python -m benchmarks.speed [SECTION...]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

import graphtrust
from benchmarks import usual
from benchmarks.planted_network import like_epinions, write_epinions
from graphtrust import readers
from graphtrust.server.local import LocalServer

MILLION = 1_000_000
# Reports the peak memory of the command alone, and not of the process that started it.
MEASURED = """
import atexit, sys
def report():
    print(next(line for line in open('/proc/self/status') if 'VmHWM' in line), file=sys.stderr)
atexit.register(report)
from graphtrust.cli.main import main
main()
"""


class Cost(NamedTuple):
    seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.gigabytes:.2f} GB"


def command(*arguments: object) -> Cost:
    start = time.perf_counter()
    words = [sys.executable, "-c", MEASURED, *map(str, arguments)]
    ended = subprocess.run(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    if ended.returncode:
        raise RuntimeError(ended.stderr)
    return Cost(time.perf_counter() - start, int(ended.stderr.split()[-2]) * 1024 / 1e9)


def compare(work: str, ours: Cost, against: str, seconds: float) -> None:
    ratio = seconds / ours.seconds
    verdict = f"{ratio:.1f}x as fast" if ratio >= 1 else f"{1 / ratio:.1f}x as long"
    print(f"{work}: {ours}; {against}: {seconds:.2f} s; {verdict}", flush=True)


def write_claims(
    path: Path, count: int, providers: int = 1_000, shape: str = "even", seed: int = 0
) -> Path:
    """Ten claims to an object, for about 2.5 facts, from providers of very unequal size."""
    rng = np.random.default_rng(seed)
    thing = np.arange(count) // 10
    size = rng.lognormal(0, 1, providers)
    provider = rng.choice(providers, count, p=size / size.sum())
    if shape == "one huge provider":  # It speaks of every object.
        provider[::10] = 0
    if shape == "one huge object":  # It has a twentieth of the claims.
        thing[: count // 20], provider[: count // 20] = 0, np.arange(count // 20)
    wrong = rng.random(count) > rng.beta(8, 2, provider.max() + 1)[provider]
    value = thing * 7 + wrong * rng.integers(1, 5, count)
    pl.DataFrame({"provider": provider, "object": thing, "value": value}).select(
        provider="shop " + pl.col("provider").cast(pl.String),
        object="thing " + pl.col("object").cast(pl.String),
        value="kind " + pl.col("value").cast(pl.String),
    ).sample(fraction=1, shuffle=True, seed=seed).write_csv(path)
    return path


def start_up(_: Path) -> None:
    ours = min(command("--help") for _ in range(10))
    seconds = []
    for _run in range(10):
        start = time.perf_counter()
        subprocess.run([sys.executable, "-c", "import typer, rich.console"], check=True)
        seconds.append(time.perf_counter() - start)
    compare("--help", ours, "importing typer and rich", min(seconds))


def claims(folder: Path) -> None:
    # The usual recipes run second, on a warm server, so ours get a warm one too.
    warm_up = write_claims(folder / "warm-up.csv", MILLION, seed=1)
    print(f"load, 1 million claims, on a server just started: {command('load', 'cold', warm_up)}")
    print(f"facts find, likewise: {command('facts', 'find', 'cold', '--method', 'truthfinder')}")

    path = write_claims(folder / "claims.csv", MILLION)
    ours = command("load", "claims", path)
    compare("load, 1 million claims", ours, "the usual recipe", usual.load_claims(path))
    ours = command("facts", "find", "claims", "--method", "truthfinder")
    compare(
        "facts find, truthfinder", ours, "the usual pull and write", usual.pull_and_write_facts()
    )


def growth(folder: Path) -> None:
    """Load and run at three sizes; the small commands should not feel the size."""
    costs: dict[str, dict[int, Cost]] = {}
    more = write_claims(folder / "more.csv", 1_000, seed=1)
    for count in (10_000, MILLION, 10 * MILLION):
        name, path = f"growth-{count}", write_claims(folder / "growth.csv", count)
        found = {"load": command("load", name, path), "facts find": command("facts", "find", name)}
        for work, words in {"explain": ["thing 77"], "list": []}.items():
            found[f"facts {work}"] = min(command("facts", work, name, *words) for _ in range(3))
        found["adding 1,000 claims"] = command("load", name, more)
        for work, cost in found.items():
            costs.setdefault(work, {})[count] = cost
    for work, by_size in costs.items():
        print(f"{work}: " + "; ".join(f"{n:,} claims: {cost}" for n, cost in by_size.items()))


def shapes(folder: Path) -> None:
    kinds = [(1_000, "one huge provider"), (1_000, "one huge object"), (100_000, "even")]
    for providers, shape in kinds:
        for count in (MILLION, 10 * MILLION):
            name = f"{shape}-{count}"
            path = write_claims(folder / "shape.csv", count, providers, shape)
            load, find = command("load", name, path), command("facts", "find", name)
            print(
                f"{shape}, {providers:,} providers, {count:,} claims: load {load}; find {find}",
                flush=True,
            )


def epinions(folder: Path) -> None:
    write_epinions(folder / "epinions", like_epinions(4_200_000))
    batch = readers.read([folder / "epinions"], format="epinions").typed()
    assert batch.ratings is not None
    assert batch.links is not None
    size = f"{len(batch.ratings):,} ratings and {len(batch.links):,} links"
    limit = usual.offline_import(batch.ratings, batch.links, folder)
    del batch
    ours = command("load", "epinions", folder / "epinions", "--format", "epinions")
    compare(f"load, {size}", ours, "neo4j-admin's offline import", limit)

    ours = command("trust", "infer", "epinions")
    print(f"trust infer: {ours}", flush=True)
    for words in (["list"], ["users"]):
        print(f"trust {words[0]}: {command('trust', *words, 'epinions')}", flush=True)
    with graphtrust.connect() as graph:
        inferred = graph.dataset("epinions").links().sort("truster", "trustee")
    seconds = usual.pull_and_write_trust("epinions", inferred)
    compare(f"trust infer, {len(inferred):,} links", ours, "the usual pull and write", seconds)


SECTIONS: dict[str, Callable[[Path], None]] = {
    "help": start_up,
    "claims": claims,
    "growth": growth,
    "shapes": shapes,
    "epinions": epinions,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    os.environ.pop("NEO4J_URI", None)
    for section in parser.parse_args().sections or SECTIONS:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["GRAPHTRUST_HOME"] = folder
            try:
                command("db", "start")
                SECTIONS[section](Path(folder))
            finally:
                LocalServer().stop()


if __name__ == "__main__":
    main()
