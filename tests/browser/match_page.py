"""Driving the views of a fight and a raid in JupyterLab, as a person would."""

import re
from itertools import combinations

from battleforge.core.drawing.palette import FRAME
from battleforge.widgets.raid.camera import HEIGHT, WIDTH

WINDOWS = [(1280, 720), (1920, 1080)]
PICTURE_WIDTH = 720

# Each visible part that holds no other, with how much of its text is cut off.
PARTS = """root => [...root.querySelectorAll(
        'canvas, button, input, select, .bf-message, .bf-log, .bf-title, .bf-phase, .bf-gold, '
        + '.bf-cycle, .bf-progress, .bf-shop-heading, .bf-results > .widget-html')]
    .filter(part => part.offsetParent && part.offsetHeight)
    .map(part => ({
        name: part.textContent.trim().slice(0, 30) || part.className || part.tagName,
        cut: part.matches('input') ? 0 : part.scrollWidth - part.clientWidth,
        ...part.getBoundingClientRect().toJSON(),
    }))"""


class MatchPage:
    def __init__(self, lab, corner=FRAME):
        self.lab, self.page = lab, lab.page
        self.root = lab.page.locator(".bf-board")
        self.canvas = self.root.locator("canvas")
        self.status = self.root.locator(".bf-message")
        self.log = self.root.locator(".bf-line")
        self.canvas.wait_for()
        self.wait_for_colour((1, 1), corner)

    def button(self, label):
        return self.root.get_by_role("button", name=re.compile(rf"^{label}\b"))

    def press(self, *labels):
        for label in labels:
            self.button(label).click()

    def point(self, x, y):
        box = self.canvas.bounding_box()
        scale = box["width"] / PICTURE_WIDTH
        return box["x"] + x * scale, box["y"] + y * scale

    def click(self, x, y):
        self.page.mouse.click(*self.point(x, y))

    def wait_for_colour(self, point, colour):
        self.page.wait_for_function(
            """([x, y, wanted]) => {
                const context = document.querySelector('.bf-board canvas').getContext('2d');
                const found = context.getImageData(2 * x, 2 * y, 1, 1).data;
                return found[3] && wanted.every((level, at) => Math.abs(level - found[at]) < 6);
            }""",
            arg=[*point, list(bytes.fromhex(colour[1:]))],
        )

    def check_layout(self, name):
        """In each window, every part is whole, in view, and clear of the others."""
        for width, height in reversed(WINDOWS):
            notebook = self.lab.resize(width, height)
            self.root.evaluate("view => view.scrollIntoView()")
            self.lab.screenshot(f"{name}-{width}")
            pane, parts = notebook.bounding_box(), self.root.evaluate(PARTS)
            assert len(parts) > 8
            for part in parts:
                assert part["cut"] <= 1, part
                assert part["right"] <= pane["x"] + pane["width"], part
                assert part["bottom"] <= pane["y"] + pane["height"], part
            for one, other in combinations(parts, 2):
                across = min(one["right"], other["right"]) - max(one["left"], other["left"])
                down = min(one["bottom"], other["bottom"]) - max(one["top"], other["top"])
                assert min(across, down) < 1, (one, other)


def in_view(camera, x, y):
    return WIDTH / 2 + (x - camera.x) * camera.zoom, HEIGHT / 2 + (y - camera.y) * camera.zoom
