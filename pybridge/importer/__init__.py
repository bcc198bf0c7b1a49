"""From a PyTorch module to a layer, by watching what the module computes. Needs the `torch` extra."""

from __future__ import annotations

import importlib
import os
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from pybridge.errors import InvalidInput
from pybridge.layer.target import Target, parse_target
from pybridge.limits import MAX_BITS

if TYPE_CHECKING:
    import torch

    from pybridge.importer.job import Imported

ENCODINGS = ("long", "float", "signs", "one-hot")


def _require_torch() -> None:
    try:
        importlib.import_module("torch")
    except ImportError as error:
        raise InvalidInput(
            f"importing a module needs PyTorch ({error}). "
            "Install the extra: pip install '.[torch]' in pybridge's checkout"
        ) from None


def checked_target(n: int, target: str | Target | None) -> Target | None:
    """Refuse a length or a target that no layer file can have."""
    if isinstance(n, bool) or not isinstance(n, int) or not 1 <= n <= MAX_BITS:
        raise InvalidInput(f"expected a whole number from 1 to {MAX_BITS}, found {n!r}", "n")
    return parse_target(target, n) if isinstance(target, str) else target


def import_module(
    module: torch.nn.Module,
    n: int,
    target: str | Target | None = None,
    *,
    encoding: str | None = None,
    output: str | int | None = None,
    position: int | None = None,
    progress: Callable[[str], None] = lambda text: None,
) -> Imported:
    """The layer that a module computes on n bits, checked against its float64 forward pass.

    The work is done on a copy, in evaluation mode. `encoding` is one of `ENCODINGS`, `output` picks from
    a tuple or dict, and `position` from an output for each position; all are found if not given.
    Raises `InvalidInput` if the module is outside the layer format, or the layer differs from it.
    """
    target = checked_target(n, target)
    if encoding not in (None, *ENCODINGS):
        raise InvalidInput(f"expected one of {', '.join(ENCODINGS)}, found {encoding!r}", "encoding")
    _require_torch()
    from pybridge.importer.job import run_import

    return run_import(
        module, n, target, (encoding, None if output is None else str(output), position), progress
    )


def load_module(
    source: str, weights: str | os.PathLike[str] | None, arguments: Mapping[str, Any] | None = None
) -> torch.nn.Module:
    """Build `FILE.py:CLASS` with these constructor arguments and load its weights. This runs the file."""
    _require_torch()
    from pybridge.importer.checkpoint import load_weights, read_checkpoint
    from pybridge.importer.source import build_module

    state = None if weights is None else read_checkpoint(weights)
    module = build_module(source, arguments or {})
    if state is not None:
        load_weights(module, state, str(weights))
    elif next(module.parameters(), None) is not None:
        raise InvalidInput("the module has parameters, so it needs --weights FILE", source)
    return module
