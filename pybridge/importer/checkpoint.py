"""Reading a checkpoint without running code from it, and fitting it to a module."""

import argparse
import os
import re
import warnings
from collections.abc import Mapping
from pathlib import Path

import torch

from pybridge.errors import InvalidInput
from pybridge.importer.calling import one_line

State = dict[str, torch.Tensor]

_WRAPPERS = ("state_dict", "model_state_dict", "model", "model_state", "net", "module", "weights", "params")
_PARALLEL = re.compile(r"(?<![^.])(?:module|_orig_mod)\.")


def _state_in(content: object) -> State | None:
    """The state dict under a usual key, or the only one inside, or the content itself."""
    if not isinstance(content, Mapping):
        return None
    for key in _WRAPPERS:
        if state := _state_in(content.get(key)):
            return state
    inner = [state for value in content.values() if (state := _state_in(value))]
    if inner:
        return inner[0] if len(inner) == 1 else None
    return {k: v for k, v in content.items() if isinstance(k, str) and isinstance(v, torch.Tensor)} or None


def read_checkpoint(file: str | os.PathLike[str]) -> State:
    """A safetensors file or a saved state dict, told apart by their first bytes."""
    try:
        with Path(file).open("rb") as stream:
            is_safetensors = stream.read(9)[8:] == b"{"
    except OSError as error:
        raise InvalidInput(f"cannot be read: {error.strerror}", str(file)) from None
    try:
        if is_safetensors:
            from safetensors.torch import load

            return load(Path(file).read_bytes())
        with (
            warnings.catch_warnings(action="ignore"),
            torch.serialization.safe_globals([argparse.Namespace]),
            Path(file).open("rb") as stream,
        ):
            content = torch.load(stream, map_location="cpu", weights_only=True)
    except ImportError:
        raise InvalidInput(
            "reading it needs safetensors: pip install '.[torch]' in pybridge's checkout", str(file)
        ) from None
    except Exception as error:
        pickled = re.search(r"GLOBAL (\S+)", str(error))
        cause = f"it holds a pickled {pickled[1]}, which could run code" if pickled else one_line(error)[:120]
        raise InvalidInput(
            f"is not a safetensors file or a plain state dict ({cause}). "
            "Save it with torch.save(model.state_dict(), FILE)",
            str(file),
        ) from None
    if (state := _state_in(content)) is None:
        raise InvalidInput("holds no state dict, or several", str(file))
    return state


def _renamed(state: State, expected: State) -> State:
    """The checkpoint under the module's names: without the prefixes of wrappers, if that fits better."""
    names = {_PARALLEL.sub("", name): name for name in expected}
    bare = {_PARALLEL.sub("", name): tensor for name, tensor in state.items()}
    prefixes = dict.fromkeys(["", *(name.partition(".")[0] + "." for name in bare)])
    options = [{names.get(k.removeprefix(p), k): v for k, v in bare.items()} for p in prefixes]
    return max([state, *options], key=lambda option: len(option.keys() & expected.keys()))


def _listed(names: list[str]) -> str:
    return ", ".join(names[:4]) + (f" and {len(names) - 4} more" if len(names) > 4 else "")


def load_weights(module: torch.nn.Module, state: State, place: str) -> None:
    """Every tensor must be there and fit. Of tied weights one is enough. Float64 weights stay float64."""
    if any(tensor.dtype == torch.float64 for tensor in state.values()):
        module.double()
    expected = {k: v for k, v in module.state_dict(keep_vars=True).items() if isinstance(v, torch.Tensor)}
    state = _renamed(state, expected)
    lazy = {name for name, tensor in expected.items() if torch.nn.parameter.is_lazy(tensor)}
    identity = {k: id(v) if k in lazy else (v.data_ptr(), v.shape, v.stride()) for k, v in expected.items()}
    tied = {identity[name]: tensor for name, tensor in state.items() if name in expected}
    state = {name: tied[identity[name]] for name in expected if identity[name] in tied} | state
    faults = {
        "missing": [name for name in expected if name not in state],
        "not in the module": [name for name in state if name not in expected],
        "of another shape": [
            f"{name} is {list(state[name].shape)} in the file and {list(tensor.shape)} in the module"
            for name, tensor in expected.items()
            if name in state and name not in lazy and state[name].shape != tensor.shape
        ],
    }
    if found := "; ".join(f"{kind}: {_listed(names)}" for kind, names in faults.items() if names):
        raise InvalidInput(
            f"the weights do not fit the module ({found}). If it was built with other sizes, "
            "pass them with --arg NAME=VALUE",
            place,
        )
    try:
        module.load_state_dict(state, strict=False)
    except Exception as error:
        raise InvalidInput(f"the weights cannot be loaded: {one_line(error)}", place) from error
