"""The trust verbs: pull the network, compute, and write or read results."""

from dataclasses import replace
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING

import polars as pl

from graphtrust.errors import UsageError
from graphtrust.evidence import Network
from graphtrust.store import catalog, network, trust_results
from graphtrust.store.reader import PARAMETERS, Reader
from graphtrust.store.state import Run
from graphtrust.store.writer import Writer
from graphtrust.trust.options import InferOptions

if TYPE_CHECKING:
    from graphtrust.trust.explain import PairExplanation
    from graphtrust.trust.result import Fitted, TrustResult


def infer_and_save(
    writer: Writer, options: InferOptions, pairs: pl.DataFrame | None
) -> "TrustResult":
    from graphtrust.trust.infer import infer

    started = datetime.now(UTC)
    catalog.ready_state(writer)
    users = network.users(writer)
    result = infer(network.pull(writer, users), options, pairs)
    run = Run.of("trust", result.model, options, result, len(result.links), started)
    scale = result.parameters["scale"]
    middle = (scale["low"] + scale["high"]) / 2 if scale["parts"] else None
    with catalog.recording(writer, replace(run, middle_rating=middle)):
        trust_results.save(writer, users, result)
    return result


def inferred_links(
    reader: Reader,
    user: str | None = None,
    truster: str | None = None,
    trustee: str | None = None,
    low: float = 0,
    high: float = 1,
    limit: int | None = None,
) -> pl.DataFrame:
    """Return the inferred links that pass every filter, least trust first."""
    if not 0 <= low <= high <= 1:
        raise UsageError("A probability lies from 0 to 1, and --above may not exceed --below.")
    links_at = partial(trust_results.inferred, reader, low=low, high=high)
    named = {name: trust_results.user(reader, name) for name in (user, truster, trustee) if name}
    if truster:
        links = links_at(named[truster], outgoing=True)
    elif trustee:
        links = links_at(named[trustee], outgoing=False)
    elif user:
        links = pl.concat(links_at(named[user], outgoing=way) for way in (True, False))
    else:
        ids = reader.find("User_least_trusting", limit=limit) if limit and not low else None
        links = links_at(network.users(reader, ids), outgoing=True)
    if trustee:
        links = links.filter(trustee=trustee)
    if user:
        links = links.filter((pl.col("truster") == user) | (pl.col("trustee") == user))
    return links.sort("probability", "truster", "trustee").slice(0, limit)


def users(reader: Reader, sort: str, descending: bool) -> pl.DataFrame:
    found = trust_results.measures(reader, trust_results.MEASURES)
    if sort not in found.columns:
        raise UsageError(f"There is no column {sort!r} to sort by. Use {', '.join(found.columns)}.")
    return found.sort(sort, descending=descending, nulls_last=True, maintain_order=True)


def explain_user(reader: Reader, run: Run, user: str) -> pl.DataFrame:
    from graphtrust.trust.explain import explain_user

    around = trust_results.stated_about(reader, user)
    return explain_user(around, _fitted(reader, run, around), user)


def explain_pair(reader: Reader, run: Run, truster: str, trustee: str) -> "PairExplanation":
    from graphtrust.trust.explain import explain_pair

    around = trust_results.between(reader, truster, trustee)
    scored = inferred_links(reader, truster=truster, trustee=trustee)["probability"]
    fitted = _fitted(reader, run, around, truster, trustee)
    return explain_pair(around, fitted, truster, trustee, scored.item() if len(scored) else None)


def _fitted(reader: Reader, run: Run, around: Network, *others: str) -> "Fitted":
    from graphtrust.trust.result import Fitted

    names = pl.concat([around.users, pl.Series("user", others, pl.String)])
    users = trust_results.measures(
        reader, {"standing": pl.Float64, "parameters": PARAMETERS}, reader.named("User", names)
    )
    return Fitted(run.parameters, users)
