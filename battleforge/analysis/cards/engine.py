"""Simulating an encounter or a run: on the simulator, or in Python where the bot is a function."""

from collections.abc import Sequence
from functools import cached_property
from random import Random
from typing import TypeVar, get_args

import numpy as np
import pandas as pd

from battleforge.analysis.engines.engine import Effort, Run, engine_for, named
from battleforge.analysis.solitaire import BuiltInBot, SolitaireEngine
from battleforge.analysis.statistics.intervals import shared_outcomes
from battleforge.analysis.training.training import Training, basis_of
from battleforge.cards.model.encounter import Encounter
from battleforge.cards.model.in_play import CardDesign, groups_of, in_play
from battleforge.cards.model.run import FLOOR_KINDS, CardRun
from battleforge.cards.rules.actions import Play
from battleforge.cards.rules.match import Fight, Reason
from battleforge.cards.rules.run_match import RunMatch, RunReason, Visit
from battleforge.cards.rules.run_play import CARDS_OFFERED
from battleforge.cards.simulator import playout
from battleforge.cards.simulator.encoding.codes import NONE
from battleforge.cards.simulator.encoding.encoder import position_in
from battleforge.cards.simulator.encoding.layout import Array
from battleforge.cards.simulator.encoding.packing import notation
from battleforge.cards.simulator.players import VERSIONS, Players, players_of
from battleforge.cards.simulator.playout import CARD_COLUMNS, Batch
from battleforge.core.bot_names import BANDS
from battleforge.core.frozen import FrozenDict

M = TypeVar("M", Fight, RunMatch)

OFFERS = tuple(f"offer_{number}" for number in range(1, CARDS_OFFERED + 1))
FLOOR_COLUMNS = (*playout.FLOOR_COLUMNS, *OFFERS)

ACTIONS_A_FIGHT = 25
COMPILED_ACTION_SECONDS, PYTHON_ACTION_SECONDS = 4e-6, 400e-6


class _CardEngine(SolitaireEngine[M]):
    """Its own arrays number the cards as the simulator does."""

    VERSIONS = FrozenDict(VERSIONS)
    SLOW_BOTS = FrozenDict({"search": 60, "expert": 60})
    TAKES_BUDGETS = True

    bands = BANDS

    def __init__(self, design: CardDesign, run: Run) -> None:
        super().__init__(design, run)
        self._card_design, self._in_play = design, in_play(design)
        self._card_ids, self.is_compiled = sorted(self._in_play.cards), not callable(self._bot)
        self._cards = self._detail_array(len(self._card_ids), len(CARD_COLUMNS))

    def _usual_effort(self) -> Effort:
        design = self._card_design
        fights = sum(f.kind == "fight" for f in design.floors) if isinstance(design, CardRun) else 1
        seconds = COMPILED_ACTION_SECONDS if self.is_compiled else PYTHON_ACTION_SECONDS
        return Effort(seconds, ACTIONS_A_FIGHT * max(1, fights))

    @cached_property
    def _players(self) -> Players:
        return players_of(self._card_design)

    def load(self) -> None:
        if self.is_compiled:
            self._players.load()

    def _batch(self, seeds: Array, has_details: bool = False) -> Batch:
        gift = self._card_design._gift if isinstance(self._card_design, CardRun) else None
        return self._players.simulator.batch(seeds, has_details, gift)

    def _simulate(self, batch: Batch, stop: Array | None = None) -> Batch:
        assert self._built_in is not None
        basis = basis_of(self._bot)
        origin = players_of(basis.design) if isinstance(basis, Training) else None
        self._players.simulator.play(self._players.player(*self._built_in, origin), batch, stop)
        return batch

    def play(self, matches: range, stop: Array) -> None:
        if not self.is_compiled:
            super().play(matches, stop)
            return
        rows = slice(matches.start, matches.stop)
        self._keep(rows, self._simulate(self._batch(self._seeds[rows], self._run.details), stop))

    def _keep(self, rows: slice, batch: Batch) -> None:
        for column, key in enumerate(("winner", "reason", "rounds", "actions", *self.COLUMNS)):
            self._rows[rows, column] = batch.results[key]
        if self._run.details:
            self._cards[rows] = batch.cards

    def _built_in_plan(self, bot: BuiltInBot, match: M, rng: Random) -> Sequence[object]:
        """The whole match, for a replay. It is played once to count its actions."""
        seeds = np.array([match.seed], np.uint64)
        trace = np.zeros(self._simulate(self._batch(seeds)).results["actions"][0], np.int64)
        self._simulate(self._batch(seeds)._replace(trace=trace))
        return [notation(action, self._card_ids) for action in trace.tolist()]

    def _play_out(self, match: M, rng: Random, index: int | None) -> M:
        uses, card = np.zeros(self._cards.shape[1:], np.int64), NONE
        while not match.is_over:
            for action in self._plan(match, rng):
                before, match = match._tally, self._apply(match, action)
                if isinstance(last := match.history[-1], Play):
                    card = self._card_ids.index(last.card)
                if last.kind in ("play", "pick"):
                    dealt, spent, *_ = np.subtract(match._tally, before)
                    uses[card] += last.kind == "play", dealt, spent
        if index is not None and self._run.details:
            self._cards[index] = uses
        return match

    def details(self) -> dict[str, pd.DataFrame]:
        if not self._run.details:
            return {}
        n, kinds, _ = self._cards.shape
        in_order = self._cards[:, [*map(self._card_ids.index, self._in_play.cards)]]
        columns = {
            "match": np.repeat(np.arange(n), kinds),
            "card": named(np.tile(np.arange(kinds), n), self._in_play.cards),
            **dict(zip(CARD_COLUMNS, in_order.reshape(n * kinds, -1).T, strict=True)),
        }
        return {"cards": pd.DataFrame(columns)}


@engine_for.register(Encounter)
class EncounterEngine(_CardEngine[Fight]):
    REASONS = get_args(Reason)
    COLUMNS = ("health_left", "damage_dealt", "energy_spent", "most_plays", "most_cards")

    def _row(self, match: Fight) -> tuple[str, int, Sequence[int]]:
        return str(match.reason), match.round, (match.hero.health, *match._tally)

    def _when(self, match: Fight) -> str:
        return f"round {match.round}"

    def outcomes(self, matches: pd.DataFrame) -> dict[str, pd.Series]:
        spent = matches[matches["energy_spent"] > 0]
        return shared_outcomes(matches) | {
            "health_left": matches["health_left"],
            "damage_per_energy": spent["damage_dealt"] / spent["energy_spent"],
        }


@engine_for.register(CardRun)
class RunEngine(_CardEngine[RunMatch]):
    REASONS = get_args(RunReason)
    COLUMNS = ("floor", *EncounterEngine.COLUMNS)

    def __init__(self, design: CardRun, run: Run) -> None:
        super().__init__(design, run)
        self._kinds = [FLOOR_KINDS.index(floor.kind) for floor in design.floors]
        self._groups = groups_of(design)
        self._floors = self._detail_array(len(design.floors), len(FLOOR_COLUMNS))

    def _keep(self, rows: slice, batch: Batch) -> None:
        super()._keep(rows, batch)
        if self._run.details:
            self._floors[rows] = batch.floors

    def _play_out(self, match: RunMatch, rng: Random, index: int | None) -> RunMatch:
        match = super()._play_out(match, rng, index)
        if index is not None and self._run.details:
            self._floors[index, : match.floor] = [*map(self._visit_row, match.visits)]
        return match

    def _visit_row(self, visit: Visit) -> list[int]:
        cards = [*(visit.cards[:1] or [None]), *visit.offered, *[None] * CARDS_OFFERED]
        return [
            *(visit.health_before, visit.health, visit.rounds),
            *(
                position_in(visit.group, self._groups),
                position_in(visit.relic, self._in_play.relics),
            ),
            *(position_in(card, self._card_ids) for card in cards[: 1 + CARDS_OFFERED]),
        ]

    def _row(self, match: RunMatch) -> tuple[str, int, Sequence[int]]:
        return str(match.reason), match.round, (match.floor, match.health, *match._tally)

    def _when(self, match: RunMatch) -> str:
        return f"floor {match.floor}"

    def details(self) -> dict[str, pd.DataFrame]:
        if not self._run.details:
            return {}
        reached = self.matches()["floor"].to_numpy()
        match, floor = np.nonzero(np.arange(len(self._kinds)) < reached[:, None])
        numbers = dict(zip(FLOOR_COLUMNS, self._floors[match, floor].T, strict=True))
        names = {
            "enemies": [", ".join(group) for group in self._groups],
            "relic": self._in_play.relics,
            **dict.fromkeys(("card", *OFFERS), self._card_ids),
        }
        columns = {
            "match": match,
            "floor": floor + 1,
            "kind": named(np.take(self._kinds, floor), FLOOR_KINDS),
            **numbers,
            **{key: named(numbers[key], each) for key, each in names.items()},
        }
        return super().details() | {"floors": pd.DataFrame(columns)}

    def outcomes(self, matches: pd.DataFrame) -> dict[str, pd.Series]:
        return shared_outcomes(matches) | {key: matches[key] for key in ("floor", "health_left")}
