"""`pybridge check`: judge a stored certificate."""

import argparse

from pybridge.cli.common import add_lean_options, axioms_line, options_from, print_json
from pybridge.errors import InvalidInput, PybridgeError
from pybridge.judge.certificate import CLAIMS, CertificateCheck, check_certificate
from pybridge.layer.numbers import number_text
from pybridge.layer.reader import read_layer
from pybridge.layer.target import parse_target


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Judging a Lean file runs its code: isolate a file that you do not trust."
    parser.add_argument("certificate", metavar="CERT.lean", help="the certificate")
    parser.add_argument("--layer", required=True, metavar="LAYER", help="the layer that it must be about")
    parser.add_argument(
        "--target", metavar="T", help="the target that it must be about (default: the layer's)"
    )
    parser.add_argument("--claim", type=str.lower, choices=CLAIMS, help="accept only this claim")
    add_lean_options(parser)


def _check(arguments: argparse.Namespace) -> CertificateCheck:
    try:
        layer = read_layer(arguments.layer)
    except InvalidInput as error:
        raise error if error.place == arguments.layer else InvalidInput(str(error), arguments.layer) from None
    target = None if arguments.target is None else parse_target(arguments.target, layer.n)
    return check_certificate(
        arguments.certificate, layer, target=target, claim=arguments.claim, options=options_from(arguments)
    )


def _print_fields(result: CertificateCheck) -> None:
    print_json(
        {
            "accepted": result.accepted,
            "claim": result.claim,
            "axioms": result.axioms,
            "message": result.message,
            "margin": None if result.margin is None else number_text(result.margin),
            "wrong_input": result.wrong_input,
        }
    )


def run(arguments: argparse.Namespace) -> int:
    try:
        result = _check(arguments)
    except PybridgeError as error:
        if arguments.json:
            _print_fields(CertificateCheck(accepted=False, message=str(error)))
        raise
    if arguments.json:
        _print_fields(result)
    elif result.accepted:
        lines = [f"claim: {result.claim}", result.message, axioms_line(result.axioms or ())]
        print(f"{arguments.certificate}: accepted", *lines, sep="\n  ")
    else:
        print(
            f"{arguments.certificate}: {'undecided' if result.undecided else 'rejected'}\n  {result.message}"
        )
    return result.exit_code
