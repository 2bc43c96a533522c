"""The damage that `greedy` expects one unit to be able to do to another, on a tile or a block."""

from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.lanes import Lanes, Place, filled, where
from battleforge.tactics.rules import arithmetic
from battleforge.tactics.rules.arithmetic import DASH
from battleforge.tactics.simulator.bots.weights import SHOT_AFTER_A_MOVE, Mind
from battleforge.tactics.simulator.encoding.layout import NONE, SELF, Arena, Record, State
from battleforge.tactics.simulator.rules.queries import (
    damage,
    has_cover,
    is_clear,
    is_ready,
    melee_power,
    shelter_at,
)
from battleforge.tactics.simulator.rules.skirmish import roll_needed

hit_chance = inlined(arithmetic.hit_chance)


@inlined
def is_archer(unit: Record) -> bool:
    return bool(unit.end_missile > unit.first_missile)


@inlined
def stride_at(arena: Arena, speed: int) -> int:
    """How far a unit can go and still strike, if nobody engages it."""
    return speed * DASH if arena.is_skirmish else speed


@inlined
def chance_to_hit(arena: Arena, weapon: Record, gap: Lanes, goal: Place, has_moved: Lanes) -> Lanes:
    """Sight aside."""
    needed = roll_needed(weapon.to_hit, has_moved, gap, weapon.range, has_cover(arena, goal))
    return where(gap <= weapon.range, hit_chance(needed), 0.0)


@inlined
def note_blasts(arena: Arena, state: State, mind: Mind, index: int) -> None:
    """List the unit's damaging abilities that will be ready."""
    unit, view = state.units[index], mind.views[index]
    view.blasts = 0
    for slot in range(unit.first_ability, unit.end_ability):
        ability, readiness = arena.abilities[slot], state.readiness[slot]
        is_nearly_ready = readiness.wait == 1 and readiness.charges != 0
        will_be_ready = is_ready(state, slot) or (
            is_nearly_ready and unit.team != state.status[0].active
        )
        if will_be_ready and ability.power + ability.sting > NONE:
            blast = mind.blasts[index, view.blasts]
            blast.carry = ability.radius + (0 if ability.target == SELF else ability.range)
            blast.power, blast.sting = ability.power, ability.sting
            view.blasts += 1


@inlined
def blast_damage(blast: Record, defense: int, shelter: Lanes) -> Lanes:
    return where(blast.power != NONE, damage(blast.power, defense, shelter), 0) + blast.sting


@inlined
def close_threat(
    arena: Arena,
    state: State,
    mind: Mind,
    other: int,
    start: int,
    stride: int,
    index: int,
    at: Place,
) -> Lanes:
    """The most that an enemy could do to a unit there, after going `stride`, and shots aside."""
    enemy, defense = state.units[other], state.units[index].defense
    shelter, gap = shelter_at(arena, at), arena.distances[start][at]
    blow = damage(melee_power(enemy), defense, shelter) + enemy.melee_sting
    hit, most = where(arena.lunge[enemy.gait, start][at] <= stride, blow, 0.0), filled(at, 0)
    for position in range(mind.views[other].blasts):
        blast = mind.blasts[other, position]
        wound = blast_damage(blast, defense, shelter)
        most = max(most, where(gap <= stride + blast.carry, wound, 0.0))
    return where(gap == 1, hit + most, max(hit, most))


@inlined
def shot_threat(arena: Arena, archer: Record, start: int, unit: Record, at: Place) -> Lanes:
    """The damage to expect from its best shot: a turn and a shot, or perhaps a move and a shot."""
    gap, best = arena.distances[start][at], filled(at, 0)
    for slot in range(archer.first_missile, archer.end_missile):
        weapon = arena.weapons[slot]
        # After a move, and at long range.
        later = SHOT_AFTER_A_MOVE * hit_chance(weapon.to_hit + 2 + has_cover(arena, at))
        chance = where(
            (gap <= weapon.range) & is_clear(arena, start, at),
            chance_to_hit(arena, weapon, gap, at, gap == 1),
            where(gap <= weapon.range + archer.speed, later, 0.0),
        )
        power = weapon.strength + archer.attack_change
        best = max(
            best, chance * (damage(power, unit.defense, shelter_at(arena, at)) + weapon.sting)
        )
    return best


@inlined
def threat(arena: Arena, state: State, mind: Mind, other: int, index: int, at: Place) -> Lanes:
    """The most that an enemy could do in its next turn to a unit there."""
    enemy = state.units[other]
    if mind.views[other].is_loose:
        return threat_from(arena, state, mind, other, enemy.tile, enemy.speed, index, at)
    return close_threat(arena, state, mind, other, enemy.tile, enemy.speed, index, at)


@compiled
def threat_from(
    arena: Arena,
    state: State,
    mind: Mind,
    other: int,
    start: int,
    speed: int,
    index: int,
    at: Place,
) -> Lanes:
    """Like `threat`, were the enemy unengaged, on another tile or of another speed."""
    most = close_threat(arena, state, mind, other, start, speed, index, at)
    if arena.is_skirmish:
        charge = close_threat(arena, state, mind, other, start, DASH * speed, index, at)
        shot = shot_threat(arena, state.units[other], start, state.units[index], at)
        most = max(max(most, mind.turn[0].charge * charge), shot)
    return most
