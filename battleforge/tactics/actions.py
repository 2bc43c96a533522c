"""What a player can do, and its notation."""

import re
from dataclasses import dataclass

from battleforge.core.notation import unreadable
from battleforge.tactics.board import Tile, tile_text


@dataclass(frozen=True, slots=True)
class Move:
    unit: str
    to: Tile

    kind = "move"

    def __str__(self) -> str:
        return f"move {self.unit} {tile_text(self.to)}"


@dataclass(frozen=True, slots=True)
class Attack:
    unit: str
    target: str

    kind = "attack"

    def __str__(self) -> str:
        return f"attack {self.unit} {self.target}"


@dataclass(frozen=True, slots=True)
class Use:
    unit: str
    ability: str
    at: Tile

    kind = "use"

    def __str__(self) -> str:
        return f"use {self.unit} {self.ability} {tile_text(self.at)}"


@dataclass(frozen=True, slots=True)
class End:
    kind = "end"

    def __str__(self) -> str:
        return "end"


Action = Move | Attack | Use | End

_EXAMPLES = {
    "move": "move r1 3,4",
    "attack": "attack r1 b2",
    "use": "use r3 heal 3,1",
    "end": "end",
}


def as_action(action: object) -> Action:
    """An action from itself or from its notation."""
    if isinstance(action, Action):
        return action
    match action.split() if isinstance(action, str) else []:
        case ["move", unit, *words] if tile := _tile(words):
            return Move(unit, tile)
        case ["attack", unit, target]:
            return Attack(unit, target)
        case ["use", unit, ability, *words] if tile := _tile(words):
            return Use(unit, ability, tile)
        case ["end"]:
            return End()
    raise unreadable(action, _EXAMPLES)


def _tile(words: list[str]) -> Tile | None:
    found = re.fullmatch(r"(-?\d{1,9}) ?, ?(-?\d{1,9})", " ".join(words))
    return (int(found[1]), int(found[2])) if found else None
