"""A designer's own combat. Its twin has the same name. A slot is a weapon of one unit."""

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.tactics.model.limits import MAX_STRIKES
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE, Design, State
from battleforge.tactics.simulator.rules import scripts


@inlined
def slots_of(design: Design, index: int) -> range:
    return range(design.own.first_slots[index], design.own.first_slots[index + 1])


@inlined
def _take_roles(
    design: Design, state: State, index: int, slot: int, other: int, its_slot: int, began: bool
) -> None:
    scripts.set_roles(state, index, other)
    scripts.set_weapons(design, state.machine, slot, its_slot, began, False)


@inlined
def reaches(design: Design, state: State, index: int, slot: int, other: int) -> bool:
    """For units that are loaded."""
    _take_roles(design, state, index, slot, other, slot, True)
    return scripts.value_of(design, state, codes.REACH) != 0


@inlined
def _counter_slot(design: Design, state: State, index: int, slot: int, other: int) -> int:
    for its_slot in slots_of(design, other):
        _take_roles(design, state, other, its_slot, index, slot, False)
        if scripts.value_of(design, state, codes.COUNTER) and scripts.value_of(
            design, state, codes.REACH
        ):
            return its_slot
    return NONE


@compiled
def _terms(design: Design, state: State) -> tuple[int, int, int]:
    """The strikes, priority and burst of the unit whose roles are set."""
    strikes = min(MAX_STRIKES, max(0, scripts.rolled_value(design, state, codes.STRIKES)))
    priority = scripts.value_of(design, state, codes.PRIORITY)
    return strikes, priority, max(1, scripts.value_of(design, state, codes.BURST))


@compiled
def play_exchange(design: Design, state: State, index: int, slot: int, other: int) -> None:
    scripts.load_scene(design, state, 1 << index | 1 << other)
    counter = _counter_slot(design, state, index, slot, other)
    its_slot = design.own.first_slots[other] if counter == NONE else counter
    _take_roles(design, state, index, slot, other, its_slot, True)
    left, priority, burst = _terms(design, state)
    its_left, its_priority, its_burst, began = 0, priority, 1, True
    if counter != NONE:
        _take_roles(design, state, other, its_slot, index, slot, False)
        its_left, its_priority, its_burst = _terms(design, state)
    is_passed_over = its_priority > priority
    while left + its_left > 0:
        scripts.set_weapons(design, state.machine, slot, its_slot, began, False)
        for _ in range(0 if is_passed_over else min(burst, left)):
            scripts.run_script(design, state, codes.STRIKE, index, other)
            if state.units[index].health == 0 or state.units[other].health == 0:
                return
            left -= 1
        index, other, slot, its_slot = other, index, its_slot, slot
        left, its_left, burst, its_burst = its_left, left, its_burst, burst
        began, is_passed_over = not began, False


@inlined
def may_strike_freely(design: Design, state: State, index: int, slot: int, mover: int) -> bool:
    """At one that leaves its reach from where it stands. The units must be loaded."""
    scripts.set_roles(state, index, mover)
    scripts.set_weapons(design, state.machine, slot, design.own.first_slots[mover], True, True)
    is_allowed = scripts.value_of(design, state, codes.FREE_STRIKE) != 0
    return is_allowed and scripts.value_of(design, state, codes.REACH) != 0


@compiled
def play_free_strikes(design: Design, state: State, mover: int, tile: int) -> None:
    unit = state.units[mover]
    scripts.load_scene(design, state, state.living[1 - unit.team] | 1 << mover)
    for index in each_bit(state.living[1 - unit.team]):
        for slot in slots_of(design, index):
            if unit.health == 0 or not may_strike_freely(design, state, index, slot, mover):
                continue
            scripts.put_on_tile(design, state, mover, tile)
            still_reaches = scripts.value_of(design, state, codes.REACH)
            scripts.put_on_tile(design, state, mover, unit.tile)
            if not still_reaches:
                kills = state.units[index].kills
                scripts.run_script(design, state, codes.STRIKE, index, mover)
                if state.units[index].kills > kills:
                    scripts.run_triggers(design, state, codes.ON_KILL, 1 << index, 1 << mover)
                break
