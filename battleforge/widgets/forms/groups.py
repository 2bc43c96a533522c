"""Controls that hold other controls, and the choice of a control for each field."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any, Literal, cast, get_origin

from ipywidgets import Widget

from battleforge.core.frozen import FrozenDict
from battleforge.core.model.documents import Document
from battleforge.core.model.fields import (
    Field,
    KeyPath,
    blank,
    entry_type,
    fields_of,
    holds_entries,
    is_table,
    value_at,
)
from battleforge.core.model.own_stats import WithOwnStats
from battleforge.widgets.controls import HTML, Box
from battleforge.widgets.edit_session import EditSession
from battleforge.widgets.forms import own_stats, values
from battleforge.widgets.forms.entries import Entries
from battleforge.widgets.forms.pictures import PictureRow
from battleforge.widgets.forms.rows import Control, Row
from battleforge.widgets.forms.table_grid import TableGrid
from battleforge.widgets.parts import Pool, box, button, set_class, set_visible

ControlMaker = Callable[[EditSession[Any], Field], Control]

_PLAIN: dict[object, ControlMaker] = {
    int: values.NumberRow,
    float: values.NumberRow,
    bool: values.SwitchRow,
    str: values.TextRow,
}


def is_document(field: Field) -> bool:
    return is_table(field.annotation) and issubclass(field.annotation, Document)


class Forms:
    """Makes the controls of one session. A game adds its own under the names that its hints use."""

    builds_late = False  # whether a field has no control until it first applies

    def __init__(
        self, session: EditSession[Any], special: Mapping[str, ControlMaker] = FrozenDict()
    ):
        self.session = session
        self._special: dict[str, ControlMaker] = {
            "picture": PictureRow,
            "notes": values.NotesRow,
            "truth": own_stats.TruthRow,
            "word": own_stats.WordRow,
            "words": own_stats.WordsRow,
            "stats": own_stats.Declarations,
            "tables": _tables,
            **special,
        }

    def form(self, model: Any, wanted: Callable[[Field], bool] = lambda field: True) -> Control:
        fields = [field for field in fields_of(model) if not field.hint.is_hidden and wanted(field)]
        return Form(self, fields, issubclass(model, WithOwnStats))

    def control(self, field: Field) -> Control:
        kind, hint, session = field.annotation, field.hint, self.session
        if hint.control in self._special:
            return self._special[hint.control](session, field)
        if is_table(kind):
            return OptionalTable(self, field) if field.is_optional else self.form(kind)
        if holds_entries(kind):
            return Entries(session, field, self.form)
        if get_origin(kind) is FrozenDict:
            return KeyedRows(self, field)
        if get_origin(kind) is tuple:
            if is_table(entry_type(kind)):
                return TableList(self, field)
            if hint.refers_to:
                return values.IdsRow(session, field)
            return (values.NumbersRow if hint.parts else values.ListRow)(session, field)
        if hint.refers_to or get_origin(kind) is Literal:
            return values.ChoiceRow(session, field)
        return _PLAIN[kind](session, field)


def _tables(session: EditSession[Any], field: Field) -> Control:
    grid = TableGrid(session, field)
    return Entries(session, field, lambda _: grid)


class OwnRows:
    """A row for each own stat of an entry. They are reused, since closed widgets leak."""

    def __init__(self, forms: Forms) -> None:
        self._forms, self.widget = forms, box("bf-form").add_class("bf-own")
        self._made: dict[str, list[Row]] = {}  # by the name of their control

    def show(self, path: KeyPath) -> None:
        session, rows = self._forms.session, list[Row]()
        for field in session.edits.own_fields(session.document, path):
            made = self._made.setdefault(field.hint.control, [])
            if (row := next((each for each in made if each not in rows), None)) is None:
                made.append(row := cast(Row, self._forms.control(field)))
            if row.field.name != field.name:
                row.widget.remove_class(f"bf-field-{row.field.name}")
            row.field = field
            row.widget.add_class(f"bf-field-{field.name}")
            row.show((*path, field.name))
            rows.append(row)
        self.widget.children = [row.widget for row in rows]
        set_visible(self.widget, rows)


class Form:
    def __init__(self, forms: Forms, fields: list[Field], has_own_stats: bool) -> None:
        self._forms, self._fields = forms, fields
        self._own = [OwnRows(forms)] if has_own_stats else []
        self._controls: dict[str, Control] = {}
        self._widgets: dict[str, list[Widget]] = {field.name: [] for field in fields}
        if has_own_stats:
            # They go after the built-in ones, which come before the first list or the notes.
            ends = (f for f in fields if entry_type(f.annotation) and f.hint.refers_to)
            self._widgets[next(ends, fields[-1]).name].append(self._own[0].widget)
        self.widget = box("bf-form")

    def _build(self, field: Field) -> None:
        self._controls[field.name] = control = self._forms.control(field)
        if "bf-row" not in control.widget._dom_classes:
            label, note = escape(field.hint.label), escape(field.hint.help)
            self._widgets[field.name].append(HTML(f"<b>{label}</b> {note}").add_class("bf-heading"))
        self._widgets[field.name].append(control.widget.add_class(f"bf-field-{field.name}"))

    def show(self, path: KeyPath) -> None:
        session = self._forms.session
        for field in self._fields:
            applies = session.edits.applies(session.document, (*path, field.name))
            if field.name not in self._controls and (applies or not self._forms.builds_late):
                self._build(field)
            if control := self._controls.get(field.name):
                control.show((*path, field.name))
                set_class(control.widget, "bf-idle", not applies)
        for rows in self._own:
            rows.show(path)
        self.widget.children = [each for widgets in self._widgets.values() for each in widgets]


class KeyedRows:
    """Plain values by key: a row for each key that is there, or could be."""

    def __init__(self, forms: Forms, field: Field) -> None:
        self._forms, self._field = forms, field
        hint = replace(field.hint, label="", help="", refers_to="", control="")
        entry = Field("", entry_type(field.annotation), hint, False, is_optional=True)
        self._rows = Pool("bf-keyed", lambda _: forms.control(entry))
        self.widget = self._rows.widget

    def show(self, path: KeyPath) -> None:
        session = self._forms.session
        hint = session.edits.hint(session.document, path, self._field.hint)
        self._show_rows(path, dict.fromkeys([*hint.choices, *value_at(session.document, path)]))

    def _show_rows(self, path: KeyPath, keys: Collection[str]) -> None:
        for row, key in zip(self._rows.take(len(keys)), keys, strict=True):
            row.show((*path, key))


class _Holder:
    def __init__(self, forms: Forms, field: Field) -> None:
        self._forms, self._field = forms, field
        self._path: KeyPath = ()

    @property
    def _value(self) -> Any:
        return value_at(self._forms.session.document, self._path)

    def _enter(self, value: object) -> None:
        self._forms.session.enter(self._path, value)


class OptionalTable(_Holder):
    def __init__(self, forms: Forms, field: Field) -> None:
        super().__init__(forms, field)
        self._form = forms.form(field.annotation)
        self._switch = button("", partial(forms.session.do, self._ask_to_switch))
        self.widget = box("bf-form", self._form.widget, box("bf-line-up", self._switch))

    def show(self, path: KeyPath) -> None:
        self._path = path
        self._switch.description = f"{'Remove' if self._value else 'Add'} {self._field.hint.label}"
        set_visible(self._form.widget, self._value)
        if self._value:
            self._form.show(path)

    def _ask_to_switch(self) -> str | None:
        session, path = self._forms.session, self._path
        value = None if self._value else blank(self._field.annotation)

        def switch() -> str:
            session.edit(lambda document: session.edits.set(document, path, value))
            return f"{'Removed' if value is None else 'Added'} {self._field.hint.label}."

        warning = session.edits.loss_warning(session.document, path, value)
        return session.ask(warning, {"Go on": switch}) if warning else switch()


class TableList(_Holder):
    """Tables whose order matters."""

    def __init__(self, forms: Forms, field: Field) -> None:
        super().__init__(forms, field)
        self._model = entry_type(field.annotation)
        self._items: list[tuple[Control, Box]] = []
        add = button(f"Add {field.hint.noun}", self._add, icon="plus")
        self._footer = box("bf-line-up", add)
        self.widget = box("bf-form")

    def show(self, path: KeyPath) -> None:
        self._path = path
        count = len(self._value or ())
        for position in range(len(self._items), count):
            form = self._forms.form(self._model)
            up = button("Up", partial(self._raise, position))
            up.disabled = position == 0
            actions = box("bf-line-up", up, button("Remove", partial(self._remove, position)))
            if not self._field.hint.is_brief:
                number = HTML(f"{self._field.hint.noun} {position}").add_class("bf-label")
                actions.children = [number, *actions.children]
            item = box("bf-item", actions, form.widget)
            set_class(item, "bf-brief", self._field.hint.is_brief)
            self._items.append((form, item))
        for position, (form, _) in enumerate(self._items[:count]):
            form.show((*path, position))
        self.widget.children = [*(item for _, item in self._items[:count]), self._footer]

    def _add(self) -> None:
        session, path = self._forms.session, self._path
        session.do(lambda: session.edit(lambda d: session.edits.append(d, path, self._model)))

    def _remove(self, position: int) -> None:
        self._enter([row for at, row in enumerate(self._value) if at != position])

    def _raise(self, position: int) -> None:
        rows = list(self._value)
        rows[position - 1 : position + 1] = reversed(rows[position - 1 : position + 1])
        self._enter(rows)
