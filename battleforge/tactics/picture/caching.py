"""What follows from a design alone is worked out once, and not for each frame."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

from battleforge.core.model.file_model import FileModel

MOST_KEPT = 8

F = TypeVar("F", bound=Callable[..., Any])


def kept_by_design(function: F) -> F:
    """Designs count by identity: equal ones may differ in order, which gives colours and shapes."""
    kept: dict[tuple[object, ...], tuple[object, object]] = {}

    @wraps(function)
    def cached(*arguments: object) -> object:
        key = tuple(id(each) if isinstance(each, FileModel) else each for each in arguments)
        if (found := kept.get(key)) is None:
            if len(kept) >= MOST_KEPT:
                kept.clear()
            # With its arguments, so that no other design can get the same id.
            found = kept[key] = arguments, function(*arguments)
        return found[1]

    return cast(F, cached)
