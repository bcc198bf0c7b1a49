"""Kernel-checked Lean theorems about one-layer transformers.

Each stage can be called by itself; docs/python-api.md shows how. The names below load on first use,
so that the command line starts without importing sympy or torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pybridge.errors import InvalidInput as InvalidInput
    from pybridge.layer.model import Layer as Layer
    from pybridge.verdict import Verdict as Verdict

_HOMES = {
    "InvalidInput": "errors",
    "Layer": "layer.model",
    "Verdict": "verdict",
}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'pybridge' has no attribute {name!r}")
    return getattr(import_module(f"pybridge.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_HOMES)
