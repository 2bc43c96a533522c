"""Driving the design studio in JupyterLab, as a person would."""

import re
from io import BytesIO

import numpy as np
from PIL import Image
from playwright.sync_api import expect

import battleforge as bf
from battleforge.core.drawing.artwork import png_of
from battleforge.widgets.tactics.studio.map_picture import Frame
from tests.browser.lab import ROOM_TO_SCROLL, START


class StudioPage:
    def __init__(self, lab, scenario=None):
        self.lab, self.page = lab, lab.page
        self.root = lab.page.locator(".bf-studio")
        self.canvas = self.root.locator(".bf-map canvas")
        self.status = self.root.locator(".bf-body .bf-message")
        self.prompt = self.root.locator(".bf-prompt")
        self.problems = self.root.locator(".bf-problems li")
        self.metrics = self.root.locator(".bf-metrics")
        self.root.locator(".bf-message").first.wait_for()
        if scenario is not None:
            self.shows(scenario)

    def shows(self, scenario):
        """Wait until the canvas has this scenario's size, and is painted."""
        self.frame = Frame.of(scenario)
        self.page.wait_for_function(
            """([width, height]) => {
                const canvas = document.querySelector('.bf-map canvas');
                return canvas?.width == 2 * width && canvas.height == 2 * height
                    && canvas.getContext('2d').getImageData(1, 1, 1, 1).data[3] > 0;
            }""",
            arg=self.frame.size,
        )

    def scroll_into_view(self):
        self.root.evaluate("studio => studio.scrollIntoView()")

    def point(self, tile):
        box = self.canvas.bounding_box()
        scale = box["width"] / self.frame.size[0]
        x, y = self.frame.layout.point(tile)
        return box["x"] + x * scale, box["y"] + y * scale

    def drag(self, start, *through):
        """With one tile, this is a click."""
        self.page.mouse.move(*self.point(start))
        self.page.mouse.down()
        for tile in through:
            self.page.mouse.move(*self.point(tile), steps=2)
        self.page.mouse.up()

    def button(self, label, within=None):
        name = re.compile(rf"^\W*{re.escape(label)}( \(.*\))?\W*$")
        return (within or self.root).get_by_role("button", name=name)

    def press(self, *labels):
        for label in labels:
            self.button(label).click()

    def open(self, *tabs):
        for title in tabs:
            tab = self.button(title, self.root.locator(".bf-tab-bar"))
            tab.click()
            expect(tab).to_have_class(re.compile("bf-on"))

    def field(self, name):
        return self.root.locator(f".bf-field-{name}:visible")

    def type(self, field, text, position=0):
        box = self.field(field).locator("input[type=text]").nth(position)
        box.fill(str(text))
        box.press("Enter")

    def slide(self, field, *shares):
        """Drag a slider's handle through these shares of its length."""
        track = self.field(field).locator(".noUi-base").bounding_box()
        self.field(field).locator(".noUi-handle").hover()
        self.page.mouse.down()
        for share in shares:
            self.page.mouse.move(track["x"] + share * track["width"], track["y"], steps=4)
        self.page.mouse.up()

    def upload(self, path):
        with self.page.expect_file_chooser() as chooser:
            self.press("Upload")
        chooser.value.set_files(path)

    def final_figure(self, metric):
        expect(self.metrics).to_have_attribute("data-state", "final")
        return self.root.locator(f'.bf-now[data-metric="{metric}"] b').inner_text()

    def wait_for_colour(self, tile, colour):
        """Just above the middle of a tile."""
        x, y = (round(2 * at) for at in self.frame.layout.point(tile, 0.5, 0.3))
        self.page.wait_for_function(
            """([x, y, wanted]) => {
                const context = document.querySelector('.bf-map canvas').getContext('2d');
                const found = context.getImageData(x, y, 1, 1).data;
                return wanted.every((level, at) => Math.abs(level - found[at]) < 12);
            }""",
            arg=[x, y, colour],
        )

    def pixels(self):
        text = self.canvas.evaluate("canvas => canvas.toDataURL()")
        return np.asarray(Image.open(BytesIO(png_of(text))), int)


def opened(lab, name, changes=None, width=1280, height=720):
    """The studio on a copy of one of the workspace's files, beside the notebook."""
    design = bf.load(lab.workspace / f"data/{name}.toml").tweak(changes or {})
    path = bf.save(design, lab.workspace / f"notebooks/{lab.name}.toml")
    lab.page.set_viewport_size({"width": width, "height": height})
    lab.run(f'{START}editor = bf.edit(bf.load("{path.name}"))\neditor', ROOM_TO_SCROLL)
    studio = StudioPage(lab, design if hasattr(design, "board") else None)
    studio.scroll_into_view()
    return studio, path
