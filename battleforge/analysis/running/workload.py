"""How long some matches will take, told from the designs and never from a clock."""

from collections.abc import Sequence
from statistics import fmean
from typing import TypeVar

from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.engines.engine import Run, engine_for
from battleforge.analysis.running.scheduler import play_one
from battleforge.core.protocols import Bots, Design

T = TypeVar("T")

MOST_EXAMPLES = 6
TRIVIAL_SECONDS = 2.0  # at the usual length; even the longest matches would then be bearable
TRIAL_MATCHES, TRIAL_SECONDS = 12, 0.5  # for all the examples together


def examples(items: Sequence[T]) -> list[T]:
    """A few, evenly spread from the first to the last."""
    count = min(len(items), MOST_EXAMPLES)
    return [items[round(at * (len(items) - 1) / max(1, count - 1))] for at in range(count)]


def seconds_for(designs: Sequence[Design], bots: Bots, matches: int) -> float:
    """On one core, for this many matches shared evenly among designs like these."""
    engines = {each: engine_for(each, _run(1, bots)) for each in examples(designs)}
    guess = matches * fmean(engine.effort.seconds for engine in engines.values())
    if guess < TRIVIAL_SECONDS:
        return guess
    # A quick bot stands in for the others, so a designer's own is never called for this.
    stand_in = "random" if bots == "random" else DEFAULT_BOT
    return matches * fmean(
        engine.effort.seconds_for(_match_length(design, stand_in, 1 / len(engines)))
        for design, engine in engines.items()
    )


def _run(n: int, bots: Bots) -> Run:
    return Run(n, 0, bots, details=False)


def _match_length(design: Design, bot: str, share: float) -> float:
    """In actions. Rules and numbers combine in too many ways to tell it without playing."""

    def lengths(n: int) -> list[int]:
        return list(play_one(design, _run(n, bot), None, "").matches()["actions"])

    (first,) = lengths(1)
    seconds = engine_for(design, _run(1, bot)).effort.seconds_for(max(1, first))
    n = int(share * min(TRIAL_MATCHES, TRIAL_SECONDS / seconds))
    return fmean(lengths(n)) if n > 1 else first
