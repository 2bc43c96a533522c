"""How `greedy` picks where to stand and where to aim an ability."""

from battleforge.tactics.kernel.appraisal import AS_CASTER, IN_AREA, benefit
from battleforge.tactics.kernel.chance import uniform
from battleforge.tactics.kernel.desk import TIE_BREAK, Desk, offer
from battleforge.tactics.kernel.footing import footing
from battleforge.tactics.kernel.jit import compiled, inlined
from battleforge.tactics.kernel.judgement import reserve_price
from battleforge.tactics.kernel.layout import (
    ALLY,
    ANY_TIME,
    EARLY,
    ENEMY,
    NONE,
    SELF,
    USE,
    Arena,
    Record,
    State,
)
from battleforge.tactics.kernel.leverage import shove_worth
from battleforge.tactics.kernel.mind import Mind
from battleforge.tactics.kernel.movement import diamond_row, diamond_rows, distance
from battleforge.tactics.kernel.packing import pack
from battleforge.tactics.kernel.queries import can_aim, suits_target
from battleforge.tactics.kernel.survey import approach
from battleforge.tactics.kernel.threats import stride_at


@inlined
def plan_ability(
    arena: Arena, state: State, mind: Mind, desk: Desk, weights: Record, index: int, slot: int
) -> None:
    """Improve a unit's plan, if it can, by using this ability here or after a move."""
    ability, plan = arena.abilities[slot], desk.plans[index]
    has_two = state.units[index].actions_left > 1
    count, most, own = _aim(arena, state, mind, desk, weights, index, slot)
    anyway = _wherever_aimed(arena, state, mind, weights, index, slot)
    idle = own, anyway
    if ability.timing == EARLY and (own != 0 or ability.on_caster):
        idle = _if_idle(arena, state, mind, weights, index, slot)
    is_placed = ability.moves_caster or (ability.shoves and not ability.shoves_from_centre)
    is_sacrifice = ability.price >= state.units[index].health + state.units[index].shield
    for position in range(mind.views[index].stands):
        tile = desk.reach[index, position]
        if position == 0:
            rest = max(plan.best_step, plan.hit - plan.cover) if has_two else -plan.cover
        else:
            rest = footing(arena, state, mind, weights, index, tile) - plan.here
        # To gain from its own bonus, a unit needs its other action for the attack.
        can_attack_too = position == 0 and has_two and plan.hit > 0
        for_self, always = (own, anyway) if can_attack_too else idle
        if is_sacrifice:
            rest = 0.0  # where it stands will not matter
        at_best = most + max(for_self, 0.0) + always
        if not is_placed and (at_best <= TIE_BREAK or at_best + rest + TIE_BREAK <= plan.gain):
            continue
        value, centre = _best_centre(
            arena, state, mind, desk, weights, index, slot, count, tile, for_self
        )
        value += always
        if value <= TIE_BREAK or centre == NONE:
            continue
        use, gain = pack(USE, index, slot, centre), value + rest + TIE_BREAK * uniform(mind.stream)
        if position > 0:
            move = approach(arena, state, mind, index, position, tile)
            if move != NONE:
                offer(plan, gain, move, use, ability.timing)
        elif has_two and plan.hit > plan.best_step and ability.timing != EARLY:
            offer(plan, gain, plan.attack, NONE, ANY_TIME)  # the ability is aimed after the attack
        else:
            offer(plan, gain, use, NONE, ability.timing)
    for position in range(count):
        desk.area[desk.centres[position]], desk.marked[desk.centres[position]] = 0.0, False


@inlined
def _if_idle(
    arena: Arena, state: State, mind: Mind, weights: Record, index: int, slot: int
) -> tuple[float, float]:
    """The worth to a caster that will not attack or move afterwards: in its area, and anywhere."""
    view, ability = mind.views[index], arena.abilities[slot]
    first, end, meant = ability.first_effect, ability.end_effect, (view.will_attack, view.will_move)
    view.will_attack = view.will_move = False
    own = benefit(arena, state, mind, weights, first, end, index, IN_AREA, 0)
    anyway = _wherever_aimed(arena, state, mind, weights, index, slot)
    view.will_attack, view.will_move = meant
    return own, anyway


@inlined
def _wherever_aimed(
    arena: Arena, state: State, mind: Mind, weights: Record, index: int, slot: int
) -> float:
    ability, worth = arena.abilities[slot], 0.0
    if ability.on_caster:
        first, end = ability.first_effect, ability.end_effect
        worth += benefit(arena, state, mind, weights, first, end, index, AS_CASTER, 0)
    if ability.is_limited:
        worth -= reserve_price(arena, state, mind, weights, index, slot)
    return worth


@inlined
def _reached(arena: Arena, ability: Record, team: int) -> range:
    has_first = ability.on_friends if team == 0 else ability.on_enemies
    has_second = ability.on_enemies if team == 0 else ability.on_friends
    return range(arena.team_start[1 - has_first], arena.team_start[1 + has_second])


@inlined
def _aim(
    arena: Arena, state: State, mind: Mind, desk: Desk, weights: Record, index: int, slot: int
) -> tuple[int, float, float]:
    """Map what an ability would do to other units for each centre.

    Returns the number of centres, the best value among them, and the worth to the caster itself.
    The centres that may be named from elsewhere are the `marked` ones.
    """
    caster, ability = state.units[index], arena.abilities[slot]
    first, end = ability.first_effect, ability.end_effect
    carry = stride_at(arena, caster.speed) + ability.range + ability.radius
    count, most, own = 0, 0.0, 0.0
    for other in _reached(arena, ability, caster.team):
        unit = state.units[other]
        if unit.health == 0 or distance(arena, caster.tile, unit.tile) > carry:
            continue
        value = benefit(arena, state, mind, weights, first, end, other, IN_AREA, 0)
        if value == 0 and not (ability.shoves or ability.on_caster):
            continue
        if other == index:
            own, value = value, 0.0  # the caster may move first, so `_best_centre` adds its share
        is_shoved = ability.shoves and ability.shoves_from_centre and other != index
        for y in diamond_rows(arena, unit.tile, ability.radius):
            for tile in diamond_row(arena, unit.tile, ability.radius, y):
                if not desk.marked[tile]:
                    desk.marked[tile], desk.centres[count] = True, tile
                    desk.area[tile] = TIE_BREAK * uniform(mind.stream)
                    count += 1
                desk.area[tile] += value
                if is_shoved and _could_be_named(arena, state, caster, ability, tile):
                    stand = caster.tile if ability.target != SELF else tile
                    desk.area[tile] += shove_worth(
                        arena, state, mind, weights, first, end, other, tile, index, stand
                    )
    for position in range(count):
        tile = desk.centres[position]
        most = max(most, desk.area[tile])
        is_own_tile = tile == caster.tile and ability.target in (SELF, ALLY)
        desk.marked[tile] = suits_target(state, caster, ability, tile) and not is_own_tile
    return count, most, own


@inlined
def _could_be_named(arena: Arena, state: State, caster: Record, ability: Record, tile: int) -> bool:
    stride, gap = stride_at(arena, caster.speed), distance(arena, caster.tile, tile)
    is_in_range = gap <= stride + ability.range and suits_target(state, caster, ability, tile)
    return gap <= stride or is_in_range


@inlined
def _best_centre(
    arena: Arena,
    state: State,
    mind: Mind,
    desk: Desk,
    weights: Record,
    index: int,
    slot: int,
    count: int,
    tile: int,
    for_self: float,
) -> tuple[float, int]:
    """The best tile to name, for a caster that stands on `tile`."""
    ability, best, centre = arena.abilities[slot], 0.0, NONE
    if ability.target != ENEMY:
        best, centre = desk.area[tile] + for_self, tile
    for position in range(count):
        candidate = desk.centres[position]
        gap = distance(arena, tile, candidate)
        if (
            desk.marked[candidate]
            and gap <= ability.range
            and can_aim(arena, ability, tile, candidate)
        ):
            value = desk.area[candidate] + (for_self if gap <= ability.radius else 0.0)
            if ability.shoves and not ability.shoves_from_centre:
                value += _shoves_from(arena, state, mind, weights, index, slot, tile, candidate)
            if ability.moves_caster and tile == state.units[index].tile:
                first, end = ability.first_effect, ability.end_effect
                value += shove_worth(
                    arena, state, mind, weights, first, end, index, candidate, index, tile
                )
            if value > best:
                best, centre = value, candidate
    return best, centre


@compiled
def _shoves_from(
    arena: Arena,
    state: State,
    mind: Mind,
    weights: Record,
    index: int,
    slot: int,
    tile: int,
    centre: int,
) -> float:
    ability, worth = arena.abilities[slot], 0.0
    first, end = ability.first_effect, ability.end_effect
    for other in range(len(state.units)):
        unit = state.units[other]
        is_inside = distance(arena, unit.tile, centre) <= ability.radius
        if unit.health > 0 and is_inside and other != index:
            worth += shove_worth(arena, state, mind, weights, first, end, other, tile, index, tile)
    return worth
