import pytest

from tests.browser import chromium, find_chromium, visit


def test_a_page_that_is_not_self_contained_or_has_an_error_fails(tmp_path):
    path = tmp_path / "page.html"
    (tmp_path / "other.css").write_text("p { color: red }")
    with chromium() as browser:
        path.write_text("<p>plain</p>")
        with visit(browser, path) as page:
            assert page.inner_text("p") == "plain"
        for html, fault in [
            ('<link rel="stylesheet" href="other.css">', "request for"),
            ("<script>missing()</script>", "script error"),
            ("<script>alert(1)</script>", "dialog"),
        ]:
            path.write_text(html)
            with pytest.raises(AssertionError, match=fault), visit(browser, path):
                pass


@pytest.mark.parametrize("variable", [None, "CI", "PYBRIDGE_REQUIRE_BROWSER"])
def test_no_browser_is_a_skip_unless_one_is_required(monkeypatch, tmp_path, variable):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("CI", raising=False)
    monkeypatch.delenv("PYBRIDGE_REQUIRE_BROWSER", raising=False)
    if variable:
        monkeypatch.setenv(variable, "1")
    with pytest.raises(pytest.fail.Exception if variable else pytest.skip.Exception, match="no Chromium"):
        find_chromium()
