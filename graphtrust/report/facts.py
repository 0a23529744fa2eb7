"""What a report holds of a fact run, and the few rows of it that the page shows."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from graphtrust.evidence.batch import OBJECT_KEY

Row = dict[str, Any]

CASES = 6  # overturned objects, and doubtful ones
_VALUES, _CLAIMANTS = 3, 3  # in one case
_ALL_PROVIDERS, _BUSIEST, _EXTREMES = 40, 20, 5
_MAP_PROVIDERS, _MAP_CLUSTERS = 15, 8
_ENOUGH_CLAIMS = 5


@dataclass(frozen=True, eq=False)
class Grades:
    """The stored answers against gold, and each method's on `share` of the objects."""

    objects: int
    accuracy: float
    voting: float
    calibration: pl.DataFrame  # confidence, accuracy, objects
    methods: pl.DataFrame  # method, clustering, accuracy, objects, own
    share: float


@dataclass(frozen=True, eq=False)
class FactFindings:
    run: Mapping[str, Any]
    answers: pl.DataFrame  # object, attribute, value, confidence, tied
    overturned: pl.DataFrame  # the cookbook's query of that name, in full
    doubtful: pl.DataFrame  # the least confident CASES of `answers`
    evidence: pl.DataFrame  # object, attribute, value, best, confidence, provider
    providers: pl.DataFrame  # provider, claims, trust, trust_sd, copier, constant, accuracy
    clusters: pl.DataFrame  # cluster, size: largest first
    cluster_trust: pl.DataFrame  # cluster, provider, trust, claims
    copies: pl.DataFrame  # provider, original, probability: likeliest first
    rings: list[list[str]]  # the providers that copying joins, the largest group first
    grades: Grades | None

    @cached_property
    def sureness(self) -> Row:
        confidence = pl.col("confidence")
        return self.answers.select(
            sure=(confidence >= 0.9).sum(), unsure=(confidence < 0.5).sum(), tied=pl.sum("tied")
        ).row(0, named=True)

    @cached_property
    def ranking(self) -> list[Row]:
        """All providers, or if they are many the `busy` ones and those at either end."""
        rank, count = pl.col("rank"), len(self.providers)
        busy = pl.col("claims").rank("ordinal", descending=True) <= _BUSIEST
        return (
            self.providers.with_row_index("rank", 1)
            .with_columns(busy=busy | (count <= _ALL_PROVIDERS))
            .filter(pl.col("busy") | (rank <= _EXTREMES) | (rank > count - _EXTREMES))
            .to_dicts()
        )

    @cached_property
    def heat_map(self) -> pl.DataFrame:
        """provider, cluster, trust, claims, shade (0..1): every cell, a provider's together."""
        busiest = self.providers.sort("claims", descending=True, maintain_order=True)
        shown = busiest.head(_MAP_PROVIDERS).sort(-pl.col("trust"), "provider").select("provider")
        columns = self.clusters.head(_MAP_CLUSTERS).select("cluster", "size")
        trust = pl.col("trust")
        return (
            shown.join(columns, how="cross", maintain_order="left_right")
            .join(self.cluster_trust, on=["provider", "cluster"], how="left", maintain_order="left")
            .with_columns(shade=((trust - trust.min()) / (trust.max() - trust.min())).fill_nan(1))
        )

    @cached_property
    def specialist(self) -> Row | None:
        """The provider on the heat map whose trust differs most, if by a tenth or more."""
        ends = pl.struct("cluster", "trust")
        found = (
            self.heat_map.filter(pl.col("claims") >= _ENOUGH_CLAIMS)
            .sort("trust", "cluster")
            .group_by("provider")
            .agg(worst=ends.first(), best=ends.last(), gap=pl.max("trust") - pl.min("trust"))
            .filter(pl.col("gap") >= 0.1)
            .sort(-pl.col("gap"), "provider")
        )
        return next(found.iter_rows(named=True), None)

    def cases(self, objects: pl.DataFrame) -> list[Row]:
        """Each object's leading values, with their votes and most trusted claimants."""
        votes, named = pl.col("votes"), pl.col("provider").drop_nulls()
        values = (
            self.evidence.join(self.providers.select("provider", "trust"), "provider", how="left")
            .sort(-pl.col("trust"), "provider")
            .group_by(*OBJECT_KEY, "value", "best", "confidence")
            .agg(votes=named.len().cast(pl.Int64), claimants=named.head(_CLAIMANTS))
            .with_columns(commonest=votes == votes.max().over(OBJECT_KEY))
            .sort(~pl.col("best"), ~pl.col("commonest"), -pl.col("confidence"), -votes, "value")
            .group_by(OBJECT_KEY)
            .agg(leaders=pl.struct(pl.all()).head(_VALUES), count=pl.len())
        )
        shown = objects.head(CASES).select(OBJECT_KEY)
        return shown.join(values, on=OBJECT_KEY, maintain_order="left").to_dicts()
