"""Why one object's winner won, and how near it came to losing."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product, starmap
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
FEW_CLAIMS = 10  # every set of so many can be tried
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
    """Find a small set greedily and then, among few claims, any set that is smaller still."""
    winner, challengers = ranked[0], ranked[1 : MOST_CHALLENGERS + 1]

    def moving(moved: Sequence[int] | Ints, challenger: int) -> Flip | None:
        claim_fact = claims.claim_fact.copy()
        claim_fact[list(moved)] = challenger
        top = np.flatnonzero(leaders(Segments(claims.fact_object), scorer.scores(claim_fact)))
        if len(top) > 1 or top[0] == winner:
            return None
        names = claims.providers.gather(claims.claim_provider[list(moved)])
        return Flip(tuple(names), claims.values[int(top[0])], claims.values[int(challenger)])

    def greedily(challenger: int) -> Flip | None:
        order = _by_gain(claims, scorer, winner, challenger)
        sizes = range(len(order))
        size = bisect_left(sizes, True, key=lambda n: moving(order[:n], challenger) is not None)
        return moving(order[:size], challenger)

    flips = filter(None, map(greedily, challengers))
    fewest = min(flips, key=lambda flip: len(flip.providers), default=None)
    count = len(claims.claim_fact)
    while fewest and len(fewest.providers) > 1 and count <= FEW_CLAIMS:
        smaller = product(combinations(range(count), len(fewest.providers) - 1), challengers)
        if not (found := next(filter(None, starmap(moving, smaller)), None)):
            break
        fewest = found
    return fewest


def _by_gain(claims: Claims, scorer: Scorer, winner: int, challenger: int) -> Ints:
    """The claims of other values, first those whose move to `challenger` would gain it most."""

    def lead(claim_fact: Ints) -> Floats:
        parts, _ = scorer.parts(claim_fact, np.array([challenger, winner]))
        return parts[:, 0] - parts[:, 1]

    gain = lead(np.full_like(claims.claim_fact, challenger)) - lead(claims.claim_fact)
    order = np.argsort(-gain, kind="stable")
    return np.asarray(order[claims.claim_fact[order] != challenger])
