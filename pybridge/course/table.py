"""Grades as CSV that a spreadsheet reads as it was meant."""

import csv
import io
import re
from collections.abc import Iterable

from pybridge.course.grading import Grade, Mark

_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_VALUE_IN_LETTERS = re.compile(rf"true|false|{_MONTH}[\W_]*\d[\d\W]*", re.IGNORECASE)


def as_text(name: str) -> str:
    """A name, with an apostrophe in front if a spreadsheet might take it for a formula, a number or a date.

    >>> print(*map(as_text, ["ada", "s1024", "=cmd", "+1", "007", "TRUE", "Mar-1", "'t Hooft"]))
    ada s1024 '=cmd '+1 '007 'TRUE 'Mar-1 ''t Hooft
    """
    return name if name[:1].isalpha() and not _VALUE_IN_LETTERS.fullmatch(name.strip()) else f"'{name}"


def grades_csv(grades: Iterable[Grade]) -> str:
    """A row for each student: their name, how many exercises passed, and a mark for each exercise."""
    rows: dict[str, dict[str, Mark]] = {}
    for grade in grades:
        # The name keeps a spreadsheet from reading 1.10 as 1.1.
        rows.setdefault(grade.student, {})[f"{grade.exercise.number} {grade.exercise.name}"] = grade.mark
    output = io.StringIO()
    # All text is quoted, so that a semicolon in a name starts no cell where that is the separator.
    writer = csv.writer(output, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")
    writer.writerow(["student", "passed", *next(iter(rows.values()), {})])
    for student, marks in rows.items():
        writer.writerow([as_text(student), list(marks.values()).count(Mark.PASSED), *marks.values()])
    return output.getvalue()
