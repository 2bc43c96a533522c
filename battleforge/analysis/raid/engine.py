"""Simulating a dungeon: each match is a campaign of raids."""

from collections.abc import Sequence
from functools import cached_property
from random import Random

import numpy as np
import pandas as pd

from battleforge.analysis.engines.engine import Effort, Run, engine_for, named
from battleforge.analysis.results.band_words import TRAINED
from battleforge.analysis.solitaire import BuiltInBot, SolitaireEngine
from battleforge.analysis.statistics.intervals import shared_outcomes
from battleforge.core.frozen import FrozenDict
from battleforge.raid.bots.built_in import BOTS, VERSIONS
from battleforge.raid.bots.campaign import after_each_raid
from battleforge.raid.bots.trained import Builder
from battleforge.raid.dungeon import Dungeon
from battleforge.raid.match import Game
from battleforge.raid.pieces import DUNGEON

_RAID_COLUMNS = ("cycle", "strength", "winner", "reached", "rooms", "gold_change", "gold")


@engine_for.register(Dungeon)
class DungeonEngine(SolitaireEngine[Game]):
    VERSIONS = VERSIONS
    REASONS = ("repelled", "core_reached")
    COLUMNS = ("raids_repelled", "gold")
    SLOW_BOTS = FrozenDict({"search": 15})

    bands = ("novice", "greedy", TRAINED)

    def __init__(self, dungeon: Dungeon, run: Run) -> None:
        super().__init__(dungeon, run)
        self._cycles = dungeon.cycles
        self._raids = self._detail_array(dungeon.cycles, len(_RAID_COLUMNS))
        self._repelled = self.recording.total(dungeon.cycles)
        self._campaigns = self.recording.total(())

    def _usual_effort(self) -> Effort:
        # `search` looks further ahead in a long campaign, and more often in vain.
        return Effort(45e-6, 60, max(1, self._cycles / 20) if self._bot == "search" else 1)

    def _built_in_plan(self, bot: BuiltInBot, match: Game, rng: Random) -> Sequence[object]:
        return (self._builder if bot.kind == TRAINED else BOTS[bot.kind]).plan(match, rng)

    @cached_property
    def _builder(self) -> Builder:
        assert self._built_in is not None
        return Builder(self._built_in.style)

    def _play_out(self, match: Game, rng: Random, index: int | None) -> Game:
        rows, opening = [], match
        for match in after_each_raid(opening, lambda game: self._plan(game, rng), self._apply):
            cycle, strength, winner, reached, *gold = match.raids[-1]
            rows.append((cycle, strength, int(winner != DUNGEON), reached, len(match.path), *gold))
        if index is not None:
            self._repelled += [raid.winner == DUNGEON for raid in match.raids]
            self._campaigns += 1
            if self._run.details:
                self._raids[index] = rows
        return match

    def _row(self, match: Game) -> tuple[str, int, Sequence[int]]:
        repelled = sum(raid.winner == DUNGEON for raid in match.raids)
        return self.REASONS[match.winner != DUNGEON], match.cycle, (repelled, match.gold)

    def _when(self, match: Game) -> str:
        return f"the preparation for raid {match.cycle + 1}"

    def defense_rates(self) -> list[float]:
        """By cycle, in the campaigns played so far."""
        return [int(count) / max(1, int(self._campaigns)) for count in self._repelled]

    def details(self) -> dict[str, pd.DataFrame]:
        if not self._run.details:
            return {}
        n, cycles, width = self._raids.shape
        table = pd.DataFrame(self._raids.reshape(-1, width), columns=_RAID_COLUMNS)
        table.insert(0, "match", np.repeat(np.arange(n), cycles))
        table["winner"] = named(table["winner"].to_numpy(), self._design.team_ids)
        return {"raids": table}

    def outcomes(self, matches: pd.DataFrame) -> dict[str, pd.Series]:
        return shared_outcomes(matches) | {name: matches[name] for name in self.COLUMNS}
