"""The list itself: its detachments and their units, each with its own problems."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from battleforge.armies.editing import default_selection
from battleforge.armies.model.catalog import name_of
from battleforge.armies.model.selections import Selection
from battleforge.armies.rules.costing import unit_points
from battleforge.armies.rules.validation import slots_filled
from battleforge.armies.wording import TIMES, models_text, unit_name
from battleforge.widgets.armies.builder_state import BuilderState
from battleforge.widgets.armies.pieces import Entry, NotesBox, html
from battleforge.widgets.controls import HTML
from battleforge.widgets.parts import Chip, Chips, Menu, Pool, box, button, set_class, set_visible

MOST_UNITS_OPEN = 40  # in a longer list, one detachment is open at a time
MOST_CHIPS = 12


class Offers:
    """Things to add: a button for each of a few, or a menu of many."""

    def __init__(self, noun: str, on_pick: Callable[[str], object]) -> None:
        self._noun = noun
        self._chips, self._menu = Chips(on_pick), Menu(lambda key: key and on_pick(key))
        self.widget = box("bf-offers", self._chips, self._menu)

    def show(self, offers: list[Chip]) -> None:
        is_many = len(offers) > MOST_CHIPS
        self._chips.show([] if is_many else [c._replace(label=f"+ {c.label}") for c in offers])
        if is_many:
            choices = ((each.key, f"{each.label}: {each.tooltip}") for each in offers)
            self._menu.show([(None, f"Add a {self._noun}…"), *choices], None)
        set_visible(self._menu, is_many)


class UnitRow:
    def __init__(self, state: BuilderState, at: int, position: int) -> None:
        self._state, self._place = state, (at, position)
        self._name = button("", partial(state.pick, at, position)).add_class("bf-unit-name")
        self._text, self._faults = HTML().add_class("bf-fill-out"), HTML()
        remove = partial(state.edit, lambda army: army.remove_unit(at, position))
        cross = button(TIMES, remove, tooltip="Remove this unit").add_class("bf-remove")
        self.widget = box("bf-unit", box("bf-line-up", self._name, self._text, cross), self._faults)

    def show(self, selection: Selection) -> None:
        state, (at, position) = self._state, self._place
        catalog, review = state.catalog, state.review
        models = models_text(selection.models)
        self._name.description = self._name.tooltip = unit_name(selection.unit, catalog) + models
        self._text.value = html["unit_line"](selection, catalog, review.costs.units[at][position])
        self._faults.value = html["faults"](*review.at(at, position))
        set_visible(self._faults, self._faults.value)
        set_class(self.widget, "bf-picked", state.picked == self._place)


class DetachmentCard:
    def __init__(self, state: BuilderState, at: int) -> None:
        self._state, self._at = state, at
        self._title, self._points, self._slots = HTML(), HTML().add_class("bf-cost"), HTML()
        self._type = Menu(partial(self._set, "type"), "The detachment's type")
        self._name = Entry(self._rename, "bf-text", "The detachment's name")
        self._name.placeholder = "name it, if you like"
        self._unfold = button("", partial(state.pick, at))
        remove = partial(state.edit, lambda army: army.remove_detachment(at))
        cross = button(TIMES, remove, tooltip="Remove this detachment").add_class("bf-remove")
        self._units = Pool("bf-units", partial(UnitRow, state, at))
        self._offers = Offers("unit", partial(state.add_unit, at))
        head = box("bf-line-up", self._title, self._type, self._name, self._points, cross)
        self._notes = NotesBox(partial(self._set, "notes"), "Notes on this detachment")
        contents = self._slots, self._unfold, self._units.widget, self._offers.widget
        self.widget = box("bf-detachment", head, self._notes, *contents).add_class("bf-form")

    def _rename(self, name: str) -> None:
        self._state.edit(lambda army: army.rename_detachment(self._at, name or None))

    def _set(self, key: str, text: str) -> None:
        at = self._at
        self._state.edit(
            lambda army: army.replace_detachment(at, {**dict(army.detachments[at]), key: text})
        )

    def show(self, is_open: bool) -> None:
        state, at = self._state, self._at
        catalog, review, detachment = state.catalog, state.review, state.army.detachments[at]
        types = {key: name_of(key, each) for key, each in catalog.detachment_types.items()}
        types.setdefault(detachment.type, f"{detachment.type} (not available)")
        kind = catalog.detachment_types.get(detachment.type)
        slots, filled = (kind.slots, slots_filled(detachment, kind, catalog)) if kind else ({}, {})
        self._title.value = f"<b>{at + 1}.</b>"
        self._type.show(types.items(), detachment.type)
        self._name.show(detachment.name or "")
        self._notes.show(detachment.notes)
        set_visible(self._notes, detachment.notes)  # most need no more than their name
        self._points.value = f"<b>{review.costs.detachments[at]:,}</b>"
        self._slots.value = (
            html["slots"](slots, Counter(filled))
            + html["notes"](kind)
            + html["faults"](*review.at(at))
        )
        counts = review.problems.within(at), review.warnings.within(at)
        self._unfold.description = str(html["folded"](len(detachment.units), *counts))
        set_visible(self._unfold, not is_open)
        units = detachment.units if is_open else ()
        for row, selection in zip(self._units.take(len(units)), units, strict=True):
            row.show(selection)
        self._offers.show(
            [
                Chip(key, f"{name_of(key, unit)} ({points:,})", slot, spent)
                for key, unit in catalog.units.items()
                if is_open and (slot := unit.slot_in(slots))
                for points in [unit_points(default_selection(key, catalog), catalog)]
                for spent in ["bf-unavailable" * (filled[slot] >= slots[slot][1])]
            ]
        )


class ListPage:
    def __init__(self, state: BuilderState) -> None:
        self._state = state
        self._faults = HTML()
        self._update = button("", self._take_version).add_class("bf-update")
        self._cards = Pool("bf-detachments", partial(DetachmentCard, state))
        self._offers = Offers("detachment", state.add_detachment)
        footer = box("bf-line-up", HTML("Add a detachment:"), self._offers.widget)
        self._notes = NotesBox(self._set_notes, "Notes on this list")
        parts = self._faults, self._update, self._cards.widget, footer, self._notes
        self.widget = box("bf-page", *parts)

    def _set_notes(self, notes: str) -> None:
        self._state.edit(lambda army: army._with(notes=notes))

    def _take_version(self) -> None:
        catalog = self._state.catalog
        edition = {"catalog": catalog.id, "catalog_version": catalog.version}
        self._state.edit(lambda army: army._with(**edition))

    def refresh(self) -> None:
        state = self._state
        army, catalog, (problems, warnings) = state.army, state.catalog, state.review.at()
        self._faults.value = html["faults"](problems, warnings)
        set_visible(self._faults, self._faults.value)
        self._notes.show(army.notes)
        self._update.description = f"Move it to {catalog.edition}"
        set_visible(self._update, any(each.rule.startswith("catalog") for each in problems))
        is_short = sum(len(each.units) for each in army.detachments) <= MOST_UNITS_OPEN
        for at, card in enumerate(self._cards.take(len(army.detachments))):
            card.show(is_short or state.picked[0] == at)
        taken = Counter(each.type for each in army.detachments)
        has_room = len(army.detachments) < catalog.detachments[1]
        self._offers.show(
            [
                Chip(
                    key, name_of(key, kind), ", ".join(kind.slots), "bf-unavailable" * (not is_free)
                )
                for key, kind in catalog.detachment_types.items()
                for is_free in [has_room and (kind.max is None or taken[key] < kind.max)]
            ]
        )
