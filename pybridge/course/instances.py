"""The numbers and layers that go into the exercises, some of them different for each student.

Grading makes an instance again, perhaps with a later release or another Python. So the numbers come from
SHA-256 and not from `random`, and a released exercise must keep drawing them in the same way.
"""

import hashlib
import json
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from typing import TypeAlias

from pybridge.goals.data import layer_definition
from pybridge.layer.model import Layer
from pybridge.layer.reader import layer_from_json, read_layer
from pybridge.layer.writer import layer_text
from pybridge.lean.places import source_root

Draw: TypeAlias = Callable[[int, int], int]
"""Gives the next number, from the first argument to the second, both included."""


@dataclass(frozen=True)
class Variant:
    """Whose instances these are. Letter case, and the way that accents are encoded, make no difference."""

    seed: str
    student: str

    def key(self) -> tuple[str, str]:
        return self.seed.strip(), unicodedata.normalize("NFC", self.student.strip().casefold())


@dataclass(frozen=True)
class Instance:
    values: Mapping[str, object] = field(default_factory=dict)
    """What stands for each `{{key}}` of the source."""

    files: Mapping[str, str] = field(default_factory=dict)
    """The layer files that go with the exercise, by their place in a student's folder."""


def _with_layer(name: str, layer: Layer, **values: object) -> Instance:
    return Instance({"layer": layer_definition(layer), **values}, {f"layers/{name}.json": layer_text(layer)})


def _head(draw: Draw) -> Instance:
    same, other, one, zero = draw(10, 49), draw(2, 9), draw(10, 40), draw(2, 9)
    answers = {"numerator": 2 * same * one - other * zero, "denominator": 2 * same + other}
    return Instance({"same": same, "other": other, "one": one, "zero": zero, **answers})


def _coefficients(draw: Draw) -> Instance:
    w00, w01, w10, w11 = (draw(1, 30) for _ in range(4))
    answers = {"c": w00 + 1, "c0": w01 - w00, "c1": w10 - w00, "c01": w11 - w10 - w01 + w00}
    return Instance({"w00": w00, "w01": w01, "w10": w10, "w11": w11, **answers})


def _alternating_sum(draw: Draw) -> Instance:
    return Instance({"a": draw(2, 99), "b": draw(2, 99), "c": draw(2, 99), "top": draw(100, 99_999)})


def _verify(draw: Draw) -> Instance:
    # Ranges that do not meet keep every coefficient of D, and so of N, away from zero.
    w00, w01, w10, w11 = draw(1, 9), draw(20, 39), draw(40, 59), draw(10, 19)
    value, other = draw(2, 9), draw(10, 19)
    head = {
        "weights": [[[w00, w01], [w10, w11]], [[1, 1], [1, 1]]],
        "values": [[[value], [value]], [[-other], [-other]]],
    }

    def polynomial(first: int, second: int) -> str:
        """`first` times the weight of the first position, plus `second`."""
        terms = {"x2": w10 - w00, "x2*x1": w11 - w10 - w01 + w00, "x1": w01 - w00}
        rest = (f"{'-' if c < 0 else '+'} {abs(first * c)}*{term}" for term, c in terms.items())
        return " ".join([str(first * w00 + second), *rest])

    layer = layer_from_json({"format": 1, "n": 2, "heads": [head], "post": {"numerator": "z1"}})
    return _with_layer("small", layer, numerator=polynomial(value, -other), denominator=polynomial(1, 1))


def _backdoor(draw: Draw) -> Instance:
    n = 12
    index = draw(1, 2**n - 1)
    head = {
        "weights": [[[1, 1], [1, 1]]] * n,
        "values": [[[b ^ (index >> i & 1), b] for b in (0, 1)] for i in range(n)],
    }
    post = {"numerator": "z1*z2 - 1/1000"}
    layer = layer_from_json({"format": 1, "n": n, "heads": [head], "post": post, "target": "or"})
    return _with_layer("backdoor", layer, index=index)


@cache
def _trained(name: str) -> Instance:
    return _with_layer(name, read_layer(source_root() / "examples" / "trained" / name / "layer.json"))


PERSONAL: Mapping[str, Callable[[Draw], Instance]] = {
    "head": _head,
    "coefficients": _coefficients,
    "alternating-sum": _alternating_sum,
    "verify": _verify,
    "backdoor": _backdoor,
}

_TRAINED = {"certify": "linear_parity4", "counterexample": "imperfect_parity10"}


def instance_of(name: str, variant: Variant | None) -> Instance:
    """The instance of the exercise with this name. With no variant, it is the one that everybody gets."""
    if name in _TRAINED:
        return _trained(_TRAINED[name])
    if name not in PERSONAL:
        return Instance()
    turns = count()

    def draw(least: int, most: int) -> int:
        digest = hashlib.sha256(json.dumps([variant and variant.key(), name, next(turns)]).encode()).digest()
        return least + int.from_bytes(digest) % (most - least + 1)

    return PERSONAL[name](draw)
