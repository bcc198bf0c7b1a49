"""Saved progress: which text of each exercise passed, and how many of its hints were shown.

    {"format": 1, "exercises": {"xor": {"passed": "<SHA-256 of the text>", "hints": 2}}}

It holds none of the student's work, and grading never reads it. What a later release adds to it is kept.
"""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pybridge.course.records import Damaged, keep_copy, read_record, write_record
from pybridge.files import write_error
from pybridge.lean.places import locked
from pybridge.lean.process import never
from pybridge.options import Notice, Progress, silent

FILE = "progress.json"
BACKUPS = "backups"


def digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def _well_formed(entry: object) -> bool:
    if not isinstance(entry, dict):
        return False
    hints = entry.get("hints", 0)
    return isinstance(entry.get("passed", ""), str) and type(hints) is int and hints >= 0


@dataclass(frozen=True)
class SavedProgress:
    root: Path
    notify: Progress = silent

    def _read(self) -> dict[str, Any]:
        path = self.root / FILE
        record = read_record(path) if path.exists() else {"exercises": {}}
        entries = record.get("exercises")
        if not isinstance(entries, dict) or not all(map(_well_formed, entries.values())):
            raise Damaged("its entries are malformed", str(path))
        return record

    @contextmanager
    def _changing(self) -> Iterator[dict[str, dict[str, Any]]]:
        """The entries, to be saved afterwards. A damaged file is put aside, and a new one begun."""
        try:
            with locked(self.root / ".lake" / "progress.lock", "saving progress", self.notify, never):
                try:
                    record = self._read()
                except Damaged as damage:
                    copy = keep_copy(self.root / FILE, self.root / BACKUPS)
                    advice = "Your files are untouched: `pybridge learn check --all` finds what has passed"
                    self.notify(Notice(f"{damage}, so it was moved to {copy}. {advice}"))
                    record = {"exercises": {}}
                yield record["exercises"]
                write_record(self.root / FILE, record)
        except OSError as error:
            raise write_error(self.root / FILE, error) from None

    def entries(self) -> dict[str, dict[str, Any]]:
        """Each exercise's entry, by its name."""
        try:
            found: dict[str, dict[str, Any]] = self._read()["exercises"]
        except Damaged:
            with self._changing() as found:
                pass
        return found

    def record(self, name: str, text: str, *, passed: bool) -> None:
        """Note a verdict. A pass of another text is kept, so that undoing an edit restores it."""
        with self._changing() as entries:
            if passed:
                entries.setdefault(name, {})["passed"] = digest(text)
            elif entries.get(name, {}).get("passed") == digest(text):
                del entries[name]["passed"]

    def take_hint(self, name: str, available: int) -> int:
        """Count one more hint as shown, if there is one, and return how many now are."""
        with self._changing() as entries:
            entry = entries.setdefault(name, {})
            shown: int = min(entry.get("hints", 0) + 1, available)
            entry["hints"] = shown
        return shown

    def restart(self, name: str) -> None:
        with self._changing() as entries:
            entries[name] = {}
