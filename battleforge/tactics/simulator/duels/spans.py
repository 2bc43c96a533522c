"""The outcomes of one step from one way, which are counted once and then kept as a span."""

from typing import NamedTuple

from battleforge.compiler.jit import compiled, inlined
from battleforge.formulas.machine import counting, memo
from battleforge.formulas.machine.interpreter import run
from battleforge.formulas.machine.layout import READ_BITS
from battleforge.tactics.model.limits import MAX_STRIKES
from battleforge.tactics.simulator.duels.buffers import (
    BITS,
    BURST,
    COUNTER_SLOT,
    FIELD,
    IN_BURST,
    LEFT,
    MASK,
    MOST_OUTCOMES,
    SIDE,
    STATS,
    Duelling,
    field,
    health_in,
)
from battleforge.tactics.simulator.duels.rows import row_for
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE, Record
from battleforge.tactics.simulator.forecasts.trials import ROLES, sets_stats

MOST_RUNS = 50_000  # of one script, to count its outcomes
TERMS = (1 << 20) - 1  # the question, beside the programs' numbers


class Step(NamedTuple):
    program: int
    unit: int
    slot: int
    its_slot: int
    began: bool


@inlined
def _with_field(exchange: int, position: int, value: int) -> int:
    return exchange + (value - field(exchange, position) << BITS * position)


@inlined
def in_turn(exchange: int, side: int) -> int:
    """With this side to begin a burst, if it has strikes left. It is 0 if neither has."""
    side = side if field(exchange, LEFT + side) else 1 - side
    burst = min(field(exchange, BURST + side), field(exchange, LEFT + side))
    return _with_field(_with_field(exchange, SIDE, side), IN_BURST, burst) if burst else 0


@inlined
def load(work: Duelling, key: int) -> None:
    cells = work.machine.cells
    for unit in range(2):
        cells[unit, codes.HEALTH], number = health_in(key, unit), health_in(key, 2 + unit)
        if work.progress.loaded[unit] != number:
            work.progress.loaded[unit] = number
            for column in range(1, work.stats.shape[1]):
                cells[unit, codes.HEALTH + column] = work.stats[number, column]


@compiled
def number_of_stats(work: Duelling, unit: int, outcome: int, first_change: int) -> int:
    """Of the unit's loaded stats, with the changes of a kept outcome unless that is NONE."""
    mark, spare = 0, work.stats[len(work.stats) - 1]
    for column in range(1, len(spare)):
        spare[column] = work.machine.cells[unit, codes.HEALTH + column]
        spare[column] += 0 if outcome == NONE else work.kept_changes[outcome, first_change + column]
        mark = memo.mixed(mark + 1, spare[column])
    number = row_for(work, STATS, mark, 0)
    if number >= MASK // 2:  # its number would not fit in a key
        work.progress.steps_left = number = 0
    for column in range(1, len(spare)):
        work.stats[number, column] = spare[column]
    return number


@inlined
def take_roles(work: Duelling, unit: int, slot: int, its_slot: int, began: bool) -> None:
    registers = work.machine.registers
    registers[codes.UNIT], registers[codes.TARGET] = unit, 1 - unit
    registers[codes.FRIENDS_OF_UNIT], registers[codes.ENEMIES_OF_UNIT] = 1 << unit, 2 >> unit
    registers[codes.WEAPON] = work.own.weapon_rows[slot]
    registers[codes.TARGET_WEAPON], registers[codes.ATTACKING] = (
        work.own.weapon_rows[its_slot],
        began,
    )


@inlined
def value_of(work: Duelling, program: int) -> int:
    return run(work.machine, work.own.programs[program].start)


@inlined
def outcomes(work: Duelling, key: int, step: Step) -> Record:
    """From the way with this key: a span of `kept`.

    It serves any way whose key has the same `telling` bits, and stays at hand for the duel.
    """
    program, unit, slot, its_slot, began = step
    progress, kind = work.progress, 2 * program + began & len(work.tellings) - 1
    roles = memo.mixed(work.machine.registers[codes.ROUND], 0)
    roles ^= program << 42 | slot << 22 | its_slot << 2 | unit << 1 | began
    position = memo.mixed(key & work.tellings[kind, unit], roles) & len(work.at_hand) - 1
    found = work.at_hand[position]
    if found.stage != progress.stage or found.roles != roles or (found.key ^ key) & found.telling:
        span = _remembered(work, key, step)
        healths = MASK * (span.reads >> codes.HEALTH & 1) << FIELD * unit
        healths |= MASK * (span.reads >> codes.HEALTH + READ_BITS & 1) << FIELD * (1 - unit)
        work.tellings[kind, unit] = found.telling = healths | -1 << 2 * FIELD
        found.key, found.first, found.end, found.mark = key, span.first, span.end, span.mark
        found.roles, found.stage = roles, NONE if progress.is_sampling else progress.stage
    return found


@compiled
def _remembered(work: Duelling, key: int, step: Step) -> Record:
    (program, unit, slot, its_slot, began), machine, progress = step, work.machine, work.progress
    load(work, key)
    take_roles(work, unit, slot, its_slot, began)
    machine.status[0].one, machine.status[0].other = unit, 1 - unit
    pair = progress.archetypes[unit] << 16 | progress.archetypes[1 - unit]
    question = memo.question_of(program << 32 | pair, slot << 20 | its_slot)
    key = memo.key_of(machine, work.read_by, question)
    span = memo.entry_for(work.spans, key)
    if span.key != key or progress.is_sampling:
        span = _new_span(work, question, program, slot)
    progress.steps_left -= 4 + span.runs  # even if remembered, so that other duels play no part
    progress.is_exact &= span.is_exact
    return span


@compiled
def _count(work: Duelling, program: int) -> int:
    start = work.own.programs[program].start
    if work.progress.is_sampling:
        return counting.sample_outcome(work.machine, start)
    return counting.count_outcomes(work.machine, start, MOST_RUNS)


@inlined
def has_room(work: Duelling) -> bool:
    """For one more span."""
    most = max(MOST_OUTCOMES, work.strikes.shape[1] ** 2)
    return bool(work.progress.kept + most <= len(work.kept))


@compiled
def forget_spans(work: Duelling) -> None:
    work.progress.kept, work.progress.stage = 0, work.progress.stage + 1
    for position in range(len(work.spans)):
        work.spans[position].key = 0


@compiled
def _new_span(work: Duelling, question: int, program: int, slot: int) -> Record:
    machine, progress, status = work.machine, work.progress, work.machine.status[0]
    first, status.reads, status.runs = progress.kept, 0, 0
    is_exact = _keep_exchanges(work, slot) if program == TERMS else _keep_outcomes(work, program)
    reads = status.reads & ~ROLES if program == TERMS else status.reads
    span = memo.new_entry(machine, work.read_by, work.spans, question, reads)
    span.first, span.end, span.is_exact = first, progress.kept, is_exact
    span.mark, span.runs = _mark_of(work, first, program), status.runs
    if progress.is_sampling:
        span.key, progress.kept = 0, first
    return span


@inlined
def _mark_of(work: Duelling, first: int, program: int) -> int:
    mark = 1
    for outcome in range(first, work.progress.kept):
        kept = work.kept[outcome]
        mark = memo.mixed(memo.mixed(mark, kept.result), int(kept.chance * 2**52))
        if program != TERMS:
            mark = memo.mixed(memo.mixed(mark, kept.own), kept.its)
            for position in range(1, work.kept_changes.shape[1] if kept.sets_stats else 0):
                mark = memo.mixed(mark, work.kept_changes[outcome, position])
    return mark


@inlined
def _keep_outcomes(work: Duelling, program: int) -> bool:
    machine = work.machine
    for outcome in range(_count(work, program)):
        kept = work.kept[work.progress.kept]
        kept.duel = NONE
        kept.chance, kept.sets_stats = machine.chances[outcome], sets_stats(machine, outcome)
        kept.result = max(0, machine.outcomes[outcome, 0]) if program == codes.STRIKE else 0
        kept.own = counting.change_to_one(machine, outcome, codes.HEALTH)
        kept.its = counting.change_to_other(machine, outcome, codes.HEALTH)
        for position in range(1, machine.outcomes.shape[1] if kept.sets_stats else 0):
            work.kept_changes[work.progress.kept, position] = machine.outcomes[outcome, position]
        work.progress.kept += 1
    return bool(machine.status[0].is_exact)


@inlined
def _keep_exchanges(work: Duelling, slot: int) -> bool:
    """One for each pair of counts of strikes, or an empty one if the weapon no longer reaches."""
    unit = work.machine.status[0].one
    take_roles(work, unit, slot, slot, True)
    if not value_of(work, codes.REACH):
        kept = work.kept[work.progress.kept]
        kept.chance, kept.result, work.progress.kept = 1.0, 0, work.progress.kept + 1
        return True
    first_slot = work.own.first_slots[work.progress.archetypes[1 - unit]]
    its_slot, its_terms = first_slot, (0, 1, True)
    work.strikes[1, :], work.strikes[1, 0] = 0.0, 1.0
    for each in range(first_slot, work.own.first_slots[work.progress.archetypes[1 - unit] + 1]):
        take_roles(work, 1 - unit, each, slot, False)
        if value_of(work, codes.COUNTER) and value_of(work, codes.REACH):
            its_slot, its_terms = each, _terms(work, 1)
            break
    take_roles(work, unit, slot, its_slot, True)
    (priority, burst, is_exact), (its_priority, its_burst, its_is_exact) = (
        _terms(work, 0),
        its_terms,
    )
    fixed = burst << BITS * BURST | its_burst << BITS * (BURST + 1)
    fixed |= its_slot - first_slot << BITS * COUNTER_SLOT
    for strikes in range(work.strikes.shape[1]):
        for its_strikes in range(work.strikes.shape[1] if work.strikes[0, strikes] else 0):
            if work.strikes[1, its_strikes]:
                kept, exchange = (
                    work.kept[work.progress.kept],
                    fixed | strikes | its_strikes << BITS,
                )
                kept.chance = work.strikes[0, strikes] * work.strikes[1, its_strikes]
                kept.result = in_turn(exchange, int(its_priority > priority))
                work.progress.kept += 1
    return is_exact and its_is_exact


@compiled
def _terms(work: Duelling, side: int) -> tuple[int, int, bool]:
    """The priority and the burst, and whether the side's `strikes` are exact."""
    work.strikes[side, :] = 0.0
    for outcome in range(_count(work, codes.STRIKES)):
        strikes = min(MAX_STRIKES, max(0, work.machine.outcomes[outcome, 0]))
        work.strikes[side, strikes] += work.machine.chances[outcome]
    burst = min(MAX_STRIKES, max(1, value_of(work, codes.BURST)))
    return value_of(work, codes.PRIORITY), burst, bool(work.machine.status[0].is_exact)
