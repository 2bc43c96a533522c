"""What follows an edit to own stats and tables: the entries that give them, and formulas."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from battleforge.core.errors import UsageError, Violation
from battleforge.core.model.changes import Change, changes, renamed_keys
from battleforge.core.model.editing import D, Edits, table_path, with_id_replaced
from battleforge.core.model.fields import Field, Hint, KeyPath, dotted, value_at, walk
from battleforge.core.model.file_model import Data, FileModel, is_rows
from battleforge.core.model.own_stats import OwnValue, WithOwnStats
from battleforge.core.model.own_tables import parts_of, with_part
from battleforge.core.text.words import listed, only_letters

_CONTROLS = {bool: "truth", int: "", str: "word", tuple: "words"}
_OWN_SPAN = (0, 10)


class OwnRuleEdits(Edits[D]):
    """For a document that has `stats` and `tables`, or holds one that has."""

    def stat_kind(self, entry: object) -> str | None:
        """The table of `stats` that declares this entry's."""
        raise NotImplementedError

    def is_reserved(self, document: D, table: KeyPath, name: str) -> bool:
        """Whether a stat or a table cannot be called this."""
        raise NotImplementedError

    def formula_problems(self, document: D) -> Sequence[Violation]:
        raise NotImplementedError

    def root(self, document: D) -> KeyPath:
        return table_path(document, "tables")[:-1]

    def inside(self, document: D, path: KeyPath) -> KeyPath:
        """From the document that has the stats. It is empty for a path that stays outside."""
        root = self.root(document)
        return path[len(root) :] if path[: len(root)] == root else ()

    def _is_stats(self, document: D, table: KeyPath) -> bool:
        return self.inside(document, table)[:-1] == ("stats",)

    def _is_tables(self, document: D, table: KeyPath) -> bool:
        return self.inside(document, table) == ("tables",)

    def _entries(self, document: D, kind: object) -> dict[KeyPath, WithOwnStats]:
        paths = dict.fromkeys(path[:-1] for path, _, _ in walk(document))
        entries = {path: value_at(document, path) for path in paths}
        return {path: each for path, each in entries.items() if self.stat_kind(each) == kind}

    def own_fields(self, document: D, path: KeyPath) -> list[Field]:
        if (kind := self.stat_kind(value_at(document, path))) is None:
            return []
        table = (*self.root(document), "stats", kind)
        declared = value_at(document, table)
        entries = [*self._entries(document, kind).values()] if declared else []
        return [
            _own_field(name, default, [each.own.get(name) for each in entries])
            for name, default in declared.items()
            if not self.is_reserved(document, table, name)
        ]

    def set(self, document: D, path: KeyPath, value: object) -> D:
        match self.inside(document, path):
            case ("tables", _, *keys) if keys:  # a word may hold a dot, which a tweak's path cannot
                path = path[: -len(keys)]
                value = with_part(value_at(document, path), tuple(keys), value) or 0
        return super().set(document, path, value)

    def new_entry(self, document: D, table: KeyPath, like: str | None) -> Any:
        if self._is_tables(document, table):
            return 0 if like is None else value_at(document, (*table, like))
        return super().new_entry(document, table, like)

    def checked_new_id(self, document: D, table: KeyPath, key: str) -> str:
        if key and (self._is_stats(document, table) or self._is_tables(document, table)):
            place = self.label(document, table)
            if not _is_name(key):
                better = "_".join(only_letters(key, " ").split()).lstrip("0123456789_") or "skill"
                raise UsageError(
                    f"{place}: a formula could not name {key!r}. Use letters, digits and _, "
                    f"with a letter first, as in {better!r}."
                )
            if self.is_reserved(document, table, key):
                raise UsageError(f"{place}: {key!r} already means something. Choose another name.")
        return super().checked_new_id(document, table, key)

    def renaming(self, document: D, table: KeyPath, old: str, new: str) -> dict[KeyPath, object]:
        if not self._is_stats(document, table):
            return super().renaming(document, table, old, new)
        values = {path: each.to_data() for path, each in self._givers(document, table, old).items()}
        values[table] = value_at(document, table)
        values |= self._references(document, table, old)  # last, since an entry may hold one
        return {path: with_id_replaced(each, old, new) for path, each in values.items()}

    def _givers(self, document: D, table: KeyPath, stat: str) -> dict[KeyPath, WithOwnStats]:
        entries = self._entries(document, table[-1])
        return {path: entry for path, entry in entries.items() if stat in entry.own}

    def renamed(self, document: D, table: KeyPath, old: str, new: str) -> D:
        return self.respelt(document, super().renamed(document, table, old, new), old, new)

    def respelt(self, document: D, after: D, old: str, new: str) -> D:
        """The old name is replaced just where it has become a mistake."""
        if not self.formula_problems(after):
            return after
        earlier = {_problem(each) for each in self.formula_problems(document)}
        texts = self._formulas(after)
        # A line shows only its first mistake, so this may take a round for each use.
        for _ in range(sum(text.count(old) for text in texts.values())):
            mended = dict(texts)
            found = [
                each.values
                for each in self.formula_problems(after)
                if _problem(each) not in earlier
            ]
            for path in texts:
                place = dotted(self.inside(after, path) or path)
                own = (each for each in found if each["path"] == place)
                for line, column in sorted({(m["line"], m["column"]) for m in own}, reverse=True):
                    mended[path] = _replaced_at(mended[path], line, column, old, new)
            if mended == texts:
                break
            after = self.tweak(after, {p: text for p, text in mended.items() if text != texts[p]})
            texts = mended
        return after

    def _formulas(self, document: D) -> dict[KeyPath, str]:
        return {
            path: value
            for path, field, value in walk(document)
            if field.hint.control == "formula" and isinstance(value, str)
        }

    def users(self, document: D, table: KeyPath, key: str) -> list[str]:
        if self._is_stats(document, table):
            givers = (self.label(document, path) for path in self._givers(document, table, key))
            naming = super().users(document, table, key)
            return [*givers, *naming, *self._readers(document, table, key)]
        if self._is_tables(document, table):
            return self._readers(document, table, key)
        return super().users(document, table, key)

    def _readers(self, document: D, table: KeyPath, key: str) -> list[str]:
        is_spelt = any(key in text for text in self._formulas(document).values())
        if not is_spelt or value_at(document, (*table, key)) is None:
            return []
        earlier = {_problem(each) for each in self.formula_problems(document)}
        problems = self.formula_problems(self.delete(document, table, key))
        return list(dict.fromkeys(p.values["path"] for p in problems if _problem(p) not in earlier))

    def deletion_warning(self, document: D, table: KeyPath, key: str) -> str | None:
        if not self._is_stats(document, table):
            return super().deletion_warning(document, table, key)
        sentences = []
        if givers := [self.label(document, path) for path in self._givers(document, table, key)]:
            sentences.append(f"The values of {key} in {listed(givers)} go with it.")
        if readers := [each for each in self.users(document, table, key) if each not in givers]:
            sentences.append(f"{key} is used by {listed(readers)}, which will be kept and flagged.")
        return " ".join(sentences) or None

    def delete(self, document: D, table: KeyPath, key: str) -> D:
        givers = self._givers(document, table, key) if self._is_stats(document, table) else {}
        if not givers:
            return super().delete(document, table, key)
        return self.tweak(document, {(*path, key): None for path in (*givers, table)})

    def renames(self, loaded: D, document: D) -> Iterator[Change]:
        yield from super().renames(loaded, document)
        for table in self._own_tables(document):
            if value_at(loaded, table).keys() - value_at(document, table).keys():
                earlier, later = (self._traits(each, table) for each in (loaded, document))
                found = renamed_keys(table, earlier, later)
                yield from (c for c in found if not self.is_reserved(loaded, table, c.after))

    def _own_tables(self, document: D) -> list[KeyPath]:
        root = self.root(document)
        kinds = value_at(document, (*root, "stats"))._by_key().keys() - {"notes"}
        return [*((*root, "stats", kind) for kind in sorted(kinds)), (*root, "tables")]

    def _traits(self, document: D, table: KeyPath) -> dict[str, Mapping[Any, object]]:
        """What each stat or table is known by, when its name has changed."""
        if self._is_tables(document, table):
            return {name: parts_of(n) or {"": n} for name, n in value_at(document, table).items()}
        entries = self._entries(document, table[-1])
        return {
            name: {path: each.own[name] for path, each in entries.items() if name in each.own}
            or {type(default): default}
            for name, default in value_at(document, table).items()
            if not self.is_reserved(document, table, name)
        }

    def differences(self, earlier: D, document: D) -> Iterator[Change]:
        """A stat that was deleted is one change, with all the values that went with it."""
        tables = self._own_tables(document)
        for table in tables:
            had, has = value_at(earlier, table), value_at(document, table)
            for key in had:
                is_retyped = type(had[key]) is not type(has.get(key))  # though 0 equals false
                if key not in has or (is_retyped and self._is_stats(document, table)):
                    yield Change("removed", (*table, key), had[key], None)
                    earlier = self.delete(earlier, table, key)
        for change in changes(earlier, document):
            is_new = change.path[:-1] in tables and change.before is None
            yield change._replace(kind="added") if is_new else change

    def reset(self, loaded: D, document: D, change: Change) -> D:
        table, key = change.path[:-1], str(change.path[-1])
        if change.kind != "removed" or not self._is_stats(document, table):
            return super().reset(loaded, document, change)
        if key in value_at(document, table):  # it was declared again, as another type
            document = self.delete(document, table, key)
        earlier = self.basis(loaded, document)
        return self.taken_back(document, earlier, self.delete(earlier, table, key))

    def basis(self, loaded: D, document: D) -> D:
        """The version that a deleted stat comes back from."""
        return self.comparable(loaded, document)[0]

    def taken_back(self, document: D, before: D, after: D) -> D:
        """Without the step from `before` to `after`, wherever it still has the entries."""
        data, was, became = (FileModel.to_data(each) for each in (document, before, after))
        restored = _taken_back(data, was, became)
        values: dict[KeyPath, object] = {}
        for start in {(), root := self.root(document)}:
            old, new = value_at(data, start), value_at(restored, start)
            values |= {(*start, k): new.get(k) for k in {**old, **new} if old.get(k) != new.get(k)}
        values.pop(root, None)  # a tweak takes an inner document's keys, and not the whole
        return self.tweak(document, values)


def _taken_back(own: Any, before: Any, after: Any) -> Any:
    if before == after:
        return own
    if all(is_rows(each) and all("id" in row for row in each) for each in (own, before, after)):
        was, became = ({row["id"]: row for row in rows} for rows in (before, after))
        return [_taken_back(row, was.get(row["id"]), became.get(row["id"])) for row in own]
    if not isinstance(before, dict) or (after is None and own is None):
        return before
    if own is None:
        return None
    parts: Data = {
        key: _taken_back(own.get(key), before.get(key), (after or {}).get(key))
        for key in {**before, **own}
    }
    return {key: part for key, part in parts.items() if part is not None}


def _own_field(name: str, default: OwnValue, given: Sequence[Any]) -> Field:
    values = [default, *given] if isinstance(default, str | tuple) else []
    words = (word for each in values for word in ([each] if isinstance(each, str) else each or ()))
    hint = Hint(
        label=name,
        span=_OWN_SPAN,
        initial=default,
        unset="default",
        choices=tuple(dict.fromkeys(words)),
        control=_CONTROLS[type(default)],
        is_own=True,
    )
    return Field(name, type(default), hint, is_required=False, is_optional=True)


def _is_name(text: str) -> bool:
    return only_letters(text, " ") == text and " " not in text and not text[0].isdigit()


def _problem(violation: Violation) -> tuple[str, str]:
    """Without its line and column, which a rename may move."""
    return violation.values["path"], violation.message.partition(": ")[2].partition("\n")[0]


def _replaced_at(text: str, line: int, column: int, old: str, new: str) -> str:
    """A mistake points at a name, at a word in quotes, or at a table with the key after a dot."""
    start = [0, *(each.end() for each in re.finditer(r"\r\n?|\n", text))][line - 1] + column - 1
    patterns = [rf"(['\"])(?P<old>{re.escape(old)})\1"]
    if _is_name(new):
        patterns.append(rf"(?:[\w.\[\]'\"]*?\.)??(?P<old>{re.escape(old)})(?!\w)")
    for pattern in patterns:
        if found := re.compile(pattern).match(text, start):
            return text[: found.start("old")] + new + text[found.end("old") :]
    return text
