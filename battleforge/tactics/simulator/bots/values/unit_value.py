"""What a unit, a hit, a heal or a bonus is worth.

Everything is judged from the catalog's numbers, never from an id. Values are in units of a
typical hit, so that the same weights suit a catalog with 10 health and one with 1,000.
"""

from battleforge.compiler.bits import bit_count, each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.tactics.simulator.bots.buffers import Bot
from battleforge.tactics.simulator.bots.values.blows import usual_damage
from battleforge.tactics.simulator.bots.values.goal_value import weigh_goals
from battleforge.tactics.simulator.bots.values.threats import note_damage_abilities
from battleforge.tactics.simulator.bots.values.turn_output import ability_output, note_outputs
from battleforge.tactics.simulator.bots.weights import (
    DYING,
    LAST_CAUTIOUS_ROUND,
    MOST_QUIET_ROUNDS,
)
from battleforge.tactics.simulator.dice import random_factor
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE
from battleforge.tactics.simulator.rules import combat, goals
from battleforge.tactics.simulator.rules.movement import distance
from battleforge.tactics.simulator.rules.queries import everyone, has_missiles, is_clear, per_turn
from battleforge.tactics.simulator.rules.turns import acting_team, is_acting, is_one_unit_a_turn


@compiled
def value_units(bot: Bot) -> None:
    """Judge every living unit afresh: at the start of a turn, and when any has changed much."""
    state, turn, weights, team = bot.state, bot.turn, bot.weights, acting_team(bot.state)
    turn.tile_version += 1
    turn.has_plans, turn.valued_with = False, everyone(state)
    _note_abilities(bot)
    note_outputs(bot)
    health_lost, rounds = 0.0, state.status[0].round
    for index in range(len(state.units)):
        unit, view = state.units[index], bot.views[index]
        counts = 1 - weights.impatience if unit.team == team else 1 + weights.impatience
        health_lost += counts * unit.damage_taken / unit.max_health
        view.reach_actions = view.targets = view.blocks_noted = 0
        turn.attackers &= ~((not unit.has_attacked or unit.team != team) << index)
        if is_one_unit_a_turn(bot.design):  # it attacked in a turn of its own
            turn.attackers |= (unit.has_attacked & (unit.team == team) & (unit.health > 0)) << index
        is_rooted = unit.behaviour == codes.HOLD and turn.by_behaviour >> unit.team & 1
        view.speed = 0 if is_rooted else unit.speed
        view.post = view.valued_from = NONE
        view.stake, view.kill_weight = 0.0, weights.kill
        view.will_attack = view.will_move = view.is_finished = view.has_ground_values = False
        view.damage_weight, view.is_unengaged = weights.damage, bot.design.is_skirmish
    lateness = min(1.0, rounds / min(LAST_CAUTIOUS_ROUND, goals.waits_until(bot.design, 1 - team)))
    quietness = max(0.0, rounds - health_lost / turn.typical_hit) / MOST_QUIET_ROUNDS
    turn.caution_left = max(0.0, 1 - max(lateness, quietness**2))
    for index in each_bit(everyone(state)):
        unit, view = state.units[index], bot.views[index]
        view.value = weights.presence + view.output / turn.typical_hit
        view.value *= bot.unit_weights[index].worth
        view.value *= random_factor(
            bot.stream, weights.unit_noise + weights.late_noise * lateness**2
        )
        view.own_value = view.value
        decline = per_turn(state, index, codes.POISON) - per_turn(state, index, codes.REGENERATE)
        if decline >= unit.health and unit.team != team:
            view.value *= DYING
    turn.approach, turn.skirmish_caution, turn.is_waiting = weights.approach, 1.0, False
    if bot.design.is_skirmish:
        _weigh_skirmish(bot)
    if goals.scores_rounds(bot.design) or goals.has_goals(bot.design):
        weigh_goals(bot)
    for index in each_bit(state.living[team]):
        for other in each_bit(state.living[1 - team]):
            bot.pairs[index, other].attack_value = _plain_hit_value(bot, index, NONE, other, 0)


@inlined
def _weigh_skirmish(bot: Bot) -> None:
    state, turn, weights, more_archers = bot.state, bot.turn, bot.weights, 0
    for index in each_bit(everyone(state)):
        if has_missiles(state.units[index]):
            more_archers += 1 if is_acting(state, state.units[index]) else -1
    friends = bit_count(state.living[acting_team(state)])
    turn.skirmish_caution = weights.skirmish_caution
    turn.skirmish_caution *= random_factor(bot.stream, weights.caution_noise)
    turn.approach /= 1 + weights.holding_back * turn.caution_left * max(0, more_archers) / friends


@inlined
def _note_abilities(bot: Bot) -> None:
    state, turn = bot.state, bot.turn
    turn.enemy_heal = turn.enemy_bonus = 0
    for index in each_bit(everyone(state)):
        note_damage_abilities(bot, index)
    for index in each_bit(state.living[1 - acting_team(state)]):
        for slot in range(state.units[index].first_ability, state.units[index].end_ability):
            if state.readiness[slot].charges != 0:
                turn.enemy_heal = max(turn.enemy_heal, bot.design.abilities[slot].heal)
                turn.enemy_bonus = max(turn.enemy_bonus, bot.design.abilities[slot].bonus)


@inlined
def weigh_damage(bot: Bot, able: int) -> None:
    """What damage to each enemy counts for, given all that these units can still do to it."""
    for other in each_bit(bot.state.living[1 - acting_team(bot.state)]):
        enemy, weights, total = bot.state.units[other], bot.weights, 0.0
        for index in each_bit(able):
            total += bot.pairs[index, other].damage
        weight = weights.finishing_damage * (1 + weights.deciding_damage * bot.views[other].stake)
        if total < combat.damage_to_defeat(enemy):
            undone = min(1.0, bot.turn.enemy_heal / max(1, enemy.max_health - enemy.health + total))
            weight = weights.damage * (1 - undone + undone * weights.healed_damage)
        bot.views[other].damage_weight = weight


@inlined
def damage_value(bot: Bot, index: int, damage: float) -> float:
    """It counts as a share of the health left, so the wounded come first."""
    view = bot.views[index]
    share = min(1.0, damage / combat.damage_to_defeat(bot.state.units[index]))
    weight = bot.weights.finishing_damage if share == 1 else view.damage_weight
    kill = view.kill_weight if share == 1 else 0.0
    return float(view.value * (weight * share / bot.turn.typical_hit + kill))


@inlined
def healing_value(bot: Bot, index: int, amount: float, health: int) -> float:
    share = amount / (health + amount)
    return float(bot.weights.heal * bot.views[index].value * share / bot.turn.typical_hit)


@inlined
def _plain_hit_value(bot: Bot, index: int, missile: int, other: int, bonus: int) -> float:
    hit = usual_damage(bot, index, missile, other, bot.state.units[other].tile, bonus, 0)
    return damage_value(bot, other, hit)


@compiled
def bonus_value(bot: Bot, index: int, bonus: int) -> float:
    """What the best attack or shot in a friend's reach gains, with this bonus for its own."""
    design, unit, before, after = bot.design, bot.state.units[index], 0.0, 0.0
    for other in each_bit(bot.state.living[1 - unit.team]):
        goal = bot.state.units[other].tile
        if bot.pairs[index, other].can_strike:
            before = max(before, _plain_hit_value(bot, index, NONE, other, unit.bonus))
            after = max(after, _plain_hit_value(bot, index, NONE, other, bonus))
        if design.has_weapons:
            for slot in range(unit.first_missile, unit.end_missile):
                gap, is_seen = distance(design, unit.tile, goal), is_clear(design, unit.tile, goal)
                chance = is_seen * combat.chance_to_hit(
                    design, design.weapons[slot], gap, goal, False
                )
                before = max(before, chance * _plain_hit_value(bot, index, slot, other, unit.bonus))
                after = max(after, chance * _plain_hit_value(bot, index, slot, other, bonus))
    return after - before


@compiled
def cost_of_a_use(bot: Bot, index: int, slot: int) -> float:
    """What a use must be worth, if it spends a charge or starts a cooldown."""
    unit, charges = bot.state.units[index], bot.state.readiness[slot].charges
    scarcity = min(bot.design.abilities[slot].cooldown, 4) / 10
    if charges != NONE:
        scarcity = max(scarcity, 1 / (1 + charges))
    usual = ability_output(bot, index, slot) / bot.turn.typical_hit
    time_left = bot.turn.caution_left * unit.health / unit.max_health
    return float(bot.weights.saving_uses * time_left * scarcity * min(1.0, usual))
