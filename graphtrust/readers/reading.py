"""The two phases of reading: `read`, then `Reading.typed`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from types import MappingProxyType

import polars as pl

from graphtrust.errors import InputError, UsageError
from graphtrust.evidence import Attribute, Batch, Skipped
from graphtrust.evidence.batch import (
    ANSWER_ROWS,
    CLAIM_ROWS,
    LINK_ROWS,
    OBJECT_KEY,
    RATING_ROWS,
)
from graphtrust.readers.attributes import (
    STAMP,
    Stated,
    settle_attributes,
    stated_types,
)
from graphtrust.readers.claims import with_values, without_misfits
from graphtrust.readers.formats import Format, Part, find_format
from graphtrust.readers.gather import Gatherer
from graphtrust.readers.header import with_found_header
from graphtrust.readers.hints import hints
from graphtrust.readers.naming import lost_units, name_attributes, renamed
from graphtrust.readers.recognise import find_layout
from graphtrust.readers.roles import check_roles
from graphtrust.readers.rows import Rows, extract, skipped
from graphtrust.readers.sources import Source, open_tables
from graphtrust.readers.stamps import read_stamps
from graphtrust.readers.texts import Texts
from graphtrust.values import value_type
from graphtrust.values.base import DOUBTFUL

# Claims and answers before their values are read. `text` is `written` less what a format ignores.
_STACKED = pl.DataFrame(
    schema={**CLAIM_ROWS, "written": pl.String, "line": pl.UInt32, "part": pl.UInt32}
).drop("value")


@dataclass(frozen=True, eq=False)
class Reading:
    """Checked rows whose values are still text."""

    evidence: Sequence[Rows]
    gold: Sequence[Rows]
    known: Sequence[Rows]
    format_types: Mapping[str, str]
    skipped: Sequence[Skipped]
    notes: Sequence[str]  # for each table, which column was taken for what

    @property
    def has_claims(self) -> bool:
        return any(rows.kind == "claims" for rows in self.evidence)

    def typed(
        self,
        types: Mapping[str | None, str] = MappingProxyType({}),
        settled: Sequence[Attribute] = (),
    ) -> Batch:
        """Read each value as its attribute's type: the `settled` one, or in `types`, or inferred.

        The key None in `types` stands for every attribute.
        """
        everything = [*self.evidence, *self.gold, *self.known]
        left_out = [*self.skipped, *(each for rows in everything for each in rows.skipped)]
        parts = [rows for rows in everything if rows.kind in ("claims", "answers")]
        given = types.get(STAMP) or types.get(None) or self.format_types.get(STAMP)
        order = Stated.parse(given or "date").style

        renames = name_attributes(parts, settled)
        names = sorted({name for each in renames for name in each.values()})
        stated = stated_types(names, types, self.format_types)
        named = [renamed(*each, ()) for each in zip(parts, renames, strict=True)]
        texts = Texts.of(self._stacked(named, order))
        attributes = settle_attributes(texts, stated, settled)
        # A header's unit helps to tell the type, but is no part of a label.
        others = {name for name, each in attributes.items() if each.type != "number"}
        if any(lost_units(each, ()) != lost_units(each, others) for each in renames):
            named = [renamed(*each, others) for each in zip(parts, renames, strict=True)]
            texts = Texts.of(self._stacked(named, order))
        rows = with_values(texts, named, attributes, stated)
        rows, misfits = without_misfits(rows, parts, attributes, stated, self.gold)
        left_out += misfits

        def rows_of(chosen: Sequence[Rows]) -> pl.DataFrame:
            places = [at for at, part in enumerate(parts) if part in chosen]
            return rows if len(places) == len(parts) else rows.filter(pl.col("part").is_in(places))

        def answers(chosen: Sequence[Rows]) -> pl.DataFrame | None:
            if not chosen:
                return None
            own = rows_of(chosen)
            is_last = own.select(pl.struct(OBJECT_KEY).is_last_distinct()).to_series()
            for group in own.filter(~is_last).partition_by("part"):
                source = parts[group["part"][0]].source
                left_out.append(skipped(source, "answered again further down", group["line"]))
            return own.filter(is_last).select(ANSWER_ROWS.names())

        claims = rows_of(self.evidence)
        claims = claims.with_columns(text=claims["written"])[CLAIM_ROWS.names()]
        batch = Batch(
            claims=claims if self.has_claims else None,
            gold=answers(self.gold),
            known=answers(self.known),
            ratings=self._network("ratings", RATING_ROWS, order),
            links=self._network("links", LINK_ROWS, order),
            attributes=tuple(attributes.values()),
            providers=tuple(sorted(set().union(*(part.providers for part in parts)))),
            skipped=tuple(left_out),
            notes=(*self.notes, *hints(texts, claims, attributes, settled)),
        )
        _refuse_nothing(batch)
        return batch

    @staticmethod
    def _stacked(parts: Sequence[Rows], order: str) -> pl.DataFrame:
        """Return claims and answers in one frame. An answer has no provider."""
        frames = [
            part.frame.rename({"value": "written", "bare": "text"}).with_columns(
                *([read_stamps(part, order)] if part.kind == "claims" else []),
                part=pl.lit(at, pl.UInt32),
            )
            for at, part in enumerate(parts)
        ]
        return pl.concat([_STACKED, *frames], how="diagonal")

    def _network(self, kind: str, schema: pl.Schema, order: str) -> pl.DataFrame | None:
        frames = [
            rows.frame.rename({"sign": "weight"}, strict=False)
            .with_columns(read_stamps(rows, order))
            .select(schema.names())
            for rows in self.evidence
            if rows.kind == kind
        ]
        return pl.concat(frames) if frames else None


def read(
    sources: Sequence[Source],
    *,
    format: str | PathLike[str] | None = None,
    columns: Mapping[str, str] = MappingProxyType({}),
    missing: Sequence[str] = (),
    provider: str | None = None,
    gold: Source | None = None,
    known: Source | None = None,
) -> Reading:
    """Find the rows in files, folders, frames and graphs.

    `format` is a layout, a built-in format or a TOML file. `columns` gives a role's header; "a+b"
    names an object by two columns, and "" leaves a role unfilled. Values in `missing` are skipped.
    `provider` names the one provider of all the claims, in place of a column or the file's name.
    """
    if not len(sources) and gold is None and known is None:
        raise UsageError("There is nothing to load. Give a file, or --gold or --known.")
    check_roles(columns)
    if provider is not None and (format not in (None, "feed") or not provider.strip()):
        raise UsageError(
            "--provider takes the name of the one whose feed this is, and no --format."
        )
    placeholders = [missing] if isinstance(missing, str) else missing
    layout, described = find_format(format if provider is None else "feed")
    gatherer = Gatherer(layout, described, columns, placeholders, provider and provider.strip())
    evidence = gatherer.evidence(sources)
    gold_rows, known_rows = (
        [] if each is None else gatherer.answers(each) for each in (gold, known)
    )
    gatherer.check_columns()
    gatherer.check_obeyed()
    return Reading(
        evidence, gold_rows, known_rows, gatherer.described.types, gatherer.skipped, gatherer.notes
    )


def read_pairs(source: Source) -> pl.DataFrame:
    """Return the distinct pairs (truster, trustee) that a file or frame names."""
    table = with_found_header(open_tables(source, Part())[0])
    rows = extract(table, find_layout(table, "pairs", {}), Format(), ())
    for each in rows.skipped:
        raise InputError(f"{each.source}, line {each.lines[0]}: {each.reason}. Mend or remove it.")
    return rows.frame.drop("line").unique(maintain_order=True)


def reread(values: pl.Series, old: Attribute, new: Attribute) -> pl.Series:
    """Return stored answers in a new type's canonical form, or unchanged if they have none."""
    kind = value_type(new.type)
    if old.type != new.type:
        sure = values.set(kind.styles_shown(values).eq_missing(DOUBTFUL), None)
    elif old.unit and "unit" in new.learnt:  # A bare 5 that meant $5 must not come to mean €5.
        sure = values.str.replace(r"^[-0-9.]+$", f"${{0}} {old.unit}")
    else:
        sure = values
    return kind.parse(sure, new.learnt).fill_null(values).alias(values.name)


def _refuse_nothing(batch: Batch) -> None:
    """Refuse evidence of which no row is left: with --replace, it would remove all."""
    for kind in ("claims", "ratings", "links"):
        rows = getattr(batch, kind)
        if rows is not None and rows.is_empty():
            worst = max(batch.skipped, key=lambda each: each.count)
            raise InputError(
                f"There are no {kind} in {worst.source}: every row is skipped "
                f"({worst.reason}, first on line {worst.lines[0]})."
            )
