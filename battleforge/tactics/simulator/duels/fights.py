"""Whole exchanges and whole fights, and the entry point that counts them."""

from battleforge.compiler.bits import bit_count, each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.kernels import entry_point
from battleforge.formulas.machine.layout import PLACE
from battleforge.tactics.simulator.duels import rows, spans, steps
from battleforge.tactics.simulator.duels.buffers import (
    BETWEEN,
    COUNTER_SLOT,
    FIELD,
    SET_ASIDE,
    SIDE,
    STATS,
    STRIKING,
    Duelling,
    field,
    health_in,
)
from battleforge.tactics.simulator.duels.spans import Step
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE, Array, Record

MOST_ROUNDS = 50
NEAREST_TRIED = 3  # of the distances in reach, beside the farthest
MOST_STEPS = 12_000_000  # for one duel. Past them, it is sampled
MOST_SAMPLES, LEAST_SAMPLES, STEPS_OF_A_SAMPLED_STEP = 4_000, 100, 5


@entry_point
def count_duels(work: Duelling, duels: Array) -> None:
    for duel in duels:
        if duel.is_to_death:
            _count(work, duel)
        else:
            _find_best_distance(work, duel)


@inlined
def _find_best_distance(work: Duelling, duel: Record) -> None:
    """It stays 0 if there is none in reach."""
    _line_up(work, duel)
    reach = 0
    for distance in range(1, codes.UNSEEN):
        work.machine.cells[1, PLACE] = distance
        spans.take_roles(work, 0, duel.slot, duel.slot, True)
        reach |= (spans.value_of(work, codes.REACH) != 0) << distance
    best, most = 0, -3.0
    for distance in each_bit(reach):
        if bit_count(reach & (1 << distance) - 1) < NEAREST_TRIED or reach >> distance == 1:
            duel.distance = distance
            _count(work, duel)
            gain = duel.dealt / _full_health(work, duel.defender)
            gain -= duel.taken / _full_health(work, duel.attacker)
            if gain > most + 1e-9:
                best, most = distance, gain
    if best != duel.distance:
        duel.distance = best
        _count(work, duel)


@inlined
def _full_health(work: Duelling, archetype: int) -> int:
    return int(work.machine.cells[archetype, codes.HEALTH])


@compiled
def _line_up(work: Duelling, duel: Record) -> None:
    cells, progress, key = work.machine.cells, work.progress, 0
    for which in (BETWEEN, STRIKING, STATS):
        rows.clear(work, which)
    progress.duel, progress.stage = progress.duel + 1, progress.stage + 1
    work.tellings[:] = 0
    progress.archetypes[0], progress.archetypes[1] = duel.attacker, duel.defender
    for unit in range(2):
        for column in range(PLACE, cells.shape[1]):
            cells[unit, column] = cells[progress.archetypes[unit], column]
        cells[unit, codes.TERRAIN] = work.own.terrain_rows[duel.terrain]
        progress.loaded[unit] = spans.number_of_stats(work, unit, NONE, 0)
        key |= cells[unit, codes.HEALTH] << FIELD * unit
        key |= progress.loaded[unit] << FIELD * (2 + unit)
    work.machine.registers[codes.ROUND], work.chances[SET_ASIDE, 0, 0] = 1, 1.0
    rows.add_ways(work, key, 0, work.chances[SET_ASIDE, 0, :1], 1.0)


@compiled
def _count(work: Duelling, duel: Record) -> None:
    progress, status, samples = work.progress, work.machine.status[0], 1
    _begin(progress, False)
    _play(work, duel)
    if progress.steps_left <= 0:
        _begin(progress, True)
        status.seed = status.rolled = samples = used = 0
        while samples < LEAST_SAMPLES or (samples < MOST_SAMPLES and used < MOST_STEPS):
            progress.steps_left = MOST_STEPS
            _play(work, duel)
            samples += 1
            used += (MOST_STEPS - progress.steps_left) * STEPS_OF_A_SAMPLED_STEP
    total = samples - progress.dropped
    duel.kill, duel.death = progress.kill / total, progress.death / total
    duel.both_fall, duel.is_exact = progress.both_fall / total, progress.is_exact
    duel.dealt = _full_health(work, duel.defender) - progress.its_health / total
    duel.taken = _full_health(work, duel.attacker) - progress.health / total


@inlined
def _begin(progress: Record, is_sampling: bool) -> None:
    progress.kill = progress.death = progress.both_fall = progress.dropped = 0.0
    progress.health = progress.its_health = 0.0
    progress.steps_left, progress.is_sampling = MOST_STEPS, is_sampling
    progress.is_exact = not is_sampling


@compiled
def _play(work: Duelling, duel: Record) -> None:
    _line_up(work, duel)
    for turn in range(2 * MOST_ROUNDS if duel.is_to_death else 1):
        unit = turn & 1
        work.machine.registers[codes.ROUND] = work.own.like_rounds[turn // 2 + 1]
        distance = duel.reply_distance if unit else duel.distance
        if duel.is_to_death:
            _run_triggers(work, unit, codes.ON_TURN_START)
        if distance > 0:
            work.machine.cells[1, PLACE] = distance
            _exchange(work, unit, duel.reply_slot if unit else duel.slot)
        if duel.is_to_death:
            _run_triggers(work, unit, codes.ON_TURN_END)
        if work.progress.counts[BETWEEN] == 0 or work.progress.steps_left <= 0:
            break
    for number in range(work.progress.counts[BETWEEN]):
        row = work.rows[BETWEEN, number]
        for way in range(row.low, row.high):
            chance = work.chances[BETWEEN, number, way]
            work.progress.health += chance * health_in(row.key, 0)
            work.progress.its_health += chance * (health_in(row.key, 1) + way)


@compiled
def _advance_all(work: Duelling, step: Step) -> None:
    for number in range(rows.set_aside(work)):
        steps.advance(work, SET_ASIDE, number, step, 0)


@inlined
def _run_triggers(work: Duelling, unit: int, moment: int) -> None:
    for trigger in range(len(work.own.triggers)):
        if work.own.triggers[trigger] == moment:
            _advance_all(work, Step(codes.FIRST_TRIGGER + trigger, unit, 0, 0, False))


@compiled
def _exchange(work: Duelling, attacker: int, slot: int) -> None:
    """The ways with most strikes left go first, so that all that can merge have done so."""
    work.latest[:] = NONE
    _advance_all(work, Step(spans.TERMS, attacker, slot, 0, True))
    first_slot = work.own.first_slots[work.progress.archetypes[1 - attacker]]
    for strikes in range(len(work.latest) - 1, 0, -1):
        number = work.latest[strikes]
        while number != NONE and work.progress.steps_left > 0:
            exchange = work.rows[STRIKING, number].exchange
            side, its_slot = field(exchange, SIDE), first_slot + field(exchange, COUNTER_SLOT)
            own, other = (its_slot, slot) if side else (slot, its_slot)
            step = Step(codes.STRIKE, attacker ^ side, own, other, side == 0)
            steps.advance(work, STRIKING, number, step, steps.after_a_strike(exchange))
            number = work.rows[STRIKING, number].previous
    rows.clear(work, STRIKING)
