"""Small parts of the builder."""

from collections.abc import Callable

from battleforge.armies import wording
from battleforge.armies.model.catalog import name_of
from battleforge.armies.sheets import FEW_COLUMNS
from battleforge.core.text.words import counted
from battleforge.widgets.controls import Text, Textarea
from battleforge.widgets.forms.rows import parsed_number
from battleforge.widgets.parts import UserInput, box, button, macros, repeating

html = macros(
    "armies/builder.html",
    FEW_COLUMNS=FEW_COLUMNS,
    counted=counted,
    name_of=name_of,
    wording=wording,
)


class Entry(Text):
    """A text box. What is half typed stays, and what was refused gives way to the old value."""

    def __init__(self, on_input: Callable[[str], object], kind: str, tooltip: str) -> None:
        super().__init__(continuous_update=False, tooltip=tooltip)
        self.add_class(kind)
        self._input = UserInput()
        self._input.listen(self, lambda text: on_input(text.strip()))

    def show(self, value: object) -> None:
        with self._input.ignored():
            self.value = str(value)


class NotesBox(Textarea):
    def __init__(self, on_input: Callable[[str], object], placeholder: str) -> None:
        super().__init__(continuous_update=False, rows=1, placeholder=placeholder)
        self.add_class("bf-notes")
        self._input = UserInput()
        self._input.listen(self, lambda text: on_input(text.strip()))

    def show(self, notes: str | None) -> None:
        with self._input.ignored():
            self.value = notes or ""


class Stepper:
    """A number, with buttons to step it. `on_change` gets a function of the present number."""

    def __init__(self, on_change: Callable[[Callable[[int], int]], None], name: str) -> None:
        def typed(text: str) -> None:
            on_change(lambda _: int(parsed_number(text, int, name)))

        self._less = button("\N{MINUS SIGN}", lambda: on_change(lambda n: n - 1), tooltip="Fewer")
        self._more = button("+", lambda: on_change(lambda n: n + 1), tooltip="More")
        self._box = Entry(typed, "bf-number", name)
        self.widget = box("bf-stepper", repeating(self._less), self._box, repeating(self._more))

    def show(self, number: int, least: int, most: int) -> None:
        """The buttons keep to the range. Any number can be typed, and is then flagged."""
        self._box.show(number)
        self._less.disabled, self._more.disabled = number <= least, number >= most
