"""The state of a game. What may happen to it is in `rules`."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from battleforge.core.drawing.pictured import Pictured
from battleforge.core.protocols import NO_SETUP, Setup
from battleforge.core.states import Immutable
from battleforge.core.supplied import supplied
from battleforge.raid.actions import Action
from battleforge.raid.dungeon import Dungeon
from battleforge.raid.pieces import DUNGEON, Party, Raid, Room

Phase = Literal["preparation", "raid", "results"]


@dataclass(frozen=True, repr=False)
class Game(Immutable, Pictured):
    """One moment of a dungeon's life. Immutable: `apply` and `advance` return the next."""

    design: Dungeon
    seed: int
    path: tuple[Room, ...]
    gold: int
    phase: Phase = "preparation"
    cycle: int = 0
    speed: int = 1
    is_paused: bool = False
    party: Party | None = None  # in a raid and its results
    losses: tuple[int, ...] = ()  # the defense of each room that the party has entered
    ticks: int = 0
    spare_ms: Fraction = Fraction()  # less than a tick
    raids: tuple[Raid, ...] = ()
    history: tuple[Action, ...] = ()
    log: tuple[str, ...] = ()
    _setup: Setup = field(default=NO_SETUP, compare=False)

    first = active_team = DUNGEON
    is_over = False

    @property
    def is_complete(self) -> bool:
        """Whether it stands at the results of a campaign's last raid. It can still go on."""
        return self.phase == "results" and self.cycle == self.design.cycles

    @property
    def winner(self) -> str | None:
        """That of the last raid to have ended."""
        return self.raids[-1].winner if self.raids else None

    @property
    def progress(self) -> float:
        """How far the party has come, from 0 in the entrance to 1 in the core."""
        if self.party is None:
            return 0.0
        walked = self.ticks * self.design._ruleset.rooms_per_tick
        return float(walked if self.phase == "raid" else self.party.position) / (len(self.path) - 1)

    @property
    def _rooms_walked(self) -> float:
        """With the part of a tick that has passed, so that a picture moves between ticks too."""
        if self.phase != "raid":
            return self.party.position if self.party else 0
        ticks = self.ticks + self.spare_ms / self.design.tick_ms
        return min(float(ticks * self.design._ruleset.rooms_per_tick), len(self.path) - 1)

    @supplied
    def legal_actions(self) -> list[Action]:
        """In preparation: what can be bought, what can be removed, and then `start`."""
        raise NotImplementedError

    @supplied
    def apply(self, action: Action | str) -> "Game":
        """The game after an action or its notation, such as `"hire goblin 2"`."""
        raise NotImplementedError

    @supplied
    def advance(self, ms: float) -> "Game":
        """The game after that much real time. Only a raid that is not paused moves on."""
        raise NotImplementedError

    def __repr__(self) -> str:
        state = f"{self.phase}, cycle {self.cycle}, {self.gold:,} gold"
        rooms = " ".join("+".join(filter(None, room)) for room in self.path)
        return f"<Game of {self.design.id}: {state}; {rooms}>"
