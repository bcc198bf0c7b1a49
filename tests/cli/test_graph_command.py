import json
import re

import networkx as nx
import pytest

from pybridge.cli.main import main
from pybridge.graph.extract import dependency_graph


def test_json_is_the_node_link_form_on_stdout_and_in_a_file(capsys, tmp_path):
    assert main(["graph"]) == 0
    printed = capsys.readouterr().out
    assert nx.utils.graphs_equal(nx.node_link_graph(json.loads(printed), edges="edges"), dependency_graph())
    assert {"source": "Proofs.SignRepresents", "target": "Paper.theorem1"} in json.loads(printed)["edges"]
    assert main(["graph", "-o", str(tmp_path / "new" / "Graph.JSON")]) == 0
    assert (tmp_path / "new" / "Graph.JSON").read_text() == printed


def test_dot_has_every_edge(tmp_path):
    assert main(["graph", "--of", "Lemma 1", "-o", str(tmp_path / "lemma.dot")]) == 0
    text, graph = (tmp_path / "lemma.dot").read_text(encoding="utf-8"), dependency_graph()
    part = graph.subgraph(nx.ancestors(graph, "Paper.lemma1") | {"Paper.lemma1"})
    assert text.startswith("digraph")
    assert set(re.findall(r'^  "(.+)" -> "(.+)";$', text, re.MULTILINE)) == set(part.edges)


def test_depends_names_the_steps_and_the_axioms(capsys):
    assert main(["graph", "--depends", "Theorem 1"]) == 0
    printed = capsys.readouterr().out
    assert printed.startswith("Paper.theorem1 (Proofs/Paper.lean:")
    assert "axioms: propext, Classical.choice, Quot.sound" in printed
    assert re.search(r"Lemma 2 +Attention\.exists_rationalFn", printed)


def test_order_goes_from_the_numbers_to_the_paper(capsys):
    assert main(["graph", "--order", "theorem1"]) == 0
    files = re.findall(r"^ ?\d+\. (\S+\.lean)", capsys.readouterr().out, re.MULTILINE)
    assert (files[0], files[-1]) == ("Proofs/Numbers/OrderedField.lean", "Proofs/Paper.lean")
    assert files.index("Proofs/Attention/Lemma1.lean") < files.index("Proofs/Attention/Lemma2.lean")
    assert len(set(files)) == len(files)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["-o", "graph.png"], "graph.png: the extension picks the format: use .json, .dot or .html"),
        (["--depends", "theorem9"], "the library has no declaration 'theorem9'"),
        (["--of", "lemma1", "--depends", "lemma2"], "name one declaration"),
        (["--timeout", "0"], "expected a positive number"),
    ],
)
def test_bad_arguments_exit_2(capsys, words, cause):
    assert main(["graph", *words]) == 2
    printed = capsys.readouterr()
    assert cause in printed.err
    assert printed.out == ""
