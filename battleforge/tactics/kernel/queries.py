"""Small questions about a state, which the rules and the bots both ask."""

from battleforge.tactics import formulas
from battleforge.tactics.kernel.jit import inlined
from battleforge.tactics.kernel.layout import (
    ALL,
    ALLY,
    ENEMIES,
    FRIENDS,
    NONE,
    SELF,
    TILE,
    Arena,
    Record,
    State,
)

damage = inlined(formulas.damage)
restored = inlined(formulas.restored)
changed_stat = inlined(formulas.changed_stat)
heading = inlined(formulas.heading)


@inlined
def members(arena: Arena, team: int) -> range:
    return range(arena.team_start[team], arena.team_start[team + 1])


@inlined
def can_act(unit: Record) -> bool:
    return bool(unit.health > 0 and unit.actions_left > 0)


@inlined
def is_rushed(unit: Record) -> bool:
    return bool(unit.has_run or unit.has_charged)


@inlined
def can_attack(unit: Record) -> bool:
    return not (unit.has_attacked or unit.has_run)


@inlined
def is_ready(state: State, slot: int) -> bool:
    return bool(state.readiness[slot].wait == 0 and state.readiness[slot].charges != 0)


@inlined
def melee_power(unit: Record) -> int:
    """Without this turn's bonus."""
    return int(unit.attack + unit.melee_bonus)


@inlined
def damage_to(arena: Arena, unit: Record, power: int) -> int:
    return damage(power, unit.defense, arena.tiles[unit.tile].defense)


@inlined
def suits_target(state: State, caster: Record, ability: Record, tile: int) -> bool:
    if ability.target == TILE:
        return True
    if ability.target == SELF:
        return bool(tile == caster.tile)
    if state.occupant[tile] == NONE:
        return False
    occupant = state.units[state.occupant[tile]]
    if ability.target == ALLY:
        return bool(occupant.team == caster.team)
    return bool(occupant.team != caster.team and not occupant.is_hidden)


@inlined
def can_aim(arena: Arena, ability: Record, start: int, tile: int) -> bool:
    return bool(not ability.needs_sight or arena.sight[start, tile])


@inlined
def spreads_to(effect: Record, is_friend: bool) -> bool:
    """Whether an effect falls on a unit in its area."""
    return bool(effect.side == ALL or effect.side == (FRIENDS if is_friend else ENEMIES))
