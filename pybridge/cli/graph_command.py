"""`pybridge graph`: the dependency graph of the proofs, as a file or as answers to two questions."""

import argparse
import textwrap
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from pybridge.cli.common import announce, axioms_line, options_from
from pybridge.errors import InvalidInput
from pybridge.graph.words import plain
from pybridge.limits import DEFAULT_TIMEOUT_SECONDS
from pybridge.verdict import ExitCode

if TYPE_CHECKING:
    import networkx as nx

_WIDTH = 100


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = 'NAME is a Lean name, the end of one, or a title such as "Theorem 1".'
    parser.add_argument(
        "-o", "--output", metavar="FILE", help="a .json, .dot or .html file (default: JSON on stdout)"
    )
    parser.add_argument("--of", metavar="NAME", help="keep only this declaration and what it rests on")
    parser.add_argument("--overview", action="store_true", help="keep only the results and their main steps")
    question = parser.add_mutually_exclusive_group()
    question.add_argument("--depends", metavar="NAME", help="say what this declaration depends on")
    question.add_argument(
        "--order",
        metavar="NAME",
        nargs="?",
        const="",
        help="say in what order to read the library, or the proof of NAME",
    )
    question.add_argument("--json", action="store_true", help="print the graph as JSON, also with -o")
    parser.add_argument(
        "--timeout",
        type=float,
        default=DEFAULT_TIMEOUT_SECONDS,
        metavar="SECONDS",
        help="give Lean this long to list the declarations (default: %(default)g)",
    )


def _wrapped(text: str, indent: int) -> str:
    return textwrap.fill(text, _WIDTH, initial_indent=" " * indent, subsequent_indent=" " * indent)


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _size(graph: "nx.DiGraph", names: list[str]) -> str:
    files = {graph.nodes[name]["file"] for name in names}
    return f"{_count(len(names), 'declaration')} in {_count(len(files), 'file')}"


def _labels(graph: "nx.DiGraph", names: Iterable[str]) -> str:
    return ", ".join(graph.nodes[name]["label"] for name in names)


def _dependencies(graph: "nx.DiGraph", name: str) -> Iterator[str]:
    """The report on a declaration, from the graph of what it rests on."""
    node, below = graph.nodes[name], [other for other in graph if other != name]
    yield f"{name} ({node['file']}:{node['line']})"
    if node["doc"]:
        yield _wrapped(plain(node["doc"]), 2)
    yield axioms_line(node["axioms"])
    if not below:
        yield "rests on nothing else in the library"
        return
    yield "uses directly:"
    yield _wrapped(_labels(graph, (other for other in below if graph.has_edge(other, name))), 2)
    if titled := [graph.nodes[other] for other in below if graph.nodes[other]["title"]]:
        yield "rests on these named steps:"
        width = max(len(step["title"]) for step in titled)
        yield from (f"  {step['title']:{width}}  {step['label']}" for step in titled)
    yield f"rests on {_size(graph, below)} in all; --order lists them"


def _reading_order(graph: "nx.DiGraph") -> Iterator[str]:
    for step, (file, names) in enumerate(groupby(graph, lambda name: graph.nodes[name]["file"]), 1):
        yield f"{step:2}. {file}: {plain(graph.graph['headings'][file])}".removesuffix(": ")
        yield _wrapped(_labels(graph, names), 4)


def run(arguments: argparse.Namespace) -> int:
    from pybridge.graph.extract import dependency_graph
    from pybridge.graph.formats import format_for, graph_json, write_graph
    from pybridge.graph.questions import find_declaration, overview, rests_on

    names = [name for name in (arguments.of, arguments.depends, arguments.order or None) if name is not None]
    if len(names) > 1:
        raise InvalidInput("name one declaration: --depends and --order need no --of")
    if arguments.output is not None:
        format_for(arguments.output)

    graph = dependency_graph(options_from(arguments))
    announce.forget()
    if names:
        graph = rests_on(graph, name := find_declaration(graph, names[0]))
    if arguments.depends is not None:
        print(*_dependencies(graph, name), sep="\n")
    if arguments.overview:
        graph = overview(graph)
    if arguments.order is not None:
        print(*_reading_order(graph), sep="\n")
    if arguments.output is not None:
        write_graph(graph, arguments.output)
    if arguments.json or (arguments.output, arguments.depends, arguments.order) == (None, None, None):
        print(graph_json(graph), end="")
    elif arguments.output is not None:
        print(f"wrote {arguments.output}")
    return ExitCode.OK
