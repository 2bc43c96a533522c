"""Marks for the functions that a kernel is made of. Marking one compiles nothing."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import wraps
from types import ModuleType
from typing import Any, NoReturn, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True, eq=False)
class Routine:
    """A function at the top of a module, which only compiled code calls. It may not recurse."""

    function: Any
    is_inlined: bool

    def names(self) -> Iterator[tuple[str, Any]]:
        """The globals that it may use, and the attributes that it may read of any module there."""
        used, known = self.function.__code__.co_names, self.function.__globals__
        for name in filter(known.__contains__, used):
            if isinstance(known[name], ModuleType):
                members = vars(known[name])
                yield from ((f"{name}.{each}", members[each]) for each in used if each in members)
            else:
                yield name, known[name]


def compiled(function: F) -> F:
    return cast(F, Routine(function, is_inlined=False))


def inlined(function: F) -> F:
    """Like `compiled`, for a function so small that calling it would cost more than running it."""
    return cast(F, Routine(function, is_inlined=True))


def built_in(function: F) -> F:
    """A function that is declared here, and whose machine code `building` writes."""

    @wraps(function)
    def refuse(*_: object) -> NoReturn:
        raise TypeError(f"Only compiled code can call {function.__name__}.")

    return cast(F, refuse)
