"""A designer's table as a grid: a number, or rows, columns and sheets of them."""

from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any

from battleforge.core.model.fields import Field, KeyPath, dotted, value_at
from battleforge.core.model.own_stats import MOST_TABLE_LEVELS
from battleforge.core.model.own_tables import Key, depth_of, keys_at
from battleforge.formulas.vocabulary import DEFAULT
from battleforge.widgets.controls import HTML, Text
from battleforge.widgets.edit_session import EditSession
from battleforge.widgets.forms import table_cells
from battleforge.widgets.forms.rows import parsed_number
from battleforge.widgets.parts import (
    Chip,
    Chips,
    Pool,
    UserInput,
    box,
    button,
    set_class,
    set_visible,
)

# Each cell is a widget, so a large table is shown a part at a time.
MOST_SHOWN = {"sheet": 1, "row": 12, "column": 8}
_NOUNS = [(), ("row",), ("row", "column"), ("sheet", "row", "column")]  # by the table's depth


class TableGrid:
    def __init__(self, session: EditSession[Any], field: Field) -> None:
        self.session, self.input = session, UserInput()
        self.path: KeyPath = ()
        self._axes = {noun: _Axis(self, noun) for noun in MOST_SHOWN}
        self._sheet = _Heading(self._axes["sheet"])
        self._columns = Pool("bf-cells", lambda _: _Heading(self._axes["column"]))
        self._rows = Pool("bf-grid-rows", lambda _: _Line(self, self._axes["row"]))
        self._head = box("bf-grid-line", box("bf-key"), self._columns.widget)
        self._use = HTML().add_class("bf-heading")
        self._deeper = box(
            "bf-line-up",
            HTML("Split each number").add_class("bf-quiet"),
            button("by word", partial(self._deepen, True), tooltip="Such as a terrain's id"),
            button(
                "into a list", partial(self._deepen, False), tooltip="Such as one for each round"
            ),
        )
        self.widget = box(
            "bf-form",
            self._use,
            *(axis.pages for axis in self._axes.values()),
            self._sheet.widget.add_class("bf-sheet-key"),
            self._head.add_class("bf-grid-head"),
            self._rows.widget,
            box("bf-grid-tools", *(axis.adder for axis in self._axes.values()), self._deeper),
        ).add_class("bf-grid")

    @property
    def table(self) -> Any:
        return value_at(self.session.document, self.path)

    def edit(self, change: Callable[[Any], Any], renames: tuple[str, str] | None = None) -> None:
        """Formulas follow the key that it `renames`."""
        session = self.session

        def edited(document: Any) -> Any:
            after = session.edits.set(document, self.path, change(self.table))
            return session.edits.respelt(document, after, *renames) if renames else after

        session.do(partial(session.edit, edited))

    def _deepen(self, is_by_word: bool) -> None:
        self.edit(lambda table: table_cells.with_level(table, is_by_word))

    def show(self, path: KeyPath) -> None:
        is_another, self.path = path != self.path, path
        nouns = _NOUNS[depth_of(self.table)]
        sheets, rows, columns = (
            axis.show(nouns.index(noun) if noun in nouns else None, is_another)
            for noun, axis in self._axes.items()
        )
        with self.input.ignored():
            self._sheet.show(sheets[0])
            for heading, column in zip(self._columns.take(len(columns)), columns, strict=True):
                heading.show(column)
            for line, row in zip(self._rows.take(len(rows)), rows, strict=True):
                line.show(sheets[0], row, columns)
        set_visible(self._sheet.widget, "sheet" in nouns)
        set_visible(self._head, "column" in nouns)
        set_visible(self._deeper, len(nouns) < MOST_TABLE_LEVELS)
        lookup = escape(str(path[-1])) + "".join(f"[{noun}]" for noun in nouns)
        grey = f" A grey cell falls to <i>{DEFAULT}</i>: type in it to fill it."
        grey *= any(DEFAULT in keys_at(self.table, level) for level in range(len(nouns)))
        self._use.value = f"In a formula: <code>{lookup}</code>.{grey}"


class _Axis:
    """The sheets, rows or columns: those that are written, and words that may be looked up."""

    def __init__(self, grid: TableGrid, noun: str) -> None:
        self.grid, self.noun, self.level = grid, noun, 0
        self.written: list[Key] = []
        self._keys: list[Key] = []
        self._start = 0
        self.pages = Chips(lambda start: grid.session.do(partial(setattr, self, "_start", start)))
        self._word = Text(continuous_update=False, placeholder=f"new {noun}").add_class("bf-word")
        add = button(f"Add {noun}", self._add, icon="plus")
        self.adder = box("bf-line-up", self._word, add).add_class("bf-submits")

    def show(self, level: int | None, is_another: bool) -> list[KeyPath]:
        """The keys to show, each as a path. Without this level, that is one empty path."""
        set_visible(self.adder, level is not None)
        if level is None:
            set_visible(self.pages, False)
            return [()]
        session, most = self.grid.session, MOST_SHOWN[self.noun]
        self.level, self.written = level, keys_at(self.grid.table, level)
        words = session.edits.table_words(session.document, self.grid.path, level)
        keys = sorted(dict.fromkeys([*self.written, *words]), key=lambda key: key == DEFAULT)
        if is_another or {*keys} != {*self._keys}:  # or filling a cell would move its column
            self._keys = keys
        self._start = 0 if is_another else min(self._start, (len(keys) - 1) // most * most)
        parts = {at: self._keys[at : at + most] for at in range(0, len(keys), most)}
        self.pages.show((Chip(at, self._span(part)) for at, part in parts.items()), [self._start])
        set_visible(self.pages, len(parts) > 1)
        set_visible(self._word, not self._is_list)
        return [(key,) for key in parts[self._start]]

    @property
    def _is_list(self) -> bool:
        return isinstance(self.written[0], int)

    def _span(self, keys: list[Key]) -> str:
        return str(keys[0]) if self.noun == "sheet" else f"{self.noun}s from {keys[0]}"

    def _add(self) -> None:
        word = None if self._is_list else self._word.value.strip()

        def added(table: Any) -> Any:
            table = table_cells.with_key(table, self.level, word)
            position = self._keys.index(word) if word in self._keys else None
            if position is None:
                position = len(self.written) - (DEFAULT in self.written)
            self._start, self._word.value = position - position % MOST_SHOWN[self.noun], ""
            return table

        self.grid.edit(added)


class _Heading:
    def __init__(self, axis: _Axis) -> None:
        self._axis, self._key = axis, tuple[Key, ...]()
        self._name = axis.grid.input.listen(Text(continuous_update=False), self._rename)
        self._remove = button("", self._on_remove, icon="times").add_class("bf-remove")
        self.widget = box("bf-key", self._remove, self._name)

    def show(self, key: KeyPath) -> None:
        self._key, is_written = key, bool(key) and key[0] in self._axis.written
        self._name.value = self._name.tooltip = dotted(key) if key else "value"
        self._name.disabled = not is_written or isinstance(key[0], int)
        self._remove.tooltip = f"Remove the {self._axis.noun} {dotted(key)}"
        set_class(self.widget, "bf-unwritten", not is_written)

    def _rename(self, text: str) -> None:
        old, new, level = str(self._key[0]), text.strip(), self._axis.level
        self._axis.grid.edit(
            lambda table: (
                table if new == old else table_cells.with_word_renamed(table, level, old, new)
            ),
            renames=(old, new),
        )

    def _on_remove(self) -> None:
        for key in self._key:
            self._axis.grid.edit(partial(table_cells.without_key, level=self._axis.level, key=key))


class _Line:
    def __init__(self, grid: TableGrid, rows: _Axis) -> None:
        self._heading = _Heading(rows)
        self._cells = Pool("bf-cells", lambda _: _Cell(grid))
        self.widget = box("bf-grid-line", self._heading.widget, self._cells.widget)

    def show(self, sheet: KeyPath, row: KeyPath, columns: list[KeyPath]) -> None:
        self._heading.show(row)
        for cell, column in zip(self._cells.take(len(columns)), columns, strict=True):
            cell.show((*sheet, *row, *column))


class _Cell:
    def __init__(self, grid: TableGrid) -> None:
        self._grid, self._keys = grid, tuple[Key, ...]()
        self.widget = grid.input.listen(Text(continuous_update=False), self._on_text)

    @property
    def _place(self) -> str:
        session = self._grid.session
        return session.edits.label(session.document, (*self._grid.path, *self._keys))

    def show(self, keys: KeyPath) -> None:
        self._keys, grid, box = keys, self._grid, self.widget
        number, is_written = cell = table_cells.cell_at(grid.table, keys)
        changes = (grid.session.change_at(grid.path + keys[:at]) for at in range(len(keys) + 1))
        earlier = (
            table_cells.cell_at(each.before, keys[len(each.path) - len(grid.path) :])
            for each in changes
            if each and each.kind == "changed"
        )
        was = next(earlier, cell)
        is_changed = was != cell and (is_written or was.is_written)
        with box.hold_sync():
            box.value = str(number) if is_written else ""
            box.placeholder = "" if is_written else "?" if number is None else str(number)
            box.tooltip = self._place + f", which was {was.number}" * (
                is_changed and was.is_written
            )
            box._dom_classes = (
                "bf-cell",
                *["bf-changed"] * is_changed,
                *["bf-empty"] * (number is None),
            )

    def _on_text(self, text: str) -> None:
        def changed(table: Any) -> Any:
            if not text.strip():
                return table_cells.without_cell(table, self._keys)
            number = int(parsed_number(text, int, self._place))
            return table_cells.with_cell(table, self._keys, number)

        self._grid.edit(changed)
