"""Training on an encounter or a run: matches in different styles, on the simulator."""

from collections.abc import Mapping

import numpy as np

from battleforge.analysis.cards.style_text import Habits
from battleforge.analysis.training.arena import Array, Pairings, Played, new_arena
from battleforge.cards.model.encounter import Encounter
from battleforge.cards.model.in_play import CardDesign
from battleforge.cards.model.run import CardRun
from battleforge.cards.simulator.encoding.codes import HEALTH, HERO
from battleforge.cards.simulator.players import players_of
from battleforge.cards.simulator.playout import Batch
from battleforge.core.frozen import FrozenDict

USUAL_SHARE, USUAL_WORK = 0.5, 1_200  # of a training's matches, while each takes no more than that


class CardArena:
    features: Mapping[str, float] = FrozenDict()

    def __init__(self, design: CardDesign) -> None:
        self._players = players_of(design)
        self._encoding = self._players.simulator.encoding
        self.traits = [self._players.traits, []]
        self._habits = Habits(self._encoding)

    @property
    def share_of_matches(self) -> float:
        return USUAL_SHARE * min(1, USUAL_WORK / max(1, self._players.work()))

    def load(self) -> None:
        self._players.load()

    def play(self, pairings: Pairings, stop: Array) -> Played:
        players = self._players
        player = players.player("trained")._replace(styles=players.styles(pairings.amounts[0]))
        batch = players.simulator.batch(pairings.seeds, has_details=pairings.positions > 0)
        players.simulator.play(player, batch, stop)
        habits = self._habits.of(batch) if pairings.positions else np.zeros((len(batch.seeds), 0))
        return Played.without_positions(batch.results["winner"], self._lead(batch), habits)

    def _lead(self, batch: Batch) -> Array:
        """The share of the hero's health that a win leaves, or else how far off a win was."""
        design, results = self._encoding.design, batch.results
        health = np.minimum(results["health_left"] / design.fighters[-1, HEALTH], 2)
        left = results["enemy_health"] / (
            results["enemy_health"] + design.enemies["highest"].max(initial=1)
        )
        floors = max(1, len(design.floors))
        to_go = (floors - np.maximum(1, results["floor"]) + 2 * left) / floors
        return np.asarray(np.where(results["winner"] == HERO, health, -to_go))

    def describe(self, side: int, played: Played, usual: Played) -> str:
        return self._habits.words(played, usual)


new_arena.register(Encounter, CardArena)
new_arena.register(CardRun, CardArena)
