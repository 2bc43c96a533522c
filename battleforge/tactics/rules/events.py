"""What an action did, as values. The log is worded from these, and code reads them in its place."""

from typing import NamedTuple, TypeVar

from battleforge.tactics.grid.board import Tile
from battleforge.tactics.rules.actions import Action
from battleforge.tactics.rules.effects import Impact

E = TypeVar("E")


class Moved(NamedTuple):
    start: Tile


class Found(NamedTuple):
    """An enemy that was hiding."""

    unit: str


class Rolled(NamedTuple):
    needed: int
    roll: int

    @property
    def hits(self) -> bool:
        return self.roll >= self.needed


class Held(NamedTuple):
    """A round on the objective, which makes `rounds` in all for the team."""

    unit: str
    team: str
    rounds: int


class Scored(NamedTuple):
    """Points gained as a round ends, which make `total` for the team."""

    team: str
    gained: int
    total: int


class Struck(NamedTuple):
    """One strike of a designer's own combat. What it did follows."""

    unit: str
    target: str
    weapon: str | None
    is_free: bool = False


class Triggered(NamedTuple):
    """A trigger has run. What it did follows."""

    name: str
    unit: str


Event = Moved | Found | Rolled | Held | Scored | Struck | Triggered | Impact


class Step(NamedTuple):
    team: str
    action: Action
    events: tuple[Event, ...]
    turn_of: str | None = None  # of an `end`: the unit whose turn it ends, unless it is a team's

    def all_of(self, kind: type[E]) -> list[E]:
        return [event for event in self.events if isinstance(event, kind)]
