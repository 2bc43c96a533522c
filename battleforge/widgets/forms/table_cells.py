"""What the grid does to a designer's table. Each edit returns a new table, and holds no widget."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from battleforge.core.errors import UsageError
from battleforge.core.model.fields import KeyPath
from battleforge.core.model.own_tables import (
    Key,
    depth_of,
    keys_at,
    parts_of,
    shaped_like,
    with_key_renamed,
    with_level_changed,
    with_part,
)
from battleforge.formulas.vocabulary import DEFAULT


class Cell(NamedTuple):
    number: int | None  # None if a lookup would find nothing
    is_written: bool


def cell_at(table: Any, keys: KeyPath) -> Cell:
    is_written = True
    for key in keys:
        is_written &= key in parts_of(table)
        table = _reached(table, key)
    return Cell(table, is_written) if isinstance(table, int) else Cell(None, False)


def _reached(branch: Any, key: Key) -> Any:
    """As a formula would: by `default`, round a list, or at a number that answers for any key."""
    if isinstance(branch, Mapping):
        return branch.get(key, branch.get(DEFAULT))
    if isinstance(branch, list | tuple):
        return branch[key % len(branch)] if isinstance(key, int) else None
    return branch


def with_cell(table: Any, keys: KeyPath, number: int) -> Any:
    """What stood for the cell is written out on the way, so that no other changes."""
    if not keys:
        return number
    key = keys[0]
    if not parts_of(table):
        by_word = {} if table is None else {DEFAULT: table}
        table = by_word if isinstance(key, str) else [table or 0]
    if isinstance(table, Mapping) != isinstance(key, str):
        raise UsageError("This table mixes lists and words at one level. Change it in its file.")
    written = range(key) if isinstance(key, int) else ()
    parts = parts_of(table) | {at: _reached(table, at) for at in written}
    return shaped_like(table, parts | {key: with_cell(_reached(table, key), keys[1:], number)})


def without_cell(table: Any, keys: KeyPath) -> Any:
    """So that it falls to a `default`."""
    if not cell_at(table, keys).is_written:
        return table
    emptied = (
        None if any(isinstance(key, int) for key in keys[-1:]) else with_part(table, keys, None)
    )
    if emptied is None or _lengths(emptied, keys) != _lengths(table, keys):
        raise UsageError("This cell cannot be left empty. Give it a whole number, such as 0.")
    return emptied


def _lengths(table: Any, keys: KeyPath) -> list[int]:
    """Of the lists on the way to a cell, whose later items would move up."""
    found = []
    for key in keys:
        found += [len(parts_of(table))] * isinstance(key, int)
        table = parts_of(table).get(key)
    return found


def with_key(table: Any, level: int, word: str | None) -> Any:
    """A word starts as the `default` beside it, or as zeros. None makes each list longer."""
    if word is not None:
        _require_free(table, level, word)

    def added(branch: Any) -> Any:
        if not (parts := parts_of(branch)) or isinstance(branch, Mapping) == (word is None):
            return branch
        start = parts.get(DEFAULT, _zeros(next(iter(parts.values()))))
        return shaped_like(branch, parts | {len(parts) if word is None else word: start})

    return with_level_changed(table, level, added)


def _zeros(table: Any) -> Any:
    parts = {key: _zeros(part) for key, part in parts_of(table).items()}
    return shaped_like(table, parts) if parts else 0


def _require_free(table: Any, level: int, word: str) -> None:
    if not word:
        raise UsageError(f"A row or column needs a word, such as an id, or {DEFAULT}. Type one.")
    if word in keys_at(table, level):
        raise UsageError(f"The table has {word!r} there already. Choose another word.")


def with_word_renamed(table: Any, level: int, old: str, new: str) -> Any:
    _require_free(table, level, new)
    return with_key_renamed(table, level, old, new)


def without_key(table: Any, level: int, key: Key) -> Any:
    """With the last key of a level, the level goes, and what stood under that key stays."""
    is_last = keys_at(table, level) == [key]

    def removed(branch: Any) -> Any:
        parts = parts_of(branch)
        if key not in parts:
            return branch
        if is_last:
            return parts[key]
        return shaped_like(branch, {k: part for k, part in parts.items() if k != key}) or (
            {DEFAULT: _zeros(parts[key])} if isinstance(key, str) else [_zeros(parts[key])]
        )

    return with_level_changed(table, level, removed)


def with_level(table: Any, is_by_word: bool) -> Any:
    """One level deeper, with each number as the default, or as the first of a list."""
    return with_level_changed(table, depth_of(table), lambda n: {DEFAULT: n} if is_by_word else [n])
