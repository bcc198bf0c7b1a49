"""Checkpoints as people save them."""

import argparse

import pytest

from pybridge.errors import InvalidInput
from pybridge.importer import load_module

torch = pytest.importorskip("torch")
safetensors = pytest.importorskip("safetensors.torch")

SOURCE = """
from torch import nn

class Model(nn.Module):
    def __init__(self, width=3):
        super().__init__()
        self.embed = nn.Embedding(2, width)
        self.head = nn.Linear(width, 2, bias=False)
        self.head.weight = self.embed.weight
"""
WEIGHT = torch.arange(6.0).reshape(2, 3)
STATE = {"embed.weight": WEIGHT, "head.weight": WEIGHT}


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "tied.py").write_text(SOURCE)

    def saved_and_loaded(content, save=torch.save, **arguments):
        save(content, tmp_path / "weights")
        return load_module(f"{tmp_path}/tied.py:Model", tmp_path / "weights", arguments)

    return saved_and_loaded


@pytest.mark.parametrize(
    "content",
    [
        STATE,
        {"state_dict": STATE, "epoch": 3},
        {"model": STATE, "optimizer": {"state": {0: {"step": WEIGHT}}}, "args": argparse.Namespace(a=1)},
        {"best": STATE, "loss": torch.tensor(0.5)},
        {f"module._orig_mod.{name}": tensor for name, tensor in STATE.items()},
        {"state_dict": {f"model.{name}": tensor for name, tensor in STATE.items()}},
    ],
)
def test_wrappers(load, content):
    assert torch.equal(load(content).head.weight, WEIGHT)


def test_one_of_two_tied_weights_is_enough(load):
    assert torch.equal(load({"head.weight": WEIGHT}, safetensors.save_file).embed.weight, WEIGHT)


def test_float64_weights_are_not_rounded(load):
    precise = WEIGHT.double() / 7
    assert torch.equal(load({"head.weight": precise}).head.weight, precise)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"other": WEIGHT}, "missing: embed.weight, head.weight; not in the module: other"),
        ({"head.weight": WEIGHT.T}, r"\[3, 2\] in the file and \[2, 3\] in the module"),
        (torch.nn.Linear(1, 1), "pickled torch.nn.modules.linear.Linear"),
        ([1, 2], "no state dict"),
    ],
)
def test_refusals(load, content, cause):
    with pytest.raises(InvalidInput, match=cause):
        load(content)


def test_a_file_that_is_cut_off(load):
    with pytest.raises(InvalidInput, match="not a safetensors file"):
        load(safetensors.save({"head.weight": WEIGHT})[:-4], lambda data, path: path.write_bytes(data))
