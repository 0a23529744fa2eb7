"""One module per value type: parsing, canonical form, similarity and accuracy."""

from graphtrust.errors import UsageError
from graphtrust.values.base import ValueType
from graphtrust.values.date import Date
from graphtrust.values.names import Names
from graphtrust.values.number import Number
from graphtrust.values.text import Text
from graphtrust.values.time import Time

__all__ = ["VALUE_TYPES", "ValueType", "value_type"]

VALUE_TYPES = {kind.name: kind for kind in (Text(), Number(), Date(), Time(), Names())}


def value_type(name: str) -> ValueType:
    """Return the type called text, number, date, time or names."""
    if name not in VALUE_TYPES:
        raise UsageError(f"There is no type {name!r}. The types are: {', '.join(VALUE_TYPES)}.")
    return VALUE_TYPES[name]
