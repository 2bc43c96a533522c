"""What a game provides so that it can be simulated."""

import inspect
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import singledispatch
from typing import Any, Protocol

import pandas as pd
from numpy.typing import NDArray

from battleforge.core.errors import UsageError
from battleforge.core.models import shown
from battleforge.core.protocols import Bot, BotFunction, Bots, Match
from battleforge.core.words import suggestion

DEFAULT_BOT = "greedy"


@dataclass(frozen=True)
class Run:
    """What to simulate."""

    n: int
    seed: int
    bots: Bots
    units: bool


class Engine(Protocol):
    """Plays the matches of one run, in any order, and keeps their rows."""

    @property
    def is_compiled(self) -> bool:
        """Whether `play` releases the GIL, so that threads help."""

    @property
    def bot_names(self) -> Mapping[str, str]: ...
    def load(self) -> None: ...
    def play(self, matches: range, stop: NDArray[Any]) -> None: ...
    def tables(self) -> tuple[pd.DataFrame, pd.DataFrame | None]: ...
    def outcomes(self, matches: pd.DataFrame) -> dict[str, pd.Series]: ...
    def replay(self, index: int) -> Match: ...


@singledispatch
def engine_for(design: object, run: Run) -> Engine:
    raise not_a_design("simulate", design)


def not_a_design(function: str, given: object) -> UsageError:
    return UsageError(
        f'{function} takes a scenario, as in bf.{function}(bf.load("ford")), not {shown(given)}.'
    )


def bots_by_team(bots: Bots, teams: Collection[str], built_in: Collection[str]) -> dict[str, Bot]:
    """The teams that `bots` names, in the design's order. A single bot plays them all."""
    given = dict(bots) if isinstance(bots, Mapping) else dict.fromkeys(teams, bots)
    for team, bot in given.items():
        if team not in teams:
            raise UsageError(f"bots: there is no team {team!r}. {suggestion(team, teams)}")
        if not callable(bot) and not (isinstance(bot, str) and bot in built_in):
            raise UsageError(
                f"bots: there is no bot {shown(bot)}. {suggestion(bot, built_in)} "
                "A function (match, rng) -> action also works."
            )
        if callable(bot) and not _takes_two_arguments(bot):
            raise UsageError(f"bots: the bot for {team} must take two arguments, (match, rng).")
    return {team: given[team] for team in teams if team in given}


def _takes_two_arguments(function: BotFunction) -> bool:
    try:
        inspect.signature(function).bind(None, None)
    except TypeError:
        return False
    except ValueError:  # a compiled function may not say
        pass
    return True
