"""The state of a match. What may happen to it is in `rules`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from battleforge.core.errors import UsageError
from battleforge.core.protocols import NO_SETUP, Setup
from battleforge.core.text.words import spelt_as, suggestion
from battleforge.tactics.grid.board import Tile
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules.actions import Action
from battleforge.tactics.rules.units import Unit

Reason = Literal["eliminated", "objective", "round_limit", "mutual_defeat"]


@dataclass(frozen=True, slots=True, repr=False)
class Match:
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
    _setup: Setup = field(default=NO_SETUP, compare=False)

    @property
    def is_over(self) -> bool:
        return self.reason is not None

    @property
    def is_complete(self) -> bool:
        return self.is_over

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

    def why_cannot_shoot(self, unit_id: str) -> list[str]:
        """Every reason why this unit cannot shoot now; empty exactly when it can."""
        from battleforge.tactics.rules.legality import why_cannot_shoot

        return why_cannot_shoot(self, self.unit(unit_id))

    def legal_actions(self) -> list[Action]:
        """Unit by unit, and then `end`; none once the match is over."""
        from battleforge.tactics.rules.legality import legal_actions

        return legal_actions(self)

    def apply(self, action: Action | str) -> "Match":
        """The match after an action or its notation, such as `"move r1 3,4"`."""
        from battleforge.tactics.rules.play import apply

        return apply(self, action)

    def __repr__(self) -> str:
        from battleforge.tactics.text.descriptions import state_text

        health = " ".join(f"{unit.id}={unit.health}" for unit in self.units)
        return f"<Match of {self.design.id}: {state_text(self)}; health {health}>"

    def _repr_mimebundle_(self, **_: object) -> object:
        from battleforge.core.drawing.painter import mimebundle
        from battleforge.tactics.picture import match_picture

        return mimebundle(match_picture(self))
