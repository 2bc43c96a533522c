"""What differs between two designs, in the words of a patch note."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from battleforge.analysis.parameters.counterparts import counterparts
from battleforge.analysis.parameters.parameters import Parameters, parameters_of
from battleforge.core.model.changes import Change, changes
from battleforge.core.model.fields import KeyPath, dotted
from battleforge.core.text.words import grid_change

ARROW = "->"
_NOT_RULES = ("id", "name", "map_origin")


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
    # Equal values too, since a stat's bounds can differ where its default does not.
    found += _worded(old, new, changes(old.tree, new.tree, with_equal=True))
    # Their order bears on who begins, who faces whom, and which runs first.
    for table in ("teams", "units", "triggers", "relics"):
        was, now = (list(each.tree.get(table, ())) for each in (old, new))
        if [each for each in was if each in now] != [each for each in now if each in was]:
            found.append(Difference(table, was, now, f"The {table} are listed in another order"))
    return found


def _worded(
    old: Parameters[Any], new: Parameters[Any], found: Iterable[Change]
) -> Iterator[Difference]:
    for _, keys, was, now in found:
        path = dotted(keys)
        if path in _NOT_RULES:
            continue
        if None not in (old.value(path), new.value(path)):
            was, now = old.written(path, new), new.written(path, old)
        if was == now:
            continue
        if new.is_told_in_parts(keys, was, now) and (parts := _parts(was, now)):
            yield from _worded(old, new, changes(*parts, keys))
        elif (told := new.change_text(keys, was, now)) != "":
            label, follows = (old if now is None else new).label(path), old.follows(path, new)
            if not (follows and None in (was, now)):  # a new stat is news only once
                words = f"{label} {told or _change_text(keys, was, now)}"
                yield Difference(path, was, now, words, follows)


def _parts(was: Any, now: Any) -> tuple[Any, Any] | None:
    if all(isinstance(each, dict | None) for each in (was, now)):
        return was or {}, now or {}
    if isinstance(was, list) and isinstance(now, list) and len(was) == len(now):
        return dict(enumerate(was)), dict(enumerate(now))
    return None


def _change_text(keys: KeyPath, was: Any, now: Any) -> str:
    if keys == ("map",):
        return grid_change(was, now, ARROW)
    if keys[::2] == ("archetypes", "token"):
        return "picture changed"
    if None in (was, now) and (keys[0], len(keys)) in (("stats", 3), ("tables", 2)):
        is_brief = now is not None and not isinstance(now, dict)
        return f"added: {value_text(now)}" if is_brief else "added" if now else "removed"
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


def excerpts(texts: Sequence[str], length: int) -> list[str]:
    """Each on one short line. Of long ones, such as scripts, it starts near where they differ."""
    lines = [" ".join(each.split()) for each in texts]
    shared = len([*takewhile(lambda alike: len({*alike}) == 1, zip(*lines, strict=False))])
    is_cut = len({*lines}) > 1 and max(map(len, lines)) > length
    start = lines[0].rfind(" ", 0, max(0, shared - length // 6)) + 1 if is_cut else 0
    start = max(start, (shared - length // 2) * is_cut)
    rests = ("…" * bool(start) + line[start:] for line in lines)
    return [rest if len(rest) <= length else f"{rest[: length - 1]}…" for rest in rests]
