from datetime import date, datetime
from decimal import Decimal

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphtrust.values import VALUE_TYPES, value_type
from graphtrust.values.base import DOUBTFUL
from graphtrust.values.time import moments

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=40)

PIECES = [
    *["0", "1", "9", "12", "31", "007", "999", "2001", "99999999999", "٣", "１", "²"],
    *".,:-+/;()'$€%eETZ",
    *["am", "PM", "pm", "Dec", "may", "UTC", "EST", "to", "kg", "million"],
    *["and", "van", "Jr.", "Ann", "Cole", "B.", "&amp;", "ß", "İ", "ǆ", "年"],
    *" \n\xa0\0\u0301",
]
noise = st.lists(
    st.lists(st.sampled_from(PIECES), max_size=9).map("".join) | st.text(max_size=12),
    min_size=20,
    max_size=40,
).map(lambda texts: pl.Series(texts, dtype=pl.String))


@pytest.mark.parametrize("kind", VALUE_TYPES.values(), ids=VALUE_TYPES)
@seeded
@given(texts=noise)
def test_any_text_is_read_and_compared_in_any_order(kind, texts):
    learnt = kind.learn(texts, "value")
    assert kind.learn(texts.reverse(), "value") == learnt
    values = kind.parse(texts, learnt)
    assert kind.parse(texts.reverse(), learnt).reverse().to_list() == values.to_list()

    mixed = pl.concat([values.drop_nulls().alias(""), texts])
    places = np.arange(len(mixed))
    for credit in (kind.similarity(mixed, places, places[::-1]), kind.accuracy(mixed, mixed[::-1])):
        assert ((credit >= 0) & (credit <= 1)).all()
    assert (kind.accuracy(values.drop_nulls(), values.drop_nulls()) == 1).all()


@pytest.mark.parametrize("name", ["text", "number", "date", "time"])
@seeded
@given(texts=noise)
def test_a_canonical_value_reads_as_itself(name, texts):
    kind = value_type(name)
    values = kind.parse(texts, {}).drop_nulls()
    assert kind.parse(values, {}).to_list() == values.to_list()


@pytest.mark.parametrize("name", ["number", "date", "time"])
@seeded
@given(texts=noise)
def test_a_style_changes_only_texts_that_are_flagged_as_doubtful(name, texts):
    kind = value_type(name)
    one, other = (kind.parse(texts, {}, style) for style in kind.styles)
    changed = texts.filter(one.ne_missing(other))
    assert kind.styles_shown(changed).eq_missing(DOUBTFUL).all()
    assert changed.str.contains(kind.doubtful_shape).all()


@seeded
@given(texts=noise)
def test_any_time_stamp_is_a_moment_or_null(texts):
    assert all(each is None or isinstance(each, datetime) for each in moments(texts, None))


@seeded
@given(
    st.lists(st.decimals(-(10**12), 10**12, places=3), min_size=1),
    st.sampled_from([(",", ".", "point"), (".", ",", "comma"), ("\xa0", ",", "comma")]),
)
def test_numbers_survive_any_way_of_writing_them(numbers, marks):
    thousands, decimal, style = marks
    texts = [f"{each:,f}".translate({ord(","): thousands, ord("."): decimal}) for each in numbers]
    assert list(map(Decimal, value_type("number").parse(pl.Series(texts), {}, style))) == numbers


@seeded
@given(
    st.lists(st.dates(date(1000, 1, 1), date(2999, 12, 31)), min_size=1),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y/%m/%d", "%d %b %Y", "%B %d, %Y"]),
)
def test_dates_survive_any_way_of_writing_them(days, spelling):
    texts = pl.Series([day.strftime(spelling) for day in days])
    values = value_type("date").parse(texts, {}, "mdy" if spelling.startswith("%m") else "dmy")
    assert values.to_list() == [day.isoformat() for day in days]


@seeded
@given(days=st.lists(st.dates(date(1000, 1, 1)), min_size=5, max_size=20))
def test_spelt_out_days_are_read_back(days):
    spellings = ["%B %d, %Y", "%b. %d %Y", "%d %B %Y", "%d-%b-%Y", "%dth %B, %Y", "%A %d %b %Y"]
    for spelling in spellings:
        texts = pl.Series([day.strftime(spelling) for day in days])
        assert value_type("date").parse(texts, {}).to_list() == [day.isoformat() for day in days]
