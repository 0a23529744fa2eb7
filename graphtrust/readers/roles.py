"""The headers that people give to each role."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cache

from graphtrust.errors import InputError, UsageError
from graphtrust.readers.table import Table, listed

# The best header comes first. Each may also end in "id" or "name".
_TIME = "time timestamp datetime updated updatedat lastupdated modified createdat created asof"
_OBJECT = (
    "object item task question entity sku ean gtin upc isbn asin mpn partnumber partno productcode "
    "itemcode itemnumber itemno articlenumber product article example sample instance document doc "
    "image subject id key code flight book company city country name title model file filename url "
    "text sentence prompt"
)
_PROVIDER = (
    "provider source worker annotator judge labeler labeller coder supplier vendor rater grader "
    "assessor reviewer seller retailer merchant shop"
)
_VALUE = (
    "value label answer propertyvalue attributevalue response annotation judgment judgement claim"
)
_TRUTH = (
    "truth gold groundtruth goldlabel truelabel goldanswer correctanswer correct expected known"
)
_ATTRIBUTE = "attribute property field"
_SIGN = "sign weight trust rating value score"

HEADERS = {
    "claims": {
        "object": _OBJECT,
        "provider": f"{_PROVIDER} model user system expert store site website author editor feed",
        "value": f"{_VALUE} vote prediction verdict output choice {_TRUTH}",
        "attribute": _ATTRIBUTE,
        "group": "group topic",
        "time": f"{_TIME} date",
    },
    # Any other column of a catalogue is an attribute, so only the surest headers are roles.
    "catalogue": {
        "object": _OBJECT,
        "provider": _PROVIDER,
        "group": "group",
        "time": "time timestamp updated updatedat lastupdated asof",
    },
    "sheet": {"object": _OBJECT, "attribute": _ATTRIBUTE, "group": "group topic", "time": _TIME},
    "answers": {"object": _OBJECT, "value": f"value {_TRUTH} {_VALUE}", "attribute": _ATTRIBUTE},
    "ratings": {
        "rater": "rater reviewer buyer customer voter reader judge user from source",
        "contributor": "contributor ratee author seller writer vendor merchant rated to target",
        "rating": "rating stars score grade vote value",
        "item": "item reviewid product post article listing order transaction object",
        "time": f"{_TIME} date",
    },
    "items": {"item": "item", "contributor": "contributor"},
    "links": {
        "truster": "truster trustor from fromnode fromuser source src",
        "trustee": "trustee to tonode touser target dst destination",
        "sign": _SIGN,
        "time": f"{_TIME} date",
    },
}
HEADERS["pairs"] = {role: HEADERS["links"][role] for role in ("truster", "trustee")}
ROLES = list(dict.fromkeys(role for roles in HEADERS.values() for role in roles))

_PROVIDER_COLUMN = re.compile(rf"(?:{'|'.join(_PROVIDER.split())})s?\d+|(?:label|answer)\d+")

Roles = dict[str, list[str]]  # each role's headers; only an object has several


def plain(header: str) -> str:
    """Return a header without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", header).casefold())


@cache
def _ranks(words: str) -> dict[str, int]:
    first, *others = words.split()
    spellings = [first, f"{first}id", f"{first}name"]
    spellings += [word + end for word in others for end in ("id", "", "name")]
    return {word: rank for rank, word in enumerate(dict.fromkeys(spellings))}


@cache
def role_words() -> frozenset[str]:
    """Return every header that names a role, as `plain` spells it."""
    return frozenset(
        word for roles in HEADERS.values() for words in roles.values() for word in _ranks(words)
    )


def is_numbered_provider(header: str) -> bool:
    """Tell a header such as "Annotator 2"."""
    return bool(_PROVIDER_COLUMN.fullmatch(plain(header)))


def is_truth(header: str) -> bool:
    return plain(header) in _ranks(_TRUTH)


def check_roles(columns: Mapping[str, str]) -> None:
    for role in columns:
        if role not in ROLES:
            raise UsageError(f"There is no role {role!r}. The roles are: {', '.join(ROLES)}.")


def named(headers: Sequence[str], wanted: str) -> list[str] | None:
    """Return the headers that the user means by `wanted`, which may join several with "+"."""
    if wanted in headers:
        return [wanted]
    alike = {plain(header): header for header in reversed(headers)}
    for parts in (re.split(r"[+,]", wanted), [wanted]):
        if all(plain(part) and plain(part) in alike for part in parts):
            return [alike[plain(part)] for part in parts]
    return None


def assign(headers: Sequence[str], layout: str, columns: Mapping[str, str]) -> Roles:
    """Give each role of a layout the header that the user chose, or else its best free one.

    A role whose chosen header is blank goes without. So does one whose choice the table lacks,
    unless a usual header serves: one option may be meant for only some of the files.
    """
    chosen = {role: named(headers, wanted) for role, wanted in columns.items() if wanted}
    roles = {role: found for role, found in chosen.items() if found and role in HEADERS[layout]}
    taken = {header for found in roles.values() for header in found}
    spelt = {header: plain(header) for header in headers}
    for role, words in HEADERS[layout].items():
        ranks = _ranks(words)
        free = [header for header in headers if spelt[header] in ranks and header not in taken]
        if free and role not in roles and columns.get(role) != "":
            roles[role] = [min(free, key=lambda header: ranks[spelt[header]])]
            taken.update(roles[role])
    return roles


def require(table: Table, roles: Roles, needed: Iterable[str], also: str = "") -> None:
    """Refuse a table that lacks a role, and say which option would mend it."""
    if absent := [role for role in needed if role not in roles]:
        options = " ".join(f"--column {role}=HEADER" for role in absent)
        raise InputError(
            f"{table.source} has no {' or '.join(absent)} column; its columns are "
            f"{listed(table.headers)}. Say which with {options}{also}."
        )
