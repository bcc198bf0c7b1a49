"""The `pybridge` command: finds the subcommand, and turns errors into messages and exit codes.

A subcommand is a module of this package with `configure(parser)` and `run(arguments) -> int`. Only the
module of the chosen subcommand is imported.
"""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module

from pybridge.errors import PybridgeError

COMMANDS = {
    "verify": "prove a layer's polynomial identities (Lemmas 1 and 2)",
    "explain": "show those identities",
    "certify": "prove that a layer computes its target, or find where it fails",
    "check": "judge a stored certificate",
    "import": "turn a PyTorch module into a layer file",
    "generate": "write random layer files",
    "bound": "say whether any layer of a shape computes a target",
    "construct": "write the best layer of a shape",
    "report": "write a self-contained page on a layer",
    "graph": "write the dependency graph of the proofs",
    "learn": "take the course, or grade it",
    "dojo": "proof search and data through lean-dojo",
    "audit": "list the axioms that the library rests on",
    "doctor": "show the state of the set-up",
    "lake": "run the toolchain's own lake",
}


def _parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="pybridge",
        description="Kernel-checked Lean theorems about one-layer transformers.",
        epilog="exit codes: 0 proved or done, 1 refuted or rejected, 2 invalid input, 3 undecided, "
        "4 Lean is unavailable",
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, job in COMMANDS.items():
        command = commands.add_parser(name, help=job, description=f"{job[0].upper()}{job[1:]}.")
        if name == chosen:
            module = import_module(f"pybridge.cli.{name}_command")
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code."""
    words = list(sys.argv[1:] if argv is None else argv)
    arguments = _parser(words[0] if words else None).parse_args(words)
    try:
        return int(arguments.run(arguments))
    except PybridgeError as error:
        print(f"pybridge: {error}", file=sys.stderr)
        return error.exit_code


def run() -> None:
    """The console script."""
    sys.exit(main())
