"""The file and the messages that docs/layer-file.md shows."""

import re

import pytest

from pybridge.errors import InvalidInput
from pybridge.layer.reader import parse_layer, read_layer
from tests.layer.samples import ROOT

PAGE = (ROOT / "docs" / "layer-file.md").read_text(encoding="utf-8")
SHOWN = re.search(r"```json\n(.*?)```", PAGE, re.DOTALL)[1]


def test_the_file_is_the_example():
    assert parse_layer(SHOWN) == read_layer(ROOT / "examples" / "exact" / "xor_one_head.json")


@pytest.mark.parametrize(
    ("old", "new"),
    [("[[1]", '[["0,5"]'), ("values", "vaules"), ('"post"', '"n"'), ('"parity"', '{"table": "011"}')],
)
def test_the_messages_are_real(old, new):
    with pytest.raises(InvalidInput) as caught:
        parse_layer(SHOWN.replace(old, new, 1))
    assert f"`{caught.value}`" in PAGE
