import json
from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import given

from pybridge.errors import InvalidInput
from pybridge.layer.formula import Number, Sum, Variable
from pybridge.layer.model import RationalPost
from pybridge.layer.reader import layer_from_json, parse_layer, read_layer
from pybridge.layer.target import Target
from pybridge.layer.writer import layer_text, write_layer
from tests.layer.samples import CLEAN, EXAMPLES, SEEDED, layers

LAYER = layer_from_json(CLEAN)


@SEEDED
@given(layers())
def test_a_layer_round_trips_even_through_a_tool_that_reads_floats(layer):
    text = layer_text(layer)
    assert parse_layer(text) == layer
    assert parse_layer(json.dumps(json.loads(text, parse_int=float))) == layer


def test_the_examples_round_trip(tmp_path):
    assert len(EXAMPLES) >= 14
    for layer in map(read_layer, EXAMPLES):
        assert read_layer(write_layer(layer, tmp_path / "new" / "layer.json")) == layer


def test_long_numbers_round_trip():
    layer = replace(LAYER, residual=((Fraction(-(7**11000), 2**60),), (Fraction(1, 10**10000),)))
    assert parse_layer(layer_text(layer)) == layer


def test_a_position_takes_one_line():
    assert '      "weights": [\n        [[1, 2], [3, 4]],\n        [[5, 6], [7, 0.125]]\n' in layer_text(
        LAYER
    )


@pytest.mark.parametrize(
    ("change", "place"),
    [
        ({"n": 3}, "heads[0].values"),
        ({"n": 2.0}, "n"),
        ({"heads": ()}, "heads"),
        ({"heads": ({},)}, "heads"),
        ({"residual": ((0.5,), (Fraction(1),))}, "residual[0][0]"),
        ({"residual": (Fraction(0), Fraction(1))}, "residual[0]"),
        ({"post": "z1"}, "post"),
        ({"post": RationalPost("z1")}, "post.numerator"),
        ({"post": RationalPost(Variable(1))}, "post.numerator"),
        ({"post": RationalPost(Sum(()))}, "post.numerator"),
        ({"post": RationalPost(Variable(0), Number(Fraction(-1)))}, "post.denominator"),
        ({"target": "parity"}, "target"),
        ({"target": Target("Parity")}, "target"),
        ({"target": Target("table", "01")}, "target.table"),
    ],
)
def test_a_layer_built_wrongly_is_refused_and_not_written(tmp_path, change, place):
    with pytest.raises(InvalidInput) as caught:
        write_layer(replace(LAYER, **change), tmp_path / "layer.json")
    assert caught.value.place == place
    assert not list(tmp_path.iterdir())
