"""The one load path: seek what is stored, take the difference, and write it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from graphtrust.evidence import Attribute, Batch, Skipped
from graphtrust.store import catalog
from graphtrust.store.claim_load import Reread, plan_claims
from graphtrust.store.difference import Replacing, Tally
from graphtrust.store.network_load import plan_links, plan_ratings
from graphtrust.store.writer import Writer

_MOST_NAMED = 20


@dataclass(frozen=True)
class LoadSummary:
    """What became of every row of a load."""

    tallies: Mapping[str, Tally]  # by "claims", "ratings" or "links"
    answers: Mapping[str, int]  # how many "gold" and "known" answers were given
    skipped: tuple[Skipped, ...]
    attributes: tuple[Attribute, ...]
    notes: tuple[str, ...]
    changed: bool

    def __str__(self) -> str:
        lines = _some(self.notes, "tables")
        lines += [f"{kind}: {_told(tally)}" for kind, tally in self.tallies.items()]
        lines += [f"{kind} answers: {count:,}" for kind, count in self.answers.items()]
        lines += map(str, self.skipped)
        by_type: dict[str, list[str]] = {}
        for attribute in self.attributes:
            unit = f" in {attribute.unit}" if attribute.unit else ""
            by_type.setdefault(attribute.type + unit, []).append(attribute.name)
        lines += [
            f"type {kind}: {', '.join(_some(names, 'attributes'))}"
            for kind, names in by_type.items()
        ]
        if not self.changed:
            lines.append("Nothing changed.")
        return "\n".join(lines)


def _some(things: Sequence[str], plural: str) -> list[str]:
    more = [f"and {len(things) - _MOST_NAMED:,} more {plural}"] if things[_MOST_NAMED:] else []
    return [*things[:_MOST_NAMED], *more]


def _told(tally: Tally) -> str:
    told = f"{tally.loaded:,} loaded, {tally.repeated:,} repeated, {tally.superseded:,} superseded"
    if tally.replaced or tally.removed:
        told += f"; of those stored, {tally.replaced:,} replaced and {tally.removed:,} removed"
    return told


def load(writer: Writer, batch: Batch, replacing: Replacing, reread: Reread) -> LoadSummary:
    """Add a batch to a data set, which need not exist. The same load twice changes nothing."""
    state = catalog.state_if_any(writer)
    if state:
        state.require("ready", "loading")
    else:
        catalog.require_free_name(writer)
    answers = {"gold": batch.gold, "known": batch.known}
    answered = {kind: rows for kind, rows in answers.items() if rows is not None}

    plans = {}
    if batch.claims is not None or answered:
        plans["claims"] = plan_claims(writer, batch, replacing, reread)
    if batch.ratings is not None:
        plans["ratings"] = plan_ratings(writer, batch.ratings, replacing)
    if batch.links is not None:
        plans["links"] = plan_links(writer, batch.links, replacing)

    changed = any(plan.changes_anything for plan in plans.values())
    if changed or (state and state.unfinished):
        kinds = [plan.outdates for plan in plans.values() if plan.outdates]
        with catalog.loading(writer, kinds, batch.sources, replace=replacing == "all"):
            for plan in plans.values():
                plan.write()

    return LoadSummary(
        {kind: plan.tally for kind, plan in plans.items() if getattr(batch, kind) is not None},
        {kind: rows.select(pl.count("value")).item() for kind, rows in answered.items()},
        batch.skipped,
        batch.attributes,
        batch.notes,
        changed,
    )
