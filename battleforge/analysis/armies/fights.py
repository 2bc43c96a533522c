"""Many pairs of lists, each on a map."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from battleforge.analysis.arguments import one_or_many
from battleforge.analysis.engines.engine import Engine, Run
from battleforge.analysis.running.scheduler import play_apart
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.statistics.intervals import Array
from battleforge.analysis.studies.contests import tally_of
from battleforge.armies.rules.deployment import Force, battle, require_map
from battleforge.core.errors import UsageError
from battleforge.tactics.model.scenario import Scenario


class Fight(NamedTuple):
    """`one` has the first side of the map."""

    one: Force
    other: Force
    map: Scenario

    def scenario(self) -> Scenario:
        return battle([self.one, self.other], self.map)


def checked_maps(given: object) -> list[Scenario]:
    """On each, the sides take turns to begin."""
    maps = one_or_many(given)
    for each in maps:
        require_map(each)
    return [each.tweak({"first": None}) for each in maps]


def require_one_bot(runner: StudyRunner) -> None:
    if isinstance(runner.bots, Mapping):
        raise UsageError("bots: give one bot, since the lists change sides.")


def play_fights(fights: Sequence[Fight], n: int, runner: StudyRunner, doing: str) -> Array:
    """`[fight, (one began, other began), (one won, undecided, one lost)]`, of `n` matches each."""

    def keep(_design: object, _run: Run, engine: Engine) -> Array:
        return tally_of(engine.matches())

    run, designs = Run(n, runner.seed, runner.bots, details=False), map(Fight.scenario, fights)
    doing = doing if runner.progress else ""
    return np.array(play_apart(designs, len(fights), run, runner.executor, doing, keep))
