"""What a report holds of a trust run, and the few rows of it that the page shows."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import polars as pl

from graphtrust.report.facts import Row

ROWS = 12  # suspects, inferred links, and neighbours on each side
_LINKS_FOR_A_RATIO = 5  # as in the paper
_USERS_FOR_A_HISTOGRAM = 30


@dataclass(frozen=True, eq=False)
class Trial:
    """Models fitted afresh to `share` of the users, and scored on links hidden from them."""

    scores: pl.DataFrame  # model, split, observability, pr_auc, f1, roc_auc, links
    curves: pl.DataFrame  # model, observability, recall, precision
    share: float

    @property
    def at_half_recall(self) -> list[Row]:
        """Each model's precision, in the harder case if there are two."""
        half = self.curves.filter(pl.col("recall") >= 0.5)
        return half.filter(
            pl.col("recall") == pl.min("recall"), pl.col("observability") == pl.max("observability")
        ).to_dicts()


@dataclass(frozen=True, eq=False)
class Ratios:
    """The trust ratios of the users with at least `fewest` stated links."""

    before: pl.Series
    after: pl.Series | None  # None if inference changed none
    fewest: int


@dataclass(frozen=True, eq=False)
class TrustFindings:
    run: Mapping[str, Any]
    users: pl.DataFrame  # as `TrustResult.users`, without the six factors
    worst: str | None  # of the users of whom anyone has an opinion
    likely_distrust: int
    strongest: pl.DataFrame  # truster, trustee, probability, sd
    around: pl.DataFrame  # truster, trustee, and weight or probability: the worst user's links
    trial: Trial | str  # or why there is none

    @cached_property
    def suspects(self) -> pl.DataFrame:
        """Those whom others regard more with distrust than with trust."""
        return self.users.drop_nulls("inferred_ratio_received").filter(pl.col("standing") < 0.5)

    @cached_property
    def ratios(self) -> dict[str, Ratios]:
        """Ratios of links "received" and "given", where there are any."""
        found = {}
        for way in ("received", "given"):
            links = self.users[f"trusts_{way}"] + self.users[f"distrusts_{way}"]
            plenty = (links >= _LINKS_FOR_A_RATIO).sum() >= _USERS_FOR_A_HISTOGRAM
            fewest = _LINKS_FOR_A_RATIO if plenty else 1
            users = self.users.filter(links >= fewest)
            before, after = users[f"trust_ratio_{way}"], users[f"inferred_ratio_{way}"]
            if len(users):
                changed = ((before - after).abs() > 1e-9).any()
                found[way] = Ratios(before, after if changed else None, fewest)
        return found

    def neighbours(self, end: str) -> tuple[list[Row], int]:
        """The links with another user at this end, each kind in turn, and how many there are."""
        weight, probability = pl.col("weight"), pl.col("probability")
        links = self.around.filter(pl.col(end) != self.worst).select(
            "weight",
            "probability",
            name=end,
            stated=weight.is_not_null(),
            trusts=pl.coalesce(weight > 0, probability >= 0.5),
            strength=pl.coalesce(weight.abs(), (probability - 0.5).abs()),
        )
        # Each kind keeps about its share of the rows, and at least one.
        place = (pl.int_range(pl.len()) / pl.len()).over("stated", "trusts")
        shown = (
            links.sort(-pl.col("strength"), "name")
            .sort(place, maintain_order=True)
            .head(ROWS)
            .sort("trusts", pl.col("stated") == pl.col("trusts"), maintain_order=True)
        )
        return shown.to_dicts(), len(links)
