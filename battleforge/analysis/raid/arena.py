"""Training on a dungeon: campaigns built in different styles."""

import math
from collections.abc import Mapping
from functools import partial
from random import Random
from statistics import fmean

import numpy as np

from battleforge.analysis.raid.style_text import Habits
from battleforge.analysis.training.arena import Array, Pairings, Played, new_arena
from battleforge.core.dice import bot_seed
from battleforge.core.frozen import FrozenDict
from battleforge.raid.bots.campaign import after_each_raid
from battleforge.raid.bots.trained import Builder, traits_of
from battleforge.raid.dungeon import Dungeon
from battleforge.raid.match import Game
from battleforge.raid.pieces import DUNGEON

USUAL_SHARE = 0.04  # of a training's matches, in a dungeon of the starter's size
NEAR_MISS = 0.5  # the most that a lost raid counts, where one that is repelled counts 1
GOLD_WEIGHT = 0.2  # the most that gold counts, likewise


class DungeonArena:
    features: Mapping[str, float] = FrozenDict()

    def __init__(self, dungeon: Dungeon) -> None:
        self._dungeon, self._habits = dungeon, Habits(dungeon)
        self.traits = [traits_of(dungeon._ruleset), []]
        self.share_of_matches = USUAL_SHARE / max(1, slowness(dungeon))

    def load(self) -> None:
        """There is nothing to compile."""

    def play(self, pairings: Pairings, stop: Array) -> Played:
        count = len(pairings.seeds)
        winner, lead = np.zeros(count, np.int8), np.zeros(count)
        habits = np.zeros((count, self._habits.count if pairings.positions else 0))
        for row, seed in enumerate(pairings.seeds.tolist()):
            if stop[0]:
                break
            style = FrozenDict(zip(self.traits[0], pairings.amounts[0][row].tolist(), strict=True))
            plan = partial(Builder(style).plan, rng=Random(bot_seed(seed)))
            games = [*after_each_raid(self._dungeon.start(seed=seed), plan)]
            winner[row], lead[row] = games[-1].winner != DUNGEON, _lead(games)
            if pairings.positions:
                habits[row] = self._habits.of(games[-1])
        return Played.without_positions(winner, lead, habits)

    def describe(self, side: int, played: Played, usual: Played) -> str:
        return self._habits.words(played, usual)


new_arena.register(Dungeon, DungeonArena)


def slowness(dungeon: Dungeon) -> float:
    """About how many times as long a campaign takes as one of the starter dungeon's."""
    ruleset, rooms, cycles = dungeon._ruleset, dungeon.max_rooms, dungeon.cycles
    on_sale = sum(map(len, ruleset.for_sale.values()))
    looks = 2 * cycles + min(4 * rooms, 10 * cycles)  # at the offers: by raid, and by purchase
    each = (1 + rooms * (4 + on_sale) / 88) * (3 if ruleset.has_functions else 1)
    return (cycles * (2 + cycles / 200) + looks * each) / 125


def _lead(games: list[Game]) -> float:
    """By the raids repelled, then by how near the others came to it, and then by the gold."""
    parties = [game.party for game in games if game.party]
    held = fmean(
        NEAR_MISS * (1 - party.strength / party.full_strength) if party.strength else 1
        for party in parties
    )
    economy = games[-1].design.economy
    usual_gold = max(1, economy.starter_gold + len(games) * economy.base_reward)
    gold = 1 - math.exp(-games[-1].gold / usual_gold)
    return 2 * (held + GOLD_WEIGHT * gold / len(games)) - 1
