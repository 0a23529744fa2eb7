import csv
import io
import random
from collections import Counter

import polars as pl
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from graphtrust.errors import GraphtrustError
from graphtrust.evidence import Claims
from graphtrust.evidence.batch import CLAIM_ROWS

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=100,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)

words = st.text(list("ab01,;|\t\"'\n =é東#\\{"), min_size=1, max_size=6).filter(
    lambda text: text == text.strip()
)
WORDS = [
    *["provider", "object", "value", "attribute", "time", "group", "sku", "price", "currency"],
    *["item", "truth", "rater", "contributor", "rating", "truster", "trustee", "sign"],
    *["ann", "bob", "authors", "Total", "*", "^a$", "line", "0", "1"],
]
CELLS = [
    *WORDS,
    *["", "", "5", "-1", "1.234", "1,5", "$5", "EUR", "n/a", "03/04/2001", "2001-04-03", "9:30"],
    *['"', '"a,b"', "\0", "é", "Cole, Ann", "'=1", "1e400", "{", "\n"],
]
tables = st.integers(1, 5).flatmap(
    lambda width: st.tuples(
        st.lists(st.sampled_from(WORDS), min_size=width, max_size=width),
        st.lists(st.lists(st.sampled_from(CELLS), min_size=width, max_size=width), max_size=5),
    )
)
starts = st.sampled_from(
    [[], ["provider", "object"], ["provider", "object", "value"], ["sku"], ["truster", "trustee"]]
)


@seeded
@given(
    st.lists(st.tuples(words, words, words), min_size=1, max_size=8),
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_table_survives_being_saved(load, rows, separator, quoting, encoding):
    saved = io.StringIO()
    writer = csv.writer(saved, delimiter=separator, quoting=quoting)
    writer.writerows([("provider", "object", "value"), *rows])
    frame = pl.DataFrame(rows, ["provider", "object", "value"], orient="row")
    for source in (saved.getvalue().encode(encoding), frame, frame.write_ndjson()):
        claims = load(source, types={None: "text"}).claims
        assert claims.select("provider", "object", "text").rows() == rows


@seeded
@given(starts, tables, st.sampled_from(",;\t"), st.booleans())
def test_any_text_is_loaded_or_refused(load, start, table, separator, as_gold):
    header, rows = table
    lines = [[*start, *header], *([*"aox"[: len(start)], *row] for row in rows)]
    text = "\n".join(map(separator.join, lines))
    try:
        batch = load(gold=text) if as_gold else load(text)
    except GraphtrustError as error:
        message = str(error)
    else:
        message = ""
        if batch.claims is not None:
            assert batch.claims.schema == CLAIM_ROWS
            assert batch.claims.drop("group", "time").null_count().sum_horizontal().item() == 0
    assert message.isprintable()


@seeded
@given(
    st.sampled_from(["books", "flight", "infobox", "population", "snap"]),
    st.lists(st.lists(st.sampled_from([*CELLS, "isbn", "-", "(id)"]), max_size=5), max_size=5),
    st.sampled_from(",;\t "),
    st.booleans(),
)
def test_any_text_in_a_research_format_is_loaded_or_refused(load, name, rows, separator, as_gold):
    text = "\n".join(map(separator.join, rows))
    try:
        batch = load(gold=text, format=name) if as_gold else load(text, format=name)
    except GraphtrustError as error:
        message = str(error)
    else:
        message = ""
        assert any(rows is not None for rows in (batch.claims, batch.links, batch.gold))
    assert message.isprintable()


def test_long_cells_do_not_stall_the_search_for_a_separator(claims):
    text = "x1.y" * 20_000
    assert claims(f"provider;object;value\na;o;{text},z\nb;o;{text}\n")[1][3] == text


@seeded
@given(
    st.lists(
        st.tuples(*map(st.sampled_from, ("abc", "kl", "xy", ["Sky", "sky", "SKY", "sea"]))),
        min_size=1,
    )
)
def test_claims_match_a_plain_reckoning(load, rows):
    frame = pl.DataFrame(rows, ["provider", "object", "attribute", "value"], orient="row")
    found = Claims.from_batch(load(frame, format="claims", columns={"object": "object"}))
    latest = {(thing, kind, who): value for who, thing, kind, value in rows}
    votes = Counter((thing, kind, value) for (thing, kind, _), value in latest.items())

    def commonest(thing, kind, value):
        alike = [each for each in ("Sky", "SKY", "sky", "sea") if each.lower() == value.lower()]
        return max(alike, key=lambda each: votes[thing, kind, each])

    expected = [(*key[:2], commonest(*key[:2], value), key[2]) for key, value in latest.items()]
    named = found.facts.drop("group")[found.claim_fact]
    assert named.hstack([found.providers[found.claim_provider]]).rows() == sorted(expected)


def test_the_order_of_rows_changes_nothing(load):
    chance = random.Random(0)
    texts = {
        "price": ["$5", "5,00", "1.234", "ask", "7 USD", "12,5"],
        "born": ["03/04/2001", "25/12/2001", "3 Apr 2001"],
        "authors": ["Cole Ann", "Cole, Ann B.", "Dirk Roe, Ann Cole"],
        "opens": ["9:30", "2020-01-01 9:30", "1 Jan 9:30 am"],
    }
    rows = [
        (provider, thing, attribute, chance.choice(choices))
        for provider in "abc"
        for thing in "klmnopqrst"
        for attribute, choices in texts.items()
    ]
    header = ["provider", "object", "attribute", "value"]
    first, second = (
        load(pl.DataFrame(chance.sample(rows, len(rows)), header, orient="row")) for _ in range(2)
    )
    assert first.attributes == second.attributes
    assert first.claims.sort(header).equals(second.claims.sort(header))
    assert len(first.claims) + sum(each.count for each in first.skipped) == len(rows)
