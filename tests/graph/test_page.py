"""The page, in headless Chromium."""

from itertools import combinations

import networkx as nx
import pytest

from pybridge.graph.extract import dependency_graph
from pybridge.graph.formats import write_graph
from pybridge.graph.questions import overview, rests_on
from tests.browser import chromium, visit


@pytest.fixture(scope="module")
def graph():
    return dependency_graph()


@pytest.fixture(scope="module")
def file(graph, tmp_path_factory):
    return write_graph(graph, tmp_path_factory.mktemp("page") / "map.html")


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


def names(page, selector):
    return page.eval_on_selector_all(selector, "all => all.map(each => each.dataset.name)")


def choose(page, selector, name):
    page.click(f'{selector}[data-name="{name}"]')
    page.wait_for_selector(f'#statement:has-text("{name} ")')


def assert_readable(page):
    """No two boxes overlap, and none is cut off at the side."""
    measure = "all => all.map(each => each.getBoundingClientRect().toJSON())"
    boxes, [view] = page.eval_on_selector_all(".node", measure), page.eval_on_selector_all("#view", measure)
    for a, b in combinations(boxes, 2):
        assert a["right"] <= b["left"] or b["right"] <= a["left"] or a["top"] != b["top"]
    assert all(view["left"] <= box["left"] and box["right"] <= view["right"] for box in boxes)


@pytest.mark.parametrize("width", [1440, 800])
def test_it_opens_on_the_overview(browser, file, graph, width):
    with visit(browser, file, width=width) as page:
        assert names(page, ".node") == list(overview(graph))
        edges = page.eval_on_selector_all(".edge", "all => all.map(e => [e.dataset.used, e.dataset.user])")
        assert set(map(tuple, edges)) == set(overview(graph).edges)
        assert_readable(page)


def test_a_click_shows_words_statement_axioms_and_what_it_rests_on(browser, file, graph):
    below = nx.ancestors(graph, "Paper.theorem1")
    with visit(browser, file) as page:
        choose(page, ".node", "Paper.theorem1")
        assert "sign-represents parity on n bits" in page.inner_text("#words")
        assert page.text_content("#statement") == graph.nodes["Paper.theorem1"]["statement"]
        assert page.locator(".axiom").all_inner_texts() == ["propext", "Classical.choice", "Quot.sound"]
        assert page.inner_text("#rests").startswith(f"{len(below)} declarations")
        assert set(names(page, ".node:not(.aside)")) == below & set(overview(graph)) | {"Paper.theorem1"}

        choose(page, "#statement a", "Proofs.SignRepresents")
        assert "0 < f x ↔ g x = true" in page.inner_text("#detail")
        page.go_back()
        page.wait_for_selector('#detail h2:text-is("Theorem 1")')


def test_it_says_what_theorem_1_depends_on(browser, file, graph):
    with visit(browser, file, width=1440) as page:
        page.click("text=What does Theorem 1 depend on?")
        page.wait_for_selector("text=What Theorem 1 depends on")
        first = set(names(page, ".node"))
        page.click('button:text("More")')
        more = set(names(page, ".node"))
        assert "Proofs.Attention.exists_rationalFn" in first
        assert first < more < set(rests_on(graph, "Theorem 1"))
        assert_readable(page)


def test_it_gives_a_reading_order_that_survives_a_reload(browser, file, graph):
    with visit(browser, file) as page:
        page.click("text=In what order do I read it?")
        page.click('summary:has-text("Proofs/Attention/Lemma2.lean")')
        choose(page, ".row", "Proofs.Attention.tilde_eq")
        page.reload()
        assert names(page, ".row") == list(rests_on(graph, "Theorem 1"))
        assert page.is_visible('.row.chosen[data-name="Proofs.Attention.tilde_eq"]')
        page.click("text=Whole library")
        page.wait_for_selector("text=Reading order for the whole library")
        assert names(page, ".row") == list(graph)


def test_search_works_from_the_keyboard(browser, file):
    with visit(browser, file) as page:
        page.keyboard.type("/lemma 2")
        found = names(page, "#matches a")
        assert found[:2] == ["Paper.lemma2", "Proofs.Attention.exists_rationalFn"]
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")
        page.wait_for_selector(f'#statement:has-text("{found[1]}")')
        assert page.is_hidden("#matches")
        page.fill("#search", "no such (thing")
        assert page.inner_text("#matches") == "No declaration matches."


def test_markup_in_a_docstring_stays_text_and_a_new_axiom_stands_out(browser, graph, tmp_path):
    part = rests_on(graph, "Proofs.bit")
    text = "</script><b id=bold>$data</b><!--"
    part.nodes["Proofs.bit"].update(doc=text, title=text, axioms=["propext", "sorryAx"])
    with visit(browser, write_graph(part, tmp_path / "bit.html")) as page:
        choose(page, ".node", "Proofs.bit")
        assert page.inner_text("#words") == text
        assert page.locator("#bold").count() == 0
        assert page.locator(".foreign").all_inner_texts() == ["sorryAx"]
