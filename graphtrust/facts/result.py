"""What a run found, as frames, and what it keeps to explain one object later."""

from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from typing import Any

import polars as pl

from graphtrust.errors import NotFoundError, StateError
from graphtrust.evidence import DEFAULT_ATTRIBUTE, Claims
from graphtrust.facts.tables import Tables

SHOWN_ROWS = 10


@dataclass(frozen=True, eq=False)
class Fitted:
    """What a run learnt that bears on one object. Other providers in the frames do no harm."""

    method: str
    clustering: str
    settings: Mapping[str, float]
    parameters: Mapping[str, Any]
    providers: pl.DataFrame  # provider, trust, parameters
    cluster: str | None
    object_parameters: list[float] | None
    copies: pl.DataFrame  # provider, original, probability

    def of_providers(self, claims: Claims) -> pl.DataFrame:
        """The rows of `providers` for those of `claims`, in their order."""
        rows = claims.providers.to_frame("provider").join(
            self.providers, on="provider", how="left", maintain_order="left"
        )
        if rows["trust"].has_nulls():
            raise StateError("This object has claims that the run did not see. Find facts again.")
        return rows

    def parameters_of(self, claims: Claims) -> list[list[float]]:
        return [each or [] for each in self.of_providers(claims)["parameters"].to_list()]


@dataclass(frozen=True, eq=False, repr=False)
class FactResult(Tables):
    """The result of finding facts: its frames, and how it was found."""

    method: str
    clustering: str
    settings: Mapping[str, float]
    seed: int
    notes: tuple[str, ...]

    def fitted(self, name: str, attribute: str = DEFAULT_ATTRIBUTE) -> Fitted:
        """Return what `explain` needs for one object."""
        found = self.objects.filter(object=name, attribute=attribute)
        if found.is_empty():
            raise NotFoundError(f"There is no object {name!r} with the attribute {attribute!r}.")
        row = found.row(0, named=True)
        trust = self.providers.select("provider", "trust")
        return Fitted(
            method=self.method,
            clustering=self.clustering,
            settings=self.settings,
            parameters=self.parameters,
            providers=trust.join(self.provider_parameters, on="provider"),
            cluster=row["cluster"],
            object_parameters=row["parameters"],
            copies=self.copies,
        )

    def __repr__(self) -> str:
        return f"<FactResult: {self.summary}. See .facts, .providers and .clusters>"

    def _repr_html_(self) -> str:
        shown = self.facts.head(SHOWN_ROWS).with_columns(pl.col("confidence").round(3))
        rows = "".join(
            f"<tr>{''.join(f'<{tag}>{escape(str(cell))}</{tag}>' for cell in cells)}</tr>"
            for tag, cells in [("th", shown.columns), *(("td", row) for row in shown.rows())]
        )
        notes = "".join(f"<p>{escape(note)}</p>" for note in self.notes)
        return f"<p><b>FactResult</b>: {self.summary}</p><table>{rows}</table>{notes}"

    @property
    def summary(self) -> str:
        clusters = f"{len(self.clusters)} clusters" if len(self.clusters) > 1 else "no topics"
        return (
            f"{len(self.facts):,} objects ({self.facts['tied'].sum():,} tied), "
            f"{len(self.providers):,} providers, {clusters}; "
            f"method {self.method}, clustering {self.clustering}"
        )
