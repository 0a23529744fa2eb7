"""Finding the people in a text, however their names are ordered, joined or run together.

A text is cut at its sure separators. Each piece is then cut into people in the cheapest way: a
word costs more as a surname the more often it is a given name in the attribute's other values,
and the other way round.
"""

import html
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from graphtrust.values.base import Learnt

if TYPE_CHECKING:
    from nameparser import Lexicon

Leanings = Mapping[str, float]  # a word's log odds of being a surname

MOST_WORDS_LEARNT = 20_000
LONGEST_NAME = 5  # words, a surname's particles aside

# Costs, on the scale of log odds.
PERSON = 1.0
LONE_WORD = 1.5
UNMARKED_INVERSION = 2.5  # Knuth Donald
UNMARKED_BOUNDARY = 1.5  # between two people
FURTHER_WORD = 1.0  # a middle name in full, or a second surname
INITIAL = 8.0

_REMARK = re.compile(
    r"\([^()]*(?:\)|$)|\[[^\[\]]*\]|\bet\.? al\b\.?|\band others\b|\bu\. ?a\.|\bph\.? ?d\b"
    r"|\s-\s[^-]{0,60}\bseries\b|<(?:br|li|p) ?/?>"
    r"|\b(?:(?:edited|translated|illustrated|foreword|written) )?by\b"
    r"|\b(?:joint )?(?:authors?|editors?|eds|edt|translator|illustrator|contributor)\b\.?",
    re.IGNORECASE,
)
_SEPARATOR = re.compile(r"[;/|&+\n:、]|\b(?:and|with|und)\s", re.IGNORECASE)
_TAG_OR_ADDRESS = re.compile(r"<[^<>]*>")
_DASH_FOR_COMMA = re.compile(r"(?<=\w)- ")
_WORD = re.compile(r",|[^\W\d_]+(?:(?:['’]|\.?-)[^\W\d_]+)*")
_RUN_TOGETHER = re.compile(r"(?<=[a-z]{2})(?<!Mac)(?<!Van)(?<!Del)(?<!Fitz)(?=[A-Z][a-z'])")


class Word(NamedTuple):
    text: str  # with the particles before it, as in "van Essen"
    key: str
    comma: bool = False  # one follows
    suffix: str = ""  # Jr. or III follows


@lru_cache(maxsize=1 << 16)
def key(word: str) -> str:
    """Return a word's letters, without case or accents."""
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", word.casefold())))


def learn_words(texts: Iterable[str]) -> Learnt:
    """Count which words the plainly written names use as surnames, and which as given names."""
    surnames: Counter[str] = Counter()
    given: Counter[str] = Counter()
    for piece, count in Counter(piece for text in texts for piece in _pieces(text)).items():
        words = _words(piece, {})
        full = [word for word in words if len(word.key) > 1]
        commas = [word.comma for word in words[:-1]]
        if not any(commas) and len(full) in (1, 2) and len(words) > 1 and words[-1] in full:
            surname, weight = len(full) - 1, 1 if len(words) == 2 == len(full) else 2
        elif commas[:1] == [True] and sum(commas) == 1 and len(full) <= 2 and words[0] in full:
            surname, weight = 0, 2
        else:
            continue
        for at, word in enumerate(full):
            (surnames if at == surname else given)[word.key] += weight * count
    seen = surnames + given
    kept = sorted(seen, key=lambda word: (-seen[word], word))[:MOST_WORDS_LEARNT]
    return {"words": {word: [surnames[word], given[word]] for word in sorted(kept)}}


def people_finder(learnt: Learnt) -> Callable[[str], list[str]]:
    """Return what finds a text's distinct people, given names first, in their surnames' order."""
    counts = learnt.get("words", {})
    leaning = {word: math.log((last + 1) / (first + 1)) for word, (last, first) in counts.items()}

    @lru_cache(maxsize=1 << 17)  # people recur far more than whole lists do
    def people_in(piece: str) -> list[tuple[tuple[str, ...], str]]:
        return [
            ((person[-1].key, *(word.key for word in person[:-1])), _written(person))
            for person in _cheapest_people(_words(piece, leaning), leaning)
        ]

    return lambda text: _distinct([each for piece in _pieces(text) for each in people_in(piece)])


def _distinct(people: list[tuple[tuple[str, ...], str]]) -> list[str]:
    """Sort people by the keys of their names, and keep each one's first spelling."""
    found = dict(reversed(people))
    # Ann Cole beside Ann B. Cole is one person twice, and sorts just before her.
    names = sorted(found)
    return [
        found[name]
        for name, following in zip(names, [*names[1:], ()], strict=False)
        if len(name) == 1 or following[: len(name)] != name
    ]


def _written(person: list[Word]) -> str:
    name = " ".join(
        word.text + "." * (len(word.key) == 1 and word.text.isupper()) for word in person
    )
    return ", ".join([name, *(word.suffix for word in person if word.suffix)])


def _pieces(text: str) -> list[str]:
    """Cut a text at its sure separators."""
    text = unicodedata.normalize("NFKC", html.unescape(html.unescape(text)))
    text = _TAG_OR_ADDRESS.sub(" ", _REMARK.sub(" ; ", text))
    return _SEPARATOR.split(_DASH_FOR_COMMA.sub(", ", text))


def _parted(token: str, leaning: Leanings) -> list[str]:
    """Part a given name from a surname that has run into it, and initials from each other."""
    if token[1:].islower():
        return [token]
    if not token.isupper():
        return _RUN_TOGETHER.split(token)
    if key(token) not in leaning and len(token) < 40:
        for cut in range(len(token) - 2, 2, -1):
            if leaning.get(key(token[:cut]), 0) < 0 < leaning.get(key(token[cut:]), 0):
                return [token[:cut], token[cut:]]
    return [token]


def _words(piece: str, leaning: Leanings) -> list[Word]:
    """Drop titles, and attach commas, suffixes and particles to the words they belong with."""
    tokens = [part for token in _WORD.findall(piece) for part in _parted(token, leaning)]
    one_case = piece.isupper() or piece.islower()
    words: list[Word] = []
    particles: list[str] = []
    for token, following in zip(tokens, [*tokens[1:], ","], strict=False):
        kind = _kind(key(token))
        if token == ",":
            words[-1:] = [Word(word.text, word.key, True, word.suffix) for word in words[-1:]]
        elif kind == "suffix" and words:
            suffix = token.title() + "." if key(token) in ("jr", "sr") else token.upper()
            words[-1] = words[-1]._replace(suffix=suffix)
        elif kind == "particle" and following != ",":
            particles.append(token.lower() if one_case else token)
        elif kind == "title" or not key(token):
            continue
        elif not one_case and token.isupper() and len(token) == 2:  # JK Rowling
            words += [Word(letter, key(letter)) for letter in token if key(letter)]
        else:
            as_written = not (token.isupper() or token.islower()) or (
                kind == "particle" and not one_case
            )
            cased = token if as_written else token.title()
            if cased.startswith("Mc") and "a" <= cased[2:3] <= "z":
                cased = f"Mc{cased[2].upper()}{cased[3:]}"
            words.append(Word(" ".join([*particles, cased]), key(token)))
            particles = []
    return words


@cache
def _lexicon() -> "Lexicon":
    from nameparser import Lexicon

    return Lexicon.default()


@lru_cache(maxsize=1 << 16)
def _kind(word: str) -> str:
    """Say whether a word is a title, suffix or particle rather than a name."""
    if word in ("dr", "prof", "mr", "mrs", "ms", "sir"):
        return "title"
    readings = _lexicon().readings_of(word) if 1 < len(word) < 6 else ()
    if any(reading.kind == "generation" for reading in readings) and len(readings) == 1:
        return "suffix"
    is_particle = any(reading.category == "particle" for reading in readings)
    is_nickname = any(reading.kind == "familiar" for reading in readings)  # Al, Ben
    return "particle" if is_particle and not is_nickname else "name"


def _cheapest_people(words: list[Word], leaning: Leanings) -> list[list[Word]]:
    """Cut words into people, each with the surname last, by dynamic programming."""
    odds = [-INITIAL if len(word.key) == 1 else leaning.get(word.key, 0.0) for word in words]
    as_given = [math.log1p(math.exp(each)) for each in odds]
    as_surname = [cost - each for cost, each in zip(as_given, odds, strict=True)]

    def readings(start: int, end: int) -> Iterator[tuple[float, int]]:
        """Yield the cost of words[start:end] as one person, and where the given names begin."""
        commas = [at + 1 for at in range(start, end - 1) if words[at].comma]
        further = max(sum(len(word.key) > 1 for word in words[start:end]) - 2, 0)
        extra = FURTHER_WORD * further**2
        if end - start == 1:
            yield LONE_WORD + as_surname[start], start
        elif len(commas) == 1:
            cut = commas[0]
            yield extra + sum(as_surname[start:cut]) + sum(as_given[cut:end]), cut
        elif not commas:
            yield extra + sum(as_given[start : end - 1]) + as_surname[end - 1], start
            inverted = as_surname[start] + sum(as_given[start + 1 : end])
            yield extra + UNMARKED_INVERSION + inverted, start + 1

    best = [(0.0, 0, 0)]  # for each number of words: cost, last person's start, its given names'
    for end in range(1, len(words) + 1):
        marked = end == len(words) or words[end - 1].comma
        fixed = PERSON + (0 if marked else UNMARKED_BOUNDARY)
        best.append(
            min(
                (best[start][0] + fixed + cost, start, given)
                for start in range(max(end - LONGEST_NAME, 0), end)
                for cost, given in readings(start, end)
            )
        )
    found, end = [], len(words)
    while end:
        _, start, given = best[end]
        found.append(words[given:end] + words[start:given])
        end = start
    return found
