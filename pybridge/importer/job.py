"""The whole import: find the layer, then check it against the module."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import torch

from pybridge.errors import InvalidInput
from pybridge.importer.calling import find_convention
from pybridge.importer.comparison import Comparison, compare
from pybridge.importer.extraction import Narrowed, extract
from pybridge.importer.precision import double_copy, plain_forward
from pybridge.layer.model import Layer
from pybridge.layer.reader import parse_layer
from pybridge.layer.target import Target
from pybridge.layer.writer import layer_text


@dataclass(frozen=True)
class Imported:
    """A layer, and the evidence that it is the module's."""

    layer: Layer
    comparison: Comparison
    notes: tuple[str, ...]
    """What was assumed or left out, where that is not the usual."""


def run_import(
    module: torch.nn.Module,
    n: int,
    target: Target | None,
    choices: tuple[str | None, str | None, int | None],
    progress: Callable[[str], None],
) -> Imported:
    """The module runs as `module.double()` would, unless it then fails or falls back to float32."""
    if not isinstance(module, torch.nn.Module):
        raise InvalidInput(f"expected a torch.nn.Module, found {type(module).__name__}")

    def attempt(widen: bool) -> Imported:
        twin = double_copy(module)
        with plain_forward(widen=widen), np.errstate(all="ignore"):
            try:
                convention = find_convention(twin, n, *choices)
            except InvalidInput:
                if widen:
                    raise
                raise Narrowed from None
            progress("watching the module's forward pass")
            found = extract(twin, convention, n, widened=widen)
            layer = parse_layer(layer_text(replace(found.layer, target=target)))
            progress("comparing the layer with the module")
            comparison = compare(layer, twin, convention, found.squash)
        notes = []
        if (convention.encoding, convention.layout) != ("long", "[batch, n]"):
            given = {
                "long": "integers",
                "float": "floats 0 and 1",
                "signs": "−1 and 1",
                "one-hot": "one-hot pairs",
            }
            notes.append(
                f"the bits were passed as {given[convention.encoding]}, laid out as {convention.layout}"
            )
        if widen:
            notes.append("the module's casts to lower precision were run in float64")
        return Imported(layer, comparison, (*notes, *found.notes))

    try:
        return attempt(widen=False)
    except Narrowed:
        pass
    return attempt(widen=True)
