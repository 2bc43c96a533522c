"""What the shared code needs from a game."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from random import Random
from typing import Any, NamedTuple, Protocol, Self, TypeVar, runtime_checkable

from battleforge.core.errors import InvalidDesignError, Violation


@runtime_checkable
class Design(Protocol):
    """A game's parameters. It may be a draft that breaks the rules."""

    @property
    def id(self) -> str: ...
    @property
    def title(self) -> str: ...
    @property
    def is_tweaked(self) -> bool: ...
    @property
    def team_ids(self) -> tuple[str, ...]: ...
    @property
    def starters(self) -> tuple[str, ...]:
        """The teams that may be chosen to begin. There are none where the dice decide."""

    @property
    def fixed_teams(self) -> tuple[str, ...]:
        """The teams that play by a behaviour in the design, whichever bot is asked for."""

    @property
    def metrics(self) -> Sequence[str]: ...
    @property
    def targets(self) -> Mapping[str, Sequence[float]]: ...
    def validate(self) -> list[Violation]: ...
    def tweak(self, changes: Mapping[str, object]) -> Self: ...
    def start(self, first: str | None = None, seed: int = 0) -> "Match": ...


class Setup(NamedTuple):
    """Who played a match, and its file. The rules ignore it, and so does equality."""

    file: Path | None = None
    bots: Mapping[str, str] | None = None  # by team: empty for two people, and None if unknown
    seated_at: int = 0  # how many actions had been played before these players took their seats
    hints: int = 0  # how many were shown
    review: Any = None  # its turning points, on their way from a study to the board


NO_SETUP = Setup()


@runtime_checkable
class Match(Protocol):
    """One moment of a game. Applying an action gives the next."""

    @property
    def design(self) -> Design: ...
    @property
    def seed(self) -> int: ...
    @property
    def first(self) -> str: ...
    @property
    def active_team(self) -> str: ...
    @property
    def is_over(self) -> bool: ...
    @property
    def is_complete(self) -> bool:
        """Whether a simulation would stop here. A game with no end is complete but never over."""

    @property
    def winner(self) -> str | None: ...
    @property
    def history(self) -> Sequence[object]: ...
    @property
    def log(self) -> Sequence[str]:
        """What each action of the history did, in words."""

    @property
    def _setup(self) -> Setup: ...
    def legal_actions(self) -> Sequence[object]: ...
    def apply(self, action: Any) -> Self: ...


class TrainedBot:
    """A built-in bot together with what it has learnt. Unlike a function, it has a value."""

    @property
    def _name(self) -> str:
        """Such as "expert:600"."""
        raise NotImplementedError

    @property
    def _settings(self) -> list[str]:
        """Those of its training that are not the usual, in words."""
        raise NotImplementedError


M = TypeVar("M", bound=Match)
BotFunction = Callable[[Any, Random], object]
Bot = str | TrainedBot | BotFunction
Bots = Bot | Mapping[str, Bot]


class BuiltIn(NamedTuple):
    """A bot of ours in plain Python. `plan` gives the actions to take before it looks again."""

    version: int
    plan: Callable[[Any, Random], Sequence[object]]


RANDOM_BOT = BuiltIn(1, lambda match, rng: (rng.choice(match.legal_actions()),))


def built_in_name(bot: object) -> str:
    """With any budget. It is empty for a function."""
    return bot if isinstance(bot, str) else bot._name if isinstance(bot, TrainedBot) else ""


def unlabelled(design: Any) -> Any:
    """Without what has no bearing on play, so that designs which play alike are equal."""
    return design.model_copy(update=dict.fromkeys(("id", "name", "notes", "targets")))


def states(match: M) -> list[M]:
    """The match at its start, and after each of its actions."""
    opening: Any = match.design.start(match.first, match.seed)
    return list(accumulate(match.history, lambda at, action: at.apply(action), initial=opening))


def with_setup(match: M, setup: Setup) -> M:
    if match._setup == setup:
        return match
    return replace(match, _setup=setup)  # type: ignore[type-var]  # every game's is a dataclass


def has_player(design: Design) -> bool:
    """If not, every bot plays the same matches."""
    return len(design.fixed_teams) < len(design.team_ids)


def level_player(design: Design) -> str | None:
    """In a level, the team that faces the game's own enemies. Any other design has none."""
    free = [team for team in design.team_ids if team not in design.fixed_teams]
    return free[0] if design.fixed_teams and free else None


def main_team(design: Design) -> str:
    """The one whose win share is given where there is room for only one."""
    return level_player(design) or design.team_ids[0]


def require_valid(design: Design) -> None:
    if violations := design.validate():
        raise InvalidDesignError(design.title, violations)
