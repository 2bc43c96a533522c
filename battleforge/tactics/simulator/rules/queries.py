"""Small questions about a state, which the rules and the bots both ask."""

from battleforge.compiler.bits import bit_count, each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.lanes import WIDTH, Lanes, Place, block, where
from battleforge.compiler.tile_sets import Tiles, bits, fetch, only
from battleforge.tactics.rules import arithmetic
from battleforge.tactics.simulator.encoding.layout import (
    ALL,
    ALLY,
    ENEMIES,
    FRIENDS,
    SELF,
    TILE,
    Arena,
    Record,
    State,
)
from battleforge.tactics.simulator.rules.movement import crowd

damage = inlined(arithmetic.damage)
restored = inlined(arithmetic.restored)
changed_stat = inlined(arithmetic.changed_stat)
heading = inlined(arithmetic.heading)


@inlined
def everyone(state: State) -> int:
    """A bit for each living unit."""
    return int(state.living[0] | state.living[1])


@inlined
def can_act(unit: Record) -> bool:
    return bool((unit.health > 0) & (unit.actions_left > 0))


@inlined
def is_rushed(unit: Record) -> bool:
    return bool(unit.has_run | unit.has_charged)


@inlined
def can_attack(unit: Record) -> bool:
    return not (unit.has_attacked | unit.has_run)


@inlined
def is_ready(state: State, slot: int) -> bool:
    return bool(state.readiness[slot].wait == 0 and state.readiness[slot].charges != 0)


@inlined
def melee_power(unit: Record) -> int:
    """Without this turn's bonus."""
    return int(unit.attack + unit.melee_bonus)


@inlined
def damage_to(arena: Arena, unit: Record, power: int) -> int:
    return damage(power, unit.defense, arena.shelter[unit.tile])


@inlined
def shelter_at(arena: Arena, at: Place) -> Lanes:
    return arena.shelter[at]


@inlined
def has_cover(arena: Arena, at: Place) -> Lanes:
    return fetch(arena.cover)[at]


@inlined
def is_clear(arena: Arena, start: int, at: Place) -> Lanes:
    """Whether nothing blocks the line between them."""
    return fetch(arena.sight[start])[at]


@inlined
def visible(arena: Arena, state: State, team: int) -> Tiles:
    """Where a team's units stand, but for those in hiding."""
    tiles = crowd(state, team)
    if arena.is_skirmish:
        for index in each_bit(state.living[team]):
            if state.units[index].is_hidden:
                tiles -= only(state.units[index].tile)
    return tiles


@inlined
def targets(arena: Arena, state: State, caster: Record, ability: Record) -> Tiles:
    """The tiles that are of the right kind to be named, at any distance."""
    if ability.target == TILE:
        return fetch(arena.everywhere)
    if ability.target == SELF:
        return only(caster.tile)
    if ability.target == ALLY:
        return crowd(state, caster.team)
    return visible(arena, state, 1 - caster.team)


@inlined
def aims_from(arena: Arena, ability: Record, start: int) -> Tiles:
    """The tiles in range, and in sight if it needs that."""
    return fetch(arena.aims[ability.aims, start])


@compiled
def nth_tile(tiles: Tiles, position: int) -> int:
    number = 0
    while position >= bit_count(bits(tiles[block(number)])):
        position -= bit_count(bits(tiles[block(number)]))
        number += 1
    word, tile, span = bits(tiles[block(number)]), number * WIDTH, WIDTH // 2
    while span:  # by halves
        before = bit_count(word & (1 << span) - 1)
        skipped = where(position >= before, span, 0)
        position -= where(position >= before, before, 0)
        word, tile, span = word >> skipped, tile + skipped, span // 2
    return tile


@inlined
def spreads_to(effect: Record, is_friend: bool) -> bool:
    """Whether an effect falls on a unit in its area."""
    return bool(effect.side == ALL or effect.side == (FRIENDS if is_friend else ENEMIES))
