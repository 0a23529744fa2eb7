"""The claims that count, as name tables and integer columns."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import polars as pl

from graphtrust.errors import UsageError
from graphtrust.evidence.arrays import Bools, Ints, positions, renumbering
from graphtrust.evidence.batch import ANSWER_ROWS, CLAIM_ROWS, OBJECT_KEY, Attribute, Batch
from graphtrust.evidence.latest import (
    CLAIM_KEY,
    FACT_KEY,
    commonest_spellings,
    fact_key,
    is_latest,
)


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
        claimed = pl.Series(np.bincount(claim_fact, minlength=len(facts)) > 0)
        kept = facts.with_row_index().filter(claimed | facts["known"]).sort(*OBJECT_KEY, "value")
        claim_fact = renumbering(kept["index"].to_numpy(), len(facts))[claim_fact]

        by_name = providers.arg_sort().to_numpy().astype(np.int64)
        active = by_name[np.bincount(claim_provider, minlength=len(providers))[by_name] > 0]
        claim_provider = renumbering(active, len(providers))[claim_provider]

        order = np.argsort(claim_fact * len(active) + claim_provider)
        fact_object = kept.select(pl.struct(OBJECT_KEY).rle_id()).to_series().cast(pl.Int64)
        objects = kept.select(*OBJECT_KEY, "group").filter(fact_object.is_first_distinct())
        in_use = set(objects["attribute"].unique())
        return cls(
            attributes=tuple(
                sorted((each for each in attributes if each.name in in_use), key=lambda a: a.name)
            ),
            providers=providers.gather(active).alias("provider"),
            objects=objects,
            values=kept["value"],
            fact_object=fact_object.to_numpy(writable=True),
            fact_known=kept["known"].to_numpy(writable=True),
            claim_provider=claim_provider[order],
            claim_fact=claim_fact[order],
        )

    @classmethod
    def from_batch(cls, batch: Batch) -> Self:
        """Return what a data set would hold after loading `batch` alone."""
        rows = CLAIM_ROWS.to_frame() if batch.claims is None else batch.claims
        known = ANSWER_ROWS.to_frame() if batch.known is None else batch.known
        groups = rows.select(*OBJECT_KEY, "group").drop_nulls().unique(OBJECT_KEY, keep="last")
        key = fact_key(batch.attributes)
        rows = rows.filter(is_latest(rows, CLAIM_KEY)).with_columns(key=key, votes=1)
        known = known.drop_nulls().with_columns(key=key, votes=0, known=True)
        facts = (
            commonest_spellings(pl.concat([rows, known], how="diagonal"), FACT_KEY)
            .join(known.select(*FACT_KEY, "known"), on=FACT_KEY, how="left")
            .join(groups, on=OBJECT_KEY, how="left")
            .with_columns(pl.col("known").fill_null(False))
        )
        rows = rows.join(facts.select(FACT_KEY).with_row_index("fact"), on=FACT_KEY)
        providers = rows["provider"].unique()
        return cls.assemble(
            batch.attributes,
            providers,
            facts,
            positions(rows["provider"], providers),
            rows["fact"].cast(pl.Int64).to_numpy(),
        )

    def restrict(self, attributes: Collection[str] = (), exclude: Collection[str] = ()) -> Self:
        """Keep the given attributes (all, if none is given) and leave out some providers."""
        if not attributes and not exclude:
            return self
        names = [attribute.name for attribute in self.attributes]
        for name in set(attributes).difference(names):
            raise UsageError(f"There is no attribute {name!r}. There are: {', '.join(names)}.")
        for name in set(exclude).difference(self.providers):
            raise UsageError(f"There is no provider {name!r} to exclude.")
        wanted = self.facts["attribute"].is_in(list(attributes or names)).to_numpy()
        excluded = self.providers.is_in(list(exclude)).to_numpy()
        kept = wanted[self.claim_fact] & ~excluded[self.claim_provider]
        return self.assemble(
            self.attributes,
            self.providers,
            self.facts.with_columns(known=self.fact_known & wanted),
            self.claim_provider[kept],
            self.claim_fact[kept],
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
        names = pl.Series([attribute.name for attribute in self.attributes], dtype=pl.String)
        return positions(self.objects["attribute"], names)
