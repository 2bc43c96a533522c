"""Bots that play on a `Match`: a designer's functions, and the simulator's built-in ones."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from random import Random
from typing import Any

from battleforge.analysis.engines import bot_choice
from battleforge.analysis.engines.engine import Means
from battleforge.analysis.training.trainer import ready
from battleforge.analysis.training.training import Training, basis_of
from battleforge.core.bot_names import NEED_TRAINING, kind_and_budget, kind_of
from battleforge.core.dice import bot_seed, match_seed, splitmix64
from battleforge.core.errors import IllegalActionError, UsageError
from battleforge.core.protocols import Bot, Bots, built_in_name
from battleforge.core.styles import Learnt
from battleforge.tactics.bot_names import BEHAVIOUR, BOT_VERSIONS, NAMED_BOTS
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules.match import Match
from battleforge.tactics.simulator.runner import Player, Simulator


def bot_name(bot: Bot) -> str:
    return bot_choice.bot_name(bot, NAMED_BOTS, kind_of)


def bots_for(scenario: Scenario, bots: Bots) -> dict[str, Bot]:
    """For every team. One that has a behaviour plays by it, unless a dict names that team."""
    teams = scenario.teams
    scripted = dict.fromkeys(scenario.fixed_teams, BEHAVIOUR)
    given = bot_choice.bots_by_team(bots, teams, NAMED_BOTS if scripted else BOT_VERSIONS, kind_of)
    chosen: dict[str, Bot] = dict.fromkeys(teams, bot_choice.DEFAULT_BOT)
    chosen |= {**scripted, **given} if isinstance(bots, Mapping) else {**given, **scripted}
    for name, bot in chosen.items():
        if bot == BEHAVIOUR and name not in scripted:
            raise UsageError(
                f"bots: team {name} has no behaviour to play by. Give it one, or name another bot."
            )
        if name in scripted and kind_of(built_in_name(bot)) in NEED_TRAINING:
            raise UsageError(
                f"bots: team {name} has a behaviour, so no bot is trained for it. Remove the "
                "behaviour to train both teams, or name a bot such as greedy or search."
            )
    return chosen


def simulator_for(scenario: Scenario, bots: Mapping[str, Bot]) -> Simulator:
    """It plays the teams whose bots are built in, after any training that those still need."""
    players = (_player(ready(bots.get(team, ""), scenario, Means())) for team in scenario.teams)
    return Simulator(scenario, [*players])


def _player(bot: Bot) -> Player | None:
    training = basis_of(bot)
    learnt = training._learnt if isinstance(training, Training) else Learnt()
    return Player(*kind_and_budget(name), learnt) if (name := built_in_name(bot)) else None


class Players:
    """The bots of one scenario, for some of its teams or for all."""

    def __init__(self, scenario: Scenario, bots: Mapping[str, Bot]) -> None:
        self.bots, self._scenario = dict(bots), scenario

    @cached_property
    def _simulator(self) -> Simulator:
        return simulator_for(self._scenario, self.bots)

    def load(self) -> None:
        """This compiles the simulator and trains the bots, if need be."""
        if not all(map(callable, self.bots.values())):
            self._simulator.load()

    def take_turn(self, match: Match) -> Iterator[Match]:
        """The match after each action of the active team's bot, until the other team is to play."""
        team, bot = match.active_team, self.bots[match.active_team]
        # A seed for each turn makes a bot's play depend on the match alone, undo or no undo.
        seed = splitmix64(bot_seed(match.seed), len(match.history))
        if not callable(bot):
            yield from self._simulator.play_on(match, seed)
            return
        rng = Random(seed)
        while match.active_team == team and not match.is_over:
            action: Any = bot(_with_other_dice(match, seed), rng)
            try:
                match = match.apply(action)
            except IllegalActionError as error:
                raise bot_choice.bad_choice(
                    bot_name(bot), team, f"round {match.round}", error
                ) from None
            yield match


def _with_other_dice(match: Match, seed: int) -> Match:
    """So that a bot cannot learn a roll by trying the action first."""
    design = match.design
    programs = design._programs.by_path.values()
    if not design.catalog.rules.skirmish and not any(each.has_dice for each in programs):
        return match
    return replace(match, seed=match_seed(seed, len(match.history)))
