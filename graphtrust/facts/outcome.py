"""What any method hands over, as arrays, before names are put to it."""

from collections.abc import Mapping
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


@dataclass(frozen=True, eq=False)
class Outcome:
    """A method's numbers for F facts and P providers."""

    score: Floats  # (F,)
    confidence: Floats  # (F,) before known answers overrule it
    trust: Floats  # (P,)
    trust_sd: Floats  # (P,)
    provider_parameters: pl.Series  # (P,) lists
    parameters: Mapping[str, Any]
    convergence: Mapping[str, Any]
    clusters: Clusters | None = None
    cluster_trust: Floats | None = None  # in the order of `clusters.members`
    object_parameters: pl.Series | None = None  # (O,) lists
    copies: Copies = field(default_factory=Copies)
    notes: tuple[str, ...] = ()


def leaders(rivals: Segments, score: Floats) -> Bools:
    """(F,) the top fact of each object, or every one of them in a tie."""
    margin = TIE * rivals.max(np.abs(score))
    return score >= (rivals.max(score) - margin)[rivals.owner]


def overruled(claims: Claims, per_fact: Floats) -> Floats:
    """(F,) with 1 for each known answer and 0 for its rivals."""
    settled = np.isin(claims.fact_object, claims.fact_object[claims.fact_known])
    return np.where(settled, claims.fact_known, per_fact)


def lists(owner: Ints, rows: Floats, count: int) -> pl.Series:
    """(count,) each owner's `rows` (N, W), joined into one list. `owner` (N,) ascends."""
    sizes = np.bincount(owner, minlength=count) * rows.shape[1]
    flat = pl.DataFrame({"owner": np.repeat(np.arange(count), sizes), "parameters": rows.ravel()})
    grouped = flat.set_sorted("owner").group_by("owner", maintain_order=True).agg("parameters")
    owners = pl.DataFrame({"owner": np.arange(count)})
    return owners.join(grouped, on="owner", how="left", maintain_order="left")["parameters"]
