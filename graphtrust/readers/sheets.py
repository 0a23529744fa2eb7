"""Labelling sheets: a row per object, and a column per provider."""

from collections.abc import Mapping, Sequence

import polars as pl

from graphtrust.errors import InputError
from graphtrust.readers import vocabulary
from graphtrust.readers.layout import Layout, without_role
from graphtrust.readers.roles import Roles, assign, is_numbered_provider, is_truth, require
from graphtrust.readers.table import Table, listed

ROWS_COMPARED = 5_000
LEAST_SHARED = 1 / 3  # of a provider's cells, found in other columns too


def forced_sheet(table: Table, columns: Mapping[str, str]) -> Layout:
    roles, answering = _columns(table, columns)
    require(table, roles, ["object"] if answering else ["object", "value"])
    return Layout("claims", roles, answering, "provider")


def guessed_sheet(table: Table, columns: Mapping[str, str], *, alone: bool) -> Layout | None:
    """Return the layout of a sheet if the columns answer one question, and are no attributes."""
    roles, answering = _columns(table, columns)
    if "object" not in roles or len(answering) < 2:
        return None
    alike = _alike(table, answering)
    numbered = [header for header in answering if is_numbered_provider(header)]
    if len(numbered) > 1:
        providers = [header for header in answering if header in numbered or header in alike]
        return Layout("claims", roles, providers, "provider")
    familiar = [each for each in answering if vocabulary.meaning(each) not in (None, "code")]
    words = [set(vocabulary.words_of(header)) for header in alike]
    if alone and set(alike) & set(familiar) and set.intersection(*words):  # Acme price, Bolt price
        raise InputError(
            f"{table.source}: the columns {listed(alike)} may be providers or attributes. Give "
            "--format sheet for a column per provider, or --format feed if the file is one's."
        )
    if not alike or set(alike) & set(familiar) or (familiar and not alone):
        return None
    if apart := [header for header in answering if header not in alike]:
        raise InputError(
            f"{table.source}: the columns {listed(alike)} look like providers, but not "
            f"{listed(apart)}. Give --format sheet if all are providers, --format feed if all are "
            "attributes, or another role with --column ROLE=HEADER."
        )
    return Layout("claims", roles, alike, "provider")


def are_one_form(one: Table, other: Table, objects: Sequence[str]) -> bool:
    """Tell two providers' answers to one form from two batches of one labelling job."""
    if one is other or sorted(one.headers) != sorted(other.headers):
        return False
    shared = one.cells.join(other.cells, on=list(objects), how="semi")
    return 2 * len(shared) >= min(len(one.cells), len(other.cells))


def _columns(table: Table, columns: Mapping[str, str]) -> tuple[Roles, list[str]]:
    """Return the roles, and the columns that neither describe the object nor hold its gold."""
    roles = assign(table.headers, "sheet", columns)
    first = table.cells.to_series()
    has_key = "object" in columns or not all(map(vocabulary.is_remark, roles.get("object", ())))
    if not has_key and [first.name] not in roles.values() and first.drop_nulls().is_unique().all():
        roles["object"] = [first.name]
    others = without_role(table, roles)
    return roles, [each for each in others if not (is_truth(each) or vocabulary.is_remark(each))]


def _alike(table: Table, headers: Sequence[str]) -> list[str]:
    """Return the columns that draw on the same values, if two or more do."""
    sample = table.cells[list(headers)]
    sample = sample[sample.hash_rows().arg_sort().head(ROWS_COMPARED)]
    sample.columns = [str(at) for at in range(sample.width)]
    column, value = pl.col("variable"), pl.col("value")
    shares = (
        sample.unpivot()
        .drop_nulls()
        .with_columns(value.str.to_lowercase().str.replace(r"[.,]0+$", ""))
        .with_columns(shared=column.n_unique().over(value) > 1)
        .group_by(column)
        .agg(pl.col("shared").mean())
    )
    apart = {int(at) for at in shares.filter(pl.col("shared") < LEAST_SHARED)["variable"]}
    alike = [header for at, header in enumerate(headers) if at not in apart]
    return alike if len(shares) - len(apart) > 1 else []
