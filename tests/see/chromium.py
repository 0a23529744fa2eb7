"""Driving Neo4j Browser and reports in the Chromium that is on PATH."""

import os
import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
]


@contextmanager
def launched():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("there is no Chromium on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield browser
        browser.close()


class Tab:
    """A page in a new profile. It records its errors, and stops and records outside requests."""

    def __init__(self, browser, width=1280, height=900):
        self.page = browser.new_page(viewport={"width": width, "height": height})
        self.page.set_default_timeout(60_000)
        self.errors, self.requests, self.outside = [], [], []
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", lambda said: said.type == "error" and self.errors.append(said.text))
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.context.route(_is_outside, self._stop)

    def _stop(self, route):
        self.outside.append(route.request.url)
        route.abort()

    def log_in(self, url, password):
        self.page.goto(url)
        self.page.fill("input[data-testid=password]", password)
        self.page.click("[data-testid=connect]")
        self.page.wait_for_function("() => localStorage['neo4j.grass']?.includes('node.Best')")

    def run(self, text=None):
        """Run `text` in Browser, or else what its editor holds. Return the new frame."""
        if text is not None:
            self.page.click("#monaco-main-editor")
            self.page.keyboard.press("ControlOrMeta+A")
            self.page.evaluate(_PASTE, text)
        frames = self.page.locator("[data-testid=frame]")
        before = frames.count()
        self.page.locator("[data-testid=editor-Run]").first.click()
        frames.nth(before).wait_for()
        return frames.first

    def picture(self, text=None):
        """Run a query, and return each caption's colour for the nodes and for the edges."""
        frame = self.run(text)
        frame.locator("g.node").first.wait_for()
        nodes = frame.locator("g.node").evaluate_all(_DRAWN)
        return dict(nodes), frame.locator("g.relationship").evaluate_all(_DRAWN)


def _is_outside(url):
    return urlsplit(url).hostname not in (None, "127.0.0.1")


# Typed text would have its brackets closed and its lines indented.
_PASTE = """text => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    document.activeElement.dispatchEvent(new ClipboardEvent("paste", {clipboardData}));
}"""
_DRAWN = """all => all.map(each => [
    each.textContent.trim(), each.querySelector(".b-outline").getAttribute("fill")
])"""
