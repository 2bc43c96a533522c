"""The rules over arrays. Property tests hold them equal to `tactics.rules`."""

from battleforge.tactics import formulas
from battleforge.tactics.kernel.jit import compiled, inlined
from battleforge.tactics.kernel.layout import (
    ALLY,
    ATTACK,
    DEAL_DAMAGE,
    ELIMINATED,
    END,
    MOVE,
    NONE,
    OBJECTIVE,
    RESTORE_HEALTH,
    ROUND_LIMIT,
    SELF,
    TILE,
    USE,
    Arena,
    Array,
    Record,
    State,
    Walk,
)
from battleforge.tactics.kernel.movement import diamond_row, diamond_rows, distance, forget, spread

ACTIONS_PER_TURN = formulas.ACTIONS_PER_TURN
damage = inlined(formulas.damage)
restored = inlined(formulas.restored)


def pack_action(kind: int, unit: int, ability: int, tile: int) -> int:
    """An action as one number. An attack names its target's tile."""
    return kind | unit << 2 | ability << 8 | tile << 20


def unpack_action(action: int) -> tuple[int, int, int, int]:
    return action & 0x3, action >> 2 & 0x3F, action >> 8 & 0xFFF, action >> 20


pack, unpack = inlined(pack_action), inlined(unpack_action)


@inlined
def members(arena: Arena, team: int) -> range:
    return range(arena.team_start[team], arena.team_start[team + 1])


@inlined
def reached_team(ability: Record, caster: Record) -> int:
    return int(1 - caster.team if ability.effect == DEAL_DAMAGE else caster.team)


@inlined
def damage_to(arena: Arena, unit: Record, power: int) -> int:
    return damage(power, unit.defense, arena.tiles[unit.tile].defense)


@inlined
def suits_target(state: State, caster: Record, ability: Record, tile: int) -> bool:
    if ability.target == TILE:
        return True
    if ability.target == SELF:
        return bool(tile == caster.tile)
    occupant = state.occupant[tile]
    if occupant == NONE:
        return False
    return bool((state.units[occupant].team == caster.team) == (ability.target == ALLY))


@compiled
def legal_actions(arena: Arena, state: State, walk: Walk, found: Array, actions: Array) -> int:
    """Fill `actions` in the order that the Python rules give; return how many there are."""
    status, count = state.status[0], 0
    if status.reason != NONE:
        return 0
    for index in members(arena, status.active):
        unit = state.units[index]
        if unit.health == 0 or unit.actions_left == 0:
            continue
        found[0] = unit.tile
        starts = len(found[:1])  # a literal 1 would make numba compile `spread` a second time
        reached = spread(arena, state.occupant, walk, found, starts, unit.speed)
        for y in diamond_rows(arena, unit.tile, unit.speed):
            for tile in diamond_row(arena, unit.tile, unit.speed, y):
                if walk.marks[tile].speed_left != NONE and tile != unit.tile:
                    actions[count] = pack(MOVE, index, 0, tile)
                    count += 1
        forget(walk, found, reached)
        if not unit.has_attacked:
            for other in members(arena, 1 - unit.team):
                enemy = state.units[other]
                if enemy.health > 0 and distance(arena, unit.tile, enemy.tile) == 1:
                    actions[count] = pack(ATTACK, index, 0, enemy.tile)
                    count += 1
        if not unit.has_used_ability:
            for slot in range(unit.first_ability, unit.end_ability):
                ability = arena.abilities[slot]
                for y in diamond_rows(arena, unit.tile, ability.range):
                    for tile in diamond_row(arena, unit.tile, ability.range, y):
                        if suits_target(state, unit, ability, tile):
                            actions[count] = pack(USE, index, slot, tile)
                            count += 1
    actions[count] = END
    return count + 1


@compiled
def apply(arena: Arena, state: State, action: int) -> None:
    """Carry out a legal action, in place."""
    state.status[0].actions += 1
    kind, index, slot, tile = unpack(action)
    if kind == END:
        _end_turn(arena, state)
        return
    unit = state.units[index]
    unit.actions_left -= 1
    if kind == MOVE:
        state.occupant[unit.tile], state.occupant[tile] = NONE, index
        unit.tile = tile
    elif kind == ATTACK:
        unit.has_attacked = 1
        _hurt(arena, state, unit, state.units[state.occupant[tile]], unit.attack + unit.bonus)
    else:
        unit.has_used_ability = 1
        _use(arena, state, unit, arena.abilities[slot], tile)


@inlined
def _use(arena: Arena, state: State, caster: Record, ability: Record, tile: int) -> None:
    for index in members(arena, reached_team(ability, caster)):
        unit = state.units[index]
        if unit.health == 0 or distance(arena, unit.tile, tile) > ability.radius:
            continue
        if ability.effect == DEAL_DAMAGE:
            _hurt(arena, state, caster, unit, ability.value)
        elif ability.effect == RESTORE_HEALTH:
            amount = restored(ability.value, unit.health, unit.max_health)
            unit.health += amount
            caster.healing += amount
        else:
            unit.bonus = ability.value


@inlined
def _hurt(arena: Arena, state: State, attacker: Record, target: Record, power: int) -> None:
    lost = min(damage_to(arena, target, power), target.health)
    target.health -= lost
    target.damage_taken += lost
    attacker.damage_dealt += lost
    if target.health > 0:
        return
    attacker.kills += 1
    state.occupant[target.tile] = NONE
    for index in members(arena, target.team):
        if state.units[index].health > 0:
            return
    state.status[0].winner, state.status[0].reason = attacker.team, ELIMINATED


@inlined
def _end_turn(arena: Arena, state: State) -> None:
    status = state.status[0]
    if status.active != status.first:
        if arena.objective != NONE and state.occupant[arena.objective] != NONE:
            holder = state.units[state.occupant[arena.objective]].team
            status.tally[holder] += 1
            if status.tally[holder] == arena.hold_rounds:
                status.winner, status.reason = holder, OBJECTIVE
                return
        if status.round == arena.max_rounds:
            status.reason = ROUND_LIMIT
            return
        status.round += 1
    status.active = 1 - status.active
    for index in members(arena, status.active):
        unit = state.units[index]
        if unit.health > 0:
            unit.actions_left = ACTIONS_PER_TURN
            unit.bonus = unit.has_attacked = unit.has_used_ability = 0
