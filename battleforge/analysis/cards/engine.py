"""Simulating an encounter."""

from collections.abc import Sequence
from random import Random
from typing import get_args

import numpy as np
import pandas as pd

from battleforge.analysis.engines.engine import Effort, Run, engine_for, named
from battleforge.analysis.solitaire import BuiltInBot, SolitaireEngine
from battleforge.analysis.statistics.intervals import shared_outcomes
from battleforge.cards.bots.built_in import BOTS
from battleforge.cards.model.encounter import Encounter
from battleforge.cards.rules.actions import Play
from battleforge.cards.rules.match import Fight, Reason
from battleforge.core.frozen import FrozenDict


@engine_for.register(Encounter)
class EncounterEngine(SolitaireEngine[Fight]):
    VERSIONS = FrozenDict({name: bot.version for name, bot in BOTS.items()})
    REASONS = get_args(Reason)
    COLUMNS = ("health_left", "damage_dealt", "energy_spent")
    SLOW_BOTS = FrozenDict({"search": 60})

    def __init__(self, encounter: Encounter, run: Run) -> None:
        super().__init__(encounter, run)
        self._matchup = encounter._matchup
        in_deck = (card for card in encounter.cards if card in self._matchup.deck)
        self._positions = {card: position for position, card in enumerate(in_deck)}
        self._cards = self._detail_array(len(self._positions), 2)  # plays and damage

    def _usual_effort(self) -> Effort:
        return Effort(90e-6, 15)

    def _built_in_plan(self, bot: BuiltInBot, match: Fight, rng: Random) -> Sequence[object]:
        return BOTS[bot.kind].plan(match, rng)

    def _play_out(self, match: Fight, rng: Random, index: int | None) -> Fight:
        record = [[0, 0] for _ in self._positions]
        while not match.is_over:
            for action in self._plan(match, rng):
                health, match = match.enemy.health, self._apply(match, action)
                if isinstance(played := match.history[-1], Play):
                    tally = record[self._positions[played.card]]
                    tally[0] += 1
                    tally[1] += health - match.enemy.health
        if index is not None and self._run.details:
            self._cards[index] = record
        return match

    def _row(self, match: Fight) -> tuple[str, int, Sequence[int]]:
        cards = self._matchup.cards
        energy = sum(cards[each.card].cost for each in match.history if isinstance(each, Play))
        damage = self._matchup.enemy.health - match.enemy.health
        return str(match.reason), match.round, (match.hero.health, damage, energy)

    def _when(self, match: Fight) -> str:
        return f"round {match.round}"

    def details(self) -> dict[str, pd.DataFrame]:
        if not self._run.details:
            return {}
        n, kinds, _ = self._cards.shape
        plays, damage = self._cards.reshape(-1, 2).T
        costs = [self._matchup.cards[card].cost for card in self._positions]
        columns = {
            "match": np.repeat(np.arange(n), kinds),
            "card": named(np.tile(np.arange(kinds), n), list(self._positions)),
            "plays": plays,
            "damage_dealt": damage,
            "energy_spent": plays * np.tile(costs, n),
        }
        return {"cards": pd.DataFrame(columns)}

    def outcomes(self, matches: pd.DataFrame) -> dict[str, pd.Series]:
        spent = matches[matches["energy_spent"] > 0]
        return shared_outcomes(matches) | {
            "health_left": matches["health_left"],
            "damage_per_energy": spent["damage_dealt"] / spent["energy_spent"],
        }
