"""Users' text on its way in and out."""

import re
import unicodedata

# C0 and C1 controls, and the marks that reverse the direction of text.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str, keep: str = "") -> str:
    """Spell out each control character, but for those in `keep`."""
    return _CONTROL.sub(lambda found: found[0] if found[0] in keep else ascii(found[0])[1:-1], text)


def name_of(given: object) -> str:
    """Spell a name as a load does: ids that were numbers in a frame are text in the graph."""
    return unicodedata.normalize("NFC", str(given)).replace("\xa0", " ").strip()
