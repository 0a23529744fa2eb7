"""Why one object's winner won, and how near it came to losing."""

from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import polars as pl

from graphtrust.errors import UsageError
from graphtrust.evidence import Claims, Floats, Ints
from graphtrust.facts import published
from graphtrust.facts.model import stored
from graphtrust.facts.outcome import leaders
from graphtrust.facts.result import Fitted
from graphtrust.facts.segments import Segments

MOST_VALUES = 50
MOST_CHALLENGERS = 5
PARTS = pl.Schema(
    {
        "value": pl.String(),
        "source": pl.String(),
        "claimed": pl.String(),
        "trust": pl.Float64(),
        "part": pl.Float64(),
    }
)


class Scorer(Protocol):
    """A run's own scoring code, set up for one object with C claims and F facts."""

    def scores(self, claim_fact: Ints) -> Floats:
        """(F,) if the providers claimed these facts."""

    def parts(self, claim_fact: Ints, facts: Ints) -> tuple[Floats, Mapping[str, Floats]]:
        """(C, len(facts)) each claim's part in the scores of `facts`, and the other terms."""


@dataclass(frozen=True)
class Flip:
    """`value` would win outright if these providers claimed it, all trust staying as it is."""

    providers: tuple[str, ...]
    value: str


@dataclass(frozen=True, eq=False)
class Explanation:
    """The parts of each value's score, best value first, for up to 50 values.

    `claimed` and `trust` are null for a term that is no provider. `flip` is None for a known
    answer, and where no other value is claimed or could win.
    """

    parts: pl.DataFrame  # value, source, claimed, trust, part
    flip: Flip | None
    known: bool


def explain(neighbourhood: Claims, fitted: Fitted) -> Explanation:
    """Split the scores of the one object in `neighbourhood` among its providers."""
    if len(neighbourhood.objects) != 1:
        raise UsageError(f"One object is explained at a time, not {len(neighbourhood.objects)}.")
    if not len(neighbourhood.claim_fact):
        return Explanation(PARTS.to_frame(), None, known=True)
    scorer: Scorer = (stored if fitted.method == "auto" else published).Scorer(
        neighbourhood, fitted
    )
    claim_fact, known = neighbourhood.claim_fact, bool(neighbourhood.fact_known.any())
    shown = np.lexsort((-scorer.scores(claim_fact), ~neighbourhood.fact_known))[:MOST_VALUES]
    by_claim, other_terms = scorer.parts(claim_fact, shown)

    providers = fitted.of_providers(neighbourhood)[neighbourhood.claim_provider]
    sources = providers.select(
        source="provider", claimed=neighbourhood.values.gather(claim_fact), trust="trust"
    )
    others = pl.DataFrame({"source": list(other_terms)}, {"source": pl.String})
    sources = pl.concat([sources, others], how="diagonal")
    parts = np.vstack([by_claim, *other_terms.values()])
    rows = (
        pl.DataFrame({"value": neighbourhood.values.gather(shown)})
        .with_row_index("place")
        .join(sources, how="cross", maintain_order="left_right")
        .with_columns(part=parts.T.ravel())
        .sort("place", -pl.col("part"), maintain_order=True)
        .drop("place")
    )
    return Explanation(rows, None if known else _flip(neighbourhood, scorer, shown), known)


def _flip(claims: Claims, scorer: Scorer, ranked: Ints) -> Flip | None:
    found = [
        (len(movers), place, movers)
        for place, challenger in enumerate(ranked[1 : MOST_CHALLENGERS + 1], 1)
        if (movers := _movers(claims, scorer, ranked[0], challenger)) is not None
    ]
    if not found:
        return None
    _, place, movers = min(found, key=lambda each: each[:2])
    names = claims.providers.gather(claims.claim_provider[movers])
    return Flip(tuple(names), claims.values[int(ranked[place])])


def _movers(claims: Claims, scorer: Scorer, winner: int, challenger: int) -> Ints | None:
    """The claims to move to `challenger` for it to win, taking first those that gain it most."""

    def lead(claim_fact: Ints) -> Floats:
        parts, _ = scorer.parts(claim_fact, np.array([challenger, winner]))
        return parts[:, 0] - parts[:, 1]

    gain = lead(np.full_like(claims.claim_fact, challenger)) - lead(claims.claim_fact)
    order = np.argsort(-gain, kind="stable")
    order = order[(claims.claim_fact[order] != challenger) & (gain[order] > 0)]

    def wins(count: int) -> bool:
        moved = claims.claim_fact.copy()
        moved[order[:count]] = challenger
        top = leaders(Segments(claims.fact_object), scorer.scores(moved))
        return bool(top[challenger] and top.sum() == 1)

    count = bisect_left(range(len(order) + 1), True, key=wins)
    return order[:count] if count <= len(order) else None
