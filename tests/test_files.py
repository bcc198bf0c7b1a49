import os

import pytest

from pybridge.errors import InvalidInput
from pybridge.files import write_atomically


def test_a_link_is_followed_and_not_replaced(tmp_path):
    (tmp_path / "link").symlink_to("deep/target")
    write_atomically(tmp_path / "link", "é")
    assert (tmp_path / "link").is_symlink() and (tmp_path / "deep/target").read_bytes() == "é".encode()


def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with os.fdopen(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)) as reader:
        write_atomically(tmp_path / "pipe", "text")
        assert reader.read() == "text"


def test_a_folder_is_refused_and_nothing_is_left(tmp_path):
    with pytest.raises(InvalidInput, match="cannot be written: Is a directory"):
        write_atomically(tmp_path, "text")
    assert not list(tmp_path.iterdir())
