"""What the stats that a script sets will come to: a poison, a curse or a blessing, say.

A unit is followed through its next turns, triggers and all, with the change and without it.
"""

import math

from battleforge.compiler.jit import compiled, inlined
from battleforge.formulas.machine import memo
from battleforge.formulas.machine.counting import change_to_one, change_to_other
from battleforge.formulas.machine.interpreter import run
from battleforge.formulas.machine.layout import READ_BITS, Array, Machine
from battleforge.tactics.rules import arithmetic
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import Design, Record, State
from battleforge.tactics.simulator.forecasts import trials
from battleforge.tactics.simulator.forecasts.blows import blow_of, stand_for
from battleforge.tactics.simulator.forecasts.buffers import Forecaster
from battleforge.tactics.simulator.rules.exchange import slots_of
from battleforge.tactics.simulator.rules.scripts import set_weapons
from battleforge.tactics.simulator.rules.turns import is_acting

TURNS, DISCOUNT = 3, 0.7
STILL_TO_COME = 0.5  # the part of this turn that is taken to lie ahead
WANTED_LATER = 0.5  # the chance that what a strike uses up, such as a bullet, would be
OUTPUT_FROM_SPEED = 0.4  # the share that a unit loses if it cannot move

_damage = inlined(arithmetic.damage)


@compiled
def shift_of(
    forecaster: Forecaster, design: Design, state: State, program: int, slot: int, its_slot: int
) -> Record:
    """For the pair as it stands, if the script sets any. Read it before the next question."""
    machine, status = forecaster.machine, forecaster.machine.status[0]
    index, other = status.one, status.other
    kind = trials.SHIFT | is_acting(state, state.units[index]) * trials.IS_ACTING | program
    question = trials.question_of(kind, index, other, slot, its_slot)
    key = memo.key_of(machine, forecaster.read_by, question)
    found = memo.entry_for(forecaster.shifts, key)
    if found.key == key:
        return found
    status.reads = 0
    _note_mean_changes(machine, trials.outcomes_of(machine, design, program), forecaster.changes)
    stats = (1 << min(READ_BITS, machine.end_set)) - (1 << codes.HEALTH + 1)
    reads = status.reads | stats | stats << READ_BITS
    found = memo.new_entry(machine, forecaster.read_by, forecaster.shifts, question, reads)
    for role in range(2):
        for stat in range(len(forecaster.stat_worth)):
            change = forecaster.changes[role, codes.FIRST_OWN_STAT - codes.HEALTH + stat]
            found.rises[role, stat] = math.copysign(math.log2(1 + abs(change)), change)
    _copy_cells(forecaster.kept, machine.cells, len(state.units))
    round_number = machine.registers[codes.ROUND]
    for each in range(len(state.units)):
        forecaster.kept_healths[each] = forecaster.healths[each]
    is_strike = program == codes.STRIKE
    found.own_output, found.own_safety = _difference(forecaster, design, state, index, 0, is_strike)
    found.output, found.safety = _difference(forecaster, design, state, other, 1, is_strike)
    if is_strike and found.own_output < 0:
        found.own_output *= WANTED_LATER
    _copy_cells(machine.cells, forecaster.kept, len(state.units))
    machine.registers[codes.ROUND] = round_number
    for each in range(len(state.units)):
        forecaster.healths[each] = forecaster.kept_healths[each]
    return found


@inlined
def learnt_worth(forecaster: Forecaster, shift: Record, role: int) -> float:
    """What training found those stats to be worth, beyond what the next turns show."""
    worth = 0.0
    for stat in range(len(forecaster.stat_worth)):
        worth += forecaster.stat_worth[stat] * shift.rises[role, stat]
    return worth


@inlined
def _note_mean_changes(machine: Machine, count: int, changes: Array) -> None:
    total = 0.0
    for column in range(changes.shape[1]):
        changes[0, column] = changes[1, column] = 0.0
    for outcome in range(count):
        chance = machine.chances[outcome] * trials.sets_stats(machine, outcome)
        total += chance
        for column in range(1, changes.shape[1]):
            changes[0, column] += chance * change_to_one(machine, outcome, codes.HEALTH + column)
            changes[1, column] += chance * change_to_other(machine, outcome, codes.HEALTH + column)
    for column in range(changes.shape[1] if total > 0 else 0):
        changes[0, column], changes[1, column] = (
            changes[0, column] / total,
            changes[1, column] / total,
        )


@compiled
def _copy_cells(cells: Array, original: Array, units: int) -> None:
    for index in range(units):
        for column in range(cells.shape[1]):
            cells[index, column] = original[index, column]


@compiled
def _difference(
    forecaster: Forecaster, design: Design, state: State, index: int, role: int, has_attacked: bool
) -> tuple[float, float]:
    machine, output, safety = forecaster.machine, 0.0, 0.0
    for is_changed in range(2):
        _copy_cells(machine.cells, forecaster.opening, len(state.units))
        for column in range(1, forecaster.changes.shape[1]):
            change = is_changed * round(forecaster.changes[role, column])
            machine.cells[index, codes.HEALTH + column] = (
                forecaster.kept[index, codes.HEALTH + column] + change
            )
        dealt, spared = _next_turns(forecaster, design, state, index, has_attacked)
        output, safety = dealt - output, spared - safety
    return output, safety


@compiled
def _next_turns(
    forecaster: Forecaster, design: Design, state: State, index: int, has_attacked: bool
) -> tuple[float, float]:
    """What it deals, and the health that it keeps, among all its enemies as they were deployed."""
    unit, machine = state.units[index], forecaster.machine
    for each in range(len(state.units)):
        forecaster.healths[each] = state.units[each].max_health
    forecaster.healths[index] -= unit.max_health // 3  # so that healing counts too
    machine.registers[codes.ROUND] = 1
    output, safety, weight = 0.0, 0.0, STILL_TO_COME
    for turn in range(TURNS + 1):
        if turn > 0:
            safety += weight * _triggered(forecaster, design, unit, index, codes.ON_TURN_START)
        if (turn > 0 or is_acting(state, unit)) and forecaster.healths[index] > 0:
            usual = max(1, forecaster.opening[index, codes.SPEED])
            pace = min(2.0, machine.cells[index, codes.SPEED] / usual)
            if turn > 0 or not has_attacked:
                dealt = _mean_share(forecaster, design, state, index, True)
                output += weight * dealt * (1 + OUTPUT_FROM_SPEED * (pace - 1))
                if design.own.programs[codes.STRIKE].sets_stats:
                    _strike_once(forecaster, design, state, index)
            safety += weight * _triggered(forecaster, design, unit, index, codes.ON_TURN_END)
            weight = DISCOUNT ** max(0, turn - 1)
        safety -= weight * _mean_share(forecaster, design, state, index, False)
        weight = DISCOUNT**turn
    return output, safety


@compiled
def _strike_once(forecaster: Forecaster, design: Design, state: State, index: int) -> None:
    """With its best weapon, for what that does to its own stats, such as its ammunition."""
    machine, most, best, target = forecaster.machine, 0.0, 0, 0
    for other in range(len(state.units)):
        is_enemy = state.units[other].team != state.units[index].team
        for slot in slots_of(design, index) if is_enemy else range(0):
            damage = blow_of(forecaster, design, index, slot, other).most
            if damage > most:
                most, best, target = damage, slot, other
    if most > 0:
        blow = blow_of(forecaster, design, index, best, target)
        stand_for(machine, blow, design.own.kind_rows[0])
        set_weapons(design, machine, best, design.own.first_slots[target], True, False)
        machine.status[0].seed, machine.status[0].rolled = index, 0
        run(machine, design.own.programs[codes.STRIKE].start_alone)
        for column in range(machine.end_set):
            machine.cells[target, column] = forecaster.opening[target, column]


@compiled
def _triggered(
    forecaster: Forecaster, design: Design, unit: Record, index: int, moment: int
) -> float:
    """The share of its health that the unit gains."""
    machine, health = forecaster.machine, forecaster.healths[index]
    trials.stand(machine, index, 0, design.own.kind_rows[0], 0, health)
    trials.pair_up(machine, index, index)
    trials.assume(machine, 0)
    machine.status[0].seed, machine.status[0].rolled = health, 0
    for trigger in range(len(design.own.triggers)):
        if design.own.triggers[trigger] == moment and machine.cells[index, codes.HEALTH] > 0:
            run(machine, design.own.programs[codes.FIRST_TRIGGER + trigger].start_alone)
    forecaster.healths[index] = machine.cells[index, codes.HEALTH]
    return float((forecaster.healths[index] - health) / unit.max_health)


@compiled
def _mean_share(
    forecaster: Forecaster, design: Design, state: State, index: int, is_dealt: bool
) -> float:
    """Of the target's health, in one attack by the unit or on it."""
    cells, total, enemies = forecaster.machine.cells, 0.0, 0
    for other in range(len(state.units)):
        if state.units[other].team != state.units[index].team:
            attacker, target = (index, other) if is_dealt else (other, index)
            most = 0.0
            for slot in slots_of(design, attacker):
                most = max(most, blow_of(forecaster, design, attacker, slot, target).most)
            if not design.own.has_combat:
                most = _damage(cells[attacker, codes.ATTACK_STAT], cells[target, codes.DEFENSE], 0)
            total, enemies = total + min(1.0, most / state.units[target].max_health), enemies + 1
    return total / enemies
