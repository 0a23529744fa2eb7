import json

import polars as pl
import pytest

from graphtrust.errors import UsageError
from graphtrust.values import value_type
from graphtrust.values.time import moments


def parsed(name, *texts, style=None, learnt=None):
    kind, texts = value_type(name), pl.Series(texts)
    learnt = json.loads(json.dumps(kind.learn(texts, "value"))) if learnt is None else learnt
    return kind.parse(texts, learnt, style).to_list()


def test_an_unknown_type_lists_the_known_ones():
    with pytest.raises(UsageError, match="text, number, date, time, names"):
        value_type("integer")


@pytest.mark.parametrize(
    ("text", "value"),
    {
        "1.50": "1.5",
        "100": "100",
        "-0.0": "0",
        "+7": "7",
        ".5": "0.5",
        "1,234.50": "1234.5",
        "1.234,50": "1234.5",
        "1\u202f234,5": "1234.5",
        "1'234.5": "1234.5",
        "12,34,567": "1234567",
        "0,125": "0.125",
        "1.234e3": "1234",
        "2E-3": "0.002",
        "−5": "-5",
        "(5.25)": "-5.25",
        "5.25-": "-5.25",
        "１２": "12",
        "1.2 million": "1200000",
        "12345678901234567890.123456789012345": "12345678901234567890.123456789012345",
        "$1,299": "1299 USD",
        "-$5": "-5 USD",
        "5,- €": "5 EUR",
        "eur 5": "5 EUR",
        "12KG": "12 kg",
        "5 mW": "5 mW",
        "5 MW": "5 MW",
        "50 %": "50 %",
        "nan": None,
        "inf": None,
        "1e999": None,
        "1,2,3": None,
        "10-12": None,
        "10²": None,
        "10 m²": "10 m2",
        "--5": None,
        "$5 €": None,
    }.items(),
)
def test_numbers(text, value):
    assert parsed("number", text, learnt={}) == [value]


def test_a_style_settles_only_doubtful_numbers():
    texts = "1.234", "1,234", "1.5", "1,5"
    assert parsed("number", *texts, style="point") == ["1.234", "1234", "1.5", "1.5"]
    assert parsed("number", *texts, style="comma") == ["1234", "1.234", "1.5", "1.5"]


def test_the_only_unit_goes_without_saying_but_two_stay_apart():
    assert parsed("number", "$5", "5.00 USD", "5") == ["5", "5", "5"]
    assert parsed("number", "$5", "€5", "5") == ["5 USD", "5 EUR", "5"]
    assert parsed("number", "32GB", "64 GB", "32") == ["32 GB", "64 GB", "32 GB"]
    assert parsed("number", "5k", "5") == ["5 k", "5"]


def test_a_unit_in_the_header_is_the_attributes_own():
    kind, texts = value_type("number"), pl.Series(["5 lb", "5"])
    assert kind.parse(texts, kind.learn(texts, "Weight (kg)")).to_list() == ["5 lb", "5"]


@pytest.mark.parametrize(
    "text",
    [
        "2001-04-23",
        "2001/4/23",
        "23/04/2001",
        "4/23/2001",
        "23.4.01",
        "23. 4. 2001",
        "23 Apr 2001",
        "23-Apr-01",
        "Monday, April 23rd, 2001",
        "2001年4月23日",
        "20010423",
        "37004",
        "2001-04-23T10:00:00Z",
        "4/23/2001 12:00:00 AM to 4/23/2001 11:59:59 PM",
    ],
)
def test_spellings_of_one_day(text):
    assert parsed("date", text) == ["2001-04-23"]


def test_dates_are_never_completed_or_guessed():
    assert parsed("date", "March 2001", "1999", "1/1/1824 to 12/31/1824", "3-Apr-45") == [
        "2001-03",
        "1999",
        "1824-01-01/1824-12-31",
        "1945-04-03",
    ]
    assert set(parsed("date", "2001-02-30", "8 Dec", "before 1/2/2001", "May", "13/13/2001")) == {
        None
    }


def test_an_order_settles_day_and_month():
    assert parsed("date", "03/04/2001", style="dmy") == ["2001-04-03"]
    assert parsed("date", "03/04/2001", style="mdy") == ["2001-03-04"]


def test_spellings_of_one_time_take_the_others_year():
    texts = [
        "2015-03-18 14:09",
        "2015-03-18 02:09 PM (runway)",
        "2:09 PM, Mar 18",
        "2:09pMar 18",
        "2:09 PMMar 18",
        "3/18/15 2:09 PM (-07:00)",
        "Wed., Mar.18, 2015 2:09 p.m. EST",
        "Mar 18 - 2:09pm*",
    ]
    assert set(parsed("time", *texts)) == {"2015-03-18T14:09"}


def test_times_of_day():
    texts = "3pm", "12:00 am", "12:00noon", "9.30 am", "14h05", "14:05:30", "25:00", "soon"
    values = ["15:00", "00:00", "12:00", "09:30", "14:05", "14:05:30", None, None]
    assert parsed("time", *texts) == values


def test_zoned_times_are_one_fact_when_they_are_one_moment():
    texts = "2020-01-01T23:30:00-05:00", "2020-01-02T04:30Z", "2020-01-02 10:00 +0530"
    assert set(parsed("time", *texts)) == {"2020-01-02T04:30"}


@pytest.mark.parametrize(
    "text",
    [
        "1600000000",
        "1600000000000",
        "1600000000000000000",
        "2020-09-13 12:26:40",
        "2020-09-13T14:26:40+02:00",
        "2020-09-13T07:26:40.000-0500",
        "13 Sep 2020 12:26:40 GMT",
        "9/13/2020 12:26:40 PM",
    ],
)
def test_time_stamps(text):
    assert moments(pl.Series([text]), None).dt.epoch("s").item() == 1_600_000_000


def test_spellings_of_one_list_of_names():
    texts = [
        "Ann B. Cole; Dirk Roe",
        "Cole, Ann B.; Roe, Dirk",
        "COLE, ANN B./ ROE, DIRK (EDT)",
        "COLE, ANN B.ROE, DIRK",
        "ROE, DIRKCOLE, ANN B",
        "Roe, DirkCole, Ann B.",
        "Dirk Roe, Ann B Cole, et al.",
        "Cole, Ann B., Roe, Dirk",
        "Cole Ann B. Roe Dirk",
        "By (author) Cole, Ann B. By (author) Roe, Dirk",
        "Dr. Ann B. Cole, Ph.D. &amp; dirk roe",
        "Ann Cole and Dirk Roe and Ann B. Cole",
    ]
    assert set(parsed("names", *texts)) == {"Ann B. Cole; Dirk Roe"}


@pytest.mark.parametrize(
    ("text", "value"),
    {
        "Essen, Dirk van": "Dirk van Essen",
        "van Essen, Dirk": "Dirk van Essen",
        "O'HARA, MARY-JO": "Mary-Jo O'Hara",
        "MCBRIDE, AL": "Al McBride",
        "Roe, John, Jr.": "John Roe, Jr.",
        "JK Müller": "J. K. Müller",
        "123": None,
    }.items(),
)
def test_single_names(text, value):
    assert parsed("names", text) == [value]


def test_what_names_learn_is_bounded(monkeypatch):
    monkeypatch.setattr("graphtrust.values.people.MOST_WORDS_LEARNT", 3)
    texts = pl.Series(["Cole, Ann", "Cole, Bo", "Roe, Ann", "Roe, Cy"])
    assert list(value_type("names").learn(texts, "authors")["words"]) == ["ann", "cole", "roe"]


def test_text_keeps_its_case_and_loses_odd_spacing():
    assert parsed("text", "New\xa0 York\nCity", "1.0", "Cafe\u0301") == [
        "New York City",
        "1.0",
        "Café",
    ]


@pytest.mark.parametrize(
    "text", ["Ann <b>Cole</b><br/>Dirk Roe", "Ann Cole <ann@example.org>, Dirk Roe"]
)
def test_tags_and_addresses_are_no_names(text):
    assert value_type("names").parse(pl.Series([text]), {}).to_list() == ["Ann Cole; Dirk Roe"]
