"""Writing a file whole or not at all."""

import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from graphtrust.errors import UsageError


@contextmanager
def written_whole(path: Path, mode: int | None = None) -> Iterator[Path]:
    """Give the block a draft to write, which takes the place of `path` only if all goes well.

    Unless `mode` is given, the draft is open to no more people than the file that it replaces.
    """
    target = path.resolve()
    if (target.exists() and not target.is_file()) or not target.parent.is_dir():
        raise UsageError(f"Cannot write {path}: name a file in a folder that exists.")
    if mode is None:
        mode = stat.S_IMODE(target.stat().st_mode) | 0o600 if target.exists() else 0o666
    draft = target.with_name(f".draft-{secrets.token_hex(4)}{target.suffix}")
    try:
        draft.touch(mode)
        yield draft
        with draft.open("ab") as file:
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        if error.filename not in (None, str(draft)):
            raise
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error
    finally:
        draft.unlink(missing_ok=True)
