"""What differs between two versions of a document."""

from collections.abc import Iterator, Mapping
from difflib import SequenceMatcher
from typing import Any, Literal, NamedTuple

from battleforge.core.frozen import FrozenDict
from battleforge.core.model.fields import KeyPath, fields_of, holds_entries, value_at, walk
from battleforge.core.model.file_model import FileModel, is_rows

Values = Mapping[Any, object]  # of one entry, by key


class Change(NamedTuple):
    """`path` is in the newer version. For what was removed, it is where that would go back."""

    kind: Literal["changed", "added", "removed", "renamed", "reordered"]
    path: KeyPath
    before: Any
    after: Any


def renames(before: FileModel, after: FileModel) -> Iterator[Change]:
    for path, field, table in walk(after):
        if not isinstance(table, FrozenDict) or not holds_entries(field.annotation):
            continue
        if (earlier := value_at(before, path)) and earlier.keys() != table.keys():
            values = ({key: e._by_key() for key, e in each.items()} for each in (earlier, table))
            yield from renamed_keys(path, *values)


def renamed_keys(
    path: KeyPath, earlier: Mapping[str, Values], table: Mapping[str, Values]
) -> Iterator[Change]:
    """A renamed entry keeps all its values, or else its place in its table and half of them."""
    old, new = list(earlier), list(table)
    added = [key for key in new if key not in earlier]
    removed = [key for key in old if key not in table]
    for key in added:  # a spreadsheet's rows may have been sorted since
        same = [each for each in removed if earlier[each] == table[key]]
        if len(same) == 1 == sum(table[each] == table[key] for each in added):
            old.remove(same[0])
            new.remove(key)
            yield Change("renamed", (*path, key), same[0], key)
    for _, start, stop, new_start, new_stop in SequenceMatcher(a=old, b=new).get_opcodes():
        gone = [key for key in old[start:stop] if key not in table]
        for key in (key for key in new[new_start:new_stop] if key not in earlier):
            likeness = {each: _likeness(earlier[each], table[key]) for each in gone}
            if gone and likeness[best := max(gone, key=likeness.__getitem__)] >= 0.5:
                gone.remove(best)
                yield Change("renamed", (*path, key), best, key)


def _likeness(own: Values, theirs: Values) -> float:
    names = (own.keys() | theirs.keys()) - {"notes"}
    return sum(own.get(name) == theirs.get(name) for name in names) / max(1, len(names))


def changes(
    before: Any, after: Any, path: KeyPath = (), *, with_equal: bool = False
) -> Iterator[Change]:
    """Between two models, or their plain data. `with_equal` lists unchanged values too."""
    if before == after and not with_equal:
        return
    if (parts := _paired_parts(before, after)) is None:
        yield Change("changed", path, before, after)
        return
    has_entries = not isinstance(after, FileModel)  # a model's own fields never come or go
    for key, old, new in parts:
        if has_entries and old is None and isinstance(new, FileModel):
            yield Change("added", (*path, key), None, new)
        elif has_entries and new is None and isinstance(old, FileModel):
            yield Change("removed", (*path, key), old, None)
        else:
            yield from changes(old, new, (*path, key), with_equal=with_equal)


def _paired_parts(before: Any, after: Any) -> list[tuple[str | int, Any, Any]] | None:
    """Each part's key, old value and new value. None if the two can only be compared whole."""
    if isinstance(before, FileModel) and isinstance(after, FileModel):
        had, has = before._by_key(), after._by_key()
        names = dict.fromkeys([*(field.name for field in fields_of(type(after))), *had, *has])
        return [(name, had.get(name), has.get(name)) for name in names]
    if isinstance(before, Mapping) and isinstance(after, Mapping):
        return [(key, before.get(key), after.get(key)) for key in {**before, **after}]
    if (old := _rows_by_id(before)) is not None and (new := _rows_by_id(after)) is not None:
        removed = [(at, row, None) for at, (key, row) in enumerate(old.items()) if key not in new]
        return [*removed, *((at, old.get(key), row) for at, (key, row) in enumerate(new.items()))]
    if _is_rows(before) and _is_rows(after) and len(before) == len(after):
        return [(at, before[at], row) for at, row in enumerate(after)]
    return None


def _is_rows(value: Any) -> bool:
    is_models = isinstance(value, tuple) and all(isinstance(row, FileModel) for row in value)
    return is_models or is_rows(value)


def _needs_id(row: object) -> bool:
    fields = fields_of(type(row)) if isinstance(row, FileModel) else ()
    return any(field.name == "id" and field.is_required for field in fields)


def _rows_by_id(rows: Any) -> dict[str, FileModel] | None:
    """None, unless this is a list of tables that must each have an id of their own."""
    if not _is_rows(rows) or not all(map(_needs_id, rows)):
        return None
    by_id = {row.id: row for row in rows}
    return by_id if len(by_id) == len(rows) else None
