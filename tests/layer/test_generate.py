from fractions import Fraction
from hashlib import sha256
from itertools import product

import pytest
import sympy

from pybridge.layer.formula import evaluate, parts
from pybridge.layer.generate import generate_layer
from pybridge.layer.model import SoftmaxHead, WeightedHead
from pybridge.layer.validate import validate_layer
from pybridge.layer.writer import layer_text

RING, *Z = sympy.ring("z1,z2", sympy.QQ)


@pytest.mark.parametrize(("exact", "digest"), [(False, "5d3a2a658d9037e0"), (True, "ef84749f9e207cbd")])
def test_a_seed_gives_the_same_file_everywhere(exact, digest):
    text = layer_text(generate_layer(seed=1, n=3, heads=2, dim=2, degree=2, exact=exact, index=5))
    assert sha256(text.encode()).hexdigest()[:16] == digest


def test_seeds_and_indices_give_different_layers():
    pairs = list(product((-1, 1, 11), (1, 11)))
    assert len({generate_layer(seed=s, n=2, heads=1, dim=1, degree=1, index=i) for s, i in pairs}) == 6


@pytest.mark.parametrize(("dim", "degree", "exact"), list(product((1, 2), range(4), (False, True))))
def test_the_shape_is_exact_and_no_head_sum_is_a_pole(dim, degree, exact):
    for index in range(20):
        layer = generate_layer(seed=3, n=1, heads=2, dim=dim, degree=degree, exact=exact, index=index)
        validate_layer(layer)
        assert (layer.n, layer.h, layer.d) == (1, 2, dim)
        assert all(isinstance(head, WeightedHead if exact else SoftmaxHead) for head in layer.heads)
        above, below = (evaluate(f, Z.__getitem__, RING) for f in vars(layer.post).values())
        assert max(sum(monomial) for part in above.cancel(below) for monomial in part) == degree
        # With n = 1 a head's output is a value itself: as far out as a head sum can be.
        for bit in (0, 1):
            z = [sum(head.values[0][bit][k] for head in layer.heads) for k in range(dim)]
            assert evaluate(layer.post.denominator, z.__getitem__, Fraction) >= 1


def test_zeros_and_negative_fractions_occur():
    (head,) = generate_layer(seed=0, n=8, heads=1, dim=2, degree=1, exact=True).heads
    values = [c for pair in head.values for vector in pair for c in vector]
    assert 0 in values
    assert any(c < 0 and c.denominator > 1 for c in values)


def test_the_largest_post_has_few_terms():
    assert len(parts(generate_layer(seed=0, n=1, heads=1, dim=1024, degree=64).post.numerator)) <= 12
