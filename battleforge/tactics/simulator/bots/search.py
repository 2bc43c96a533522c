"""The `search` bot: it imagines many whole turns, and plays the one that fares best afterwards.

Each candidate is a turn of `greedy` in a different mood. They are played forward with `greedy` on
both sides, on the same imagined luck, and the worse half is dropped until one is left.
"""

import numpy as np

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.tactics.simulator.bots import greedy
from battleforge.tactics.simulator.bots.evaluation import note_strengths, prospects
from battleforge.tactics.simulator.bots.perturbation import vary
from battleforge.tactics.simulator.bots.search_buffers import DEPTH, Thinker, candidates_for
from battleforge.tactics.simulator.encoding.layout import NONE, Arena, Array, Record, State
from battleforge.tactics.simulator.rules.dice import draw
from battleforge.tactics.simulator.rules.legal_actions import is_legal
from battleforge.tactics.simulator.rules.play import apply, copy_state
from battleforge.tactics.simulator.rules.queries import everyone

_candidates_for = inlined(candidates_for)


@compiled
def plan_turn(
    arena: Arena, state: State, bot: Thinker, weights: Record, budget: int, stop: Array
) -> None:
    """Imagine about `budget` turns, and leave the best way to play this one as candidate 0."""
    study, stream, count = bot.study, bot.mind.stream, 0
    note_strengths(arena, state, bot.mind, weights, study.strengths)
    for _ in range(_candidates_for(budget)):
        if not stop[0]:
            count = _add_candidate(arena, state, bot, weights, count)
            budget -= 1
    while count > 1:
        halvings = int(np.ceil(np.log2(count)))
        for _ in range(max(1, budget // (halvings * count * DEPTH))):
            luck, afterwards = draw(stream), stream[0]
            for candidate in study.candidates[:count]:
                if stop[0]:
                    return
                stream[0] = luck
                candidate.score += _play_forward(arena, state, bot, weights, candidate)
            stream[0], budget = afterwards, budget - count * DEPTH
        count = _drop_the_worse_half(study.candidates, count)


@inlined
def _add_candidate(arena: Arena, state: State, bot: Thinker, weights: Record, count: int) -> int:
    """Returns the new count, which is the same if it has thought of this turn before."""
    study, candidate = bot.study, bot.study.candidates[count]
    study.mood[0] = weights
    if count > 0:
        vary(study.mood[0], bot.mind.stream)
    _imagine(state, bot)
    candidate.script, candidate.score = count, 0.0
    candidate.length = _greedy_turn(arena, bot, study.mood[0], study.scripts[count])
    candidate.outcome = _fingerprint(study.state)
    for other in range(count):
        if study.candidates[other].outcome == candidate.outcome:
            return count
    return count + 1


@inlined
def _imagine(state: State, bot: Thinker) -> None:
    """Copy the match, with other dice to come."""
    copy_state(bot.study.state, state)
    bot.study.state.status[0].seed = draw(bot.mind.stream)


@compiled
def _greedy_turn(arena: Arena, bot: Thinker, weights: Record, script: Array) -> int:
    """Play the rest of the imagined turn, and write it down. Returns the number of steps."""
    state, status, length = bot.study.state, bot.study.state.status[0], 0
    team = status.active
    greedy.look_afresh(bot.mind)
    while status.reason == NONE and status.active == team:
        for action in greedy.choose(arena, state, bot.mind, bot.desk, weights):
            if action != NONE:
                script[length].action, script[length].living = action, everyone(state)
                length += 1
                apply(arena, state, action)
    return length


@inlined
def _fingerprint(state: State) -> int:
    """Turns that leave everyone in the same place and shape are taken to be the same."""
    mark = int(state.status[0].dice_rolled)  # a shot that missed is not the same as no shot
    for index in each_bit(everyone(state)):
        unit = state.units[index]
        for number in (unit.tile, unit.health, unit.lasting, unit.is_hidden):
            mark = mark * 1_000_003 + number
    return mark


@inlined
def can_follow(arena: Arena, state: State, bot: Thinker, step: Record, has_rolled: bool) -> bool:
    """Once a die is rolled, the turn may go another way than its script did."""
    if not has_rolled:
        return True
    is_on_course = everyone(state) == step.living and state.status[0].reason == NONE
    return is_on_course and is_legal(arena, state, bot.desk.rims, bot.menu, step.action)


@inlined
def _play_forward(
    arena: Arena, state: State, bot: Thinker, weights: Record, candidate: Record
) -> float:
    study, status, team = bot.study, bot.study.state.status[0], state.status[0].active
    _imagine(state, bot)
    for step in study.scripts[candidate.script, : candidate.length]:
        has_rolled = status.dice_rolled != state.status[0].dice_rolled
        if not can_follow(arena, study.state, bot, step, has_rolled):
            break
        apply(arena, study.state, step.action)
    for _ in range(DEPTH + (status.active == team)):
        _greedy_turn(arena, bot, weights, study.scripts[len(study.scripts) - 1])
    return prospects(arena, study.state, study.strengths, team)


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
