"""Telling from a table's headers and cells what it holds, and how it is laid out."""

from collections.abc import Mapping
from dataclasses import replace

from graphtrust.readers import keys, vocabulary
from graphtrust.readers.layout import NEEDED, Layout, without_role
from graphtrust.readers.roles import Roles, assign, is_truth, plain, require
from graphtrust.readers.sheets import forced_sheet, guessed_sheet
from graphtrust.readers.table import Table
from graphtrust.values import units

_TRADERS = ("supplier", "vendor", "seller", "retailer", "merchant", "shop", "store")


def find_layout(
    table: Table, forced: str | None, columns: Mapping[str, str], *, alone: bool = True
) -> Layout:
    """Return the layout of evidence. `alone` is false for one of several files or sheets."""
    kind = forced or _network_kind(table, columns)
    if kind in ("ratings", "links", "pairs"):
        roles = assign(table.headers, kind, columns)
        may_be_claims = kind == "ratings" and not forced and "contributor" not in roles
        also = ", or read it as claims with --column value=HEADER" if may_be_claims else ""
        also = also or ", or rename the column"
        require(table, roles, NEEDED[kind], also)
        return Layout(kind, roles)

    if forced == "feed":
        columns = {**columns, "provider": ""}
    roles = assign(table.headers, "claims", columns)
    if forced == "sheet":
        layout = forced_sheet(table, columns)
    elif forced == "claims" or (forced != "catalogue" and _is_long(table, roles, columns)):
        layout = _row_per_claim(table, roles, is_feed=forced == "feed", alone=alone)
    else:
        sheet = (
            None if forced or "provider" in roles else guessed_sheet(table, columns, alone=alone)
        )
        layout = sheet or _catalogue(table, columns, is_feed=forced == "feed", alone=alone)
    if not {"object", "attribute"} & set(columns):
        keys.check_key(table, layout)
    return _with_units(table, layout)


def find_answer_layout(table: Table, columns: Mapping[str, str]) -> Layout:
    """Return the layout of gold or known answers: a row each, or a column per attribute."""
    roles = assign(table.headers, "answers", columns)
    spread = [] if {"value", "attribute"} & set(roles) else without_role(table, roles)
    # An exported catalogue says more of each attribute, in columns that are no attributes.
    details = {
        f"{each}_{detail}" for each in spread for detail in ("confidence", "sources", "tied")
    }
    spread = [header for header in spread if header not in details]
    require(table, roles, ["object"] if spread else NEEDED["answers"])
    layout = _with_units(table, Layout("answers", roles, spread))
    units_only = {header for header in layout.units.values() if header.endswith("_unit")}
    return replace(layout, spread=[header for header in spread if header not in units_only])


def _network_kind(table: Table, columns: Mapping[str, str]) -> str | None:
    """Return "links" or "ratings" if the headers say so."""
    links, ratings, claims = (
        assign(table.headers, kind, columns) for kind in ("links", "ratings", "claims")
    )
    chosen = {role for role in (*links, *ratings, *claims) if role in columns}
    said = chosen | {plain(header) for header in table.headers}
    if set(NEEDED["claims"]) <= said or chosen & set(NEEDED["claims"]):
        return None
    has_ends = {"truster", "trustee"} <= set(links)
    about_things = "object" in claims and plain(claims["object"][0]) != "id"
    if said & {"truster", "trustee"} or (has_ends and not about_things):
        return "links"
    if len(said.intersection(NEEDED["ratings"])) > 1:
        return "ratings"
    # A shop's catalogue may hold a source, a seller and a rating too.
    is_rated = set(NEEDED["ratings"]) <= set(ratings) and "value" not in claims
    return "ratings" if is_rated and plain(ratings["rater"][0]) != "source" else None


def _is_long(table: Table, roles: Roles, columns: Mapping[str, str]) -> bool:
    """Tell a table with a row per claim from one whose "label" is one column among its like."""
    if "value" not in roles:
        return "attribute" in roles and "provider" in roles
    value, others = roles["value"][0], without_role(table, roles)
    if "value" in columns or plain(value) == "value" or not others:
        return True
    if "provider" not in roles:
        return not is_truth(value)
    is_trade = plain(roles["provider"][0]).startswith(_TRADERS) and "attribute" not in roles
    return not is_truth(value) and not (is_trade and "quantity" in map(vocabulary.meaning, others))


def _row_per_claim(table: Table, roles: Roles, *, is_feed: bool, alone: bool) -> Layout:
    is_lost = "object" not in roles and alone and not is_feed
    require(table, roles, NEEDED["claims" if is_lost else "answers"])
    if "provider" in roles:
        return Layout("claims", roles)
    may_have_provider = alone and bool(without_role(table, roles))
    sure = is_feed or not (may_have_provider or keys.objects_recur(table, roles, alone=alone))
    return Layout("claims", roles, fixed=_owner(table, sure=sure))


def _catalogue(table: Table, columns: Mapping[str, str], *, is_feed: bool, alone: bool) -> Layout:
    roles = assign(table.headers, "catalogue", columns)
    is_lost = not {"object", "provider"} & set(roles) and alone and not is_feed
    require(table, roles, NEEDED["claims"] if is_lost else ["object"])
    recur = "provider" not in roles and keys.objects_recur(table, roles, alone=alone)
    # A "model" or a "site" is the provider only where it explains why objects recur.
    if recur and (weak := assign(table.headers, "claims", columns).get("provider")):
        roles["provider"] = weak
    spread = [header for header in without_role(table, roles) if not is_truth(header)]
    if not spread and "time" in roles and "time" not in columns:
        spread = roles.pop("time")
    require(table, roles, [] if spread else ["value"])
    if "provider" in roles:
        return Layout("claims", roles, spread)
    familiar = any(map(vocabulary.meaning, spread))
    sure = is_feed or (not recur and (familiar or not alone))
    return Layout("claims", roles, spread, fixed=_owner(table, sure=sure))


def _owner(table: Table, *, sure: bool) -> dict[str, str]:
    """Name the provider by the file, unless that may well be a mistake."""
    if not (sure and table.owner):
        feed = (
            ", or --format feed if the file is one provider's"
            if table.owner
            else ", or --provider NAME"
        )
        require(table, {}, ["provider"], f"{feed}, or --format sheet if each column is a provider")
    return {"provider": table.owner or ""}


def _with_units(table: Table, layout: Layout) -> Layout:
    """Find the columns that give numbers their currency or unit: 5 USD is not 5 EUR."""
    valued = [*layout.spread, *layout.roles.get("value", ())]
    one_attribute = layout.spread_role == "provider" or not layout.spread
    found: dict[str, str] = {}
    for header in without_role(table, layout.roles):
        *owner, last = [word for word in vocabulary.words_of(header) if word != "code"] or [""]
        if last not in ("currency", "unit", "units", "uom"):
            continue
        if not all(map(units.is_known, table.cells[header].drop_nulls().unique())):
            continue
        others = [each for each in valued if each != header]
        named = [each for each in others if owner and vocabulary.words_of(each) == owner]
        if named or one_attribute or len(others) == 1:
            served = named or others
        elif last == "currency":
            served = [each for each in others if vocabulary.is_money(each)]
        else:  # a unit stands after its number
            served = [table.headers[table.headers.index(header) - 1]]
        found |= {each: header for each in served if each in others}
    return replace(layout, units=found)
