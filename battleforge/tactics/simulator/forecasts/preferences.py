"""What a team's `prefer` makes of an attack."""

import math

import numpy as np

from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.splitmix import output
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE, Design, State
from battleforge.tactics.simulator.forecasts.buffers import Forecaster
from battleforge.tactics.simulator.forecasts.odds import exchange_odds
from battleforge.tactics.simulator.rules import scripts
from battleforge.tactics.simulator.rules.combat import hit_damage, weapon_used
from battleforge.tactics.simulator.rules.movement import relocate
from battleforge.tactics.simulator.rules.play import copy_state, land_hit

SAMPLES = 64  # of a skirmish weapon whose script rolls dice


@inlined
def of_exchange(
    forecaster: Forecaster, design: Design, state: State, index: int, slot: int, other: int
) -> int:
    """From where `can_attack_from` has put the unit."""
    odds, rows = (
        exchange_odds(forecaster, design, state, index, slot, other),
        design.own.weapon_rows,
    )
    weapons = rows[slot], rows[design.own.first_slots[other] + odds.its_slot]
    figures = odds.dealt, odds.taken, odds.kill, odds.death
    return _rating(design, state, index, other, weapons, figures)


@inlined
def of_hit(
    design: Design, state: State, spare: State, hit: tuple[int, int, int, int], chance: float
) -> int:
    """Of a standard attack or a shot: the unit, its missile or NONE, the enemy and the tile."""
    index, missile, other, tile = hit
    unit, enemy, slot = (
        state.units[index],
        state.units[other],
        weapon_used(state.units[index], missile),
    )
    damage = hit_damage(design, unit, missile, enemy, enemy.tile, unit.bonus)
    dealt = float(min(enemy.health, max(0, damage - enemy.shield)))
    taken, kill, death = 0.0, 1.0 * (dealt == enemy.health), 0.0
    if slot != NONE and design.weapons[slot].end_effect > design.weapons[slot].first_effect:
        dealt, taken, kill, death = _tried(design, state, spare, hit)
    scripts.put_on_tile(design, state, index, tile)
    state.machine.cells[index, codes.MOVED] = unit.has_moved | (tile != unit.tile)
    weapons = _row_of(design, slot), _row_of(design, enemy.melee)
    figures = chance * dealt, chance * taken, chance * kill, chance * death
    return _rating(design, state, index, other, weapons, figures)


@inlined
def _row_of(design: Design, slot: int) -> int:
    return int(design.own.blank_weapon_row if slot == NONE else design.weapons[slot].row)


@compiled
def _tried(
    design: Design, state: State, spare: State, hit: tuple[int, int, int, int]
) -> tuple[float, float, float, float]:
    """The means of a hit whose weapon has effects, with dice that are not the match's."""
    index, missile, other, tile = hit
    dealt = taken = kill = death = samples = 0.0
    for sample in range(SAMPLES):
        copy_state(spare, state)
        spare.status[0].seed, spare.status[0].dice_rolled = output(np.uint64(0), sample), 0
        if tile != state.units[index].tile:
            relocate(spare, index, tile)
            spare.units[index].has_moved = 1
        land_hit(design, spare, index, missile, other)
        dealt += state.units[other].health - spare.units[other].health
        taken += state.units[index].health - spare.units[index].health
        kill, death = (
            kill + (spare.units[other].health == 0),
            death + (spare.units[index].health == 0),
        )
        samples += 1
        if spare.status[0].dice_rolled == 0:
            break
    return dealt / samples, taken / samples, kill / samples, death / samples


@inlined
def _rating(
    design: Design,
    state: State,
    index: int,
    other: int,
    weapons: tuple[int, int],
    figures: tuple[float, float, float, float],
) -> int:
    registers = state.machine.registers
    scripts.set_roles(state, index, other)
    registers[codes.WEAPON], registers[codes.TARGET_WEAPON] = weapons
    registers[codes.ATTACKING], registers[codes.FREE] = 1, 0
    registers[codes.DEALT], registers[codes.TAKEN] = _rounded(figures[0]), _rounded(figures[1])
    registers[codes.KILL] = _rounded(100 * figures[2])
    registers[codes.DEATH] = _rounded(100 * figures[3])
    return scripts.value_of(design, state, codes.FIRST_PREFER + state.units[index].team)


@inlined
def _rounded(value: float) -> int:
    """Halves go up, even where a sum of chances has come out a little short."""
    return math.floor(value + 0.5 + 1e-9)
