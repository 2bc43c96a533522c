"""What an attack, a hit or an ability does to every unit. Previews and the rules both use it."""

from collections.abc import Iterable, Sequence

from battleforge.tactics.grid.board import Tile, distance
from battleforge.tactics.grid.shoving import landings
from battleforge.tactics.model.effects import SHOVES, Effect
from battleforge.tactics.rules.actions import Attack, Shoot, Strike
from battleforge.tactics.rules.effects import Impact, apply_effect, apply_hit, as_turn_starts
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.units import EffectSource, Unit


class Resolution:
    """The units of a match as effects fall on them one by one, and an account of each."""

    def __init__(self, match: Match) -> None:
        self._board = match.design.board
        self.units = {unit.id: unit for unit in match.units}
        self.impacts: list[Impact] = []

    def hit(self, attacker: Unit, target: Unit, power: int) -> None:
        self._record(*apply_hit(target, power, self._terrain_defense(target), attacker.id))

    def cast(
        self, giver: Unit, effect: Effect, source: EffectSource, area: Sequence[Unit], origin: Tile
    ) -> None:
        chosen = [giver] if effect.side == "self" else _on_side(area, giver, effect)
        reached = [unit for each in chosen if (unit := self.units[each.id]).is_alive]
        if effect.type in SHOVES:
            self._shove(giver, effect, reached, origin)
            return
        for each in reached:
            unit = self.units[each.id]  # the giver's tallies change as this goes on
            self._record(*apply_effect(unit, effect, self._terrain_defense(unit), source, giver))

    def start_turn(self, team: str) -> None:
        for unit_id in [unit.id for unit in self.units.values() if unit.lasting]:
            self.units[unit_id], impacts = as_turn_starts(self.units[unit_id], team)
            for impact in impacts:
                self._credit(impact)

    def _shove(self, giver: Unit, effect: Effect, reached: Sequence[Unit], origin: Tile) -> None:
        occupied = [unit.at for unit in self.units.values() if unit.is_alive]
        tiles = effect.value if effect.type == "push" else -effect.value
        ends = landings(self._board, (unit.at for unit in reached), occupied, origin, tiles)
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
        self.impacts.append(impact)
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


def resolve(match: Match, action: Strike) -> Resolution:
    """For a legal action. A shot is taken to hit: this rolls no die."""
    catalog, actor, result = match.design.catalog, match.unit(action.unit), Resolution(match)
    if isinstance(action, Attack | Shoot):
        target = match.unit(action.target)
        name = action.weapon if isinstance(action, Shoot) else catalog.best_melee(actor.weapons)
        result.hit(actor, target, power_of(match, actor, name))
        if name is not None:
            area = [unit for unit in match.units if unit.id in (actor.id, target.id)]
            for position, effect in enumerate(catalog.weapons[name].effects):
                origin = target.at if effect.side == "self" else actor.at
                result.cast(actor, effect, EffectSource("weapons", name, position), area, origin)
        return result
    ability = catalog.abilities[action.ability]
    area = [unit for unit in match.units if distance(unit.at, action.at) <= ability.radius]
    for position, effect in enumerate(ability.all_effects):
        origin = action.at if ability.shoves_from_centre or effect.side == "self" else actor.at
        source = EffectSource("abilities", action.ability, position)
        result.cast(actor, effect, source, area, origin)
    return result


def impacts(match: Match, action: Strike) -> list[Impact]:
    return resolve(match, action).impacts


def power_of(match: Match, unit: Unit, weapon_id: str | None) -> int:
    """What a hit with this weapon, or with none, does before defense."""
    weapon = None if weapon_id is None else match.design.catalog.weapons[weapon_id]
    if weapon is not None and weapon.strength is not None:
        return weapon.strength + unit.total("change_attack") + unit.bonus
    return unit.attack + unit.bonus + ((weapon and weapon.attack_bonus) or 0)
