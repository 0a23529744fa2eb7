"""Where a table keeps each role."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from graphtrust.readers.header import UNNAMED
from graphtrust.readers.roles import Roles
from graphtrust.readers.table import Table, listed, quoted

NAMES = (
    "provider", "object", "attribute", "group", "rater", "contributor", "item", "truster", "trustee"
)  # fmt: skip
NEEDED = {
    "claims": ("provider", "object", "value"),
    "answers": ("object", "value"),
    "ratings": ("rater", "contributor", "rating"),
    "items": ("item", "contributor"),
    "links": ("truster", "trustee", "sign"),
    "pairs": ("truster", "trustee"),
}


@dataclass(frozen=True)
class Layout:
    """A table's kind, which is a key of NEEDED, and what its columns are."""

    kind: str
    roles: Roles
    spread: Sequence[str] = ()  # columns that each hold values
    spread_role: str = "attribute"  # what their headers are
    fixed: Mapping[str, str] = field(default_factory=dict)  # roles that all rows share
    units: Mapping[str, str] = field(default_factory=dict)  # for a value column, its units' column

    def describe(self, table: Table) -> str:
        """Say in a line how the table was understood."""
        parts = [f"{role} {' + '.join(map(quoted, each))}" for role, each in self.roles.items()]
        parts += [f"{role} {quoted(name)}" for role, name in self.fixed.items()]
        if self.spread:
            parts.append(f"a column per {self.spread_role} ({listed(self.spread)})")
        read = {*self.spread, *self.units.values()}
        unread = [header for header in without_role(table, self.roles) if header not in read]
        remark = f"; not read: {listed(unread)}" if unread else ""
        return f"{table.source}: {', '.join(parts)}{remark}"


def without_role(table: Table, roles: Roles) -> list[str]:
    """Return the headers that have no role, but for the row numbers that pandas saves."""
    used = {header for found in roles.values() for header in found}
    return [
        header
        for header in table.headers
        if header not in used and not header.startswith((UNNAMED, "Unnamed: "))
    ]
