"""The same methods with no database: files or frames in, results out."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from graphtrust import readers
from graphtrust.errors import UsageError
from graphtrust.evidence import Batch, Claims, Network
from graphtrust.evidence.batch import HINT
from graphtrust.readers import Source
from graphtrust.trust.options import InferOptions
from graphtrust.verbs.arguments import (
    FindArguments,
    InferArguments,
    Types,
    find_options,
    types_by_attribute,
)

if TYPE_CHECKING:
    from graphtrust.facts.result import FactResult
    from graphtrust.trust.result import TrustResult


def find_facts(
    *sources: Source,
    format: str | Path | None = None,
    columns: Mapping[str, str] | None = None,
    types: Types | None = None,
    missing: Sequence[str] = (),
    known: Source | None = None,
    **options: Unpack[FindArguments],
) -> "FactResult":
    """Decide which claims are true. Takes the arguments of `Graph.load` and `Dataset.find_facts`.

    >>> claims = polars.DataFrame(
    ...     {"provider": ["a", "b", "c"], "object": ["sky"] * 3, "value": ["blue", "Blue", "red"]}
    ... )
    >>> graphtrust.find_facts(claims).facts["value"].to_list()
    ['Blue']
    """
    from graphtrust.facts.find import find

    chosen = find_options(options)
    tables = readers.read(
        sources, format=format, columns=columns or {}, missing=missing, known=known
    )
    if not tables.has_claims:
        raise UsageError("Finding facts needs claims: a table with provider, object and value.")
    batch = tables.typed(types_by_attribute(types))
    result = find(Claims.from_batch(batch), chosen)
    hints = (note for note in batch.notes if note.startswith(HINT))
    return replace(result, notes=(*map(str, batch.skipped), *hints, *result.notes))


def infer_trust(
    ratings: Source | None = None,
    links: Source | None = None,
    pairs: Source | None = None,
    **options: Unpack[InferArguments],
) -> "TrustResult":
    """Infer unstated trust from ratings, stated links, or both. `pairs` are scored as well.

    >>> links = polars.DataFrame({"truster": ["a", "a"], "trustee": ["b", "c"], "sign": [1, -1]})
    >>> graphtrust.infer_trust(links=links).links["truster"].to_list()
    ['b', 'c']
    """
    from graphtrust.trust.infer import infer

    chosen = InferOptions(**options)
    if ratings is None and links is None:
        raise UsageError("Inferring trust needs ratings, links or both.")
    rated, linked = (
        Batch() if source is None else readers.read([source], format=kind).typed()
        for kind, source in (("ratings", ratings), ("links", links))
    )
    network = Network.from_batch(Batch(ratings=rated.ratings, links=linked.links))
    result = infer(network, chosen, None if pairs is None else readers.read_pairs(pairs))
    return replace(result, notes=(*map(str, rated.skipped + linked.skipped), *result.notes))
