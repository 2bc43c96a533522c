"""Deciding which of many statements the data bear out, so that luck alone seldom adds one."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from battleforge.analysis.statistics.intervals import RISK, Estimate

SMALLEST_EDGE = 0.025  # over an even split, for a side to count as favoured
SLIGHT_LEAD = 0.05  # up to this, a match still counts as even

Region = tuple[float, float]  # its ends are left out


def beyond(middle: float, margin: float = 0) -> tuple[Region, ...]:
    return (-math.inf, middle - margin), (middle + margin, math.inf)


def above(bound: float) -> tuple[Region, ...]:
    return ((bound, math.inf),)


def below(bound: float) -> tuple[Region, ...]:
    return ((-math.inf, bound),)


def region_of(found: Estimate, regions: Sequence[Region]) -> Region | None:
    """The region that holds the whole interval, if one does."""
    return next((each for each in regions if each[0] < found.low and found.high < each[1]), None)


def leaves_out_zero(change: Estimate) -> bool:
    return region_of(change, beyond(0)) is not None


class Claim(NamedTuple):
    """That a figure lies in one of some regions."""

    evidence: Callable[[float], Estimate]  # its interval at a given risk
    regions: Sequence[Region]

    def holds(self, risk: float) -> bool:
        return region_of(self.evidence(risk), self.regions) is not None


def holm(claims: Sequence[Claim]) -> list[bool]:
    """Which claims hold, with at most `RISK` that even one of those is false.

    The risk is split among the open claims, so each interval widens. Whenever some hold even so,
    it is split again among the rest.
    """
    undecided = set(range(len(claims)))
    while held := {each for each in undecided if claims[each].holds(RISK / len(undecided))}:
        undecided -= held
    return [each not in undecided for each in range(len(claims))]


def caution_note(verdict: str, changes: Iterable[Estimate]) -> str:
    """For a table that gives these changes no verdict, if the interval of one leaves out zero."""
    if not any(map(leaves_out_zero, changes)):
        return ""
    return (
        f"A row can say “{verdict}” although its brackets leave out zero: among many rows, "
        "luck alone does that to a few, so a verdict needs more. More matches would settle it."
    )
