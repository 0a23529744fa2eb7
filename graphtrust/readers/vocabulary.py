"""What an attribute's name says about its values."""

import re

_MONEY = "price cost amount total msrp rrp fee salary income revenue shipping tax"
_QUANTITY = (
    f"{_MONEY} weight mass height width length depth size volume area distance duration speed "
    "capacity power temperature population count quantity qty stock inventory pages age year "
    "employees percent"
)
_DATE = "date day released release launched published born died birthday dob founded expires expiry"
_CODE = (
    "id code zip zipcode postcode postal plz phone telephone tel mobile fax sku ean upc gtin isbn "
    "issn asin mpn barcode iban serial version number no nr label class category gate"
)
_PEOPLE = "author authors writers editors directors inventors composers"
_OTHER = (
    "name title brand manufacturer colour color material description address city country "
    "currency availability status email website unit rating"
)
_REMARK = (
    "text note notes comment comments remark remarks content url sentence prompt question title "
    "description name date majority consensus final"
)
_MEANINGS = {
    word: kind
    for kind, words in {
        "code": _CODE,
        "quantity": _QUANTITY,
        "people": _PEOPLE,
        "date": _DATE,
    }.items()
    for word in words.split()
}


def words_of(name: str) -> list[str]:
    """Return the words of "unitPrice (EUR)" or "part_no", without the part in brackets."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.split(r"(?<=.)[(\[]", name)[0])
    return re.findall(r"[^\W\d_]+", spaced.lower())


def meaning(name: str) -> str | None:
    """Return "code", "quantity", "people", "date" or "other" for a familiar name, else None."""
    words = words_of(name)
    if words[:2] in (["number", "of"], ["no", "of"]):
        return "quantity"
    # The last word decides: a "price code" is a code, and a "zip population" a quantity.
    for word in reversed(words):
        if word in _MEANINGS:
            return _MEANINGS[word]
    return "other" if set(words) & set(_OTHER.split()) else None


def is_money(name: str) -> bool:
    return bool(set(words_of(name)) & set(_MONEY.split()))


def is_remark(header: str) -> bool:
    """Tell a labelling sheet's column that describes the object, and is no provider's."""
    return bool(set(words_of(header)[-1:]) & set(_REMARK.split()))
