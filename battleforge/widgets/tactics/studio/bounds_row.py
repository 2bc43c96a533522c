"""The row for an archetype's stat: its default, and the bounds that move with it."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import Any

from ipywidgets import Widget

from battleforge.tactics.editing.stats import shifting
from battleforge.tactics.model.entries import Bounds
from battleforge.widgets.controls import HTML
from battleforge.widgets.forms.rows import parsed_number
from battleforge.widgets.forms.values import OptionalRow, Slider


class BoundsRow(OptionalRow):
    def build(self) -> list[Widget]:
        self._slider = self.input.listen(Slider(), lambda n: self._shift(lambda: n, self.path))
        self._default = self.text_box(self._on_default, "bf-number", "The default")
        self._ends = [
            self.text_box(
                partial(self._on_end, end), "bf-number", f"The {end} that a unit may have"
            )
            for end in ("lowest", "highest")
        ]
        words = [HTML(word).add_class("bf-quiet") for word in ("from", "to")]
        ends = words[0], self._ends[0], words[1], self._ends[1]
        return [self._slider, self._default, *ends, *self.unset_box()]

    def _on_default(self, text: str) -> None:
        if self.field.is_optional and not text.strip():
            self.enter(lambda: None)
        else:
            self._shift(lambda: int(parsed_number(text, int, self.place)))

    def _shift(self, read: Callable[[], int], gesture: Hashable = None) -> None:
        session, path = self.session, self.path

        def shifted(document: Any) -> Any:
            history = [session.loaded, *session.history, document]
            return session.edits.tweak(document, shifting(history, path, read()))

        self.edit(shifted, gesture)

    def _on_end(self, end: str, text: str) -> None:
        def read() -> list[int]:
            """The default stays, unless the new bounds leave it out."""
            number = int(parsed_number(text, int, self.place))
            lowest, default, highest = Bounds.of(self.effective(self.value))._replace(
                **{end: number}
            )
            default = min(max(default, lowest), highest)
            is_midpoint = Bounds.of([lowest, highest]).default == default
            if is_midpoint or lowest > highest:
                return [lowest, highest]
            return [lowest, default, highest]

        self.enter(read)

    def display(self, value: Any, is_another: bool) -> None:
        lowest, default, highest = Bounds.of(self.effective(value))
        self.display_unset(value)
        self._slider.show(self.hint, default, is_another)
        self._default.value = str(default)
        self._ends[0].value, self._ends[1].value = str(lowest), str(highest)
