"""Verdicts, and the exit codes that go with them."""

from enum import IntEnum, StrEnum


class ExitCode(IntEnum):
    """What a command returns. With many inputs it returns the highest."""

    OK = 0
    REFUTED = 1
    INVALID = 2
    UNDECIDED = 3
    NO_LEAN = 4


class Verdict(StrEnum):
    """The outcome for one input. `PROVED` comes from Lean's kernel alone; `CHECKED` is Python's word."""

    PROVED = "proved"
    CHECKED = "checked"
    REFUTED = "refuted"
    INVALID = "invalid"
    UNDECIDED = "undecided"

    @property
    def exit_code(self) -> ExitCode:
        return ExitCode.OK if self in (Verdict.PROVED, Verdict.CHECKED) else ExitCode[self.name]
