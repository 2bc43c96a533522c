"""Setting two units up on the spare machine, and trying one program there."""

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.formulas.machine import memo
from battleforge.formulas.machine.counting import change_to_one, change_to_other, count_outcomes
from battleforge.formulas.machine.interpreter import run
from battleforge.formulas.machine.layout import MOST_ASSUMED, PLACE, READ_BITS, Machine
from battleforge.tactics.model.limits import MAX_NUMBER
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import Design, Record, State
from battleforge.tactics.simulator.forecasts.buffers import HEALTH_LEVELS, MOST_RUNS, Forecaster
from battleforge.tactics.simulator.rules import scripts
from battleforge.tactics.simulator.rules.queries import everyone

# What an answer may have read: of the first unit, of the second, and of the others.
OWN_TERRAIN, OWN_PLACE, OWN_MOVE = 1 << codes.TERRAIN, 1 << PLACE, 1 << codes.MOVED
ITS_TERRAIN, ITS_MOVE = OWN_TERRAIN << READ_BITS, OWN_MOVE << READ_BITS
GROUPS = (1 << MOST_ASSUMED) - 1 << 2 * READ_BITS
ROLES = (1 << codes.ATTACKING | 1 << codes.FREE) << 2 * READ_BITS  # which a question may fix
HEALTHS = (1 << codes.HEALTH) * (1 | 1 << READ_BITS)
ITS_HEALTH, ANYTHING = 1 << codes.HEALTH + READ_BITS, -1
ROUND = 1 << codes.ROUND + 2 * READ_BITS
POSITIONS = (OWN_TERRAIN | OWN_PLACE | OWN_MOVE) * (1 | 1 << READ_BITS) | GROUPS
CIRCUMSTANCES = POSITIONS & ~(OWN_TERRAIN | ITS_TERRAIN) | ROUND
# The kinds of question, beside a program's own number.
TERMS, REACH, BLOW, SHIFT, IS_ACTING, IS_ALONE, ODDS = (1 << bit for bit in range(20, 27))


@compiled
def catch_up(forecaster: Forecaster, design: Design, state: State) -> int:
    """Call this once the state has changed. The result changes with any unit's stats."""
    machine, mark = forecaster.machine, 0
    scripts.load_units(design, state, everyone(state))
    like_round = design.own.like_rounds[state.status[0].round]
    new_round = ROUND * (machine.registers[codes.ROUND] != like_round)
    machine.registers[codes.ROUND] = like_round
    for index in each_bit(everyone(state)):
        differences = state.units[index].health ^ forecaster.copied[index].health
        for column in range(codes.HEALTH + 1, machine.end_set):
            differences |= machine.cells[index, column] ^ state.machine.cells[index, column]
        if differences:
            _copy_unit(forecaster, state, index)
        forecaster.unnoticed[index] |= new_round
        mark += forecaster.copied[index].mark
    return mark


@inlined
def _copy_unit(forecaster: Forecaster, state: State, index: int) -> None:
    machine, unit, copied = forecaster.machine, state.units[index], forecaster.copied[index]
    health, mark = health_level(unit.health, unit.max_health), index
    changes = (health != forecaster.healths[index]) << codes.HEALTH
    for column in range(codes.HEALTH + 1, machine.end_set):
        cell = state.machine.cells[index, column]
        changes |= (machine.cells[index, column] != cell) << min(column, READ_BITS - 1)
        machine.cells[index, column], mark = cell, memo.mixed(mark + 1, cell)
    forecaster.healths[index], copied.health, copied.mark = health, unit.health, mark
    forecaster.unnoticed[index] |= changes


@inlined
def reversed_reads(reads: int) -> int:
    """The same, with the second unit as the first."""
    own, its = reads & (1 << READ_BITS) - 1, reads >> READ_BITS & (1 << READ_BITS) - 1
    return reads >> 2 * READ_BITS << 2 * READ_BITS | own << READ_BITS | its


@inlined
def health_level(health: int, full_health: int) -> int:
    if full_health <= HEALTH_LEVELS:
        return health
    return (health * HEALTH_LEVELS + full_health - 1) // full_health * full_health // HEALTH_LEVELS


@inlined
def stand(machine: Machine, index: int, place: int, terrain: int, moved: int, health: int) -> None:
    cells = machine.cells[index]
    cells[PLACE], cells[codes.TERRAIN] = place, terrain
    cells[codes.MOVED], cells[codes.HEALTH] = moved, health


@inlined
def pair_up(machine: Machine, index: int, other: int) -> None:
    machine.status[0].one, machine.status[0].other = index, other
    machine.registers[codes.UNIT], machine.registers[codes.TARGET] = index, other


@inlined
def question_of(kind: int, index: int, other: int, slot: int, its_slot: int) -> int:
    return memo.question_of(kind, index | other << 8 | slot << 16 | its_slot << 32)


@inlined
def shared_question(
    design: Design, kind: int, index: int, other: int, slot: int, its_slot: int
) -> int:
    """The same for any pair that is alike, for an answer that turns on those two alone."""
    own, weapon, its_weapon = design.own, 0, 0
    if own.has_combat:
        weapon, its_weapon = own.weapon_rows[slot], own.weapon_rows[its_slot]
    kind |= IS_ALONE * (index == other)
    return question_of(kind, own.like_units[index], own.like_units[other], weapon, its_weapon)


@inlined
def assume(machine: Machine, value: int) -> None:
    """For every `sum`, `any` and `all`."""
    for register in range(MOST_ASSUMED):
        machine.registers[register] = value


@inlined
def assume_as_on_board(
    machine: Machine, design: Design, state: State, program: int, wanted: int
) -> None:
    """Work out a program's `sum`, `any` and `all` among the loaded units, for the same roles.

    `wanted` says which, by its bits of GROUPS.
    """
    row = design.own.programs[program]
    parts = wanted >> 2 * READ_BITS & (1 << row.end_part - row.first_part) - 1
    if parts:
        _assume(machine, design, state, row.first_part, parts)


@compiled
def _assume(machine: Machine, design: Design, state: State, first: int, parts: int) -> None:
    for register in range(codes.ROUND, codes.TARGET_WEAPON + 1):
        state.machine.registers[register] = machine.registers[register]
    scripts.set_roles(state, machine.registers[codes.UNIT], machine.registers[codes.TARGET])
    for part in each_bit(parts):
        machine.registers[part] = run(state.machine, design.own.parts[first + part])


@inlined
def outcomes_of(machine: Machine, design: Design, program: int) -> int:
    return count_outcomes(machine, design.own.programs[program].start_alone, MOST_RUNS)


@inlined
def sets_stats(machine: Machine, outcome: int) -> bool:
    """Other than health."""
    changes = 0
    for column in range(codes.HEALTH + 1, machine.end_set):
        changes |= change_to_one(machine, outcome, column) | change_to_other(
            machine, outcome, column
        )
    return changes != 0


@compiled
def take_likeliest_changes(machine: Machine, design: Design, program: int, index: int) -> None:
    """Of a script that a unit runs on itself. Its health is left alone."""
    pair_up(machine, index, index)
    assume(machine, 0)
    likeliest = 0
    for outcome in range(outcomes_of(machine, design, program)):
        likeliest = outcome if machine.chances[outcome] > machine.chances[likeliest] else likeliest
    for column in range(codes.HEALTH + 1, machine.end_set):
        machine.cells[index, column] += change_to_other(machine, likeliest, column)


@inlined
def one_run(
    forecaster: Forecaster,
    design: Design,
    state: State | None,
    program: int,
    slot: int,
    its_slot: int,
) -> Record:
    """Of a script, for the pair as it stands. Read it before the next question.

    With no state, nobody else is about.
    """
    machine, status = forecaster.machine, forecaster.machine.status[0]
    question = shared_question(design, program, status.one, status.other, slot, its_slot)
    reads = memo.reads_of(forecaster.read_by, question)
    if state is not None:
        assume_as_on_board(machine, design, state, program, reads)
    key = memo.key_of(machine, forecaster.read_by, question)
    found = memo.entry_for(forecaster.runs, key)
    if found.key == key:
        return found
    if state is not None:
        assume_as_on_board(machine, design, state, program, ~reads)
    return _new_run(forecaster, design, program, question)


@compiled
def _new_run(forecaster: Forecaster, design: Design, program: int, question: int) -> Record:
    machine, status = forecaster.machine, forecaster.machine.status[0]
    status.reads = 0
    count = outcomes_of(machine, design, program)
    found = memo.new_entry(machine, forecaster.read_by, forecaster.runs, question, status.reads)
    harms = loss = squared_loss = gain = own_loss = sets = 0.0
    for outcome in range(count):
        chance = machine.chances[outcome]
        lost = max(0, machine.outcomes[outcome, 0]) - change_to_other(
            machine, outcome, codes.HEALTH
        )
        lost = min(lost, MAX_NUMBER)
        harms += chance * (lost > 0)
        loss, squared_loss = loss + chance * max(0, lost), squared_loss + chance * max(0, lost) ** 2
        gain += chance * max(0, -lost)
        own_loss -= chance * change_to_one(machine, outcome, codes.HEALTH)
        sets += chance * sets_stats(machine, outcome)
    found.harms, found.loss, found.squared_loss = harms, loss, squared_loss
    found.gain, found.own_loss, found.sets_stats = gain, own_loss, sets
    return found
