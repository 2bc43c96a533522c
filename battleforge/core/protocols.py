"""What the shared code needs from a game."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, Protocol, Self, runtime_checkable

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
    def targets(self) -> Mapping[str, Sequence[float]]: ...
    def validate(self) -> list[Violation]: ...
    def tweak(self, changes: Mapping[str, object]) -> Self: ...
    def start(self, first: str | None = None, seed: int = 0) -> "Match": ...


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
    def winner(self) -> str | None: ...
    @property
    def history(self) -> Sequence[object]: ...
    def legal_actions(self) -> Sequence[object]: ...
    def apply(self, action: Any) -> Self: ...


BotFunction = Callable[[Any, Random], object]
Bot = str | BotFunction
Bots = Bot | Mapping[str, Bot]


def require_valid(design: Design) -> None:
    if violations := design.validate():
        raise InvalidDesignError(design.title, violations)
