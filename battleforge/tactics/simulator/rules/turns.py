"""Whose units may act, and what happens as the turn passes."""

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import inlined
from battleforge.tactics.rules.arithmetic import ACTIONS_PER_TURN
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import Design, Record, State
from battleforge.tactics.simulator.rules import goals
from battleforge.tactics.simulator.rules.effects import tick
from battleforge.tactics.simulator.rules.queries import everyone
from battleforge.tactics.simulator.rules.scripts import run_triggers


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
def is_turn_of(state: State, team: int) -> bool:
    return not goals.is_over(state) and acting_team(state) == team


@inlined
def may_act(state: State, unit: Record) -> bool:
    return bool(is_acting(state, unit) & (unit.health > 0) & (unit.actions_left > 0))


@inlined
def able_units(state: State) -> int:
    """A bit for each unit that may act now."""
    able = 0
    for index in each_bit(state.living[acting_team(state)]):
        able |= may_act(state, state.units[index]) << index
    return able


@inlined
def will_be_ready(state: State, unit: Record, slot: int) -> bool:
    """Whether an ability can be used when its unit next acts."""
    readiness = state.readiness[slot]
    return bool(readiness.wait <= (not is_acting(state, unit)) and readiness.charges != 0)


@inlined
def end_turn(design: Design, state: State) -> None:
    status = state.status[0]
    completes_round, next_team = status.active != status.first, 1 - status.active
    _run_triggers(design, state, codes.ON_TURN_END)
    if completes_round and not goals.is_over(state):
        goals.score_round(design, state)
    if goals.is_over(state):
        return
    for index in each_bit(everyone(state)):
        if state.units[index].lasting > 0:
            tick(state, index, next_team)
    goals.check_defeats(design, state)
    if goals.is_over(state):
        return
    status.round += completes_round
    status.active = next_team
    for index in each_bit(state.living[next_team]):
        unit = state.units[index]
        unit.actions_left = ACTIONS_PER_TURN
        unit.bonus = unit.has_attacked = unit.has_used_ability = 0
        unit.has_moved = unit.has_run = unit.has_charged = 0
        for slot in range(unit.first_ability, unit.end_ability):
            state.readiness[slot].wait -= state.readiness[slot].wait > 0
    begin_turn(design, state)
    if goals.is_over(state):
        status.round, status.active = status.round - completes_round, 1 - next_team


@inlined
def begin_turn(design: Design, state: State) -> None:
    """Once the active team has its actions."""
    _run_triggers(design, state, codes.ON_TURN_START)


@inlined
def _run_triggers(design: Design, state: State, moment: int) -> None:
    if design.own.moments:
        run_triggers(design, state, moment, state.living[acting_team(state)], 0)
        goals.check_defeats(design, state)
