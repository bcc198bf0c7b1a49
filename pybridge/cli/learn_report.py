"""What `learn` shows a student."""

import os
import shutil
import textwrap
from collections.abc import Mapping
from pathlib import Path

from pybridge.course import LESSONS, Exercise
from pybridge.course.folder import Folder, Status
from pybridge.judge import Judgement
from pybridge.lean.compiler import Message

_MESSAGES = 8
_MESSAGE_LINES = 30
_LINE_CHARACTERS = 300


def shown(path: Path) -> str:
    """A path from the working directory, if that is the shorter way to write it."""
    return min(os.path.relpath(path), str(path.absolute()), key=len)


def heading(exercise: Exercise) -> str:
    return f"{exercise.number} {exercise.title}"


def pointer(folder: Folder, exercise: Exercise | None) -> str:
    if exercise is None:
        return f"All {len(folder.exercises)} exercises have passed. Well done."
    return f"Next: {heading(exercise)}, in {shown(folder.file(exercise))}"


def tally(statuses: Mapping[Exercise, Status]) -> str:
    return f"{list(statuses.values()).count(Status.PASSED)} of {len(statuses)} passed"


def listing(statuses: Mapping[Exercise, Status | None]) -> list[str]:
    lines: list[str] = []
    for exercise, status in statuses.items():
        if exercise.position == 1 or not lines:
            lines.append(f"Lesson {exercise.lesson}. {LESSONS[exercise.lesson]}")
        state = "" if status is None else f"{'' if status == Status.NEW else status:8}"
        lines.append(f"  {exercise.number:5}{state}{exercise.name:20}{exercise.title}")
    return lines


def hints(folder: Folder, exercise: Exercise) -> list[str]:
    """The hints that the student has had, and one more."""
    total = len(exercise.hints)
    count = folder.progress.take_hint(exercise.name, total)
    width = min(shutil.get_terminal_size((110, 24)).columns, 110)
    lines = [
        textwrap.fill(f"Hint {number} of {total}: {hint}", width, subsequent_indent="  ")
        for number, hint in enumerate(exercise.hints[:count], start=1)
    ]
    if count == total:
        lines.append(f"That is the last hint. `pybridge learn solution {exercise.number}` prints a solution.")
    return lines


def _plain(text: str) -> str:
    """A message without the pages of their own state that `grind` and `decide` print after the goal."""
    failure, stuck, _ = text.partition("\nbecause its `Decidable` instance")
    if stuck:  # `decide +kernel` says this of a false statement about fractions, too.
        return f"{failure}\nEither this is false, or it has fractions and needs `decide +kernel`."
    return text.partition("\n[grind] ")[0]


def _message(file: str, message: Message) -> str:
    lines = _plain(message.text).rstrip().splitlines() or [""]
    if len(lines) > _MESSAGE_LINES:
        lines = [*lines[: _MESSAGE_LINES // 2], "…", *lines[-_MESSAGE_LINES // 2 :]]
    lines = [line if len(line) <= _LINE_CHARACTERS else f"{line[:_LINE_CHARACTERS]}…" for line in lines]
    place = f"{file}:{message.line}:{message.column}: {message.severity.replace('information', 'info')}:"
    return f"{place} {lines[0]}" if len(lines) == 1 else "\n  ".join([place, *lines])


def verdict(exercise: Exercise, judgement: Judgement) -> str:
    if judgement.accepted:
        return f"{heading(exercise)}: passed"
    if judgement.undecided:
        return f"{heading(exercise)}: undecided: {judgement.message}"
    if errors := [message.line for message in judgement.messages if message.severity == "error"]:
        reason = f"Lean finds an error at line {errors[0]}"
    elif gaps := [
        message.line for message in judgement.messages if "declaration uses `sorry`" in message.text
    ]:
        reason = f"the declaration at line {gaps[0]} still has a `sorry`"
    else:
        reason = judgement.message
    return f"{heading(exercise)}: not yet: {reason}"


def report(folder: Folder, exercise: Exercise, judgement: Judgement) -> list[str]:
    """Lean's messages at the student's own lines, and the verdict. Errors are the last to be left out."""
    kept = sorted(judgement.messages, key=lambda message: message.severity != "error")[:_MESSAGES]
    file = shown(folder.file(exercise))
    lines = [_message(file, message) for message in sorted(kept, key=lambda m: (m.line, m.column))]
    if left_out := len(judgement.messages) - len(kept):
        lines.append(f"… and {left_out:,} more messages")
    return [*lines, verdict(exercise, judgement)]
