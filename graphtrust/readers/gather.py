"""The first phase: every source's rows, as text."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import polars as pl

from graphtrust import progress
from graphtrust.errors import InputError
from graphtrust.evidence import Skipped
from graphtrust.readers import network
from graphtrust.readers.described import drop_ignored, lay_out, parts_of
from graphtrust.readers.formats import Format, Part
from graphtrust.readers.header import with_found_header
from graphtrust.readers.layout import Layout
from graphtrust.readers.recognise import find_answer_layout, find_layout
from graphtrust.readers.roles import assign, named, plain, role_words
from graphtrust.readers.rows import Rows, extract, skipped
from graphtrust.readers.sheets import are_one_form
from graphtrust.readers.sources import Source, file_bytes, files_in, open_tables, path_of, tables_in
from graphtrust.readers.table import Table, listed, option, quoted


@dataclass
class Gatherer:
    """Reads sources under one set of options, and notes how it understood them."""

    layout: str | None
    described: Format
    columns: Mapping[str, str]
    missing: Sequence[str]
    provider: str | None
    notes: list[str] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    tables: list[tuple[str, list[str]]] = field(default_factory=list)  # source and headers
    obeyed: set[str] = field(default_factory=set)  # the roles of `columns` that some table took

    def evidence(self, sources: Sequence[Source]) -> list[Rows]:
        """Return the claims, ratings and links of the sources."""
        laid_out = self._described(sources) if self.described.parts else self._plain(sources)
        found = [self._rows(table, layout) for table, layout in laid_out]
        items = [rows for rows in found if rows.kind == "items"]
        for rows in found:
            if rows.kind == "ratings" and rows.frame["contributor"].has_nulls():
                if not items:
                    wanted = self.described.items.file if self.described.items else "a column"
                    raise InputError(f"{rows.source} needs {wanted} to say who made each item.")
                network.add_contributors(rows, items)
            if rows.kind in ("ratings", "links"):
                network.read_numbers(rows)
        self.skipped += [each for rows in items for each in rows.skipped]
        return [rows for rows in found if rows.kind != "items"]

    def answers(self, source: Source) -> list[Rows]:
        """Return gold or known answers: by their headers if those are plain, else as described."""
        part, path = self.described.gold, path_of(source)
        if part is None or path is None:
            tables = self._tables(open_tables(source, Part()))
        else:
            name, data = file_bytes(path)
            tables = self._plain_answers(name, data)
            if not tables:
                laid_out = [
                    lay_out(each, "answers", part, {}) for each in tables_in(name, data, part)
                ]
                return [self._rows(*each) for each in laid_out]
        for table in tables:
            if not table.headed:
                self._refuse_empty(table, "answers")
        found = [self._rows(table, find_answer_layout(table, self.columns)) for table in tables]
        for table, rows in zip(tables, found, strict=True):
            # In a file from `facts review`, a blank is a row that nobody got to.
            if "suggestion" in map(plain, table.headers):
                rows.skip(pl.col("value").is_null(), "not filled in")
        return found

    def check_columns(self) -> None:
        """Refuse a `--column` whose header no table has."""
        for role, wanted in self.columns.items():
            if (
                wanted
                and self.tables
                and not any(named(headers, wanted) for _, headers in self.tables)
            ):
                source, headers = self.tables[0]
                raise InputError(
                    f"{source} has no column {quoted(wanted)} for --column {role}; "
                    f"its columns are {listed(headers)}."
                )

    def check_obeyed(self) -> None:
        """Refuse a `--column` for a role that the tables with that header do not have."""
        for role, wanted in self.columns.items():
            for source, headers in self.tables:
                if wanted and role not in self.obeyed and named(headers, wanted):
                    raise InputError(
                        f"{option('column', f'{role}={wanted}')} has no effect: as {source} is "
                        f"laid out, no column holds the {role}. Leave the option out, or give "
                        "another --format. In a catalogue or feed, each header names an attribute."
                    )

    def _plain_answers(self, name: str, data: bytes) -> list[Table]:
        try:
            tables = [with_found_header(table) for table in tables_in(name, data, Part())]
        except InputError:
            return []
        headed = all(
            {"object", "value"} <= set(assign(t.headers, "answers", self.columns)) for t in tables
        )
        return tables if headed else []

    def _described(self, sources: Sequence[Source]) -> Iterator[tuple[Table, Layout]]:
        for source in sources:
            for file, kind, part in parts_of(source, self.described):
                for table in open_tables(file, part):
                    yield lay_out(table, kind, part, self.columns)

    def _plain(self, sources: Sequence[Source]) -> Iterator[tuple[Table, Layout]]:
        tables: list[Table] = []
        for source in sources:
            path = path_of(source)
            for file in files_in(path) if path and path.is_dir() else [source]:
                opened = open_tables(file, Part())
                if path is None and self.layout in ("ratings", "links"):
                    opened = [replace(t, source=f"{t.source} of {self.layout}") for t in opened]
                tables += self._tables(opened)
        if self.provider:
            tables = [replace(table, stem=self.provider, sheet=None) for table in tables]
        self.tables += [(table.source, table.headers) for table in tables]
        owners: dict[str, str] = {}
        for table in tables:
            self._refuse_empty(
                table, self.layout if self.layout in ("ratings", "links") else "claims"
            )
            try:
                layout = find_layout(table, self.layout, self.columns, alone=len(tables) == 1)
            except InputError:
                self.check_columns()  # a mistyped header is the likelier cause
                raise
            is_guessed_sheet = layout.spread_role == "provider" and self.layout is None
            if is_guessed_sheet and any(
                are_one_form(table, other, layout.roles["object"]) for other in tables
            ):
                layout = find_layout(table, "feed", self.columns)
            owner = layout.fixed.get("provider")
            if (
                owner
                and not self.provider
                and owners.setdefault(owner, table.source) != table.source
            ):
                raise InputError(
                    f"{owners[owner]} and {table.source} would both be the provider "
                    f"{quoted(owner)}. Rename one, or add a provider column."
                )
            yield table, layout

    def _tables(self, tables: list[Table]) -> list[Table]:
        """Find the headers, and leave out a workbook's sheets of notes."""
        wanted = [header for header in self.columns.values() if header]
        headed = [with_found_header(table, wanted) for table in tables]
        known = role_words() | set(map(plain, wanted))
        useful = [
            t for t in headed if len(t.headers) > 1 and known.intersection(map(plain, t.headers))
        ]
        if len(tables) == 1 or not useful:
            return headed
        for raw, table in zip(tables, headed, strict=True):
            if table not in useful:
                self.skipped.append(
                    skipped(table.source, "a sheet with no known header", raw.lines)
                )
        if len(useful) == 1:  # then the workbook is the provider, not the sheet
            return [replace(useful[0], sheet=None)]
        return useful

    def _refuse_empty(self, table: Table, kind: str | None) -> None:
        if table.cells.is_empty():
            for other in ("ratings", "links"):
                if len(assign(table.headers, other, self.columns).keys() - {"time", "item"}) == 3:
                    kind = other
            is_headed = table.headed and table.headers
            cause = f"only a header ({listed(table.headers)})" if is_headed else "nothing"
            raise InputError(f"There are no {kind} in {table.source}: it holds {cause}.")

    def _rows(self, table: Table, layout: Layout) -> Rows:
        if not layout.roles or layout.kind != "answers":
            self._refuse_empty(table, layout.kind)
        self.tables.append((table.source, table.headers))
        self.obeyed.update(
            role
            for role, wanted in self.columns.items()
            if wanted and role in layout.roles and named(table.headers, wanted)
        )
        self.notes.append(layout.describe(table))
        with progress.step(f"Reading {table.source}"):
            rows = extract(table, layout, self.described, self.missing)
        if rows.kind in ("claims", "answers"):
            drop_ignored(rows, self.described)
        return rows
