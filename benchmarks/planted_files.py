"""Made-up claims of any number, as each value type and in each kind of file."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl

CODE = pl.col("code")
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def _word(number: pl.Expr) -> pl.Expr:
    """One of 343,000 made-up names."""
    digits = (number // len(SYLLABLES) ** place % len(SYLLABLES) for place in range(3))
    letters = (digit.replace_strict(dict(enumerate(SYLLABLES))) for digit in digits)
    return pl.concat_str(letters).str.to_titlecase()


_MOMENT = pl.datetime(2001, 1, 1) + pl.duration(minutes=CODE * 11 % 10_000_000)
VALUES = {
    "text": pl.format("kind {}", CODE),
    "number": (CODE / 4).cast(pl.String),
    "date": (pl.date(1900, 1, 1) + pl.duration(days=CODE % 40_000)).dt.strftime("%B %d, %Y"),
    "time": _MOMENT.dt.strftime("%Y-%m-%d %I:%M %p"),
    "names": pl.format(
        "{}, {}; {}, {}",
        _word(CODE // 7 % 50_021),
        _word(CODE // 7 % 997),
        _word(CODE * 31 % 50_021),
        _word(CODE % 991),
    ),
}


def claim_rows(
    count: int, providers: int = 1_000, shape: str = "even", seed: int = 0
) -> pl.DataFrame:
    """Ten claims to an object, for about 2.5 facts, from providers of very unequal size.

    The columns are provider, object, `thing` (its number) and `code` (the value's; the true one is
    seven times the thing).
    """
    rng = np.random.default_rng(seed)
    thing = np.arange(count) // 10
    size = rng.lognormal(0, 1, providers)
    provider = rng.choice(providers, count, p=size / size.sum())
    if shape == "one huge provider":  # It speaks of every object.
        provider[::10] = 0
    if shape == "one huge object":  # It has a twentieth of the claims.
        thing[: count // 20], provider[: count // 20] = 0, np.arange(count // 20)
    wrong = rng.random(count) > rng.beta(8, 2, provider.max() + 1)[provider]
    code = thing * 7 + wrong * rng.integers(1, 5, count)
    rows = pl.DataFrame({"provider": provider, "thing": thing, "code": code})
    return rows.with_columns(
        provider=pl.format("shop {}", "provider"), object=pl.format("thing {}", "thing")
    ).sample(fraction=1, shuffle=True, seed=seed)


def table(rows: pl.DataFrame, kind: str = "text") -> pl.DataFrame:
    return rows.select("provider", "object", value=VALUES[kind])


def write_claims(
    path: Path, count: int, providers: int = 1_000, shape: str = "even", seed: int = 0
) -> Path:
    table(claim_rows(count, providers, shape, seed)).write_csv(path)
    return path


def _books(rows: pl.DataFrame, path: Path) -> None:
    isbn = (pl.col("thing") + 9_780_000_000_000).alias("isbn")
    books = rows.select("provider", isbn, title=pl.lit("The Book"), authors=VALUES["names"])
    books.write_csv(path, separator="\t", include_header=False)


def _flight(rows: pl.DataFrame, path: Path) -> None:
    """A row has six claims."""
    kinds = ["time", "time", "text"] * 2
    cells = {str(place): VALUES[kind] for place, kind in enumerate(kinds)}
    flights = rows.filter(pl.col("thing") % len(kinds) == 0).select(
        "provider", flight=pl.format("AA-{}-TPA-MIA", "thing"), **cells
    )
    flights.write_csv(path, separator="\t", include_header=False)


def _population(rows: pl.DataFrame, path: Path) -> None:
    columns = {"PropertyID": pl.lit("Population2000"), "PropertyValue": CODE}
    rows.select(ObjectID="object", **columns, SourceID="provider").write_csv(path)


def _infobox(rows: pl.DataFrame, path: Path) -> None:
    columns = {"propertyName": pl.lit("Born"), "Value": VALUES["date"]}
    rows.select(objectId="object", **columns, sourceId="provider").write_csv(path)


# Each file's name, its --format if it needs one, and how it is written.
FILES: list[tuple[str, str | None, Callable[[pl.DataFrame, Path], object]]] = [
    *(
        (f"{kind}.csv", None, lambda rows, path, kind=kind: table(rows, kind).write_csv(path))
        for kind in VALUES
    ),
    ("text.parquet", None, lambda rows, path: table(rows).write_parquet(path)),
    ("text.jsonl", None, lambda rows, path: table(rows).write_ndjson(path)),
    ("text.xlsx", None, lambda rows, path: table(rows).write_excel(path)),
    ("books.txt", "books", _books),
    ("flight.txt", "flight", _flight),
    ("population.csv", "population", _population),
    ("infobox.csv", "infobox", _infobox),
]
