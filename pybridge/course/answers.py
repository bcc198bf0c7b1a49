"""Reading a student's file."""

import json
from pathlib import Path

from pybridge.errors import InvalidInput
from pybridge.limits import MAX_ANSWER_BYTES


def read_answer(path: Path) -> str:
    """The text of a file in UTF-8 or UTF-16, with plain line ends. Raises `InvalidInput`."""
    try:
        if not path.is_file():  # Reading a pipe would never end.
            raise InvalidInput("it is not a regular file" if path.exists() else "it is missing", str(path))
        with path.open("rb") as file:
            content = file.read(MAX_ANSWER_BYTES + 1)
        if len(content) > MAX_ANSWER_BYTES:
            raise InvalidInput(f"it is past the limit of {MAX_ANSWER_BYTES // 2**20} MB", str(path))
        return content.decode(json.detect_encoding(content)).encode().decode().replace("\r\n", "\n")
    except UnicodeError:
        raise InvalidInput("it is not text in UTF-8 or UTF-16", str(path)) from None
    except OSError as error:
        raise InvalidInput(f"cannot be read: {error.strerror}", str(path)) from None
