"""The damage that `greedy` expects one unit to be able to do to another."""

from typing import NamedTuple

from battleforge.tactics import formulas
from battleforge.tactics.formulas import DASH
from battleforge.tactics.kernel.jit import compiled, inlined
from battleforge.tactics.kernel.layout import NONE, SELF, Arena, Record, State
from battleforge.tactics.kernel.mind import SHOT_AFTER_A_MOVE, Mind
from battleforge.tactics.kernel.movement import distance
from battleforge.tactics.kernel.queries import damage, is_ready, melee_power
from battleforge.tactics.kernel.skirmish import roll_needed

hit_chance = inlined(formulas.hit_chance)


@inlined
def is_archer(unit: Record) -> bool:
    return bool(unit.end_missile > unit.first_missile)


@inlined
def stride_at(arena: Arena, speed: int) -> int:
    """How far a unit can go and still strike, if nobody engages it."""
    return speed * DASH if arena.is_skirmish else speed


@inlined
def chance_to_hit(arena: Arena, weapon: Record, start: int, goal: int, has_moved: bool) -> float:
    """Sight aside."""
    if distance(arena, start, goal) > weapon.range:
        return 0.0
    return hit_chance(roll_needed(arena, weapon, start, goal, has_moved))


@inlined
def note_blasts(arena: Arena, state: State, mind: Mind, index: int) -> None:
    """For each distance, the unit's most damaging ability that will be ready and carries so far."""
    unit, blasts = state.units[index], mind.blasts[index]
    for gap in range(len(blasts)):
        blasts[gap].power, blasts[gap].sting = NONE, 0
    for slot in range(unit.first_ability, unit.end_ability):
        ability, readiness = arena.abilities[slot], state.readiness[slot]
        is_nearly_ready = readiness.wait == 1 and readiness.charges != 0
        if is_ready(state, slot) or (is_nearly_ready and unit.team != state.status[0].active):
            carry = ability.radius + (0 if ability.target == SELF else ability.range)
            for gap in range(min(carry + 1, len(blasts))):
                if ability.power + ability.sting > blasts[gap].power + blasts[gap].sting:
                    blasts[gap].power, blasts[gap].sting = ability.power, ability.sting


@inlined
def blast_damage(blast: Record, defense: int, shelter: int) -> int:
    # Products, here and below, since the processor would often guess a branch wrong.
    return int((blast.power != NONE) * damage(blast.power, defense, shelter) + blast.sting)


class Pairing(NamedTuple):
    """An enemy and its victim. As plain numbers, these stay in registers through a loop."""

    enemy: int
    start: int
    speed: int
    gait: int
    power: int
    sting: int
    defense: int


@inlined
def pairing(state: State, other: int, start: int, speed: int, unit: Record) -> Pairing:
    enemy = state.units[other]
    return Pairing(
        other, start, speed, enemy.gait, melee_power(enemy), enemy.melee_sting, unit.defense
    )


@inlined
def close_threat(arena: Arena, mind: Mind, pair: Pairing, pace: int, tile: int) -> int:
    """The most that the enemy could do on this tile, at `pace` times its speed and shots aside."""
    shelter, gap = arena.tiles[tile].defense, distance(arena, pair.start, tile)
    stride = pace * pair.speed
    can_hit = arena.travel[pair.gait, tile, pair.start] <= stride
    hit = can_hit * (damage(pair.power, pair.defense, shelter) + pair.sting)
    blast = blast_damage(mind.blasts[pair.enemy, max(0, gap - stride)], pair.defense, shelter)
    return int(hit + blast if gap == 1 else max(hit, blast))


@inlined
def shot_threat(arena: Arena, archer: Record, start: int, unit: Record, tile: int) -> float:
    """The damage to expect from its best shot: a turn and a shot, or perhaps a move and a shot."""
    gap, best = distance(arena, start, tile), 0.0
    for slot in range(archer.first_missile, archer.end_missile):
        weapon, chance = arena.weapons[slot], 0.0
        if gap <= weapon.range and arena.sight[start, tile]:
            chance = chance_to_hit(arena, weapon, start, tile, gap == 1)
        elif gap <= weapon.range + archer.speed:
            needed = weapon.to_hit + 2 + arena.tiles[tile].cover  # moved, and at long range
            chance = SHOT_AFTER_A_MOVE * hit_chance(needed)
        power = weapon.strength + archer.attack_change
        wound = damage(power, unit.defense, arena.tiles[tile].defense) + weapon.sting
        best = max(best, chance * wound)
    return best


@inlined
def threat(arena: Arena, state: State, mind: Mind, other: int, index: int, tile: int) -> float:
    """The most that an enemy could do in its next turn to a unit on this tile."""
    enemy = state.units[other]
    if mind.views[other].is_loose:
        return threat_from(arena, state, mind, other, enemy.tile, enemy.speed, index, tile)
    pair = pairing(state, other, enemy.tile, enemy.speed, state.units[index])
    return float(close_threat(arena, mind, pair, 1, tile))


@compiled
def threat_from(
    arena: Arena,
    state: State,
    mind: Mind,
    other: int,
    start: int,
    speed: int,
    index: int,
    tile: int,
) -> float:
    """Like `threat`, were the enemy unengaged, on another tile or of another speed."""
    pair = pairing(state, other, start, speed, state.units[index])
    most = float(close_threat(arena, mind, pair, 1, tile))
    if arena.is_skirmish:
        charge = mind.turn[0].charge * close_threat(arena, mind, pair, DASH, tile)
        most = max(
            most, charge, shot_threat(arena, state.units[other], start, state.units[index], tile)
        )
    return most
