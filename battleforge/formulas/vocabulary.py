"""What a game offers to formulas: names, their types, and the designer's tables."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from battleforge.core.frozen import FrozenDict
from battleforge.formulas.arithmetic import LARGEST

Table: TypeAlias = "int | tuple[Table, ...] | Mapping[str, Table]"

DEFAULT = "default"  # the key of a table that stands for all that it lacks
DICE = re.compile(r"([0-9]*)[dD]([0-9]+)")
TRUTHS = {"true": 1, "false": 0, "True": 1, "False": 0}
KEYWORDS = ("if", "elif", "else", "and", "or", "not", "in", "for")
# Each with how it is written.
FUNCTIONS = {
    "min": "min(a, b)",
    "max": "max(a, b)",
    "abs": "abs(a)",
    "floor": "floor(a / b)",
    "ceil": "ceil(a / b)",
    "round": "round(a / b)",
    "d": "d(count, sides)",
    "chance": "chance(percent)",
    "successes": "successes(count, sides, need)",
    "overlap": "overlap(list, list)",
    "sum": "sum(u.health for u in friends)",
    "any": "any(u.health < 3 for u in enemies)",
    "all": "all(u.health > 3 for u in friends)",
    "distance": "distance(unit, target)",
    "sees": "sees(unit, target)",
}
DICE_FUNCTIONS = ("d", "chance", "successes")
BOARD_FUNCTIONS = ("distance", "sees")


@dataclass(frozen=True)
class Number:
    """The rest is for a stat that scripts may set. `most` may be the name of another stat."""

    can_be_set: bool = False
    least: int = -LARGEST
    most: int | str = LARGEST
    is_truth: bool = False


@dataclass(frozen=True)
class Word:
    known: frozenset[str] | None  # any other is a slip of the pen; None if there is no telling
    possible: frozenset[str]  # those that can come up in play


@dataclass(frozen=True)
class Words:
    known: frozenset[str]


@dataclass(frozen=True)
class Entry:
    """A unit or a weapon, say. Every kind has the stat `id`."""

    kind: str


@dataclass(frozen=True)
class Group:
    kind: str


Type = Number | Word | Words | Entry | Group


@dataclass(frozen=True)
class Kind:
    stats: Mapping[str, Type]
    is_word: bool = False  # whether an entry can stand for its id
    is_on_board: bool = False


@dataclass(frozen=True)
class Place:
    """Where a formula or a script is written."""

    names: Mapping[str, Type]
    has_dice: bool = False
    is_script: bool = False
    results: tuple[str, ...] = ()  # the names that the game reads after the script


@dataclass(frozen=True)
class Vocabulary:
    kinds: Mapping[str, Kind]
    tables: Mapping[str, Table]
    names: frozenset[str]  # all that any place offers
    # What to say of a name that a designer may well try: `x`, `kind.x`, `x()` or `x =`.
    slips: Mapping[str, str] = field(default=FrozenDict())

    def is_reserved(self, name: str) -> bool:
        """Whether a table or a script cannot take this name for its own."""
        is_builtin = name in FUNCTIONS or name in TRUTHS or name in KEYWORDS
        return is_builtin or name in self.names or DICE.fullmatch(name) is not None

    def words(self) -> set[str]:
        """All that any entry has."""
        return {
            word
            for kind in self.kinds.values()
            for stat in kind.stats.values()
            if isinstance(stat, Word | Words)
            for word in stat.known or ()
        }

    def ids(self) -> set[str]:
        """Those of the entries that can come up."""
        ids = (kind.stats.get("id") for kind in self.kinds.values())
        return {word for each in ids if isinstance(each, Word) for word in each.possible}

    def on_offer(self, place: Place) -> dict[str, list[str]]:
        """For an editor to list: each name with its stats, and then the tables and functions."""
        offered = {
            name: [*self.kinds[kind.kind].stats] if isinstance(kind, Entry) else []
            for name, kind in place.names.items()
        }
        functions = [
            example
            for name, example in FUNCTIONS.items()
            if place.has_dice or name not in DICE_FUNCTIONS
            if name not in BOARD_FUNCTIONS or any(kind.is_on_board for kind in self.kinds.values())
        ]
        dice = ["d20", "2d6"] if place.has_dice else []
        return offered | {"tables": [*self.tables], "functions": dice + functions}
