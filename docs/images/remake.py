"""Remake the README's two pictures from the demo's data, on a server of their own.

Run `python -m docs.images.remake` in the repository's root, with Chromium on PATH.
"""

import os
import tempfile
from pathlib import Path

import graphtrust
from graphtrust import demo
from graphtrust.server.local import LocalServer
from tests.see.chromium import Tab, launched

HERE = Path(__file__).parent


def remake(folder: Path, server: LocalServer) -> None:
    with graphtrust.connect() as graph:
        claims, gold = demo.towns()
        data = graph.load("demo", claims, *demo.market(), gold=gold)
        data.find_facts()
        data.infer_trust()
        data.report(folder / "report.html")
        view = graph.browse("demo")

    with launched() as chromium:
        tab = Tab(chromium, 1280, 900)
        tab.log_in(view.url, server.home.password)
        tab.picture()
        frame = tab.page.locator("[data-testid=frame]").first
        tab.page.wait_for_timeout(3000)  # The layout settles.
        # Drag the picture out from under the legend.
        tab.page.mouse.move(300, 160)
        tab.page.mouse.down()
        tab.page.mouse.move(160, 160, steps=4)
        tab.page.mouse.up()
        frame.screenshot(path=HERE / "browser.png")

        page = Tab(chromium, 1000, 900).page
        page.goto((folder / "report.html").as_uri())
        box = page.locator("#providers").bounding_box()
        clip = {"x": 0, "y": 0, "width": 1000, "height": box["y"] + box["height"] + 24}
        page.screenshot(path=HERE / "report.png", clip=clip, full_page=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["GRAPHTRUST_HOME"] = home
        os.environ.pop("NEO4J_URI", None)
        server = LocalServer()
        try:
            remake(Path(home), server)
        finally:
            server.stop()
