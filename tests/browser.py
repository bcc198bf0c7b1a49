"""Headless Chromium for the tests of pages. It is the one on PATH, driven by Playwright.

    with chromium() as browser, visit(browser, path) as page:
        page.click("summary")

Without a browser a test is skipped, unless PYBRIDGE_REQUIRE_BROWSER or CI is set: then it fails.
"""

import os
import shutil
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import pytest

NAMES = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")

# Playwright also turns off Chromium's background traffic and updates. No host name resolves at all.
FLAGS = ("--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND")


def find_chromium():
    """The browser's path. If there is none to drive, this skips or fails the test."""
    path = next(filter(None, map(shutil.which, NAMES)), None)
    if path and find_spec("playwright"):
        return path
    reason = "the playwright package is not installed" if path else "there is no Chromium on PATH"
    if os.environ.get("PYBRIDGE_REQUIRE_BROWSER") or os.environ.get("CI"):
        pytest.fail(f"browser tests are required here, but {reason}")
    pytest.skip(f"browser test skipped: {reason}")


@contextmanager
def chromium():
    """A running browser. Starting one takes a second, so share it within a module."""
    path = find_chromium()
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def visit(browser, path, *, width=1100, height=900, dark=False):
    """A Playwright `Page` showing a file, offline.

    On leaving, the test fails if the page asked for anything but itself, logged an error or opened a dialog.
    """
    address = Path(path).resolve().as_uri()
    faults = []

    def request(route):
        if route.request.is_navigation_request() and route.request.url.startswith("file:"):
            route.continue_()
        else:
            faults.append(f"request for {route.request.url}")
            route.abort()

    def dialog(box):
        faults.append(f"dialog: {box.message}")
        box.dismiss()

    context = browser.new_context(
        viewport={"width": width, "height": height}, color_scheme="dark" if dark else "light", offline=True
    )
    try:
        page = context.new_page()
        page.route("**/*", request)
        page.on("dialog", dialog)
        page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
        page.on("console", lambda line: faults.append(line.text) if line.type == "error" else None)
        page.goto(address)
        yield page
        assert not faults, faults
    finally:
        context.close()
