"""The controls that an encounter or a run has besides the usual ones."""

from dataclasses import replace
from functools import partial
from typing import Any

from ipywidgets import Widget

from battleforge.cards.model.effects import as_ids
from battleforge.cards.model.limits import MAX_ENEMIES
from battleforge.cards.model.run import FLOOR_KINDS
from battleforge.core.model.fields import Field, KeyPath, value_at
from battleforge.widgets.controls import HTML
from battleforge.widgets.edit_session import EditSession
from battleforge.widgets.forms.groups import Forms, KeyedRows
from battleforge.widgets.forms.rows import Row, parsed_number
from battleforge.widgets.forms.values import Slider, id_label
from battleforge.widgets.parts import Menu, box, button, set_visible


class RangeRow(Row):
    """A number, or `[lowest, highest]`. The slider moves both ends."""

    def build(self) -> list[Widget]:
        self._slider = self.input.listen(Slider(), self._on_slide)
        self._low = self.text_box(self._on_text, "bf-number", "The lowest")
        self._high = self.text_box(self._on_text, "bf-number", "The highest, if it is rolled")
        self._high.placeholder = "\N{EN DASH}"
        return [self._slider, self._low, HTML("to"), self._high]

    def _on_slide(self, low: int) -> None:
        now = self.value
        moved = low if isinstance(now, int) else [low, low + now[1] - now[0]]
        self.enter(lambda: moved, self.path)

    def _on_text(self, _: str) -> None:
        def read() -> object:
            low, high = parsed_number(self._low.value, int, self.place), self._high.value
            return [low, parsed_number(high, int, self.place)] if high.strip() else low

        self.enter(read)

    def display(self, value: Any, is_another: bool) -> None:
        low, high = (value, "") if isinstance(value, int) else value
        self._low.value, self._high.value = str(low), str(high)
        self._slider.show(self.hint, low, is_another)


class IdListRow(Row):
    """Ids in order, where one may come twice: a menu for each, and one that adds another."""

    def build(self) -> list[Widget]:
        self._menus: list[Menu] = []
        self._box = box("bf-id-list")
        return [self._box]

    def _pick(self, position: int, key: str | None) -> None:
        ids = list(as_ids(self.value))
        ids[position : position + 1] = [key] if key else []
        change = self.session.change_at(self.path)
        was_list = isinstance(change.before if change else self.value, tuple)
        self.enter(lambda: ids if was_list or len(ids) != 1 else ids[0])

    def display(self, value: Any, is_another: bool) -> None:
        ids: list[str | None] = [*as_ids(value)]
        removal = [(None, "(remove)")] * (len(ids) > 1)
        ids += [None] * (self.hint.refers_to != "enemies" or len(ids) < MAX_ENEMIES)
        self._menus += (Menu(partial(self._pick, at)) for at in range(len(self._menus), len(ids)))
        for menu, key in zip(self._menus, ids, strict=False):
            choices = dict.fromkeys([*self.hint.choices, *filter(None, [key])])
            first = removal if key else [(None, "+ add")]
            menu.show([*first, *((each, id_label(each, self.hint)) for each in choices)], key)
        self._box.children = self._menus[: len(ids)]


class Groups:
    """The groups of enemies in one pool."""

    def __init__(self, session: EditSession[Any], field: Field) -> None:
        self._session, self._path = session, tuple[str | int, ...]()
        self._field = field._replace(
            hint=replace(field.hint, label="group", help="They fight together")
        )
        self._rows: list[tuple[Row, Widget]] = []
        self._footer = box("bf-line-up", button("Add group", self._add, icon="plus"))
        self.widget = box("bf-form")

    def show(self, path: KeyPath) -> None:
        self._path, count = path, len(value_at(self._session.document, path))
        for position in range(len(self._rows), count):
            row: Row = IdListRow(self._session, self._field)
            remove = button("Remove", partial(self._remove, position))
            self._rows.append((row, box("bf-group", row.widget, remove)))
        for position, (row, _) in enumerate(self._rows[:count]):
            row.show((*path, position))
        self.widget.children = [*(line for _, line in self._rows[:count]), self._footer]

    def _add(self) -> None:
        run = self._session.document
        groups = value_at(run, self._path)
        self._session.enter(
            self._path, [*groups, groups[-1] if groups else list(run.encounter.enemies)[:1]]
        )

    def _remove(self, position: int) -> None:
        self._session.enter((*self._path, position), None)


class Counts(KeyedRows):
    """A number for each of some cards. The rest, which may be hundreds, are in a menu."""

    def __init__(self, forms: Forms, field: Field) -> None:
        super().__init__(forms, field)
        self._path: KeyPath = ()
        self._menu = Menu(lambda key: forms.session.enter((*self._path, key), 1))
        note = HTML("Empty a box to take its card out.").add_class("bf-heading")
        self.widget = box(
            "bf-form", self.widget.add_class("bf-counts"), box("bf-line-up", self._menu, note)
        )

    def show(self, path: KeyPath) -> None:
        session, self._path = self._forms.session, path
        present = value_at(session.document, path)
        self._show_rows(path, present)
        cards = session.edits.hint(session.document, path, self._field.hint).choices
        absent = [(key, key) for key in cards if key not in present]
        self._menu.show([(None, "+ add a card"), *absent], None)
        set_visible(self._menu, absent)


class FloorKindRow(Row):
    """Which of its keys a floor has."""

    def build(self) -> list[Widget]:
        self._menu = Menu(lambda kind: self.enter(lambda: kind))
        return [self._menu]

    def display(self, value: Any, is_another: bool) -> None:
        self._menu.show(((kind, kind) for kind in FLOOR_KINDS), value)
