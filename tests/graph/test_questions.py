import networkx as nx
import pytest

from pybridge.errors import InvalidInput
from pybridge.graph.extract import dependency_graph
from pybridge.graph.questions import MAX_OVERVIEW_NODES, find_declaration, overview, paper_results, rests_on


@pytest.fixture(scope="module")
def graph():
    return dependency_graph()


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Paper.theorem1", "Paper.theorem1"),
        ("theorem1", "Paper.theorem1"),
        (" THEOREM 1 ", "Paper.theorem1"),
        ("Paturi–Saks", "Paper.paturi_saks"),
        ("Paturi and Saks", "Paper.paturi_saks"),
        ("Definition 4", "Proofs.SignRepresents"),
        ("Head.eval", "Proofs.Head.eval"),
        ("tilde_eq", "Proofs.Attention.tilde_eq"),
    ],
)
def test_a_declaration_is_found_by_name_or_title(graph, text, name):
    assert find_declaration(graph, text) == name


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("eval", r"could be any of Proofs\.Poly\.eval"),
        ("theorm1", r"did you mean Paper\.theorem1"),
        ("", r"the paper's results are .*Paper\.lemma1"),
    ],
)
def test_an_unclear_name_is_refused_with_candidates(graph, text, cause):
    with pytest.raises(InvalidInput, match=cause):
        find_declaration(graph, text)


def test_theorem_1_rests_on_the_alternating_sum_and_not_on_the_reals(graph):
    part = rests_on(graph, "Theorem 1")
    assert {"Proofs.alternatingSum_eq_zero", "Proofs.Attention.exists_rationalFn"} < set(part)
    assert "Proofs.Real" in graph
    assert "Proofs.Real" not in part
    assert list(part) == [name for name in graph if name in part]
    assert list(part)[-1] == "Paper.theorem1"


def test_the_overview_is_small_and_keeps_exactly_the_true_dependencies(graph):
    small = overview(graph)
    assert set(paper_results(graph)) < set(small)
    assert len(small) <= MAX_OVERVIEW_NODES
    for name in small:
        assert nx.ancestors(small, name) == nx.ancestors(graph, name) & set(small)
    assert set(small.edges) == set(nx.transitive_reduction(small).edges)
