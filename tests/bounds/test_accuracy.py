import json
from fractions import Fraction
from math import comb
from pathlib import Path

import pytest

from pybridge.bounds import Shape, best_accuracy, fewest_errors
from pybridge.errors import InvalidInput
from pybridge.layer.formula import written_degree
from pybridge.layer.model import RationalPost
from pybridge.layer.reader import read_layer

EXAMPLES = Path(__file__).parents[2] / "examples"


def published_count(m, k):
    if k >= m:
        return 0
    if (m - k) % 2:
        return sum(comb(m, i) for i in range((m - k - 1) // 2 + 1))
    return 2 * published_count(m - 1, k)


def test_the_count_is_twice_that_of_aspnes_beigel_furst_and_rudich():
    for n in range(1, 30):
        for heads in range(1, 16):
            assert fewest_errors(n, heads, 1) == 2 * published_count(n - 1, 2 * heads)
            assert fewest_errors(n, heads, 1, polynomial=True) == 2 * published_count(n - 1, heads)


@pytest.mark.parametrize("n", [1, 2, 7])
def test_a_constant_layer_is_right_on_half_of_the_inputs(n):
    assert best_accuracy(n, 0, 3) == best_accuracy(n, 3, 0) == Fraction(1, 2)


def test_no_trained_layer_beats_its_bound():
    compared = []
    for path in sorted(EXAMPLES.glob("trained/*/layer.json")):
        layer, expected = read_layer(path), json.loads(path.with_name("expected.json").read_text())
        if expected["target"] == "parity" and isinstance(layer.post, RationalPost):
            above, below = written_degree(layer.post.numerator), written_degree(layer.post.denominator)
            least = fewest_errors(layer.n, layer.h, max(above, below), polynomial=below == 0)
            assert expected["wrong_count"] >= least, path
            compared.append(path.parent.name)
    assert {"linear_parity4", "quadratic_parity6"} <= set(compared)


@pytest.mark.parametrize(
    ("numbers", "message"),
    [
        ((0, 1, 1), "n: must be at least 1"),
        ((10**9, 1, 1), "n: is past the limit"),
        ((4, -1, 1), "heads: must be at least 0"),
        ((4, 1, 1.5), "degree: expected a whole number"),
        ((4, True, 1), "heads: expected a whole number"),
    ],
)
def test_a_bad_shape_names_its_place(numbers, message):
    with pytest.raises(InvalidInput, match=message):
        Shape(*numbers)
