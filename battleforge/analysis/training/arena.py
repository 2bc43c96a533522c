"""What a game provides so that its bots can be trained."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from battleforge.analysis.arguments import not_a_design
from battleforge.core.dispatch import by_game
from battleforge.core.model.designs import Solitaire
from battleforge.core.styles import Trait

Array = NDArray[Any]
UNDECIDED = -1


class Pairings(NamedTuple):
    """Matches to play. The teams take turns to begin, where they can."""

    amounts: Sequence[Array]  # by team: `[match, trait]`
    seeds: Array
    turns: Array  # 0 or 1 for each match: whose turn it is to begin
    positions: int = 0  # to keep for each match and acting team; with 0, no habits are read either

    def part(self, rows: slice) -> "Pairings":
        amounts = [each[rows] for each in self.amounts]
        return Pairings(amounts, self.seeds[rows], self.turns[rows], self.positions)


class Played(NamedTuple):
    """A row for each match."""

    winner: Array  # the team's number, or UNDECIDED
    lead: Array  # of the first team at the end, from about -1 to 1. It breaks ties
    positions: Array  # [match, acting team, :, feature], with zeros where there were too few
    habits: Array  # [match, :]: what the game words a style from

    @classmethod
    def without_positions(cls, winner: Array, lead: Array, habits: Array) -> "Played":
        return cls(winner, lead, np.zeros((len(winner), 2, 0, 0)), habits)

    def points(self, side: int, undecided: float = 0.5) -> Array:
        return np.where(self.winner == UNDECIDED, undecided, self.winner == side)

    def only(self, rows: Array) -> "Played":
        return Played(*(column[rows] for column in self))


def joined(pieces: Sequence[Played]) -> Played:
    return Played(*map(np.concatenate, zip(*pieces, strict=True)))


class Arena(Protocol):
    """One design's matches between styles. Threads share it."""

    @property
    def traits(self) -> Sequence[Sequence[Trait]]:
        """By team. One that plays by a behaviour, or that the rules play, has none."""

    @property
    def features(self) -> Mapping[str, float]:
        """Of a position, each with what it is thought to add to the log odds before any match.

        With none, no value is fitted.
        """

    @property
    def share_of_matches(self) -> float:
        """Of the usual number in a training: less than 1 where a match is slow to play."""

    def load(self) -> None: ...
    def play(self, pairings: Pairings, stop: Array) -> Played: ...
    def describe(self, side: int, played: Played, usual: Played) -> str:
        """A style, from its matches and from those of `greedy` against the same rivals."""


@by_game
def new_arena(design: object) -> Arena:
    raise not_a_design("train", design)


# Remembered, since a worker gets many pieces of one design.
arena_for: Callable[[Any], Arena] = lru_cache(maxsize=2)(new_arena)


def is_for_one_player(design: object) -> bool:
    """Unlike a level, it has no second team that a bot could play."""
    return isinstance(design, Solitaire)
