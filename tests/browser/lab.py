"""Driving JupyterLab and a board in it, as a person would."""

import re
from io import BytesIO
from pathlib import Path

import nbformat
from PIL import Image
from playwright.sync_api import expect

from battleforge.tactics.picture.layout import Layout
from battleforge.tactics.rules.actions import Attack, End, Move
from battleforge.tactics.text.story import told_log
from tests.support import ROOT

SCREENSHOTS = ROOT / "build" / "screenshots"
PATIENCE_MS = 60_000
START = "import battleforge as bf\n"
ROOM_TO_SCROLL = "\n" * 60  # a cell to follow a widget
OPEN = "async path => { await jupyterapp.commands.execute('docmanager:open', {path}) }"
CLOSE_ALL = """async () => {
    const {shell, serviceManager} = jupyterapp;
    for (const widget of [...shell.widgets('main')]) widget.dispose();
    await serviceManager.sessions.shutdownAll();
}"""
SET_CELLS = """cells => {
    const {content} = jupyterapp.shell.currentWidget, notebook = content.model.sharedModel;
    const stale = notebook.cells.length;
    notebook.insertCells(stale, cells.map(source => ({cell_type: 'code', source})));
    notebook.deleteCellRange(0, stale);
    content.activeCellIndex = 0;
    content.outerNode.scrollTop = 0;
}"""
EXECUTE = """async code => {
    const {kernel} = jupyterapp.shell.currentWidget.sessionContext.session;
    return (await kernel.requestExecute({code, silent: true}).done).content;
}"""
# Every canvas draws through the one manager that ipycanvas opens as it is imported.
# `%reset` collects garbage, which is quick once all that an earlier test kept is frozen.
FORGET_EVERYTHING = """
from unittest.mock import patch
from ipywidgets.widgets.widget import _instances
for widget in [*_instances.values()]:
    if type(widget).__name__ != "_CanvasManager":
        widget.close()
patch.stopall()
patch("battleforge.analysis.running.forecast.MATCHES", 1_000).start()
%reset -f
import gc; gc.freeze(); del gc
"""

expect.set_options(timeout=PATIENCE_MS)


class Lab:
    """A page and a notebook may serve many tests in turn, since each takes seconds to start."""

    def __init__(self, page, server, name="untitled"):
        self.page, self.server, self.name = page, server, name
        self.workspace = Path(server["root_dir"])
        self.errors, self.has_notebook = [], False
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
        self.page.get_by_text(re.compile(r"\| Idle")).wait_for()

    def run(self, *cells):
        """Give the notebook these cells, and run the first."""
        if self.has_notebook:
            self.page.evaluate(SET_CELLS, cells)
        else:
            self._open_new(cells)
        self.run_cell(0)

    def _open_new(self, cells):
        path = f"notebooks/{self.name}.ipynb"
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = nbformat.v4.new_notebook(metadata={"kernelspec": kernel})
        notebook.cells = [nbformat.v4.new_code_cell(cell) for cell in cells]
        nbformat.write(notebook, self.workspace / path)
        self.open(path)
        self.has_notebook = True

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
        self.page.get_by_text(re.compile(r"\| Idle")).wait_for()

    def clear(self):
        """Leave the notebook and its kernel with no outputs, widgets, variables or simulations."""
        self.page.evaluate(SET_CELLS, [""])
        reply = self.page.evaluate(EXECUTE, FORGET_EVERYTHING)
        assert reply["status"] == "ok", reply

    def close(self):
        """The notebooks and their kernels."""
        self.has_notebook = False
        if self.page.evaluate("'jupyterapp' in window"):
            self.page.evaluate(CLOSE_ALL)

    def reset_layout(self):
        """Once a window has been narrow, Lab may keep a wider file browser."""
        self.close()
        self.page.goto("about:blank")

    def set_theme(self, name):
        self.menu("Settings", "Theme", f"JupyterLab {name}")
        is_light = str(name == "Light").lower()
        expect(self.page.locator("body")).to_have_attribute("data-jp-theme-light", is_light)
        expect(self.page.locator("#jupyterlab-splash")).to_have_count(0)

    def save(self):
        with self.page.expect_response(lambda r: r.request.method == "PUT" and ".ipynb" in r.url):
            self.menu("File", "Save Notebook")

    def save_and_reload(self):
        self.save()
        self.page.reload()

    def resize(self, width, height):
        """Return the notebook's pane, once it has followed the window."""
        self.page.set_viewport_size({"width": width, "height": height})
        pane = self.page.locator(".jp-WindowedPanel-outer")
        self.page.wait_for_function(
            "([pane, width]) => Math.abs(pane.getBoundingClientRect().right - width) < 60",
            arg=[pane.element_handle(), width],
        )
        return pane

    def settle(self):
        """Wait until the kernel and the page have dealt with all that each sent the other."""
        for _ in range(2):
            self.page.evaluate(EXECUTE, "")
            self.page.evaluate("new Promise(requestAnimationFrame)")

    def double_click(self, x, y):
        """With time between the clicks for the first to change what is under the pointer."""
        mouse = self.page.mouse
        mouse.move(x, y)
        for count in (1, 2):
            mouse.down(click_count=count)
            mouse.up(click_count=count)
            self.settle()

    def double_press(self, button):
        button.hover()
        box = button.bounding_box()
        self.double_click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def hold(self, key):
        for _ in range(3):
            self.page.keyboard.down(key)
            self.settle()
        self.page.keyboard.up(key)
        self.settle()

    def screenshot(self, name, element=None):
        SCREENSHOTS.mkdir(parents=True, exist_ok=True)
        (element or self.page).screenshot(path=SCREENSHOTS / f"{name}.png")


class BoardPage:
    def __init__(self, lab, scenario):
        self.page, self.layout = lab.page, Layout.of(scenario.board)
        self.root = lab.page.locator(".bf-board")
        self.canvas = self.root.locator("canvas")
        self.status = self.root.locator(".bf-message")
        self.log = self.root.locator(".bf-line")
        self.status.wait_for()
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
        scale = self.canvas.bounding_box()["width"] / self.layout.picture_width
        return {axis: at * scale for axis, at in zip("xy", self.layout.point(tile), strict=True)}

    def point(self, tile):
        box, position = self.canvas.bounding_box(), self.position(tile)
        return box["x"] + position["x"], box["y"] + position["y"]

    def click(self, tile):
        self.canvas.click(position=self.position(tile))

    def hover(self, tile):
        self.canvas.hover(position=self.position(tile))

    def button(self, label):
        return self.root.get_by_role("button", name=label)

    def press(self, label):
        self.button(label).click()

    def expect_colour(self, tile, colour):
        """Wait until the token on a tile has this colour, just above its label."""
        wanted = tuple(bytes.fromhex(colour[1:]))
        for _ in range(100):
            image = Image.open(BytesIO(self.canvas.screenshot())).convert("RGB")
            if (found := image.getpixel(self.layout.point(tile, 0.5, 0.22))) == wanted:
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
                self.root.locator(".bf-aiming").wait_for()
                self.click(action.at)
        match = match.apply(action)
        expect(self.log).to_have_count(len(match.log))
        expect(self.log.first).to_have_text(told_log(match)[-1])
        return match
