"""Shifting an archetype's stat: its default, its bounds and units' own values move as one."""

from collections.abc import Sequence

from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.entries import STAT_FLOORS, Bounds, floor_of


def _stop(stat: str) -> int:
    """A nerf slows a unit, and does not root it: speed reaches 0 only where the default does."""
    return 1 if stat == "speed" else floor_of(stat)


def shifted(stat: str, number: int, old_default: int, default: int) -> int:
    """A default below the floor is kept as asked, for `validate` to report."""
    stop = min(_stop(stat), default, max(number, floor_of(stat)))
    return max(stop, number + default - old_default)


def shifted_bounds(stat: str, written: Sequence[int], default: int) -> list[int]:
    """In the form that they were written in, if that can say it."""
    if len(written) == 1:
        return [default]
    old = Bounds.of(written)
    ends = [shifted(stat, end, old.default, default) for end in (old.lowest, old.highest)]
    if len(written) == 2 and Bounds.of(ends).default == default:
        return ends
    return [ends[0], default, ends[1]]


def following_edit(stat: str, value: int, before: Sequence[int], after: Sequence[int]) -> int:
    """A unit's own value, once its archetype's stat has been written anew."""
    old, new = Bounds.of(before), Bounds.of(after)
    if not _is_shift(stat, before, after):
        return value
    moved = shifted(stat, value, old.default, new.default)
    was_allowed = old.lowest <= value <= old.highest
    return min(max(moved, new.lowest), new.highest) if was_allowed else moved


def _is_shift(stat: str, before: Sequence[int], after: Sequence[int]) -> bool:
    """Not if the default is a midpoint that moved only because the range grew or shrank."""
    old, new = Bounds.of(before), Bounds.of(after)
    if new.default == old.default:
        return False
    if not len(before) == len(after) == 2:
        return True
    if new.default > old.default:
        return new.lowest > old.lowest and new.highest > old.highest
    is_stopped = new.lowest == old.lowest <= _stop(stat)
    return (new.lowest < old.lowest or is_stopped) and new.highest < old.highest


def is_edited_copy(catalog: Catalog, original: Catalog) -> bool:
    """Whether it has the same id, or else most of the same stats."""
    kept = sum(
        name in catalog.archetypes and catalog.archetypes[name].bounds(stat) == each.bounds(stat)
        for name, each in original.archetypes.items()
        for stat in STAT_FLOORS
    )
    return catalog.id == original.id or 2 * kept > len(original.archetypes) * len(STAT_FLOORS)
