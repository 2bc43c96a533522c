"""Where a unit can go, whom it can then hit, and how it would get there."""

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.lanes import where
from battleforge.compiler.tile_sets import load_set, one_tile, store_set
from battleforge.tactics.simulator.bots.buffers import Bot
from battleforge.tactics.simulator.bots.values.blows import usual_damage
from battleforge.tactics.simulator.bots.values.threats import ability_damage, shot_threat
from battleforge.tactics.simulator.dice import uniform
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NEIGHBOURS, NONE, Design, State
from battleforge.tactics.simulator.encoding.packing import pack
from battleforge.tactics.simulator.rules import movement, queries
from battleforge.tactics.simulator.rules.combat import hit_damage, in_reach, reached_from
from battleforge.tactics.simulator.rules.paths import move_origins, reachable
from battleforge.tactics.simulator.rules.skirmish import enemy_beside, is_free, longest_move
from battleforge.tactics.simulator.rules.turns import acting_team


@inlined
def notice_changes(bot: Bot) -> None:
    """What a unit can reach mostly stays the same until some unit moves or falls."""
    before, now = load_set(bot.occupied), movement.all_occupied(bot.state)
    if before - now | now - before or bot.design.reach_changes:
        store_set(bot.occupied, now)
        for index in each_bit(bot.state.living[acting_team(bot.state)]):
            bot.views[index].reach_actions = 0


@compiled
def find_reach(bot: Bot, index: int) -> None:
    design, state, unit, view = bot.design, bot.state, bot.state.units[index], bot.views[index]
    here, speed = one_tile(unit.tile), unit.speed if queries.can_move(unit) else 0
    if not speed:
        near = far = here
    elif view.reach_actions:  # it has spent an action, and nobody has moved
        near = far = load_set(bot.near[index])
    else:
        near = far = reachable(design, state, bot.frontiers, index, here, speed)
    view.can_dash = design.is_skirmish and not unit.has_moved and is_free(design, state, unit)
    # A dash goes wherever two moves do, and leaves an action over.
    if design.is_skirmish and view.can_dash:
        by_hidden = movement.around(design, movement.tiles_of(state, 1 - unit.team))
        by_hidden -= movement.around(design, queries.visible(design, state, 1 - unit.team))
        dashed = reachable(design, state, bot.frontiers, index, here, longest_move(design, speed))
        far |= dashed - by_hidden
    elif unit.actions_left > 1 and queries.has_any_two(unit):
        far = reachable(design, state, bot.frontiers, index, near, speed)
    stands = here if unit.actions_left == 1 else far if view.can_dash else near
    store_set(bot.near[index], near)
    store_set(bot.far[index], far)
    store_set(bot.stands[index], stands)
    view.reach_actions = unit.actions_left
    reached = reached_from(design, unit, stands)
    for other in each_bit(state.living[1 - unit.team]):
        pair = bot.pairs[index, other]
        pair.can_strike, pair.ability_damage = reached[state.units[other].tile], 0
        if design.own.has_combat and pair.farthest > 1:
            gap = movement.distance(design, unit.tile, state.units[other].tile)
            pair.can_strike = gap <= pair.farthest + speed * (unit.actions_left > 1)
    for position in range(view.damage_abilities * queries.can_use_ability(unit)):
        ability = bot.damage_abilities[index, position]
        hit = movement.within(design, stands, ability.reach)
        for other in each_bit(state.living[1 - unit.team]):
            enemy, pair = state.units[other], bot.pairs[index, other]
            damage = ability_damage(design, ability, enemy, enemy.tile)
            pair.ability_damage = max(pair.ability_damage, hit[enemy.tile] * damage)


@inlined
def note_damage(bot: Bot, index: int) -> None:
    """The most that a unit could do to each enemy in what is left of the turn."""
    if bot.design.own.has_combat:
        _note_own_damage(bot, index)
        return
    design, unit = bot.design, bot.state.units[index]
    can_shoot = queries.has_missiles(unit) and not (unit.has_attacked or queries.has_dashed(unit))
    for other in each_bit(bot.state.living[1 - unit.team]):
        enemy, pair = bot.state.units[other], bot.pairs[index, other]
        hit = hit_damage(design, unit, NONE, enemy, enemy.tile, unit.bonus)
        hit *= queries.can_attack(unit) & pair.can_strike
        if design.has_weapons and can_shoot and not enemy.is_hidden:
            hit = max(hit, int(shot_threat(design, unit, unit.tile, enemy, enemy.tile)))
        gap = movement.distance(design, unit.tile, enemy.tile)
        can_do_both = (unit.actions_left > 1) & queries.has_any_two(unit) & in_reach(unit, gap)
        pair.damage = where(can_do_both, hit + pair.ability_damage, max(hit, pair.ability_damage))


@compiled
def _note_own_damage(bot: Bot, index: int) -> None:
    unit = bot.state.units[index]
    for other in each_bit(bot.state.living[1 - unit.team]):
        tile, pair = bot.state.units[other].tile, bot.pairs[index, other]
        hit = usual_damage(bot, index, NONE, other, tile, unit.bonus, 0)
        hit *= queries.can_attack(unit) & pair.can_strike
        bot.turn.attackers |= (hit > 0) << index
        pair.damage = max(hit, pair.ability_damage)


@inlined
def move_to(bot: Bot, index: int, tile: int) -> int:
    """The one action that takes a unit to a tile."""
    if not bot.design.is_skirmish or load_set(bot.near[index])[tile]:
        return pack(codes.MOVE, index, 0, tile)
    return _dash_to(bot.design, bot.state, index, tile)


@compiled
def _dash_to(design: Design, state: State, index: int, tile: int) -> int:
    for side in range(NEIGHBOURS):
        other = enemy_beside(design, state, state.units[index], tile, side)
        if other != NONE and not state.units[other].is_hidden:
            return pack(codes.CHARGE, index, other, tile)
    return pack(codes.RUN, index, 0, tile)


@inlined
def halfway(bot: Bot, index: int, goal: int) -> int:
    """The first of two moves to a tile."""
    stops = move_origins(bot.design, bot.state, bot.frontiers, index, goal)
    stops &= load_set(bot.near[index])
    if bot.design.own.has_free_strikes:
        clear = stops - movement.around(
            bot.design, movement.tiles_of(bot.state, 1 - bot.state.units[index].team)
        )
        stops = clear if clear else stops
    store_set(bot.untried, stops)
    stop = queries.nth_tile(bot.untried, int(uniform(bot.stream) * len(stops)))
    return pack(codes.MOVE, index, 0, stop)
