"""What the hero can do, and its notation."""

from dataclasses import dataclass
from typing import ClassVar, Self

from battleforge.core.text.notation import unreadable


@dataclass(frozen=True, slots=True)
class Play:
    card: str
    target: int | None = None  # an enemy's place, if the card is aimed and several are alive

    kind = "play"

    def __str__(self) -> str:
        return f"play {self.card}" + ("" if self.target is None else f" {self.target}")


@dataclass(frozen=True)
class OfCard:
    card: str

    kind: ClassVar[str]

    def of(self, card: str) -> Self:
        return type(self)(card)

    def __str__(self) -> str:
        return f"{self.kind} {self.card}"


@dataclass(frozen=True)
class _Bare:
    kind: ClassVar[str]

    def __str__(self) -> str:
        return self.kind


class Pick(OfCard):
    kind = "pick"


class End(_Bare):
    kind = "end"


class Take(OfCard):
    kind = "take"


class Upgrade(OfCard):
    kind = "upgrade"


class Remove(OfCard):
    kind = "remove"


class Skip(_Bare):
    kind = "skip"


class Rest(_Bare):
    kind = "rest"


Action = Play | Pick | End
RunAction = Action | Take | Upgrade | Remove | Skip | Rest

_OF_CARD: dict[str, type[Pick | Take | Upgrade | Remove]] = {
    each.kind: each for each in (Pick, Take, Upgrade, Remove)
}
_BARE: dict[str, type[End | Skip | Rest]] = {each.kind: each for each in (End, Skip, Rest)}
_IN_A_FIGHT = {"play": "play strike", "end": "end", "pick": "pick strike"}
_IN_A_RUN = _IN_A_FIGHT | {verb: f"{verb} strike" for verb in _OF_CARD} | {v: v for v in _BARE}


def as_action(action: object) -> Action:
    """An action in a fight, from itself or from its notation."""
    if not isinstance(found := _read(action), Action):
        raise unreadable(str(action) if found else action, _IN_A_FIGHT)
    return found


def as_run_action(action: object) -> RunAction:
    if (found := _read(action)) is None:
        raise unreadable(action, _IN_A_RUN)
    return found


def _read(action: object) -> RunAction | None:
    if isinstance(action, RunAction):
        return action
    match action.split() if isinstance(action, str) else []:
        case ["play", card]:
            return Play(card)
        case ["play", card, place] if place.isdecimal() and len(place) < 10:
            return Play(card, int(place))
        case [verb, card] if verb in _OF_CARD:
            return _OF_CARD[verb](card)
        case [verb] if verb in _BARE:
            return _BARE[verb]()
    return None
