from datetime import datetime

import numpy as np
import polars as pl
import pytest

from graphtrust.errors import InputError, UsageError
from graphtrust.evidence import Attribute, Claims
from graphtrust.readers import reread

HEADER = "provider,object,value\n"


def column(values, attribute="value"):
    """Claims by three providers to an object."""
    rows = np.arange(len(values))
    frame = pl.DataFrame({"provider": rows % 3, "object": rows // 3, "value": values})
    return frame.with_columns(attribute=pl.lit(attribute))


def values(batch):
    return batch.claims["value"].to_list()


@pytest.mark.parametrize(
    ("attribute", "texts", "expected"),
    [
        ("value", ["19.99", "20", "n/a"], "number"),
        ("value", ["$5", "6 USD", "7"], "number"),
        ("value", ["120", "125", "3400"], "number"),
        ("value", ["45000", "52000", "45000"], "number"),
        ("stock", ["0", "1", "2"], "number"),
        ("Number of doors", ["3", "5", "3"], "number"),
        ("value", ["0", "1", "2"], "text"),
        ("value", ["01234", "90210", "1001"], "text"),
        ("value", ["10115", "80331", "10115"], "text"),
        ("value", ["+4930123456", "+4930123457", "+33123456789"], "text"),
        ("value", ["555-123-4567", "555-123-4568", "555-123-4567"], "text"),
        ("value", ["4006381333931", "4006381333932", "4006381333931"], "text"),
        ("partNo", ["120", "125", "3400"], "text"),
        ("version", ["1.10", "1.1", "2.0"], "text"),
        ("value", ["1.2.10", "1.2.11", "2.0.10"], "text"),
        ("value", ["12A", "14B", "9C"], "text"),
        ("value", ["John 3:16", "Mark 4:20", "Luke 2:11"], "text"),
        ("value", ["09:00-17:00", "09:00-12:00", "9am-5pm"], "text"),
        ("duration", ["3:45", "3:46", "12:10"], "text"),
        ("value", ["5G", "4G", "5G"], "text"),
        ("value", ["May", "June", "April"], "text"),
        ("value", ["2001-04-03", "3 Apr 2001", "23/4/2001"], "date"),
        ("value", ["2001-04-03 00:00:00", "2001-04-04 00:00:00", "unknown"], "date"),
        ("released", ["44280", "44166", "44280"], "date"),
        ("value", ["09:30", "2 pm", "14:00"], "time"),
        ("Authors", ["Cole, Ann", "Ann Cole", "Dirk Roe"], "names"),
        ("value", ["Cole, Ann", "Ann Cole", "Dirk Roe"], "text"),
    ],
)
def test_inferred_types(load, attribute, texts, expected):
    assert [each.type for each in load(column(texts, attribute)).attributes] == [expected]


def test_many_numbered_classes_are_labels_unless_misses_are_near(load):
    random = np.random.default_rng(0)
    truth = np.repeat(random.integers(0, 100, 500), 3)
    wrong = random.random(1500) < 0.3
    labels = np.where(wrong, random.integers(0, 100, 1500), truth)
    counts = truth + wrong * random.integers(1, 4, 1500)
    assert [load(column(each)).attributes[0].type for each in (labels, counts)] == [
        "text",
        "number",
    ]


def test_labels_that_pandas_saved_as_floats(load):
    batch = load(HEADER + "a,o,1.0\nb,o,1\nc,o,0.0\n", gold="item,truth\no,1.0\n")
    assert (values(batch), batch.gold["value"].to_list()) == (["1", "1", "0"], ["1"])


def test_texts_that_look_like_nothing_survive(load):
    batch = load(HEADER + "NA,007,nan\nNA,7,null\nb,7,\n")
    assert batch.claims[:, :4].rows() == [
        ("NA", "007", "value", "nan"),
        ("NA", "7", "value", "null"),
    ]
    assert [(each.reason, each.count, each.lines) for each in batch.skipped] == [
        ("empty value", 1, (4,))
    ]


def test_missing_texts_are_counted_and_signs_are_labels(load):
    batch = load(HEADER + "a,o,n/a\nb,o,N/A\nc,o,B12\n", missing=["n/a"])
    assert (values(batch), batch.skipped[0].count) == (["B12"], 2)
    assert values(load(HEADER + "a,o,+\nb,o,-\n")) == ["+", "-"]


def test_long_values_that_differ_at_the_end_are_two_facts(load):
    long = "x" * 19_999
    assert len(Claims.from_batch(load(f"{HEADER}a,o,{long}a\nb,o,{long}b\n")).values) == 2


def test_spellings_become_one_fact_and_the_text_is_kept(load):
    batch = load(column(["$1,299.00", "1299", "1 299 USD"]))
    assert batch.claims.select("value", "text").row(0) == ("1299", "$1,299.00")
    assert Claims.from_batch(batch).values.to_list() == ["1299"]
    cities = load(column(["New York", "NEW  YORK", "New York"]))
    assert Claims.from_batch(cities).values.to_list() == ["New York"]


def test_a_word_among_numbers_is_skipped_unless_it_may_be_the_answer(load):
    texts = ["9.5", "9.5", "ask us", "free", "free", "n/a", *["7.5"] * 6]
    batch = load(column(texts))
    assert values(batch)[:4] == ["9.5", "9.5", "free", "free"]
    assert [(each.reason, each.lines) for each in batch.skipped] == [
        ("not a number, such as 'ask us'", (3, 6))
    ]
    assert "free" not in values(load(column(texts), types={None: "number"}))


def test_doubtful_dates_name_the_option_that_settles_them(load):
    text = HEADER + "a,o,03/04/2001\nb,o,05/06/2001\n"
    with pytest.raises(InputError, match=r"line 2: '03/04/2001'.*value=date:dmy.*value=date:mdy"):
        load(text)
    assert values(load(text, types={"value": "date:dmy"})) == ["2001-04-03", "2001-06-05"]
    assert values(load(text, types={None: "date:mdy"})) == ["2001-03-04", "2001-05-06"]


def test_the_order_of_dates_is_settled_per_file_and_provider(load):
    british = HEADER + "a,o,03/04/2001\nb,p,25/12/2001\n"
    american = HEADER + "c,o,03/04/2001\nc,p,12/25/2001\n"
    assert values(load(british, american))[::2] == ["2001-04-03", "2001-03-04"]
    assert values(load(american + "a,o,03/04/2001\na,p,25/12/2001\n"))[::2] == [
        "2001-03-04",
        "2001-04-03",
    ]
    with pytest.raises(InputError, match=r"claims1\.csv, line 2"):
        load(british, HEADER + "c,q,03/04/2001\n")


def test_agreement_with_another_provider_settles_a_doubt_but_gold_does_not(load):
    assert set(values(load(HEADER + "a,o,03/04/2001\nb,o,4 March 2001\n"))) == {"2001-03-04"}
    with pytest.raises(InputError, match="ambiguous"):
        load(HEADER + "a,o,03/04/2001\n", gold="object,value\no,2001-03-04\n")


def test_the_decimal_mark(load):
    semicolons = "provider;object;value\na;o;1.234\n"
    with pytest.raises(InputError, match=r"number:point for 1\.234, or .*number:comma for 1234"):
        load(semicolons)
    assert values(load(semicolons, types={None: "number:comma"})) == ["1234"]
    assert values(load(semicolons + "b;p;9,99\n")) == ["1234", "9.99"]
    assert values(load(semicolons + "b;p;9.99\n")) == ["1.234", "9.99"]
    assert values(load(HEADER + 'a,o,1.234\nb,p,"1,234"\n')) == ["1.234", "1234"]
    with pytest.raises(InputError, match="decimal mark"):
        load(HEADER + "a,o,1.299 €\n")


def test_doubtful_time_stamps(load):
    text = "truster,trustee,sign,time\na,b,1,03/04/2001\n"
    with pytest.raises(InputError, match="--type time=date:dmy"):
        load(text)
    assert load(text, types={"time": "date:mdy"}).links["time"][0] == datetime(2001, 3, 4)
    assert load(text + "a,c,1,25/04/2001\n").links["time"][0] == datetime(2001, 4, 3)


def test_a_settled_attribute_keeps_its_name_type_and_lessons(load):
    first = load(column(["$5.50", "$6", "$7"], "Price"))
    later = load(column(["5.5 USD", "1", "€5.50"], "price"), settled=first.attributes)
    assert (values(later), later.attributes) == (["5.5", "1", "5.5 EUR"], first.attributes)
    with pytest.raises(UsageError, match=r"loaded as number.*--replace"):
        load(column(["5"], "Price"), settled=first.attributes, types={None: "text"})


def test_bare_numbers_stay_bare_when_a_later_file_shows_their_unit(load):
    first = load(column(["5.5", "6", "7"], "weight"))
    later = load(column(["5.5 kg", "6kg", "7 KG"], "weight"), settled=first.attributes)
    assert values(later) == values(first)
    assert values(load(column(["5.5 lb"], "weight"), settled=later.attributes)) == ["5.5 lb"]


def test_names_are_read_as_the_first_load_learnt_to(load):
    first = load(column(["Cole, Ann", "Cole, Ann B.", "Ann B. Cole"], "authors"))
    assert values(load(column(["COLE ANN"], "authors"), settled=first.attributes)) == ["Ann Cole"]


def test_stored_answers_are_read_again_under_a_new_type():
    stored = pl.Series("gold", ["3 Apr 2001", "03/04/2001", "never", None])
    found = reread(stored, Attribute("born"), Attribute("born", "date"))
    assert (found.name, found.to_list()) == ("gold", ["2001-04-03", "03/04/2001", "never", None])
