"""Looking things up in a designer's tables."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from battleforge.formulas.vocabulary import DEFAULT, Table

Path = tuple[str | int, ...]


def looked_up(table: Table, keys: Iterable[object]) -> int:
    """A number that stands beside tables is the answer for any further key."""
    for key in keys:
        if isinstance(table, tuple):
            table = table[key % len(table)] if table and isinstance(key, int) else 0
        elif not isinstance(table, int):
            table = table.get(str(key), table.get(DEFAULT, 0))
    return table if isinstance(table, int) else 0


def inner(table: Table) -> Iterable[tuple[str | int, Table]]:
    if isinstance(table, int):
        return ()
    return enumerate(table) if isinstance(table, tuple) else table.items()


def cells(table: Table, path: Path = ()) -> Iterator[tuple[Path, int]]:
    """Every number that is written."""
    if isinstance(table, int):
        yield path, table
    for key, each in inner(table):
        yield from cells(each, (*path, key))


class Row(NamedTuple):
    """A part of a table that a lookup may have got to."""

    path: str
    table: Table
    can_come_up: bool

    def lacks(self, words: Iterable[str]) -> list[str]:
        if not isinstance(self.table, Mapping) or DEFAULT in self.table or not self.can_come_up:
            return []
        return sorted(word for word in words if word not in self.table)

    def next_rows(self, words: frozenset[str] | None, is_fixed: bool) -> list["Row"]:
        """After a key that may be any of these words, or else is a number."""
        if isinstance(self.table, int):
            return [self]
        keys = {key for key, _ in inner(self.table)}
        if words is not None:
            keys = {word if word in keys else DEFAULT for word in words}
        return [
            Row(f"{self.path}.{key}", each, self.can_come_up and key in keys)
            for key, each in inner(self.table)
            if key in keys or not is_fixed
        ]
