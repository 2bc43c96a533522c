"""The numbers that `tune` may change, and how large a change is."""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import Any, NamedTuple

from battleforge.analysis.parameters.parameters import parameters_of
from battleforge.analysis.parameters.variants import variant
from battleforge.core.errors import FileFormatError, UsageError
from battleforge.core.model.file_model import is_number
from battleforge.core.protocols import Design
from battleforge.core.text.words import shown

FRACTION_STEP = 0.01
MAX_VALUES = 10**9
Point = tuple[float, ...]  # a value for each knob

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
    def __init__(self, design: Design, given: object) -> None:
        if not isinstance(given, Mapping) or not given or not all(type(k) is str for k in given):
            raise UsageError(f"knobs must be a dict of paths and ranges, such as {_EXAMPLE}.")
        self._design = design
        self.each = [_knob(design, path, span) for path, span in given.items()]
        self.count = math.prod(knob.size for knob in self.each)

    @property
    def nearest(self) -> Point:
        """The design as it is, as far as the ranges allow."""
        return tuple(knob.value(knob.position(knob.current)) for knob in self.each)

    def ends(self) -> list[Point]:
        """With every knob at its lowest, and at its highest."""
        return [tuple(k.value(at * (k.size - 1)) for k in self.each) for at in (0, 1)]

    def by_path(self, point: Point) -> dict[str, float]:
        return {each.path: value for each, value in zip(self.each, point, strict=True)}

    def changes(self, point: Point) -> dict[str, float]:
        """A knob at its present value is named only if another would drag it along."""
        wanted = self.by_path(point)
        moved = {k.path: wanted[k.path] for k in self.each if wanted[k.path] != k.current}
        try:
            dials = parameters_of(self._design.tweak(moved))
        except FileFormatError:
            return moved
        return {path: v for path, v in wanted.items() if path in moved or dials.value(path) != v}

    def size(self, point: Point) -> float:
        return size_of_change(zip((knob.current for knob in self.each), point, strict=True))

    def everything(self) -> list[Point]:
        """Smallest change first."""
        values = ([knob.value(at) for at in range(knob.size)] for knob in self.each)
        return sorted(product(*values), key=self.size)

    def neighbours(self, point: Point) -> Iterator[Point]:
        for at, knob in enumerate(self.each):
            here = knob.position(point[at])
            for there in (here - 1, here + 1):
                if 0 <= there < knob.size:
                    yield (*point[:at], knob.value(there), *point[at + 1 :])

    def milder(self, point: Point) -> list[Point]:
        """With one knob turned back: all the way, half of it, or a step. Smallest first."""
        found = set()
        for at, knob in enumerate(self.each):
            here, home = knob.position(point[at]), knob.position(knob.current)
            backs = (home, (here + home) // 2, here + (1 if home > here else -1))
            for there in backs if here != home else ():
                found.add((*point[:at], knob.value(there), *point[at + 1 :]))
        return sorted(found - {point}, key=lambda each: (self.size(each), each))


def _knob(design: Design, path: str, span: Any) -> SearchRange:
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
    variant(design, {path: low})  # refuses a misspelt path, and suggests the nearest
    current = parameters_of(design).value(path)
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
