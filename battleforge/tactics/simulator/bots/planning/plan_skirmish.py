"""Plans under the skirmish rules: shooting, hiding and turning."""

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.tile_sets import load_set, one_tile
from battleforge.tactics.simulator.bots.buffers import Bot, offer
from battleforge.tactics.simulator.bots.values.effect_value import hit_value
from battleforge.tactics.simulator.bots.values.tile_value import hiding_value
from battleforge.tactics.simulator.bots.weights import SPARE_ACTION, TIE_BREAK
from battleforge.tactics.simulator.dice import uniform
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE
from battleforge.tactics.simulator.encoding.packing import pack
from battleforge.tactics.simulator.rules import skirmish
from battleforge.tactics.simulator.rules.combat import chance_to_hit
from battleforge.tactics.simulator.rules.movement import around, distance, tiles_of
from battleforge.tactics.simulator.rules.queries import has_cover, has_missiles, is_clear


@compiled
def plan_skirmish(bot: Bot, index: int) -> None:
    """Improve the plan that a unit has for moving and attacking, if it can."""
    design, unit, plan = bot.design, bot.state.units[index], bot.plans[index]
    if skirmish.is_free(design, bot.state, unit):
        _plan_standing(bot, index)
    if unit.actions_left > 1:
        moves = load_set(bot.near[index]) - one_tile(unit.tile)
        moves -= around(design, tiles_of(bot.state, 1 - unit.team))
        most = _most_from_a_move(bot, index) if has_missiles(unit) else 0.0
        for tile in moves if most > 0 else moves & load_set(design.cover):
            move, gain = pack(codes.MOVE, index, 0, tile), bot.tile_values[index, tile] - plan.here
            if most > 0 and gain + most > plan.gain:
                facing = skirmish.facing_towards(design, unit.tile, tile)
                value, shot = _best_shot(bot, index, tile, facing)
                if value > 0:
                    offer(plan, gain + value, move, shot, codes.ANY_TIME)
            if has_cover(design, tile):
                gain = gain + hiding_value(bot, index, tile) - SPARE_ACTION
                offer(plan, gain, move, pack(codes.HIDE, index, 0, 0), codes.ANY_TIME)
    if has_missiles(unit):
        _plan_facing(bot, index)


@inlined
def _most_from_a_move(bot: Bot, index: int) -> float:
    """The most that a shot could be worth after a move. It rules most tiles out."""
    design, unit, most = bot.design, bot.state.units[index], 0.0
    for other in each_bit(bot.state.living[1 - unit.team]):
        enemy = bot.state.units[other]
        gap = distance(design, unit.tile, enemy.tile) - unit.speed
        for slot in range(unit.first_missile, unit.end_missile):
            chance = chance_to_hit(design, design.weapons[slot], gap, enemy.tile, True)
            if chance > 0 and not enemy.is_hidden:
                most = max(most, chance * hit_value(bot, index, slot, unit.tile, other))
    return most


@inlined
def _plan_standing(bot: Bot, index: int) -> None:
    unit, plan, safety = bot.state.units[index], bot.plans[index], 0.0
    if has_cover(bot.design, unit.tile):
        safety = hiding_value(bot, index, unit.tile)
        if not unit.is_hidden:
            offer(plan, safety, pack(codes.HIDE, index, 0, 0), NONE, codes.ANY_TIME)
    for facing in range(skirmish.DIRECTIONS if has_missiles(unit) else 0):
        # Turning and coming out of hiding each take an action before the shot.
        if (facing != unit.facing) + unit.is_hidden >= unit.actions_left:
            continue
        value, shot = _best_shot(bot, index, unit.tile, facing)
        if value <= 0:
            continue
        if unit.is_hidden:
            reveal = pack(codes.REVEAL, index, 0, 0)
            offer(plan, value - max(0.0, safety), reveal, shot, codes.ANY_TIME)
        elif facing != unit.facing:
            face = pack(codes.FACE, index, facing, 0)
            offer(plan, value - SPARE_ACTION, face, shot, codes.ANY_TIME)
        else:
            plan.hit, plan.attack = value, shot
            offer(plan, value + plan.best_step, shot, NONE, codes.ANY_TIME)


@compiled
def _best_shot(bot: Bot, index: int, tile: int, facing: int) -> tuple[float, int]:
    design, unit, best, action = bot.design, bot.state.units[index], 0.0, NONE
    has_moved = unit.has_moved != 0 or tile != unit.tile
    limit = skirmish.farthest_shot(design, bot.state, unit, tile, facing)
    for other in each_bit(bot.state.living[1 - unit.team]):
        enemy = bot.state.units[other]
        gap = distance(design, tile, enemy.tile)
        if gap > limit or not skirmish.sees(design, tile, facing, enemy):
            continue
        for slot in range(unit.first_missile, unit.end_missile):
            chance = chance_to_hit(design, design.weapons[slot], gap, enemy.tile, has_moved)
            if chance > 0:
                value = chance * hit_value(bot, index, slot, tile, other)
                value += TIE_BREAK * uniform(bot.stream)
                if value > best:
                    best, action = value, pack(codes.SHOOT, index, slot, enemy.tile)
    return best, action


@inlined
def _plan_facing(bot: Bot, index: int) -> None:
    """With an action to spare, an archer turns to where next turn's shot is likely to be."""
    design, unit, chosen = bot.design, bot.state.units[index], NONE
    present = best = 0.0
    for facing in range(skirmish.DIRECTIONS):
        ahead = 0.0
        for other in each_bit(bot.state.living[1 - unit.team]):
            goal = bot.state.units[other].tile
            if skirmish.is_ahead(design, unit.tile, facing, goal):
                ahead += (1 + is_clear(design, unit.tile, goal)) / distance(design, unit.tile, goal)
        ahead *= 1 + TIE_BREAK * uniform(bot.stream)
        if facing == unit.facing:
            present = ahead
        elif ahead > best:
            best, chosen = ahead, facing
    if best > 2 * present:
        face = pack(codes.FACE, index, chosen, 0)
        offer(bot.plans[index], SPARE_ACTION, face, NONE, codes.ANY_TIME)
