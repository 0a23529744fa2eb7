"""What every value type can do."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

import numpy as np
import polars as pl

from graphtrust.evidence import Bools, Floats, Ints
from graphtrust.evidence.arrays import encoded
from graphtrust.evidence.latest import ODD_SPACE, fold, normalized

Learnt = Mapping[str, Any]
Read = Callable[[pl.Series], pl.Series]

DOUBTFUL = "?"
LONGEST_PARSED = 200  # bytes of a number, date or time
TEXT = pl.col("text")


class ValueType(ABC):
    """Reads texts into canonical values, and compares canonical values.

    Reading costs time per text, so callers pass distinct texts. A value that is not of the type
    has no position, and resembles nothing but itself.
    """

    name: ClassVar[str]
    noun: ClassVar[str]  # as in "not a number"
    styles: ClassVar[tuple[str, ...]] = ()  # rival ways to read one text, such as dmy and mdy
    doubtful_shape: ClassVar[str]  # with styles: a quick pattern that every doubtful text has
    variants: ClassVar[Mapping[str, Learnt]] = {}  # what a name such as time:clock overrules

    def learn(self, texts: pl.Series, attribute: str) -> Learnt:
        """Return what later calls of `parse` must know to read as this one does, as JSON."""
        return {}

    def styles_shown(self, texts: pl.Series) -> pl.Series:
        """Return the style that each text proves; DOUBTFUL if it needs one; else null."""
        return texts.clear(len(texts))

    @abstractmethod
    def parse(self, texts: pl.Series, learnt: Learnt, style: str | None = None) -> pl.Series:
        """Return each text's canonical value, or null. `style` settles the doubtful ones."""

    @abstractmethod
    def similarity(self, values: pl.Series, left: Ints, right: Ints) -> Floats:
        """Return, in 0..1, how far each values[left] speaks for values[right]."""

    def accuracy(self, answers: pl.Series, truths: pl.Series) -> Floats:
        """Return each answer's partial credit, in 0..1."""
        return self.similarity(*paired(answers, truths))

    def positions(self, values: pl.Series) -> Floats | None:
        """Return the values' places on a line (NaN for none), or None if the type has no line."""
        return None

    def units(self, values: pl.Series) -> pl.Series:
        """Return each value's unit, or "". Positions compare only within one unit."""
        return pl.repeat("", len(values), eager=True).alias("unit")


def evaluate(texts: pl.Series, expression: pl.Expr) -> pl.Series:
    """Return an expression of TEXT for each of `texts`."""
    frame = texts.cast(pl.String).to_frame("text").lazy().with_columns(text=expression)
    return frame.collect(engine="in-memory").to_series()


def matching(texts: pl.Series, pattern: str) -> pl.Series:
    """Return the texts in which the pattern is found, and null for the others."""
    return texts.to_frame("text").select(pl.when(TEXT.str.contains(pattern)).then(TEXT)).to_series()


def tidied(texts: pl.Series) -> pl.Series:
    """Return texts in plain digits and spaces; null if too long to parse, or raised, as in 10²."""
    fit = (TEXT.str.len_bytes() <= LONGEST_PARSED) & ~TEXT.str.contains(r"(?:^|\P{L})\p{No}")
    plain = normalized(TEXT, "NFKC").str.replace_all(ODD_SPACE, " ")
    return evaluate(evaluate(texts, pl.when(fit).then(TEXT)), plain)


def amend(done: pl.Series, texts: pl.Series, read: Read) -> pl.Series:
    """Fill the nulls of `done` by reading those texts in another, slower way."""
    left = done.is_null() & texts.is_not_null()
    return done.clone().scatter(left.arg_true(), read(texts.filter(left))) if left.any() else done


def by_distinct(texts: pl.Series, read: Read) -> pl.Series:
    """Apply `read` to each distinct text once. Null stays null."""
    number, distinct = encoded(texts)
    return read(distinct).extend_constant(None, 1).gather(number)


def one_by_one(read: Callable[[str], str | None]) -> Read:
    """Turn a function of one text into one of a series, which reads each distinct text once."""
    return lambda texts: by_distinct(
        texts, lambda distinct: pl.Series([read(text) for text in distinct], dtype=pl.String)
    )


def paired(answers: pl.Series, truths: pl.Series) -> tuple[pl.Series, Ints, Ints]:
    """Return the distinct answers and truths, and where each pair stands among them."""
    number, values = encoded(
        pl.concat(side.cast(pl.String).alias("") for side in (answers, truths))
    )
    return values.extend_constant(None, 1), number[: len(answers)], number[len(answers) :]


def same(keys: pl.Series, left: Ints, right: Ints) -> Bools:
    """Mark the pairs whose keys are equal and not null."""
    number, distinct = encoded(keys)
    equal: Bools = (number[left] == number[right]) & (number[left] < len(distinct))
    return equal


def or_identical(credit: Floats, values: pl.Series, left: Ints, right: Ints) -> Floats:
    """Clip credit to 0..1. Where it is NaN, give 1 to equal texts and 0 to others."""
    unknown = np.isnan(credit)
    if unknown.any():
        credit[unknown] = same(evaluate(values, fold(TEXT)), left[unknown], right[unknown])
    return credit.clip(0, 1)
