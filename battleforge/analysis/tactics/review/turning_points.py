"""Finding the turns that decided a match, and telling the choices in them from the dice."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from battleforge.analysis.playtests.reviews import Cause, Moment, Review, TurningPoint
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.statistics.intervals import Estimate, difference, wilson
from battleforge.analysis.tactics.review.chances import Chances, Turn, turns_of
from battleforge.core.dice import match_seed
from battleforge.core.protocols import Bots
from battleforge.core.text.words import capitalised, counted, listed
from battleforge.tactics.rules.match import Match
from battleforge.tactics.text.names import called

MOST_POINTS = 3
SMALLEST_SWING = 0.1
FEWEST_PLAYOUTS, MOST_PLAYOUTS = 100, 1_000
SECONDS = 4.0  # on one core, for the chances of one match at effort 1
REROLLS = 50  # of an action, to see what its dice would usually do

Track = Callable[[Sequence[Match]], Iterable[Match]]


@dataclass(frozen=True)
class Reviewer:
    """For a study, which reviews a match only when asked, and then once."""

    bots: Bots
    seed: int
    effort: float
    progress: bool
    _done: dict[Match, Review] = field(default_factory=dict)

    def __call__(self, match: Any) -> Review:
        if match not in self._done:
            chances = Chances(match.design, self.bots, np.zeros(1, np.bool_))
            runner = StudyRunner(self.seed, self.bots, progress=self.progress)
            track = partial(runner.tracked, doing="Finding the turning points", unit="turns")
            self._done[match] = review(match, chances, self.seed, self.effort, track)
        return self._done[match]


def review(
    match: Match, chances: Chances, seed: int = 0, effort: float = 1, track: Track = iter
) -> Review:
    """`track` may show progress through the positions."""
    turns, teams = turns_of(match), match.design.team_ids
    affordable = min(MOST_PLAYOUTS, SECONDS / max(chances.playout_seconds(turns), 1e-9))
    playouts = int(max(FEWEST_PLAYOUTS, effort * affordable))
    judge = _Judge(chances, seed, playouts)
    moments = [
        Moment(len(each.history), each.round, each.active_team, judge.chance(teams[0], [each]))
        for each in track([*(turn[0] for turn in turns), match])
    ]
    swings = {
        at: abs(end.chance.value - start.chance.value)
        for at, (start, end) in enumerate(pairwise(moments))
        if end.chance.is_apart(start.chance)
    }
    largest = sorted(swings, key=swings.__getitem__, reverse=True)[:MOST_POINTS]
    points = (
        judge.explained(turns[at], moments[at], moments[at + 1])
        for at in sorted(largest)
        if swings[at] >= SMALLEST_SWING
    )
    return Review(teams, tuple(moments), tuple(points), playouts)


class _Judge:
    def __init__(self, chances: Chances, seed: int, playouts: int) -> None:
        self._chances, self._seed, self._playouts = chances, seed, playouts

    def chance(self, team: str, positions: Sequence[Match]) -> Estimate:
        share = self._chances.of(team, positions, self._seed, self._playouts)
        if len(positions) == 1 and positions[0].is_over:
            return Estimate(share, share, share)
        return wilson(share * self._playouts, self._playouts)

    def explained(self, turn: Turn, start: Moment, end: Moment) -> TurningPoint:
        is_first = start.team == turn[0].design.team_ids[0]
        before, after = (m.chance if is_first else m.chance.opposite for m in (start, end))
        dice = choice = Estimate()
        cause: Cause = "choice"
        if luck := [*self._luck(turn)]:
            dice = _total(luck)
            choice = difference(difference(after, before), dice)
            cause = _cause(choice, dice, after.value - before.value)
        return TurningPoint(start, end, before, after, dice, choice, cause, _events(turn))

    def _luck(self, turn: Turn) -> Iterator[Estimate]:
        """For each roll, the chance after it, less the mean over the ways it could have gone."""
        team = turn[0].active_team
        for before, after in pairwise(turn):
            if after.dice_rolled > before.dice_rolled:
                seeds = (match_seed(self._seed, at) for at in range(REROLLS))
                others = [replace(before, seed=each).apply(after.history[-1]) for each in seeds]
                if any(each.units != after.units for each in others):
                    yield difference(self.chance(team, [after]), self.chance(team, others))


def _total(parts: Sequence[Estimate]) -> Estimate:
    value = sum(each.value for each in parts)
    below = math.hypot(*(each.value - each.low for each in parts))
    above = math.hypot(*(each.high - each.value for each in parts))
    return Estimate(value, value - below, value + above)


def _cause(choice: Estimate, dice: Estimate, swing: float) -> Cause:
    """Whichever surely pushed the way that the chance went. Alone, it must be the larger too."""
    by_choice, by_dice = (each.low > 0 if swing > 0 else each.high < 0 for each in (choice, dice))
    if by_choice and by_dice:
        return "choice and dice"
    if swing * (choice.value - dice.value) > 0:
        return "choice" if by_choice else "cannot tell"
    return "dice" if by_dice else "cannot tell"


def _events(turn: Turn) -> str:
    before, after, names = turn[0], turn[-1], called(turn[0].design)
    pairs = [pair for pair in zip(before.units, after.units, strict=True) if pair[0].is_alive]
    fallen = [names[now.id] for _, now in pairs if not now.is_alive]
    hurt = [names[now.id] for was, now in pairs if 0 < now.health < was.health]
    moved = sum(was.at != now.at for was, now in pairs)
    parts = [
        f"{listed(fallen)} fell" * bool(fallen),
        f"{listed(hurt)} lost health" * bool(hurt),
        f"{counted(moved, 'unit')} moved" * bool(moved and not (fallen or hurt)),
        "the match ended" * after.is_over,
    ]
    return f"{capitalised('; '.join(filter(None, parts)) or 'nobody moved or was hurt')}."
