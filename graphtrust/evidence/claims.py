"""The claims that count, as name tables and integer columns."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from graphtrust.errors import UsageError
from graphtrust.evidence.arrays import (
    Bools,
    Ints,
    distinct_pairs,
    encoded,
    numbered,
    ranked,
    renumbering,
    some_row,
)
from graphtrust.evidence.batch import ANSWER_ROWS, CLAIM_ROWS, Attribute, Batch
from graphtrust.evidence.latest import fact_key, is_commonest, is_latest


@dataclass(frozen=True, eq=False)
class Claims:
    """P providers make C claims, each for one of F facts about O objects. Holds no gold.

    Everything is sorted by name, so equal evidence gives equal arrays: an object's facts are
    adjacent, and so are a fact's claims. A provider has at most one claim on an object. Every
    provider has a claim, and every fact has a claim or is its object's known answer.
    """

    attributes: tuple[Attribute, ...]
    providers: pl.Series  # (P,)
    objects: pl.DataFrame  # (O,) object, attribute, group
    values: pl.Series  # (F,)
    fact_object: Ints  # (F,)
    fact_known: Bools  # (F,) true for at most one fact of an object
    claim_provider: Ints  # (C,)
    claim_fact: Ints  # (C,)

    @classmethod
    def assemble(
        cls,
        attributes: Iterable[Attribute],
        providers: pl.Series,
        facts: pl.DataFrame,
        claim_provider: Ints,
        claim_fact: Ints,
    ) -> Self:
        """Sort tables given in any order, and drop the rows that nothing refers to.

        `facts` has the columns object, attribute, group, value and known.
        """
        fact_object, objects = _numbered_objects(facts)
        objects = objects.with_columns(facts["group"].gather(some_row(fact_object)))
        order = np.argsort(fact_object * len(facts) + ranked(facts["value"])[0])
        rank, names = ranked(providers)
        return cls(
            attributes=tuple(attributes),
            providers=names,
            objects=objects,
            values=facts["value"][order],
            fact_object=fact_object[order],
            fact_known=facts["known"].to_numpy()[order],
            claim_provider=rank[claim_provider],
            claim_fact=renumbering(order, len(order))[claim_fact],
        )._compacted()

    @classmethod
    def from_batch(cls, batch: Batch) -> Self:
        """Return what a data set would hold after loading `batch` alone."""
        claims = CLAIM_ROWS.to_frame() if batch.claims is None else batch.claims
        rows = claims[ANSWER_ROWS.names()]
        if batch.known is not None:
            rows = rows.vstack(batch.known.drop_nulls())
        row_object, objects = _numbered_objects(rows)
        row_spelling, spellings = _spellings(row_object, rows["value"], objects, batch.attributes)
        claim_object = row_object[: len(claims)]
        claim_spelling, known_spelling = np.split(row_spelling, [len(claims)])

        claim_provider, providers = ranked(claims["provider"])
        key = claim_object * len(providers) + claim_provider
        latest = is_latest(pl.DataFrame({"key": key, "time": claims["time"]}), ["key"]).to_numpy()
        claim_provider, claim_spelling = claim_provider[latest], claim_spelling[latest]

        # A known answer's spelling has half a vote: it yields to any claim that still counts.
        votes = np.bincount(claim_spelling, minlength=len(spellings)).astype(np.float64)
        votes[known_spelling] = np.maximum(votes[known_spelling], 0.5)
        chosen = is_commonest(spellings.with_columns(votes=votes), ["fact"]).to_numpy()
        alike = spellings["fact"].to_numpy()
        spelling_fact = renumbering(alike[chosen], len(alike))[alike]
        fact_known = np.zeros(chosen.sum(), bool)
        fact_known[spelling_fact[known_spelling]] = True
        return cls(
            attributes=batch.attributes,
            providers=providers,
            objects=objects.with_columns(_last_groups(claim_object, claims["group"], len(objects))),
            values=spellings["value"].filter(chosen),
            fact_object=spellings["object"].to_numpy()[chosen],
            fact_known=fact_known,
            claim_provider=claim_provider,
            claim_fact=spelling_fact[claim_spelling],
        )._compacted()

    def restrict(self, attributes: Collection[str] = (), exclude: Collection[str] = ()) -> Self:
        """Keep the given attributes (all, if none is given) and leave out some providers."""
        if not attributes and not exclude:
            return self
        names = [attribute.name for attribute in self.attributes]
        for name in set(attributes).difference(names):
            raise UsageError(f"There is no attribute {name!r}. There are: {', '.join(names)}.")
        for name in set(exclude).difference(self.providers):
            raise UsageError(f"There is no provider {name!r} to exclude.")
        wanted = self.objects["attribute"].is_in(list(attributes or names)).to_numpy()
        excluded = self.providers.is_in(list(exclude)).to_numpy()
        kept = wanted[self.claim_object] & ~excluded[self.claim_provider]
        return replace(
            self,
            fact_known=self.fact_known & wanted[self.fact_object],
            claim_provider=self.claim_provider[kept],
            claim_fact=self.claim_fact[kept],
        )._compacted()

    def _compacted(self) -> Self:
        """Sort the claims and the attributes, and drop the rows that nothing refers to."""
        in_use = self.fact_known.copy()
        in_use[self.claim_fact] = True
        facts = np.flatnonzero(in_use)
        fact_object, objects = numbered(self.fact_object[facts])
        claim_provider, providers = numbered(self.claim_provider)
        bits = len(providers).bit_length()  # a claim is one number, the quickest thing to sort
        claims = (renumbering(facts, len(in_use)) << bits)[self.claim_fact]
        claims |= claim_provider
        claims.sort()
        kept = self.objects[objects]
        names = set(encoded(kept["attribute"])[1])
        attributes = (each for each in self.attributes if each.name in names)
        return type(self)(
            attributes=tuple(sorted(attributes, key=lambda each: each.name)),
            providers=self.providers[providers].alias("provider"),
            objects=kept,
            values=self.values[facts],
            fact_object=fact_object,
            fact_known=self.fact_known[facts],
            claim_provider=claims & (1 << bits) - 1,
            claim_fact=claims >> bits,
        )

    @cached_property
    def facts(self) -> pl.DataFrame:
        """(F,) object, attribute, group, value."""
        return self.objects[self.fact_object].with_columns(value=self.values)

    @cached_property
    def claim_object(self) -> Ints:
        """(C,) in ascending order."""
        return self.fact_object[self.claim_fact]

    @cached_property
    def object_attribute(self) -> Ints:
        """(O,) positions in `attributes`."""
        return ranked(self.objects["attribute"])[0]


def _numbered_objects(rows: pl.DataFrame) -> tuple[Ints, pl.DataFrame]:
    """Return each row's place among the distinct (object, attribute), and those in order."""
    (name, names), (attribute, attributes) = ranked(rows["object"]), ranked(rows["attribute"])
    number, name, attribute = distinct_pairs(name, attribute)
    return number, pl.DataFrame([names[name], attributes[attribute]])


def _last_groups(row_object: Ints, groups: pl.Series, count: int) -> pl.Series:
    """(count,) the last group that the rows give each object, or null."""
    last = groups.clear(count)
    if groups.count():
        rows = pl.DataFrame({"object": row_object, "group": groups})
        last.scatter(*rows.drop_nulls().unique("object", keep="last"))
    return last


def _spellings(
    row_object: Ints, values: pl.Series, objects: pl.DataFrame, attributes: Iterable[Attribute]
) -> tuple[Ints, pl.DataFrame]:
    """Return each row's place among the distinct (object, value), and those in order.

    Spellings of one fact share a number, in the column `fact`.
    """
    row_value, distinct = ranked(values)
    row_spelling, owner, value = distinct_pairs(row_object, row_value)
    # What makes a fact depends on the attribute, but not on the object.
    attribute, names = encoded(objects["attribute"])
    pair, attribute, paired = distinct_pairs(attribute[owner], value)
    pairs = pl.DataFrame([names[attribute], distinct[paired]])
    key = encoded(pairs.select(fact_key(attributes)).to_series())[0]
    fact = distinct_pairs(owner, key[pair])[0]
    return row_spelling, pl.DataFrame({"object": owner, "value": distinct[value], "fact": fact})
