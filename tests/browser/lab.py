"""Driving JupyterLab and a board in it, as a person would."""

import re
from io import BytesIO
from pathlib import Path

import nbformat
from PIL import Image
from playwright.sync_api import expect

from battleforge.tactics.actions import Attack, End, Move
from battleforge.tactics.picture.grid import Grid
from tests.support import ROOT

SCREENSHOTS = ROOT / "build" / "screenshots"
PATIENCE_MS = 60_000
OPEN = "async path => { await jupyterapp.commands.execute('docmanager:open', {path}) }"
CLOSE_ALL = """async () => {
    const {shell, serviceManager} = jupyterapp;
    for (const widget of [...shell.widgets('main')]) widget.dispose();
    await serviceManager.sessions.shutdownAll();
}"""

expect.set_options(timeout=PATIENCE_MS)


class Lab:
    """One page may serve many notebooks in turn, since JupyterLab takes seconds to load."""

    def __init__(self, page, server, name="untitled"):
        self.page, self.server, self.name = page, server, name
        self.workspace = Path(server["root_dir"])
        self.errors = []
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._on_console)
        page.on("dialog", lambda dialog: dialog.accept())

    def _on_console(self, message):
        # Lab itself asks for a few optional files that are not there.
        if message.type == "error" and "404 (Not Found)" not in message.text:
            self.errors.append(message.text)

    def open(self, path):
        if self.page.evaluate("'jupyterapp' in window"):
            self.page.evaluate(OPEN, path)
        else:
            self.page.goto(
                f"{self.server['url']}lab/tree/{path}?reset&token={self.server['token']}"
            )
        expect(self.page.get_by_text(re.compile(r"\| Idle"))).to_be_visible()

    def run(self, *cells):
        """Open a new notebook with these cells, and run the first."""
        path = f"notebooks/{self.name}.ipynb"
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = nbformat.v4.new_notebook(metadata={"kernelspec": kernel})
        notebook.cells = [nbformat.v4.new_code_cell(cell) for cell in cells]
        nbformat.write(notebook, self.workspace / path)
        self.open(path)
        self.run_cell(0)

    def run_cell(self, index):
        self.page.locator(".jp-CodeCell .cm-content").nth(index).click()
        self.page.keyboard.press("Control+Enter")

    def menu(self, title, *items):
        self.page.get_by_role("menuitem", name=title, exact=True).click()
        for item in items:
            self.page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()

    def restart_kernel(self):
        self.menu("Kernel", "Restart Kernel…")
        with self.page.expect_response(re.compile("/restart")):
            self.page.get_by_role("button", name="Confirm Kernel Restart").click()
        expect(self.page.get_by_text(re.compile(r"\| Idle"))).to_be_visible()

    def close(self):
        """The notebooks and their kernels, whose simulations would slow the next test."""
        self.page.evaluate(CLOSE_ALL)

    def set_theme(self, name):
        self.menu("Settings", "Theme", f"JupyterLab {name}")
        is_light = str(name == "Light").lower()
        expect(self.page.locator("body")).to_have_attribute("data-jp-theme-light", is_light)
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def save_and_reload(self):
        with self.page.expect_response(lambda r: r.request.method == "PUT" and ".ipynb" in r.url):
            self.menu("File", "Save Notebook")
        self.page.reload()

    def screenshot(self, name, element=None):
        SCREENSHOTS.mkdir(parents=True, exist_ok=True)
        (element or self.page).screenshot(path=SCREENSHOTS / f"{name}.png")


class BoardPage:
    def __init__(self, lab, scenario):
        self.page, self.grid = lab.page, Grid.of(scenario.board)
        self.root = lab.page.locator(".bf-board")
        self.canvas = self.root.locator("canvas")
        self.status = self.root.locator(".bf-message")
        self.log = self.root.locator(".bf-line")
        expect(self.status).to_be_visible()
        self.wait_for_paint()

    def wait_for_paint(self):
        self.page.wait_for_function(
            """() => {
                const canvas = document.querySelector('.bf-board canvas');
                if (!canvas) return false;
                const corner = [canvas.width - 1, canvas.height - 1, 1, 1];
                return canvas.getContext('2d').getImageData(...corner).data[3] > 0;
            }"""
        )

    def position(self, tile):
        scale = self.canvas.bounding_box()["width"] / self.grid.picture_width
        return {axis: at * scale for axis, at in zip("xy", self.grid.point(tile), strict=True)}

    def click(self, tile):
        self.canvas.click(position=self.position(tile))

    def hover(self, tile):
        self.canvas.hover(position=self.position(tile))

    def press(self, label):
        self.root.get_by_role("button", name=label).click()

    def expect_colour(self, tile, colour):
        """Wait until the token on a tile has this colour, just above its label."""
        wanted = tuple(bytes.fromhex(colour[1:]))
        for _ in range(100):
            image = Image.open(BytesIO(self.canvas.screenshot())).convert("RGB")
            if (found := image.getpixel(self.grid.point(tile, 0.5, 0.22))) == wanted:
                return
            self.page.wait_for_timeout(100)
        raise AssertionError(f"tile {tile} is {found}, not {wanted}")

    def play(self, match, action):
        """Click out one action, and return the match after it."""
        if isinstance(action, End):
            self.press("End turn")
        else:
            self.canvas.press("Escape")
            self.click(match.unit(action.unit).at)
            if isinstance(action, Move):
                self.click(action.to)
            elif isinstance(action, Attack):
                self.click(match.unit(action.target).at)
            else:
                self.press(match.design.catalog.ability_label(action.ability))
                expect(self.root.locator(".bf-aiming")).to_be_visible()
                self.click(action.at)
        match = match.apply(action)
        expect(self.log).to_have_count(len(match.log))
        expect(self.log.first).to_have_text(match.log[-1])
        return match
