"""The built-in bots of one design, each with the trials and the practice that it needs."""

import threading
from collections.abc import Callable
from functools import lru_cache, partial
from typing import TypeVar, cast

import numpy as np

from battleforge.cards.model.in_play import CardDesign
from battleforge.cards.model.run import CardRun
from battleforge.cards.simulator.bots import buffers
from battleforge.cards.simulator.bots.buffers import ENTRY, Knowledge, Styles
from battleforge.cards.simulator.encoding import codes
from battleforge.cards.simulator.encoding.layout import Array
from battleforge.cards.simulator.runner import Player, Simulator, is_loaded
from battleforge.cards.simulator.styles import DRAFTING
from battleforge.cards.simulator.trials import rates
from battleforge.cards.simulator.trials.drafts import with_drafts
from battleforge.cards.simulator.trials.fights import MOST_ACTIONS, Trials
from battleforge.core.bot_names import NEED_TRAINING
from battleforge.core.dice import match_seed
from battleforge.core.protocols import unlabelled
from battleforge.core.styles import Style, amounts_of

T = TypeVar("T")

# Results name their bot's version, so raise it with any change to how that bot plays or learns.
VERSIONS = {"random": 2, "novice": 1, "greedy": 2, "trained": 1, "search": 2, "expert": 1}

NO_STYLE = Style()
# For each change to a deck: at least, for a casual bot and for a thorough one.
FEW_TRIALS, USUAL_TRIALS, MANY_TRIALS = 48, 192, 400
CARDS_TRIED_IN_FULL = 20  # with more, each gets fewer
THRIFT = 0.2  # a card that exhausts is kept, unless it brings this much of what it usually does
NOVICE_STATUSES = 0.4  # of what they are worth
PRACTICE_FIGHTS, PRACTICE_PARTS, TABLE_SIZE = 80_000, 40, 1 << 18
FIRST_CURIOSITY = 0.7
MOST_WORK_PRACTISED, WORK_SAMPLE = 600, 8
LEAST_VISITS = 2.0  # for each position, or they seldom come again


class Players:
    """Threads may share it."""

    def __init__(self, design: CardDesign) -> None:
        self.simulator = Simulator(design)
        self._trials, self._lock = Trials(self.simulator), threading.RLock()
        self.traits = self._trials.rows.traits
        self._made: dict[object, object] = {}

    def load(self) -> None:
        """Load the machine code, which takes a while if it must first be compiled."""
        if not is_loaded():
            self.simulator.play(self.player("random"), self.simulator.batch(np.zeros(0)))

    def _once(self, key: object, make: Callable[[], T]) -> T:
        """Unlike `cached_property` in Python 3.11, it lets other designs work meanwhile."""
        with self._lock:
            if key not in self._made:
                self._made[key] = make()
            return cast(T, self._made[key])

    def _of_fights(self) -> Knowledge:
        return self._once("fights", partial(rates.measured, self._trials))

    def _knowledge(self, is_thorough: bool) -> Knowledge:
        share = min(1, CARDS_TRIED_IN_FULL / len(self.simulator.encoding.card_ids))
        fights = max(FEW_TRIALS, round(share * (MANY_TRIALS if is_thorough else USUAL_TRIALS)))
        make = partial(with_drafts, self._trials, self._of_fights(), fights, is_thorough)
        return self._once(("drafts", is_thorough), make)

    def styles(self, amounts: Array) -> Styles:
        """From `[row, trait]`."""
        knows = self._of_fights()
        blow = knows.threat[:, 2].sum() / max(1, 2 * len(knows.threat))
        styles = self._trials.rows.rows(amounts, blow)
        haste = self._once("haste", partial(rates.best_haste, self._trials, knows))
        styles.general[:, buffers.THREAT] *= haste
        is_used_up = self.simulator.encoding.design.cards["goes_to"] == codes.EXHAUST_PILE
        styles.cards[:, buffers.PLAYING] -= THRIFT * knows.gains * is_used_up
        return styles

    def player(
        self, kind: str, budget: int = 0, style: Style = NO_STYLE, origin: "Players | None" = None
    ) -> Player:
        """`origin` is that of the design where the style was learnt. It drafts as it did there."""
        # Found before the lock is taken, or two designs could each wait for the other's.
        drafter = origin if origin and self._drafts_like(origin) else self
        drafts = None if kind == "random" else drafter._knowledge(kind in NEED_TRAINING)
        make = partial(self._new_player, kind, style, drafts)
        return self._once((kind, style, drafter), make)._replace(budget=budget)

    def work(self) -> float:
        """The actions and triggers that a bot tries in a match. It sizes work without a clock."""

        def measured() -> float:
            sample = self.simulator.batch(np.arange(WORK_SAMPLE))
            self.simulator.play(player, sample)
            return float(sample.results["work"].mean())

        player = self.player("greedy")
        return self._once("work", measured)

    def _drafts_like(self, other: "Players") -> bool:
        """Whether it has no card to choose that the other's trials did not try."""
        is_alike = self.simulator.encoding.card_ids == other.simulator.encoding.card_ids
        return is_alike and {each for each in self.traits if each[0] in DRAFTING} <= {*other.traits}

    def _new_player(self, kind: str, style: Style, learnt: Knowledge | None) -> Player:
        amounts = amounts_of([style], self.traits)
        if learnt is None:
            return Player(kind, rates.first_guess(self._trials), self._trials.rows.rows(amounts, 0))
        knows = self._of_fights()._replace(
            drafts=learnt.drafts, pairs=learnt.pairs, copies=learnt.copies
        )
        player = Player(kind, knows, self.styles(amounts))
        if kind == "novice":
            player.styles.stats[..., buffers.FACTOR] = NOVICE_STATUSES
            player.styles.general[:, [buffers.QUALITY, buffers.CAUTION]] = 0
            return player._replace(width=1, finalists=1, trials=2)
        is_one_fight = not len(self.simulator.encoding.design.floors)
        return self._practised(player) if kind == "expert" and is_one_fight else player

    def _practised(self, player: Player) -> Player:
        """With a table of positions, if the fight is so small that they come again and again."""
        if self.work() > MOST_WORK_PRACTISED:
            return player
        seeds = match_seed(1 << 60, np.arange(PRACTICE_FIGHTS, dtype=np.uint64))
        table, width = np.zeros(TABLE_SIZE, ENTRY), buffers.MOST_KEPT
        practised = player._replace(table=table, width=width, finalists=width, horizon=2)
        # Its curiosity fades, so that in the end it tests the plans that it will rely on.
        for done, some in enumerate(np.array_split(seeds, PRACTICE_PARTS)):
            curiosity = FIRST_CURIOSITY * min(1, 1.5 * (1 - (done + 1) / PRACTICE_PARTS))
            learner = practised._replace(is_practising=True, curiosity=curiosity)
            self.simulator.play(
                learner, self.simulator.batch(some)._replace(most_actions=MOST_ACTIONS)
            )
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
