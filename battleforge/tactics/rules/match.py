"""The state of a match. What may happen to it is in `play`."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from battleforge.core.drawing.pictured import Pictured
from battleforge.core.errors import UsageError
from battleforge.core.frozen import FrozenDict
from battleforge.core.protocols import NO_SETUP, Setup
from battleforge.core.supplied import supplied
from battleforge.core.text.words import spelt_as, suggestion
from battleforge.tactics.grid.board import Tile
from battleforge.tactics.model.goals import GoalKind
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules.actions import Action
from battleforge.tactics.rules.events import Step
from battleforge.tactics.rules.units import Unit

Reason = Literal["eliminated", "objective", "round_limit", "mutual_defeat", GoalKind]


@dataclass(frozen=True, repr=False)
class Odds:
    """How an attack can end. `kill` triggers are left out."""

    outcomes: dict[tuple[int, int], float]  # by the attacker's health and the target's, afterwards
    kill: float
    death: float
    dealt: float  # the mean health that the target loses, which is negative for a gain
    taken: float
    is_exact: bool  # false if there were too many outcomes to count, and they were sampled

    def __repr__(self) -> str:
        return (
            f"<Odds{'' if self.is_exact else ', sampled'}: {self.kill:.1%} to kill, "
            f"{self.death:.1%} to die; on average it deals {self.dealt:.1f} "
            f"and takes {self.taken:.1f}>"
        )


@dataclass(frozen=True, slots=True, repr=False)
class Match(Pictured):
    """One moment of a battle. Immutable: `apply` returns the next."""

    design: Scenario
    seed: int
    first: str
    units: tuple[Unit, ...]
    active_team: str
    objective_tally: Mapping[str, int]
    round: int = 1
    winner: str | None = None
    reason: Reason | None = None
    history: tuple[Action, ...] = ()
    log: tuple[str, ...] = ()
    dice_rolled: int = 0
    points: Mapping[str, int] = FrozenDict()  # by team, towards a `score` goal
    _order: tuple[str, ...] = ()  # the units, by initiative
    _turn_of: str | None = None  # the unit, where a turn is one unit's and it has been picked
    _setup: Setup = field(default=NO_SETUP, compare=False)
    _steps: tuple[Step, ...] = field(default=(), compare=False)  # the log, for code to read

    @property
    def is_over(self) -> bool:
        return self.reason is not None

    @property
    def is_complete(self) -> bool:
        return self.is_over

    @property
    def active_units(self) -> tuple[str, ...]:
        """The ids of those who may still act in this turn."""
        return tuple(
            unit.id
            for unit in (() if self.is_over else self.units)
            if unit.team == self.active_team and self._turn_of in (None, unit.id)
            if unit.is_alive and unit.actions_left > 0
        )

    def unit(self, unit_id: str) -> Unit:
        """The unit with this id, living or defeated."""
        for unit in self.units:
            if unit.id == unit_id:
                return unit
        ids = [unit.id for unit in self.units]
        if isinstance(unit_id, str) and spelt_as(unit_id, ids) in ids:
            return self.unit(spelt_as(unit_id, ids))
        advice = suggestion(unit_id, ids)
        raise UsageError(f"There is no such unit as {unit_id!r}. {advice}")

    def unit_at(self, tile: Tile) -> Unit | None:
        """The living unit on a tile, if there is one."""
        return next((unit for unit in self.units if unit.at == tile and unit.is_alive), None)

    def enemies_of(self, unit: Unit) -> list[Unit]:
        """The living ones."""
        return [other for other in self.units if other.team != unit.team and other.is_alive]

    @supplied
    def why_cannot_shoot(self, unit_id: str) -> list[str]:
        """Every reason why this unit cannot shoot now; empty exactly when it can."""
        raise NotImplementedError

    @supplied
    def legal_actions(self) -> list[Action]:
        """Unit by unit, and then `end`; none once the match is over."""
        raise NotImplementedError

    @supplied
    def apply(self, action: Action | str) -> "Match":
        """The match after an action or its notation, such as `"move r1 3,4"`."""
        raise NotImplementedError

    @supplied
    def odds(self, action: Action | str) -> Odds:
        """Every way that a legal attack or shot can end, with its chance. It rolls no die."""
        raise NotImplementedError

    @supplied
    def __repr__(self) -> str:
        raise NotImplementedError

    def _with_units(self, changed: Iterable[Unit]) -> "Match":
        by_id = {unit.id: unit for unit in changed}
        return replace(self, units=tuple(by_id.get(unit.id, unit) for unit in self.units))
