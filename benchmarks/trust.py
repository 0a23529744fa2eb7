"""The trust models' accuracy, and the sampler's speed.

    python -m benchmarks.trust [SECTION...] [--networks alpha otc epinions]

The real networks are SNAP's three files, in the folder `signed` under GRAPHTRUST_DATA.
"""

import argparse
import os
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import average_precision_score, roc_auc_score

from benchmarks.planted_network import World, like_epinions, plant
from benchmarks.trust_plain import plain_chain
from graphtrust import readers
from graphtrust.evidence.arrays import positions
from graphtrust.evidence.network import Links, Network
from graphtrust.jobs import run_all
from graphtrust.trust.chain import WATCHED, Chain, sample
from graphtrust.trust.convergence import effective_samples
from graphtrust.trust.evaluation import predict_held_out
from graphtrust.trust.infer import infer
from graphtrust.trust.layout import lay_out
from graphtrust.trust.metrics import measure
from graphtrust.trust.model import fit
from graphtrust.trust.options import MODELS, InferOptions
from graphtrust.trust.pairs import pairs_of

# File, target ROC-AUC, and the best published (DINES).
NETWORKS = {
    "alpha": ("soc-sign-bitcoinalpha.csv.gz", 0.968, 0.937),
    "otc": ("soc-sign-bitcoinotc.csv.gz", 0.975, 0.950),
    "epinions": ("soc-sign-epinions.txt.gz", 0.984, 0.967),
}
WORLDS = {
    "as TAF assumes": like_epinions(60_000),
    "as TAF assumes, 4 times as dense": World(users=900, pairs=115_000),
    "camps": World(camps=1.5),
    "reciprocity": World(reciprocity=0.5),
    "a ring of 30": World(ring=30),
    "a ring of 100": World(ring=100),
    "ratings follow quality": World(quality=0.5),
}
SPLITS, WORLD_SEEDS = 5, 3
CUTS = (0.5, 0.65, 0.8)
SPEED_PAIRS, SPEED_SWEEPS = 500_000, 1000

Rows = Iterator[dict[str, object]]


def signs(names: list[str]) -> Rows:
    """`auto` on a random fifth of the links (mean of five splits), and on the latest fifth."""
    for name, network in _networks(names):
        runs = [("auto", "random", SPLITS), ("taf", "random", 1)]
        if not np.isnan(network.links.time).all():
            runs += [("auto", "time", 1), ("taf", "time", 1)]
        for model, split, seeds in runs:
            for seed in range(seeds):
                found = predict_held_out(network, InferOptions(model, seed=seed), split)
                row = {"network": name, "model": model, "split": split} | _measure(found)
                goals = NETWORKS[name][1:] if seeds > 1 else (None, None)
                yield row | dict(zip(("target", "published"), goals, strict=True))


def planted(_: list[str]) -> Rows:
    """Silent pairs of planted networks (mean of three), against what the true parameters give."""
    for name, world in WORLDS.items():
        for seed in range(WORLD_SEEDS):
            truth = plant(replace(world, seed=seed))
            best = _measure(truth.truth.filter(~pl.col("stated")).rename({"oracle": "probability"}))
            for model in MODELS if name == "as TAF assumes" else ("auto", "taf"):
                links = infer(truth.network, InferOptions(model)).links
                found = links.join(truth.truth, on=["truster", "trustee"])
                scores = _measure(found)
                yield {"world": name, "model": model} | scores | {
                    "of_true_pr_auc": scores["pr_auc"] / best["pr_auc"],
                    "share_error": found["probability"].mean() - found["trusts"].mean(),
                }  # fmt: skip


def standing(names: list[str]) -> Rows:
    """Rank accounts at three moments, and see who is distrusted afterwards (mean of the three).

    links_auc: over later links. mostly_*: over accounts, of being distrusted in most later links.
    any_auc: of being distrusted at least once, which also rewards guessing who will be busy.
    """
    for name, network in _networks([name for name in names if name != "epinions"]):
        links = network.links
        for cut in np.quantile(links.time, CUTS):
            early = links.time < cut
            before = Links(*(column[early] for column in vars(links).values()))
            users = infer(replace(network, links=before), InferOptions()).users
            users = users[positions(network.users, users["user"])]
            later = ~early & np.isin(links.trustee, before.trustee)
            trustee, distrusts = links.trustee[later], links.weight[later] < 0
            judged, which = np.unique(trustee, return_inverse=True)
            share = np.bincount(which, distrusts) / np.bincount(which)
            for ranking, suspicion in (
                ("standing", -users["standing"].to_numpy()),
                ("counting negatives", users["distrusts_received"].to_numpy()),
            ):
                yield {
                    "network": name,
                    "ranking": ranking,
                    "links_auc": roc_auc_score(distrusts, suspicion[trustee]),
                    "mostly_auc": roc_auc_score(share > 0.5, suspicion[judged]),
                    "mostly_pr_auc": average_precision_score(share > 0.5, suspicion[judged]),
                    "any_auc": roc_auc_score(share > 0, suspicion[judged]),
                }


def speed(_: list[str]) -> Rows:
    """Effective samples a second of wall time, from one warm state: all chains, and a plain one."""
    pairs, _scale = pairs_of(plant(World(SPEED_PAIRS)).network)
    posterior = fit("taf", pairs, InferOptions("taf").constants(), 0).posterior
    priors, warm = posterior.priors, posterior.draws[..., -1].astype(np.float64)
    plain_chain(pairs, priors, warm, 1, 0)  # compiles it

    began = time.perf_counter()
    plain = plain_chain(pairs, priors, warm, SPEED_SWEEPS, 0)[1][None]
    middle = time.perf_counter()
    rngs = np.random.default_rng(0).spawn(posterior.convergence["chains"])
    chains = [Chain(warm, rng) for rng in rngs]
    run = partial(sample, lay_out(pairs), priors, SPEED_SWEEPS, SPEED_SWEEPS)
    ours = np.array([stretch.trace for stretch in run_all(run, chains)])
    ended = time.perf_counter()
    for row, quantity in enumerate(WATCHED):
        # Chain by chain, so that both sides are estimated from traces of one length.
        own, other = (
            sum(effective_samples(trace[None, row]) for trace in traces) / seconds
            for traces, seconds in ((ours, ended - middle), (plain, middle - began))
        )
        yield {"quantity": quantity, "graphtrust": own, "plain_loop": other, "ratio": own / other}


def _networks(names: list[str]) -> Iterator[tuple[str, Network]]:
    folder = Path(os.environ.get("GRAPHTRUST_DATA", "../shared/data")) / "signed"
    for name in names:
        path = folder / NETWORKS[name][0]
        if path.exists():
            yield name, Network.from_batch(readers.read([path], format="snap").typed())
        else:
            print(f"Skipped {name}: there is no {path}. Set GRAPHTRUST_DATA.")


def _measure(found: pl.DataFrame) -> dict[str, float]:
    return measure(found["trusts"].to_numpy(), found["probability"].to_numpy())


def main() -> None:
    sections = {section.__name__: section for section in (signs, planted, standing, speed)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(sections)}; default all")
    parser.add_argument("--networks", nargs="+", choices=NETWORKS, default=list(NETWORKS))
    given = parser.parse_args()
    if unknown := set(given.sections) - set(sections):
        parser.error(f"there is no section {unknown.pop()}")
    for name in given.sections or sections:
        print(f"\n## {name}\n{sections[name].__doc__}", flush=True)
        rows = pl.DataFrame(list(sections[name](given.networks)))
        if len(rows):
            with pl.Config(
                tbl_rows=-1,
                tbl_cols=-1,
                tbl_width_chars=200,
                fmt_str_lengths=50,
                float_precision=4,
                tbl_formatting="MARKDOWN",
                tbl_hide_column_data_types=True,
                tbl_hide_dataframe_shape=True,
            ):
                print(rows.group_by(pl.col(pl.String), maintain_order=True).mean(), flush=True)


if __name__ == "__main__":
    main()
