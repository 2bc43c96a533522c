"""Works the studio without a browser, through the widgets that a person would see."""

import asyncio
import re
from html import unescape

from ipywidgets import HTML, Button, Checkbox, Dropdown, IntSlider, Text

from battleforge.widgets.canvas import DENSITY, PictureCanvas
from battleforge.widgets.tactics.studio.map_picture import Frame


def visible(widget):
    if "bf-hidden" not in widget._dom_classes:
        yield widget
        for child in getattr(widget, "children", ()):
            yield from visible(child)


def words(widget):
    html = " ".join(each.value for each in visible(widget) if isinstance(each, HTML))
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())


class Designer:
    def __init__(self, editor):
        self.editor = editor

    @property
    def value(self):
        return self.editor.value

    def part(self, name, position=0):
        return [each for each in visible(self.editor) if f"bf-{name}" in each._dom_classes][
            position
        ]

    def find(self, kind, within=None):
        return [each for each in visible(within or self.editor) if isinstance(each, kind)]

    def press(self, *labels, within=None):
        for label in labels:
            buttons = self.find(Button, within)
            name = re.compile(rf"{re.escape(label)}( \(.*\))?")
            found = [each for each in buttons if name.fullmatch(each.description)]
            assert found, f"no {label!r} among {[each.description for each in buttons]}"
            assert not found[0].disabled
            found[0].click()

    def control(self, field, kind, position=0):
        row = self.part("entry-id" if field == "entry id" else f"field-{field}")
        return self.find(kind, row)[position]

    def type(self, field, text, position=0):
        self.control(field, Text, position).value = str(text)

    def tick(self, field, is_on=True):
        self.control(field, Checkbox).value = is_on

    def choose(self, field, label):
        self.control(field, Dropdown).label = label

    def slide(self, field, *values):
        next(c for c in self.editor.children if "bf-new-gesture" in c._dom_classes).click()
        for value in values:
            self.control(field, IntSlider).value = value

    def reset(self, field):
        self.control(field, Button, -1).click()

    def save_as(self, name):
        self.press("Save as")
        self.find(Text, self.part("prompt"))[0].value = name
        self.press("Save here")

    def changes(self):
        self.press("Changes")
        return [words(row) for row in visible(self.editor) if "bf-change" in row._dom_classes]

    @property
    def canvas(self):
        return self.find(PictureCanvas)[0]

    def send(self, event, tile, frame=None):
        self.pointer(event, *(frame or Frame.of(self.value)).layout.point(tile))

    def pointer(self, event, x, y):
        content = {"event": event, "x": x * DENSITY, "y": y * DENSITY}
        self.canvas._handle_frontend_event(None, content, [])

    def key(self, key):
        content = dict.fromkeys(("shift_key", "ctrl_key", "meta_key"), False)
        self.canvas._handle_frontend_event(None, content | {"event": "key_down", "key": key}, [])

    def drag(self, start, *through, end="mouse_up"):
        frame = Frame.of(self.value)
        self.send("mouse_down", start, frame)
        for tile in through:
            self.send("mouse_move", tile, frame)
        if end:
            self.send(end, (start, *through)[-1], frame)

    @property
    def status(self):
        return words(self.part("status"))

    @property
    def question(self):
        return words(self.editor._prompt.widget)

    @property
    def panel(self):
        return words(self.part("balance"))

    @property
    def undo_steps(self):
        return self.editor._session._timeline._position

    async def settled(self):
        """Wait until the live panel has its last word, and return that."""
        await asyncio.wait_for(self.editor._live._task, 300)
        return self.panel
