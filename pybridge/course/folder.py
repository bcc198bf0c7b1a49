"""A student's folder: their copies of the exercises, whose instances those are, and their progress."""

import os
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path

from pybridge.course.answers import read_answer
from pybridge.course.catalogue import exercises
from pybridge.course.exercise import Exercise
from pybridge.course.instances import Variant
from pybridge.course.progress import BACKUPS, SavedProgress, digest
from pybridge.course.records import Damaged, keep_copy, read_record, write_record
from pybridge.errors import InvalidInput
from pybridge.files import write_atomically
from pybridge.layer.spelling import quoted
from pybridge.lean.places import source_root
from pybridge.options import Progress, silent

MARKER = "course.json"
DEFAULT_FOLDER = "course"


class Status(StrEnum):
    NEW = "new"
    STARTED = "started"
    PASSED = "passed"
    EDITED = "edited"
    """It passed once, and has been changed since."""

    MISSING = "missing"


@dataclass(frozen=True)
class Folder:
    root: Path
    variant: Variant | None
    progress: SavedProgress

    @property
    def exercises(self) -> tuple[Exercise, ...]:
        return exercises(self.variant)

    def file(self, exercise: Exercise) -> Path:
        return self.root / exercise.path

    def _status(self, exercise: Exercise, passed: str | None) -> Status:
        try:
            text = read_answer(self.file(exercise))
        except InvalidInput:
            return Status.STARTED if self.file(exercise).exists() else Status.MISSING
        if digest(text) == passed:
            return Status.PASSED
        if text == exercise.blank:
            return Status.NEW
        return Status.EDITED if passed else Status.STARTED

    def statuses(self) -> dict[Exercise, Status]:
        entries = self.progress.entries()
        return {e: self._status(e, entries.get(e.name, {}).get("passed")) for e in self.exercises}

    def unfinished(self, after: Exercise | None = None) -> Exercise | None:
        """The first exercise that has not passed, going round from the one after `after`."""
        statuses = self.statuses()
        order = list(statuses)
        start = order.index(after) + 1 if after else 0
        return next((e for e in order[start:] + order[:start] if statuses[e] != Status.PASSED), None)

    def current(self) -> Exercise | None:
        """The exercise that the student worked on last or, if that has passed, the next unfinished one."""
        statuses, entries = self.statuses(), self.progress.entries()
        present = [e for e, status in statuses.items() if status != Status.MISSING]
        touched = [e for e in present if statuses[e] != Status.NEW or e.name in entries]
        last = max(touched, key=lambda e: self.file(e).stat().st_mtime_ns, default=None)
        return last if last and statuses[last] != Status.PASSED else self.unfinished(last)

    def reset(self, exercise: Exercise) -> Path | None:
        """Put the blank back, and return where the student's work now is, if there was any."""
        file, copy = self.file(exercise), None
        if self.statuses()[exercise] not in (Status.NEW, Status.MISSING):
            copy = keep_copy(file, (self.root / BACKUPS / exercise.path).parent)
        write_atomically(file, exercise.blank)
        self.progress.restart(exercise.name)
        return copy


def recorded_variant(root: Path) -> Variant | None:
    """The variant that a folder was made for. Raises `InvalidInput`."""
    record = read_record(root / MARKER)
    seed, student = record.get("seed"), record.get("student")
    if seed is None and student is None:
        return None
    if not isinstance(seed, str) or not isinstance(student, str):
        raise Damaged("its seed and its student must both be text", str(root / MARKER))
    return Variant(seed, student)


def same_variant(first: Variant | None, second: Variant | None) -> bool:
    return (first and first.key()) == (second and second.key())


def describe_variant(variant: Variant | None) -> str:
    return (
        f"the seed {quoted(variant.seed)} and the student {quoted(variant.student)}" if variant else "no seed"
    )


def find_folder() -> Path | None:
    """The course folder that the working directory is in, or else `course` inside it."""
    here = Path.cwd()
    return next((p for p in (here, *here.parents, here / DEFAULT_FOLDER) if os.path.isfile(p / MARKER)), None)  # noqa: PTH113


def open_folder(root: str | os.PathLike[str] | None = None, notify: Progress = silent) -> Folder:
    """An existing folder, by default the one that `find_folder` gives. Raises `InvalidInput`."""
    found = find_folder() if root is None else Path(root)
    if found is None or not (found / MARKER).is_file():
        advice = "`pybridge learn start DIR` makes one, and --dir DIR names one"
        raise InvalidInput(f"there is no course folder here; {advice}", os.fspath(root or ""))
    try:
        return Folder(found, recorded_variant(found), SavedProgress(found, notify))
    except Damaged as damage:
        advice = "`pybridge learn start` on this folder, with the flags that you first gave it, mends that"
        raise InvalidInput(f"{damage.cause}; {advice} and keeps your work", damage.place) from None


def _variant_to_keep(root: Path, asked: Variant | None) -> Variant | None:
    if not (root / MARKER).exists():
        if any((root / f"lakefile.{kind}").exists() for kind in ("lean", "toml")) and not any(
            (root / exercise.path).exists() for exercise in exercises()
        ):
            raise InvalidInput("it holds another Lake project; choose a new folder", str(root))
        return asked
    try:
        recorded = recorded_variant(root)
    except Damaged:
        keep_copy(root / MARKER, root / BACKUPS)
        (root / MARKER).unlink()
        return asked
    if asked and not same_variant(asked, recorded):
        raise InvalidInput(f"it was made with {describe_variant(recorded)}; choose a new folder", str(root))
    return recorded


def start_folder(
    root: str | os.PathLike[str], variant: Variant | None = None, notify: Progress = silent
) -> Folder:
    """Make a folder, or add what an existing one lacks. No file of the student's is replaced."""
    root = Path(root)
    variant = _variant_to_keep(root, variant)
    if not (root / MARKER).exists():
        write_record(root / MARKER, asdict(variant) if variant else {})
    files = {
        "README.md": (source_root() / "exercises" / "START.md").read_text("utf-8"),
        ".gitignore": ".lake/\n",
    }
    for exercise in exercises(variant):
        files |= {exercise.path: exercise.blank, **exercise.files}
    for place, text in files.items():
        if not os.path.lexists(root / place):
            write_atomically(root / place, text)
    return Folder(root, variant, SavedProgress(root, notify))
