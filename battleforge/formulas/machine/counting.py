"""The compiled twin of `odds`: it runs a program once for each way that its dice can fall."""

from battleforge.compiler.jit import compiled, inlined
from battleforge.formulas.machine.interpreter import run
from battleforge.formulas.machine.layout import Machine
from battleforge.formulas.machine.rolls import plan_next_way


@inlined
def change_to_one(machine: Machine, outcome: int, column: int) -> int:
    return int(machine.outcomes[outcome, 1 + column - machine.first_set])


@inlined
def change_to_other(machine: Machine, outcome: int, column: int) -> int:
    """If the two are one entry, its changes are here alone."""
    return change_to_one(machine, outcome, column + machine.end_set - machine.first_set)


@inlined
def _note_start(machine: Machine) -> None:
    status, before = machine.status[0], machine.outcomes[len(machine.chances) + 1]
    width = machine.end_set - machine.first_set
    for column in range(width):
        before[1 + column] = machine.cells[status.one, machine.first_set + column]
        before[1 + width + column] = machine.cells[status.other, machine.first_set + column]


@inlined
def sample_outcome(machine: Machine, start: int) -> int:
    """Like `count_outcomes`, but there is just one: that of the machine's next dice."""
    _note_start(machine)
    machine.status[0].chance, machine.status[0].is_exact = 1.0, False
    return _note_outcome(machine, run(machine, start), 0)


@compiled
def count_outcomes(machine: Machine, start: int, most_runs: int) -> int:
    """Fill `outcomes` and `chances`, and say how many there are. The cells stay as they were.

    With too many, it takes a sample that always repeats, and `status.is_exact` is false.
    """
    status, room = machine.status[0], len(machine.chances)
    _note_start(machine)
    status.is_counting = status.is_exact = True
    status.planned = count = 0
    while status.is_exact:
        status.depth, status.chance, most_runs = 0, 1.0, most_runs - 1
        count = _note_outcome(machine, run(machine, start), count)
        if not plan_next_way(machine):
            break
        status.is_exact &= most_runs > 0 and count < room
    status.is_counting = False
    if not status.is_exact:
        status.seed = status.rolled = count = 0
        status.chance = 1 / room
        for _ in range(room):
            count = _note_outcome(machine, run(machine, start), count)
    return count


@compiled
def _note_outcome(machine: Machine, result: int, count: int) -> int:
    status, room = machine.status[0], len(machine.chances)
    found, before = machine.outcomes[room], machine.outcomes[room + 1]
    status.runs += 1
    found[0], width = result, machine.end_set - machine.first_set
    for row, first in ((status.other, 1 + width), (status.one, 1)):  # which may be one entry
        for column in range(width):
            cell = machine.cells[row, machine.first_set + column]
            found[first + column] = cell - before[first + column]
            machine.cells[row, machine.first_set + column] = before[first + column]
    for outcome in range(count - 1, -1, -1):
        slot = 0
        while slot < len(found) and machine.outcomes[outcome, slot] == found[slot]:
            slot += 1
        if slot == len(found):
            machine.chances[outcome] += status.chance
            return count
    for slot in range(len(found)):
        machine.outcomes[count, slot] = found[slot]
    machine.chances[count] = status.chance
    return count + 1
