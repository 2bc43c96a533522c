"""How far a weapon reaches, and what it does to an enemy, wherever the two stand."""

from battleforge.compiler.bits import lowest_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.formulas.machine import memo
from battleforge.formulas.machine.interpreter import run
from battleforge.formulas.machine.layout import MOST_ASSUMED, Machine
from battleforge.tactics.model.limits import MAX_STRIKES
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import Design, Record
from battleforge.tactics.simulator.forecasts import trials
from battleforge.tactics.simulator.forecasts.buffers import Forecaster
from battleforge.tactics.simulator.rules.scripts import set_weapons


@inlined
def blow_of(forecaster: Forecaster, design: Design, index: int, slot: int, other: int) -> Record:
    """Read it before the next question."""
    machine = forecaster.machine
    machine.cells[index, codes.HEALTH] = forecaster.healths[index]
    machine.cells[other, codes.HEALTH] = forecaster.healths[other]
    trials.pair_up(machine, index, other)
    question = trials.question_of(trials.BLOW, index, other, slot, 0)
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


@compiled
def _new_blow(forecaster: Forecaster, design: Design, question: int, slot: int) -> Record:
    machine, status = forecaster.machine, forecaster.machine.status[0]
    its_slot, damage = design.own.first_slots[status.other], forecaster.damage
    set_weapons(design, machine, slot, its_slot, True, False)
    known = _reach_of(forecaster, design, slot)
    still, moved, needs_sight, is_bound = (
        known.still,
        known.moved,
        known.needs_sight,
        known.is_bound,
    )
    reach, of_reach, reads = still | moved, known.reads, 0
    trials.assume_nothing(machine)
    most, sets_stats = 0.0, False
    for kind in range(len(design.own.kind_rows)):
        terrain = design.own.kind_rows[kind]
        _stand(machine, 0, lowest_bit(reach) if reach else 1, terrain, terrain, still == 0)
        status.reads = 0
        strikes = mean_strikes(machine, design) if reach else 0.0
        reads |= status.reads
        strike = trials.one_run(forecaster, design, codes.STRIKE, slot, its_slot)
        damage[kind], reads = strikes * strike.loss, reads | strike.reads
        most = max(most, damage[kind])
        sets_stats |= strike.sets_stats > 0
    is_rough = reads & trials.POSITIONS & ~trials.ITS_TERRAIN != 0
    reads = (reads | of_reach) & ~trials.POSITIONS & ~trials.ROLES
    found = memo.new_entry(machine, forecaster.read_by, forecaster.blows, question, reads)
    found.still, found.moved, found.needs_sight = still, moved, needs_sight
    found.most, found.sets_stats, found.is_rough, found.is_bound = (
        most,
        sets_stats,
        is_rough,
        is_bound,
    )
    for kind in range(len(damage)):
        found.damage[kind] = damage[kind]
    return found


@inlined
def _reach_of(forecaster: Forecaster, design: Design, slot: int) -> Record:
    machine, status = forecaster.machine, forecaster.machine.status[0]
    question = trials.question_of(trials.REACH, status.one, status.other, slot, 0)
    key = memo.key_of(machine, forecaster.read_by, question)
    found = memo.entry_for(forecaster.reaches, key)
    if found.key != key:
        status.reads = 0
        still, moved = _distances(machine, design, 0, 0), _distances(machine, design, 0, 1)
        needs_sight = _distances(machine, design, codes.UNSEEN, 0) != still
        reads = status.reads & ~trials.POSITIONS & ~trials.ROLES
        found = memo.new_entry(machine, forecaster.read_by, forecaster.reaches, question, reads)
        found.still, found.moved, found.needs_sight = still, moved, needs_sight
        found.is_bound = not status.reads & (trials.GROUPS | trials.HEALTHS)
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
        for register in range(MOST_ASSUMED):
            machine.registers[register] = help_given
        for pair in range(len(kinds) ** 2):
            for gap in range(1, design.width + design.height - 1):
                _stand(
                    machine, place, gap, kinds[pair // len(kinds)], kinds[pair % len(kinds)], moved
                )
                reach |= (run(machine, program.start_alone) != 0) << gap
            if not machine.status[0].reads & (trials.OWN_TERRAIN | trials.ITS_TERRAIN):
                break
    return reach
