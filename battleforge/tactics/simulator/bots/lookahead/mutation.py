"""A turn like another, but for one unit's plan."""

from battleforge.compiler.bits import bit_count, each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.tactics.simulator.bots import greedy
from battleforge.tactics.simulator.bots.buffers import Bot
from battleforge.tactics.simulator.bots.lookahead.imagining import add_step, restore_actual
from battleforge.tactics.simulator.bots.lookahead.perturbation import perturb
from battleforge.tactics.simulator.bots.lookahead.search_buffers import Search
from battleforge.tactics.simulator.dice import uniform
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE, Array, Record
from battleforge.tactics.simulator.encoding.packing import unpack
from battleforge.tactics.simulator.rules import goals
from battleforge.tactics.simulator.rules.legal_actions import is_legal, list_actions_of, nth_action
from battleforge.tactics.simulator.rules.turns import able_units, is_one_unit_a_turn

# A new plan is `greedy`'s, with perturbed weights, or else it begins with any legal action.
BY_GREEDY = 0.4
THEN_GREEDY, THEN_ANY = 0.5, 0.25  # what follows that action. The rest of the time, nothing


@compiled
def mutated_turn(bot: Bot, search: Search, parent: Record, script: Array) -> int:
    """Play it from the actual match, and write it down. Returns the number of steps."""
    restore_actual(bot, search)
    state, able, length = bot.state, able_units(bot.state), 0
    steps = search.scripts[parent.script, : parent.length]
    index, place, unsettled = _any_of(bot, able), int(uniform(bot.stream) * len(steps)), 0
    if index == NONE:
        return add_step(bot, script, 0, codes.END)
    for position in range(len(steps)):
        if position == place:
            length = _new_plan(bot, search, index, script, length)
        action = steps[position].action
        actor = unpack(action)[1]
        if action == codes.END or actor == index or is_one_unit_a_turn(bot.design):
            continue
        if is_legal(bot.design, state, bot.frontiers, search.legal, action):
            length = add_step(bot, script, length, action)
        else:
            unsettled |= 1 << actor
    length = _greedy_with(bot, unsettled, script, length)
    return length if goals.is_over(state) else add_step(bot, script, length, codes.END)


@inlined
def _any_of(bot: Bot, units: int) -> int:
    left = int(uniform(bot.stream) * bit_count(units))
    for index in each_bit(units):
        if left == 0:
            return int(index)
        left -= 1
    return NONE


@inlined
def _new_plan(bot: Bot, search: Search, index: int, script: Array, length: int) -> int:
    if uniform(bot.stream) < BY_GREEDY:
        perturb(bot.weights, bot.stream, goals.has_goals(bot.design))
        return _greedy_with(bot, 1 << index, script, length)
    length = _any_action(bot, search, index, script, length)
    choice = uniform(bot.stream)
    if choice < THEN_GREEDY:
        return _greedy_with(bot, 1 << index, script, length)
    if choice < THEN_GREEDY + THEN_ANY:
        return _any_action(bot, search, index, script, length)
    return length


@compiled
def _any_action(bot: Bot, search: Search, index: int, script: Array, length: int) -> int:
    """Half the time each kind is as likely, or else the many moves would crowd out the rest."""
    legal = search.legal
    count = list_actions_of(bot.design, bot.state, bot.frontiers, legal, 1 << index)
    if count == 0:
        return length
    position = int(uniform(bot.stream) * count)
    if uniform(bot.stream) < 0.5:
        rows = 0
        while legal.counts[rows] < count:
            rows += 1
        row = int(uniform(bot.stream) * rows)
        size = legal.counts[row + 1] - legal.counts[row]
        position = legal.counts[row] + int(uniform(bot.stream) * size)
    action = nth_action(legal, position)
    return length if action == codes.END else add_step(bot, script, length, action)


@compiled
def _greedy_with(bot: Bot, units: int, script: Array, length: int) -> int:
    """Let `greedy` use these units alone, and leave the turn open."""
    greedy.begin_turn(bot)
    bot.turn.left_out = ~units
    while not goals.is_over(bot.state):
        action = greedy.next_action(bot)
        if action == codes.END:
            break
        length = add_step(bot, script, length, action)
    return length
