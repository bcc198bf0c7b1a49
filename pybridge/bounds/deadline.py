"""The time that a question has left."""

import time

from pybridge.errors import Undecided


class Deadline:
    """A time limit that starts now."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._end = time.monotonic() + seconds

    def remaining(self) -> float:
        """The seconds left. Raises `Undecided` if there are none."""
        left = self._end - time.monotonic()
        if left <= 0:
            raise Undecided(f"time ran out after {self._seconds:g} s; --timeout raises the limit")
        return left
