"""How far a weapon reaches, and what it does to an enemy, wherever the two stand."""

from battleforge.compiler.bits import highest_bit, lowest_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.formulas.machine import memo
from battleforge.formulas.machine.interpreter import run
from battleforge.formulas.machine.layout import Machine
from battleforge.tactics.model.limits import MAX_STRIKES
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import Design, Record
from battleforge.tactics.simulator.forecasts import trials
from battleforge.tactics.simulator.forecasts.buffers import Forecaster
from battleforge.tactics.simulator.rules.scripts import set_weapons

HELPERS = (0, 1, 3)  # what a `sum`, `any` or `all` over other units is tried as


@inlined
def blow_of(forecaster: Forecaster, design: Design, index: int, slot: int, other: int) -> Record:
    """Read it before the next question."""
    machine = forecaster.machine
    machine.cells[index, codes.HEALTH] = forecaster.healths[index]
    machine.cells[other, codes.HEALTH] = forecaster.healths[other]
    trials.pair_up(machine, index, other)
    question = trials.shared_question(design, trials.BLOW, index, other, slot, 0)
    key = memo.key_of(machine, forecaster.read_by, question)
    found = memo.entry_for(forecaster.blows, key)
    return found if found.key == key else _new_blow(forecaster, design, question, slot)


@compiled
def blow_if_changed(
    forecaster: Forecaster,
    design: Design,
    index: int,
    slot: int,
    other: int,
    attack: int,
    defense: int,
) -> Record:
    """The blow, were so much added to the unit's attack and to the enemy's defense."""
    cells = forecaster.machine.cells
    before = cells[index, codes.ATTACK_STAT], cells[other, codes.DEFENSE]
    cells[index, codes.ATTACK_STAT] = max(0, before[0] + attack)
    cells[other, codes.DEFENSE] = max(0, before[1] + defense)
    blow = blow_of(forecaster, design, index, slot, other)
    cells[index, codes.ATTACK_STAT], cells[other, codes.DEFENSE] = before
    return blow


@compiled
def mean_strikes(machine: Machine, design: Design) -> float:
    mean = 0.0
    for outcome in range(trials.outcomes_of(machine, design, codes.STRIKES)):
        mean += machine.chances[outcome] * min(MAX_STRIKES, max(0, machine.outcomes[outcome, 0]))
    return mean


@inlined
def _usual_gap(reach: int) -> int:
    """Cover and the like often count only from afar, so a weapon that can is tried from there."""
    return lowest_bit(reach & ~0b11) if reach > 0b11 else 1


@inlined
def stand_for(machine: Machine, blow: Record, terrain: int) -> None:
    """Put the pair where that blow is usually struck, with nobody else about."""
    trials.assume(machine, 0)
    _stand(machine, 0, _usual_gap(blow.still | blow.moved), terrain, terrain, blow.still == 0)


@compiled
def _new_blow(forecaster: Forecaster, design: Design, question: int, slot: int) -> Record:
    machine, blow = forecaster.machine, forecaster.new_blow
    set_weapons(design, machine, slot, design.own.first_slots[machine.status[0].other], True, False)
    known = _reach_of(forecaster, design, slot)
    blow.still, blow.moved, blow.needs_sight = known.still, known.moved, known.needs_sight
    blow.is_bound, blow.is_exact, of_reach = known.is_bound, known.is_exact, known.reads
    blow.most, blow.sets_stats, blow.reads, reach = 0.0, False, 0, blow.still | blow.moved
    for kind in range(len(design.own.kind_rows)):
        terrain, damage, peak = design.own.kind_rows[kind], 0.0, 0.0
        if reach:
            stand_for(machine, blow, terrain)
            damage = _damage(forecaster, design, slot)
            peak = _peak(forecaster, design, slot, terrain)
        blow.damage[kind], blow.peak[kind], blow.most = damage, peak, max(blow.most, damage)
    blow.reads = (blow.reads | of_reach) & ~trials.POSITIONS & ~trials.ROLES
    found = memo.new_entry(machine, forecaster.read_by, forecaster.blows, question, blow.reads)
    blow.key = found.key
    forecaster.blows[memo.position_for(forecaster.blows, blow.key)] = blow
    return found


@compiled
def _damage(forecaster: Forecaster, design: Design, slot: int) -> float:
    """Of a whole attack, as the two stand. The new blow notes what it read and set."""
    machine, status, blow = forecaster.machine, forecaster.machine.status[0], forecaster.new_blow
    status.reads, its_slot = 0, design.own.first_slots[status.other]
    strikes = mean_strikes(machine, design)
    blow.reads |= status.reads
    strike = trials.one_run(forecaster, design, None, codes.STRIKE, slot, its_slot)
    blow.reads |= strike.reads
    blow.sets_stats |= strike.sets_stats > 0
    return float(strikes * strike.loss)


@inlined
def _peak(forecaster: Forecaster, design: Design, slot: int, its: int) -> float:
    """The most that it does from any stand. Each loop ends if nothing has read what it varies."""
    blow, peak = forecaster.new_blow, 0.0
    reach = blow.still | blow.moved
    for own in design.own.kind_rows:
        for gap in (_usual_gap(reach), lowest_bit(reach), highest_bit(reach)):
            for moved in range(2):
                for helpers in HELPERS:
                    trials.assume(forecaster.machine, helpers)
                    _stand(forecaster.machine, 0, gap, own, its, moved)
                    peak = max(peak, _damage(forecaster, design, slot))
                    if not blow.reads & trials.GROUPS:
                        break
                if not blow.reads & trials.OWN_MOVE:
                    break
            if not blow.reads & trials.OWN_PLACE:
                break
        if not blow.reads & trials.OWN_TERRAIN:
            break
    return peak


@inlined
def reach_between(
    forecaster: Forecaster, design: Design, index: int, slot: int, other: int
) -> Record:
    trials.pair_up(forecaster.machine, index, other)
    set_weapons(design, forecaster.machine, slot, design.own.first_slots[other], True, False)
    return _reach_of(forecaster, design, slot)


@compiled
def _reach_of(forecaster: Forecaster, design: Design, slot: int) -> Record:
    machine, status = forecaster.machine, forecaster.machine.status[0]
    question = trials.shared_question(design, trials.REACH, status.one, status.other, slot, 0)
    key = memo.key_of(machine, forecaster.read_by, question)
    found = memo.entry_for(forecaster.reaches, key)
    if found.key != key:
        status.reads = 0
        still, moved = _distances(machine, design, 0, 0), _distances(machine, design, 0, 1)
        unseen = _distances(machine, design, codes.UNSEEN, 0)
        unseen_moved = _distances(machine, design, codes.UNSEEN, 1)
        reads = status.reads & ~trials.POSITIONS & ~trials.ROLES
        found = memo.new_entry(machine, forecaster.read_by, forecaster.reaches, question, reads)
        found.still, found.moved = still, moved
        found.needs_sight = (unseen, unseen_moved) != (still, moved)
        untried = trials.GROUPS | trials.HEALTHS | trials.ITS_MOVE
        untried |= (trials.OWN_TERRAIN | trials.ITS_TERRAIN) * (not design.own.has_all_kinds)
        found.is_bound = not (status.reads & untried or unseen & ~still | unseen_moved & ~moved)
        is_plain = unseen | unseen_moved == 0 or not found.needs_sight
        untried |= trials.OWN_TERRAIN | trials.ITS_TERRAIN
        found.is_exact = is_plain and not status.reads & untried
    return found


@inlined
def _stand(machine: Machine, place: int, gap: int, own: int, its: int, moved: int) -> None:
    index, other = machine.status[0].one, machine.status[0].other
    trials.stand(machine, index, place, own, moved, machine.cells[index, codes.HEALTH])
    trials.stand(machine, other, gap, its, 0, machine.cells[other, codes.HEALTH])


@compiled
def _distances(machine: Machine, design: Design, place: int, moved: int) -> int:
    """A bit for each at which the weapon may reach: on some terrain, and with or without help."""
    reach, program, kinds = 0, design.own.programs[codes.REACH], design.own.kind_rows
    for help_given in range(1 + (program.end_part > program.first_part)):
        trials.assume(machine, help_given)
        for pair in range(len(kinds) ** 2):
            for gap in range(1, design.width + design.height - 1):
                _stand(
                    machine, place, gap, kinds[pair // len(kinds)], kinds[pair % len(kinds)], moved
                )
                reach |= (run(machine, program.start_alone) != 0) << gap
            if not machine.status[0].reads & (trials.OWN_TERRAIN | trials.ITS_TERRAIN):
                break
    return reach
