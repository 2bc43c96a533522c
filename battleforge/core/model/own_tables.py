"""The levels of a designer's table. Level 0 has its outermost keys, and a list's are positions."""

from collections.abc import Callable, Mapping
from typing import Any

from battleforge.core.model.fields import KeyPath

Key = str | int


def parts_of(table: Any) -> dict[Key, Any]:
    if isinstance(table, Mapping):
        return dict(table)
    return dict(enumerate(table)) if isinstance(table, list | tuple) else {}


def shaped_like(table: Any, parts: Mapping[Key, Any]) -> Any:
    return dict(parts) if isinstance(table, Mapping) else list(parts.values())


def depth_of(table: Any) -> int:
    return max((1 + depth_of(part) for part in parts_of(table).values()), default=0)


def keys_at(table: Any, level: int) -> list[Key]:
    """Those of every branch."""
    if level == 0:
        return list(parts_of(table))
    inner = (key for part in parts_of(table).values() for key in keys_at(part, level - 1))
    return list(dict.fromkeys(inner))


def with_level_changed(table: Any, level: int, change: Callable[[Any], Any]) -> Any:
    """`change` is given whatever stands at that level of each branch."""
    if level == 0:
        return change(table)
    parts = {k: with_level_changed(v, level - 1, change) for k, v in parts_of(table).items()}
    return shaped_like(table, parts) if parts else table


def with_key_renamed(table: Any, level: int, old: Key, new: Key, keeps_old: bool = False) -> Any:
    """A branch that has the new key already stays as it is."""

    def renamed(branch: Any) -> Any:
        if not isinstance(branch, Mapping) or old not in branch or new in branch:
            return branch
        if keeps_old:
            return {**branch, new: branch[old]}
        return {new if key == old else key: part for key, part in branch.items()}

    return with_level_changed(table, level, renamed)


def with_part(table: Any, keys: KeyPath, part: Any) -> Any:
    """None removes it, and a branch that this empties goes too."""
    if not keys:
        return part
    parts = parts_of(table)
    parts[keys[0]] = with_part(parts.get(keys[0], {}), keys[1:], part)
    return shaped_like(table, {k: each for k, each in parts.items() if each is not None}) or None
