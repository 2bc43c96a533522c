"""What an attack or a script would do from a given tile, and what would come back."""

from typing import NamedTuple

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.formulas.machine import memo
from battleforge.formulas.machine.interpreter import run
from battleforge.formulas.machine.layout import PLACE, READ_BITS, Machine
from battleforge.tactics.model.limits import MAX_EFFECTS
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE, Design, Record, State
from battleforge.tactics.simulator.forecasts import trials
from battleforge.tactics.simulator.forecasts.blows import mean_strikes
from battleforge.tactics.simulator.forecasts.buffers import Forecaster
from battleforge.tactics.simulator.forecasts.losses import Loss, Strike, loss_from
from battleforge.tactics.simulator.forecasts.shifts import learnt_worth, shift_of
from battleforge.tactics.simulator.rules import scripts
from battleforge.tactics.simulator.rules.combat import damage_to_defeat
from battleforge.tactics.simulator.rules.exchange import reaches, slots_of
from battleforge.tactics.simulator.rules.movement import distance
from battleforge.tactics.simulator.rules.queries import is_clear

_ONE_UNIT = (1 << READ_BITS) - 1


class Fate(NamedTuple):
    """Of one unit. The last two are what the stats that it gets will come to, as in `shifts`."""

    loss: float  # the mean, in health. It is negative for a gain
    fatal: float  # the chance
    output: float
    safety: float


class Forecast(NamedTuple):
    own: Fate
    its: Fate
    reads: int  # as in `trials`: what would have to differ for another tile to do better


class _Attack(NamedTuple):
    """One side's strike."""

    strike: Strike
    gain: float  # of its target
    own_loss: float
    sets_stats: float
    own_shift: tuple[float, float]
    its_shift: tuple[float, float]
    reads: int


@inlined
def take_places(
    forecaster: Forecaster, design: Design, state: State, index: int, other: int, gap: int
) -> None:
    """As the loaded units stand, but so far apart."""
    machine, cells = forecaster.machine, state.machine.cells
    start, goal = cells[index, PLACE], cells[other, PLACE]
    for each, place in (
        (index, 0 if is_clear(design, start, goal) else codes.UNSEEN),
        (other, gap),
    ):
        terrain, moved = cells[each, codes.TERRAIN], cells[each, codes.MOVED]
        trials.stand(machine, each, place, terrain, moved, forecaster.healths[each])


@inlined
def take_roles(
    machine: Machine, design: Design, index: int, slot: int, other: int, its_slot: int, began: bool
) -> None:
    machine.registers[codes.UNIT], machine.registers[codes.TARGET] = index, other
    scripts.set_weapons(design, machine, slot, its_slot, began, False)


@inlined
def can_attack_from(
    design: Design, state: State, reach: Record, attack: tuple[int, int, int], tile: int
) -> bool:
    """For a unit, its slot and an enemy. Formulas see the unit there, until it is loaded."""
    index, slot, other = attack
    unit, goal = state.units[index], state.units[other].tile
    has_moved = unit.has_moved | (tile != unit.tile)
    scripts.put_on_tile(design, state, index, tile)
    state.machine.cells[index, codes.MOVED] = has_moved
    if not reach.is_exact:
        return reaches(design, state, index, slot, other)
    distances = reach.moved if has_moved else reach.still
    is_open = is_clear(design, tile, goal) | (not reach.needs_sight)
    return bool(distances >> distance(design, tile, goal) & is_open)


@compiled
def attack_forecast(
    forecaster: Forecaster, design: Design, state: State, index: int, slot: int, other: int
) -> Forecast:
    """From where `can_attack_from` has put the unit."""
    machine, unit, enemy = forecaster.machine, state.units[index], state.units[other]
    gap = distance(design, state.machine.cells[index, PLACE], enemy.tile)
    take_places(forecaster, design, state, index, other, gap)
    terms = _terms(forecaster, design, state, index, slot, other)
    strikes, burst = terms.strikes, terms.burst
    its_strikes, its_burst = terms.its_strikes, terms.its_burst
    its_slot = design.own.first_slots[other] + terms.its_weapon
    is_first, reads = terms.is_first, terms.reads
    machine.cells[other, PLACE] = min(gap, design.own.widest_gap)  # so that fewer are worked out
    take_roles(machine, design, index, slot, other, its_slot, True)
    ours = _attack(forecaster, design, state, codes.STRIKE, slot, its_slot)
    dealt = loss_from(ours.strike, strikes, damage_to_defeat(enemy))
    if its_strikes <= 0:
        return _one_sided(ours, strikes, dealt, unit, enemy, reads)
    opening = min(burst, strikes) * is_first
    early = (
        dealt if opening >= strikes else loss_from(ours.strike, opening, damage_to_defeat(enemy))
    )
    if early.fatal < 1:  # it strikes back with the health that it has left
        wound = (early.mean - early.fatal * damage_to_defeat(enemy)) / (1 - early.fatal)
        left = max(1, enemy.health - max(0, int(wound) - enemy.shield))
        machine.cells[other, codes.HEALTH] = trials.health_level(left, enemy.max_health)
    take_roles(machine, design, other, its_slot, index, slot, False)
    theirs = _attack(forecaster, design, state, codes.STRIKE, its_slot, slot)
    taken = loss_from(theirs.strike, its_strikes, damage_to_defeat(unit))
    # Whoever falls on the way misses about half of the strikes that come after the first burst.
    its_share = 1 - early.fatal - (dealt.fatal - early.fatal) * _later(its_strikes, its_burst) / 2
    share = 1 - its_share * taken.fatal * (_later(strikes, burst) / 2 if is_first else 0.5)
    if not is_first and its_burst >= its_strikes:
        share = 1 - taken.fatal
    own = _fate(ours, strikes * share, theirs, its_strikes * its_share, taken, its_share, unit)
    its = _fate(theirs, its_strikes * its_share, ours, strikes * share, dealt, share, enemy)
    its_reads = theirs.reads >> READ_BITS & _ONE_UNIT | theirs.reads & trials.GROUPS
    return Forecast(own, its, reads | ours.reads | its_reads)


@inlined
def _later(strikes: float, burst: float) -> float:
    return max(0.0, 1 - burst / strikes) if strikes > 0 else 0.0


@inlined
def _fate(
    made: _Attack,
    strikes: float,
    borne: _Attack,
    its_strikes: float,
    loss: Loss,
    share: float,
    unit: Record,
) -> Fate:
    """Of a unit that makes some strikes, and bears this share of a loss from others."""
    cost = strikes * made.own_loss - its_strikes * borne.gain
    mean = max(share * loss.mean + cost, float(unit.health - unit.max_health))
    fatal = 1.0 if cost >= unit.health else share * loss.fatal
    by_own, by_its = min(1.0, strikes * made.sets_stats), min(1.0, its_strikes * borne.sets_stats)
    output = by_own * made.own_shift[0] + by_its * borne.its_shift[0]
    safety = by_own * made.own_shift[1] + by_its * borne.its_shift[1]
    return Fate(mean, fatal, (1 - fatal) * output, (1 - fatal) * safety)


@inlined
def _one_sided(
    ours: _Attack, strikes: float, dealt: Loss, unit: Record, enemy: Record, reads: int
) -> Forecast:
    own = _fate(ours, strikes, ours, 0.0, dealt, 0.0, unit)
    return Forecast(own, _fate(ours, 0.0, ours, strikes, dealt, 1.0, enemy), reads | ours.reads)


@compiled
def _attack(
    forecaster: Forecaster, design: Design, state: State, program: int, slot: int, its_slot: int
) -> _Attack:
    """For the roles that are set."""
    machine, own, its = forecaster.machine, (0.0, 0.0), (0.0, 0.0)
    trials.pair_up(machine, machine.registers[codes.UNIT], machine.registers[codes.TARGET])
    found = trials.one_run(forecaster, design, state, program, slot, its_slot)
    strike = Strike(float(found.harms), float(found.loss), float(found.squared_loss))
    gain, own_loss, sets_stats, reads = found.gain, found.own_loss, found.sets_stats, found.reads
    if sets_stats > 0:
        shift = shift_of(forecaster, design, state, program, slot, its_slot)
        own = float(shift.own_output), shift.own_safety + learnt_worth(forecaster, shift, 0)
        its = float(shift.output), shift.safety + learnt_worth(forecaster, shift, 1)
    return _Attack(strike, float(gain), float(own_loss), float(sets_stats), own, its, reads)


@compiled
def script_forecast(
    forecaster: Forecaster,
    design: Design,
    state: State,
    program: int,
    pair: tuple[int, int],
    gap: int,
    health: int,
) -> Forecast:
    """Of an ability's script, run by the first unit on the second, were that at this health."""
    (index, other), machine = pair, forecaster.machine
    take_places(forecaster, design, state, index, other, gap)
    machine.cells[other, codes.HEALTH] = health
    preparations = design.own.programs[program].preparations
    for bit in each_bit(preparations):
        trials.take_likeliest_changes(machine, design, program - MAX_EFFECTS + bit, index)
    machine.registers[codes.UNIT], machine.registers[codes.TARGET] = index, other
    made = _attack(forecaster, design, state, program, 0, 0)
    for column in range(codes.HEALTH + 1, machine.end_set if preparations else 0):
        machine.cells[index, column] = state.machine.cells[index, column]
    unit, target = state.units[index], state.units[other]
    dealt = loss_from(made.strike, 1.0, health + target.shield)
    forecast = _one_sided(made, 1.0, dealt, unit, target, 0)
    its = Fate(dealt.mean - made.gain, forecast.its.fatal, forecast.its.output, forecast.its.safety)
    return Forecast(forecast.own, its, trials.ANYTHING if made.sets_stats else made.reads)


@inlined
def trigger_forecast(
    forecaster: Forecaster, design: Design, state: State, trigger: int, index: int, kind: int
) -> Forecast:
    """For a loaded unit, were it on this kind of terrain."""
    cells, program = state.machine.cells[index], codes.FIRST_TRIGGER + trigger
    terrain, cells[codes.TERRAIN] = cells[codes.TERRAIN], design.own.kind_rows[kind]
    health = forecaster.healths[index]
    forecast = script_forecast(forecaster, design, state, program, (index, index), 0, health)
    cells[codes.TERRAIN] = terrain
    return forecast


@compiled
def free_strike_forecast(
    forecaster: Forecaster, design: Design, state: State, index: int, slot: int, mover: int
) -> Fate:
    """The mover's."""
    enemy, unit, its_slot = state.units[index], state.units[mover], design.own.first_slots[mover]
    take_places(forecaster, design, state, index, mover, distance(design, enemy.tile, unit.tile))
    take_roles(forecaster.machine, design, index, slot, mover, its_slot, True)
    forecaster.machine.registers[codes.FREE] = 1
    made = _attack(forecaster, design, state, codes.STRIKE, slot, its_slot)
    dealt = loss_from(made.strike, 1.0, damage_to_defeat(unit))
    return _fate(made, 0.0, made, 1.0, dealt, 1.0, unit)


@inlined
def _terms(
    forecaster: Forecaster, design: Design, state: State, index: int, slot: int, other: int
) -> Record:
    trials.pair_up(forecaster.machine, index, other)
    question = trials.shared_question(design, trials.TERMS, index, other, slot, 0)
    key = memo.key_of(forecaster.machine, forecaster.read_by, question)
    found = memo.entry_for(forecaster.terms, key)
    if found.key == key and not found.reads & trials.GROUPS:  # each formula has its own of those
        return found
    return _new_terms(forecaster, design, state, question, slot)


@compiled
def formula_value(machine: Machine, design: Design, state: State, program: int) -> int:
    trials.assume_as_on_board(machine, design, state, program, trials.GROUPS)
    return run(machine, design.own.programs[program].start_alone)


@compiled
def counter_slot(
    machine: Machine, design: Design, state: State, index: int, slot: int, other: int
) -> int:
    """The weapon that strikes back, or NONE. If there is one, its roles are left set."""
    for each in slots_of(design, other):
        take_roles(machine, design, other, each, index, slot, False)
        is_willing = formula_value(machine, design, state, codes.COUNTER)
        if is_willing and formula_value(machine, design, state, codes.REACH):
            return each
    return NONE


@compiled
def _side(machine: Machine, design: Design, state: State) -> tuple[float, int, int]:
    trials.assume_as_on_board(machine, design, state, codes.STRIKES, trials.GROUPS)
    strikes, priority = (
        mean_strikes(machine, design),
        formula_value(machine, design, state, codes.PRIORITY),
    )
    return strikes, priority, max(1, formula_value(machine, design, state, codes.BURST))


@compiled
def _new_terms(
    forecaster: Forecaster, design: Design, state: State, question: int, slot: int
) -> Record:
    machine, status = forecaster.machine, forecaster.machine.status[0]
    index, other, its_slot = status.one, status.other, design.own.first_slots[status.other]
    status.reads, its_strikes, its_priority, its_burst = 0, 0.0, NONE, 1
    answer = counter_slot(machine, design, state, index, slot, other)
    if answer != NONE:
        its_slot = answer
        its_strikes, its_priority, its_burst = _side(machine, design, state)
    take_roles(machine, design, index, slot, other, its_slot, True)
    strikes, priority, burst = _side(machine, design, state)
    reads = status.reads & ~trials.ROLES
    found = memo.new_entry(machine, forecaster.read_by, forecaster.terms, question, reads)
    found.strikes, found.burst = strikes, burst
    found.its_strikes, found.its_burst = its_strikes, its_burst
    found.its_weapon = its_slot - design.own.first_slots[other]
    found.is_first = priority >= its_priority
    return found
