"""Rows that would supersede each other only because a column was not taken for what it is."""

from collections.abc import Sequence

from graphtrust.errors import InputError
from graphtrust.readers.layout import Layout, without_role
from graphtrust.readers.roles import Roles
from graphtrust.readers.table import Table, option, quoted

# Shares of a table's rows.
SOME_REPEATS = 0.1
MANY_REPEATS = 0.25
COLUMNS_TRIED = 20


def objects_recur(table: Table, roles: Roles, *, alone: bool) -> bool:
    """Tell whether a table without a provider column seems to hold several providers' claims."""
    named = table.cells[_key(roles, ("object", "attribute", "time"))].drop_nulls(roles["object"])
    repeats = len(named) - named.hash_rows().n_unique()
    return repeats > len(named) * (SOME_REPEATS if alone else MANY_REPEATS)


def check_key(table: Table, layout: Layout) -> None:
    """Refuse a table whose objects need one more column to tell them apart."""
    roles = layout.roles
    others = without_role(table, roles)
    if layout.spread_role == "provider":
        others = [header for header in others if header not in layout.spread]
    elif len(layout.spread) == 1:
        return
    key = _key(roles, ("provider", "object", "attribute"))
    if not others or _repeats(table, [*key, *roles.get("time", ())]) < MANY_REPEATS:
        return
    for header in others[:COLUMNS_TRIED]:
        # A part of the key recurs from provider to provider, unlike a row's number or a price.
        column = table.cells[header]
        recurs = column.n_unique() <= len(column) / 2 and not column.has_nulls()
        if recurs and _repeats(table, [*key, header]) == 0:
            objects = "object=" + roles["object"][0]
            is_attribute = not layout.spread and "attribute" not in roles
            apart = f"attribute={header}" if is_attribute else f"{objects}+{header}"
            raise InputError(
                f"{table.source}: many rows repeat a provider and an object, and differ in "
                f"{quoted(header)}. Keep them apart with {option('column', apart)}, "
                f"or let the last one count with {option('column', objects)}."
            )


def _key(roles: Roles, wanted: Sequence[str]) -> list[str]:
    return [header for role in wanted for header in roles.get(role, ())]


def _repeats(table: Table, key: list[str]) -> float:
    """Return the share of distinct rows whose key another has too."""
    rows = table.cells.drop_nulls(key)
    keys = rows[key].hash_rows().n_unique()
    return 0 if keys == len(rows) else 1 - keys / rows.hash_rows().n_unique()
