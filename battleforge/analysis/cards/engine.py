"""Simulating an encounter or a run: on the simulator, or in Python where the bot is a function."""

from collections.abc import Sequence
from random import Random
from typing import Any, TypeVar, get_args

import numpy as np
import pandas as pd

from battleforge.analysis.engines.engine import Effort, Run, engine_for, named
from battleforge.analysis.solitaire import BuiltInBot, SolitaireEngine
from battleforge.analysis.statistics.intervals import shared_outcomes
from battleforge.cards.model.encounter import Encounter
from battleforge.cards.model.in_play import CardDesign, groups_of, in_play
from battleforge.cards.model.run import FLOOR_KINDS, CardRun
from battleforge.cards.rules.actions import Play
from battleforge.cards.rules.match import Fight, Reason
from battleforge.cards.rules.run_match import RunMatch, RunReason, Visit
from battleforge.cards.rules.run_play import CARDS_OFFERED
from battleforge.core.frozen import FrozenDict

M = TypeVar("M", Fight, RunMatch)

NONE = -1
CARD_COLUMNS = ("plays", "damage_dealt", "energy_spent")
OFFERS = tuple(f"offer_{number}" for number in range(1, CARDS_OFFERED + 1))
FLOOR_COLUMNS = ("health_before", "health", "rounds", "enemies", "relic", "card", *OFFERS)


class _CardEngine(SolitaireEngine[M]):
    VERSIONS = FrozenDict({"random": 2, "greedy": 2, "search": 2})
    SLOW_BOTS = FrozenDict({"search": 60, "expert": 60})
    TAKES_BUDGETS = True

    def __init__(self, design: CardDesign, run: Run) -> None:
        super().__init__(design, run)
        self._in_play = in_play(design)
        self._cards = self._detail_array(len(self._in_play.cards), len(CARD_COLUMNS))

    def _usual_effort(self) -> Effort:
        return Effort(400e-6, 15)

    def _built_in_plan(self, bot: BuiltInBot, match: M, rng: Random) -> Sequence[object]:
        legal: Any = match.legal_actions()
        return [rng.choice(legal if bot.kind == "random" else legal[:-1] or legal)]

    def _play_out(self, match: M, rng: Random, index: int | None) -> M:
        uses, card = np.zeros(self._cards.shape[1:], np.int64), NONE
        while not match.is_over:
            for action in self._plan(match, rng):
                before, match = match._tally, self._apply(match, action)
                if isinstance(last := match.history[-1], Play):
                    card = self._in_play.cards.index(last.card)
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
        columns = {
            "match": np.repeat(np.arange(n), kinds),
            "card": named(np.tile(np.arange(kinds), n), self._in_play.cards),
            **dict(zip(CARD_COLUMNS, self._cards.reshape(n * kinds, -1).T, strict=True)),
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

    def _play_out(self, match: RunMatch, rng: Random, index: int | None) -> RunMatch:
        match = super()._play_out(match, rng, index)
        if index is not None and self._run.details:
            self._floors[index, : match.floor] = [*map(self._visit_row, match.visits)]
        return match

    def _visit_row(self, visit: Visit) -> list[int]:
        def position(item: object, among: Sequence[object]) -> int:
            return among.index(item) if item in among else NONE

        cards = [*(visit.cards[:1] or [None]), *visit.offered, *[None] * CARDS_OFFERED]
        return [
            *(visit.health_before, visit.health, visit.rounds),
            *(position(visit.group, self._groups), position(visit.relic, self._in_play.relics)),
            *(position(card, self._in_play.cards) for card in cards[: 1 + CARDS_OFFERED]),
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
            **dict.fromkeys(("card", *OFFERS), self._in_play.cards),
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
