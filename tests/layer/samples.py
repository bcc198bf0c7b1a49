"""Layer documents for the tests of this package: a small one to alter, and random ones."""

import copy
import json
from fractions import Fraction
from pathlib import Path

from hypothesis import settings
from hypothesis import strategies as st

from pybridge.layer.formula import Negation, Number, Power, Product, Sum, Variable, written_degree
from pybridge.layer.model import Affine, Layer, RationalPost, ReluPost, SoftmaxHead, WeightedHead
from pybridge.layer.target import NAMES, Target

ROOT = Path(__file__).parents[2]
EXAMPLES = sorted(p for p in (ROOT / "examples").rglob("*.json") if '"heads"' in p.read_text()[:200])
SEEDED = settings(derandomize=True, deadline=None, max_examples=60, database=None)

CLEAN = {
    "format": 1,
    "n": 2,
    "heads": [
        {"weights": [[[1, 2], [3, 4]], [[5, 6], [7, "1/8"]]], "values": [[[0], [1]], [[2], [3]]]},
        {"query": [[1], [-1]], "keys": [[[0.1], [2]], [[0], [3]]], "values": [[[-0.5], [1]], [[1], [0]]]},
    ],
    "residual": [[0], [1]],
    "post": {"numerator": "-z1^2 + 3*z1 - 1/2", "denominator": "1 + z1^2"},
    "target": {"table": "0110"},
}
TEXT = json.dumps(CLEAN, indent=1)
GONE = object()


def altered(path, value):
    """`CLEAN` with a new value at a path such as "heads.1.keys", or without it if the value is `GONE`."""
    document = holder = copy.deepcopy(CLEAN)
    *steps, last = (int(step) if step.isdigit() else step for step in path.split("."))
    for step in steps:
        holder = holder[step]
    if value is GONE:
        del holder[last]
    else:
        holder[last] = value
    return document


def relu(*maps):
    return {"relu": [{"weight": weight, "bias": bias} for weight, bias in maps]}


NUMBERS = st.builds(
    Fraction,
    st.integers(-5, 5) | st.integers(-(10**30), 10**30),
    st.sampled_from([1, 2, 3, 10, 7000, 2**60, 2**61, 10**20]),
)


def formulas(d):
    leaves = st.builds(Number, NUMBERS.map(abs)) | st.builds(Variable, st.integers(0, d - 1))

    def branches(inner):
        several = st.lists(inner, min_size=2, max_size=3).map(tuple)
        powers = st.builds(Power, inner, st.integers(0, 3))
        return st.builds(Sum, several) | st.builds(Product, several) | st.builds(Negation, inner) | powers

    return st.recursive(leaves, branches, max_leaves=8).filter(lambda f: written_degree(f) <= 16)


@st.composite
def layers(draw):
    n, d, k, width = (draw(st.integers(1, 3)) for _ in range(4))

    def array(item, *shape):
        return st.tuples(*[array(item, *shape[1:])] * shape[0]) if shape else item

    def affine(rows, columns):
        return st.builds(Affine, array(NUMBERS, rows, columns), array(NUMBERS, rows))

    values = array(NUMBERS, n, 2, d)
    softmax = st.builds(SoftmaxHead, array(NUMBERS, 2, k), array(NUMBERS, n, 2, k), values)
    weighted = st.builds(WeightedHead, array(NUMBERS.map(lambda c: abs(c) + 1), n, 2, 2), values)
    maps = st.tuples(affine(1, d)) | st.tuples(affine(width, d), affine(1, width))
    tables = st.text("01", min_size=2**n, max_size=2**n).map(lambda table: Target("table", table))
    return Layer(
        n,
        tuple(draw(st.lists(softmax | weighted, min_size=1, max_size=2))),
        draw(st.builds(RationalPost, formulas(d), formulas(d)) | st.builds(ReluPost, maps)),
        draw(st.none() | array(NUMBERS, 2, d)),
        draw(st.none() | st.sampled_from(NAMES).map(Target) | tables),
    )
