"""The Python side of the simulator: it allocates, and the compiled code fills the arrays."""

from collections.abc import Iterator, Sequence
from itertools import product
from queue import Empty, SimpleQueue
from typing import NamedTuple

import numpy as np

from battleforge.compiler.arguments import Packed
from battleforge.compiler.lanes import aligned_zeros
from battleforge.core.bot_names import kind_and_budget
from battleforge.core.dice import bot_seed, match_seed
from battleforge.core.styles import Learnt
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.play import deployed_match
from battleforge.tactics.simulator.bots.buffers import new_bot
from battleforge.tactics.simulator.bots.lookahead.search_buffers import new_search
from battleforge.tactics.simulator.bots.weights import Weights
from battleforge.tactics.simulator.encoding import codes, layout
from battleforge.tactics.simulator.encoding.encoder import Encoding
from battleforge.tactics.simulator.encoding.layout import NONE, Array, State, blank_like
from battleforge.tactics.simulator.forecasts.buffers import new_forecaster
from battleforge.tactics.simulator.playout import Batch, Players, Workspace, play
from battleforge.tactics.simulator.rules.turns import longest_turn
from battleforge.tactics.simulator.styles import StyleRows
from battleforge.tactics.simulator.variants import narrowest_variant

IMAGINED_STYLES = 32  # that stand for a team's mix, as `expert` looks ahead


class Player(NamedTuple):
    """A built-in bot."""

    kind: str
    budget: int = 0
    learnt: Learnt = Learnt()


class Simulator:
    """One scenario with a built-in bot, or None, for each team. Threads may share it."""

    def __init__(
        self,
        scenario: Scenario,
        bots: Sequence[Player | str | None],
        weights: Sequence[Weights] = (),
    ) -> None:
        opening = deployed_match(scenario)
        self.encoding = Encoding(opening)
        self._opening = self.encoding.state(opening)
        self._idle = SimpleQueue[tuple[Workspace, Packed]]()  # each keeps its forecasts
        self.styles = StyleRows(self.encoding, self._opening)
        players = [Player(*kind_and_budget(bot)) if isinstance(bot, str) else bot for bot in bots]
        learnt = [Learnt() if each is None else each.learnt for each in players]
        self._mixes = [each.mixes[side] for side, each in enumerate(learnt)]
        self._fixed = [self.styles.with_weights(each)[None] for each in weights]
        kinds = np.array([NONE if each is None else codes.of(each.kind) for each in players])
        # An `expert` imagines both teams' styles, from its own training.
        seeds = match_seed(0, np.arange(IMAGINED_STYLES, dtype=np.uint64))
        known = np.zeros((2, 2, len(seeds), len(self.styles.usual)))
        if codes.EXPERT in kinds:
            for team, side in product(range(2), range(2)):
                known[team, side] = self.styles.drawn(learnt[team].mixes[side], side, seeds)
        budgets = np.array([0 if each is None else each.budget for each in players], np.int64)
        values = np.array([self.styles.value(each.value) for each in learnt])
        looks_ahead = codes.SEARCH in kinds or codes.EXPERT in kinds
        self._players = Players(
            kinds, budgets, known, values, looks_ahead, has_behaviour=codes.BEHAVIOUR in kinds
        )
        self.variant = narrowest_variant(self.encoding.design, self._players)
        self._packed_opening, self._packed_players = Packed(self._opening), Packed(self._players)

    def load(self) -> None:
        """Load the machine code, which takes a while if it must first be compiled."""
        if not play.is_loaded(self.variant):
            self.play_matches(np.zeros(0, np.uint64), np.zeros(0, np.int8))

    def play_matches(
        self, seeds: Array, firsts: Array, stop: Array | None = None, counts_uses: bool = False
    ) -> Batch:
        """Play a whole match for each seed, begun by the team with that number."""
        batch = self._new_matches(seeds, firsts, counts_uses)
        self._play(self._packed_opening, batch, stop)
        return batch

    def play_styles(
        self, styles: Sequence[Array], seeds: Array, firsts: Array, stop: Array, positions: int
    ) -> Batch:
        """The same with these styles, by team and match.

        It keeps the features of so many positions for each match and team, and then the uses too.
        """
        batch = self._new_matches(seeds, firsts, counts_uses=positions > 0)._replace(
            styles=(styles[0], styles[1]),
            positions=np.zeros((len(seeds), 2, positions, len(self.styles.features))),
        )
        self._play(self._packed_opening, batch, stop)
        return batch

    def play_from(self, match: Match, seeds: Array, stop: Array | None = None) -> Batch:
        """Finish a match once for each seed, each time with other dice."""
        start = self.encoding.state(match)
        batch = self._batch(start, seeds, seeds)
        batch.status["seed"] = seeds
        self._play(Packed(start), batch, stop)
        return batch

    def play_on(self, match: Match, seed: int) -> Iterator[Match]:
        """The match after each action, until it ends or reaches a team with no bot here.

        `seed` is the bots'. The dice are the match's own.
        """
        start = self.encoding.state(match)
        batch = self._batch(start, np.array([seed], np.uint64), np.array([match.seed], np.uint64))
        for packed in self._play(Packed(start), batch, None):
            match = match.apply(self.encoding.action(match, packed))
            yield match

    def _new_matches(self, seeds: Array, firsts: Array, counts_uses: bool) -> Batch:
        batch = self._batch(self._opening, seeds, seeds, counts_uses)._replace(are_new=True)
        batch.status["seed"] = seeds
        batch.status["first"] = batch.status["active"] = firsts
        return batch

    def _batch(
        self, start: State, seeds: Array, match_seeds: Array, counts_uses: bool = False
    ) -> Batch:
        """A style goes by the match's seed, so that a bot keeps to it from turn to turn."""
        one, other = self._fixed or (
            self.styles.drawn(mix, side, match_seeds) for side, mix in enumerate(self._mixes)
        )
        usables = len(start.units) + len(start.readiness)
        return Batch(
            seeds=bot_seed(seeds),
            styles=(one, other),
            status=np.repeat(start.status, len(seeds)),
            units=np.zeros((len(seeds), len(start.units)), layout.UNIT_RECORD),
            uses=np.zeros((len(seeds), usables * counts_uses), np.int32),
            traffic=np.zeros((len(codes.TRAFFIC), 2, len(start.occupant)), np.int64),
            positions=np.zeros((0, 2, 0, 0)),
            are_new=False,
        )

    def _play(self, start: Packed, batch: Batch, stop: Array | None) -> Array:
        """Returns the actions of the last match."""
        try:
            work, packed = self._idle.get_nowait()
        except Empty:
            packed = Packed(work := self.new_workspace())
        stop = np.zeros(1, np.bool_) if stop is None else stop
        play(start, self._packed_players, packed, batch, stop, variant=self.variant)
        actions = work.trace[: work.bot.state.status["actions"][0]].copy()
        self._idle.put((work, packed))
        return actions

    def new_workspace(self) -> Workspace:
        design, units = self.encoding.design, len(self._opening.units)
        longest_round = max(longest_turn(units) + 1, units * longest_turn(1))
        has_behaviour = self._players.has_behaviour
        forecaster = new_forecaster(design, self.encoding.own.opening, has_behaviour)
        state, budget = blank_like(self._opening), int(self._players.budgets.max())
        return Workspace(
            bot=new_bot(design, state, forecaster),
            search=new_search(design, state, budget, codes.EXPERT in self._players.bots),
            trace=np.empty(design.goals.max_rounds * longest_round, np.int64),
            counted_damage=aligned_zeros(units, np.int32),
            fell_in=aligned_zeros(units, np.int32),
            turns=aligned_zeros(2, np.int64),
        )
