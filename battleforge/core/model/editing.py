"""The edits that forms make, for any document. A game overrides what needs more to follow it."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any, Generic, TypeVar

from battleforge.core.errors import FileFormatError, UsageError
from battleforge.core.model.changes import Change, changes, renames
from battleforge.core.model.designs import Playable
from battleforge.core.model.documents import Document
from battleforge.core.model.fields import (
    Field,
    Hint,
    KeyPath,
    blank,
    dotted,
    entry_type,
    references,
    value_at,
    walk,
)
from battleforge.core.model.file_model import Data, FileModel, checked_id
from battleforge.core.text.words import counted, listed, spelt_as

D = TypeVar("D", bound=Document)


def unused_id(wanted: str, taken: Container[str]) -> str:
    numbered = (f"{wanted}_{number}" for number in count(2))
    return wanted if wanted not in taken else next(each for each in numbered if each not in taken)


def table_path(document: Document, name: str) -> KeyPath:
    """Where the table with this name is: in the document, or in one inside it."""
    for key, inner in document._by_key().items():
        if isinstance(inner, Document) and name in inner._by_key():
            return key, name
    return (name,)


class Edits(Generic[D]):
    """Each edit returns a new document, or raises an error that says why it cannot be made."""

    def set(self, document: D, path: KeyPath, value: object) -> D:
        parent = value_at(document, path[:-1])
        if isinstance(parent, Mapping) and path[-1] not in parent:
            # `tweak` takes a new key for a typo.
            return self.tweak(document, {path[:-1]: {**parent, path[-1]: value}})
        return self.tweak(document, {path: value})

    def tweak(self, document: D, values: Mapping[KeyPath, object]) -> D:
        try:
            return document.tweak({dotted(path): value for path, value in values.items()})
        except FileFormatError as error:
            _, _, problem = str(error).partition(", as tweaked: ")
            raise FileFormatError(problem or str(error)) from None

    def hint(self, document: D, path: KeyPath, hint: Hint) -> Hint:
        """A field's hint, with whatever depends on the rest of the document filled in."""
        if path == ("targets",) and isinstance(document, Playable):
            return replace(hint, choices=tuple(document.metrics))
        if not hint.refers_to:
            return hint
        name, *inner = hint.refers_to.split(".")
        table = value_at(document, (*table_path(document, name), *inner))
        return replace(hint, choices=tuple(table))

    def applies(self, document: D, path: KeyPath) -> bool:
        """Whether a field means anything, given those beside it. A form hides it if not."""
        return True

    def own_fields(self, document: D, path: KeyPath) -> list[Field]:
        """The stats that the designer has declared for the entry at `path`."""
        return []

    def table_words(self, document: D, path: KeyPath, level: int) -> list[str]:
        """Those that may be looked up at one level of a designer's table."""
        return []

    def loss_warning(self, document: D, path: KeyPath, value: object) -> str | None:
        """What adding or removing the optional table at `path` would take with it."""
        return None

    def summary(self, document: D, path: KeyPath) -> str:
        """An entry in a sentence or two, to show above its fields."""
        return ""

    def as_value(self, document: D) -> D:
        """As an editor's `value`."""
        return document

    def saved_as(self, document: D, path: Path) -> tuple[Data, str]:
        """The tweaks by which a copy in this file must differ, and a sentence on them."""
        return {}, ""

    def remarks(self, saved: D) -> list[str]:
        """What to say of a document that has been saved and read back."""
        problems = self.as_value(saved).validate()
        return [f"It has {counted(len(problems), 'problem')} still to fix."] if problems else []

    def label(self, document: D, path: KeyPath) -> str:
        """The path that a designer would give to `tweak`."""
        is_inside = len(path) > 1 and table_path(document, str(path[1])) == path[:2]
        return dotted(path[1:] if is_inside else path)

    def add(self, document: D, table: KeyPath, key: str, like: str | None = None) -> D:
        """With a new entry: a blank one, or a copy of the one called `like`."""
        entry = self.new_entry(document, table, like)
        return self.set(document, (*table, self.checked_new_id(document, table, key)), entry)

    def append(self, document: D, rows: KeyPath, model: type[FileModel]) -> D:
        """With one more table in a list of them."""
        return self.set(document, rows, [*(value_at(document, rows) or ()), blank(model)])

    def new_entry(self, document: D, table: KeyPath, like: str | None) -> Data:
        if like is not None:
            return dict(value_at(document, (*table, like)).to_data())
        field = next(field for path, field, _ in walk(document) if path == table)
        return blank(entry_type(field.annotation))

    def rename(self, document: D, table: KeyPath, old: str, new: str) -> D:
        return self.renamed(document, table, old, self.checked_new_id(document, table, new))

    def renamed(self, document: D, table: KeyPath, old: str, new: str) -> D:
        """Whatever the new id is, as for one that a file has already."""
        return self.tweak(document, self.renaming(document, table, old, new))

    def respelt(self, document: D, after: D, old: str, new: str) -> D:
        """`after`, in which something has a new name, with that name in its formulas too."""
        return after

    def renaming(self, document: D, table: KeyPath, old: str, new: str) -> dict[KeyPath, object]:
        """The tweaks for a rename. The table comes last, since it may hold its own users."""
        values = {
            path: with_id_replaced(value, old, new)
            for path, value in self._references(document, table, old)
        }
        entries = value_at(self.tweak(document, values), table)
        return values | {table: with_id_replaced(entries, old, new)}

    def users(self, document: D, table: KeyPath, key: str) -> list[str]:
        """What names an entry."""
        paths = (path for path, _ in self._references(document, table, key))
        return list(dict.fromkeys(self.label(document, path[:-1] or path) for path in paths))

    def deletion_warning(self, document: D, table: KeyPath, key: str) -> str | None:
        if users := self.users(document, table, key):
            return f"{key} is still used by {listed(users)}, which will be kept and flagged."
        return None

    def delete(self, document: D, table: KeyPath, key: str) -> D:
        return self.set(document, (*table, key), None)

    def comparable(self, loaded: D, document: D) -> tuple[D, list[Change]]:
        """`loaded` with the renames made since, so that each counts as one change; and those."""
        made = []
        # One rename changes the values that name it, which may have hidden another.
        while change := next(self.renames(loaded, document), None):
            loaded = self.renamed(loaded, change.path[:-1], change.before, change.after)
            made.append(change)
        return loaded, made

    def renames(self, loaded: D, document: D) -> Iterator[Change]:
        return renames(loaded, document)

    def changes(self, loaded: D, document: D) -> list[Change]:
        earlier, renamed = self.comparable(loaded, document)
        return [*renamed, *self.differences(earlier, document)]

    def differences(self, earlier: D, document: D) -> Iterator[Change]:
        """Between two that have the same ids."""
        return changes(earlier, document)

    def reset(self, loaded: D, document: D, change: Change) -> D:
        table, key = change.path[:-1], change.path[-1]
        if change.kind == "changed" or (change.kind == "added" and isinstance(key, int)):
            return self.set(document, change.path, change.before)
        if change.kind == "added":
            return self.delete(document, table, str(key))
        if change.kind == "renamed":
            return self.renamed(document, table, change.after, change.before)
        entries = value_at(document, table)
        if isinstance(key, int):
            return self.set(document, table, [*entries[:key], change.before, *entries[key:]])
        order = [*value_at(self.comparable(loaded, document)[0], table), *entries]
        restored = sorted([*entries.items(), (key, change.before)], key=lambda e: order.index(e[0]))
        return self.set(document, table, dict(restored))

    def checked_new_id(self, document: D, table: KeyPath, key: str) -> str:
        place = self.label(document, table)
        try:
            checked_id(key)
        except ValueError as error:
            raise UsageError(f"{place}: the id {key!r} will not do: {error}.") from None
        if spelt_as(key, taken := value_at(document, table)) in taken:
            raise UsageError(f"{place} already has {key!r}. Choose another id.")
        return key

    def _references(self, document: D, table: KeyPath, key: str) -> Iterator[tuple[KeyPath, Any]]:
        for path, target, ids in references(document):
            if target == table[-len(target) :] and key in ([ids] if isinstance(ids, str) else ids):
                yield path, ids


def with_id_replaced(value: Any, old: str, new: str) -> object:
    """In an id, a list of ids or a table by id."""
    if isinstance(value, Mapping):
        return {new if key == old else key: item for key, item in value.items()}
    if isinstance(value, str):
        return new if value == old else value
    return [new if item == old else item for item in value]
