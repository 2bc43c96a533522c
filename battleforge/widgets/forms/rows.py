"""One line of a form, with its label and reset, and how values are shown and typed."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from html import escape
from typing import Any, Protocol

from ipywidgets import Widget

from battleforge.core.errors import UsageError
from battleforge.core.model.fields import Field, KeyPath, value_at
from battleforge.core.model.file_model import FileModel
from battleforge.core.text.words import counted, listed, shortened, shown
from battleforge.widgets.controls import HTML, Text
from battleforge.widgets.edit_session import EditSession
from battleforge.widgets.parts import Part, UserInput, box, button, set_class


class Control(Part, Protocol):
    """Built once for a field, and then pointed at whichever value it is to show."""

    def show(self, path: KeyPath) -> None: ...


def value_text(value: object) -> str:
    """A value in a few words."""
    if value is None:
        return "not set"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:g}"
    if isinstance(value, FileModel | Mapping):
        return "a table"
    if isinstance(value, tuple):
        if any(isinstance(item, FileModel) for item in value):
            return counted(len(value), "item")
        if all(isinstance(item, str) for item in value):
            return listed(value) or "none"
        numbers = ", ".join(map(value_text, value))
        return shortened(f"[{numbers}]" if len(value) > 1 else numbers, 40)
    text = " ".join(str(value).split())
    return "a picture" if text.startswith("data:image/") else shortened(text, 40)


def parsed_number(text: str, kind: type, place: str) -> float:
    """Typed text is read here, since the browser's own number field turns 2.5 into 2 unasked."""
    text = text.strip()
    is_percent = kind is float and text.endswith("%")
    digits = text.removesuffix("%").strip() if is_percent else text
    if re.fullmatch(r"[-+]?(\d{1,15}(\.\d*)?|\.\d+)", digits):
        number = float(f"{digits}e-2" if is_percent else digits)
        if kind is float or number == math.floor(number):
            return number if kind is float else int(number)
    wanted = "a number, such as 0.45" if kind is float else "a whole number, such as 3"
    raise UsageError(f"{place}: expected {wanted}, but found {shown(text)}.")


class Row(ABC):
    def __init__(self, session: EditSession[Any], field: Field) -> None:
        self.session, self.field = session, field
        self.path: KeyPath = ()
        self.hint = field.hint
        self.input = UserInput()
        self._shown: object = None
        self._unfinished_in: object = None
        self._label = HTML().add_class("bf-label")
        self._reset = button("", self._on_reset, icon="undo").add_class("bf-reset")
        self.widget = box("bf-row", self._label, box("bf-inputs", *self.build()), self._reset)

    @abstractmethod
    def build(self) -> list[Widget]: ...

    @abstractmethod
    def display(self, value: Any, is_another: bool) -> None:
        """`is_another` says that the row has been pointed at a different value."""

    @property
    def value(self) -> Any:
        return value_at(self.session.document, self.path)

    @property
    def place(self) -> str:
        return self.session.edits.label(self.session.document, self.path)

    def show(self, path: KeyPath) -> None:
        session, is_another = self.session, path != self.path
        self.path, self.hint = path, session.edits.hint(session.document, path, self.field.hint)
        change = session.change_at(path)
        state = path, self.value, self.hint, change
        if self._unfinished_in not in (None, (session.document, session.loaded)):
            self._shown = None
        if state == self._shown:  # which also leaves alone what is half typed
            return
        self._shown, self._unfinished_in = state, None
        self.widget.remove_class("bf-unfinished")
        label = self.hint.label or str(path[-1])
        tip = escape(self.hint.help or label)
        self._label.value = f'<span title="{tip}">{escape(label)}</span>'
        set_class(self.widget, "bf-changed", change)
        self._reset.tooltip = f"Reset to {value_text(change.before)}" if change else None
        with self.input.ignored():
            self.display(self.value, is_another)

    def enter(self, read: Callable[[], object], gesture: Hashable = None) -> None:
        """Make what `read` gives the value. If it is refused, the old value shows again."""
        edits, path = self.session.edits, self.path
        self.edit(lambda document: edits.set(document, path, read()), gesture)

    def edit(self, change: Callable[[Any], Any], gesture: Hashable = None) -> None:
        self._shown = None
        self.session.do(lambda: self.session.edit(change, gesture))

    def wait_for_more(self) -> None:
        """Mark what is typed as not yet a value. It is dropped at the next edit or save."""
        self._unfinished_in = self.session.document, self.session.loaded
        self.widget.add_class("bf-unfinished")

    def text_box(self, on_input: Callable[[str], object], kind: str, tooltip: str = "") -> Text:
        made = Text(continuous_update=False, tooltip=tooltip or None).add_class(kind)
        return self.input.listen(made, on_input)

    def _on_reset(self) -> None:
        if change := self.session.change_at(self.path):
            self.session.do(lambda: self.session.reset(change))
