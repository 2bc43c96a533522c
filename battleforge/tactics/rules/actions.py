"""What a player can do, and its notation."""

import re
from dataclasses import dataclass
from typing import cast

from battleforge.core.text.notation import unreadable
from battleforge.tactics.grid.board import Tile, tile_text
from battleforge.tactics.grid.sight import Facing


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
class Run:
    unit: str
    to: Tile

    kind = "run"

    def __str__(self) -> str:
        return f"run {self.unit} {tile_text(self.to)}"


@dataclass(frozen=True, slots=True)
class Charge:
    unit: str
    target: str
    to: Tile

    kind = "charge"

    def __str__(self) -> str:
        return f"charge {self.unit} {self.target} {tile_text(self.to)}"


@dataclass(frozen=True, slots=True)
class Face:
    unit: str
    facing: Facing

    kind = "face"

    def __str__(self) -> str:
        return f"face {self.unit} {self.facing}"


@dataclass(frozen=True, slots=True)
class Hide:
    unit: str

    kind = "hide"

    def __str__(self) -> str:
        return f"hide {self.unit}"


@dataclass(frozen=True, slots=True)
class Reveal:
    unit: str

    kind = "reveal"

    def __str__(self) -> str:
        return f"reveal {self.unit}"


@dataclass(frozen=True, slots=True)
class Shoot:
    unit: str
    weapon: str
    target: str

    kind = "shoot"

    def __str__(self) -> str:
        return f"shoot {self.unit} {self.weapon} {self.target}"


@dataclass(frozen=True, slots=True)
class End:
    kind = "end"

    def __str__(self) -> str:
        return "end"


SkirmishAction = Run | Charge | Face | Hide | Reveal | Shoot
Strike = Attack | Shoot | Use
Action = Move | Attack | Use | End | SkirmishAction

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
    match action.split() if isinstance(action, str) else []:
        case ["move", unit, *words] if tile := _tile(words):
            return Move(unit, tile)
        case ["attack", unit, target]:
            return Attack(unit, target)
        case ["use", unit, ability, *words] if tile := _tile(words):
            return Use(unit, ability, tile)
        case ["end"]:
            return End()
        case ["run", unit, *words] if tile := _tile(words):
            return Run(unit, tile)
        case ["charge", unit, target, *words] if tile := _tile(words):
            return Charge(unit, target, tile)
        case ["face", unit, facing]:
            return Face(unit, cast(Facing, facing.upper()))  # the rules refuse an unknown one
        case ["hide", unit]:
            return Hide(unit)
        case ["reveal", unit]:
            return Reveal(unit)
        case ["shoot", unit, weapon, target]:
            return Shoot(unit, weapon, target)
    raise unreadable(action, _EXAMPLES)


def _tile(words: list[str]) -> Tile | None:
    found = re.fullmatch(r"(-?\d{1,9}) ?, ?(-?\d{1,9})", " ".join(words))
    return (int(found[1]), int(found[2])) if found else None
