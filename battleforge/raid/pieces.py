"""The plain values that a game is made of. A designer's functions are given these."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple, get_args

Place = Literal["monster", "trap", "fitting"]
Kind = Literal["room", Place]

PLACES: tuple[Place, ...] = get_args(Place)
KINDS: tuple[Kind, ...] = ("room", *PLACES)
DUNGEON, PARTY = "dungeon", "party"


class Room(NamedTuple):
    """One room of the path: the ids of its type and of what it holds."""

    room: str
    monster: str | None = None
    trap: str | None = None
    fitting: str | None = None

    def holding(self, kind: Kind, piece: str | None) -> "Room":
        ids: list[Any] = list(self)
        ids[KINDS.index(kind)] = piece
        return Room(*ids)


class Party(NamedTuple):
    strength: int
    full_strength: int
    adventurers: int
    cycle: int
    position: int  # of the room that it is in, or is entering


class Raid(NamedTuple):
    """A raid that has ended."""

    cycle: int
    strength: int  # the party's, as it set out
    winner: str
    reached: int  # the position of the last room that it entered
    gold_change: int
    gold: int  # afterwards


Defense = int | Callable[[Party, Room], int]


class Piece(NamedTuple):
    """A type of room, monster, trap or fitting, whether from a file or from Python."""

    id: str
    name: str
    cost: int
    defense: Defense
    reward: int = 0
    sort: str = ""  # a room's role, or whether a fitting is a decoration or a utility
