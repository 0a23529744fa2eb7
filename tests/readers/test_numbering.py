import numpy as np
import polars as pl
import pytest

from graphtrust.evidence.arrays import encoded, numbered, ranked

MANY = pl.Series(np.random.default_rng(0).integers(20_000, size=200_000)).cast(pl.String)


@pytest.mark.parametrize(
    "texts",
    [[], [None], ["a", "a"], ["b", "a", "b"], ["b", None, "", "b"], pl.concat([MANY, MANY])],
    ids=range(6),
)
def test_numbers_lead_back_to_their_texts(texts):
    texts = pl.Series(texts, dtype=pl.String)
    number, distinct = encoded(texts)
    assert distinct.sort().equals(texts.drop_nulls().unique().sort())
    assert distinct.extend_constant(None, 1)[number].equals(texts)
    place, ordered = ranked(texts)
    assert ordered.equals(texts.unique().sort(nulls_last=True))
    assert ordered[place].equals(texts)


@pytest.mark.parametrize("keys", [[], [1, 0, 1], [5, 2, 5], [10**12, 3, 3]])
def test_keys_are_numbered_in_order(keys):
    number, distinct = numbered(np.array(keys, np.int64))
    assert distinct.tolist() == sorted(set(keys))
    assert distinct[number].tolist() == keys
