import random
from fractions import Fraction
from math import comb

import pytest

from pybridge.bounds import fewest_errors
from pybridge.construction import construct
from pybridge.errors import InvalidInput
from pybridge.layer.formula import evaluate, written_degree
from pybridge.layer.reader import parse_layer
from pybridge.layer.writer import layer_text
from pybridge.limits import MAX_HEADS
from pybridge.verdict import ExitCode


def output(layer, index):
    """Definition 3, directly and exactly. A pole raises."""
    bits = [index >> i & 1 for i in range(layer.n)]
    z = [Fraction(0)] * layer.d
    for head in layer.heads:
        weights = [head.weights[i][bits[-1]][b] for i, b in enumerate(bits)]
        for k in range(layer.d):
            z[k] += sum(w * head.values[i][bits[i]][k] for i, w in enumerate(weights)) / sum(weights)
    above, below = (evaluate(f, z.__getitem__, Fraction) for f in vars(layer.post).values())
    return above / below


def is_wrong(layer, index):
    return (output(layer, index) > 0) != layer.target.label(layer.n, index)


def wrong_count(layer):
    return sum(is_wrong(layer, index) for index in range(2**layer.n))


def wrong_count_by_levels(layer):
    m = layer.n - 1
    for head in layer.heads:
        assert len(set(head.weights[:m])) == len(set(head.values[:m])) == 1
    return sum(comb(m, s) * is_wrong(layer, a << m | 2**s - 1) for s in range(m + 1) for a in (0, 1))


def built(n, heads, degree, target="parity", polynomial=False):
    """The layer as its file reads back, having checked its shape."""
    result = construct(n, heads, degree, target, polynomial=polynomial)
    layer = parse_layer(layer_text(result.layer))
    assert (layer.n, layer.h, layer.residual) == (n, min(max(heads, 1), MAX_HEADS), None)
    assert written_degree(layer.post.numerator) <= degree
    assert written_degree(layer.post.denominator) <= (0 if polynomial else degree)
    return layer, result.wrong_count


@pytest.mark.parametrize(
    ("n", "heads", "degree", "errors"),
    [
        (4, 1, 1, 2),
        (8, 1, 1, 58),
        (8, 2, 1, 16),
        (8, 1, 2, 16),
        (9, 2, 1, 32),
        (12, 2, 1, 464),
        (20, 1, 2, 188_368),
    ],
)
def test_the_layer_is_wrong_on_exactly_the_fewest_inputs(n, heads, degree, errors):
    layer, claimed = built(n, heads, degree)
    assert claimed == wrong_count_by_levels(layer) == errors
    assert n > 9 or wrong_count(layer) == errors


@pytest.mark.parametrize("polynomial", [False, True])
def test_every_small_shape_reaches_its_bound(polynomial):
    for n in range(1, 7):
        for heads in range(4):
            for degree in range(4):
                layer, claimed = built(n, heads, degree, polynomial=polynomial)
                assert claimed == wrong_count(layer) == fewest_errors(n, heads, degree, polynomial=polynomial)


@pytest.mark.parametrize(
    "question", [(65, 4, 8), (40, 1, 1, "majority"), (9, 100, 100, "and"), (9, 2, 1, "or")]
)
def test_named_targets_keep_their_positions_interchangeable(question):
    layer, claimed = built(*question)
    assert claimed == wrong_count_by_levels(layer) == 0


def test_each_table_gets_a_right_layer_or_a_reason():
    rng, codes = random.Random(4), set()
    for _ in range(60):
        n, heads, degree, polynomial = (
            rng.randint(2, 5),
            rng.randint(1, 3),
            rng.randint(1, 2),
            rng.random() < 0.5,
        )
        target = "table:" + "".join(rng.choice("01") for _ in range(2**n))
        result = construct(n, heads, degree, target, polynomial=polynomial)
        codes.add(result.exit_code)
        if result.layer is not None:
            layer, claimed = built(n, heads, degree, target, polynomial)
            assert wrong_count(layer) == claimed
    assert {ExitCode.OK, ExitCode.REFUTED} <= codes


@pytest.mark.parametrize("other", [lambda x: x & 1, lambda x: (x ^ x >> 2) & 1])
@pytest.mark.parametrize("shape", [(3, 1), (2, 2), (1, 3), (5, 1)])
def test_a_symmetric_slice_is_exact_beside_one_that_is_not(shape, other):
    target = "table:" + "".join(str(x.bit_count() % 2 if x >= 32 else other(x)) for x in range(64))
    assert wrong_count(built(6, *shape, target)[0]) == 0


@pytest.mark.parametrize(
    ("question", "message"),
    [
        ((1025, 64, 8), "limited to 1,024 bits"),
        ((300, 1, 150), "no file can hold"),
        ((300, 100, 1), "64 heads"),
    ],
)
def test_a_layer_past_the_limits_of_a_file_is_refused(question, message):
    with pytest.raises(InvalidInput, match=message):
        construct(*question)
