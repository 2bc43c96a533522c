"""Whose units may act, and what happens as the turn passes."""

from battleforge.compiler.bits import bit_count, each_bit, lowest_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.lanes import where
from battleforge.compiler.splitmix import output
from battleforge.tactics.rules.arithmetic import ACTIONS_PER_TURN
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE, Design, Record, State
from battleforge.tactics.simulator.rules import goals, scripts
from battleforge.tactics.simulator.rules.effects import tick
from battleforge.tactics.simulator.rules.queries import everyone


def longest_turn(units: int) -> int:
    """In actions, with the one that ends it. The simulator's buffers are sized from this."""
    return units * ACTIONS_PER_TURN + 1


@inlined
def acting_team(state: State) -> int:
    return int(state.status[0].active)


@inlined
def is_acting(state: State, unit: Record) -> bool:
    """Whether it is the turn of this unit's team."""
    return bool(unit.team == acting_team(state))


@inlined
def is_one_unit_a_turn(design: Design) -> bool:
    return design.turn_order != codes.SIDES


@inlined
def turns_for_a_team(design: Design, state: State) -> int:
    """About how many a team has in a round."""
    return (bit_count(everyone(state)) + 1) // 2 if is_one_unit_a_turn(design) else 1


@inlined
def may_act(state: State, unit: Record) -> bool:
    """Whether it is of the acting team, and has actions for this round."""
    return bool(is_acting(state, unit) & (unit.health > 0) & (unit.actions_left > 0))


@inlined
def able_units(state: State) -> int:
    """A bit for each unit that may act now."""
    able, owner = 0, state.status[0].turn_of
    for index in each_bit(state.living[acting_team(state)]):
        able |= may_act(state, state.units[index]) << index
    return able if owner == NONE else int(able & 1 << owner)


@inlined
def units_in_turn(design: Design, state: State) -> int:
    """A bit for each unit whose turn an `end` would end now."""
    status = state.status[0]
    if not is_one_unit_a_turn(design):
        return int(design.members[status.active])
    return int(1 << (lowest_bit(able_units(state)) if status.turn_of == NONE else status.turn_of))


@inlined
def will_be_ready(state: State, unit: Record, slot: int) -> bool:
    """Whether an ability can be used when its unit next acts."""
    readiness = state.readiness[slot]
    return bool(readiness.wait <= (not is_acting(state, unit)) and readiness.charges != 0)


@inlined
def spend_action(design: Design, state: State, index: int, kind: int) -> None:
    unit, status = state.units[index], state.status[0]
    is_last = (unit.turn_actions == codes.MOVE_THEN_ACT) & (kind != codes.MOVE)
    unit.actions_left = where(is_last, 0, unit.actions_left - 1)
    if design.turn_order == codes.ALTERNATE:
        status.turn_of = index


@compiled
def begin_match(design: Design, state: State) -> None:
    """From the deployed units, which all have their actions."""
    if design.turn_order == codes.INITIATIVE:
        _roll_initiative(design, state)
        _next_in_order(design, state, 0)
    elif design.turn_order == codes.ALTERNATE:
        _run_triggers(design, state, codes.ON_TURN_START, everyone(state))
    else:
        _run_triggers(design, state, codes.ON_TURN_START, state.living[acting_team(state)])


@inlined
def _roll_initiative(design: Design, state: State) -> None:
    status, ranks = state.status[0], state.order
    scripts.load_units(design, state, everyone(state))
    for index in range(len(ranks)):
        scripts.set_roles(state, index, index)
        ranks[index].initiative = scripts.rolled_value(design, state, codes.INITIATIVE_ROLL)
    for index in range(len(ranks)):
        ranks[index].lot = output(status.seed, status.dice_rolled + index)
    status.dice_rolled += len(ranks)
    for index in range(len(ranks)):
        own, position = (ranks[index].initiative, ranks[index].lot), 0
        for rank in ranks:
            position += (rank.initiative, rank.lot) > own
        ranks[position].unit = index
    for unit in state.units:
        unit.actions_left = 0
    status.first = status.active = state.units[ranks[0].unit].team


@inlined
def end_turn(design: Design, state: State) -> None:
    status, ending = state.status[0], units_in_turn(design, state)
    before = status.active, status.round, status.turn_of
    _run_triggers(design, state, codes.ON_TURN_END, ending)
    if goals.is_over(state):
        return
    if is_one_unit_a_turn(design):
        _next_unit(design, state, lowest_bit(ending))
    else:
        if status.active != status.first:
            _next_round(design, state)
        _give_actions(design, state, design.members[1 - status.active])
        status.active = 1 - status.active
    if goals.is_over(state):
        status.active, status.round, status.turn_of = before


@compiled
def _next_unit(design: Design, state: State, index: int) -> None:
    status, waiting = state.status[0], 0
    state.units[index].actions_left = state.units[index].bonus = 0
    if design.turn_order == codes.INITIATIVE:
        position = 0
        while state.order[position].unit != index:
            position += 1
        _next_in_order(design, state, position + 1)
        return
    status.turn_of = NONE
    for other in each_bit(everyone(state)):
        waiting |= (state.units[other].actions_left > 0) << other
    if waiting & design.members[1 - status.active]:
        status.active = 1 - status.active
    elif not waiting:
        _next_round(design, state)
        _give_actions(design, state, design.members[0] | design.members[1])
        status.active = status.first


@compiled
def _next_in_order(design: Design, state: State, position: int) -> None:
    """The fallen keep their places, since what they gave still counts down there."""
    while not goals.is_over(state):
        if position == len(state.order):
            _next_round(design, state)
            position = 0
        index, position = state.order[position].unit, position + 1
        _give_actions(design, state, 1 << index)
        if not goals.is_over(state) and state.units[index].health > 0:
            state.status[0].active, state.status[0].turn_of = state.units[index].team, index
            return


@compiled
def _next_round(design: Design, state: State) -> None:
    goals.score_round(design, state)
    state.status[0].round += 1


@compiled
def _give_actions(design: Design, state: State, units: int) -> None:
    if goals.is_over(state):
        return
    for index in each_bit(everyone(state)):
        if design.has_lasting and state.units[index].lasting > 0:
            tick(state, index, units)
    goals.judge(design, state)
    if goals.is_over(state):
        return
    for index in each_bit(units & everyone(state)):
        unit = state.units[index]
        unit.actions_left, unit.bonus = ACTIONS_PER_TURN, unit.bonus * is_one_unit_a_turn(design)
        unit.has_attacked = unit.has_used_ability = 0
        unit.has_moved = unit.has_run = unit.has_charged = 0
        for slot in range(unit.first_ability, unit.end_ability):
            state.readiness[slot].wait -= state.readiness[slot].wait > 0
    _run_triggers(design, state, codes.ON_TURN_START, units)


@inlined
def _run_triggers(design: Design, state: State, moment: int, units: int) -> None:
    if design.own.moments:
        scripts.run_triggers(design, state, moment, units & everyone(state), 0)
        goals.judge(design, state)
