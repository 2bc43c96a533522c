"""Whole exchanges and whole fights, and the entry point that counts them."""

from battleforge.compiler.bits import bit_count, each_bit
from battleforge.compiler.jit import compiled, entry_point, inlined
from battleforge.compiler.references import by_reference
from battleforge.formulas.machine.layout import PLACE
from battleforge.tactics.simulator.duels import steps
from battleforge.tactics.simulator.duels.buffers import (
    BETWEEN,
    COUNTER_SLOT,
    FIELD,
    SIDE,
    STATS,
    STRIKING,
    Duelling,
    add_way,
    clear_ways,
    field,
    group_of,
)
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE, Array, Record

MOST_ROUNDS = 50
# Between exchanges, a way with less chance is dropped, and so are all once they have less together.
NEGLIGIBLE, NEGLIGIBLE_IN_ALL = 1e-7, 1e-4
NEAREST_TRIED = 3  # of the distances in reach, beside the farthest
MOST_STEPS = 12_000_000  # for one duel. Past them, it is sampled
MOST_SAMPLES, LEAST_SAMPLES, STEPS_OF_A_SAMPLED_STEP = 4_000, 100, 5


@entry_point
def count_duels(work: Duelling, duels: Array) -> None:
    _count_duels(by_reference(work), duels)


@compiled
def _count_duels(work: Duelling, duels: Array) -> None:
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
        steps.take_roles(work, 0, duel.slot, duel.slot, True)
        reach |= (steps.value_of(work, codes.REACH) != 0) << distance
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
    for which in range(STATS + 1):
        clear_ways(work, which)
    progress.duel += 1
    progress.archetypes[0], progress.archetypes[1] = duel.attacker, duel.defender
    for unit in range(2):
        for column in range(PLACE, cells.shape[1]):
            cells[unit, column] = cells[progress.archetypes[unit], column]
        cells[unit, codes.TERRAIN] = work.own.terrain_rows[duel.terrain]
        progress.loaded[unit] = steps.number_of_stats(work, unit, NONE, 0)
        key |= cells[unit, codes.HEALTH] << FIELD * unit
        key |= progress.loaded[unit] << FIELD * (2 + unit)
    work.machine.registers[codes.ROUND], progress.stride = 1, cells[0, codes.HEALTH] + 1
    add_way(work, BETWEEN, 0, key, 0, 1.0)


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
    for way in work.ways[BETWEEN, : work.progress.counts[BETWEEN]]:
        work.progress.health += way.chance * steps.health_in(way.key, 0)
        work.progress.its_health += way.chance * steps.health_in(way.key, 1)


@inlined
def _set_aside(work: Duelling) -> int:
    """Move the ways from BETWEEN to `set_aside`, and say how many there are."""
    count, kept, dropped = 0, 0.0, 0.0
    for way in work.ways[BETWEEN, : work.progress.counts[BETWEEN]]:
        is_kept = way.chance >= NEGLIGIBLE
        kept, dropped = kept + way.chance * is_kept, dropped + way.chance * (not is_kept)
        work.set_aside[count], count = way, count + is_kept
    clear_ways(work, BETWEEN)
    work.progress.stage += 1
    work.progress.dropped += dropped + kept * (kept < NEGLIGIBLE_IN_ALL)
    return count * (kept >= NEGLIGIBLE_IN_ALL)


@compiled
def _run_triggers(work: Duelling, unit: int, moment: int) -> None:
    for trigger in range(len(work.own.triggers)):
        for way in work.set_aside[
            : _set_aside(work) if work.own.triggers[trigger] == moment else 0
        ]:
            span = steps.outcomes(work, way.key, codes.FIRST_TRIGGER + trigger, unit, 0, 0, False)
            steps.spread(work, span, unit, way, 0)


@compiled
def _exchange(work: Duelling, attacker: int, slot: int) -> None:
    """The ways with most strikes left go first, so that all that can merge have done so."""
    progress = work.progress
    work.latest[:] = NONE
    for way in work.set_aside[: _set_aside(work)]:
        span = steps.outcomes(work, way.key, steps.TERMS, attacker, slot, 0, True)
        for kept in work.kept[span.first : span.end]:
            which, group = (
                STRIKING if kept.result else BETWEEN,
                group_of(way.key >> 2 * FIELD, kept.result),
            )
            add_way(work, which, group, way.key, kept.result, way.chance * kept.chance)
    first_slot = work.own.first_slots[progress.archetypes[1 - attacker]]
    progress.stage += 1
    for strikes in range(len(work.latest) - 1, 0, -1):
        number = work.latest[strikes]
        while number != NONE and progress.steps_left > 0:
            way = work.ways[STRIKING, number]
            side, its_slot = (
                field(way.exchange, SIDE),
                first_slot + field(way.exchange, COUNTER_SLOT),
            )
            own, other = (its_slot, slot) if side else (slot, its_slot)
            span = steps.outcomes(
                work, way.key, codes.STRIKE, attacker ^ side, own, other, side == 0
            )
            steps.spread(work, span, attacker ^ side, way, steps.after_a_strike(way.exchange))
            number = way.previous
    clear_ways(work, STRIKING)
