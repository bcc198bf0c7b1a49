"""Tactic sources by name, as the command line takes them."""

import importlib
import importlib.util
import sys
from functools import reduce
from pathlib import Path
from types import ModuleType
from typing import cast

from pybridge.dojo.states import TacticSource
from pybridge.errors import InvalidInput


def _module(place: str) -> ModuleType:
    if not place.endswith(".py"):
        sys.path.append(str(Path.cwd()))
        return importlib.import_module(place)
    file = Path(place).resolve()
    specification = importlib.util.spec_from_file_location("pybridge_tactic_source", file)
    assert specification and specification.loader
    sys.path.append(str(file.parent))
    module = sys.modules[specification.name] = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(module)
    return module


def load_source(name: str) -> TacticSource:
    """The callable that `FILE.py:NAME` or `MODULE:NAME` names. This runs its module. Raises `InvalidInput`.

    >>> load_source("pybridge.dojo:builtin_tactics").__name__
    'builtin_tactics'
    """
    place, _, attribute = name.rpartition(":")
    if not (place and attribute):
        raise InvalidInput(f"expected FILE.py:NAME or MODULE:NAME, found {name!r}", "--source")
    try:
        source = reduce(getattr, attribute.split("."), _module(place))
    except (Exception, SystemExit) as error:
        raise InvalidInput(f"{name} cannot be loaded: {type(error).__name__}: {error}", "--source") from None
    if not callable(source):
        raise InvalidInput(f"{name} is not callable", "--source")
    return cast(TacticSource, source)
