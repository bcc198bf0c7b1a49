import csv
import io
import os
from pathlib import PurePath

import pytest

from pybridge.course import Variant, exercises, find_exercise
from pybridge.course.folder import start_folder
from pybridge.course.grading import grade
from pybridge.course.table import grades_csv
from pybridge.errors import InvalidInput
from pybridge.options import RunOptions

FIRST = find_exercise("1.1")


def hand_in(root, student, place, content):
    file = root / student / place
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return file


def marks(root, **arguments):
    return {cell.student: cell.mark for cell in grade(root, **arguments)}


def test_a_copied_folder_fails_and_a_crash_costs_only_its_cell(tmp_path):
    head = find_exercise("head", exercises(Variant("7", "ada")))
    for student in ("ada", "copier"):
        start_folder(tmp_path / student, Variant("7", "ada"))
        hand_in(tmp_path, student, head.path, head.solution)
    hand_in(tmp_path, "a crash", head.path, "#eval (IO.Process.exit 9 : IO Unit)\n")
    hand_in(tmp_path, "garbled", head.path, head.solution[::-1])
    notices = []
    found = marks(tmp_path, seed="7", only=["head"], options=RunOptions(jobs=2, progress=notices.append))
    assert found == {"a crash": "undecided", "ada": "passed", "copier": "failed", "garbled": "failed"}
    assert [notice.split('"')[1] for notice in notices if "was made with" in notice] == ["copier"]


def test_a_file_that_never_ends_costs_only_its_cell(tmp_path):
    loop = "#eval show IO Unit from do while true do IO.sleep 100\n"
    hand_in(tmp_path, "ada", FIRST.path, loop)
    hand_in(tmp_path, "bob", FIRST.path, FIRST.blank)
    found = marks(tmp_path, only=["1.1"], options=RunOptions(timeout=3))
    assert found == {"ada": "undecided", "bob": "blank"}


def test_files_that_cannot_be_judged(tmp_path):
    name = PurePath(FIRST.path).name
    hand_in(tmp_path, "binary", FIRST.path, b"\x89PNG\xff\xfe")
    hand_in(tmp_path, "huge", FIRST.path, "-" * 2**21)
    blank = hand_in(tmp_path, "nested", f"unzipped/course/{FIRST.path}", FIRST.blank.encode("utf-16"))
    hand_in(tmp_path, "two", f"a/{name}", "one")
    hand_in(tmp_path, "two", f"b/{name}", "another")
    hand_in(tmp_path, "none", f"backups/{name}", FIRST.solution)
    hand_in(tmp_path, "link", "notes.txt", "").with_name(name).symlink_to(blank)
    os.mkfifo(hand_in(tmp_path, "pipe", "notes.txt", "").with_name(name))
    unreadable = dict.fromkeys(["binary", "huge", "two", "link", "pipe"], "unreadable")
    assert marks(tmp_path, only=["1.1"]) == {"nested": "blank", "none": "missing", **unreadable}


def test_names_stay_text(tmp_path):
    names = ["+1", "-2", "007", "1e5", "=cmd", "@x", "TRUE", 'a;=1,"b"', "sept 2", "zoë"]
    for name in names:
        (tmp_path / name).mkdir()
    header, *rows = csv.reader(io.StringIO(grades_csv(grade(tmp_path, only=["1.10", "1.1"]))))
    assert header == ["student", "passed", "1.1 compute", "1.10 xor"]
    assert rows == [[n if n[0] in "az" else f"'{n}", "0", "missing", "missing"] for n in names]


@pytest.mark.parametrize(
    ("sandbox", "cause"), [("false", "does not pass inside"), ("no-such-program", "be run")]
)
def test_a_broken_sandbox_fails_no_student(tmp_path, sandbox, cause):
    hand_in(tmp_path, "ada", FIRST.path, FIRST.solution)
    with pytest.raises(InvalidInput, match=cause):
        marks(tmp_path, sandbox=[sandbox])


def test_the_wrong_folder_is_refused(tmp_path):
    with pytest.raises(InvalidInput, match="holds no folder"):
        marks(tmp_path)
    start_folder(tmp_path)
    with pytest.raises(InvalidInput, match="one student's folder"):
        marks(tmp_path)
