"""Files and frames in, checked evidence out.

Reading has two phases, so that a bad file is refused before a server is touched: `read` finds each
source's rows, and `Reading.typed` reads their values as the data set's types.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from graphtrust.readers.reading import Reading, read, read_pairs, reread
    from graphtrust.readers.sources import Source

__all__ = ["Reading", "Source", "read", "read_pairs", "reread"]


def __getattr__(name: str) -> Any:
    # Imported late, so that `--help` can list the formats without polars.
    if name not in __all__:
        raise AttributeError(name)
    return getattr(
        import_module(f"{__name__}.{'sources' if name == 'Source' else 'reading'}"), name
    )
