"""The text box for a formula or a script, with its mistakes and the names that it may use."""

import re
from collections.abc import Callable
from typing import Any

from ipywidgets import Widget
from traitlets import Unicode

from battleforge.core.model.fields import Field, KeyPath
from battleforge.formulas.scripts import Written, as_text, checked
from battleforge.formulas.vocabulary import Place, Vocabulary
from battleforge.widgets.controls import HTML, Textarea
from battleforge.widgets.edit_session import EditSession
from battleforge.widgets.forms.rows import Row
from battleforge.widgets.forms.values import Slider
from battleforge.widgets.parts import macros, set_class

# What a game offers at a path of a document, or None if no formula is there.
Offers = Callable[[Any, KeyPath], tuple[Place, Vocabulary] | None]

_macros = macros("forms/formula.html")


class _Code(Textarea):
    # An echo of one key could arrive after the next was typed, and take it back.
    value = Unicode().tag(sync=True, echo_update=False)


class FormulaRow(Row):
    """Every key is an edit, and those from one visit to the box are one step of Undo."""

    def __init__(self, session: EditSession[Any], field: Field, offers: Offers) -> None:
        self._offers = offers
        self._checked: object = None
        super().__init__(session, field)
        self.widget.add_class("bf-formula")

    def build(self) -> list[Widget]:
        self._box = self.input.listen(_Code(rows=1), self._on_typing)
        self._box.placeholder = self.field.hint.unset or self._box.placeholder
        self._names = HTML().add_class("bf-names")
        self._mistakes = HTML().add_class("bf-mistakes")
        return [self._box, self._mistakes, self._names]

    def _on_typing(self, text: str) -> None:
        value = self._read(text)
        self.enter(lambda: value, (self.path, "typing"))

    def _read(self, text: str) -> Written | None:
        """In the form that its file had, so that typing a formula back leaves no change."""
        if self.field.hint.unset and not text.strip():
            return None
        change = self.session.change_at(self.path)
        had: Written | None = change.before if change else self.value
        if had is not None and text == _shown(had):
            return had
        if text in ("true", "false"):
            return text == "true"
        if re.fullmatch(r"0|-?[1-9][0-9]{0,8}", text):
            return int(text)
        is_block = "\n" in text and (as_text(had or "").endswith("\n") or "\n" not in str(had))
        return text + "\n" * is_block

    def show(self, path: KeyPath) -> None:
        super().show(path)  # which does nothing when only another key has changed
        offered = self._offers(self.session.document, path)
        if (self.value, offered) == self._checked:
            return
        self._checked = self.value, offered
        if offered is None:
            self._mistakes.value = ""
            self.widget.remove_class("bf-broken")
            return
        place, words = offered
        _, mistakes, warnings = checked(0 if self.value is None else self.value, place, words)
        self._mistakes.value = str(_macros["mistakes"](mistakes, warnings))
        self._names.value = str(_macros["names"](words.on_offer(place), place, self.hint.help))
        set_class(self.widget, "bf-broken", mistakes)
        set_class(self.widget, "bf-script", "\n" in _shown(self.value))

    def display(self, value: Any, is_another: bool) -> None:
        # Writing to the box moves its cursor, so what was typed there is left alone.
        may_show = value is not None or self.hint.unset
        if may_show and (is_another or self._read(self._box.value) != value):
            self._box.value = _shown(value)


class InlineFormulaRow(FormulaRow):
    """Beside its label. If the field has a `span`, a plain number gets a slider."""

    def build(self) -> list[Widget]:
        parts, self._slider = super().build(), None
        if self.field.hint.span is None:
            return parts
        self._box.tooltip = "A number, or a formula"
        self._slider = self.input.listen(Slider(), lambda n: self.enter(lambda: n, self.path))
        return [self._slider, *parts]

    def _on_typing(self, text: str) -> None:
        if self._slider is not None and text.strip() in ("", "-"):
            self.wait_for_more()
        else:
            super()._on_typing(text)

    def _read(self, text: str) -> Written | None:
        return super()._read(text.strip() if text.strip().removeprefix("-").isdecimal() else text)

    def display(self, value: Any, is_another: bool) -> None:
        super().display(value, is_another)
        self.widget.add_class("bf-inline")
        set_class(self.widget, "bf-one-line", self.field.name != "script")
        if value is None and not self.hint.unset:
            self._box.value = ""
        if self._slider is not None:
            number = self.hint.initial if value is None else value
            self._box.placeholder = str(number if value is None else "")
            set_class(self.widget, "bf-plain", isinstance(number, int))
            if isinstance(number, int):
                self._slider.show(self.hint, number, is_another)


def _shown(formula: Written | None) -> str:
    return "" if formula is None else as_text(formula).removesuffix("\n")
