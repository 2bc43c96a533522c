"""All that one dungeon can look up: its file's tables, and what it took from the registries."""

from collections.abc import Callable
from fractions import Fraction
from numbers import Integral
from typing import Any

from battleforge.core.errors import BattleForgeError
from battleforge.core.supplied import supplies
from battleforge.core.text.words import shown
from battleforge.raid.dungeon import Dungeon
from battleforge.raid.pieces import KINDS, Kind, Party, Piece, Room

MAX_RESULT = 10**12  # from a function, so that a campaign's gold fits a table's column


class RuleError(BattleForgeError):
    """A function that a designer registered failed, or gave something that cannot be used."""


def as_fraction(number: float) -> Fraction:
    """The decimal that was written, so that 0.29 of 100 is 29."""
    return Fraction(str(number))


class Ruleset:
    def __init__(self, dungeon: Dungeon) -> None:
        self.dungeon, captured, economy = dungeon, dungeon._captured, dungeon.economy
        self.pieces: dict[Kind, dict[str, Piece]] = {
            kind: {key: _piece(key, entry) for key, entry in getattr(dungeon, f"{kind}s").items()}
            | {key: piece for (held, key), piece in captured.items() if held == kind}
            for kind in KINDS
        }
        self.for_sale = {kind: [*pieces.values()] for kind, pieces in self.pieces.items()}
        self.for_sale["room"] = [piece for piece in self.for_sale["room"] if not piece.sort]
        self.path = tuple(Room(*(getattr(room, kind) for kind in KINDS)) for room in dungeon.path)
        self.generator: Any = captured.get(("generator", dungeon.party.generator))
        self.reward_rule: Any = captured.get(("reward_rule", economy.reward_rule))
        self.loss = as_fraction(economy.loss_fraction)
        self.refund = as_fraction(economy.refund_fraction)
        self.rooms_per_tick = as_fraction(dungeon.party.rooms_per_second) * dungeon.tick_ms / 1000
        everything = (piece for pieces in self.pieces.values() for piece in pieces.values())
        self.has_functions = any(callable(piece.defense) for piece in everything)
        self._fixed_defenses: dict[Room, int] = {}

    def contents(self, room: Room) -> list[Piece]:
        """Its type, and then what it holds."""
        return [self.pieces[kind][key] for kind, key in zip(KINDS, room, strict=True) if key]

    def defense(self, room: Room, party: Party) -> int:
        if (total := self._fixed_defenses.get(room)) is None:
            total = sum(defense_of(piece, party, room) for piece in self.contents(room))
            if not self.has_functions:
                self._fixed_defenses[room] = total
        return total


@supplies(Dungeon._build_ruleset)
def _build(dungeon: Dungeon) -> Ruleset:
    return Ruleset(dungeon)


def defense_of(piece: Piece, party: Party, room: Room) -> int:
    if isinstance(piece.defense, int):
        return piece.defense
    return checked_call(f"The defense of {piece.id}", piece.defense, party, room)


def checked_call(
    what: str, function: Callable[..., object], *arguments: object, least: int = 0
) -> int:
    try:
        given = function(*arguments)
    except Exception as error:
        raise RuleError(f"{what} failed with {type(error).__name__}: {error}") from error
    if isinstance(given, float) and given.is_integer():
        given = int(given)
    if isinstance(given, bool) or not isinstance(given, int | Integral):
        advice = "Return a number on every path." if given is None else "Use // or round() in it."
        raise RuleError(
            f"{what} must be a whole number, but its function gave {shown(given)}. {advice}"
        )
    if not least <= int(given) <= MAX_RESULT:
        raise RuleError(
            f"{what} must be from {least:,} to {MAX_RESULT:,}, but it was {shown(given)}."
        )
    return int(given)


def _piece(key: str, entry: Any) -> Piece:
    sort = getattr(entry, "role", None) or getattr(entry, "kind", "")
    return Piece(
        key, entry.name or key, entry.cost, entry.defense, getattr(entry, "reward", 0), sort
    )
