"""One step of a duel from one way: a strike, a trigger, or the start of an exchange."""

from battleforge.compiler.jit import compiled, inlined
from battleforge.formulas.machine import counting, memo
from battleforge.formulas.machine.interpreter import run
from battleforge.formulas.machine.layout import READ_BITS
from battleforge.tactics.model.limits import MAX_STRIKES
from battleforge.tactics.simulator.duels.buffers import (
    BETWEEN,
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
    STRIKING,
    Duelling,
    add_way,
    field,
    group_of,
)
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE, Record
from battleforge.tactics.simulator.forecasts.trials import ROLES, sets_stats

MOST_RUNS = 50_000  # of one script, to count its outcomes
TERMS = 1 << 20  # the question, beside the programs' numbers


@inlined
def health_in(key: int, unit: int) -> int:
    return key >> FIELD * unit & MASK


@inlined
def _with_field(exchange: int, position: int, value: int) -> int:
    return exchange + (value - field(exchange, position) << BITS * position)


@inlined
def _in_turn(exchange: int, side: int) -> int:
    """With this side to begin a burst, if it has strikes left. It is 0 if neither has."""
    side = side if field(exchange, LEFT + side) else 1 - side
    burst = min(field(exchange, BURST + side), field(exchange, LEFT + side))
    return _with_field(_with_field(exchange, SIDE, side), IN_BURST, burst) if burst else 0


@inlined
def after_a_strike(exchange: int) -> int:
    side = field(exchange, SIDE)
    exchange -= (1 << BITS * (LEFT + side)) + (1 << BITS * IN_BURST)
    return exchange if field(exchange, IN_BURST) else _in_turn(exchange, 1 - side)


@inlined
def _load(work: Duelling, key: int) -> None:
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
    number = add_way(work, STATS, 0, mark, 0, 0.0)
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
def outcomes(
    work: Duelling, key: int, program: int, unit: int, slot: int, its_slot: int, began: bool
) -> Record:
    """Of a unit's program, from the way with this key: a span of `kept`.

    The latest spans are at hand until `progress.stage` moves on, which it must with the program.
    """
    progress = work.progress
    roles = progress.stage << 40 ^ slot << 20 ^ its_slot << 1 ^ unit
    found = work.at_hand[memo.mixed(key & progress.telling, roles) >> 32 & len(work.at_hand) - 1]
    if found.roles != roles or (found.key ^ key) & found.telling:
        span = _remembered(work, key, program, unit, slot, its_slot, began)
        healths = MASK * (span.reads >> codes.HEALTH & 1) << FIELD * unit
        healths |= MASK * (span.reads >> codes.HEALTH + READ_BITS & 1) << FIELD * (1 - unit)
        progress.telling = found.telling = healths | -1 << 2 * FIELD
        found.key, found.first, found.end = key, span.first, span.end
        found.roles = NONE if progress.is_sampling else roles
    progress.steps_left -= 1 + found.end - found.first
    return found


@compiled
def _remembered(
    work: Duelling, key: int, program: int, unit: int, slot: int, its_slot: int, began: bool
) -> Record:
    machine, progress = work.machine, work.progress
    _load(work, key)
    take_roles(work, unit, slot, its_slot, began)
    machine.status[0].one, machine.status[0].other = unit, 1 - unit
    pair = progress.archetypes[unit] << 16 | progress.archetypes[1 - unit]
    question = memo.question_of(program << 32 | pair, slot << 20 | its_slot)
    key = memo.key_of(machine, work.read_by, question)
    span = memo.entry_for(work.spans, key)
    if span.key != key or progress.is_sampling:
        span = _new_span(work, question, program, slot)
    progress.steps_left -= 4
    progress.is_exact &= span.is_exact
    return span


@compiled
def _count(work: Duelling, program: int) -> int:
    start = work.own.programs[program].start
    if work.progress.is_sampling:
        return counting.sample_outcome(work.machine, start)
    return counting.count_outcomes(work.machine, start, MOST_RUNS)


@compiled
def _new_span(work: Duelling, question: int, program: int, slot: int) -> Record:
    machine, progress, status = work.machine, work.progress, work.machine.status[0]
    if progress.kept + max(MOST_OUTCOMES, work.strikes.shape[1] ** 2) > len(work.kept):
        progress.kept, progress.stage = 0, progress.stage + 1
        for position in range(len(work.spans)):
            work.spans[position].key = 0
    first, status.reads = progress.kept, 0
    is_exact = _keep_exchanges(work, slot) if program == TERMS else _keep_outcomes(work, program)
    reads = status.reads & ~ROLES if program == TERMS else status.reads
    span = memo.new_entry(machine, work.read_by, work.spans, question, reads)
    span.first, span.end, span.is_exact = first, progress.kept, is_exact
    if progress.is_sampling:
        span.key, progress.kept = 0, first
    return span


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
    """One for each pair of counts of strikes."""
    unit = work.machine.status[0].one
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
                kept.result = _in_turn(exchange, int(its_priority > priority))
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


@inlined
def spread(work: Duelling, span: Record, unit: int, way: Record, exchange: int) -> None:
    """Add a way for each outcome of a unit's script, or add to the totals if it ends the duel."""
    key, progress, which = way.key, work.progress, STRIKING if exchange else BETWEEN
    health, its_health, stats = health_in(key, unit), health_in(key, 1 - unit), key >> 2 * FIELD
    group, so_far = group_of(stats, exchange), way.chance
    for outcome in range(span.first, span.end):
        kept = work.kept[outcome]
        own, its = health + kept.own, max(0, its_health + kept.its - kept.result)
        after, chance = own << FIELD * unit | its << FIELD * (1 - unit), so_far * kept.chance
        if own == 0 or its == 0:
            progress.kill += chance * (health_in(after, 1) == 0)
            progress.death += chance * (health_in(after, 0) == 0)
            progress.both_fall += chance * (after == 0)
            progress.health += chance * health_in(after, 0)
            progress.its_health += chance * health_in(after, 1)
        elif kept.sets_stats:
            if (kept.duel, kept.before) != (progress.duel, stats << 1 | unit):
                kept.duel, kept.before = progress.duel, stats << 1 | unit
                kept.after = _changed_stats(work, key, unit, outcome)
            after |= kept.after << 2 * FIELD
            add_way(work, which, group_of(kept.after, exchange), after, exchange, chance)
        else:
            add_way(work, which, group, after | stats << 2 * FIELD, exchange, chance)


@compiled
def _changed_stats(work: Duelling, key: int, unit: int, outcome: int) -> int:
    _load(work, key)
    own = number_of_stats(work, unit, outcome, 1)
    its = number_of_stats(work, 1 - unit, outcome, 1 + work.stats.shape[1])
    return own << FIELD * unit | its << FIELD * (1 - unit)
