"""crowd-kit and truthdiscovery, given the same cleaned claims as our own methods."""

import sys
import warnings
from types import ModuleType

import pandas as pd
import polars as pl

from graphtrust.evidence import Claims

# truthdiscovery imports its drawing code at once, and that needs a C library.
sys.modules.setdefault("truthdiscovery.graphs", ModuleType("graphs"))

import truthdiscovery  # noqa: E402
from crowdkit.aggregation import DawidSkene  # noqa: E402

warnings.filterwarnings("ignore", module="crowdkit|truthdiscovery")

TRUTHDISCOVERY = {
    "voting": truthdiscovery.MajorityVoting,
    "truthfinder": truthdiscovery.TruthFinder,
    "sums": truthdiscovery.Sums,
    "average-log": truthdiscovery.AverageLog,
    "investment": truthdiscovery.Investment,
    "pooled-investment": truthdiscovery.PooledInvestment,
}


def rows_of(claims: Claims) -> pl.DataFrame:
    """provider, object (a number) and value."""
    return pl.DataFrame(
        {
            "provider": claims.providers.gather(claims.claim_provider),
            "object": claims.claim_object,
            "value": claims.values.gather(claims.claim_fact),
        }
    )


def crowd_kit_table(rows: pl.DataFrame) -> pd.DataFrame:
    return rows.select(task="object", worker="provider", label="value").to_pandas()


def dawid_skene(table: pd.DataFrame, *, stop_early: bool = True) -> DawidSkene:
    """100 rounds at most; by default it stops once its loss no longer rises."""
    model = DawidSkene(n_iter=100) if stop_early else DawidSkene(n_iter=100, tol=-float("inf"))
    return model.fit(table)


def dawid_skene_candidates(claims: Claims) -> pl.DataFrame:
    chances = dawid_skene(crowd_kit_table(rows_of(claims))).probas_
    return _candidates(
        claims,
        chances.index.to_list(),
        chances.idxmax(axis=1).to_list(),
        chances.max(axis=1).to_list(),
    )


def discover(rows: pl.DataFrame, method: str) -> truthdiscovery.Result:
    triples = rows.select("provider", "object", "value").iter_rows()
    return TRUTHDISCOVERY[method]().run(truthdiscovery.Dataset(triples, allow_multiple=True))


def truthdiscovery_candidates(claims: Claims, method: str) -> pl.DataFrame:
    result = discover(rows_of(claims), method)
    best = [(key, value) for key in result.belief for value in result.get_most_believed_values(key)]
    return _candidates(claims, *map(list, zip(*best, strict=True)), [1.0] * len(best))


def _candidates(claims: Claims, objects: list, values: list, confidences: list) -> pl.DataFrame:
    winners = {"value": pl.Series(values), "confidence": pl.Series(confidences), "best": True}
    return claims.objects[objects].with_columns(**winners)
