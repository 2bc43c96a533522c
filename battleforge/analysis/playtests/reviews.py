"""The chance of winning through one match, and the turns in which it moved most."""

from typing import Literal, NamedTuple

from battleforge.analysis.statistics.intervals import Estimate

Cause = Literal["choice", "dice", "choice and dice", "cannot tell"]


class Moment(NamedTuple):
    """The start of a turn, or the end of the match."""

    action: int  # how many have been played
    round: int
    team: str  # whose turn begins
    chance: Estimate  # the first team's, where an undecided match counts as half


class TurningPoint(NamedTuple):
    """Its chances are those of the team whose turn it is."""

    start: Moment
    end: Moment
    before: Estimate
    after: Estimate
    dice: Estimate  # the part of the change that they made; unknown if none mattered
    choice: Estimate  # and the rest
    cause: Cause
    events: str

    def __str__(self) -> str:
        by = "" if self.cause == "cannot tell" else f", by {self.cause}"
        change = f"{self.before.value:.0%} to {self.after.value:.0%}"
        return f"Round {self.start.round}: {self.start.team} {change}{by}"


class Review(NamedTuple):
    teams: tuple[str, ...]
    moments: tuple[Moment, ...]
    points: tuple[TurningPoint, ...]  # in the order of play
    playouts: int  # from each moment
