"""The rows for a designer's own stats: where they are declared, and where entries give them."""

from functools import partial
from typing import Any

from ipywidgets import Widget

from battleforge.core.errors import UsageError
from battleforge.core.model.fields import Field, KeyPath, value_at
from battleforge.core.model.own_stats import OwnValue
from battleforge.widgets.controls import HTML, Checkbox, Text
from battleforge.widgets.edit_session import EditSession
from battleforge.widgets.forms.entries import ask_to_delete, rename
from battleforge.widgets.forms.rows import Row, parsed_number, value_text
from battleforge.widgets.forms.values import IdsRow
from battleforge.widgets.parts import Menu, Pool, box, button, set_class, set_visible

# What a new stat of each type starts as.
TYPES: dict[str, OwnValue] = {"number": 0, "yes or no": False, "word": "none", "list of words": ()}


def _typed_words(text: str) -> list[str]:
    return list(dict.fromkeys(word.strip() for word in text.split(",") if word.strip()))


class TruthRow(Row):
    def build(self) -> list[Widget]:
        self._menu = Menu(lambda value: self.enter(lambda: value))
        return [self._menu]

    def options(self) -> list[object]:
        return [True, False]

    def display(self, value: Any, is_another: bool) -> None:
        usual = None, f"{value_text(self.hint.initial)} ({self.hint.unset})"
        self._menu.show([usual, *((each, value_text(each)) for each in self.options())], value)
        set_class(self.widget, "bf-unset", value is None)


class WordRow(TruthRow):
    """One of those in use, or a new one."""

    def build(self) -> list[Widget]:
        self._new = self.text_box(self._on_word, "bf-word", "Type a word that is not in the list")
        self._new.placeholder = "new word"
        return [*super().build(), self._new]

    def options(self) -> list[object]:
        return [*self.hint.choices]

    def _on_word(self, text: str) -> None:
        self.enter(lambda: text.strip() or self.value)

    def display(self, value: Any, is_another: bool) -> None:
        super().display(value, is_another)
        self._new.value = ""


class WordsRow(IdsRow):
    def build(self) -> list[Widget]:
        self._new = self.text_box(self._on_words, "bf-word", "Type words, with commas between")
        self._new.placeholder = "new word"
        chips, *unset = super().build()
        return [chips, self._new, *unset]

    def _on_words(self, text: str) -> None:
        words = [*dict.fromkeys([*self.effective(self.value), *_typed_words(text)])]
        self.enter(lambda: words if text.strip() else self.value)

    def display(self, value: Any, is_another: bool) -> None:
        super().display(value, is_another)
        self._new.value = ""


class _Declaration(Row):
    """A stat's name, its type and its default."""

    def build(self) -> list[Widget]:
        self._name = self.text_box(self._on_name, "bf-stat-name", "Type another name to rename it")
        self._type = HTML().add_class("bf-stat-type")
        self._default = self.text_box(self._on_default, "bf-text", "Its default")
        self._truth = Checkbox(indent=False, description="by default").add_class("bf-text")
        self.input.listen(self._truth, lambda is_on: self.enter(lambda: is_on))
        delete = button("Delete", self._delete)
        return [self._name, self._type, self._default, self._truth, delete]

    def _on_name(self, text: str) -> None:
        self._shown = None
        self.session.do(lambda: rename(self.session, self.path[:-1], str(self.path[-1]), text))

    def _on_default(self, text: str) -> None:
        if isinstance(self.value, int):
            self.enter(lambda: parsed_number(text, int, self.place))
        else:
            self.enter(lambda: text.strip() if isinstance(self.value, str) else _typed_words(text))

    def _delete(self) -> None:
        self.session.do(lambda: ask_to_delete(self.session, self.path[:-1], str(self.path[-1])))

    def _on_reset(self) -> None:
        if (change := self.session.change_at(self.path)) and change.kind == "added":
            self._delete()
        else:
            super()._on_reset()

    def display(self, value: Any, is_another: bool) -> None:
        self._name.value = str(self.path[-1])
        self._type.value = next(name for name, each in TYPES.items() if type(each) is type(value))
        self._default.value = ", ".join(value) if isinstance(value, tuple) else str(value)
        self._default.placeholder = "no words" if isinstance(value, tuple) else ""
        self._truth.value = value is True
        set_visible(self._truth, isinstance(value, bool))
        set_visible(self._default, not isinstance(value, bool))


class Declarations:
    """The own stats of one kind of entry."""

    def __init__(self, session: EditSession[Any], field: Field) -> None:
        self._session, self._type = session, next(iter(TYPES))
        self._path: KeyPath = ()
        self._rows = Pool("bf-declarations", lambda _: _Declaration(session, field))
        self._name = Text(continuous_update=False, placeholder="new stat").add_class("bf-stat-name")
        types = Menu(partial(setattr, self, "_type"), "Its type")
        types.show(((name, name) for name in TYPES), self._type)
        add = button("Add", partial(session.do, self._add), icon="plus")
        footer = box("bf-line-up", self._name, types.add_class("bf-stat-type"), add)
        self.widget = box("bf-form", self._rows.widget, footer.add_class("bf-submits"))

    def show(self, path: KeyPath) -> None:
        self._path, names = path, value_at(self._session.document, path)
        for row, name in zip(self._rows.take(len(names)), names, strict=True):
            row.show((*path, name))

    def _add(self) -> str:
        session, path, name = self._session, self._path, self._name.value.strip()
        if not name:
            raise UsageError("Type a name for the new stat, such as skill, and then press Add.")
        session.edits.checked_new_id(session.document, path, name)
        session.edit(lambda document: session.edits.set(document, (*path, name), TYPES[self._type]))
        self._name.value = ""
        return f"Added {name}. Every {path[-1]} has it now, and formulas can read it."
