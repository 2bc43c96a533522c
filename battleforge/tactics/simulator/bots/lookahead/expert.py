"""The `expert` bot: it evolves whole turns, on top of what training found."""

import numpy as np

from battleforge.compiler.jit import compiled, inlined
from battleforge.tactics.simulator.bots.buffers import Bot, take_style
from battleforge.tactics.simulator.bots.lookahead import imagining
from battleforge.tactics.simulator.bots.lookahead.evaluation import (
    as_chance,
    evaluate,
    note_strengths,
)
from battleforge.tactics.simulator.bots.lookahead.features import note_features
from battleforge.tactics.simulator.bots.lookahead.mutation import mutated_turn
from battleforge.tactics.simulator.bots.lookahead.perturbation import perturb
from battleforge.tactics.simulator.bots.lookahead.search_buffers import Knowledge, Search
from battleforge.tactics.simulator.dice import draw, uniform
from battleforge.tactics.simulator.encoding.layout import Array, Record
from battleforge.tactics.simulator.rules import goals
from battleforge.tactics.simulator.rules.play import copy_state
from battleforge.tactics.simulator.rules.turns import acting_team, turns_for_a_team


@compiled
def plan_turn(bot: Bot, search: Search, known: Knowledge, budget: int, stop: Array) -> None:
    """Imagine about `budget` turns, and leave the best way to play this one as candidate 0."""
    copy_state(search.actual, bot.state)
    note_strengths(bot, search.strengths)
    dials, team = search.dials, acting_team(bot.state)
    depth = int(dials[4])
    size = max(2, min(len(search.candidates) - 1, int(dials[5] * np.sqrt(budget))))
    left, count, survivors = float(budget), 0, 0
    while left > budget * dials[6] and not stop[0]:
        for attempt in range(int(size * dials[7]) - count):
            candidate, script = search.candidates[count], search.candidates[count].script
            take_style(bot, known.styles[team, _any_style(bot, known)])
            if survivors == 0 or uniform(bot.stream) < dials[8]:
                if (attempt > 0 or survivors > 0) and uniform(bot.stream) < dials[9]:
                    perturb(bot.weights, bot.stream, goals.has_goals(bot.design))
                imagining.restore_actual(bot, search)
                candidate.length = imagining.greedy_turn(bot, search.scripts[script])
                left -= 1
            else:
                parent = search.candidates[int(uniform(bot.stream) * survivors)]
                candidate.length = mutated_turn(bot, search, parent, search.scripts[script])
                left -= 0.4
            if imagining.is_new(bot, search, count):
                candidate.trials, candidate.total = 0, 0.0
                candidate.score = _value(bot, search, known, team)
                candidate.total = dials[10] * candidate.score
                count += 1
                if count > size:
                    kept = search.candidates[survivors:]
                    count = survivors + imagining.keep_the_best(
                        kept, count - survivors, size - survivors
                    )
            if survivors == 0 and attempt + 1 >= size * dials[15]:
                break
        _try_all(bot, search, known, count, depth, stop)
        left -= count * depth
        survivors = count = imagining.keep_the_best(
            search.candidates, count, max(1, min(count, int(size * dials[11])))
        )
    depth = int(dials[14])
    while count > 1 and not stop[0]:
        halvings = int(np.ceil(np.log2(count)))
        for _ in range(max(1, int(left / (halvings * count * depth)))):
            _try_all(bot, search, known, count, depth, stop)
            left -= count * depth
        count = imagining.keep_the_best(search.candidates, count, (count + 1) // 2)
    copy_state(bot.state, search.actual)


@inlined
def _any_style(bot: Bot, known: Knowledge) -> int:
    return int(uniform(bot.stream) * known.styles.shape[1])


@compiled
def _try_all(
    bot: Bot, search: Search, known: Knowledge, count: int, depth: int, stop: Array
) -> None:
    """Once more each, on the same dice and against the same style."""
    pair = _any_style(bot, known), _any_style(bot, known)
    luck, afterwards = draw(bot.stream), bot.stream[0]
    for candidate in search.candidates[: 0 if stop[0] else count]:
        bot.stream[0] = luck
        candidate.total += _play_forward(bot, search, known, pair, candidate, luck, depth)
        candidate.trials += 1
        candidate.score = candidate.total / (candidate.trials + search.dials[10]) - search.dials[
            16
        ] / np.sqrt(candidate.trials)
    bot.stream[0] = afterwards


@inlined
def _play_forward(
    bot: Bot,
    search: Search,
    known: Knowledge,
    pair: tuple[int, int],
    candidate: Record,
    luck: np.uint64,
    depth: int,
) -> float:
    team, total, weight = acting_team(search.actual), 0.0, 0.0
    take_style(bot, known.styles[team, pair[team]])
    imagining.follow(bot, search, candidate)
    for ply in range(depth):
        for _ in range(turns_for_a_team(bot.design, search.actual)):
            luck += np.uint64(1_000_003)
            bot.stream[0] = luck
            take_style(bot, known.styles[acting_team(bot.state), pair[acting_team(bot.state)]])
            imagining.greedy_turn(bot, search.spare)
        share = 1.0 if ply == depth - 1 else search.dials[12]
        if share > 0:
            total, weight = total + share * _value(bot, search, known, team), weight + share
    return total / weight


@compiled
def _value(bot: Bot, search: Search, known: Knowledge, team: int) -> float:
    if goals.is_over(bot.state):
        return goals.result(bot.state, team)
    if search.dials[13] == 0:
        return evaluate(bot.design, bot.state, search.strengths, team)
    note_features(bot, search.strengths, search.features)
    odds, value = 0.0, known.value[acting_team(bot.state)]
    for position in range(len(value)):
        odds += value[position] * search.features[position]
    return as_chance(search.dials[13] * odds * (1 - 2 * team))
