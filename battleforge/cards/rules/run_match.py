"""The state of a run. What may happen to it is in `run_play`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self

from battleforge.cards.model.encounter import HERO
from battleforge.cards.model.run import CardRun
from battleforge.cards.rules.actions import RunAction
from battleforge.cards.rules.match import Fight, Tally
from battleforge.cards.rules.rulebook import Pile
from battleforge.core.dice import match_seed
from battleforge.core.drawing.pictured import Pictured
from battleforge.core.protocols import NO_SETUP, Setup
from battleforge.core.states import Immutable
from battleforge.core.supplied import supplied

Phase = Literal["fight", "reward", "rest", "remove"]
RunReason = Literal["defeated", "round_limit", "trigger_limit", "finished"]


class Visit(NamedTuple):
    """What happened on one floor."""

    health_before: int
    health: int
    group: tuple[str, ...] = ()
    rounds: int = 0
    relic: str | None = None
    offered: tuple[str, ...] = ()
    cards: tuple[str, ...] = ()  # that were taken, upgraded or removed


@dataclass(frozen=True, repr=False)
class RunMatch(Immutable, Pictured):
    """One moment of a run. Immutable: `apply` returns the next.

    `fight` is the one on this floor, or else the last. `visits` has a row for each floor so far.
    """

    design: CardRun
    seed: int
    deck: Pile
    relics: tuple[str, ...]
    health: int
    full_health: int
    lasting: Mapping[str, Any]
    floor: int = 0  # from 1
    phase: Phase = "fight"
    fight: Fight | None = None
    removals: int = 0  # still to make on this floor
    visits: tuple[Visit, ...] = ()
    _tally: Tally = field(default=Tally())  # of all its fights
    winner: str | None = None
    reason: RunReason | None = None
    history: tuple[RunAction, ...] = ()
    log: tuple[str, ...] = ()
    _setup: Setup = field(default=NO_SETUP, compare=False)

    first = active_team = HERO

    @property
    def is_over(self) -> bool:
        return self.reason is not None

    @property
    def is_complete(self) -> bool:
        return self.is_over

    @property
    def round(self) -> int:
        """The rounds of all its fights so far."""
        return sum(visit.rounds for visit in self.visits)

    @property
    def offered(self) -> tuple[str, ...]:
        """The cards that may be taken now."""
        return self.visits[-1].offered if self.phase == "reward" and not self.is_over else ()

    @supplied
    def legal_actions(self) -> list[RunAction]:
        """Those of the fight, or of the reward, the rest or the removal; none once it is over."""
        raise NotImplementedError

    @supplied
    def apply(self, action: RunAction | str) -> "RunMatch":
        """The run after an action or its notation, such as `"play bash"` or `"take bash"`."""
        raise NotImplementedError

    def _reseeded(self, seed: int) -> Self:
        fight = self.fight and self.fight._reseeded(match_seed(seed, 0))
        return self._with(seed=seed, fight=fight)

    def __repr__(self) -> str:
        state = f"floor {self.floor} of {len(self.design.floors)}"
        outcome = f"{self.winner} won" if self.winner else "undecided"
        state = f"{outcome} on {state}" if self.is_over else f"{state}, {self.phase}"
        return f"<Run of {self.design.id}: {state}; health {self.health}/{self.full_health}>"
