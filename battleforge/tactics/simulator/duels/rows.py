"""Sets of rows, in which ways that come to the same thing are merged."""

from battleforge.compiler.jit import compiled, inlined
from battleforge.formulas.machine.memo import question_of
from battleforge.tactics.simulator.duels.buffers import (
    BETWEEN,
    FIELD,
    LEFT,
    MASK,
    MOST_ROWS,
    ROW,
    SET_ASIDE,
    STRIKING,
    Duelling,
    field,
    health_in,
)
from battleforge.tactics.simulator.encoding.layout import Array

# Between exchanges, a way with less chance is dropped, and so are all once they have less together.
NEGLIGIBLE, NEGLIGIBLE_IN_ALL = 1e-8, 1e-4
_LONG_STEP = 9_973


@inlined
def row_for(work: Duelling, which: int, key: int, exchange: int) -> int:
    """Its number in the set. If that is full, the count is given up."""
    positions, rows, progress = work.positions[which], work.rows[which], work.progress
    # Rows that differ only in the first unit's health lie close, which suits the cache.
    position = question_of(key >> FIELD, exchange) + (key & MASK) & 2 * MOST_ROWS - 1
    while positions[position]:
        row = rows[positions[position] - 1]
        if row.key == key and row.exchange == exchange:
            return int(positions[position] - 1)
        position = position + _LONG_STEP & 2 * MOST_ROWS - 1
    number = progress.counts[which]
    if number == MOST_ROWS:
        progress.steps_left = 0
        return 0
    row, strikes = rows[number], field(exchange, LEFT) + field(exchange, LEFT + 1)
    row.key, row.exchange, row.position, row.low, row.high = key, exchange, position, ROW, 0
    row.previous, work.latest[strikes] = work.latest[strikes], number
    positions[position] = progress.counts[which] = number + 1
    return int(number)


@inlined
def add_ways(work: Duelling, key: int, exchange: int, chances: Array, share: float) -> None:
    """The first has this key, and in each further one the second unit has 1 more health."""
    which, done = STRIKING if exchange else BETWEEN, 0
    while done < len(chances):
        low = health_in(key, 1) % ROW
        count = min(ROW - low, len(chances) - done)
        number = row_for(work, which, key - (low << FIELD), exchange)
        row, sums = work.rows[which, number], work.chances[which, number]
        row.low, row.high = min(row.low, low), max(row.high, low + count)
        for way in range(count):
            sums[low + way] += share * chances[done + way]
        key, done = key + (count << FIELD), done + count


@compiled
def clear(work: Duelling, which: int) -> None:
    for number in range(work.progress.counts[which]):
        row = work.rows[which, number]
        work.positions[which, row.position] = 0
        for way in range(row.low, row.high):
            work.chances[which, number, way] = 0.0
    work.progress.counts[which] = 0


@compiled
def set_aside(work: Duelling) -> int:
    """Move the rows from BETWEEN to SET_ASIDE, and say how many there are."""
    count, kept, dropped = 0, 0.0, 0.0
    for number in range(work.progress.counts[BETWEEN]):
        row, chances = work.rows[BETWEEN, number], work.chances[BETWEEN, number]
        copy, low, high = work.chances[SET_ASIDE, count], ROW, 0
        for way in range(row.low, row.high):
            is_kept = chances[way] >= NEGLIGIBLE
            copy[way] = chances[way] * is_kept
            kept, dropped = kept + copy[way], dropped + chances[way] * (not is_kept)
            low, high = min(low, way + ROW * (not is_kept)), max(high, (way + 1) * is_kept)
        work.rows[SET_ASIDE, count] = row
        work.rows[SET_ASIDE, count].low, work.rows[SET_ASIDE, count].high = low, high
        count += high > 0
    clear(work, BETWEEN)
    work.progress.dropped += dropped + kept * (kept < NEGLIGIBLE_IN_ALL)
    return count * (kept >= NEGLIGIBLE_IN_ALL)
