"""Building a module from the user's Python file."""

import importlib.machinery
import importlib.util
import inspect
import sys
import traceback
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

import torch

from pybridge.errors import InvalidInput
from pybridge.importer.calling import one_line


def _failure(error: BaseException, path: Path) -> str:
    lines = [
        frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == str(path)
    ]
    return one_line(error) + (f" (line {lines[-1]})" if lines else "")


def _run(path: Path) -> ModuleType:
    """Run a file so that it can import its neighbours, its package and the working folder's modules."""
    root, parts = path.parent, [path.stem.replace(".", "_")]
    while (root / "__init__.py").is_file() and root.parent != root:
        root, parts = root.parent, [root.name, *parts]
    name = ".".join(parts)
    while name in sys.modules:
        name += "_"
    folders = [str(folder) for folder in dict.fromkeys([root, path.parent, Path.cwd()])]
    sys.path[:0] = [folder for folder in folders if folder not in sys.path]
    loader = importlib.machinery.SourceFileLoader(name, str(path))
    spec = importlib.util.spec_from_loader(name, loader)
    assert spec is not None
    namespace = sys.modules[name] = importlib.util.module_from_spec(spec)
    words, sys.argv = sys.argv, [str(path)]
    try:
        exec(loader.source_to_code(path.read_bytes(), str(path)), vars(namespace))
    finally:
        sys.argv = words
    return namespace


def build_module(source: str, arguments: Mapping[str, Any]) -> torch.nn.Module:
    """`CLASS` may also be a function that returns a module, or a module that the file has built."""
    file, colon, name = source.rpartition(":")
    if not colon or not name.isidentifier():
        raise InvalidInput("expected FILE.py:CLASS, as in model.py:Model", source)
    path = Path(file).resolve()
    if not path.is_file():
        raise InvalidInput("no such file", file)
    try:
        namespace = vars(_run(path))
    except (Exception, SystemExit) as error:
        raise InvalidInput(f"running it fails with {_failure(error, path)}", file) from error
    if name not in namespace:
        classes = [k for k, v in namespace.items() if isinstance(v, type) and issubclass(v, torch.nn.Module)]
        raise InvalidInput(f"has no class {name}. Its modules: {', '.join(classes) or 'none'}", file)
    maker = namespace[name]
    if isinstance(maker, torch.nn.Module) and not arguments:
        return maker
    try:
        module = maker(**arguments)
    except (Exception, SystemExit) as error:
        signature = inspect.signature(maker) if inspect.isclass(maker) or inspect.isfunction(maker) else ""
        raise InvalidInput(
            f"the constructor fails with {_failure(error, path)}. "
            f"Pass the arguments of {name}{signature} with --arg NAME=VALUE",
            source,
        ) from error
    if not isinstance(module, torch.nn.Module):
        raise InvalidInput(f"gives {type(module).__name__}, which is not a torch.nn.Module", source)
    return module
