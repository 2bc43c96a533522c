"""What a player can do, and its notation."""

import re
from dataclasses import dataclass
from typing import ClassVar, cast, get_args

from battleforge.core.text.notation import unreadable
from battleforge.tactics.grid.board import Tile, tile_text
from battleforge.tactics.grid.sight import Facing

_TILE_FIELDS = ("to", "at")


class _Notated:
    """An action is written as its kind and then its fields. A tile must be the last of those."""

    __slots__ = ()
    __match_args__: ClassVar[tuple[str, ...]]  # a dataclass lists its fields here
    kind: ClassVar[str]

    def __str__(self) -> str:
        words = (
            (tile_text if name in _TILE_FIELDS else str)(getattr(self, name))
            for name in self.__match_args__
            if getattr(self, name) is not None
        )
        return " ".join((self.kind, *words))


@dataclass(frozen=True, slots=True)
class Move(_Notated):
    unit: str
    to: Tile

    kind = "move"


@dataclass(frozen=True, slots=True)
class Attack(_Notated):
    unit: str
    target: str
    weapon: str | None = None  # named only under a designer's own combat

    kind = "attack"


@dataclass(frozen=True, slots=True)
class Use(_Notated):
    unit: str
    ability: str
    at: Tile

    kind = "use"


@dataclass(frozen=True, slots=True)
class Run(_Notated):
    unit: str
    to: Tile

    kind = "run"


@dataclass(frozen=True, slots=True)
class Charge(_Notated):
    unit: str
    target: str
    to: Tile

    kind = "charge"


@dataclass(frozen=True, slots=True)
class Face(_Notated):
    unit: str
    facing: Facing

    kind = "face"


@dataclass(frozen=True, slots=True)
class Hide(_Notated):
    unit: str

    kind = "hide"


@dataclass(frozen=True, slots=True)
class Reveal(_Notated):
    unit: str

    kind = "reveal"


@dataclass(frozen=True, slots=True)
class Shoot(_Notated):
    unit: str
    weapon: str
    target: str

    kind = "shoot"


@dataclass(frozen=True, slots=True)
class End(_Notated):
    kind = "end"


SkirmishAction = Run | Charge | Face | Hide | Reveal | Shoot
Strike = Attack | Shoot | Use
Action = Move | Attack | Use | End | SkirmishAction

_KINDS = {each.kind: each for each in get_args(Action)}
_EXAMPLES = {
    "move": "move r1 3,4",
    "attack": "attack r1 b2",
    "use": "use r3 heal 3,1",
    "end": "end",
    "run": "run w1 3,4",
    "charge": "charge w1 c2 3,4",
    "face": "face w1 SE",
    "hide": "hide w1",
    "reveal": "reveal w1",
    "shoot": "shoot w1 bow c2",
}


def as_action(action: object) -> Action:
    """An action from itself or from its notation."""
    if isinstance(action, Action):
        return action
    verb, *words = (action.split() if isinstance(action, str) else []) or [""]
    if kind := _KINDS.get(verb):
        fields = kind.__match_args__[: max(2, len(words)) if kind is Attack else None]
        values = [_take_field(name, words) for name in fields]
        if all(values) and not words:
            return cast(Action, kind(*values))
    raise unreadable(action, _EXAMPLES)


def _take_field(name: str, words: list[str]) -> str | Tile | None:
    if name not in _TILE_FIELDS:
        word = words.pop(0) if words else ""
        return word.upper() if name == "facing" else word  # the rules refuse an unknown one
    found = re.fullmatch(r"(-?\d{1,9}) ?, ?(-?\d{1,9})", " ".join(words))
    words.clear()
    return (int(found[1]), int(found[2])) if found else None
