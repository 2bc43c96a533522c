"""What differs between two designs, in the words of a patch note."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from battleforge.analysis.parameters.counterparts import counterparts
from battleforge.analysis.parameters.parameters import Parameters, Steps, parameters_of
from battleforge.core.model.file_model import is_rows
from battleforge.core.text.words import grid_change

ARROW = "->"
_NOT_RULES = (("id",), ("name",), ("map_origin",))


class Difference(NamedTuple):
    path: str
    before: Any
    after: Any
    text: str
    follows: bool = False  # from another, as a unit's stat does from its archetype's


def differences(before: Any, after: Any) -> list[Difference]:
    before, after, set_aside = counterparts(before, after)
    old, new = parameters_of(before), parameters_of(after)
    found = [Difference(*row) for row in set_aside]
    found += _differing(old, new, (), old.tree, new.tree)
    for table in ("teams", "units"):  # their order bears on who begins, and on who faces whom
        was, now = (list(each.tree.get(table, ())) for each in (old, new))
        if was != now and sorted(was) == sorted(now):
            found.append(Difference(table, was, now, f"The {table} are listed in another order"))
    return found


def _differing(
    old: Parameters[Any], new: Parameters[Any], steps: Steps, was: Any, now: Any
) -> Iterator[Difference]:
    if steps[:1] == ("targets",) and isinstance(was or now, dict):  # "added" would hide the range
        was, now = was or {}, now or {}
    if isinstance(was, dict) and isinstance(now, dict):
        for key in was | now:
            yield from _differing(old, new, (*steps, key), was.get(key), now.get(key))
    elif is_rows(was) and is_rows(now) and len(was) == len(now):
        for position, pair in enumerate(zip(was, now, strict=True)):
            yield from _differing(old, new, (*steps, str(position)), *pair)
    elif steps not in _NOT_RULES:
        path = ".".join(steps)
        if None not in (old.value(path), new.value(path)):
            was, now = old.written(path, new), new.written(path, old)
        if was != now:
            label = (old if now is None else new).label(path)
            words = f"{label} {_change(steps, was, now)}"
            yield Difference(path, was, now, words, old.follows(path, new))


def _change(steps: Steps, was: Any, now: Any) -> str:
    if steps == ("map",):
        return grid_change(was, now, ARROW)
    if steps[-1] == "token":
        return "picture changed"
    if None in (was, now) and isinstance(was or now, dict):
        return "added" if was is None else "removed"
    return f"{value_text(was)} {ARROW} {value_text(now)}"


def value_text(value: Any) -> str:
    if value is None or value == []:
        return "none"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, dict):
        return " ".join(value_text(each) for each in value.values())
    if isinstance(value, list | tuple):
        items = ", ".join(map(value_text, value))
        return items if all(isinstance(each, str) for each in value) else f"[{items}]"
    return f"{value:.10g}" if isinstance(value, float) else str(value)
