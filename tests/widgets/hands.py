"""Works a tactics board without a browser, by the messages that its canvas would send."""

from html import unescape

from ipywidgets import Button

from battleforge.tactics.picture.layout import Layout
from battleforge.widgets.canvas import DENSITY


class Hands:
    def __init__(self, board):
        self.board = board

    def widgets(self, kind, parent=None):
        for child in getattr(parent or self.board, "children", ()):
            yield from [child] if isinstance(child, kind) else self.widgets(kind, child)

    def send(self, event, tile):
        x, y = Layout.of(self.board.match.design.board).point(tile)
        content = {"event": event, "x": x * DENSITY, "y": y * DENSITY}
        self.board._canvas._handle_frontend_event(None, content, [])

    def click(self, *tiles):
        for tile in tiles:
            self.send("mouse_down", tile)

    def hover(self, tile):
        self.send("mouse_move", tile)

    def key(self, *keys):
        for key in keys:
            held = dict.fromkeys(["shift_key", "ctrl_key", "meta_key"], False)
            content = {"event": "key_down", "key": key, **held}
            self.board._canvas._handle_frontend_event(None, content, [])

    def button(self, label):
        buttons = [each for each in self.widgets(Button) if each.description.startswith(label)]
        return min(buttons, key=lambda each: len(each.description))

    def press(self, *labels):
        for label in labels:
            self.button(label).click()

    @property
    def status(self):
        return unescape(self.board._status.value)

    @property
    def history(self):
        return [str(action) for action in self.board.match.history]

    def drawn(self, kind):
        return [shape for shape in self.board._canvas._picture.shapes if isinstance(shape, kind)]
