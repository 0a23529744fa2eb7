"""Writing a user's file whole or not at all."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from graphtrust.errors import UsageError


@contextmanager
def written_whole(path: Path) -> Iterator[Path]:
    """Give the block a draft to write, which takes the place of `path` only if all goes well."""
    if path.is_dir() or not path.parent.is_dir():
        raise UsageError(f"Cannot write {path}: name a file in a folder that exists.")
    draft = path.with_name(f".draft-{secrets.token_hex(4)}-{path.name}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
