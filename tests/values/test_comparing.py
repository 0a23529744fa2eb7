import numpy as np
import polars as pl
import pytest

from graphtrust.values import VALUE_TYPES, value_type


def similarity(name, left, right):
    return value_type(name).similarity(pl.Series([left, right]), np.array([0]), np.array([1]))[0]


@pytest.mark.parametrize(
    ("name", "answer", "truth", "credit"),
    [
        ("text", "NEW  york", "New York", 1),
        ("text", "Londn", "London", 0),
        ("number", "90", "100", 0.9),
        ("number", "0", "0", 1),
        ("number", "-5", "5", 0),
        ("number", "5 EUR", "5 USD", 0),
        ("number", "4 kg", "5 kg", 0.8),
        ("date", "2001-01-26", "2001-01-01", 0.75),
        ("date", "2002-01-01", "2001-01-01", 0),
        ("date", "2001-12-31", "2001", 1),
        ("date", "2001-03-10", "2001-02", 0.9),
        ("time", "2020-01-01T23:55", "2020-01-02T00:05", 1),
        ("time", "2020-01-01T10:00", "2020-01-01T10:11", 0),
        ("time", "2020-01-01T10:00", "2020-01-02T10:00", 0),
        ("time", "03:58", "04:03", 1),
        ("time", "10:00", "2020-01-02T10:00", 1),
        ("names", "Ann Cole", "Ann B. Cole", 5 / 6),
        ("names", "A. Cole", "Ann Cole", 4 / 5),
        ("names", "Ann Cole", "Ann Cole; Dirk Roe", 1 / 2),
        ("names", "Ann Cole; Dirk Roe", "Ann Cole", 1 / 2),
        ("names", "Ann Cole", "Ann Cole; Bo Cole", 1 / 2),
        ("names", "Bo Cole; Ann Cole", "Ann Cole; Bo Cole", 1),
    ],
)
def test_partial_credit(name, answer, truth, credit):
    found = value_type(name).accuracy(pl.Series([answer]), pl.Series([truth]))
    assert found.tolist() == [pytest.approx(credit)]


def test_a_shorter_list_speaks_for_a_longer_one_but_not_the_reverse():
    assert similarity("names", "Ann Cole", "Ann Cole; Dirk Roe") == 1
    assert similarity("names", "Ann Cole; Dirk Roe", "Ann Cole") == 0.5


def test_typing_errors_are_similar_but_other_labels_are_not():
    assert similarity("text", "Londn", "London") > 0.8
    for pair in [("male", "female"), ("relevant", "irrelevant"), ("category 10", "category 11")]:
        assert similarity("text", *pair) == 0


def test_positions_and_units():
    numbers = pl.Series(["-1.5", "2 kg", "abc"])
    np.testing.assert_equal(value_type("number").positions(numbers), [-1.5, 2, np.nan])
    assert value_type("number").units(numbers).to_list() == ["", "kg", ""]
    assert value_type("date").positions(pl.Series(["1970-01-11"])).tolist() == [10]
    times = value_type("time").positions(pl.Series(["23:58", "00:03", "1970-01-01T01:00"]))
    assert (times[1] - times[0], times[2]) == (5, 60)
    assert value_type("text").positions(numbers) is value_type("names").positions(numbers) is None


@pytest.mark.parametrize(
    ("name", "value"), [("number", "5"), ("date", "2001-01-01"), ("time", "10:00")]
)
def test_a_value_of_another_type_resembles_only_itself(name, value):
    assert similarity(name, "on request", value) == 0
    assert similarity(name, "on request", "On request") == 1


@pytest.mark.parametrize("kind", VALUE_TYPES.values(), ids=VALUE_TYPES)
def test_no_values(kind):
    nothing = pl.Series(dtype=pl.String)
    assert kind.accuracy(nothing, nothing).shape == (0,)
    assert kind.parse(nothing, kind.learn(nothing, "value")).is_empty()
