"""Questions to the graph: which declaration is meant, what it rests on, and what to show first.

Each graph returned keeps its nodes in reading order.
"""

import re
from collections import Counter
from collections.abc import Container
from difflib import get_close_matches

import networkx as nx

from pybridge.errors import InvalidInput

MAX_OVERVIEW_NODES = 30
MIN_OVERVIEW_STEPS = 8
MAX_SUGGESTIONS = 6


def paper_results(graph: nx.DiGraph) -> list[str]:
    """The theorems of Paper.lean."""
    return [
        name for name, kind in graph.nodes(data="kind") if name.startswith("Paper.") and kind == "theorem"
    ]


def _squeezed(text: str) -> str:
    return re.sub(r"[\W_]|\band\b", "", text.casefold())


def find_declaration(graph: nx.DiGraph, text: str) -> str:
    """The Lean name that is meant by a name, the end of one, or a title such as "Theorem 1".

    The paper's own result wins over others of that title. Raises `InvalidInput`.
    """
    text, key = text.strip(), _squeezed(text)
    titled = [name for name, title in graph.nodes(data="title") if title and _squeezed(title) == key]
    results = paper_results(graph)
    for found in (
        [name for name in (text, f"Paper.{text}", f"Proofs.{text}") if name in graph][:1],
        [name for name in results if key in (_squeezed(name), _squeezed(name.removeprefix("Paper.")))],
        [name for name in titled if name in results],
        [name for name in graph if name.endswith(f".{text}")],
        titled,
    ):
        if len(found) == 1:
            return str(found[0])
        if found:
            more = ", …" if len(found) > MAX_SUGGESTIONS else ""
            raise InvalidInput(f"{text!r} could be any of {', '.join(found[:MAX_SUGGESTIONS])}{more}")
    spellings = {name.rpartition(".")[2]: name for name in graph} | {name: name for name in graph}
    near = dict.fromkeys(spellings[close] for close in get_close_matches(text, spellings))
    hint = f"did you mean {' or '.join(near)}?" if near else f"the paper's results are {', '.join(results)}"
    raise InvalidInput(f"the library has no declaration {text!r}; {hint}")


def _part(graph: nx.DiGraph, names: Container[str]) -> nx.DiGraph:
    part = graph.copy()
    part.remove_nodes_from([name for name in graph if name not in names])
    return part


def rests_on(graph: nx.DiGraph, name: str) -> nx.DiGraph:
    """A declaration with all that it uses, directly or not. `name` is as `find_declaration` takes it."""
    name = find_declaration(graph, name)
    return _part(graph, nx.ancestors(graph, name) | {name})


def overview(graph: nx.DiGraph) -> nx.DiGraph:
    """The paper's results, and the main steps towards them. An edge stands for a chain of uses.

    Steps with a title come first, those that several results share before the others; then those that
    rest on the most. An edge that other edges imply is left out.
    """
    below = {name: nx.ancestors(graph, name) for name in graph}
    ends = paper_results(graph) or [name for name in graph if not graph.out_degree(name)]
    served = Counter(step for name in ends for step in below[name] if step not in ends)
    titles = {graph.nodes[name]["title"] for name in ends}
    # A step that has the title of the only result that needs it would say the same thing twice.
    titled = {name for name in served if graph.nodes[name]["title"]}
    echoes = {name for name in titled if served[name] == 1 and graph.nodes[name]["title"] in titles}
    steps = sorted(
        served.keys() - echoes,
        key=lambda name: (name not in titled, name in titled and -served[name], -len(below[name]), name),
    )
    room = min(max(len(titled - echoes), MIN_OVERVIEW_STEPS), MAX_OVERVIEW_NODES - len(ends))
    shown = {*ends[:MAX_OVERVIEW_NODES], *steps[: max(room, 0)]}

    reduced = nx.create_empty_copy(_part(graph, shown))
    order = list(reduced)
    for user in order:
        implied = set().union(*(below[used] for used in below[user] & shown))
        reduced.add_edges_from((used, user) for used in order if used in below[user] and used not in implied)
    return reduced
