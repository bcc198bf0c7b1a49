"""`pybridge learn grade`: a folder of submissions to CSV."""

import argparse
import os
import shlex
import sys
from collections import Counter
from pathlib import Path

from pybridge.cli.common import announce, options_from, print_json
from pybridge.course.grading import Mark, grade
from pybridge.course.table import grades_csv
from pybridge.errors import InvalidInput
from pybridge.files import write_atomically
from pybridge.verdict import ExitCode

WARNING = (
    "Judging a Lean file RUNS ITS CODE, with your rights: a submission can read, change or send your files. "
    "Use --sandbox, or a machine that you can throw away. docs/teaching.md gives a command for --sandbox."
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = WARNING
    parser.add_argument("submissions", metavar="DIR", help="holds a folder for each student, named for them")
    parser.add_argument(
        "-o", "--out", dest="output", metavar="FILE", help="write the CSV here, not to stdout"
    )
    parser.add_argument("--seed", help="the seed that the students' folders were made with")
    parser.add_argument(
        "--only", nargs="+", default=[], metavar="EXERCISE", help="these lessons or exercises"
    )
    parser.add_argument(
        "--sandbox", default="", metavar="COMMAND", help="run each judgement under this command"
    )
    parser.add_argument(
        "--json", action="store_true", help="print each mark with its reason, as a JSON object"
    )


def _require_writable(output: Path) -> None:
    """Grading takes long, so a bad path is refused first."""
    folder = next(parent for parent in output.absolute().parents if parent.exists())
    if output.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InvalidInput("cannot be written", str(output))


def run(arguments: argparse.Namespace) -> int:
    if arguments.output is not None:
        _require_writable(Path(arguments.output))
    try:
        sandbox = shlex.split(arguments.sandbox)
    except ValueError as error:
        raise InvalidInput(str(error).lower(), "--sandbox") from None
    options, grades = options_from(arguments), []
    chosen = {"seed": arguments.seed, "only": arguments.only, "sandbox": sandbox}
    for cell in grade(arguments.submissions, **chosen, options=options):
        grades.append(cell)
        if arguments.json:
            names = {"student": cell.student, "exercise": cell.exercise.number, "name": cell.exercise.name}
            print_json(names | {"mark": cell.mark, "message": cell.message})
    announce.forget()
    table = grades_csv(grades)
    if arguments.output is not None:
        # Excel reads UTF-8 only after a byte-order mark.
        write_atomically(arguments.output, table if table.isascii() else f"\ufeff{table}")
    elif not arguments.json:
        print(table, end="")
    marks = Counter(cell.mark for cell in grades)
    counts = ", ".join(f"{marks[mark]} {mark}" for mark in Mark if marks[mark])
    students = len({cell.student for cell in grades})
    summary = f"{students} student{'s' * (students != 1)}: {counts}"
    if arguments.output is None or arguments.json:
        print(summary, file=sys.stderr)
    else:
        print(f"wrote {arguments.output}\n{summary}")
    return ExitCode.OK
