"""Undo and redo over immutable values."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

T = TypeVar("T")


def _anywhere(_: object) -> bool:
    return True


class Timeline(Generic[T]):
    def __init__(self, values: Iterable[T]) -> None:
        self._values = list(values)
        self._position = len(self._values) - 1

    @property
    def present(self) -> T:
        return self._values[self._position]

    @present.setter
    def present(self, value: T) -> None:
        self._values[self._position] = value

    @property
    def past(self) -> list[T]:
        """Every value up to the present, and that."""
        return self._values[: self._position + 1]

    def extend(self, values: Iterable[T]) -> None:
        """Go on from the present, dropping whatever had been undone."""
        self._values[self._position + 1 :] = list(values)
        self._position = len(self._values) - 1

    def mapped(self, change: Callable[[T], T] = lambda value: value) -> "Timeline[T]":
        """A copy at the same position."""
        copy = Timeline(map(change, self._values))
        copy._position = self._position
        return copy

    def can_step(self, direction: int, is_stop: Callable[[T], bool] = _anywhere) -> bool:
        return self._next_stop(direction, is_stop) is not None

    def step(self, direction: int, is_stop: Callable[[T], bool] = _anywhere) -> None:
        """Go back (-1) or forward (1) to the nearest value that `is_stop` accepts, or the last."""
        position = self._next_stop(direction, is_stop)
        if position is not None:
            self._position = position

    def _next_stop(self, direction: int, is_stop: Callable[[T], bool]) -> int | None:
        end = len(self._values) if direction > 0 else -1
        positions = range(self._position + direction, end, direction)
        stops = (at for at in positions if at == end - 1 or is_stop(self._values[at]))
        return next(stops, None)
