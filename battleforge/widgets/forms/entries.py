"""A table of entries by id: pick one to edit, and add, copy, rename and delete."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

from battleforge.core.model.editing import table_path, unused_id
from battleforge.core.model.fields import Field, KeyPath, value_at
from battleforge.core.text.words import listed
from battleforge.files.editing.sharing import other_users
from battleforge.files.formats import catalog_of
from battleforge.widgets.controls import HTML, Text
from battleforge.widgets.edit_session import EditSession, Question
from battleforge.widgets.forms.rows import Control
from battleforge.widgets.parts import (
    Chip,
    Chips,
    Menu,
    UserInput,
    box,
    button,
    set_visible,
    with_code,
)

MOST_CHIPS = 30  # a longer table has a menu


class Entries:
    def __init__(
        self, session: EditSession[Any], field: Field, form_for: Callable[[Any], Control]
    ) -> None:
        """`form_for` is given the type of an entry, since one table may hold several."""
        self._session, self._noun = session, field.hint.noun
        self._form_for: Callable[[Any], Control] = cache(form_for)
        self._path: KeyPath = ()
        self.key: str | None = None
        self._position = 0
        self._shown_key: str | None = None
        self._input = UserInput()
        self._chips = Chips(lambda key: session.do(partial(self._pick, key)))
        self._id = Text(continuous_update=False, tooltip="Type another id to rename it")
        self._input.listen(self._id, lambda text: session.do(partial(self._rename, text)))
        copy = button("Copy", lambda: session.do(partial(self._add, like=self.key)))
        delete = button("Delete", lambda: session.do(self._ask_to_delete))
        self._moves = {
            step: button(label, partial(session.do, partial(self._move, step)))
            for step, label in ((-1, "Earlier"), (1, "Later"))
            if field.hint.is_ordered
        }
        inputs = box(
            "bf-inputs", self._id.add_class("bf-text"), *self._moves.values(), copy, delete
        )
        header = box("bf-row", HTML("id").add_class("bf-label"), inputs).add_class("bf-entry-id")
        self._summary = HTML().add_class("bf-summary")
        self._entry = box("bf-form", self._summary, header)
        self._menu = Menu(lambda key: session.do(partial(self._pick, key)), f"Which {self._noun}")
        chooser = box("bf-chooser", self._menu, self._chips.add_class("bf-entries"))
        self.widget = box("bf-form", chooser, self._entry)

    @property
    def _keys(self) -> list[str]:
        return list(value_at(self._session.document, self._path))

    def show(self, path: KeyPath) -> None:
        self._path = path
        keys = self._keys
        if self.key not in keys:  # it is gone, or its rename was undone
            self.key = keys[min(self._position, len(keys) - 1)] if keys else None
        depth = len(path)
        changed = {c.path[depth] for c in self._session.changes if c.path[:-1][:depth] == path}
        chips = [Chip(key, key, kind="bf-marked" if key in changed else "") for key in keys]
        is_long = len(keys) > MOST_CHIPS
        listing = sorted(keys, key=str.casefold) if not self._moves else keys
        self._menu.show(
            ((k, k + " \N{BULLET}" * (k in changed)) for k in listing * is_long), self.key
        )
        set_visible(self._menu, is_long)
        self._chips.show(
            [*chips * (not is_long), Chip(None, "+ Add", f"Add a new {self._noun}")],
            [self.key or ""],
        )
        set_visible(self._entry, self.key)
        if self.key is not None:
            self._position = keys.index(self.key)
            for step, move in self._moves.items():
                move.disabled = not 0 <= self._position + step < len(keys)
            if self._shown_key != self.key:
                with self._input.ignored():
                    self._id.value = self._shown_key = self.key
            form = self._form_for(type(value_at(self._session.document, (*path, self.key))))
            form.show((*path, self.key))
            self._entry.children = [*self._entry.children[:2], form.widget]
            summary = self._session.edits.summary(self._session.document, (*path, self.key))
            self._summary.value = with_code(summary)
            set_visible(self._summary, summary)

    def _pick(self, key: str | None) -> str | None:
        if key is None:
            return self._add(like=None)
        self.key = key
        return None

    def _add(self, like: str | None) -> str:
        session = self._session
        key = unused_id(like or f"new_{self._noun.replace(' ', '_')}", self._keys)
        session.edit(lambda document: session.edits.add(document, self._path, key, like))
        self.key = key
        return f"Added {key}. To rename it, type over its id."

    def _move(self, step: int) -> None:
        session, keys = self._session, self._keys
        keys.insert(max(0, self._position + step), keys.pop(self._position))
        entries = value_at(session.document, self._path)
        session.edit(lambda d: session.edits.set(d, self._path, {k: entries[k] for k in keys}))

    def _rename(self, new: str) -> str | None:
        self._shown_key = None
        said = None if self.key is None else rename(self._session, self._path, self.key, new)
        self.key = new.strip()
        return said

    def _ask_to_delete(self) -> str | None:
        return None if self.key is None else ask_to_delete(self._session, self._path, self.key)


def rename(session: EditSession[Any], table: KeyPath, old: str, typed: str) -> str | None:
    if (new := typed.strip()) == old:
        return None
    users = session.edits.users(session.document, table, old)
    session.edit(lambda document: session.edits.rename(document, table, old, new))
    return f"Renamed {old} to {new}" + (f", also in {listed(users)}." if users else ".")


def ask_to_delete(session: EditSession[Any], table: KeyPath, key: str) -> str | None:
    """Delete an entry: at once if nothing uses it, or else after saying what does."""
    edits, document = session.edits, session.document

    def delete() -> str:
        session.edit(lambda present: edits.delete(present, table, key))
        return f"Deleted {key}."

    warnings = [edits.deletion_warning(document, table, key)]
    name, *inner = edits.label(document, table).split(".")
    files = [
        other.origin.name
        for other in other_users(document)
        if len(theirs := table_path(other, name)) > 1  # in its catalog
        and other.origin is not None
        and edits.users(other, (*theirs, *inner), key)
    ]
    if files:
        noun = (catalog_of(document) or document).NOUN
        warnings.append(f"Other files that use {key} from this {noun}: {listed(files)}.")
    if not any(warnings):
        return delete()
    text = " ".join(filter(None, warnings))
    session.question = Question(text, {"Delete anyway": delete, "Keep it": None})
    return None
