"""`pybridge import`: a PyTorch module to a layer file."""

import argparse
import ast
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pybridge.cli.common import announce, print_json
from pybridge.errors import InvalidInput, PybridgeError
from pybridge.importer import ENCODINGS, checked_target, import_module, load_module
from pybridge.layer.formula import ONE, written_degree
from pybridge.layer.model import Layer, ReluPost
from pybridge.verdict import Verdict

if TYPE_CHECKING:
    from pybridge.importer.job import Imported

_FIGURES = ("n", "heads", "dimension", "inputs", "exhaustive", "difference", "relative_difference", "notes")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Importing a module runs its code, so import only files that you trust. The layer is compared with "
        "the module's float64 forward pass; a theorem proved afterwards is about the layer file."
    )
    add = parser.add_argument
    add("module", metavar="FILE.py:CLASS", help="the module's class, or a function that builds it")
    add("--weights", metavar="FILE", help="a safetensors file or a saved state dict")
    add("--n", type=int, required=True, metavar="N", help="the number of input bits")
    add("--target", metavar="T", help="parity, majority, and, or, or table:0110…, to store in the file")
    add("-o", "--out", required=True, metavar="LAYER", help="the layer file to write")
    add("--arg", action="append", default=[], metavar="NAME=VALUE", help="a constructor argument; repeatable")
    add("--args", "--kwargs", metavar="JSON", help="constructor arguments as a JSON object, or a file of one")
    add(
        "--encoding",
        choices=ENCODINGS,
        help="how forward takes bits (default: the first that runs, but signs)",
    )
    add("--output", metavar="KEY", help="the logits' key or index, if forward returns a dict or a tuple")
    add(
        "--position",
        type=int,
        metavar="INDEX",
        help="which position's output to read (default: -1, the last)",
    )
    add("--json", action="store_true", help="print one JSON object")


def _value(text: str) -> Any:
    """JSON or a Python literal, or else the text itself."""
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError):
            return parse(text)
    return text


def _constructor_arguments(arguments: argparse.Namespace) -> dict[str, Any]:
    text = arguments.args or "{}"
    try:
        values = _value(text if text.lstrip().startswith(("{", "[")) else Path(text).read_text("utf-8-sig"))
    except (OSError, ValueError):
        values = None
    if not isinstance(values, dict):
        raise InvalidInput('expected a JSON object such as {"width": 8}, or a file that holds one', "--args")
    for pair in arguments.arg:
        name, equals, value = pair.partition("=")
        if not equals or not name.strip().isidentifier():
            raise InvalidInput(f"expected NAME=VALUE, found {pair!r}", "--arg")
        values[name.strip()] = _value(value)
    return values


@contextmanager
def _prints_to_stderr() -> Iterator[None]:
    """Keep what the user's code prints, from Python or below it, out of the report."""
    sys.stdout.flush()
    saved = os.dup(1)
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        sys.stdout.flush()
        os.dup2(saved, 1)
        os.close(saved)


def _imported(arguments: argparse.Namespace) -> "Imported":
    from pybridge.layer.writer import write_layer

    target, values = checked_target(arguments.n, arguments.target), _constructor_arguments(arguments)
    out = Path(arguments.out).absolute()
    inputs = (arguments.module.rpartition(":")[0], arguments.weights)
    if any(name and Path(name).resolve() == out.resolve() for name in inputs):
        raise InvalidInput("is one of the inputs, and would be overwritten", arguments.out)
    choices = {name: getattr(arguments, name) for name in ("encoding", "output", "position")}
    try:
        with _prints_to_stderr():
            module = load_module(arguments.module, arguments.weights, values)
            imported = import_module(module, arguments.n, target, progress=announce, **choices)
    finally:
        announce.forget()
    write_layer(imported.layer, out)
    return imported


def _shape(layer: Layer) -> str:
    post = layer.post
    if isinstance(post, ReluPost):
        readout = f"a ReLU read-out of {' + '.join(str(len(m.bias)) for m in post.maps[:-1])} gates"
    else:
        degree = max(written_degree(post.numerator), written_degree(post.denominator))
        readout = f"a {'polynomial' if post.denominator == ONE else 'rational'} read-out of degree {degree}"
    return f"n = {layer.n}, h = {layer.h}, d = {layer.d}, {readout}"


def run(arguments: argparse.Namespace) -> int:
    try:
        imported = _imported(arguments)
    except PybridgeError as error:
        if arguments.json:
            print_json(
                {"file": None, "verdict": error.verdict, **dict.fromkeys(_FIGURES), "message": str(error)}
            )
        raise
    layer, found = imported.layer, imported.comparison
    inputs = f"all {found.inputs:,} inputs" if found.exhaustive else f"{found.inputs:,} sampled inputs"
    lines = [
        f"the same class as the module's float64 forward on {inputs}",
        f"largest difference: {found.difference:.1e} (relative: {found.relative_difference:.1e})",
    ]
    if arguments.json:
        figures = (layer.n, layer.h, layer.d, found.inputs, found.exhaustive, found.difference)
        fields = dict(zip(_FIGURES, (*figures, found.relative_difference, imported.notes), strict=True))
        print_json({"file": arguments.out, "verdict": Verdict.CHECKED, **fields, "message": "; ".join(lines)})
    else:
        print("\n  ".join([f"wrote {arguments.out}: {_shape(layer)}", *lines, *imported.notes]))
    return 0
