"""What each action does to a state."""

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.tile_sets import store_set
from battleforge.tactics.simulator.dice import roll
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NEIGHBOURS, NONE, Design, State
from battleforge.tactics.simulator.encoding.packing import unpack
from battleforge.tactics.simulator.rules import goals, turns
from battleforge.tactics.simulator.rules.combat import hit_damage, roll_needed, weapon_used
from battleforge.tactics.simulator.rules.effects import apply_effects
from battleforge.tactics.simulator.rules.exchange import play_exchange, play_free_strikes
from battleforge.tactics.simulator.rules.health import hurt
from battleforge.tactics.simulator.rules.movement import distance, relocate, tiles_of
from battleforge.tactics.simulator.rules.queries import everyone
from battleforge.tactics.simulator.rules.scripts import run_triggers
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
    for position in range(len(state.order)):
        state.order[position] = original.order[position]
    for slot in range(len(state.readiness)):
        state.readiness[slot] = original.readiness[slot]
    for column in range(codes.FIRST_OWN_STAT, state.machine.end_set):
        for index in range(len(state.units)):
            state.machine.cells[index, column] = original.machine.cells[index, column]


@compiled
def apply(design: Design, state: State, action: int) -> None:
    """Carry out a legal action, in place."""
    state.status[0].actions += 1
    kind, index, detail, tile = unpack(action)
    if kind == codes.END:
        turns.end_turn(design, state)
        return
    unit = state.units[index]
    turns.spend_action(design, state, index, kind)
    if kind == codes.FACE:
        unit.facing = detail
        return
    unit.is_hidden = kind == codes.HIDE
    if kind in (codes.MOVE, codes.RUN, codes.CHARGE):
        if design.own.has_free_strikes:
            play_free_strikes(design, state, index, tile)
        if unit.health > 0:
            _travel(design, state, kind, index, detail, tile)
        if design.own.has_scripts or goals.has_goals(design):
            run_triggers(design, state, codes.ON_MOVE, 1 << index, 0)
            goals.judge(design, state)
    elif kind in (codes.ATTACK, codes.SHOOT, codes.USE):
        _strike(design, state, kind, index, detail, tile)


@inlined
def _strike(design: Design, state: State, kind: int, index: int, slot: int, tile: int) -> None:
    unit, other = state.units[index], index if kind == codes.USE else state.occupant[tile]
    enemies, kills, its_kills = state.living[1 - unit.team], unit.kills, state.units[other].kills
    if kind == codes.USE:
        _use(design, state, index, slot, tile)
    elif design.own.has_combat:
        unit.has_attacked = 1
        play_exchange(design, state, index, slot, other)
    else:
        _hit(design, state, index, slot if kind == codes.SHOOT else NONE, other)
    if unit.kills > kills:
        run_triggers(design, state, codes.ON_KILL, 1 << index, enemies & ~everyone(state))
    elif state.units[other].kills > its_kills:
        run_triggers(design, state, codes.ON_KILL, 1 << other, 1 << index)
    goals.judge(design, state)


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
    if design.has_weapons and missile != NONE:
        weapon, gap = design.weapons[missile], distance(design, unit.tile, target.tile)
        needed = roll_needed(design, weapon, gap, target.tile, unit.has_moved != 0)
        if roll(state.status[0]) < needed:
            return
    elif design.is_skirmish:
        unit.facing = facing_towards(design, unit.tile, target.tile)
    land_hit(design, state, index, missile, other)


@inlined
def land_hit(design: Design, state: State, index: int, missile: int, other: int) -> None:
    unit, target = state.units[index], state.units[other]
    hurt(state, unit, other, hit_damage(design, unit, missile, target, target.tile, unit.bonus))
    slot, both = weapon_used(unit, missile), 1 << index | 1 << other
    if design.has_weapons and slot != NONE:
        apply_effects(design, state, index, design.weapons[slot], both, target.tile, unit.tile)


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
