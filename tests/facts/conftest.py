import polars as pl
import pytest

from graphtrust.evidence import DEFAULT_ATTRIBUTE, Attribute, Batch, Claims
from graphtrust.evidence.batch import ANSWER_ROWS, CLAIM_ROWS


def _rows(given, columns, schema):
    if isinstance(given, str):
        given = [row.split(",") for row in given.split()]
    if not isinstance(given, pl.DataFrame):
        given = pl.DataFrame(given, columns[: len(given[0])], orient="row")
    absent = {name: pl.lit(None) for name in schema if name not in given.columns}
    rows = given.with_columns(**absent).select(schema.names()).cast(schema)
    return rows.with_columns(pl.col("attribute").fill_null(DEFAULT_ATTRIBUTE))


@pytest.fixture(scope="session")
def answers():
    """Make gold or known answers from rows, or from text such as "o1,x o2,y"."""
    return lambda given: _rows(given, ["object", "value", "attribute"], ANSWER_ROWS)


@pytest.fixture(scope="session")
def claims_of(answers):
    """Make claims from rows, or from text such as "a,o,x b,o,y". Keywords type the attributes."""

    def make(given, known=None, **types):
        rows = _rows(given, ["provider", "object", "value", "attribute", "group"], CLAIM_ROWS)
        known = None if known is None else answers(known)
        names = {*rows["attribute"], *([] if known is None else known["attribute"])}
        attributes = [Attribute(name, types.get(name, "text")) for name in names]
        return Claims.from_batch(Batch(claims=rows, known=known, attributes=tuple(attributes)))

    return make


@pytest.fixture(scope="session")
def neighbourhood():
    """Cut one object out of claims, as the store does."""

    def cut(claims, name, attribute=DEFAULT_ATTRIBUTE):
        wanted = (
            (claims.facts["object"] == name) & (claims.facts["attribute"] == attribute)
        ).to_numpy()
        kept = wanted[claims.claim_fact]
        return Claims.assemble(
            claims.attributes,
            claims.providers,
            claims.facts.with_columns(known=claims.fact_known & wanted),
            claims.claim_provider[kept],
            claims.claim_fact[kept],
        )

    return cut
