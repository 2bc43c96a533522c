"""The Python side of the simulator: it allocates, and the compiled code fills the arrays."""

from queue import Empty, SimpleQueue
from typing import NamedTuple

import numpy as np

from battleforge.cards.model.in_play import CardDesign
from battleforge.cards.model.run import Gift
from battleforge.cards.rules.run_play import CARDS_OFFERED
from battleforge.cards.simulator.bots.buffers import (
    ENTRY,
    Bot,
    Knowledge,
    Styles,
    new_bot,
)
from battleforge.cards.simulator.encoding import codes
from battleforge.cards.simulator.encoding.encoder import Encoding
from battleforge.cards.simulator.encoding.layout import Array
from battleforge.cards.simulator.playout import (
    CARD_COLUMNS,
    FLOOR_COLUMNS,
    RESULT,
    TRIAL,
    Batch,
    play,
)
from battleforge.cards.simulator.rules.floors import Carried, new_carried
from battleforge.core.dice import bot_seed

# What all the hero's health is worth, where winning the fight counts 1.
HEALTH_IN_A_FIGHT, HEALTH_IN_A_RUN = 0.15, 1.0
LONGEST_LOOK = 12  # rounds that a search plays on
NO_TABLE = np.zeros(0, ENTRY)


class Player(NamedTuple):
    """A built-in bot, ready to play one design."""

    kind: str
    knows: Knowledge
    styles: Styles
    width: int = 3  # runs of cards that it goes on from, at each length
    finalists: int = 3
    trials: int = 16  # that it goes by, for one choice between fights
    budget: int = 0
    table: Array = NO_TABLE
    horizon: int = LONGEST_LOOK
    is_practising: bool = False
    curiosity: float = 0  # in practice: what a position is worth for being new


class Simulator:
    """One encounter or run. Threads may share it."""

    def __init__(self, design: CardDesign) -> None:
        self.encoding = Encoding(design)
        self._idle = SimpleQueue[tuple[Bot, Carried]]()

    def batch(self, seeds: Array, has_details: bool = False, gift: Gift | None = None) -> Batch:
        encoding, gift, rows = self.encoding, gift or Gift(0), len(seeds) * has_details
        floors = len(encoding.design.floors), len(FLOOR_COLUMNS) + CARDS_OFFERED
        cards, relics = (
            np.array([] if given is None else [*map(given.count, ids)], np.int64)
            for given, ids in ((gift.cards, encoding.card_ids), (gift.relics, encoding.relic_ids))
        )
        seeds = np.ascontiguousarray(seeds, np.uint64)
        return Batch(
            seeds=seeds,
            bot_seeds=bot_seed(seeds),
            results=np.zeros(len(seeds), RESULT),
            cards=np.zeros((rows, len(encoding.card_ids), len(CARD_COLUMNS)), np.int64),
            floors=np.zeros((max(1, rows), *floors), np.int64),
            trace=np.zeros(0, np.int64),
            most_actions=codes.NONE,
            gift_floors=np.array(gift.floors, np.int64),
            gift_cards=cards,
            gift_relics=relics,
            trials=np.zeros(0, TRIAL),
            decks=np.zeros((0, 0), np.int64),
            groups=np.zeros((0, 0), np.int64),
            by_round=np.zeros((0, 0, 0)),
        )

    def play(self, player: Player, batch: Batch, stop: Array | None = None) -> Array:
        """Fills the batch, and returns `Bot.seen`."""
        try:
            bot, carried = self._idle.get_nowait()
        except Empty:
            game = self.encoding.new_game()
            bot, carried = new_bot(game, player.knows, player.styles), new_carried(game.design)
        bot = bot._replace(knows=player.knows, styles=player.styles, table=player.table)
        mind, is_run = bot.mind, len(self.encoding.design.floors) > 0
        for key in (
            "width",
            "finalists",
            "trials",
            "budget",
            "horizon",
            "is_practising",
            "curiosity",
        ):
            mind[key] = getattr(player, key)
        mind["kind"], mind["uses_table"] = codes.BOTS.index(player.kind), len(player.table) > 0
        mind["health_weight"], mind["noted"] = HEALTH_IN_A_RUN if is_run else HEALTH_IN_A_FIGHT, 0
        bot.seen.fill(0)
        play(bot, carried, batch, np.zeros(1, np.bool_) if stop is None else stop)
        seen = bot.seen.copy()
        self._idle.put((bot, carried))
        return seen


def is_loaded() -> bool:
    return play.is_loaded()
