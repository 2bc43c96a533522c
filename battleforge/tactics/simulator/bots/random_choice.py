"""The `random` bot: each legal action is as likely as any other."""

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import inlined
from battleforge.tactics.simulator.bots.buffers import Bot
from battleforge.tactics.simulator.dice import below
from battleforge.tactics.simulator.encoding.layout import NONE
from battleforge.tactics.simulator.encoding.packing import unpack
from battleforge.tactics.simulator.rules import possible_actions
from battleforge.tactics.simulator.rules.legal_actions import ActionList, list_actions, nth_action
from battleforge.tactics.simulator.rules.queries import everyone
from battleforge.tactics.simulator.rules.turns import acting_team

MOST_DRAWS = 8  # a unit in a crowd may have far more possible moves than legal ones


@inlined
def next_action(bot: Bot, listing: ActionList) -> int:
    """No draw favours any legal action, so nor does the first that finds one."""
    if possible_actions.can_be_kept(bot.design):
        action = _drawn_from_possible(bot)
        if action != NONE:
            return action
    count = list_actions(bot.design, bot.state, bot.frontiers, listing)
    return nth_action(listing, below(bot.stream, count))


@inlined
def _drawn_from_possible(bot: Bot) -> int:
    design, state, turn = bot.design, bot.state, bot.turn
    units = state.living[acting_team(state)]
    for index in each_bit(1 << turn.planner if turn.valued_with == everyone(state) else units):
        possible_actions.note_possible(design, state, bot.possible, index)
    count = possible_actions.count_possible(bot.possible, units)
    for _ in range(MOST_DRAWS):
        position = below(bot.stream, count)
        action = possible_actions.nth_possible(state, bot.possible, units, position)
        if possible_actions.is_allowed(design, state, bot.frontiers, action):
            turn.planner, turn.valued_with = unpack(action)[1], everyone(state)
            return action
    turn.valued_with = NONE
    return NONE
