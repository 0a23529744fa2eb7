"""What any method hands over, as arrays, before names are put to it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import polars as pl

from graphtrust.evidence import Bools, Claims, Floats, Ints
from graphtrust.facts.clusters import Clusters
from graphtrust.facts.segments import Segments

# Scores closer than this, relative to their size, differ by rounding alone.
TIE = 1e-10


@dataclass(frozen=True, eq=False)
class Copies:
    """Pairs of providers who share errors."""

    provider: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    original: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    probability: Floats = field(default_factory=lambda: np.empty(0))

    def at_least(self, probability: float) -> "Copies":
        kept = self.probability >= probability
        return Copies(self.provider[kept], self.original[kept], self.probability[kept])

    def among(self, others: "Copies") -> Bools:
        """Mark the pairs that `others` holds too."""
        mine, theirs = (each.provider << 32 | each.original for each in (self, others))
        return np.isin(mine, theirs)


@dataclass(frozen=True, eq=False)
class Outcome:
    """A method's numbers for F facts and P providers."""

    score: Floats  # (F,)
    confidence: Floats  # (F,) before known answers overrule it
    trust: Floats  # (P,)
    trials: Floats  # (P,) how many claims each trust rests on
    provider_parameters: pl.Series  # (P,) lists
    parameters: Mapping[str, Any]
    convergence: Mapping[str, Any]
    clusters: Clusters | None = None
    cluster_trust: Floats | None = None  # in the order of `clusters.members`
    object_parameters: pl.Series | None = None  # (O,) lists
    copies: Copies = field(default_factory=Copies)

    @property
    def trust_sd(self) -> Floats:
        """(P,) that of a share seen in so many trials, under a flat prior."""
        share = (self.trust * self.trials + 1) / (self.trials + 2)
        return np.sqrt(share * (1 - share) / (self.trials + 3))


def leaders(rivals: Segments, score: Floats) -> Bools:
    """(F,) the top fact of each object, or every one of them in a tie."""
    margin = TIE * rivals.max(np.abs(score))
    return score >= (rivals.max(score) - margin)[rivals.owner]


def overruled(claims: Claims, per_fact: Floats) -> Floats:
    """(F,) with 1 for each known answer and 0 for its rivals."""
    settled = np.isin(claims.fact_object, claims.fact_object[claims.fact_known])
    return np.where(settled, claims.fact_known, per_fact)


def lists(blocks: Iterable[tuple[Ints, Floats]], count: int) -> pl.Series:
    """(count,) join each owner's rows into one list. A block is owners (N,) and rows (N, W)."""
    flat = pl.concat(
        pl.DataFrame({"owner": np.repeat(owner, rows.shape[1]), "parameters": rows.ravel()})
        for owner, rows in blocks
    )
    owners = pl.DataFrame({"owner": np.arange(count)})
    grouped = flat.group_by("owner").agg("parameters")
    return owners.join(grouped, on="owner", how="left", maintain_order="left")["parameters"]
