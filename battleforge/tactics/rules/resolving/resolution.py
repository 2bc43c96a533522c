"""The units of a match as hits, effects and scripts fall on them."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import replace

from battleforge.formulas.evaluation import Rolls, Scene, run
from battleforge.formulas.scripts import OWNERS
from battleforge.formulas.tree import Program
from battleforge.tactics.grid.board import Tile
from battleforge.tactics.grid.shoving import landings
from battleforge.tactics.model.effects import SHOVES, Effect
from battleforge.tactics.rules.effects import (
    Impact,
    apply_damage,
    apply_effect,
    apply_hit,
    as_turn_starts,
    set_stat,
)
from battleforge.tactics.rules.events import Event
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.resolving.scenes import Roles, costs_now, scene_for
from battleforge.tactics.rules.units import EffectSource, Unit


class Resolution:
    """The units of a match as effects fall on them one by one, and an account of each."""

    def __init__(self, match: Match, rolls: Rolls | None = None) -> None:
        self._match, self._board, self.design = match, match.design.board, match.design
        self.units = {unit.id: unit for unit in match.units}
        self.rolls = rolls or Rolls(match.seed, match.dice_rolled)
        self.events: list[Event] = []

    @property
    def impacts(self) -> list[Impact]:
        return [event for event in self.events if isinstance(event, Impact)]

    @property
    def match(self) -> Match:
        """As it stands now. Who has won is not yet judged."""
        return replace(self._match, units=tuple(self.units.values()), dice_rolled=self.rolls.rolled)

    @property
    def dice_used(self) -> int:
        return self.rolls.rolled - self._match.dice_rolled

    def scene(self, program: Program, roles: Roles) -> Scene:
        units = self.units.values()
        return scene_for(program, roles, self.design, units, self._match.round, self.rolls)

    def value(self, formula: Program, roles: Roles) -> int:
        return run(formula, self.scene(formula, roles))

    def run_script(self, script: Program, roles: Roles) -> None:
        """With the stats that it sets, and then its `damage`. It cannot revive the defeated."""
        scene = self.scene(script, roles)
        owners = {each: scene.names[role] for role in OWNERS if (each := getattr(roles, role))}
        before = {unit_id: dict(entry) for unit_id, entry in owners.items()}
        damage = run(script, scene)
        for unit_id, old in before.items():
            changed = [key for key, value in owners[unit_id].items() if value != old[key]]
            if not old["health"]:
                changed = [key for key in changed if key in self.units[unit_id].stats]
            for key in sorted(changed, key=lambda key: key == "health"):  # which may be its end
                self._record(*set_stat(self.units[unit_id], key, owners[unit_id][key], roles.unit))
        if damage > 0 and roles.target and self.units[roles.target].is_alive:
            self._record(*apply_damage(self.units[roles.target], damage, roles.unit))

    def hit(self, attacker: Unit, target: Unit, power: int) -> None:
        self._record(*apply_hit(target, power, self._terrain_defense(target), attacker.id))

    def reached(self, giver: Unit, effect: Effect, area: Sequence[Unit]) -> list[Unit]:
        chosen = [giver] if effect.side == "self" else _on_side(area, giver, effect)
        return [unit for each in chosen if (unit := self.units[each.id]).is_alive]

    def cast(
        self, giver: Unit, effect: Effect, source: EffectSource, area: Sequence[Unit], origin: Tile
    ) -> None:
        reached = self.reached(giver, effect, area)
        if effect.type in SHOVES:
            self._shove(giver, effect, reached, origin)
            return
        for each in reached:
            unit = self.units[each.id]  # the giver's tallies change as this goes on
            if effect.type != "script":
                defense = self._terrain_defense(unit)
                self._record(*apply_effect(unit, effect, defense, source, giver))
            elif unit.is_alive:  # the giver may have fallen by its own script
                self.run_script(self.design._programs.scripts[source], Roles(giver.id, unit.id))

    def count_down(self, clocks: Container[str]) -> None:
        """The lasting effects that go by these units."""
        for unit_id in [unit.id for unit in self.units.values() if unit.lasting]:
            self.units[unit_id], impacts = as_turn_starts(self.units[unit_id], clocks)
            for impact in impacts:
                self._credit(impact)

    def _shove(self, giver: Unit, effect: Effect, reached: Sequence[Unit], origin: Tile) -> None:
        occupied = [unit.at for unit in self.units.values() if unit.is_alive]
        tiles = effect.value if effect.type == "push" else -effect.value
        units, number = self.units.values(), self._match.round
        movers = {unit.at: costs_now(self.design, units, unit.id, number) for unit in reached}
        ends = landings(self._board, movers, occupied, origin, tiles)
        for unit in reached:
            end = ends[unit.at]
            moved = unit._with(at=end, is_hidden=unit.is_hidden and end == unit.at)
            self._record(moved, Impact(unit, effect.type, effect.value, giver.id, to=end))

    def _terrain_defense(self, unit: Unit) -> int:
        return self._board.terrain(unit.at).defense

    def _record(self, unit: Unit, impact: Impact) -> None:
        self.units[unit.id] = unit
        self._credit(impact)

    def _credit(self, impact: Impact) -> None:
        """Only harm to enemies and help to friends count for a unit."""
        self.events.append(impact)
        giver = self.units[impact.by]
        if impact.is_damage and giver.team != impact.unit.team:
            dealt = giver.damage_dealt + min(impact.amount, impact.unit.health)
            giver = giver._with(damage_dealt=dealt, kills=giver.kills + impact.defeats)
        elif impact.is_healing and giver.team == impact.unit.team:
            giver = giver._with(healing=giver.healing + impact.amount)
        self.units[giver.id] = giver


def _on_side(area: Iterable[Unit], giver: Unit, effect: Effect) -> list[Unit]:
    return [
        unit
        for unit in area
        if effect.side == "all" or (unit.team == giver.team) == (effect.side == "friends")
    ]
