"""The `search` bot: it imagines many whole turns, and plays the one that fares best afterwards.

Each candidate is a turn of `greedy` with other weights. They are played forward with `greedy` on
both sides, on the same imagined luck, and the worse half is dropped until one is left.
"""

import numpy as np

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.tactics.simulator.bots import behaviour, greedy
from battleforge.tactics.simulator.bots.buffers import Bot
from battleforge.tactics.simulator.bots.evaluation import evaluate, note_strengths
from battleforge.tactics.simulator.bots.perturbation import perturb
from battleforge.tactics.simulator.bots.search_buffers import DEPTH, Search, candidates_for
from battleforge.tactics.simulator.dice import draw
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE, Array, Record, State
from battleforge.tactics.simulator.rules import goals
from battleforge.tactics.simulator.rules.legal_actions import is_legal
from battleforge.tactics.simulator.rules.play import apply, copy_state
from battleforge.tactics.simulator.rules.queries import everyone
from battleforge.tactics.simulator.rules.turns import acting_team, turns_for_a_team

_candidates_for = inlined(candidates_for)


@compiled
def plan_turn(bot: Bot, search: Search, budget: int, stop: Array) -> None:
    """Imagine about `budget` turns, and leave the best way to play this one as candidate 0."""
    copy_state(search.actual, bot.state)
    search.weights[0], count = bot.weights, 0
    note_strengths(bot, search.strengths)
    for _ in range(_candidates_for(budget)):
        if not stop[0]:
            count = _add_candidate(bot, search, count)
            budget -= 1
    while count > 1 and not stop[0]:
        halvings = int(np.ceil(np.log2(count)))
        for _ in range(max(1, budget // (halvings * count * DEPTH))):
            luck, afterwards = draw(bot.stream), bot.stream[0]
            for candidate in search.candidates[:count]:
                bot.stream[0] = luck
                candidate.score += 0.0 if stop[0] else _play_forward(bot, search, candidate)
            bot.stream[0], budget = afterwards, budget - count * DEPTH
        count = _drop_the_worse_half(search.candidates, count)
    copy_state(bot.state, search.actual)


@inlined
def _add_candidate(bot: Bot, search: Search, count: int) -> int:
    """Returns the new count, which is the same if it has thought of this turn before."""
    candidate = search.candidates[count]
    if count > 0:
        perturb(bot.weights, bot.stream, goals.has_goals(bot.design))
    _restore_actual(bot, search)
    candidate.script, candidate.score = count, 0.0
    candidate.length = _greedy_turn(bot, search.scripts[count])
    candidate.outcome, bot.weights_row[0] = _fingerprint(bot.state), search.weights[0]
    for other in range(count):
        if search.candidates[other].outcome == candidate.outcome:
            return count
    return count + 1


@inlined
def _restore_actual(bot: Bot, search: Search) -> None:
    """Go back to the actual match, with other dice to come."""
    copy_state(bot.state, search.actual)
    bot.state.status[0].seed = draw(bot.stream)


@compiled
def _greedy_turn(bot: Bot, script: Array) -> int:
    """Play the rest of the imagined turn, and write it down. Returns the number of steps."""
    by_behaviour, length, action = bot.turn.by_behaviour >> acting_team(bot.state) & 1, 0, NONE
    greedy.begin_turn(bot)
    while action != codes.END and not goals.is_over(bot.state):
        if length == len(script):
            raise IndexError("A turn has more actions than `longest_turn` allows for.")
        action = behaviour.next_action(bot) if by_behaviour else greedy.next_action(bot)
        script[length].action, script[length].living = action, everyone(bot.state)
        apply(bot.design, bot.state, action)
        length += 1
    return length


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


@inlined
def _play_forward(bot: Bot, search: Search, candidate: Record) -> float:
    team, is_ended = acting_team(search.actual), False
    _restore_actual(bot, search)
    for step in search.scripts[candidate.script, : candidate.length]:
        if not can_follow(bot, search, step):
            break
        apply(bot.design, bot.state, step.action)
        is_ended = step.action == codes.END
    for _ in range(DEPTH * turns_for_a_team(bot.design, search.actual) + (not is_ended)):
        _greedy_turn(bot, search.scripts[len(search.scripts) - 1])
    return evaluate(bot.design, bot.state, search.strengths, team)


@inlined
def _drop_the_worse_half(candidates: Array, count: int) -> int:
    kept = (count + 1) // 2
    while count > kept:
        worst = 0
        for position in range(count):
            if candidates[position].score <= candidates[worst].score:
                worst = position
        count -= 1
        candidates[worst] = candidates[count]
    return count
