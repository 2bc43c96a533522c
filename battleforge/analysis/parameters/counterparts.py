"""Which team and which unit of one version is which in the next, where their ids do not say."""

from typing import Any, NamedTuple

from battleforge.core.dispatch import by_game


class Counterparts(NamedTuple):
    """Two versions in which one id means one thing, and what was changed to make them so."""

    before: Any
    after: Any
    set_aside: tuple[tuple[str, Any, Any, str, bool], ...] = ()  # the fields of each `Difference`


@by_game
def named_like(before: Any, after: Any) -> Any:
    """`before`, with each side named as in `after`, so that a metric means one side in both."""
    return before


@by_game
def same_units(before: Any, after: Any) -> dict[str, str]:
    """For each unit that is in both versions, from its id in `before` to that in `after`."""
    return {}


@by_game
def counterparts(before: Any, after: Any) -> Counterparts:
    return Counterparts(before, after)
