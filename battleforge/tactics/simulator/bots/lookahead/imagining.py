"""Playing turns on the bot's own copy of a match, and keeping them as candidates."""

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.tactics.simulator.bots import behaviour, greedy
from battleforge.tactics.simulator.bots.buffers import Bot
from battleforge.tactics.simulator.bots.lookahead.search_buffers import Search
from battleforge.tactics.simulator.dice import draw
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE, Array, Record, State
from battleforge.tactics.simulator.rules import goals
from battleforge.tactics.simulator.rules.legal_actions import is_legal
from battleforge.tactics.simulator.rules.play import apply, copy_state
from battleforge.tactics.simulator.rules.queries import everyone
from battleforge.tactics.simulator.rules.turns import acting_team


@inlined
def restore_actual(bot: Bot, search: Search) -> None:
    """Go back to the actual match, with other dice to come."""
    copy_state(bot.state, search.actual)
    bot.state.status[0].seed = draw(bot.stream)


@compiled
def add_step(bot: Bot, script: Array, length: int, action: int) -> int:
    """Play an action and write it down. Returns the new length."""
    if length == len(script):
        raise IndexError("A turn has more actions than `longest_turn` allows for.")
    script[length].action, script[length].living = action, everyone(bot.state)
    apply(bot.design, bot.state, action)
    return length + 1


@compiled
def greedy_turn(bot: Bot, script: Array) -> int:
    """Play the rest of the imagined turn, and write it down. Returns the number of steps."""
    by_behaviour, length, action = bot.turn.by_behaviour >> acting_team(bot.state) & 1, 0, NONE
    greedy.begin_turn(bot)
    while action != codes.END and not goals.is_over(bot.state):
        action = behaviour.next_action(bot) if by_behaviour else greedy.next_action(bot)
        length = add_step(bot, script, length, action)
    return length


@compiled
def is_new(bot: Bot, search: Search, count: int) -> bool:
    """Whether the turn just played, as candidate `count`, ends unlike all those before it."""
    search.candidates[count].outcome, alike = _fingerprint(bot.state), 0
    for other in search.candidates[:count]:
        alike += other.outcome == search.candidates[count].outcome
    return alike == 0


@inlined
def _fingerprint(state: State) -> int:
    """Turns that leave everyone in the same place and shape are taken to be the same."""
    mark = int(state.status[0].dice_rolled)  # a shot that missed is not the same as no shot
    for index in each_bit(everyone(state)):
        unit = state.units[index]
        for number in (unit.tile, unit.health, unit.lasting, unit.is_hidden):
            mark = mark * 1_000_003 + number
        for column in range(codes.FIRST_OWN_STAT, state.machine.end_set):
            mark = mark * 1_000_003 + state.machine.cells[index, column]
    return mark


@inlined
def can_follow(bot: Bot, search: Search, step: Record) -> bool:
    """Once a die is rolled, the turn may go another way than its script did."""
    if bot.state.status[0].dice_rolled == search.actual.status[0].dice_rolled:
        return True
    is_on_course = everyone(bot.state) == step.living and not goals.is_over(bot.state)
    return is_on_course and is_legal(
        bot.design, bot.state, bot.frontiers, search.legal, step.action
    )


@compiled
def follow(bot: Bot, search: Search, candidate: Record) -> None:
    """Play a candidate from the actual match. Where the dice upset it, `greedy` ends the turn."""
    restore_actual(bot, search)
    for step in search.scripts[candidate.script, : candidate.length]:
        if not can_follow(bot, search, step):
            break
        apply(bot.design, bot.state, step.action)
        if step.action == codes.END:
            return
    greedy_turn(bot, search.spare)


@compiled
def keep_the_best(candidates: Array, count: int, kept: int) -> int:
    """By score. The others follow them, with their scripts free to be used again."""
    while count > kept:
        worst = 0
        for position in range(count):
            if candidates[position].score <= candidates[worst].score:
                worst = position
        count, script = count - 1, candidates[worst].script
        candidates[worst] = candidates[count]
        candidates[count].script = script
    return count
