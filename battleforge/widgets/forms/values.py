"""The rows for numbers, text, choices and switches."""

from typing import Any, get_args

from ipywidgets import Widget

from battleforge.core.model.fields import Hint, entry_type, initial
from battleforge.widgets.controls import Checkbox, IntSlider, Textarea
from battleforge.widgets.forms.rows import Row, parsed_number
from battleforge.widgets.parts import Chip, Chips, Menu, set_class, set_visible


def typed(value: object) -> str:
    if value is None:
        return ""
    return f"{value:.12g}" if isinstance(value, float) else str(value)


class Slider(IntSlider):
    min: int
    max: int

    def __init__(self) -> None:
        super().__init__(readout=False)

    def show(self, hint: Hint, value: int, is_another: bool) -> None:
        least, most = _slider_span(hint, value, None if is_another else (self.min, self.max))
        end = max(most, least + 1)
        # Each step goes to the browser alone and keeps the value in range. Given them together,
        # it may clamp the value to the old range, and send that back as if a person had moved it.
        self.min = min(self.min, least)
        self.max = max(self.max, end)
        self.value = min(max(value, least), most)
        self.min = least
        self.max = end
        self.disabled = least == most


class OptionalRow(Row):
    """A row with a tick box for leaving its value out, if it may be."""

    def unset_box(self) -> list[Widget]:
        self._unset = None
        hint = self.field.hint
        can_be_unset = self.field.is_optional and hint.unset
        if not can_be_unset or (hint.initial is None and not self._can_follow()):
            return []
        self._unset = Checkbox(description=self.field.hint.unset, indent=False)
        return [self.input.listen(self._unset, self._on_unset)]

    def _can_follow(self) -> bool:
        return bool(self.field.hint.span or self.field.hint.refers_to)

    def _on_unset(self, is_unset: bool) -> None:
        self.enter(lambda: None if is_unset else self.effective(None))

    def effective(self, value: Any) -> Any:
        return initial(self.field._replace(hint=self.hint)) if value is None else value

    def display_unset(self, value: object) -> None:
        set_class(self.widget, "bf-unset", value is None)
        if self._unset is not None:
            self._unset.value, self._unset.description = value is None, self.hint.unset
            set_visible(self._unset, self.hint.unset)


class NumberRow(OptionalRow):
    def build(self) -> list[Widget]:
        self._box = self.text_box(self._on_text, "bf-number")
        self._slider = None
        if self.field.hint.span is None or self.field.annotation is not int:
            return [self._box, *self.unset_box()]
        self._slider = self.input.listen(Slider(), lambda n: self.enter(lambda: n, self.path))
        return [self._slider, self._box, *self.unset_box()]

    def _on_text(self, text: str) -> None:
        if self.field.is_optional and not text.strip():
            self.enter(lambda: None)
        else:
            self.enter(lambda: parsed_number(text, self.field.annotation, self.place))

    def display(self, value: Any, is_another: bool) -> None:
        self._box.value = typed(value)
        has_usual = self.hint.is_bounded or self.hint.is_own
        self._box.placeholder = typed(self.hint.initial) if has_usual else "\N{EN DASH}"
        if self._slider is not None:
            self._slider.show(self.hint, self.effective(value), is_another)
        self.display_unset(value)


class NumbersRow(Row):
    """A few numbers with names, such as x and y."""

    def build(self) -> list[Widget]:
        self._boxes = [self.text_box(self._on_text, "bf-number", p) for p in self.field.hint.parts]
        for each, part in zip(self._boxes, self.field.hint.parts, strict=True):
            each.placeholder = part
        return self._boxes

    def _on_text(self, _: str) -> None:
        texts = [each.value.strip() for each in self._boxes]
        kind = entry_type(self.field.annotation)
        if all(texts) or not self.field.is_optional:
            self.enter(lambda: [parsed_number(text, kind, self.place) for text in texts])
        elif any(texts):
            self.wait_for_more()
            self.session.do(lambda: f"{self.place}: fill in every box, or empty them all.")
        elif self.value is not None:
            self.enter(lambda: None)
        else:
            self.widget.remove_class("bf-unfinished")

    def display(self, value: Any, is_another: bool) -> None:
        for position, each in enumerate(self._boxes):
            each.value = "" if value is None else typed(value[position])


class TextRow(Row):
    def build(self) -> list[Widget]:
        self._box = self.text_box(lambda text: self.enter(lambda: self.read(text)), "bf-text")
        self._box.placeholder = self.field.hint.unset
        return [self._box]

    def read(self, text: str) -> object:
        return text.strip() or (None if self.field.is_optional else "")

    def display(self, value: Any, is_another: bool) -> None:
        self._box.value = typed(value)


class NotesRow(Row):
    def build(self) -> list[Widget]:
        box = Textarea(continuous_update=False, rows=1, placeholder=self.field.hint.help)
        self._box = self.input.listen(box, lambda text: self.enter(lambda: text.strip() or None))
        return [self._box.add_class("bf-notes")]

    def display(self, value: Any, is_another: bool) -> None:
        self._box.value = typed(value)


class ListRow(TextRow):
    """Any number of plain values, with commas between."""

    def read(self, text: str) -> object:
        kind = entry_type(self.field.annotation)
        items = [item.strip() for item in text.split(",") if item.strip()]
        return [parsed_number(i, kind, self.place) if kind in (int, float) else i for i in items]

    def display(self, value: Any, is_another: bool) -> None:
        self._box.value = ", ".join(map(typed, value or ()))


class SwitchRow(Row):
    def build(self) -> list[Widget]:
        self._box = self.input.listen(Checkbox(indent=False), lambda on: self.enter(lambda: on))
        return [self._box]

    def display(self, value: Any, is_another: bool) -> None:
        self._box.value = bool(value)


def id_label(key: str, hint: Hint) -> str:
    return key if key in hint.choices else f"{key} (not available)"


class ChoiceRow(Row):
    """One of a fixed set of words, or one id from a table."""

    def build(self) -> list[Widget]:
        self._menu = Menu(lambda key: self.enter(lambda: key))
        return [self._menu]

    def display(self, value: Any, is_another: bool) -> None:
        options: dict[object, str] = {}
        if self.field.is_optional and (self.hint.unset or value is None):
            options[None] = self.hint.unset or "not set"
        if self.hint.refers_to:
            ids = [*self.hint.choices, *([value] if value else [])]
            options |= {key: id_label(key, self.hint) for key in ids}
        else:
            keys = get_args(self.field.annotation)
            options |= {key: self.hint.words.get(key, str(key).replace("_", " ")) for key in keys}
        self._menu.show(options.items(), value)


class IdsRow(OptionalRow):
    """Any of the ids from a table."""

    def build(self) -> list[Widget]:
        self._chips = Chips(self._toggle)
        return [self._chips, *self.unset_box()]

    def _toggle(self, key: str) -> None:
        ids = self.effective(self.value)
        self.enter(lambda: [each for each in ids if each != key] if key in ids else [*ids, key])

    def display(self, value: Any, is_another: bool) -> None:
        chosen = self.effective(value)
        ids = dict.fromkeys([*self.hint.choices, *chosen])
        self._chips.show(
            (Chip(key, id_label(key, self.hint), kind="bf-tick") for key in ids), chosen
        )
        self.display_unset(value)


def _slider_span(hint: Hint, value: int, current: tuple[int, int] | None) -> tuple[int, int]:
    """The usual range, widened for a large value. It must hold still while a slider is dragged."""
    assert hint.span is not None
    least, most = sorted(hint.span)
    if hint.is_bounded:
        return least, most
    if hint.is_own:
        least = (
            current[0] if current and current[0] <= value else -_most(most, -value) * (value < 0)
        )
    if current is not None and value <= current[1] and current[0] == least:
        return current
    return least, _most(most, value)


def _most(usual: int, value: int) -> int:
    return usual if value <= usual * 0.8 else max(usual, 2 * value)
