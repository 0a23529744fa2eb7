"""Words, labels and codes."""

import numpy as np
import polars as pl

from graphtrust.evidence import Floats, Ints
from graphtrust.evidence.latest import fold, tidy
from graphtrust.values.base import TEXT, Learnt, ValueType, evaluate, paired, same

# Below this, words that look alike are seldom typing errors: male and female, Iran and Iraq.
LEAST_LIKENESS = 0.81


class Text(ValueType):
    """Kept as written, with spacing tidied."""

    name = "text"
    noun = "text"

    def parse(self, texts: pl.Series, learnt: Learnt, style: str | None = None) -> pl.Series:
        texts = evaluate(texts, tidy(TEXT))
        # A gap in a column of labels makes pandas write 1 as 1.0.
        return texts.str.replace(r"^(-?[0-9]+)\.0$", "${1}") if learnt.get("numbered") else texts

    def similarity(self, values: pl.Series, left: Ints, right: Ints) -> Floats:
        """1 − edits/length for what may be a typing error, else 0. Other digits are never one."""
        from rapidfuzz.distance import Levenshtein
        from rapidfuzz.process import cpdist

        folded = evaluate(values, fold(TEXT))
        # An edit to a short text leaves too little likeness, so it resembles only itself.
        is_long = (folded.str.len_chars() * (1 - LEAST_LIKENESS) >= 1).fill_null(False)
        likeness = same(folded.set(is_long, None), left, right).astype(np.float64)
        near = np.flatnonzero(is_long.to_numpy()[left] | is_long.to_numpy()[right])
        if len(near):
            near = near[same(folded.str.replace_all(r"\D+", ""), left[near], right[near])]
            words = folded.to_numpy()
            likeness[near] = cpdist(
                words[left[near]],
                words[right[near]],
                scorer=Levenshtein.normalized_similarity,
                score_cutoff=LEAST_LIKENESS,
                dtype=np.float64,
            )
        return likeness

    def accuracy(self, answers: pl.Series, truths: pl.Series) -> Floats:
        """1 if equal but for case and spacing, else 0."""
        values, left, right = paired(answers, truths)
        return same(evaluate(values, fold(TEXT)), left, right).astype(np.float64)
