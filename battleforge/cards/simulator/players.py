"""The built-in bots of one design, each with the trials and the practice that it needs."""

import threading
from functools import cached_property, lru_cache

import numpy as np

from battleforge.cards.model.in_play import CardDesign
from battleforge.cards.model.run import CardRun
from battleforge.cards.simulator.bots import buffers
from battleforge.cards.simulator.bots.buffers import ENTRY, Knowledge, Styles
from battleforge.cards.simulator.encoding.layout import Array
from battleforge.cards.simulator.runner import Player, Simulator, is_loaded
from battleforge.cards.simulator.trials import Trials
from battleforge.core.dice import match_seed
from battleforge.core.protocols import unlabelled
from battleforge.core.styles import Style, amounts_of

# Results name their bot's version, so raise it with any change to how that bot plays or learns.
VERSIONS = {"random": 2, "novice": 1, "greedy": 2, "trained": 1, "search": 2, "expert": 1}

FEW_TRIALS, MANY_TRIALS = 48, 400  # for each change to a deck
MOST_TRIALS = 8_000  # for all of them
NOVICE_STATUSES = 0.4  # of what they are worth
PRACTICE_FIGHTS, FIRST_PRACTICE, TABLE_SIZE = 40_000, 1_000, 1 << 18
LEAST_VISITS = 2.0  # for each position of the first practice, or they seldom come again


class Players:
    """Threads may share it."""

    def __init__(self, design: CardDesign) -> None:
        self.simulator = Simulator(design)
        self._trials, self._lock = Trials(self.simulator), threading.RLock()
        self.traits = self._trials.rows.traits
        self._ready: dict[object, Player] = {}

    def load(self) -> None:
        """Load the machine code, which takes a while if it must first be compiled."""
        if not is_loaded():
            self.simulator.play(self.player("random"), self.simulator.batch(np.zeros(0)))

    @cached_property
    def _of_fights(self) -> Knowledge:
        return self._trials.of_fights()

    @cached_property
    def _haste(self) -> float:
        return self._trials.best_haste(self._of_fights)

    @cached_property
    def _casual(self) -> Knowledge:
        return self._trials.with_drafts(self._of_fights, FEW_TRIALS, learns_pairs=False)

    @cached_property
    def _thorough(self) -> Knowledge:
        each = MOST_TRIALS // len(self.simulator.encoding.card_ids)
        fights = max(FEW_TRIALS, min(MANY_TRIALS, each))
        return self._trials.with_drafts(self._of_fights, fights, learns_pairs=True)

    def styles(self, amounts: Array) -> Styles:
        """From `[row, trait]`."""
        with self._lock:
            threat, haste = self._of_fights.threat, self._haste
        styles = self._trials.rows.rows(amounts, threat[:, 2].sum() / max(1, 2 * len(threat)))
        styles.general[:, buffers.THREAT] *= haste
        return styles

    def player(self, kind: str, budget: int = 0, style: Style | None = None) -> Player:
        key = kind, style or None
        with self._lock:
            if key not in self._ready:
                self._ready[key] = self._new_player(kind, style or Style())
            return self._ready[key]._replace(budget=budget)

    def _new_player(self, kind: str, style: Style) -> Player:
        amounts = amounts_of([style], self.traits)
        if kind == "random":
            return Player(kind, self._trials.ignorance(), self._trials.rows.rows(amounts, 0))
        knows = self._thorough if kind in ("trained", "expert") else self._casual
        player = Player(kind, knows, self.styles(amounts))
        if kind == "novice":
            player.styles.stats[..., buffers.FACTOR] = NOVICE_STATUSES
            player.styles.general[:, [buffers.QUALITY, buffers.CAUTION]] = 0
            return player._replace(width=1, finalists=1)
        is_one_fight = not len(self.simulator.encoding.design.floors)
        return self._practised(player) if kind == "expert" and is_one_fight else player

    def _practised(self, player: Player) -> Player:
        """With a table of positions, if the fight is so small that they come again and again."""
        table, width = np.zeros(TABLE_SIZE, ENTRY), buffers.MOST_KEPT
        practised = player._replace(table=table, width=width, finalists=width, horizon=2)
        seeds = match_seed(1 << 60, np.arange(PRACTICE_FIGHTS, dtype=np.uint64))
        for some in np.split(seeds, [FIRST_PRACTICE]):
            self.simulator.play(practised._replace(is_practising=True), self.simulator.batch(some))
            visits = table["visits"][table["visits"] > 0]
            if not visits.size or visits.mean() < LEAST_VISITS:
                return player
        return practised


def players_of(design: CardDesign) -> Players:
    """Remembered, and shared by the designs that differ only in their labels or their gift."""
    return _players_of(
        unlabelled(design._with_gift(None) if isinstance(design, CardRun) else design)
    )


_players_of = lru_cache(maxsize=32)(Players)
