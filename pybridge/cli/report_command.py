"""`pybridge report`: one self-contained page on a layer."""

import argparse
import sys
from contextlib import suppress
from pathlib import Path

from pybridge.cli.common import add_lean_options, announce, options_from, print_json
from pybridge.errors import InvalidInput
from pybridge.verdict import ExitCode


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("layer", metavar="LAYER", help="a layer file")
    add("-o", "--output", type=Path, required=True, metavar="PAGE.html", help="the page to write")
    add("--target", metavar="T", help="parity, majority, and, or, or table:0110… (default: the layer's own)")
    add("--no-lean", action="store_true", help="stop after Python's own check")
    add_lean_options(parser)


def run(arguments: argparse.Namespace) -> int:
    from pybridge.report import report

    with suppress(OSError):
        if arguments.output.is_dir():
            raise InvalidInput("is a folder; name the page itself", str(arguments.output))
        if arguments.output.samefile(arguments.layer):
            raise InvalidInput("the page would replace the layer file", str(arguments.output))
    page = report(arguments.layer, arguments.target, options_from(arguments))
    announce.forget()
    path = page.write(arguments.output)
    outcomes = {"target": page.certification, "identities": page.verification}
    for subject, outcome in outcomes.items():
        if outcome and outcome.exit_code > ExitCode.REFUTED:
            print(f"{subject}: {outcome.verdict}: {outcome.message}", file=sys.stderr)
        elif outcome and not arguments.json:
            unasked = " (Lean was not asked)" if outcome.axioms is None else ""
            print(f"{subject}: {outcome.verdict}{unasked}\n  {outcome.message}")
    if arguments.json:
        found = {name: getattr(page.certification, name, None) for name in ("verdict", "axioms", "message")}
        print_json(
            {"file": arguments.layer, **found, "identities": page.verification.verdict, "page": str(path)}
        )
    else:
        print(f"wrote {path}")
    return page.exit_code
