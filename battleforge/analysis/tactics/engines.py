"""Simulating a scenario: on the simulator, or on the Python rules where a bot is a function."""

import threading
from collections import deque
from collections.abc import Mapping
from functools import cached_property
from itertools import chain
from statistics import fmean

import numpy as np
import pandas as pd

from battleforge.analysis.engines.engine import Effort, Engine, Means, Run, engine_for, named
from battleforge.analysis.engines.recording import Recording
from battleforge.analysis.engines.survivors import Survivors
from battleforge.analysis.results.endings import FELL_IN, units_at_stake
from battleforge.analysis.results.match_rows import FIRST_MOVER, UNSPLIT
from battleforge.analysis.statistics.intervals import shared_outcomes
from battleforge.analysis.tactics.pace import slowness
from battleforge.analysis.tactics.players import Players, bot_name, bots_for, simulator_for
from battleforge.analysis.training.trainer import ready, training_matches
from battleforge.core.bot_names import BANDS, kind_and_budget
from battleforge.core.errors import UsageError
from battleforge.core.model.targets import SURVIVAL
from battleforge.core.protocols import Bot, Bots, built_in_name, require_valid
from battleforge.tactics.bot_names import LADDER
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules.actions import End, Use
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.turns import units_in_turn
from battleforge.tactics.rules.units import deployment
from battleforge.tactics.simulator.encoding.codes import FALL, FIGHT, REASONS, STAND, TRAFFIC
from battleforge.tactics.simulator.encoding.layout import NONE, Array
from battleforge.tactics.simulator.runner import Simulator

MAX_UNIT_ROWS = 100_000_000
USUAL_ACTIONS = 150
COMPILED_ACTION_SECONDS, PYTHON_ACTION_SECONDS = 3e-6, 300e-6

_MATCH_COLUMNS = {
    "first": np.int8,  # under initiative, this is known only once the match has begun
    "winner": np.int8,
    "reason": np.int8,
    "round": np.int16,
    "actions": np.int32,
}
_UNIT_COLUMNS = {
    "damage_dealt": np.int32,
    "damage_taken": np.int32,
    "healing": np.int32,
    "kills": np.int8,
}


@engine_for.register
def _scenario_engine(design: Scenario, run: Run) -> Engine:
    bots = bots_for(design, run.bots)
    kind = PythonEngine if any(map(callable, bots.values())) else CompiledEngine
    return kind(design, run, bots)


def _action_seconds(bot: Bot) -> float:
    if callable(bot):
        return PYTHON_ACTION_SECONDS
    return COMPILED_ACTION_SECONDS * max(1, 0.8 * kind_and_budget(built_in_name(bot))[1])


class _Rows:
    """The columns of a run, which either engine fills."""

    levels, bands = LADDER, BANDS

    def __init__(self, scenario: Scenario, run: Run, bots: Mapping[str, Bot]) -> None:
        require_valid(scenario)
        self._scenario, self._run, self._bots = scenario, run, bots
        self._roster = deployment(scenario)
        usual = [_action_seconds(bot) for bot in bots.values()]
        slower = [slowness(scenario, self._roster, bot) for bot in bots.values()]
        training = training_matches(scenario, bots) * USUAL_ACTIONS * COMPILED_ACTION_SECONDS
        self.effort = Effort(
            fmean(usual), USUAL_ACTIONS, fmean(slower, usual), training * max(slower)
        )
        self.bot_names = {team: bot_name(bot) for team, bot in bots.items()}
        shape = (run.n if run.details else 0, len(self._roster))
        if shape[0] * shape[1] > MAX_UNIT_ROWS:
            raise UsageError(
                f"The table of units would have over {MAX_UNIT_ROWS:,} rows. "
                "Pass units=False, or lower n."
            )
        self._seeds = run.seeds()
        self._firsts = np.zeros(run.n, np.int8)
        if scenario.first is None:
            self._firsts[1 - run.start % 2 :: 2] = 1
        else:
            self._firsts[:] = scenario.team_ids.index(scenario.first)
        recording = self.recording = Recording()
        self._matches = {
            name: recording.column(run.n, kind) for name, kind in _MATCH_COLUMNS.items()
        }
        self._units = {name: recording.column(shape, kind) for name, kind in _UNIT_COLUMNS.items()}
        self._tells_falls = run.details and bool(units_at_stake(scenario))
        self._fell_in = recording.column((run.n * self._tells_falls, shape[1]), np.int16)
        self.survivors = Survivors(
            [f"{SURVIVAL}.{unit.id}" for unit in self._roster],
            recording.column((run.n, -(-len(self._roster) // 8)), np.uint8),
        )
        # In the simulator's order: a unit's actions of any kind, and then each ability's uses.
        self._usables = [(unit.id, "") for unit in self._roster]
        self._usables += [(unit.id, name) for unit in self._roster for name in unit.abilities]
        self._uses = recording.column((run.n if run.usage else 0, len(self._usables)), np.int32)
        board = scenario.board
        self._traffic = recording.total((len(TRAFFIC), len(bots), board.height, board.width))
        self._traffic_matches = recording.total(())
        self._traffic_lock = threading.Lock()

    def train(self, means: Means) -> Bots:
        self._bots = {team: ready(bot, self._scenario, means) for team, bot in self._bots.items()}
        return self._bots

    def traffic(self, kind: str) -> Array:
        """`[team, y, x]`: how much units stand, fight or fall there, in the average match."""
        with self._traffic_lock:
            matches = max(1, int(self._traffic_matches))
            return np.asarray(self._traffic[TRAFFIC.index(kind)] / matches)

    def _start(self, index: int) -> Match:
        first = self._scenario.team_ids[self._firsts[index]]
        return self._scenario.start(first, int(self._seeds[index]))

    def matches(self) -> pd.DataFrame:
        teams = self._scenario.team_ids
        matches = pd.DataFrame(
            {
                "seed": self._seeds.astype(np.int64),
                "first": named(self._matches["first"], teams),
                "winner": named(self._matches["winner"], teams),
                "reason": named(self._matches["reason"], REASONS),
                "rounds": self._matches["round"],
                "actions": self._matches["actions"],
            }
        )
        scenario = self._scenario
        if not scenario.has_starter or (scenario.fixed_teams and scenario.first):
            matches.attrs[UNSPLIT] = True
        return matches.rename_axis("match")

    def details(self) -> dict[str, pd.DataFrame]:
        tables = {"units": self._unit_table()} if self._run.details else {}
        if self._run.usage:
            tables["usage"] = pd.DataFrame(self._uses, columns=pd.Index(self._usables))
        return tables

    def _unit_table(self) -> pd.DataFrame:
        n, size = self._run.n, len(self._roster)

        def repeated(names: list[str]) -> "pd.Categorical[str]":
            kinds = list(dict.fromkeys(names))
            return named(
                np.tile(np.array([kinds.index(name) for name in names], np.int8), n), kinds
            )

        columns = {
            "match": np.repeat(np.arange(n, dtype=np.int32), size),
            "unit": repeated([unit.id for unit in self._roster]),
            "team": repeated([unit.team for unit in self._roster]),
            "archetype": repeated([unit.archetype for unit in self._roster]),
            **{name: column.ravel() for name, column in self._units.items()},
            "survived": self.survivors.unpacked().ravel(),
            **({FELL_IN: self._fell_in.ravel()} if self._tells_falls else {}),
        }
        return pd.DataFrame(columns, copy=False)

    def outcomes(self, matches: pd.DataFrame) -> dict[str, pd.Series]:
        began_and_won = (matches["winner"] == matches["first"])[matches["winner"].notna()]
        known = shared_outcomes(matches) | {FIRST_MOVER: began_and_won}
        return {
            each: known[each] if each in known else self.survivors.outcome(each, matches.index)
            for each in self._scenario.metrics
        }


class CompiledEngine(_Rows):
    is_compiled = True

    def train(self, means: Means) -> Bots:
        bots = super().train(means)
        if means.executor is None:
            _ = self._simulator  # made here, and not by every thread at once
        return bots

    @cached_property
    def _simulator(self) -> Simulator:
        return simulator_for(self._scenario, self._bots)

    def load(self) -> None:
        self._simulator.load()

    def play(self, matches: range, stop: Array) -> None:
        rows = slice(matches.start, matches.stop)
        batch = self._simulator.play_matches(
            self._seeds[rows], self._firsts[rows], stop, self._run.usage
        )
        for name in _MATCH_COLUMNS:
            self._matches[name][rows] = batch.status[name]
        if self._run.usage:
            self._uses[rows] = batch.uses
        if self._run.details:
            for name in _UNIT_COLUMNS:
                self._units[name][rows] = batch.units[name]
        if self._tells_falls:
            self._fell_in[rows] = batch.units[FELL_IN]
        self.survivors.record(rows, batch.units["health"] > 0)
        with self._traffic_lock:
            self._traffic += batch.traffic.reshape(self._traffic.shape)
            self._traffic_matches += len(matches)

    def replay(self, index: int) -> Match:
        match = self._start(index)
        later = () if match.is_over else self._simulator.play_on(match, match.seed)
        return deque(chain([match], later), maxlen=1)[0]


class PythonEngine(_Rows):
    is_compiled = False

    @cached_property
    def _players(self) -> Players:
        return Players(self._scenario, self._bots)

    def load(self) -> None:
        self._players.load()

    def play(self, matches: range, stop: Array) -> None:
        for index in matches:
            match = self._start(index)
            fell_in = {unit.id: match.round for unit in match.units if not unit.is_alive}
            try:
                while not match.is_over:
                    match = self._take_turn(match, fell_in)
            except Exception as error:
                number = self._run.start + index
                error.add_note(f"In match {number}: first={match.first!r}, seed={match.seed}.")
                raise
            self._record(index, match, fell_in)

    def _take_turn(self, match: Match, fell_in: dict[str, int]) -> Match:
        teams = self._scenario.team_ids
        for later in self._players.take_turn(match):
            for was, unit in zip(match.units, later.units, strict=True):
                if not unit.is_alive:
                    fell_in.setdefault(unit.id, later.round)
                if wounds := unit.damage_taken - was.damage_taken:
                    place = teams.index(unit.team), *unit.at[::-1]
                    self._traffic[FIGHT][place] += wounds
                    self._traffic[FALL][place] += not unit.is_alive
            if later.is_over or isinstance(later.history[-1], End):
                ending = units_in_turn(match if isinstance(later.history[-1], End) else later)
                for unit in (each for each in map(later.unit, ending) if each.is_alive):
                    self._traffic[STAND, teams.index(unit.team), *unit.at[::-1]] += 1
            match = later
        return match

    def _record(self, index: int, match: Match, fell_in: Mapping[str, int]) -> None:
        teams = self._scenario.team_ids
        self.recording.keep_history(index, match.history)
        self._traffic_matches += 1
        self._matches["first"][index] = teams.index(match.first)
        self._matches["winner"][index] = teams.index(match.winner) if match.winner else NONE
        self._matches["reason"][index] = REASONS.index(match.reason)
        self._matches["round"][index] = match.round
        self._matches["actions"][index] = len(match.history)
        for action in match.history if self._run.usage else ():
            if not isinstance(action, End):
                self._uses[index, self._usables.index((action.unit, ""))] += 1
            if isinstance(action, Use):
                self._uses[index, self._usables.index((action.unit, action.ability))] += 1
        if self._run.details:
            for name in _UNIT_COLUMNS:
                self._units[name][index] = [getattr(unit, name) for unit in match.units]
        if self._tells_falls:
            self._fell_in[index] = [fell_in.get(unit.id, 0) for unit in match.units]
        self.survivors.record(index, [unit.is_alive for unit in match.units])

    def replay(self, index: int) -> Match:
        match = self._start(index)
        for action in self.recording.histories[index]:
            match = match.apply(action)
        return match
