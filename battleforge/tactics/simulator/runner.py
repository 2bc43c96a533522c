"""The Python side of the simulator: it allocates, and the compiled code fills the arrays."""

from collections.abc import Iterator, Sequence
from queue import Empty, SimpleQueue
from typing import Any, cast

import numpy as np

from battleforge.compiler.jit import compiling
from battleforge.compiler.lanes import aligned_zeros
from battleforge.core.collector import collector_paused
from battleforge.core.dice import bot_seed
from battleforge.tactics.bot_names import kind_and_budget
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.play import deployed_match
from battleforge.tactics.simulator.bots.buffers import new_bot
from battleforge.tactics.simulator.bots.search_buffers import new_search
from battleforge.tactics.simulator.bots.weights import OWN_COMBAT, WEIGHTS, Weights
from battleforge.tactics.simulator.encoding import codes, layout
from battleforge.tactics.simulator.encoding.encoder import Encoding
from battleforge.tactics.simulator.encoding.layout import NONE, Array, State, blank_like
from battleforge.tactics.simulator.forecasts.buffers import new_forecaster
from battleforge.tactics.simulator.playout import Batch, Players, Workspace, play
from battleforge.tactics.simulator.rules.turns import longest_turn


class Simulator:
    """One scenario with a built-in bot, or None, for each team. Threads may share it."""

    def __init__(
        self,
        scenario: Scenario,
        bots: Sequence[str | None],
        weights: Sequence[Weights] = (),
    ) -> None:
        opening = deployed_match(scenario)
        self.encoding = Encoding(opening)
        self._opening = self.encoding.state(opening)
        self._idle = SimpleQueue[Workspace]()  # each keeps the forecasts that it has made
        weights = weights or [OWN_COMBAT if scenario.catalog.combat else Weights()] * 2
        kinds = [(None, 0) if bot is None else kind_and_budget(bot) for bot in bots]
        self._players = Players(
            np.array([NONE if kind is None else codes.of(kind) for kind, _ in kinds]),
            np.array([budget for _, budget in kinds], np.int64),
            np.array([tuple(each) for each in weights], WEIGHTS),
        )

    def load(self) -> None:
        """Load the machine code, which takes a while if it must first be compiled."""
        if not cast(Any, play).signatures:
            with compiling(), collector_paused():  # so that no fork inherits the pause
                self.play_matches(np.zeros(0, np.uint64), np.zeros(0, np.int8))

    def play_matches(
        self, seeds: Array, firsts: Array, stop: Array | None = None, counts_uses: bool = False
    ) -> Batch:
        """Play a whole match for each seed, begun by the team with that number."""
        batch = self._batch(self._opening, seeds, are_new=True, counts_uses=counts_uses)
        batch.status["seed"] = seeds
        batch.status["first"] = batch.status["active"] = firsts
        self._play(self._opening, batch, stop)
        return batch

    def play_on(self, match: Match, seed: int) -> Iterator[Match]:
        """The match after each action, until it ends or reaches a team with no bot here.

        `seed` is the bots'. The dice are the match's own.
        """
        start = self.encoding.state(match)
        batch = self._batch(start, np.array([seed], np.uint64), are_new=False)
        for packed in self._play(start, batch, None):
            match = match.apply(self.encoding.action(match, packed))
            yield match

    def _batch(self, start: State, seeds: Array, are_new: bool, counts_uses: bool = False) -> Batch:
        units = np.zeros((len(seeds), len(start.units)), layout.UNIT_RECORD)
        traffic = np.zeros((len(codes.TRAFFIC), 2, len(start.occupant)), np.int64)
        usables = len(start.units) + len(start.readiness)
        uses = np.zeros((len(seeds), usables * counts_uses), np.int32)
        return Batch(
            bot_seed(seeds), np.repeat(start.status, len(seeds)), units, uses, traffic, are_new
        )

    def _play(self, start: State, batch: Batch, stop: Array | None) -> Array:
        """Returns the actions of the last match."""
        try:
            work = self._idle.get_nowait()
        except Empty:
            work = self.new_workspace()
        play(start, self._players, work, batch, np.zeros(1, np.bool_) if stop is None else stop)
        actions = work.trace[: work.bot.state.status["actions"][0]].copy()
        self._idle.put(work)
        return actions

    def new_workspace(self) -> Workspace:
        design, units = self.encoding.design, len(self._opening.units)
        longest_round = max(longest_turn(units) + 1, units * longest_turn(1))
        has_behaviour = codes.BEHAVIOUR in self._players.bots
        forecaster = new_forecaster(design, self.encoding.own.opening, has_behaviour)
        return Workspace(
            bot=new_bot(design, blank_like(self._opening), forecaster),
            search=new_search(design, self._opening, int(self._players.budgets.max())),
            trace=np.empty(design.goals.max_rounds * longest_round, np.int64),
            counted_damage=aligned_zeros(units, np.int32),
            fell_in=aligned_zeros(units, np.int32),
        )
