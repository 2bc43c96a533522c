"""What each action does to a state."""

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.tile_sets import store_set
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NEIGHBOURS, NONE, Design, State
from battleforge.tactics.simulator.encoding.packing import unpack
from battleforge.tactics.simulator.rules import goals, turns
from battleforge.tactics.simulator.rules.combat import exchange, roll_needed, weapon_used
from battleforge.tactics.simulator.rules.dice import roll
from battleforge.tactics.simulator.rules.effects import apply_effects, hurt
from battleforge.tactics.simulator.rules.movement import distance, relocate, tiles_of
from battleforge.tactics.simulator.rules.queries import everyone
from battleforge.tactics.simulator.rules.skirmish import enemy_beside, facing_towards


@compiled
def copy_state(state: State, original: State) -> None:
    state.status[0] = original.status[0]
    for index in range(len(state.units)):
        state.units[index] = original.units[index]
        for position in range(original.units[index].lasting):
            state.lasting[index, position] = original.lasting[index, position]
    for tile in range(len(state.occupant)):
        state.occupant[tile] = original.occupant[tile]
    for team in range(2):
        state.living[team] = original.living[team]
        store_set(state.occupied[team], tiles_of(original, team))
    for slot in range(len(state.readiness)):
        state.readiness[slot] = original.readiness[slot]


@compiled
def apply(design: Design, state: State, action: int) -> None:
    """Carry out a legal action, in place."""
    state.status[0].actions += 1
    kind, index, detail, tile = unpack(action)
    if kind == codes.END:
        turns.end_turn(design, state)
        return
    unit = state.units[index]
    unit.actions_left -= 1
    if kind == codes.FACE:
        unit.facing = detail
        return
    unit.is_hidden = kind == codes.HIDE
    if kind in (codes.MOVE, codes.RUN, codes.CHARGE):
        _travel(design, state, kind, index, detail, tile)
    elif kind in (codes.ATTACK, codes.SHOOT):
        _hit(design, state, index, detail if kind == codes.SHOOT else NONE, state.occupant[tile])
    elif kind == codes.USE:
        _use(design, state, index, detail, tile)


@inlined
def _travel(design: Design, state: State, kind: int, index: int, charged: int, tile: int) -> None:
    unit = state.units[index]
    if design.is_skirmish:
        if kind == codes.CHARGE:
            unit.facing = facing_towards(design, tile, state.units[charged].tile)
        else:
            unit.facing = facing_towards(design, unit.tile, tile)
        unit.has_run = kind == codes.RUN
        unit.has_charged = kind == codes.CHARGE
        for side in range(NEIGHBOURS):
            other = enemy_beside(design, state, unit, tile, side)
            if other != NONE:
                state.units[other].is_hidden = 0
    unit.has_moved = kind == codes.MOVE
    relocate(state, index, tile)


@inlined
def _hit(design: Design, state: State, index: int, missile: int, other: int) -> None:
    unit, target = state.units[index], state.units[other]
    unit.has_attacked = 1
    if missile != NONE:
        weapon, gap = design.weapons[missile], distance(design, unit.tile, target.tile)
        needed = roll_needed(design, weapon, gap, target.tile, unit.has_moved != 0)
        if roll(state.status[0]) < needed:
            return
    elif design.is_skirmish:
        unit.facing = facing_towards(design, unit.tile, target.tile)
    hit = exchange(design, unit, missile, unit.tile, target, target.tile, unit.bonus)
    hurt(state, unit, other, hit.dealt)
    if hit.taken > 0:
        hurt(state, target, index, hit.taken)
    slot, both = weapon_used(unit, missile), 1 << index | 1 << other
    if slot != NONE:
        apply_effects(design, state, index, design.weapons[slot], both, target.tile, unit.tile)
    goals.check_defeats(design, state)


@inlined
def _use(design: Design, state: State, index: int, slot: int, tile: int) -> None:
    unit, ability, readiness = state.units[index], design.abilities[slot], state.readiness[slot]
    unit.has_used_ability = 1
    readiness.wait = ability.cooldown + (ability.cooldown > 0)
    readiness.charges -= readiness.charges > 0
    area = 0
    for other in each_bit(everyone(state)):
        area |= int(distance(design, state.units[other].tile, tile) <= ability.radius) << other
    origin = tile if ability.shoves_from_centre else unit.tile
    apply_effects(design, state, index, ability, area, tile, origin)
    goals.check_defeats(design, state)
