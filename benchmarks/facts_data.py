"""The public data sets on which the fact finders are measured."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import polars as pl

from graphtrust import readers
from graphtrust.evidence import Claims

CROWD = (
    *("CF", "MS", "SP", "ZenCrowd_in", "ZenCrowd_us", "bluebird"),
    *("dog", "fact_eval", "product", "relevance", "web"),
)
AIRLINES = ("aa", "ua", "CO")
OTHERS = ("books", "population", "flight", "flight without airlines", "weather", "emotion")


@dataclass(frozen=True)
class Task:
    claims: Claims
    gold: pl.DataFrame


def folder() -> Path:
    return Path(os.environ.get("GRAPHTRUST_DATA", Path(__file__).parents[2] / "shared" / "data"))


@cache
def task(name: str) -> Task:
    data = folder()
    match name:
        case "books":
            return _read(data / "books/book.txt", data / "books/book_golden.txt", "books")
        case "population":
            files = (data / f"population/population_{part}.csv" for part in ("claims", "truth"))
            whole = _read(*files, "population")
            return Task(whole.claims.restrict(["Population2000"]), whole.gold)
        case "flight":
            files = data / "flight/20111208.txt", data / "flight/2011-12-08-truth.txt"
            return _read(*files, "flight")
        case "flight without airlines":
            whole = task("flight")
            return Task(whole.claims.restrict(exclude=AIRLINES), whole.gold)
        case "weather":
            return _read(*_weather(data))
    return _read(*crowd_frames(name))


def crowd_frames(name: str) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The claims and the gold of one crowd set, as a user would pass them."""
    here = folder() / "crowd" / name
    return (
        pl.read_csv(
            here / "label.csv", new_columns=["object", "provider", "value"], infer_schema=False
        ),
        pl.read_csv(here / "truth.csv", new_columns=["object", "value"], infer_schema=False),
    )


def _weather(data: Path) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Every third entry is a condition; the two after it are temperatures."""
    attribute = (pl.col("object").cast(int) % 3).replace_strict(
        {1: "condition", 2: "high", 0: "low"}
    )

    def table(name: str, columns: list[str]) -> pl.DataFrame:
        rows = pl.read_csv(
            data / "weather" / name,
            separator="\t",
            has_header=False,
            new_columns=columns,
            infer_schema=False,
        )
        return rows.with_columns(attribute=attribute)

    gold = table("weather_ground_truth.txt", ["object", "value"])
    claims = table("weather_data_set.txt", ["object", "value", "provider"])
    return claims, gold.filter(attribute="condition")


def _read(claims: Path | pl.DataFrame, gold: Path | pl.DataFrame, format: str = "claims") -> Task:
    batch = readers.read([claims], format=format, gold=gold).typed()
    return Task(Claims.from_batch(batch), batch.gold)
