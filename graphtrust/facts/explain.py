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
    """`value` would win outright if these providers claimed `claiming`, trust staying as it is.

    The two differ only where a claim also speaks for the values near it.
    """

    providers: tuple[str, ...]
    value: str
    claiming: str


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
    flips = (_toward(claims, scorer, ranked[0], each) for each in ranked[1 : MOST_CHALLENGERS + 1])
    return min(filter(None, flips), key=lambda flip: len(flip.providers), default=None)


def _toward(claims: Claims, scorer: Scorer, winner: int, challenger: int) -> Flip | None:
    """Move claims to `challenger` until the winner changes, first those that gain it most."""

    def lead(claim_fact: Ints) -> Floats:
        parts, _ = scorer.parts(claim_fact, np.array([challenger, winner]))
        return parts[:, 0] - parts[:, 1]

    gain = lead(np.full_like(claims.claim_fact, challenger)) - lead(claims.claim_fact)
    order = np.argsort(-gain, kind="stable")
    order = order[claims.claim_fact[order] != challenger]

    def new_winner(count: int) -> int | None:
        moved = claims.claim_fact.copy()
        moved[order[:count]] = challenger
        top = np.flatnonzero(leaders(Segments(claims.fact_object), scorer.scores(moved)))
        return int(top[0]) if len(top) == 1 and top[0] != winner else None

    count = bisect_left(range(len(order)), True, key=lambda each: new_winner(each) is not None)
    fact = new_winner(count)
    if fact is None:
        return None
    names = claims.providers.gather(claims.claim_provider[order[:count]])
    return Flip(tuple(names), claims.values[fact], claims.values[int(challenger)])
