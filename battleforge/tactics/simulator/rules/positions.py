"""What a position consists of, for a search that goes back to one, or meets it many times."""

import numpy as np

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled
from battleforge.formulas.machine.memo import mixed
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import Array, Design, State
from battleforge.tactics.simulator.rules.queries import everyone
from battleforge.tactics.simulator.rules.turns import is_acting, is_one_unit_a_turn


def position_memory(state: State) -> tuple[Array, ...]:
    """Flat views of all that an action can change."""
    places = state.occupant, state.living, state.occupied
    own_stats = state.machine.cells[: len(state.units)]
    parts = state.status, state.units, *places, state.readiness, state.lasting, own_stats
    return tuple(each.reshape(-1).view(np.int32) for each in parts)


@compiled
def position_key(design: Design, state: State) -> int:
    """A 64-bit hash of all that bears on the rest of a match, but for the dice to come."""
    status, is_by_unit = state.status[0], is_one_unit_a_turn(design)
    key = mixed(mixed(0, everyone(state)), status.round * 4 + status.active * 2 + status.first)
    for team in range(2):
        key = mixed(mixed(key, status.tally[team]), status.points[team])
    for position in range(len(state.order) * is_by_unit):
        key = mixed(key, state.order[position].unit)
    for index in each_bit(everyone(state)):
        unit = state.units[index]
        key = mixed(mixed(key, unit.tile * 2 + unit.is_hidden), unit.health * 8 + unit.facing)
        # How a unit spent a turn that is over matters only if a formula can ask.
        has_turn = unit.actions_left > 0 and (is_by_unit or is_acting(state, unit))
        spent = unit.has_attacked | unit.has_used_ability << 1 | unit.has_moved << 2
        spent |= unit.has_run << 3 | unit.has_charged << 4 | unit.actions_left << 5
        is_read = has_turn or design.own.has_scripts
        key = mixed(mixed(key, spent * is_read), unit.bonus * (is_read or is_by_unit))
        for slot in range(unit.first_ability, unit.end_ability):
            key = mixed(mixed(key, state.readiness[slot].wait), state.readiness[slot].charges)
        for position in range(unit.lasting):
            entry = state.lasting[index, position]
            for number in (entry.source, entry.by, entry.value, entry.turns):
                key = mixed(key, number)
        if design.own.has_scripts:
            for number in (unit.base_attack, unit.base_defense, unit.base_speed):
                key = mixed(key, number)
            for column in range(codes.FIRST_OWN_STAT, state.machine.end_set):
                key = mixed(key, state.machine.cells[index, column])
        key = mixed(key, unit.lasting)
    return mixed(key, status.turn_of)
