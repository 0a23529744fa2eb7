"""Time whole commands against the usual ways of doing the same, on a server of their own.

python -m benchmarks.speed [SECTION...]
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import graphtrust
from benchmarks import usual
from benchmarks.planted_files import write_claims
from benchmarks.planted_network import like_epinions, write_epinions
from benchmarks.timing import MILLION, Cost, command, own_server
from graphtrust import readers


def compare(work: str, ours: Cost, against: str, seconds: float) -> None:
    ratio = seconds / ours.seconds
    verdict = f"{ratio:.1f}x as fast" if ratio >= 1 else f"{1 / ratio:.1f}x as long"
    print(f"{work}: {ours}; {against}: {seconds:.2f} s; {verdict}", flush=True)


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
    load = command("load", "claims", path)
    find = command("facts", "find", "claims", "--method", "truthfinder")
    compare("load, 1 million claims", load, "the usual recipe", usual.load_claims(path))
    best = min(usual.pull_and_write_facts() for _ in range(2))
    compare("facts find, truthfinder", find, "the usual pull and write", best)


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
    for section in parser.parse_args().sections or SECTIONS:
        with own_server() as folder:
            SECTIONS[section](folder)


if __name__ == "__main__":
    main()
