"""Bad input is refused with its place, its cause and the mend."""

import gzip

import polars as pl
import pytest

from graphtrust.errors import InputError, UsageError
from graphtrust.readers import limits, read

HEADER = "provider,object,value\n"

BAD = {
    "an empty file": ("", "no claims in .*claims.csv: it holds nothing"),
    "only a header": (HEADER, "no claims in .*only a header"),
    "only a header of links": ("truster,trustee,sign\n", "no links in"),
    "an empty frame": (pl.DataFrame(), "no claims in the frame"),
    "only blank values": (HEADER + "a,o,\n", r"no claims .*\(empty value, first on line 2"),
    "no value column": ("provider,object\na,o\n", "'provider', 'object'.*--column value="),
    "no object column": ("provider,what,value\na,o,x\n", "'what'.*--column object="),
    "no provider column": ("who,object,value\na,o,x\n", "'who'.*--column provider="),
    "no sign column": ("truster,trustee,kind\na,b,1\n", "--column sign="),
    "no contributor column": ("rater,item,rating\na,b,1\n", "--column contributor="),
    "no header": ("a,o,x\nb,o,y\n", "'a', 'o', 'x'.*--column provider="),
    "an unquoted comma": (HEADER + "a,o,x\nb,o,1,234\nc,o,y\n", "line 3: '234' stands beyond"),
    "an open quote": (HEADER + 'a,o,x\nb,o,"y\nc,o,z\n', "line 3: a quote"),
    "two columns of one name": ("provider,object,value,value\na,o,x,y\n", "two columns .*'value'"),
    "a long name": (HEADER + f"a,o,x\nb,{'é' * 4100},x\n", "line 3: the object .* 4,000 bytes"),
    "a word for a rating": ("rater,contributor,rating\na,b,good\n", "line 2: the rating 'good'"),
    "an endless sign": ("truster,trustee,sign\na,b,inf\n", "line 2: the sign 'inf'"),
    "a word for a time": (f"time,{HEADER}soon,a,o,x\n", "line 2: the time 'soon'.*--column time="),
    "broken JSON": ('{"provider": "a"}\n\n{"provider": \n', "line 3: not valid JSON"),
    "JSON that is no record": ('{"provider": "a"}\n[1]\n', "line 2: a record must be"),
    "deep JSON": ('{"a":' + "[" * 100_000, "line 1: not valid JSON"),
    "half a gzip file": (gzip.compress(HEADER.encode())[:-6], "damaged or unfinished gzip"),
    "half a workbook": (b"PK\x03\x04 and no more", "no workbook"),
    "half a Parquet file": (b"PAR1 and no more", "damaged or unfinished Parquet"),
    "a picture": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "cannot be read as text"),
    "too many columns": ("," * limits.COLUMNS + "a\n", "20,001 columns"),
    "too many cells": ("," * 19_000 + "a\n" * 30_000, "limit is 500,000,000 cells"),
    "too long a line": (HEADER + "a" * (limits.LINE_BYTES + 1), "line 2: longer than the limit"),
}


@pytest.mark.parametrize(("source", "message"), BAD.values(), ids=BAD)
def test_bad_input(load, source, message):
    with pytest.raises(InputError, match=message) as refusal:
        load(source)
    assert len(str(refusal.value)) < 500


def test_a_small_gzip_file_cannot_grow_past_the_limit(load, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 10_000)
    with pytest.raises(InputError, match="limit of 10,000 bytes"):
        load(gzip.compress(b"a,o,x\n" * 10_000))


def test_control_characters_are_escaped_in_messages(load):
    with pytest.raises(InputError) as refusal:
        load("who\x1b[2J,object,value\na,o,x\n")
    assert str(refusal.value).isprintable()


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"format": "book"}, UsageError, "no format 'book'.*books"),
        ({"columns": {"who": "provider"}}, UsageError, "no role 'who'"),
        ({"columns": {"value": "prize"}}, InputError, "no column 'prize' for --column value"),
        ({"types": {"prize": "text"}}, UsageError, "'prize', which is no attribute"),
        ({"types": {None: "date:ymd"}}, UsageError, "date:dmy, date:mdy"),
        ({"types": {None: "number"}}, InputError, "line 2: 'x' is not a number"),
    ],
)
def test_bad_options(load, options, error, message):
    with pytest.raises(error, match=message):
        load(HEADER + "a,o,x\n", **options)


def test_an_empty_file_of_answers(load):
    with pytest.raises(InputError, match=r"no answers in .*gold\.csv"):
        load(gold="")


def test_nothing_to_load():
    with pytest.raises(UsageError, match="nothing to load"):
        read([])
