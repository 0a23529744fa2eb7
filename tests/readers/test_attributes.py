"""Which names are one attribute, which units are one fact, and what the summary hints at."""

import polars as pl
import pytest

import graphtrust
from graphtrust.errors import InputError
from graphtrust.evidence.batch import HINT
from graphtrust.store.summary import LoadSummary


def catalogue(provider, columns):
    frame = pl.DataFrame(columns)
    return frame.with_columns(supplier=pl.lit(provider), sku=pl.int_range(pl.len()))


def names(batch):
    return [each.name for each in batch.attributes]


def values(batch):
    return batch.claims["value"].to_list()


def hints(batch):
    return [note for note in batch.notes if note.startswith(HINT)]


@pytest.mark.parametrize(
    ("one", "other", "count"),
    [
        ("Release Date", "release_date", 1),
        ("Part-No.", "PartNo", 1),
        ("Line 1", "line1", 1),
        ("Price", "Price (EUR)", 1),
        ("price_eur", "Price [€]", 1),
        ("a.1", "a1.", 2),
        ("1.1", "11", 2),
        ("q 1 1", "q11", 2),
        ("C", "C++", 2),
        ("Price", "Price (net)", 2),
        ("Price", "Price (min)", 2),
    ],
)
def test_spellings_of_a_name_within_a_load_and_across_loads(load, one, other, count):
    first, second = catalogue("a", {one: ["5.5"]}), catalogue("b", {other: ["5.5"]})
    assert len(names(load(first, second))) == count
    later = load(second, settled=load(first).attributes)
    assert names(later) == [one if count == 1 else other]


def test_a_header_gives_its_unit_to_its_own_file(load):
    euros = catalogue("a", {"Price (EUR)": [1.234]})
    batch = load(
        euros,
        catalogue("b", {"Price (USD)": ["1.5"]}),
        catalogue("c", {"price": ["1.5 €"]}),
        gold="sku,PRICE (€)\n0,1.5\n",
    )
    assert (names(batch), values(batch)) == (["price"], ["1.234 EUR", "1.5 USD", "1.5 EUR"])
    assert batch.claims["text"][0] == "1.234"
    assert batch.gold.select("attribute", "value").rows() == [("price", "1.5 EUR")]
    assert values(load(euros, settled=batch.attributes)) == ["1.234 EUR"]


def test_a_label_takes_no_unit_from_its_header(load):
    batch = load(catalogue("a", {"rating": ["1", "5"]}), gold="sku,Rating (stars)\n1,5\n")
    assert (values(batch), batch.gold["value"].to_list()) == (["1", "5"], ["5"])


def test_columns_of_one_table_stay_apart(load):
    both = catalogue("a", {"Price (EUR)": ["5"], "Price (USD)": ["6"]})
    dollars = catalogue("b", {"price ($)": ["6"]})
    expected = ["Price (USD)", "Price (EUR)", "Price (USD)"]
    assert load(dollars, both).claims["attribute"].to_list() == expected
    stored = load(catalogue("c", {"Price": ["€5"]})).attributes
    assert load(both, settled=stored).claims["attribute"].to_list() == ["Price", "Price (USD)"]


def test_rows_stay_apart_only_if_one_provider_gives_both(load):
    rows = "provider,object,attribute,value\na,o,Weight (kg),5.5\n{},o,weight (g),5500\n"
    assert [len(names(load(rows.format(provider)))) for provider in "ab"] == [2, 1]
    assert set(values(load(rows.format("b")))) == {"5.5"}


def test_near_names_are_pointed_out(load):
    first = catalogue("a", {"Colour": ["red"], "Weight": ["5.5"]})
    second = catalogue("b", {"Color": ["red"], "Height": ["5.5"]})
    (hint,) = hints(load(first, second))
    assert "'Color' and 'Colour'" in hint
    assert "rename the header" in hint
    known = "object,attribute,value\n0,Colur,red\n"
    assert "'Colur' and 'Colour'" in hints(load(known=known, settled=load(first).attributes))[0]
    assert not hints(load(catalogue("a", {"Colour": ["red"], "Color": ["red"]})))


def test_metric_units_are_converted_alike_in_later_loads(load):
    first = load(catalogue("a", {"weight": ["7.8 kg", "7800 g", "7.8", "1 kg", "2kg", "3 kg"]}))
    assert (values(first)[:3], hints(first)) == (["7.8 kg"] * 3, [])
    later = load(catalogue("b", {"weight": ["7800 g", "1 g", "7.8"]}), settled=first.attributes)
    assert values(later) == ["7.8 kg", "0.001 kg", "7.8 kg"]


def test_units_that_stay_apart_are_named(load):
    batch = load(catalogue("a", {"weight": ["7.8 kg", "1 kg", "7800 g", "7.8", "2 lb"]}))
    assert values(batch) == ["7.8 kg", "1 kg", "7.8 kg", "7.8", "2 lb"]
    assert "'kg', 'lb', 'no unit'" in hints(batch)[0]


def test_placeholders_among_texts_are_kept_and_named(load):
    colours = catalogue("a", {"colour": ["N/A", "n/a", "red"]})
    batch = load(colours)
    assert values(batch) == ["N/A", "n/a", "red"]
    summary = LoadSummary({}, {}, (), (), ("a table",) * 30 + batch.notes, changed=True)
    assert str(summary).endswith("--missing N/A.")
    assert not hints(load(colours, missing=["N/A"]))


def test_a_column_option_without_effect_is_refused(load):
    with pytest.raises(InputError, match="--column attribute=Color has no effect"):
        load("sku,price,Color\n1,5,red\n", columns={"attribute": "Color"})


def test_a_frame_that_lacks_a_column_is_named():
    links = pl.DataFrame({"truster": ["a"], "trustee": ["b"], "type": ["trust"]})
    with pytest.raises(InputError, match=r"the frame of links has no sign column.*rename"):
        graphtrust.infer_trust(links=links)
