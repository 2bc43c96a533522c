"""Setting up trial fights. Every comparison is on the same fixed seeds, decks and enemies."""

import numpy as np

from battleforge.cards.model.limits import MAX_ENEMIES, MAX_NUMBER
from battleforge.cards.simulator.bots.buffers import MEASURED_ROUNDS, Knowledge
from battleforge.cards.simulator.encoding import codes
from battleforge.cards.simulator.encoding.layout import Array
from battleforge.cards.simulator.playout import TRIAL, Batch
from battleforge.cards.simulator.runner import Simulator
from battleforge.cards.simulator.styles import StyleRows
from battleforge.core.dice import match_seed

MOST_ACTIONS = 200  # in one, or an endless combination would take very long
SEED = 0x7E1A15


class Trials:
    def __init__(self, simulator: Simulator) -> None:
        self.encoding, self.design = simulator.encoding, simulator.encoding.design
        self.simulator, self.rows = simulator, StyleRows(simulator.encoding)
        self.usual_style = self.rows.rows(np.zeros((1, len(self.rows.traits))), 0)
        self.hero_health = int(self.design.fighters[-1, codes.HEALTH])
        self.most_enemy_health = int(self.design.enemies["highest"].max(initial=1))
        self.has_fights = len(self.design.groups) > 0
        self._fights = self.design.floors[self.design.floors["kind"] == codes.FIGHT_FLOOR]

    def decks(self, count: int) -> Array:
        """As a run might have them on its way, or else the one that the fight begins with."""
        rewards, decks = self.design.rewards, np.tile(self.design.deck, (count, 1))
        if rewards.any():
            rng = np.random.default_rng(SEED)
            picks = rng.integers(0, max(1, len(self._fights) - 1), count, endpoint=True)
            decks += rng.multinomial(picks, rewards / rewards.sum())
        return decks

    def groups(self, count: int) -> Array:
        """The floors' pools in turn, each as often as there are rewards before it."""
        pools = [
            self.design.lists[each["first_group"] : each["end_group"]] for each in self._fights
        ]
        later = [pool for step in range(1, len(pools)) for pool in pools[: step - 1 : -1]]
        pools = later or pools or [np.zeros(1, np.int64)]
        chosen = (pools[at % len(pools)] for at in range(count))
        numbers = [pool[at // len(pools) % len(pool)] for at, pool in enumerate(chosen)]
        return self.design.groups[numbers]

    def batch(self, decks: Array, groups: Array, copies: int) -> Batch:
        """The same fights, so many times over."""
        seeds = np.tile(match_seed(SEED, np.arange(len(decks), dtype=np.uint64)), copies)
        return self.simulator.batch(seeds)._replace(
            trials=np.zeros(len(seeds), TRIAL),
            most_actions=MOST_ACTIONS,
            decks=np.tile(decks, (copies, 1)),
            groups=np.tile(groups, (copies, 1)),
            by_round=np.zeros((len(seeds), MEASURED_ROUNDS, 2)),
        )

    def timed_batch(self, groups: Array, copies: int) -> Batch:
        """For a fixed number of rounds, with so much health that nobody falls in one."""
        batch = self.batch(self.decks(len(groups)), groups, copies)
        batch.trials["rounds"] = MEASURED_ROUNDS
        for side, health in (("hero", self.hero_health), ("enemy", self.most_enemy_health)):
            batch.trials[f"{side}_health"] = min(3 * health + 30, MAX_NUMBER * 3 // 4)
        return batch


def alone(kinds: Array) -> Array:
    """A group of one for each of these enemies."""
    return np.column_stack([kinds, np.full((len(kinds), MAX_ENEMIES - 1), codes.NONE)])


def margins(knows: Knowledge, batch: Batch) -> Array:
    """The health that each fight left, less what finishing it would have cost."""
    unfinished = batch.results["enemy_health"] * knows.threat[:, 2].mean() / 2 / knows.pace
    return np.asarray(batch.results["health_left"] - unfinished)
