import os
import stat

import pytest

from graphtrust import UsageError
from graphtrust.files import written_whole


def write(path, text):
    with written_whole(path) as draft:
        draft.write_text(text)


def test_a_private_file_stays_private(tmp_path):
    path = tmp_path / "private.csv"
    path.touch(0o600)
    write(path, "new")

    assert (path.read_text(), stat.S_IMODE(path.stat().st_mode)) == ("new", 0o600)


def test_a_link_is_written_through(tmp_path):
    link, target = tmp_path / "latest.csv", tmp_path / ("long" * 62 + ".csv")
    link.symlink_to(target)
    write(link, "new")

    assert link.is_symlink()
    assert target.read_text() == "new"


def test_only_a_plain_file_is_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe.csv")

    with pytest.raises(UsageError, match="name a file"):
        write(tmp_path / "pipe.csv", "new")
