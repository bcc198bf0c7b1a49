"""Grading a folder that has a folder for each student.

Only the text of each answer is taken from it. The statements come from this installation, and a student's
instances from the seed and the name of their folder.
"""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path, PurePath

from pybridge.course.answers import read_answer
from pybridge.course.catalogue import exercises, select_exercises
from pybridge.course.exercise import Exercise
from pybridge.course.folder import MARKER, describe_variant, recorded_variant, same_variant
from pybridge.course.instances import Variant
from pybridge.course.judging import judge_apart, prepare
from pybridge.course.progress import BACKUPS
from pybridge.errors import InvalidInput
from pybridge.judge import Judgement
from pybridge.layer.spelling import quoted
from pybridge.lean.workers import local_workers
from pybridge.limits import DEFAULT_ANSWER_SECONDS
from pybridge.options import Notice, Progress, RunOptions

_DEFAULT_OPTIONS = RunOptions(timeout=DEFAULT_ANSWER_SECONDS)


class Mark(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    BLANK = "blank"
    MISSING = "missing"
    UNREADABLE = "unreadable"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Grade:
    """One cell of the table."""

    student: str
    exercise: Exercise
    mark: Mark
    message: str


@dataclass(frozen=True)
class _Answer:
    student: str
    exercise: Exercise
    text: str


def _students(submissions: Path, notify: Progress) -> list[Path]:
    try:
        entries = sorted(p for p in submissions.iterdir() if not p.name.startswith((".", "__MACOSX")))
    except OSError as error:
        raise InvalidInput(f"cannot be read: {error.strerror}", str(submissions)) from None
    if (submissions / MARKER).exists():
        raise InvalidInput("this is one student's folder; name the folder that holds it", str(submissions))
    folders = [entry for entry in entries if entry.is_dir()]
    if not folders:
        raise InvalidInput("it holds no folder; each student needs one, named for them", str(submissions))
    for entry in entries:
        if entry not in folders and entry.suffix.lower() != ".csv":
            notify(Notice(f"{quoted(entry.name)} is not a folder, and is not graded"))
    return folders


def _lean_files(folder: Path) -> list[Path]:
    """Archives are unpacked at any depth, and files are handed in without their folders."""
    found: list[Path] = []
    for place, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".") and name != BACKUPS]
        found += (Path(place, name) for name in names if name.lower().endswith(".lean"))
    return found


def _read(folder: Path, files: list[Path], exercise: Exercise) -> _Answer | Grade:
    def settled(mark: Mark, message: str) -> Grade:
        return Grade(folder.name, exercise, mark, message)

    name = PurePath(exercise.path).name
    named = [file for file in files if file.name.lower() == name.lower()]
    if folder / exercise.path in named:
        named = [folder / exercise.path]
    if not named:
        return settled(Mark.MISSING, f"there is no file {name}")
    if not all(Path(os.path.realpath(file)).is_relative_to(folder.resolve()) for file in named):
        return settled(Mark.UNREADABLE, f"{name} is a link that leads out of the student's folder")
    try:
        texts = {read_answer(file) for file in named} - {exercise.blank}
    except InvalidInput as error:
        return settled(Mark.UNREADABLE, str(error))
    if len(texts) > 1:
        return settled(Mark.UNREADABLE, f"there are {len(texts)} different files named {name}")
    return _Answer(folder.name, exercise, texts.pop()) if texts else settled(Mark.BLANK, "it is unchanged")


def _warn_of_other_variant(folder: Path, variant: Variant | None, notify: Progress) -> None:
    """A forgotten --seed or a renamed folder would fail honest work in silence, so say so."""
    try:
        recorded = recorded_variant(folder) if (folder / MARKER).is_file() else variant
    except InvalidInput:
        return
    if not same_variant(recorded, variant):
        made, graded = describe_variant(recorded), describe_variant(variant)
        notify(Notice(f"the folder {quoted(folder.name)} was made with {made}, but is graded with {graded}"))


def _mark(judgement: Judgement) -> Mark:
    if judgement.accepted:
        return Mark.PASSED
    return Mark.UNDECIDED if judgement.undecided else Mark.FAILED


def _try_sandbox(sandbox: Sequence[str], options: RunOptions) -> None:
    first = exercises()[0]
    patient = replace(options, timeout=max(options.timeout, DEFAULT_ANSWER_SECONDS))
    judgement = judge_apart(first, first.solution, patient, sandbox=sandbox)
    if not judgement.accepted:
        raise InvalidInput(f"a correct answer does not pass inside it: {judgement.message}", "the sandbox")


def grade(
    submissions: str | os.PathLike[str],
    *,
    seed: str | None = None,
    only: Sequence[str] = (),
    sandbox: Sequence[str] = (),
    options: RunOptions = _DEFAULT_OPTIONS,
) -> Iterator[Grade]:
    """A grade for each student and exercise, in order. `only` names lessons or exercises.

    This runs the students' code, inside `sandbox` if that is given: a command that runs the words that follow
    it. Every file is read before any is run. Raises `InvalidInput` or `LeanUnavailable`, but not for a fault
    in a submission.
    """
    cells: list[_Answer | Grade] = []
    for folder in _students(Path(submissions), options.progress):
        variant = None if seed is None else Variant(seed, folder.name)
        _warn_of_other_variant(folder, variant, options.progress)
        chosen = select_exercises(only, exercises(variant)) if only else exercises(variant)
        files = _lean_files(folder)
        cells += (_read(folder, files, exercise) for exercise in chosen)

    # Equal answers to the same instance are judged once.
    distinct = list(dict.fromkeys((c.exercise, c.text) for c in cells if isinstance(c, _Answer)))
    if distinct:
        prepare((exercise for exercise, _ in distinct), options.progress)
        if sandbox:
            _try_sandbox(sandbox, options)
    workers = local_workers(options)
    each = replace(options, jobs=1)
    judgements = workers.map(
        lambda pair: judge_apart(*pair, each, sandbox=sandbox, cancelled=workers.stop.is_set), distinct
    )
    judged: dict[tuple[Exercise, str], Judgement] = {}
    try:
        for cell in cells:
            if isinstance(cell, Grade):
                yield cell
                continue
            key = cell.exercise, cell.text
            if key not in judged:
                options.progress(f"judging answer {len(judged) + 1:,} of {len(distinct):,}")
                judged[key] = next(judgements)
            yield Grade(cell.student, cell.exercise, _mark(judged[key]), judged[key].message)
    finally:
        judgements.close()
