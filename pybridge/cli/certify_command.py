"""`pybridge certify`: does a layer compute its target on every input, and by what margin?"""

import argparse
from typing import Any

from pybridge.certification import Certification, certify_all
from pybridge.certification.wording import input_text
from pybridge.cli.common import add_batch_options, options_from, print_outcomes


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--target", metavar="T", help="parity, majority, and, or, or table:0110… (default: the file's own)"
    )
    add_batch_options(parser)


def _fields(result: Certification) -> dict[str, Any]:
    margin = result.margin
    checked = result.axioms is not None
    return {
        "margin": margin and {"lower": str(margin.lower), "upper": str(margin.upper)},
        "wrong_count": result.wrong_count,
        "wrong_inputs": result.wrong_inputs,
        "kernel_checked": {
            "margin": str(result.stated_margin) if checked and result.stated_margin else None,
            "wrong_input": result.stated_input if checked else None,
        },
    }


def _lines(result: Certification) -> list[str]:
    assert result.margin and result.n and result.wrong_count is not None
    lower, upper = result.margin.lower, result.margin.upper
    lines = [f"margin: exactly {lower}" if lower == upper else f"margin: between {lower} and {upper}"]
    if listed := result.wrong_inputs:
        more = result.wrong_count - len(listed)
        lines.append(f"wrong inputs: {', '.join(map(str, listed))}{f' and {more:,} more' if more else ''}")
    if result.axioms is None:
        return lines
    if result.stated_input is not None:
        checked = f"no pole, and the wrong class at {input_text(result.n, result.stated_input)}"
        rest = "the count, the other inputs and the margin"
    else:
        checked = f"no pole, the class of every input, and a margin of at least {result.stated_margin}"
        rest = "the margin's upper bound" if result.stated_margin == lower else "the margin's two bounds"
    return [*lines, f"checked by the kernel: {checked}", f"from Python's error bounds: {rest}"]


def run(arguments: argparse.Namespace) -> int:
    results = certify_all(arguments.layers, arguments.target, options_from(arguments))
    return print_outcomes(results, arguments, _fields, _lines)
