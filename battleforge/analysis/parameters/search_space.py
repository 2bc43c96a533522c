"""The numbers that `tune` may change, and how large a change is."""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import Any, NamedTuple

from battleforge.analysis.parameters.parameters import parameters_of
from battleforge.analysis.parameters.suites import Suite
from battleforge.core.errors import FileFormatError, UsageError
from battleforge.core.model.file_model import is_number
from battleforge.core.text.words import shown

FRACTION_STEP = 0.01
MAX_VALUES = 10**9
Point = tuple[float, ...]  # a value for each range

_EXAMPLE = '{"archetypes.scout.speed": (3, 6)}'


class SearchRange(NamedTuple):
    path: str
    current: float
    low: float
    step: float
    size: int  # how many values it has

    def value(self, position: int) -> float:
        return round(self.low + position * self.step, 9)

    def position(self, value: float) -> int:
        """Of the nearest value that it has."""
        return min(self.size - 1, max(0, round((value - self.low) / self.step)))


def size_of_change(moves: Iterable[tuple[float, float]]) -> float:
    """Each move counts against the number's own size: 5 to 4 is as much as 500 to 400."""
    return round(sum(abs(now - was) / max(1, abs(was)) for was, now in moves), 9)


class SearchSpace:
    def __init__(self, suite: Suite, given: object) -> None:
        if not isinstance(given, Mapping) or not given or not all(type(k) is str for k in given):
            raise UsageError(f"knobs must be a dict of paths and ranges, such as {_EXAMPLE}.")
        self._design = suite.designs[0]
        self.ranges = [_search_range(suite, path, span) for path, span in given.items()]
        self.count = math.prod(each.size for each in self.ranges)

    @property
    def nearest(self) -> Point:
        """The design as it is, as far as the ranges allow."""
        return tuple(each.value(each.position(each.current)) for each in self.ranges)

    def ends(self) -> list[Point]:
        """With every number at its lowest, and at its highest."""
        return [tuple(each.value(at * (each.size - 1)) for each in self.ranges) for at in (0, 1)]

    def by_path(self, point: Point) -> dict[str, float]:
        return {each.path: value for each, value in zip(self.ranges, point, strict=True)}

    def changes(self, point: Point) -> dict[str, float]:
        """A number at its present value is named only if another would drag it along."""
        wanted = self.by_path(point)
        moved = {r.path: wanted[r.path] for r in self.ranges if wanted[r.path] != r.current}
        try:
            tweaked = parameters_of(self._design.tweak(moved))
        except FileFormatError:
            return moved
        return {path: v for path, v in wanted.items() if path in moved or tweaked.value(path) != v}

    def size(self, point: Point) -> float:
        return size_of_change(zip((each.current for each in self.ranges), point, strict=True))

    def everything(self) -> list[Point]:
        """Smallest change first."""
        values = ([each.value(at) for at in range(each.size)] for each in self.ranges)
        return sorted(product(*values), key=self.size)

    def neighbours(self, point: Point) -> Iterator[Point]:
        for at, each in enumerate(self.ranges):
            here = each.position(point[at])
            for there in (here - 1, here + 1):
                if 0 <= there < each.size:
                    yield (*point[:at], each.value(there), *point[at + 1 :])

    def milder(self, point: Point) -> list[Point]:
        """With one number moved back: all the way, half of it, or a step. Smallest first."""
        found = set()
        for at, each in enumerate(self.ranges):
            here, current = each.position(point[at]), each.position(each.current)
            backs = (current, (here + current) // 2, here + (1 if current > here else -1))
            for there in backs if here != current else ():
                found.add((*point[:at], each.value(there), *point[at + 1 :]))
        return sorted(found - {point}, key=lambda each: (self.size(each), each))


def _search_range(suite: Suite, path: str, span: Any) -> SearchRange:
    if isinstance(span, range) and span:
        low, high, step = min(span[0], span[-1]), max(span[0], span[-1]), float(abs(span.step))
    elif isinstance(span, tuple | list) and len(span) == 2 and all(map(is_number, span)):
        low, high, step = span[0], span[1], 0
    else:
        raise UsageError(
            f"knobs: {path} needs its lowest and highest values, such as (3, 6), or a range(), "
            f"not {shown(span)}."
        )
    if low > high:
        raise UsageError(f"knobs: {path} is ({low}, {high}). Put the lower number first.")
    suite.require_shared({path: low})
    suite.variants({path: low})  # refuses a misspelt path, and suggests the nearest
    current, *_ = values = [parameters_of(design).value(path) for design in suite.designs]
    suite.require_alike(path, values, "Give them one value first, or tune each by itself.")
    if not is_number(current):
        advice = "Set it with tweak first." if current is None else "Try its values with bf.sweep."
        state = "not set" if current is None else shown(current)
        raise UsageError(f"knobs: {path} is {state}, and a knob must be a number. {advice}")
    if isinstance(current, float):
        step = step or FRACTION_STEP
    elif low % 1 or high % 1:
        raise UsageError(f"knobs: {path} is a whole number, so its range must be whole too.")
    else:
        low, step = int(low), int(step or 1)
    if (high - low) / step >= MAX_VALUES:
        raise UsageError(f"knobs: {path} has over {MAX_VALUES:,} values. Narrow its range.")
    return SearchRange(path, current, low, step, int((high - low) / step + 1e-6) + 1)
