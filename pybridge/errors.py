"""The errors that a user can meet. Each has a message that stands by itself, and an exit code."""

from pybridge.verdict import ExitCode, Verdict


class PybridgeError(Exception):
    """Something that the user can act on. The command line prints it without a traceback."""

    exit_code = ExitCode.UNDECIDED
    verdict = Verdict.UNDECIDED


class InvalidInput(PybridgeError, ValueError):
    """An input that is malformed, unsupported or past a limit.

    >>> str(InvalidInput("expected 2 vectors, found 3", "heads[1].keys[3]"))
    'heads[1].keys[3]: expected 2 vectors, found 3'
    """

    exit_code = ExitCode.INVALID
    verdict = Verdict.INVALID

    def __init__(self, cause: str, place: str = "") -> None:
        super().__init__(cause, place)
        self.cause = cause
        self.place = place

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}" if self.place else self.cause


class Undecided(PybridgeError):
    """Time, memory, disk space or precision ran out. The message says which."""


class LeanUnavailable(PybridgeError):
    """The pinned Lean toolchain, or the built library, cannot be had."""

    exit_code = ExitCode.NO_LEAN
