"""`pybridge audit`: the axioms that the library rests on."""

import argparse
from dataclasses import asdict

from pybridge.cli.common import add_lean_options, axioms_line, options_from, print_json
from pybridge.judge.audit import audit_library
from pybridge.verdict import ExitCode


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--replay", action="store_true", help="also replay every module with leanchecker")
    add_lean_options(parser)


def run(arguments: argparse.Namespace) -> int:
    audit = audit_library(options_from(arguments), replayed=arguments.replay)
    if arguments.json:
        print_json({"accepted": audit.accepted, **asdict(audit)})
    else:
        scope = f"{audit.declarations} declarations in {audit.modules} modules"
        lines = [f"{scope}, replayed by leanchecker" if arguments.replay else scope, *audit.faults]
        verdict = "accepted" if audit.accepted else "rejected"
        print(f"the library: {verdict}", *lines, axioms_line(audit.axioms), sep="\n  ")
    return ExitCode.OK if audit.accepted else ExitCode.REFUTED
