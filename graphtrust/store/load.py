"""The one load path: seek what is stored, take the difference, and write it."""

from collections.abc import Sequence

from graphtrust.evidence import Batch
from graphtrust.store import catalog
from graphtrust.store.claim_load import Reread, plan_claims
from graphtrust.store.difference import Replacing
from graphtrust.store.network_load import plan_links, plan_ratings
from graphtrust.store.summary import LoadSummary
from graphtrust.store.writer import Writer


def load(
    writer: Writer,
    batch: Batch,
    origins: Sequence[tuple[str, str]],
    replacing: Replacing,
    reread: Reread,
) -> LoadSummary:
    """Add a batch to a data set, which need not exist. The same load twice changes nothing."""
    state = catalog.state_if_any(writer)
    if state:
        state.require("ready", "loading")
    else:
        catalog.require_free_name(writer)

    plans = {}
    if any(rows is not None for rows in (batch.claims, batch.gold, batch.known)):
        plans["claims"] = plan_claims(writer, batch, replacing, reread)
    if batch.ratings is not None:
        plans["ratings"] = plan_ratings(writer, batch.ratings, replacing)
    if batch.links is not None:
        plans["links"] = plan_links(writer, batch.links, replacing)

    tallies = {kind: plan.tally for kind, plan in plans.items() if getattr(batch, kind) is not None}
    changed = any(plan.changes_anything for plan in plans.values())
    if changed or (state and state.unfinished):
        kinds = [plan.outdates for plan in plans.values() if plan.outdates]
        with catalog.loading(writer, kinds, origins, tallies if replacing == "all" else ()):
            for plan in plans.values():
                plan.write()

    answers = plans["claims"].answers if "claims" in plans else {}
    return LoadSummary(tallies, answers, batch.skipped, batch.attributes, batch.notes, changed)
