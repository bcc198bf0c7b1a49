"""The tutorial's commands, as its page has them, from training to a certificate and a counterexample."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pybridge.cli.main import main

pytest.importorskip("torch")

ROOT = Path(__file__).parents[1]


def test_the_tutorial(tmp_path, capfd, monkeypatch):
    shutil.copytree(ROOT / "examples" / "tutorial", tmp_path / "examples" / "tutorial")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    codes = []
    for line in re.findall(r"^\$ (.*)", (ROOT / "docs" / "tutorial.md").read_text("utf-8"), re.MULTILINE):
        program, *words = shlex.split(line)
        codes.append(subprocess.call([sys.executable, *words]) if program == "python" else main(words))
    out = capfd.readouterr().out
    assert codes == [0, 0, 0, 0, 0, 0, 1]
    for line in ("correct on 16 of 16", "parity4.json: proved", "lean: accepted", "early.json: refuted"):
        assert line in out
