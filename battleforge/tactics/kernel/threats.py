"""The damage that `greedy` expects one unit to be able to do to another."""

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


@inlined
def close_threat(
    arena: Arena,
    mind: Mind,
    other: int,
    enemy: Record,
    start: int,
    stride: int,
    unit: Record,
    tile: int,
) -> int:
    """The most that an enemy on `start` could do in a turn to a unit on `tile`, shots aside."""
    shelter, gap = arena.tiles[tile].defense, distance(arena, start, tile)
    can_hit = arena.travel[enemy.gait, tile, start] <= stride
    hit = can_hit * (damage(melee_power(enemy), unit.defense, shelter) + enemy.melee_sting)
    blast = blast_damage(mind.blasts[other, max(0, gap - stride)], unit.defense, shelter)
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
def threat(arena: Arena, state: State, mind: Mind, other: int, unit: Record, tile: int) -> float:
    """The most that an enemy could do, from where it stands, to a unit on this tile."""
    enemy, view = state.units[other], mind.views[other]
    most = float(close_threat(arena, mind, other, enemy, enemy.tile, enemy.speed, unit, tile))
    if view.dashes:
        charge = close_threat(arena, mind, other, enemy, enemy.tile, DASH * enemy.speed, unit, tile)
        most = max(most, mind.turn[0].charge * charge)
    return max(most, shot_threat(arena, enemy, enemy.tile, unit, tile)) if view.shoots else most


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
    """Like `threat`, were the enemy on another tile or of another speed."""
    enemy, unit = state.units[other], state.units[index]
    most = float(close_threat(arena, mind, other, enemy, start, speed, unit, tile))
    if arena.is_skirmish:
        charge = close_threat(arena, mind, other, enemy, start, DASH * speed, unit, tile)
        shot = shot_threat(arena, enemy, start, unit, tile)
        most = max(most, mind.turn[0].charge * charge, shot)
    return most
