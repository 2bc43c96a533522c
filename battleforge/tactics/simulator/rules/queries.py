"""Small questions about a state, which the rules and the bots both ask."""

from battleforge.compiler.bits import bit_count, each_bit, nth_bit
from battleforge.compiler.jit import inlined
from battleforge.compiler.lanes import WIDTH, Lanes, Place
from battleforge.compiler.tile_sets import Tiles, load_set, one_tile
from battleforge.tactics.grid import directions
from battleforge.tactics.rules import arithmetic
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import Array, Design, Record, State
from battleforge.tactics.simulator.rules.movement import tiles_of

restored = inlined(arithmetic.restored)
changed_stat = inlined(arithmetic.changed_stat)
heading, hex_lean = inlined(directions.heading), inlined(directions.hex_lean)


@inlined
def everyone(state: State) -> int:
    """A bit for each living unit."""
    return int(state.living[0] | state.living[1])


@inlined
def has_missiles(unit: Record) -> bool:
    return bool(unit.end_missile > unit.first_missile)


@inlined
def per_turn(state: State, index: int, kind: int) -> int:
    """The sum of a unit's lasting effects of one type, such as all its poison."""
    total = 0
    for position in range(state.units[index].lasting):
        entry = state.lasting[index, position]
        total += entry.value * (entry.type == kind)
    return total


@inlined
def has_dashed(unit: Record) -> bool:
    return bool(unit.has_run | unit.has_charged)


@inlined
def has_any_two(unit: Record) -> bool:
    """Whether it may move twice in a turn, or both attack and use an ability."""
    return bool(unit.turn_actions == codes.ANY_TWO)


@inlined
def moves_after_acting(unit: Record) -> bool:
    return bool(unit.turn_actions != codes.MOVE_THEN_ACT)


@inlined
def has_spent_its_move(unit: Record) -> bool:
    return bool(unit.has_moved & (not has_any_two(unit)))


@inlined
def can_move(unit: Record) -> bool:
    """This and the next two are for a unit that has an action left."""
    return not (unit.has_run | unit.has_charged | has_spent_its_move(unit))


@inlined
def can_attack(unit: Record) -> bool:
    return not (unit.has_attacked | unit.has_run | unit.has_used_ability & (not has_any_two(unit)))


@inlined
def can_use_ability(unit: Record) -> bool:
    return not (unit.has_used_ability | unit.has_attacked & (not has_any_two(unit)))


@inlined
def is_ready(state: State, slot: int) -> bool:
    return bool((state.readiness[slot].wait == 0) & (state.readiness[slot].charges != 0))


@inlined
def has_cover(design: Design, at: Place) -> Lanes:
    return load_set(design.cover)[at]


@inlined
def is_clear(design: Design, start: int, at: Place) -> Lanes:
    """Whether nothing blocks the line between them."""
    return load_set(design.sight[start])[at]


@inlined
def visible(design: Design, state: State, team: int) -> Tiles:
    """Where a team's units stand, but for those in hiding."""
    tiles = tiles_of(state, team)
    if design.is_skirmish:
        for index in each_bit(state.living[team]):
            if state.units[index].is_hidden:
                tiles -= one_tile(state.units[index].tile)
    return tiles


@inlined
def targets(design: Design, state: State, caster: Record, ability: Record) -> Tiles:
    """The tiles that are of the right kind to be named, at any distance."""
    if ability.target == codes.TILE:
        return load_set(design.all_tiles)
    if ability.target == codes.SELF:
        return one_tile(caster.tile)
    if ability.target == codes.ALLY:
        return tiles_of(state, caster.team)
    return visible(design, state, 1 - caster.team)


@inlined
def aims_from(design: Design, ability: Record, start: int) -> Tiles:
    """The tiles in range, and in sight if it needs that."""
    return load_set(design.aims[ability.aims, start])


@inlined
def nth_tile(row: Array, position: int) -> int:
    """Of a stored set."""
    number = 0
    while position >= bit_count(row[number]):
        position, number = position - bit_count(row[number]), number + 1
    return int(number * WIDTH + nth_bit(row[number], position))


@inlined
def falls_on(effect: Record, is_friend: bool) -> bool:
    """Whether an effect falls on a unit in its area."""
    return bool(
        effect.side == codes.ALL or effect.side == (codes.FRIENDS if is_friend else codes.ENEMIES)
    )
