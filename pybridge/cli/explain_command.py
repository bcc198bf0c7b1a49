"""`pybridge explain`."""

import argparse

from pybridge.cli.common import announce, print_json
from pybridge.identities import derive
from pybridge.identities.text import latex_text, plain_text, sympy_fields
from pybridge.layer.reader import read_layer
from pybridge.verdict import ExitCode


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("layer", metavar="LAYER", help="a layer file")
    style = parser.add_mutually_exclusive_group()
    style.add_argument("--latex", action="store_true", help="print an align* environment")
    style.add_argument("--json", action="store_true", help="print the polynomials as text that sympy reads")


def run(arguments: argparse.Namespace) -> int:
    announce("deriving the identities")
    identities = derive(read_layer(arguments.layer))
    announce.forget()
    if arguments.json:
        print_json(sympy_fields(identities))
    else:
        print(latex_text(identities) if arguments.latex else plain_text(identities))
    return ExitCode.OK
