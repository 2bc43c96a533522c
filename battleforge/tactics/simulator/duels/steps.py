"""One step of a duel: a strike, a trigger, or the start of an exchange."""

from battleforge.compiler.jit import compiled, inlined
from battleforge.tactics.simulator.duels.buffers import (
    BITS,
    FIELD,
    IN_BURST,
    LEFT,
    SIDE,
    Duelling,
    field,
    health_in,
)
from battleforge.tactics.simulator.duels.rows import add_ways
from battleforge.tactics.simulator.duels.spans import (
    TERMS,
    Step,
    forget_spans,
    has_room,
    in_turn,
    load,
    number_of_stats,
    outcomes,
)
from battleforge.tactics.simulator.encoding.layout import Array


@inlined
def after_a_strike(exchange: int) -> int:
    side = field(exchange, SIDE)
    exchange -= (1 << BITS * (LEFT + side)) + (1 << BITS * IN_BURST)
    return exchange if field(exchange, IN_BURST) else in_turn(exchange, 1 - side)


@compiled
def advance(work: Duelling, which: int, number: int, step: Step, exchange: int) -> None:
    """Add what a step makes of a row's ways. `exchange` is what is left after a script."""
    row, chances = work.rows[which, number], work.chances[which, number]
    way, high = row.low, row.high
    while way < high and work.progress.steps_left > 0:
        if chances[way] == 0:
            way += 1
            continue
        if not has_room(work):
            forget_spans(work)
        key = row.key + (way << FIELD)
        span, end = outcomes(work, key, step), way + 1
        first, last, mark = span.first, span.end, span.mark
        if not span.telling >> FIELD & 1:
            end = high
        while (
            end < high
            and has_room(work)
            and (chances[end] == 0 or outcomes(work, row.key + (end << FIELD), step).mark == mark)
        ):
            end += 1
        work.progress.steps_left -= (1 + last - first) * (1 + (end - way) // 16)
        for outcome in range(first, last):
            kept = work.kept[outcome]
            if step.program == TERMS:
                add_ways(work, key, kept.result, chances[way:end], kept.chance)
            else:
                _after_script(work, key, step.unit, outcome, exchange, chances[way:end])
        way = end


@inlined
def _after_script(
    work: Duelling, key: int, unit: int, outcome: int, exchange: int, chances: Array
) -> None:
    """The ways in which a unit falls go to the totals."""
    kept, progress, stats = work.kept[outcome], work.progress, key >> 2 * FIELD
    own, its = health_in(key, unit) + kept.own, health_in(key, 1 - unit) + kept.its - kept.result
    health, lowest = (max(0, its), own) if unit else (own, its)
    ended = len(chances) if health == 0 else min(len(chances), max(0, 1 - lowest))
    for way in range(ended):
        chance, other = kept.chance * chances[way], max(0, lowest + way)
        progress.kill += chance * (other == 0)
        progress.death += chance * (health == 0)
        progress.both_fall += chance * (health + other == 0)
        progress.health += chance * health
        progress.its_health += chance * other
    if ended < len(chances):
        if kept.sets_stats:
            if (kept.duel, kept.before) != (progress.duel, stats << 1 | unit):
                kept.duel, kept.before = progress.duel, stats << 1 | unit
                kept.after = _changed_stats(work, key, unit, outcome)
            stats = kept.after
        after = health | lowest + ended << FIELD | stats << 2 * FIELD
        add_ways(work, after, exchange, chances[ended:], kept.chance)


@compiled
def _changed_stats(work: Duelling, key: int, unit: int, outcome: int) -> int:
    load(work, key)
    own = number_of_stats(work, unit, outcome, 1)
    its = number_of_stats(work, 1 - unit, outcome, 1 + work.stats.shape[1])
    return own << FIELD * unit | its << FIELD * (1 - unit)
