"""The tutorial, from training to a stored certificate."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from pybridge.cli.main import main

pytest.importorskip("torch")

TUTORIAL = Path(__file__).parents[1] / "examples" / "tutorial"


def test_from_training_to_a_certificate(tmp_path, capfd, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    weights, layer = tmp_path / "parity4.pt", tmp_path / "parity4.json"
    training = subprocess.run(
        [sys.executable, TUTORIAL / "train.py", weights], capture_output=True, text=True
    )
    assert training.stdout == "correct on 16 of 16 inputs\n"

    def run(*words):
        assert main([*map(str, words), "--json"]) == 0
        return json.loads(capfd.readouterr().out)

    run(
        "import",
        f"{TUTORIAL}/model.py:Model",
        "--weights",
        weights,
        "--n",
        4,
        "--target",
        "parity",
        "-o",
        layer,
    )
    certified = run("certify", layer, "--out", tmp_path / "certificates")
    assert certified["verdict"] == "proved"
    assert run("check", certified["certificate"], "--layer", layer, "--claim", "computes")["accepted"]
