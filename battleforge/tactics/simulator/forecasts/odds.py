"""The odds of an attack, counted in full as `match.odds` counts them, for a behaviour's `prefer`.

A way is one way that an exchange can stand between two strikes. A `sum`, `any` or `all` keeps the
value that it has before the first.
"""

from battleforge.compiler.jit import compiled, inlined
from battleforge.formulas.machine import memo
from battleforge.formulas.machine.counting import count_outcomes
from battleforge.formulas.machine.layout import PLACE, READ_BITS, Machine
from battleforge.tactics.model.limits import MAX_STRIKES
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE, Array, Design, Record, State
from battleforge.tactics.simulator.forecasts import exchanges, trials
from battleforge.tactics.simulator.forecasts.buffers import (
    IN_BURST,
    LEFT,
    SHIELD,
    SIDE,
    STATS,
    Counter,
    Forecaster,
)
from battleforge.tactics.simulator.rules.movement import distance

MOST_RUNS = 50_000  # of one strike. Past those, it is sampled
MOST_STEPS = 200_000  # of one exchange. Past those, each way follows one outcome


@compiled
def exchange_odds(
    forecaster: Forecaster, design: Design, state: State, index: int, slot: int, other: int
) -> Record:
    """From where `can_attack_from` has put the unit. Read it before the next question."""
    machine, unit, enemy = forecaster.machine, state.units[index], state.units[other]
    gap = distance(design, state.machine.cells[index, PLACE], enemy.tile)
    exchanges.take_places(forecaster, design, state, index, other, gap)
    machine.cells[index, codes.HEALTH], machine.cells[other, codes.HEALTH] = (
        unit.health,
        enemy.health,
    )
    question = trials.shared_question(design, trials.ODDS, index, other, slot, 0)
    key = _key(forecaster, design, state, question, (index, slot, other))
    found = memo.entry_for(forecaster.counter.odds, key)
    if found.key == key:
        return found
    totals = forecaster.counter.totals
    _count(forecaster, design, state, index, slot, other)
    memo.note_reads(forecaster.read_by, question, totals.reads)
    totals.key = _key(forecaster, design, state, question, (index, slot, other))
    forecaster.counter.odds[memo.position_for(forecaster.counter.odds, totals.key)] = totals
    return totals


@compiled
def _key(
    forecaster: Forecaster,
    design: Design,
    state: State,
    question: int,
    attack: tuple[int, int, int],
) -> int:
    (index, slot, other), machine = attack, forecaster.machine
    trials.pair_up(machine, index, other)
    trials.assume(machine, 0)
    machine.registers[codes.ATTACKING] = machine.registers[codes.FREE] = 0
    key, reads = (
        memo.key_of(machine, forecaster.read_by, question),
        memo.reads_of(forecaster.read_by, question),
    )
    key = memo.mixed(key, state.units[index].shield << 32 | state.units[other].shield)
    for its_slot in range(design.own.first_slots[other], design.own.first_slots[other + 1]):
        for program in range(codes.FREE_STRIKE if reads & trials.GROUPS else 0):
            parts = design.own.programs[program].end_part - design.own.programs[program].first_part
            for side in range(2 if parts else 0):
                _take_side(machine, design, (index, slot, other, its_slot), side)
                trials.assume_as_on_board(machine, design, state, program, reads)
                for part in range(parts):
                    key = memo.mixed(key, machine.registers[part])
    return key | 1 << 62


@inlined
def _take_side(
    machine: Machine, design: Design, roles: tuple[int, int, int, int], side: int
) -> None:
    index, slot, other, its_slot = roles
    if side:
        exchanges.take_roles(machine, design, other, its_slot, index, slot, False)
    else:
        exchanges.take_roles(machine, design, index, slot, other, its_slot, True)


@inlined
def _count(
    forecaster: Forecaster, design: Design, state: State, index: int, slot: int, other: int
) -> None:
    """Fill the counter's totals. The cells end as they began."""
    machine, counter, totals = forecaster.machine, forecaster.counter, forecaster.counter.totals
    trials.pair_up(machine, index, other)
    machine.status[0].reads = 0
    answer = exchanges.counter_slot(machine, design, state, index, slot, other)
    totals.its_slot = answer - design.own.first_slots[other] if answer != NONE else 0
    roles = index, slot, other, design.own.first_slots[other] + totals.its_slot
    start, width, lead = counter.start, machine.end_set - machine.first_set, 0
    for side in range(2):
        row, strikes = other if side else index, counter.strikes[side]
        start[SHIELD + side], counter.bursts[side] = state.units[row].shield, 1
        for column in range(width):
            start[STATS + side * width + column] = machine.cells[row, machine.first_set + column]
        strikes[:] = 0.0
        if side and answer == NONE:
            strikes[0] = 1.0
            continue
        _take_side(machine, design, roles, side)
        priority = exchanges.formula_value(machine, design, state, codes.PRIORITY)
        lead += -priority if side else priority * (answer != NONE)
        counter.bursts[side] = max(1, exchanges.formula_value(machine, design, state, codes.BURST))
        trials.assume_as_on_board(machine, design, state, codes.STRIKES, trials.GROUPS)
        for outcome in range(trials.outcomes_of(machine, design, codes.STRIKES)):
            strikes[min(MAX_STRIKES, max(0, machine.outcomes[outcome, 0]))] += machine.chances[
                outcome
            ]
    totals.reads = machine.status[0].reads | 1 << codes.HEALTH + READ_BITS
    totals.reads |= (answer != NONE) << codes.HEALTH
    totals.dealt = totals.taken = totals.kill = totals.death = 0.0
    _begin_ways(counter, int(lead < 0))
    _strike_until_over(forecaster, design, state, roles)
    _load(machine, start, index, other)
    totals.reads &= ~trials.ROLES


@inlined
def _begin_ways(counter: Counter, side: int) -> None:
    _next_generation(counter)
    for own in range(MAX_STRIKES + 1):
        for its in range(MAX_STRIKES + 1 if counter.strikes[0, own] > 0 else 0):
            if counter.strikes[1, its] > 0:
                _copy(counter.way, counter.start)
                counter.way[LEFT], counter.way[LEFT + 1] = own, its
                _pass_to(counter, side)
                _add_way(counter, counter.strikes[0, own] * counter.strikes[1, its])


@inlined
def _strike_until_over(
    forecaster: Forecaster, design: Design, state: State, roles: tuple[int, int, int, int]
) -> None:
    machine, counter, steps = forecaster.machine, forecaster.counter, 0
    while counter.progress.count:
        which, count = counter.progress.generation & 1, counter.progress.count
        _next_generation(counter)
        for number in range(count):
            way, chance = counter.ways[which, number], counter.chances[which, number]
            _load(machine, way, roles[0], roles[2])
            span = _strike_outcomes(forecaster, design, state, roles, way[SIDE])
            first, end = span.first, span.end
            steps += end - first
            if steps > MOST_STEPS:
                first = _drawn(counter, first, end, memo.question_of(steps, 0))
            for outcome in range(first, end if steps <= MOST_STEPS else first + 1):
                _after_strike(counter, way, counter.outcomes[outcome])
                _add_way(
                    counter, chance * (counter.shares[outcome] if steps <= MOST_STEPS else 1.0)
                )


@inlined
def _drawn(counter: Counter, first: int, end: int, bits: int) -> int:
    left = (bits & 0xFFFFFF) / 0x1000000 - counter.shares[first]
    while left > 0 and first + 1 < end:
        first += 1
        left -= counter.shares[first]
    return first


@compiled
def _strike_outcomes(
    forecaster: Forecaster,
    design: Design,
    state: State,
    roles: tuple[int, int, int, int],
    side: int,
) -> Record:
    machine, counter, status = forecaster.machine, forecaster.counter, forecaster.machine.status[0]
    index, slot, other, its_slot = (roles[2], roles[3], roles[0], roles[1]) if side else roles
    _take_side(machine, design, roles, side)
    trials.pair_up(machine, index, other)
    trials.assume_as_on_board(machine, design, state, codes.STRIKE, trials.GROUPS)
    question = trials.shared_question(
        design, trials.ODDS | codes.STRIKE, index, other, slot, its_slot
    )
    key = memo.key_of(machine, forecaster.read_by, question)
    span = memo.entry_for(counter.spans, key)
    if span.key != key:
        if counter.progress.kept + len(machine.chances) > len(counter.shares):
            counter.progress.kept = 0
            for each in counter.spans:
                each.key = 0
        status.reads = 0
        count = count_outcomes(machine, design.own.programs[codes.STRIKE].start_alone, MOST_RUNS)
        span = memo.new_entry(machine, forecaster.read_by, counter.spans, question, status.reads)
        span.first, span.end = counter.progress.kept, counter.progress.kept + count
        counter.progress.kept = span.end
        for outcome in range(count):
            _copy(counter.outcomes[span.first + outcome], machine.outcomes[outcome])
            counter.shares[span.first + outcome] = machine.chances[outcome]
    counter.totals.reads |= trials.reversed_reads(span.reads) if side else span.reads
    return span


@inlined
def _after_strike(counter: Counter, before: Array, outcome: Array) -> None:
    """Leave it in `counter.way`. An outcome is the damage, and then the changes to the cells."""
    way, side, width = counter.way, before[SIDE], (len(outcome) - 1) // 2
    _copy(way, before)
    own, its, shield = STATS + side * width, STATS + (1 - side) * width, SHIELD + 1 - side
    for column in range(width):
        way[own + column] += outcome[1 + column]
        way[its + column] += outcome[1 + width + column]
    stopped = min(way[shield], max(0, outcome[0]))
    way[its], way[shield] = max(0, way[its] - max(0, outcome[0] - stopped)), way[shield] - stopped
    way[LEFT + side] -= 1
    way[IN_BURST] -= 1
    if not way[IN_BURST]:
        _pass_to(counter, 1 - side)


@inlined
def _pass_to(counter: Counter, side: int) -> None:
    way = counter.way
    way[SIDE] = side if way[LEFT + side] else 1 - side
    way[IN_BURST] = min(counter.bursts[way[SIDE]], way[LEFT + way[SIDE]])


@inlined
def _next_generation(counter: Counter) -> None:
    counter.progress.generation, counter.progress.count = counter.progress.generation + 1, 0


@compiled
def _add_way(counter: Counter, chance: float) -> None:
    """`counter.way`, to the totals if it is an end. With no room, the last way takes its chance."""
    way, totals, progress, key = counter.way, counter.totals, counter.progress, 0
    its = STATS + (len(way) - STATS) // 2
    if not (way[STATS] and way[its] and way[IN_BURST]):
        totals.taken += chance * (counter.start[STATS] - way[STATS])
        totals.dealt += chance * (counter.start[its] - way[its])
        totals.death += chance * (way[STATS] == 0)
        totals.kill += chance * (way[its] == 0)
        return
    for number in way:
        key = memo.mixed(key, number)
    which, position = progress.generation & 1, key & len(counter.known) - 1
    while counter.known[position].generation == progress.generation:
        if counter.known[position].key == key:
            counter.chances[which, counter.known[position].number] += chance
            return
        position = position + 1 & len(counter.known) - 1
    if progress.count == counter.ways.shape[1]:
        counter.chances[which, progress.count - 1] += chance
        return
    known = counter.known[position]
    known.key, known.generation, known.number = key, progress.generation, progress.count
    _copy(counter.ways[which, progress.count], way)
    counter.chances[which, progress.count] = chance
    progress.count += 1


@inlined
def _load(machine: Machine, way: Array, index: int, other: int) -> None:
    width = machine.end_set - machine.first_set
    for column in range(width):
        machine.cells[index, machine.first_set + column] = way[STATS + column]
        machine.cells[other, machine.first_set + column] = way[STATS + width + column]


@inlined
def _copy(row: Array, original: Array) -> None:
    for position in range(len(row)):
        row[position] = original[position]
