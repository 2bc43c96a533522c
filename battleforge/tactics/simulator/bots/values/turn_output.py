"""How much a unit or an ability can do in a turn, as a share of health."""

from battleforge.compiler.bits import bit_count, each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.tactics.simulator.bots.buffers import Bot
from battleforge.tactics.simulator.bots.values.blows import note_blows, usual_damage
from battleforge.tactics.simulator.bots.values.script_output import script_output
from battleforge.tactics.simulator.bots.weights import DISCOUNT, LEAST_OUTPUT
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE
from battleforge.tactics.simulator.rules import combat
from battleforge.tactics.simulator.rules.queries import everyone


@inlined
def discounted_turns(turns: int) -> float:
    """How many turns something counts for, each being less sure than the one before."""
    return float((1 - (0.0 if turns == NONE else DISCOUNT**turns)) / (1 - DISCOUNT))


@inlined
def note_outputs(bot: Bot) -> None:
    """Set each unit's `output`, and the typical hit. Most turns leave them as they were."""
    state = bot.state
    turn = bot.turn
    weights = (bot.weights.damage_ability, bot.weights.healing_ability)
    has_changed = (turn.damage_ability, turn.healing_ability) != weights
    has_changed |= bot.design.own.has_scripts  # which may turn on anything
    if bot.design.own.has_combat:
        note_blows(bot)
    for index in range(len(state.units)):
        unit, view, exhausted = state.units[index], bot.views[index], 0
        for slot in range(unit.first_ability, unit.end_ability):
            exhausted = exhausted << 1 | (state.readiness[slot].charges == 0)
        stats = combat.damage_stats_key(unit) << 1 | (unit.health > 0)
        has_changed |= (view.stats != stats) | (view.exhausted != exhausted)
        view.stats, view.exhausted = stats, exhausted
    if has_changed:
        turn.damage_ability, turn.healing_ability = weights
        total = 0.0
        for index in each_bit(everyone(state)):
            bot.views[index].output = _output(bot, index)
            total += bot.views[index].output
        turn.typical_hit = total / bit_count(everyone(state))


@compiled
def _output(bot: Bot, index: int) -> float:
    """What a unit can take away, or give back, in a turn. It also notes its best weapon."""
    unit, view = bot.state.units[index], bot.views[index]
    view.best_missile, view.accuracy = NONE, 1.0
    hit = _hit_share(bot, index, NONE, unit.melee_piercing_damage)
    if bot.design.has_weapons:
        for slot in range(unit.first_missile, unit.end_missile):
            chance = combat.best_chance_to_hit(bot.design.weapons[slot])
            shot = chance * _hit_share(bot, index, slot, bot.design.weapons[slot].piercing_damage)
            if shot > hit:
                hit, view.best_missile, view.accuracy = shot, slot, chance
    best = 0.0
    for slot in range(unit.first_ability, unit.end_ability):
        if bot.state.readiness[slot].charges != 0:
            share = ability_output(bot, index, slot)
            best = max(best, share / (1 + bot.design.abilities[slot].cooldown / 2))
    return hit + best if hit + best > 0 else LEAST_OUTPUT


@inlined
def ability_output(bot: Bot, index: int, slot: int) -> float:
    ability, total = bot.design.abilities[slot], 0.0
    for position in range(ability.first_effect, ability.end_effect):
        if bot.design.effects[position].is_useful:
            total += _effect_output(bot, index, position)
    return float(total * (1 + 0.25 * min(ability.radius, 4)))


@inlined
def _effect_output(bot: Bot, index: int, position: int) -> float:
    effect = bot.design.effects[position]
    unit, amount = bot.state.units[index], float(abs(effect.value))
    if bot.design.own.has_scripts and effect.type == codes.SCRIPT:
        return script_output(bot, index, position)
    if effect.type in (codes.POISON, codes.REGENERATE):
        amount *= discounted_turns(effect.turns)
    if effect.type in (codes.DEAL_DAMAGE, codes.PIERCE, codes.POISON):
        share = _effect_share(bot, 1 - unit.team, effect.type == codes.DEAL_DAMAGE, amount)
        return float(share * bot.weights.damage_ability)
    if effect.type in (codes.RESTORE_HEALTH, codes.REGENERATE, codes.SHIELD):
        return float(_effect_share(bot, unit.team, False, amount) * bot.weights.healing_ability)
    hit = _hit_share(bot, index, NONE, 0)
    if effect.type in (codes.APPLY_BUFF, codes.CHANGE_ATTACK, codes.CHANGE_DEFENSE):
        return (_hit_share(bot, index, NONE, int(amount)) - hit) / 2
    if effect.type in (codes.CHANGE_SPEED, codes.PUSH, codes.PULL):
        return hit * min(1.0, amount / unit.usual_speed) / 2  # it gains or costs somebody a move
    raise NotImplementedError("greedy has no output for a type of effect.")


@compiled
def _hit_share(bot: Bot, index: int, missile: int, bonus: int) -> float:
    """The mean over its enemies."""
    enemies, total = bot.state.living[1 - bot.state.units[index].team], 0.0
    for other in each_bit(enemies):
        hit = usual_damage(bot, index, missile, other, NONE, bonus, 0)
        total += min(1.0, hit / bot.state.units[other].max_health)
    return float(total / bit_count(enemies))


@compiled
def _effect_share(bot: Bot, team: int, is_resisted: bool, value: float) -> float:
    total = 0.0
    for index in each_bit(bot.state.living[team]):
        unit = bot.state.units[index]
        amount = combat.effect_damage(bot.design, int(value), unit, None) if is_resisted else value
        total += min(1.0, amount / unit.max_health)
    return float(total / bit_count(bot.state.living[team]))
