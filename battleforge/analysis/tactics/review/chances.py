"""A position's chance of winning: how often bots that finish the match from there do win."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import fields
from itertools import pairwise

import numpy as np

from battleforge.analysis.engines.engine import Run, engine_for
from battleforge.analysis.tactics.players import bots_for, simulator_for
from battleforge.core.dice import match_seed
from battleforge.core.protocols import Bots, states
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules.match import Match
from battleforge.tactics.simulator.encoding.layout import NONE, Array

SPARE_ACTIONS = 20  # that a playout may take beyond those that the real match did

Turn = Sequence[Match]  # its start, and the match after each of its actions
_STATE = [
    each.name
    for each in fields(Match)
    if each.compare and each.name not in ("design", "seed", "dice_rolled", "history", "log")
]


class Chances:
    """For one scenario. Threads may share it, and `stop[0]` makes it answer at once, wrongly."""

    def __init__(self, scenario: Scenario, bots: Bots, stop: Array) -> None:
        self.scenario, self.stop = scenario, stop
        self._simulator = simulator_for(scenario, bots_for(scenario, bots))
        self._effort = engine_for(scenario, Run(1, 0, bots, details=False)).effort

    def playout_seconds(self, turns: Sequence[Turn]) -> float:
        """On one core, for one playout after each of these turns of one match."""
        left = (len(turns[-1][-1].history) - len(turn[0].history) for turn in turns)
        return self._effort.seconds_for(sum(SPARE_ACTIONS + each for each in left))

    def of(self, team: str, positions: Sequence[Match], seed: int, playouts: int) -> float:
        """The mean over some positions, which share the playouts. Undecided counts as half."""
        seeds = match_seed(seed, np.arange(playouts, dtype=np.uint64))
        alike = {outcome_of(each): each for each in positions}
        weights, done, total = Counter(map(outcome_of, positions)), 0, 0.0
        for outcome, weight in weights.items():
            first, last = (playouts * at // len(positions) for at in (done, done + weight))
            done += weight
            total += self._points(team, alike[outcome], seeds[first:last])
        return total / playouts

    def _points(self, team: str, match: Match, seeds: Array) -> float:
        if match.is_over:
            return len(seeds) * (0.5 if match.winner is None else float(match.winner == team))
        winners = self._simulator.play_from(match, seeds, self.stop).status["winner"]
        wins = winners == self.scenario.team_ids.index(team)
        return float(wins.sum() + (winners == NONE).sum() / 2)


def outcome_of(match: Match) -> object:
    """Equal for two positions that differ only in the way that they came about."""
    return tuple(getattr(match, name) for name in _STATE)


def turns_of(match: Match) -> list[Turn]:
    """A turn here lasts until the other team is to play, even if several units take theirs."""
    moments = states(match)
    changes = (
        at
        for at in range(1, len(moments))
        if moments[at].active_team != moments[at - 1].active_team
    )
    cuts = sorted({0, *changes, len(moments) - 1})
    return [moments[start : end + 1] for start, end in pairwise(cuts)]
