"""Training on a scenario: matches between styles, on the simulator."""

import numpy as np

from battleforge.analysis.tactics.style_text import Habits
from battleforge.analysis.training.arena import Array, Pairings, Played, new_arena
from battleforge.tactics.bot_names import BEHAVIOUR
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.simulator.bots.lookahead.features import USUAL
from battleforge.tactics.simulator.playout import Batch
from battleforge.tactics.simulator.runner import Simulator

USUAL_WEIGHT = 0.7  # of the odds that `search` goes by


class ScenarioArena:
    share_of_matches = 1.0

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        is_fixed = [team in scenario.fixed_teams for team in scenario.teams]
        self._simulator = Simulator(
            scenario, [BEHAVIOUR if each else "greedy" for each in is_fixed]
        )
        styles = self._simulator.styles
        self.traits = [[] if each else styles.traits(side) for side, each in enumerate(is_fixed)]
        self.features = {name: USUAL_WEIGHT * (name == USUAL) for name in styles.features}
        self._habits = Habits(scenario, styles.features, self._simulator.encoding.ability_ids)

    def load(self) -> None:
        self._simulator.load()

    def play(self, pairings: Pairings, stop: Array) -> Played:
        scenario, styles, firsts = self._scenario, self._simulator.styles, pairings.turns
        if scenario.first is not None:
            firsts = np.full_like(firsts, scenario.team_ids.index(scenario.first))
        rows = [styles.rows(*own) for own in zip(self.traits, pairings.amounts, strict=True)]
        batch = self._simulator.play_styles(rows, pairings.seeds, firsts, stop, pairings.positions)
        habits = self._habits.of(batch) if pairings.positions else np.zeros((len(firsts), 0))
        return Played(batch.status["winner"], _lead(batch), batch.positions, habits)

    def describe(self, side: int, played: Played, usual: Played) -> str:
        return self._habits.words(side, played, usual)


new_arena.register(Scenario, ScenarioArena)


def _lead(batch: Batch) -> Array:
    """In the share of its units' health that each team has left, and of the rounds and points."""
    units, status = batch.units, batch.status
    left = np.where(
        units["health"] > 0, 0.5 + 0.5 * units["health"] / units["max_health"].clip(1), 0
    )
    is_first = units["team"] == 0
    health = [(left * own).sum(axis=1) / own.sum(axis=1).clip(1) for own in (is_first, ~is_first)]
    scores = status["tally"] + status["points"]
    return np.asarray(
        health[0] - health[1] + (scores[:, 0] - scores[:, 1]) / (2 + scores.sum(axis=1))
    )
