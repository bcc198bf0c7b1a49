"""The manual's sandbox, with the real bubblewrap."""

import re
import shutil
import subprocess
import sys

import pytest

from pybridge.lean.toolchain import find_toolchain
from tests.conftest import ROOT
from tests.course.test_grading import FIRST, hand_in, marks


@pytest.fixture
def sandbox():
    """The page's command, with the additions that it names for a Lean and a Python that lie elsewhere."""
    trial = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"]
    if not shutil.which("bwrap") or subprocess.run(trial, capture_output=True).returncode:
        pytest.skip("needs bubblewrap, and a system that lets it make namespaces")
    (command,) = re.findall(r'--sandbox "([^"]*)"', (ROOT / "docs" / "teaching.md").read_text("utf-8"))
    lean = find_toolchain().root
    words = [word.replace("$G", str(ROOT)) for word in command.split()]
    for folder in ROOT, sys.prefix, sys.base_prefix, lean:
        words += ["--ro-bind", str(folder), str(folder)]
    return [*words, "--setenv", "PYBRIDGE_LEAN", str(lean)]


def test_an_answer_passes_in_the_sandbox_and_cannot_read_the_lecturers_files(tmp_path, sandbox):
    notes, submissions = tmp_path / "notes.txt", tmp_path / "class"
    notes.write_text("the lecturer's")
    hand_in(submissions, "ada", FIRST.path, FIRST.solution)
    hand_in(submissions, "reader", FIRST.path, f'{FIRST.solution}\n#eval IO.FS.readFile "{notes}"\n')
    assert marks(submissions, only=["1.1"]) == {"ada": "passed", "reader": "passed"}
    assert marks(submissions, only=["1.1"], sandbox=sandbox) == {"ada": "passed", "reader": "failed"}
