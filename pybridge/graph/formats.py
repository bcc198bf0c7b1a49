"""The graph as JSON, as DOT and as a page."""

import json
import os
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from string import Template

import networkx as nx

from pybridge.errors import InvalidInput
from pybridge.files import write_atomically
from pybridge.graph.questions import overview, paper_results


def graph_json(graph: nx.DiGraph) -> str:
    """networkx's node-link form, on one line. An edge's `source` is used by its `target`."""
    return json.dumps(nx.node_link_data(graph, edges="edges")) + "\n"


def _quoted(text: str) -> str:
    r"""A DOT string.

    >>> print(_quoted('a "b"\nc\\'))
    "a \"b\"\nc\\"
    """
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'


def graph_dot(graph: nx.DiGraph) -> str:
    """Graphviz's language. The paper's results are filled, and theorems have round corners."""
    results = paper_results(graph)
    lines = ["digraph Proofs {", "  rankdir=LR;", '  node [shape=box, fontname="Helvetica"];']
    for name, node in graph.nodes(data=True):
        label = "\n".join(filter(None, (node["title"], node["label"])))
        style = "rounded,filled" if name in results else "rounded" if node["kind"] == "theorem" else "solid"
        tooltip = _quoted(node["statement"])
        lines.append(f'  {_quoted(name)} [label={_quoted(label)}, style="{style}", tooltip={tooltip}];')
    lines += [f"  {_quoted(used)} -> {_quoted(user)};" for used, user in graph.edges]
    return "\n".join([*lines, "}\n"])


def _asset(name: str) -> str:
    return files(__package__).joinpath("page", name).read_text(encoding="utf-8")


def graph_page(graph: nx.DiGraph) -> str:
    """One HTML page that needs no network. Its script refers to a node by its place in reading order."""
    place = {name: index for index, name in enumerate(graph)}
    data = {
        "nodes": [
            {"id": name, **node, "uses": sorted(place[used] for used in graph.predecessors(name))}
            for name, node in graph.nodes(data=True)
        ],
        "headings": graph.graph["headings"],
        "results": [place[name] for name in paper_results(graph)],
        "overview": [place[name] for name in overview(graph)],
    }
    return Template(_asset("page.html")).substitute(
        style=_asset("page.css"),
        script="\n".join(map(_asset, ("model.js", "layout.js", "views.js", "page.js"))),
        # With no "<" in it, no docstring can end the element that holds the data.
        data=json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c"),
    )


_FORMATS = {".json": graph_json, ".dot": graph_dot, ".gv": graph_dot, ".html": graph_page, ".htm": graph_page}


def format_for(path: str | os.PathLike[str]) -> Callable[[nx.DiGraph], str]:
    """The writer that a file's extension picks. Raises `InvalidInput`."""
    if (suffix := Path(path).suffix.lower()) not in _FORMATS:
        raise InvalidInput("the extension picks the format: use .json, .dot or .html", str(path))
    return _FORMATS[suffix]


def write_graph(graph: nx.DiGraph, path: str | os.PathLike[str]) -> Path:
    """Write a graph in the format that the file's extension picks."""
    return write_atomically(path, format_for(path)(graph))
