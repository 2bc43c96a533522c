"""What the player can do, and its notation."""

import re
from dataclasses import dataclass
from typing import Literal

from battleforge.core.text.notation import unreadable
from battleforge.raid.pieces import PLACES, Kind, Place

VERBS: dict[Kind, str] = {"room": "build", "monster": "hire", "trap": "trap", "fitting": "fit"}
SPEEDS = (1, 2, 4)


@dataclass(frozen=True, slots=True)
class Buy:
    place: Kind
    piece: str
    position: int

    @property
    def kind(self) -> str:
        return VERBS[self.place]

    def __str__(self) -> str:
        return f"{self.kind} {self.piece} {self.position}"


@dataclass(frozen=True, slots=True)
class Remove:
    position: int
    place: Place | None = None  # None for the whole room

    kind = "remove"

    def __str__(self) -> str:
        return f"remove {self.position} {self.place or ''}".strip()


@dataclass(frozen=True, slots=True)
class Speed:
    speed: int

    kind = "speed"

    def __str__(self) -> str:
        return f"speed {self.speed}"


@dataclass(frozen=True, slots=True)
class Command:
    kind: Literal["start", "pause", "resume", "resolve", "continue"]

    def __str__(self) -> str:
        return self.kind


Action = Buy | Remove | Speed | Command

START, RESOLVE, CONTINUE = Command("start"), Command("resolve"), Command("continue")
PAUSE, RESUME = Command("pause"), Command("resume")

_COMMANDS = {str(command): command for command in (START, PAUSE, RESUME, RESOLVE, CONTINUE)}
_KINDS = {verb: kind for kind, verb in VERBS.items()}
_EXAMPLES = {
    "build": "build hall 2",
    "hire": "hire goblin 2",
    "trap": "trap spikes 2",
    "fit": "fit banner 2",
    "remove": "remove 2 monster",
    "speed": "speed 2",
    **{word: word for word in _COMMANDS},
}


def as_action(action: object) -> Action:
    """An action from itself or from its notation."""
    if isinstance(action, Action):
        return action
    match action.split() if isinstance(action, str) else []:
        case [word] if word in _COMMANDS:
            return _COMMANDS[word]
        case [verb, piece, position] if verb in _KINDS and _is_number(position):
            return Buy(_KINDS[verb], piece, int(position))
        case ["remove", position] if _is_number(position):
            return Remove(int(position))
        case ["remove", position, place] if _is_number(position) and place in PLACES:
            return Remove(int(position), place)
        case ["speed", speed] if _is_number(speed):
            return Speed(int(speed))
    raise unreadable(action, _EXAMPLES)


def _is_number(word: str) -> bool:
    return re.fullmatch(r"-?\d{1,9}", word) is not None
