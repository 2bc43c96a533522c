"""Moving an archetype's default in the studio, where going to the floor and back loses nothing.

The floor squeezes bounds and units' own values together. So each is shifted from where it last
stood for a reason of its own, and not from where the last shift left it.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

from battleforge.core.model.fields import KeyPath, value_at
from battleforge.core.model.own_stats import is_number_stat
from battleforge.tactics.editing.units import slots
from battleforge.tactics.model.changes.shifts import shifted, shifted_bounds
from battleforge.tactics.model.entries import Bounds
from battleforge.tactics.model.scenario import Scenario

T = TypeVar("T")


class Version(NamedTuple):
    """One archetype's stat, at one step of an edit."""

    bounds: list[int]
    own_values: dict[str, int]  # by unit

    @property
    def default(self) -> int:
        return Bounds.of(self.bounds).default


def shifting(history: Sequence[object], path: KeyPath, default: int) -> dict[KeyPath, object]:
    """The changes to the last document of `history` that give the stat at `path` this default."""
    stat = str(path[-1])
    if value_at(history[-1], path) is None:  # an own stat that has no bounds yet
        return {path: default}
    versions = [_version(each, path) for each in history if _bounds(each, path)]

    def bounds_at(old: Version, new_default: int) -> list[int]:
        return shifted_bounds(stat, old.bounds, new_default)

    def value_of(unit: str, old: Version, new_default: int) -> int | None:
        value = old.own_values.get(unit)
        return None if value is None else shifted(stat, value, old.default, new_default)

    changes: dict[KeyPath, object] = {path: _from_origin(versions, bounds_at, default)}
    for place, unit, _ in _own_values(history[-1], path):
        changes[place] = _from_origin(versions, partial(value_of, unit), default)
    return changes


def _from_origin(
    versions: Sequence[Version], shift: Callable[[Version, int], T], default: int
) -> T:
    """Shifted from the last version that no shift explains."""
    origin = versions[0]
    for each in versions:
        if shift(origin, each.default) != shift(each, each.default):
            origin = each
    return shift(origin, default)


def _version(document: object, path: KeyPath) -> Version:
    own = {unit: value for _, unit, value in _own_values(document, path)}
    return Version(_bounds(document, path), own)


def _bounds(document: object, path: KeyPath) -> list[int]:
    """Empty where the stat was left out, or was no number."""
    written = value_at(document, path)
    numbers = list(written) if isinstance(written, tuple) else [written]
    return numbers if all(map(is_number_stat, numbers)) else []


def _own_values(document: object, path: KeyPath) -> Iterable[tuple[KeyPath, str, int]]:
    *_, archetype, stat = path
    for slot, unit in slots(document) if isinstance(document, Scenario) else ():
        if unit.archetype == archetype and (value := unit.named(str(stat))) is not None:
            yield (*slot.path, stat), unit.id, value
