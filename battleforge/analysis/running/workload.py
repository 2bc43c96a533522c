"""How long some matches will take, told from the designs and never from a clock."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from typing import TypeVar

from battleforge.analysis.engines.engine import Effort
from battleforge.core.protocols import Design

T = TypeVar("T")

MOST_EXAMPLES = 6
TRIVIAL_SECONDS = 2.0  # at the usual length; even the longest matches would then be bearable
TRIAL_MATCHES, TRIAL_SECONDS = 12, 0.5  # for all the examples together
TRIAL_SEED = 3_000_017  # so that they are not the first matches of a study as well


def examples(items: Sequence[T]) -> list[T]:
    """A few, evenly spread from the first to the last."""
    count = min(len(items), MOST_EXAMPLES)
    return [items[round(at * (len(items) - 1) / max(1, count - 1))] for at in range(count)]


def seconds_for(
    efforts: Mapping[Design, Effort],
    matches: int,
    trial_effort: Callable[[Design], Effort],
    trial_lengths: Callable[[Design, int], list[int]],
) -> float:
    """On one core, for this many matches shared evenly among designs like these."""
    guess = matches * fmean(effort.seconds for effort in efforts.values())
    if guess < TRIVIAL_SECONDS:
        return guess

    def match_length(design: Design) -> float:
        """In actions. Rules and numbers combine in too many ways to tell it without playing."""
        (first,) = trial_lengths(design, 1)
        seconds = trial_effort(design).seconds_for(max(1, first))
        n = int(min(TRIAL_MATCHES, TRIAL_SECONDS / seconds) / len(efforts))
        return fmean(trial_lengths(design, n)) if n > 1 else first

    return matches * fmean(own.seconds_for(match_length(each)) for each, own in efforts.items())
