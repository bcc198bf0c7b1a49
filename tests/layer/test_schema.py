import json
from importlib.resources import files

import pytest
from hypothesis import given
from jsonschema import Draft202012Validator

from pybridge.errors import InvalidInput
from pybridge.layer.reader import layer_from_json
from pybridge.layer.writer import layer_text
from pybridge.limits import MAX_BITS, MAX_DIMENSION, MAX_HEADS
from tests.layer.samples import CLEAN, EXAMPLES, GONE, SEEDED, altered, layers, relu

SCHEMA = json.loads((files("pybridge.layer") / "layer.schema.json").read_text())
VALIDATOR = Draft202012Validator(SCHEMA)


def reads(document):
    try:
        layer_from_json(document)
    except InvalidInput:
        return False
    return True


def paths(value, prefix=""):
    items = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, item in items:
        yield f"{prefix}{key}"
        yield from paths(item, f"{prefix}{key}.")


def test_it_is_a_schema_with_the_readers_limits():
    Draft202012Validator.check_schema(SCHEMA)
    assert SCHEMA["properties"]["n"]["maximum"] == SCHEMA["$defs"]["values"]["maxItems"] == MAX_BITS
    assert SCHEMA["properties"]["heads"]["maxItems"] == MAX_HEADS
    assert SCHEMA["$defs"]["vectors"]["items"]["maxItems"] == MAX_DIMENSION


def test_the_examples_are_valid():
    for path in EXAMPLES:
        VALIDATOR.validate(json.loads(path.read_text()))


@SEEDED
@given(layers())
def test_what_the_writer_writes_is_valid(layer):
    VALIDATOR.validate(json.loads(layer_text(layer)))


@pytest.mark.parametrize("value", [None, True, {}, [], [[[[[0]]]]], -1.5], ids=repr)
def test_schema_and_reader_agree_on_a_value_put_in_every_place(value):
    for path in paths(CLEAN):
        document = altered(path, value)
        assert VALIDATOR.is_valid(document) == reads(document), path


@pytest.mark.parametrize("path", ["residual.0.0", "residual.0", "heads.0.weights.0.0.0"])
def test_schema_and_reader_agree_on_numbers(path):
    good = ("1", "-1", "+.5", "5.", "1E-3", "3/7", "-3/7", "0", "0.0e5", "0/3", "0.01/0.2", 0, 2.5)
    for value in (*good, "", ".", "1/0", "1/0.0e1", "0,5", "NaN", "1e", "1/2/3", "0x1"):
        document = altered(path, value)
        assert VALIDATOR.is_valid(document) == reads(document), value


def test_schema_and_reader_agree_on_keys():
    documents = [altered(path, GONE) for path in paths(CLEAN) if not path[-1].isdigit()]
    documents += [altered(f"{path}extra", 1) for path in ("", "heads.0.", "heads.1.", "post.", "target.")]
    documents += [altered("heads.0.query", [0, 0]), altered("format", 2), altered("post", relu((1, 0)))]
    assert [VALIDATOR.is_valid(document) for document in documents] == list(map(reads, documents))
    assert set(map(reads, documents)) == {True, False}
