"""The `greedy` bot: it plans both actions of every unit, plays the best plan, and looks again."""

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.lanes import where
from battleforge.compiler.tile_sets import load_set, one_tile, store_set
from battleforge.tactics.simulator.bots.buffers import HALFWAY, Bot
from battleforge.tactics.simulator.bots.planning.plan_ability import plan_ability
from battleforge.tactics.simulator.bots.planning.plan_moves import plan_moves
from battleforge.tactics.simulator.bots.planning.plan_skirmish import plan_skirmish
from battleforge.tactics.simulator.bots.planning.reach import (
    find_reach,
    halfway,
    note_damage,
    notice_changes,
)
from battleforge.tactics.simulator.bots.values.tile_value import note_finished_units
from battleforge.tactics.simulator.bots.values.unit_value import (
    damage_value,
    value_units,
    weigh_damage,
)
from battleforge.tactics.simulator.bots.weights import BLOW_GAIN, SPARE_ACTION, TIE_BREAK
from battleforge.tactics.simulator.dice import uniform
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE
from battleforge.tactics.simulator.encoding.packing import unpack
from battleforge.tactics.simulator.forecasts.trials import catch_up
from battleforge.tactics.simulator.rules.exchange import reaches
from battleforge.tactics.simulator.rules.movement import all_occupied
from battleforge.tactics.simulator.rules.paths import can_move_to, moves_change_more
from battleforge.tactics.simulator.rules.queries import (
    can_use_ability,
    everyone,
    has_any_two,
    is_ready,
)
from battleforge.tactics.simulator.rules.turns import able_units, is_one_unit_a_turn, may_act

PRECEDENCE = 1e6
SLIGHT_TRUST = 1e-4  # in a guess, which then gives way to any real plan


@inlined
def forget_plans(bot: Bot) -> None:
    """Call this whenever the bot has not made the last move itself."""
    bot.turn.valued_with = bot.turn.second_action = NONE


@inlined
def begin_turn(bot: Bot) -> None:
    forget_plans(bot)
    bot.turn.passed = bot.turn.left_out = 0


@inlined
def next_action(bot: Bot) -> int:
    second, bot.turn.second_action = bot.turn.second_action, NONE
    if second != NONE:
        if went_as_planned(bot, second):
            return int(second)
        forget_plans(bot)
    return _begin_a_plan(bot)


@inlined
def went_as_planned(bot: Bot, second: int) -> bool:
    """Whether a plan's first action left every unit where its second expects, and its own able."""
    expected, now = load_set(bot.expected), all_occupied(bot.state)
    is_able = may_act(bot.state, bot.state.units[unpack(second)[1]])
    is_in_place = is_able and not bool(expected - now | now - expected)
    return is_in_place and (not moves_change_more(bot.design) or _still_holds(bot, second))


@compiled
def _still_holds(bot: Bot, second: int) -> bool:
    """Scripts may have set stats since the plan was made, and reach may turn on anything."""
    (kind, index, slot, tile), design, state = unpack(second), bot.design, bot.state
    if catch_up(bot.forecaster, design, state) != bot.turn.stats:
        return False
    if kind == codes.MOVE and design.reach_changes:
        return can_move_to(design, state, bot.frontiers, index, tile)
    is_own_attack = kind == codes.ATTACK and design.own.has_combat
    return not is_own_attack or reaches(design, state, index, slot, state.occupant[tile])


@compiled
def _begin_a_plan(bot: Bot) -> int:
    index = _best_planned(bot)
    if index == NONE:
        return codes.END
    plan, tiles = bot.plans[index], all_occupied(bot.state)
    if _outdates_plans(bot, plan.first) or _outdates_plans(bot, plan.second):
        forget_plans(bot)
    first = halfway(bot, index, unpack(plan.second)[3]) if plan.first == HALFWAY else plan.first
    if _is_move(first):
        tiles = tiles - one_tile(bot.state.units[index].tile) | one_tile(unpack(first)[3])
    store_set(bot.expected, tiles)
    bot.turn.second_action = plan.second
    if not has_any_two(bot.state.units[index]):  # what is left of its turn can wait
        plan.gain, plan.timing = 0.0, codes.ANY_TIME
    return int(first)


@inlined
def plan_afresh(bot: Bot) -> None:
    """It judges the position, and who means to attack, but plays nothing."""
    forget_plans(bot)
    _best_planned(bot)


@compiled
def _best_planned(bot: Bot) -> int:
    """The unit whose plan should be played now, or NONE."""
    turn, able = bot.turn, able_units(bot.state) & ~bot.turn.left_out
    if not able:
        return NONE
    stats = catch_up(bot.forecaster, bot.design, bot.state) if bot.design.own.has_scripts else 0
    if turn.valued_with != everyone(bot.state) or turn.stats != stats:
        turn.stats = stats
        value_units(bot)
    notice_changes(bot)
    note_finished_units(bot)
    if not turn.has_plans and (bot.design.own.has_combat or _has_short_turns(bot)):
        _guess_plans(bot, able)
    # Once all have a plan, only the most urgent is made again, until a fresh one is in the lead.
    stale, chosen = able, NONE
    wanted = 1 << _most_urgent(bot, able, stale) if turn.has_plans else able
    turn.has_plans = True
    while wanted & stale:
        for index in each_bit(wanted):
            if bot.views[index].reach_actions != bot.state.units[index].actions_left:
                find_reach(bot, index)
            note_damage(bot, index)
        if stale == able:
            weigh_damage(bot, able)
        _plan(bot, wanted)
        stale ^= wanted
        chosen = _most_urgent(bot, able, stale)
        if chosen == NONE:
            return NONE
        wanted = 1 << chosen
    return chosen


@inlined
def _has_short_turns(bot: Bot) -> bool:
    return is_one_unit_a_turn(bot.design) or bot.design.moves_a_turn == 1


@compiled
def _guess_plans(bot: Bot, able: int) -> None:
    """Where a plan for every unit would cost much, each starts with a guess at its gain."""
    bot.turn.has_plans, any_attack = True, False
    # Where turns are short, a second plan would order the units little better.
    trust = SLIGHT_TRUST if _has_short_turns(bot) else 1.0
    for index in each_bit(able):
        find_reach(bot, index)
        note_damage(bot, index)
        unit, plan, view, blow = bot.state.units[index], bot.plans[index], bot.views[index], 0.0
        for other in each_bit(bot.state.living[1 - unit.team]):
            blow = max(blow, damage_value(bot, other, bot.pairs[index, other].damage))
        view.will_attack = view.will_move = blow > 0
        any_attack |= blow > 0
        guess = BLOW_GAIN * blow + SPARE_ACTION * (1 + uniform(bot.stream))
        if view.post != NONE and not load_set(bot.prizes[index])[unit.tile]:
            is_in_reach = bool(load_set(bot.far[index]) & load_set(bot.prizes[index]))
            guess += (view.prize + view.last_pull) * is_in_reach
        plan.gain, plan.priority = trust * guess, _priority(bot, index)
    for index in each_bit(able):
        sets_up = any_attack & _can_set_up(bot, index)
        bot.plans[index].timing = where(sets_up, codes.EARLY, codes.ANY_TIME)


@inlined
def _can_set_up(bot: Bot, index: int) -> bool:
    """Whether it has an ability that helps an attack, and so must come first."""
    unit, found = bot.state.units[index], False
    for slot in range(unit.first_ability, unit.end_ability):
        found |= bot.design.abilities[slot].timing == codes.EARLY and is_ready(bot.state, slot)
    return found and can_use_ability(unit)


@inlined
def _priority(bot: Bot, index: int) -> float:
    noise = (TIE_BREAK + bot.weights.order_noise) * uniform(bot.stream) ** 2
    return float(bot.unit_weights[index].haste * (1 + noise))


@inlined
def _is_move(action: int) -> bool:
    return unpack(action)[0] in (codes.MOVE, codes.RUN, codes.CHARGE)


@inlined
def _outdates_plans(bot: Bot, action: int) -> bool:
    """Whether an action may change a stat, move another unit or use up an ability."""
    kind, index, slot, _ = unpack(action)
    if kind == codes.USE:
        return bool(
            bot.design.abilities[slot].outdates_plans or bot.design.abilities[slot].is_limited
        )
    if kind not in (codes.ATTACK, codes.SHOOT):
        return False
    weapon = slot if kind == codes.SHOOT else bot.state.units[index].melee
    return bool(weapon != NONE and bot.design.weapons[weapon].outdates_plans)


@inlined
def _most_urgent(bot: Bot, able: int, stale: int) -> int:
    """NONE if no unit has anything to do, by a fresh plan."""
    best, chosen = 0.0, NONE
    for index in each_bit(able):
        plan = bot.plans[index]
        # Even an empty plan gets another look, once it is stale.
        urgency = (plan.gain + TIE_BREAK * (stale >> index & 1)) * plan.priority
        urgency += where(plan.timing == codes.EARLY, PRECEDENCE, 0.0)
        if plan.timing == codes.LATE and plan.gain < bot.weights.on_goal:  # more may clear the goal
            urgency /= PRECEDENCE
        best, chosen = max(best, urgency), where(urgency > best, index, chosen)
    return chosen


@inlined
def _plan(bot: Bot, units: int) -> None:
    for index in each_bit(units):
        plan, view = bot.plans[index], bot.views[index]
        bot.turn.plan, bot.turn.planner = bot.turn.plan + 1, index
        plan_moves(bot, index)
        if bot.design.is_skirmish:
            plan_skirmish(bot, index)
        _plan_abilities(bot, index, False)
        kinds = unpack(plan.first)[0], unpack(plan.second)[0]
        plan.priority = _priority(bot, index)
        view.will_attack = codes.ATTACK in kinds or codes.SHOOT in kinds
        view.will_move = plan.first == HALFWAY or _is_move(plan.first)
    # What helps an attack comes second, since it is only for those who mean to attack.
    for index in each_bit(units):
        bot.turn.plan, bot.turn.planner = bot.turn.plan + 1, index
        _plan_abilities(bot, index, True)


@inlined
def _plan_abilities(bot: Bot, index: int, sets_up: bool) -> None:
    unit = bot.state.units[index]
    for slot in range(unit.first_ability, unit.end_ability * can_use_ability(unit)):
        is_turn = (bot.design.abilities[slot].timing == codes.EARLY) == sets_up
        if is_turn & is_ready(bot.state, slot):
            plan_ability(bot, index, slot)
