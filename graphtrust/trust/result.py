"""What a trust run returns."""

from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

import polars as pl

ROWS_SHOWN = 5


@dataclass(frozen=True, eq=False)
class Fitted:
    """As much of a run as an explanation needs.

    `users` has user, standing and parameters, for the users concerned.
    """

    parameters: Mapping[str, Any]
    users: pl.DataFrame


@dataclass(frozen=True, eq=False, repr=False)
class TrustResult:
    """The opinions that nobody stated, and what they say of each user.

    links: truster, trustee, probability (of trust) and sd, for pairs with no stated link.
    users: standing, the six factors and the trust ratios, worst standing first.
    user_parameters, parameters: what explanations and queries need, per user and for the whole run.
    notes: what the run could not learn, or left out.
    """

    links: pl.DataFrame
    users: pl.DataFrame
    user_parameters: pl.DataFrame
    parameters: Mapping[str, Any]
    model: str
    settings: Mapping[str, float]
    seed: int
    convergence: Mapping[str, Any]
    notes: tuple[str, ...]

    def fitted(self) -> Fitted:
        """Return what `explain_pair` and `explain_user` take."""
        users = self.users.join(self.user_parameters, on="user", maintain_order="left")
        return Fitted(self.parameters, users)

    def __repr__(self) -> str:
        return "\n".join([f"TrustResult({self.summary})", *self.notes])

    def _repr_html_(self) -> str:
        tables = {
            ".links, least trust first": self.links.bottom_k(ROWS_SHOWN, by="probability").sort(
                "probability"
            ),
            ".users, worst standing first": self.users.head(ROWS_SHOWN).select(
                "user", "standing", "propensity", "ability"
            ),
        }
        texts = [f"<p>{escape(text)}</p>" for text in (self.summary, *self.notes)]
        shown = [f"<p>{title}</p>{table._repr_html_()}" for title, table in tables.items()]
        return "".join(texts + shown)

    @property
    def summary(self) -> str:
        distrusting = (self.links["probability"] < 0.5).sum()
        return (
            f"{self.model}: {len(self.links):,} inferred links, {distrusting:,} of them likely "
            f"distrust, among {len(self.users):,} users"
        )
