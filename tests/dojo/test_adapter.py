"""lean-dojo is pinned, kept offline, and kept out of everything else."""

import re
import shutil
import socket
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest

from pybridge.cli.main import main
from pybridge.dojo import adapter
from pybridge.errors import InvalidInput

ROOT = Path(__file__).resolve().parents[2]


@pytest.mark.parametrize("words", [["export", "--out", "data"], ["prove", "1.1"], ["score"]])
def test_without_lean_dojo_the_command_names_the_extra(words, monkeypatch, capsys):
    def absent(name):
        raise metadata.PackageNotFoundError(name)

    monkeypatch.setattr(metadata, "distribution", absent)
    assert main(["dojo", *words]) == 2
    assert re.search(r"lean-dojo is not installed: .*'\.\[dojo\]'", capsys.readouterr().err)


def test_another_version_is_refused(tmp_path, monkeypatch, capsys):
    (tmp_path / "lean_dojo-4.21.0.dist-info").mkdir()
    (tmp_path / "lean_dojo-4.21.0.dist-info/METADATA").write_text("Name: lean-dojo\nVersion: 4.21.0\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert main(["dojo", "prove", "1.1"]) == 2
    assert "lean-dojo 4.21.0 is installed, and only 4.20.0 works" in capsys.readouterr().err


def test_the_extra_pins_the_adapted_version():
    assert f'"lean-dojo=={adapter.VERSION}' in (ROOT / "pyproject.toml").read_text()


def test_an_edited_package_is_refused(lean_dojo, tmp_path, monkeypatch):
    shutil.copytree(lean_dojo, tmp_path / "copy")
    (tmp_path / "copy/interaction/Lean4Repl.lean").write_text("-- another REPL")
    monkeypatch.setattr(adapter, "require_lean_dojo", lambda: tmp_path / "copy")
    with pytest.raises(InvalidInput, match=r"Lean4Repl\.lean: is not as lean-dojo 4\.20\.0 ships it"):
        adapter.lean_programs()


def test_no_token_or_setting_of_the_user_is_passed_on(tmp_path):
    names = ("GITHUB_ACCESS_TOKEN", "RAY_ADDRESS", "GIT_DIR", "HOME", "NUM_PROCS", "CACHE_DIR", "PATH")
    variables = adapter.environment(dict.fromkeys(names, "theirs"), tmp_path)
    assert [name for name, value in variables.items() if value == "theirs"] == ["PATH"]
    assert variables["NUM_PROCS"] == variables["DISABLE_REMOTE_CACHE"] == "1"


def test_once_loaded_it_has_read_no_dotenv_started_no_ray_and_cannot_connect(lean_dojo, tmp_path):
    (tmp_path / ".env").write_text("FROM_DOTENV=1\n")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        script = f"""
import os, socket
from pybridge.dojo import adapter
adapter._load()
import ray
print("FROM_DOTENV" in os.environ, ray.is_initialized())
socket.socket().connect({listener.getsockname()})
"""
        variables = adapter.environment({"PATH": str(Path(shutil.which("git")).parent)}, tmp_path)
        variables["PYTHONPATH"] = str(ROOT)
        run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=variables, capture_output=True)
    assert run.stdout.split() == [b"False", b"False"]
    assert b"lean-dojo runs offline, and was refused socket.connect" in run.stderr


def test_only_its_command_imports_the_package_and_only_the_adapter_imports_lean_dojo():
    def users(pattern):
        files = (ROOT / "pybridge").rglob("*.py")
        return {f.relative_to(ROOT).as_posix() for f in files if re.search(pattern, f.read_text("utf-8"))}

    assert users(r"(import |from |import_module\(.)lean_dojo") == {"pybridge/dojo/adapter.py"}
    outside = {name for name in users(r"pybridge(\.| import )dojo") if not name.startswith("pybridge/dojo/")}
    assert outside == {"pybridge/cli/dojo_command.py"}
