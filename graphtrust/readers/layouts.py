"""Telling from a table's headers and cells what it holds, and how it is laid out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import polars as pl

from graphtrust.errors import InputError
from graphtrust.readers import vocabulary
from graphtrust.readers.header import UNNAMED
from graphtrust.readers.roles import (
    Roles,
    assign,
    describe,
    is_numbered_provider,
    is_truth,
    plain,
    require,
)
from graphtrust.readers.table import Table, listed, quoted

NEEDED = {
    "ratings": ("rater", "contributor", "rating"),
    "items": ("item", "contributor"),
    "links": ("truster", "trustee", "sign"),
    "pairs": ("truster", "trustee"),
}
ROWS_COMPARED = 5_000
MANY_REPEATS = 0.25  # of a table's rows


@dataclass(frozen=True)
class Layout:
    """Where a table keeps each role."""

    kind: str  # claims, answers, or a key of NEEDED
    roles: Roles
    spread: Sequence[str] = ()  # columns that each hold values
    spread_role: str = "attribute"  # what their headers are
    fixed: Mapping[str, str] = field(default_factory=dict)  # roles that all rows share

    def describe(self, table: Table) -> str:
        used = {*self.spread, *(header for found in self.roles.values() for header in found)}
        parts = [
            describe(self.roles),
            *(f"{role} {quoted(name)}" for role, name in self.fixed.items()),
        ]
        if self.spread:
            parts.append(f"a column per {self.spread_role} ({listed(self.spread)})")
        unread = [header for header in table.headers if header not in used]
        return f"{table.source}: {', '.join(parts)}" + (
            f"; not read: {listed(unread)}" if unread else ""
        )


def find_layout(
    table: Table, forced: str | None, columns: Mapping[str, str], *, alone: bool = True
) -> Layout:
    """Return the layout of evidence. `alone` is false for one of several files or sheets."""
    kind = forced or _network_kind(table, columns)
    if kind in NEEDED:
        roles = assign(table.headers, kind, columns)
        hint = (
            ""
            if forced or kind != "ratings"
            else ", or read it as claims with --format claims --column value=HEADER"
        )
        require(table, roles, NEEDED[kind], hint)
        return Layout(kind, roles)
    roles = assign(table.headers, "claims", columns)
    is_long = "attribute" in roles and "provider" in roles
    if "value" in roles:
        is_long = "provider" in roles or not (is_truth(roles["value"][0]) and _others(table, roles))
    if forced == "claims" or (is_long and forced in (None, "feed")):
        layout = _row_per_claim(table, roles, forced, alone=alone)
    else:
        layout = _wide(table, forced, columns, alone=alone)
    if not {"object", "attribute"} & set(columns):
        _check_key(table, layout)
    return layout


def find_answer_layout(table: Table, columns: Mapping[str, str]) -> Layout:
    """Return the layout of gold or known answers: a row each, or a column per attribute."""
    roles = assign(table.headers, "answers", columns)
    spread = [] if {"value", "attribute"} & set(roles) else _others(table, roles)
    require(table, roles, ["object"] if spread and "object" in roles else ["object", "value"])
    return Layout("answers", roles, spread)


def _network_kind(table: Table, columns: Mapping[str, str]) -> str | None:
    said = {*map(plain, table.headers)}
    links, ratings = (assign(table.headers, kind, columns) for kind in ("links", "ratings"))
    claims = assign(table.headers, "claims", columns)
    said |= {role for role in (*links, *ratings, *claims) if role in columns}
    if {"provider", "object", "value"} <= said:
        return None
    if said & {"truster", "trustee"} or (
        {"truster", "trustee"} <= set(links) and "item" not in ratings
    ):
        return "links"
    if {"rater", "rating"} <= said or {"rater", "contributor"} <= said:
        return "ratings"
    # A shop's catalogue may hold a seller, a source and a rating too.
    is_rated = set(NEEDED["ratings"]) <= set(ratings) and "value" not in claims
    return "ratings" if is_rated and plain(ratings["rater"][0]) != "source" else None


def _others(table: Table, roles: Roles) -> list[str]:
    """Return the named columns that have no role."""
    used = {header for found in roles.values() for header in found}
    return [
        header
        for header in table.headers
        if header not in used and not header.startswith((UNNAMED, "Unnamed: "))
    ]


def _row_per_claim(table: Table, roles: Roles, forced: str | None, *, alone: bool) -> Layout:
    if forced == "feed":
        roles = {role: found for role, found in roles.items() if role != "provider"}
    require(
        table,
        roles,
        ["provider", "object", "value"]
        if "object" not in roles and alone and forced != "feed"
        else ["object", "value"],
    )
    if "provider" in roles:
        return Layout("claims", roles)
    doubtful = (alone and bool(_others(table, roles))) or _repeats(table, roles) > MANY_REPEATS
    return Layout("claims", roles, fixed=_owner(table, roles, doubtful and forced != "feed"))


def _wide(table: Table, forced: str | None, columns: Mapping[str, str], *, alone: bool) -> Layout:
    roles = assign(table.headers, "catalogue", columns)
    if forced == "feed":
        roles.pop("provider", None)
    if forced == "sheet" or (forced is None and "provider" not in roles):
        if sheet := _sheet(table, columns, forced=bool(forced)):
            return sheet
    if "object" not in roles and "provider" not in roles and forced is None and alone:
        require(table, roles, ["provider", "object", "value"], ", under a header line")
    require(table, roles, ["object"])
    spread = [header for header in _others(table, roles) if not is_truth(header)]
    if not spread and "time" in roles and "time" not in columns:
        spread = roles.pop("time")
    require(table, roles, [] if spread else ["value"])
    if "provider" in roles:
        return Layout("claims", roles, spread)
    familiar = any(map(vocabulary.meaning, spread))
    doubtful = (alone and not familiar) or _repeats(table, roles) > MANY_REPEATS
    return Layout(
        "claims", roles, spread, fixed=_owner(table, roles, doubtful and forced != "feed")
    )


def _owner(table: Table, roles: Roles, doubtful: bool) -> dict[str, str]:
    """Name the provider by the file, unless that may well be a mistake."""
    feed = ", or --format feed if the file is one provider's" if table.owner else ""
    if doubtful or not table.owner:
        require(table, roles, ["provider"], f"{feed}, or --format sheet if each column is one's")
    return {"provider": table.owner or ""}


def _sheet(table: Table, columns: Mapping[str, str], *, forced: bool) -> Layout | None:
    """Return the layout with a column per provider, if the columns answer one question."""
    roles = assign(table.headers, "sheet", columns)
    if "object" not in roles and table.cells.width and table.cells[:, 0].is_unique().all():
        first = table.headers[0]
        roles["object"] = [first]
    others = [header for header in _others(table, roles) if not is_truth(header)]
    numbered = [header for header in others if is_numbered_provider(header)]
    answering = [header for header in others if not vocabulary.is_remark(header)]
    if forced:
        require(table, roles, ["object"] if answering else ["object", "value"])
        return Layout("claims", roles, answering, "provider")
    if "object" not in roles or len(answering) < 2:
        return None
    alike = _alike(table, answering)
    if len(numbered) > 1:
        return Layout(
            "claims", roles, [h for h in answering if h in numbered or h in alike], "provider"
        )
    unfamiliar = [header for header in answering if vocabulary.meaning(header) in (None, "code")]
    if len(alike) > 1 and set(alike) <= set(unfamiliar):
        if apart := [header for header in unfamiliar if header not in alike]:
            raise InputError(
                f"{table.source}: {listed(alike)} look like providers, but {listed(apart)} shares "
                "no values with them. Give --format sheet if each column is a provider, "
                "--column ROLE=HEADER if one has another role, or --format feed if they are attributes."
            )
        return Layout("claims", roles, alike, "provider")
    return None


def _alike(table: Table, headers: Sequence[str]) -> list[str]:
    """Return the columns of which a third of the cells or more are found in other columns too."""
    cells = table.cells[list(headers)]
    cells = cells[cells.hash_rows().arg_sort().head(ROWS_COMPARED)].unpivot(
        variable_name="\0", value_name="\1"
    )
    header, text = pl.col("\0"), pl.col("\1")
    shared = (
        cells.drop_nulls()
        .with_columns(text.str.to_lowercase().str.replace(r"[.,]0+$", ""))
        .with_columns(shared=header.n_unique().over(text) > 1)
        .group_by(header)
        .agg(pl.col("shared").mean())
    )
    apart = set(shared.filter(pl.col("shared") < 1 / 3)["\0"])
    return [each for each in headers if each not in apart] if len(shared) - len(apart) > 1 else []


def _key(roles: Roles) -> list[str]:
    return [
        header for role in ("provider", "object", "attribute") for header in roles.get(role, ())
    ]


def _repeats(table: Table, roles: Roles, extra: Sequence[str] = ()) -> float:
    """Return the share of distinct rows that repeat another's provider, object and attribute."""
    keys = table.cells[[*_key(roles), *extra]].drop_nulls().hash_rows()
    if keys.n_unique() == len(keys):
        return 0
    whole = table.cells.drop_nulls([*_key(roles), *extra]).hash_rows()
    return 1 - keys.n_unique() / whole.n_unique()


def _check_key(table: Table, layout: Layout) -> None:
    """Refuse a table whose rows would supersede each other only for want of a column in the key."""
    roles = layout.roles
    candidates = layout.spread if layout.spread_role == "attribute" else ()
    candidates = candidates or [each for each in _others(table, roles) if each not in layout.spread]
    if not candidates or list(candidates) == list(layout.spread[:1]) == list(layout.spread):
        return
    if _repeats(table, roles, roles.get("time", ())) < MANY_REPEATS:
        return
    for header in candidates[:20]:
        # A part of the key recurs from provider to provider, unlike a row's number or a price.
        column = table.cells[header]
        recurs = column.n_unique() <= len(column) / 2 and not column.has_nulls()
        if recurs and _repeats(table, roles, [header]) == 0:
            key = "+".join([*roles["object"], header])
            mend = (
                f"attribute={header}"
                if not layout.spread and "attribute" not in roles
                else f"object={key}"
            )
            raise InputError(
                f"{table.source}: many rows repeat a provider and an object, and differ in "
                f"{quoted(header)}. Keep them apart with --column {quoted(mend, 200)}, or let the "
                f"last one count with --column {quoted('object=' + roles['object'][0], 200)}."
            )
