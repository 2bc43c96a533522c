"""Running a designer's formulas and scripts on a state.

The machine keeps the units' own stats. Their other stats are copied in before a program runs.
"""

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.formulas.machine.interpreter import run
from battleforge.formulas.machine.layout import PLACE, Machine
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE, Design, State
from battleforge.tactics.simulator.rules.health import heal, hurt, refresh_stats, wound
from battleforge.tactics.simulator.rules.queries import everyone, per_turn


@inlined
def put_on_tile(design: Design, state: State, index: int, tile: int) -> None:
    """For formulas alone."""
    state.machine.cells[index, PLACE] = tile
    state.machine.cells[index, codes.TERRAIN] = design.own.terrain_rows[tile]


@compiled
def load_units(design: Design, state: State, units: int) -> None:
    """Those with a bit in `units`."""
    state.machine.registers[codes.ROUND] = state.status[0].round
    for index in each_bit(units):
        unit, cells = state.units[index], state.machine.cells[index]
        put_on_tile(design, state, index, unit.tile)
        cells[codes.MOVED] = unit.has_moved | unit.has_run | unit.has_charged
        cells[codes.HEALTH], cells[codes.SPEED] = unit.health, unit.speed
        cells[codes.ATTACK_STAT], cells[codes.DEFENSE] = unit.attack + unit.bonus, unit.defense


@inlined
def load_scene(design: Design, state: State, units: int) -> None:
    """These units, and all others if any formula can ask about them."""
    load_units(design, state, units | everyone(state) if design.own.uses_groups else units)


@inlined
def set_roles(state: State, index: int, other: int) -> None:
    registers, team = state.machine.registers, state.units[index].team
    registers[codes.UNIT], registers[codes.TARGET] = index, other
    registers[codes.FRIENDS_OF_UNIT] = state.living[team]
    registers[codes.ENEMIES_OF_UNIT] = state.living[1 - team]


@inlined
def set_weapons(
    design: Design, machine: Machine, slot: int, other_slot: int, attacking: bool, free: bool
) -> None:
    registers, rows = machine.registers, design.own.weapon_rows
    registers[codes.WEAPON], registers[codes.TARGET_WEAPON] = rows[slot], rows[other_slot]
    registers[codes.ATTACKING], registers[codes.FREE] = attacking, free


@inlined
def value_of(design: Design, state: State, program: int) -> int:
    """Of a formula that rolls no dice."""
    return run(state.machine, design.own.programs[program].start)


@inlined
def rolled_value(design: Design, state: State, program: int) -> int:
    status, dice = state.status[0], state.machine.status[0]
    dice.seed, dice.rolled = status.seed, status.dice_rolled
    value = value_of(design, state, program)
    status.dice_rolled = dice.rolled
    return value


@compiled
def run_script(design: Design, state: State, program: int, index: int, other: int) -> None:
    """With the stats that it sets, and then its `damage`. The units must be loaded, and stay so."""
    set_roles(state, index, index if other == NONE else other)
    damage = rolled_value(design, state, program)
    if design.own.programs[program].sets_stats:
        _keep_changes(design, state, index, index)
        if other not in (NONE, index):
            _keep_changes(design, state, index, other)
    if damage > 0 and other != NONE and state.units[other].health > 0:
        hurt(state, state.units[index], other, damage)
        state.machine.cells[other, codes.HEALTH] = state.units[other].health


@inlined
def _keep_changes(design: Design, state: State, by: int, index: int) -> None:
    unit, cells = state.units[index], state.machine.cells[index]
    is_same = (cells[codes.HEALTH] == unit.health) & (cells[codes.SPEED] == unit.speed)
    is_same &= cells[codes.ATTACK_STAT] == unit.attack + unit.bonus
    if not is_same & (cells[codes.DEFENSE] == unit.defense):
        _change_unit(design, state, by, index)


@compiled
def _change_unit(design: Design, state: State, by: int, index: int) -> None:
    unit, cells = state.units[index], state.machine.cells[index]
    attack, defense, speed = cells[codes.ATTACK_STAT], cells[codes.DEFENSE], cells[codes.SPEED]
    if unit.health == 0:
        load_units(design, state, 1 << index)
        return
    if (attack, defense, speed) != (unit.attack + unit.bonus, unit.defense, unit.speed):
        _set_stats(state, index, attack, defense, speed)
    if cells[codes.HEALTH] > unit.health:
        heal(state.units[by], unit, cells[codes.HEALTH] - unit.health)
    elif cells[codes.HEALTH] < unit.health:
        wound(state, state.units[by], index, unit.health - cells[codes.HEALTH])
        refresh_stats(state, index)
    load_units(design, state, 1 << index)


@inlined
def _set_stats(state: State, index: int, attack: int, defense: int, speed: int) -> None:
    """Lasting changes and a bonus still wear off from there."""
    unit = state.units[index]
    if attack != unit.attack + unit.bonus:
        unit.bonus = min(unit.bonus, attack)
        unit.base_attack = attack - unit.bonus - unit.attack_change
    if defense != unit.defense:
        unit.base_defense = defense - per_turn(state, index, codes.CHANGE_DEFENSE)
    if speed != unit.speed:
        unit.base_speed = speed - per_turn(state, index, codes.CHANGE_SPEED)
        unit.usual_speed = max(1, unit.base_speed)
    refresh_stats(state, index)


@inlined
def run_triggers(design: Design, state: State, moment: int, units: int, targets: int) -> None:
    """For those of these units that live. With `targets`, it runs once for each."""
    if design.own.moments and design.own.moments >> moment & 1:
        _run_triggers(design, state, moment, units, targets)


@compiled
def _run_triggers(design: Design, state: State, moment: int, units: int, targets: int) -> None:
    load_scene(design, state, units | targets)
    for trigger in range(len(design.own.triggers)):
        for index in each_bit(units if design.own.triggers[trigger] == moment else 0):
            for other in each_bit(targets or 1):
                if state.units[index].health > 0:
                    program = codes.FIRST_TRIGGER + trigger
                    run_script(design, state, program, index, other if targets else NONE)
