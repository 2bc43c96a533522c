"""Bringing together two sets of changes that began from the same data."""

from collections import OrderedDict
from contextlib import suppress
from typing import Any, Generic, NamedTuple

from battleforge.core.errors import BattleForgeError
from battleforge.core.model.fields import KeyPath, dotted
from battleforge.core.model.file_model import Data, is_rows
from battleforge.core.text.words import listed
from battleforge.files.editing.new_names import NewNames
from battleforge.files.editing.save_target import with_sources_of
from battleforge.files.formats import D
from battleforge.files.overlays import in_full
from battleforge.tactics.editing.painting import areas, rectangle
from battleforge.tactics.model.goals import GOAL_KINDS
from battleforge.tactics.model.limits import MAX_BOARD_SIDE

_KIND_KEYS = ("unit", "type", "kind", "room")  # what a row without an id is


def patched(base: Data, before: Data, after: Data) -> Data:
    """`base`, with the changes that lead from `before` to `after`, where it has their tables."""
    return _Merge(base, before, after, brings_back=False).data


class Merged(NamedTuple, Generic[D]):
    document: D
    overruled: list[KeyPath]  # where the other side's change lost; the empty path is everything

    @property
    def places(self) -> str:
        return listed(dotted(path) or "the whole design" for path in self.overruled)


def with_changes(present: D, before: D, after: D) -> Merged[D]:
    """`present` with all the changes that lead to `after`; or `after`, where the two do not fit."""
    with suppress(BattleForgeError):
        names = NewNames(before, present)
        before, after = names.applied(before), names.applied(after)
    merge = _Merge(in_full(present), in_full(before), in_full(after), brings_back=True)
    try:
        return Merged(
            with_sources_of(type(after).from_data(merge.data, ""), present), merge.overruled
        )
    except BattleForgeError:
        return Merged(with_sources_of(after, present), [()])


class _Merge:
    """`patched`, with the places where a change of `base`'s own was `overruled`.

    Tables merge key by key, units by their ids, other rows by likeness, and a map or a zone tile
    by tile.
    """

    def __init__(self, base: Data, before: Data, after: Data, brings_back: bool) -> None:
        self._brings_back = brings_back  # a table that `base` lacks, if it was changed
        self.overruled: list[KeyPath] = []
        self.data: Data = self._value((), base, before, after)

    def _value(self, path: KeyPath, own: Any, old: Any, new: Any) -> Any:
        if own in (old, new):
            return new
        if old == new:
            return own
        three = own, old, new
        if all(isinstance(each, dict) for each in three):
            return self._table(path, own, old, new)
        if isinstance(old, dict) and isinstance(new, dict) and not self._brings_back:
            return own
        if all(map(_has_ids, three)):
            by_id = ({row["id"]: row for row in rows} for rows in three)
            return list(self._table(path, *by_id).values())
        if self._brings_back and all(map(is_rows, three)):
            own_rows, new_rows = _numbered(own, old, len(old)), _numbered(new, old, len(old + own))
            return list(self._table(path, own_rows, _numbered(old, old, 0), new_rows).values())
        if path == ("map",) and len({tuple(map(len, each.splitlines())) for each in three}) == 1:
            return "".join(self._value(path, *tile) for tile in zip(*three, strict=True))
        if path[::2] == ("teams", "zone") and all(map(_is_small_zone, three)):
            ours, shared, theirs = map(_tiles, three)
            return areas((ours - (shared - theirs)) | (theirs - shared))
        if path not in self.overruled:
            self.overruled.append(path)
        return new

    def _table(self, path: KeyPath, own: Data, old: Data, new: Data) -> Data:
        is_ours = isinstance(own, OrderedDict) and list(old) == list(new)
        order = {**own, **new} if is_ours else {**new, **own}
        values = {
            key: self._value((*path, key), own.get(key), old.get(key), new.get(key))
            for key in order
        }
        return {key: value for key, value in values.items() if value is not None}


def _has_ids(rows: Any) -> bool:
    return is_rows(rows) and len({row["id"] for row in rows if "id" in row}) == len(rows)


def _numbered(rows: list[Data], old: list[Data], first_new: int) -> Data:
    """Each row under the position of the old row that it equals, or else is of the same kind as."""
    free, numbers = dict(enumerate(old)), dict[int, int]()
    for identity in (dict, _kind):
        for at, row in enumerate(rows):
            alike = (number for number, was in free.items() if identity(was) == identity(row))
            if at not in numbers and (number := next(alike, None)) is not None:
                numbers[at] = number
                del free[number]
    return {str(numbers.get(at, first_new + at)): row for at, row in enumerate(rows)}


def _kind(row: Data) -> list[object]:
    return [*map(row.get, _KIND_KEYS), *(key for key in GOAL_KINDS if key in row)]


def _is_small_zone(zone: list[list[int]] | None) -> bool:
    return zone is not None and all(0 <= at < MAX_BOARD_SIDE for area in zone for at in area)


def _tiles(zone: list[list[int]]) -> set[tuple[int, int]]:
    return {tile for area in zone for tile in rectangle((area[0], area[1]), (area[-2], area[-1]))}
