"""The picked unit: its models and its options."""

from collections.abc import Callable
from typing import NamedTuple

from battleforge.armies.model.catalog import Option, name_of
from battleforge.armies.model.limits import MAX_MODELS
from battleforge.armies.model.selections import Selection
from battleforge.armies.sheets import profiles, stat_columns
from battleforge.widgets.armies.builder_state import BuilderState
from battleforge.widgets.armies.pieces import NotesBox, Stepper, html
from battleforge.widgets.controls import HTML
from battleforge.widgets.parts import Pool, box, button, set_class, set_visible


class Choice(NamedTuple):
    key: str
    option: Option | None  # None if the catalog lacks it
    heading: str  # above the first of a group


class OptionRow:
    def __init__(self, state: BuilderState) -> None:
        self._state, self._key = state, ""
        self._heading, self._price = HTML().add_class("bf-heading"), HTML().add_class("bf-fill-out")
        self._toggle = button("", lambda: self._change(lambda n: int(not n))).add_class("bf-tick")
        self._stepper = Stepper(self._change, "Times taken")
        line = box("bf-line-up", self._toggle, self._stepper.widget, self._price)
        self._details = HTML().add_class("bf-details")
        self.widget = box("bf-form", self._heading, line, self._details).add_class("bf-option")

    def _change(self, read: Callable[[int], int]) -> None:
        self._state.set_option(self._key, read)

    def show(self, choice: Choice, selection: Selection) -> None:
        self._key, option, self._heading.value = choice
        times, catalog = selection.options.get(choice.key, 0), self._state.catalog
        most = option.max if option else 1
        set_visible(self._heading, choice.heading)
        self._toggle.description = self._toggle.tooltip = name_of(choice.key, option)
        set_class(self._toggle, "bf-on", times)
        self._stepper.show(times, 0, most)
        set_visible(self._stepper.widget, max(most, times) > 1)
        self._price.value = html["option_price"](option)
        self._details.value = html["option_details"](option, catalog, selection.models, times)


class Inspector:
    def __init__(self, state: BuilderState) -> None:
        self._state, self._columns = state, stat_columns(state.catalog)
        self._card, self._range = HTML(), HTML().add_class("bf-fill-out")
        self._models = Stepper(self._set_models, "Models")
        self._size = box("bf-line-up", HTML("<b>Models</b>"), self._models.widget, self._range)
        self._options = Pool("bf-options", lambda _: OptionRow(state))
        self._copy = button("Add another like it", self._add_copy)
        self._notes = NotesBox(self._set_notes, "Notes on this unit")
        parts = self._size.add_class("bf-models"), self._options.widget, self._notes, self._copy
        self._body = box("bf-form", *parts)
        self.widget = box("bf-inspector", self._card, self._body).add_class("bf-form")

    def _set_models(self, read: Callable[[int], int]) -> None:
        self._state.edit_picked(
            lambda army, at, unit: army.set_models(at, unit, read(army._unit_at(at, unit).models))
        )

    def _set_notes(self, notes: str) -> None:
        self._state.edit_picked(
            lambda army, at, unit: army.replace_unit(
                at, unit, {**dict(army._unit_at(at, unit)), "notes": notes}
            )
        )

    def _add_copy(self) -> None:
        (at, _), selection = self._state.picked, self._state.selection
        if at is not None and selection is not None:
            self._state.add_unit(at, selection)

    def refresh(self) -> None:
        state, selection = self._state, self._state.selection
        set_visible(self._body, selection)
        if selection is None:
            self._card.value = html["nothing_picked"](state.catalog)
            return
        catalog, unit = state.catalog, state.catalog.units.get(selection.unit)
        alike = profiles(selection, catalog, self._columns)
        self._card.value = html["unit_card"](selection.unit, unit, self._columns, alike)
        least, most = unit.models if unit else (1, MAX_MODELS)
        self._models.show(selection.models, least, most)
        set_visible(self._size, not least == most == selection.models)
        self._range.value = html["models_line"](unit)
        self._notes.show(selection.notes)
        choices = self._choices(selection)
        for row, choice in zip(self._options.take(len(choices)), choices, strict=True):
            row.show(choice, selection)

    def _choices(self, selection: Selection) -> list[Choice]:
        catalog, choices = self._state.catalog, []
        unit = catalog.units.get(selection.unit)
        for name, group in unit.groups.items() if unit else ():
            heading = html["group_heading"](name, group, group.chosen(selection.options))
            for at, (key, option) in enumerate(group.options.items()):
                choices.append(Choice(key, option, "" if at else heading))
        lost = [key for key in selection.options if unit is None or key not in unit.options]
        heading = html["lost_heading"](catalog)
        choices += (Choice(key, None, "" if at else heading) for at, key in enumerate(lost))
        return choices
