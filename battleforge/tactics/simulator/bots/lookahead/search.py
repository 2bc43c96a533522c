"""The `search` bot: it imagines many whole turns, and plays the one that fares best afterwards.

Each candidate is a turn of `greedy` with other weights. They are played forward with `greedy` on
both sides, on the same imagined luck, and the worse half is dropped until one is left.
"""

import numpy as np

from battleforge.compiler.jit import compiled, inlined
from battleforge.tactics.simulator.bots.buffers import Bot, take_style
from battleforge.tactics.simulator.bots.lookahead import imagining
from battleforge.tactics.simulator.bots.lookahead.evaluation import evaluate, note_strengths
from battleforge.tactics.simulator.bots.lookahead.perturbation import perturb
from battleforge.tactics.simulator.bots.lookahead.search_buffers import (
    DEPTH,
    Search,
    candidates_for,
)
from battleforge.tactics.simulator.dice import draw
from battleforge.tactics.simulator.encoding.layout import Array, Record
from battleforge.tactics.simulator.rules import goals
from battleforge.tactics.simulator.rules.play import copy_state
from battleforge.tactics.simulator.rules.turns import acting_team, turns_for_a_team

_candidates_for = inlined(candidates_for)


@compiled
def plan_turn(bot: Bot, search: Search, style: Array, budget: int, stop: Array) -> None:
    """Imagine about `budget` turns, and leave the best way to play this one as candidate 0."""
    copy_state(search.actual, bot.state)
    note_strengths(bot, search.strengths)
    count = 0
    for _ in range(_candidates_for(budget)):
        if not stop[0]:
            count += _add_candidate(bot, search, count)
            take_style(bot, style)
            budget -= 1
    while count > 1 and not stop[0]:
        halvings = int(np.ceil(np.log2(count)))
        for _ in range(max(1, budget // (halvings * count * DEPTH))):
            luck, afterwards = draw(bot.stream), bot.stream[0]
            for candidate in search.candidates[:count]:
                bot.stream[0] = luck
                candidate.score += 0.0 if stop[0] else _play_forward(bot, search, candidate)
            bot.stream[0], budget = afterwards, budget - count * DEPTH
        count = imagining.keep_the_best(search.candidates, count, (count + 1) // 2)
    copy_state(bot.state, search.actual)


@inlined
def _add_candidate(bot: Bot, search: Search, count: int) -> bool:
    """False if it has thought of this turn before."""
    candidate = search.candidates[count]
    if count > 0:
        perturb(bot.weights, bot.stream, goals.has_goals(bot.design))
    imagining.restore_actual(bot, search)
    candidate.score = 0.0
    candidate.length = imagining.greedy_turn(bot, search.scripts[candidate.script])
    return imagining.is_new(bot, search, count)


@inlined
def _play_forward(bot: Bot, search: Search, candidate: Record) -> float:
    imagining.follow(bot, search, candidate)
    for _ in range(DEPTH * turns_for_a_team(bot.design, search.actual)):
        imagining.greedy_turn(bot, search.spare)
    return evaluate(bot.design, bot.state, search.strengths, acting_team(search.actual))
