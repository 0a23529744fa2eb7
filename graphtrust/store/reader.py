"""Reading one data set's nodes and edges as frames."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, Literal

import polars as pl
from polars.datatypes import DataType, DataTypeClass

from graphtrust.store.database import Database, overlapped

Columns = Mapping[str, DataType | DataTypeClass]

PAGE = 5_000
PARAMETERS = pl.List(pl.Float64)


class Reader:
    """Finds nodes by name, then reads by element id.

    An id is reused after a delete, so it is good only within `reading` or `writing`.
    """

    def __init__(self, database: Database, dataset: str) -> None:
        self.database = database
        self.dataset = dataset

    def read(self, name: str, /, **parameters: Any) -> Sequence[Any]:
        return self.database.read(name, dataset=self.dataset, **parameters)

    def rows(self, name: str, columns: Columns, /, **parameters: Any) -> pl.DataFrame:
        """Run a statement that returns a record per row."""
        records = [tuple(record) for record in self.read(name, **parameters)]
        return pl.DataFrame(records, schema=dict(columns), orient="row")

    def find(self, name: str, /, **parameters: Any) -> pl.Series:
        """Return the ids that a statement of find.cypher finds."""
        [[ids]] = self.read(f"find.{name}", **parameters)
        return id_series(ids)

    def named(self, label: Literal["Provider", "Object", "User"], names: pl.Series) -> pl.Series:
        """Return the ids of the nodes that have any of these names."""
        found = overlapped(
            lambda page: self.find(f"{label}_named", names=page.to_list()), pages(names.unique())
        )
        return pl.concat([id_series([]), *found])

    def object_pages(self, size: int = 10 * PAGE) -> Iterator[pl.Series]:
        """Yield the ids of all objects, a page at a time, the pages in order of name."""
        after = ""
        while records := self.read("find.Object_page", after=after, limit=size):
            [[ids, after]] = records
            yield id_series(ids)

    def all_objects(self) -> pl.Series:
        return pl.concat([id_series([]), *self.object_pages()])

    def nodes(self, ids: pl.Series, properties: Columns) -> pl.DataFrame:
        """Return each node's id and the given properties."""
        schema = {"id": pl.String, **properties}

        def read_page(page: pl.Series) -> pl.DataFrame:
            [[found, columns]] = self.read(
                "elements.read_nodes", ids=page.to_list(), keys=list(properties)
            )
            return _frame([found, *columns], schema)

        return pl.concat([pl.DataFrame(schema=schema), *overlapped(read_page, pages(ids))])

    def around(
        self,
        name: str,
        starts: pl.DataFrame,
        columns: Columns,
        /,
        *,
        page_size: int = PAGE,
        shrink: Callable[[pl.DataFrame], pl.DataFrame] = lambda page: page,
        **parameters: Any,
    ) -> pl.DataFrame:
        """Run a statement from each node in `starts["id"]`.

        A row has the other columns of its start, then the statement's `columns`. `shrink` is
        applied to each page of rows, so that a large pull never holds all its ids as text.
        """

        def read_page(first: int) -> pl.DataFrame:
            page = starts.slice(first, page_size)
            ids = page["id"].to_list()
            [record] = (
                self.read(name, ids=ids, **parameters) if ids else [[[]] * (1 + len(columns))]
            )
            found = _frame(record, {"at": pl.UInt32, **columns})
            carried = page.select(pl.exclude("id").gather(found["at"]))
            return shrink(pl.DataFrame([*carried, *found.drop("at")] or found))

        return pl.concat(overlapped(read_page, range(0, len(starts) or 1, page_size)))


def id_series(ids: list[str]) -> pl.Series:
    return pl.Series("id", ids, pl.String)


def pages(column: pl.Series, size: int = PAGE) -> list[pl.Series]:
    return [column.slice(first, size) for first in range(0, len(column), size)]


def _frame(columns: Sequence[list[Any]], schema: Columns) -> pl.DataFrame:
    named = zip(schema.items(), columns, strict=True)
    return pl.DataFrame([pl.Series(name, values, dtype) for (name, dtype), values in named])
