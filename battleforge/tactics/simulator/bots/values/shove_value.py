"""What a push or pull is worth: the blows that it opens up, and those that it saves."""

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.tile_sets import load_set
from battleforge.tactics.simulator.bots.buffers import Bot
from battleforge.tactics.simulator.bots.values.blows import usual_damage
from battleforge.tactics.simulator.bots.values.fate_value import ground_values
from battleforge.tactics.simulator.bots.values.lasting_value import next_attack_value
from battleforge.tactics.simulator.bots.values.threats import total_threat
from battleforge.tactics.simulator.bots.values.unit_value import damage_value
from battleforge.tactics.simulator.bots.weights import CENTRES_PER_SHOVE, LIKELY, UNLIKELY
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE, Record
from battleforge.tactics.simulator.rules.combat import in_reach
from battleforge.tactics.simulator.rules.movement import distance
from battleforge.tactics.simulator.rules.paths import note_costs
from battleforge.tactics.simulator.rules.queries import can_attack, falls_on, has_any_two
from battleforge.tactics.simulator.rules.shoving import next_tile
from battleforge.tactics.simulator.rules.skirmish import longest_move
from battleforge.tactics.simulator.rules.turns import able_units, is_acting


@compiled
def shove_value(
    bot: Bot, source: Record, index: int, origin: int, caster: int, stand: int
) -> float:
    """Of an ability's or a weapon's pushes and pulls, if this unit were the only one hit."""
    design, state, weights = bot.design, bot.state, bot.weights
    unit, giver = state.units[index], state.units[caster]
    is_friend, tile = unit.team == giver.team, int(unit.tile)
    bot.turn.work += CENTRES_PER_SHOVE
    note_costs(design, state, index)
    for position in range(source.first_effect, source.end_effect):
        effect = design.effects[position]
        is_reached = effect.side == codes.SELF if index == caster else falls_on(effect, is_friend)
        if effect.type in (codes.PUSH, codes.PULL) and is_reached:
            for _ in range(effect.value):
                way = 1 if effect.type == codes.PUSH else -1
                goal = next_tile(design, state, index, tile, origin, way)
                if goal in (tile, stand) or state.occupant[goal] not in (NONE, caster, index):
                    break
                tile = goal
    if tile == unit.tile:
        return 0.0
    good = _landing(bot, index, tile, caster) - _landing(bot, index, unit.tile, caster)
    if index == caster:
        good += _own_landing(bot, index, tile)
        good -= _own_landing(bot, index, unit.tile)
    if is_friend:
        return float(good - weights.shove_cost)
    can_follow_up = stand == giver.tile and _can_attack_too(giver)
    was_in_reach = in_reach(giver, distance(design, stand, unit.tile))
    if can_follow_up and not was_in_reach and in_reach(giver, distance(design, stand, tile)):
        hit = usual_damage(bot, caster, NONE, index, tile, 0, 0)
        good -= weights.shove_follow_up * damage_value(bot, index, hit)
    return float(-good - weights.shove_cost)


@inlined
def _can_attack_too(unit: Record) -> bool:
    return bool(unit.actions_left > 1 and has_any_two(unit) and can_attack(unit))


@compiled
def _own_landing(bot: Bot, index: int, tile: int) -> float:
    """For a caster that moves itself: how near the enemy is, and the blow that it could add."""
    design, unit = bot.design, bot.state.units[index]
    nearest, blow = design.width + design.height, 0.0
    for other in each_bit(bot.state.living[1 - unit.team]):
        enemy = bot.state.units[other]
        gap = distance(design, tile, enemy.tile)
        nearest = min(nearest, gap)
        if in_reach(unit, gap) and _can_attack_too(unit):
            hit = usual_damage(bot, index, NONE, other, enemy.tile, unit.bonus, 0)
            blow = max(blow, damage_value(bot, other, hit))
    return float(blow - bot.weights.approach * nearest / unit.usual_speed)


@inlined
def _landing(bot: Bot, index: int, tile: int, caster: int) -> float:
    """Many shoves end on one tile, so its value is kept for the rest of the caster's plan."""
    known = bot.shoved_values[index, tile]
    if known.plan != bot.turn.plan:
        known.value, known.plan = _value_landing(bot, index, tile, caster), bot.turn.plan
    return float(known.value)


@compiled
def _value_landing(bot: Bot, index: int, tile: int, caster: int) -> float:
    """What a tile is worth to a unit of either team."""
    design, unit, weights = bot.design, bot.state.units[index], bot.weights
    value = weights.shove_threat * next_attack_value(bot, index, tile, unit.speed)
    if is_acting(bot.state, unit):
        incoming = LIKELY * total_threat(bot, index, tile)
        value = UNLIKELY * value - weights.shove_threat * damage_value(bot, index, incoming)
    else:
        value -= weights.shove_follow_up * _blows_to_come(bot, index, tile, caster)
    if design.own.ground_triggers:
        value += ground_values(bot, index)[design.own.terrain_kinds[tile]]
    if bot.views[index].post == NONE:
        return float(value)
    if load_set(bot.prizes[index])[tile]:
        return float(value + bot.views[index].prize)
    moves_away = design.travel_cost[unit.mobility, bot.views[index].post, tile] / unit.usual_speed
    return float(value - weights.shove_from_goal * min(2.0, moves_away))


@inlined
def _blows_to_come(bot: Bot, other: int, tile: int, caster: int) -> float:
    """What the caster's friends could still gain this turn by hitting this enemy and no other."""
    design, state, enemy = bot.design, bot.state, bot.state.units[other]
    best, damage, forgone = 0.0, 0.0, 0.0
    for index in each_bit(able_units(state) & ~(1 << caster)):
        unit, elsewhere = state.units[index], 0.0
        moves = longest_move(design, unit.speed) if unit.actions_left > 1 else 0
        if not can_attack(unit) or design.strike_cost[unit.mobility, unit.tile, tile] > moves:
            continue
        for rival in each_bit(state.living[enemy.team]):
            if rival != other and bot.pairs[index, rival].can_strike:
                target = state.units[rival]
                hit = usual_damage(bot, index, NONE, rival, target.tile, unit.bonus, 0)
                elsewhere = max(elsewhere, damage_value(bot, rival, hit))
        hit = usual_damage(bot, index, NONE, other, tile, unit.bonus, 0)
        damage, forgone = damage + hit, forgone + elsewhere
        best = max(best, damage_value(bot, other, hit) - elsewhere)
    return max(best, damage_value(bot, other, damage) - forgone)
