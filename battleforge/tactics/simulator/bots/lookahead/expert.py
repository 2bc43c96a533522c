"""The `expert` bot: it evolves whole turns, on top of what training found.

The first candidates are turns in its own styles. In each generation all are played forward on the
same dice, the worse ones go, and new ones take their place: often a survivor with one unit's plan
changed. Then the field is halved until one is left. A win that `proof` finds comes first.
"""

import numpy as np

from battleforge.compiler.jit import compiled, inlined
from battleforge.tactics.simulator.bots.buffers import Bot, take_style
from battleforge.tactics.simulator.bots.lookahead import imagining, proof
from battleforge.tactics.simulator.bots.lookahead.evaluation import as_chance, note_strengths
from battleforge.tactics.simulator.bots.lookahead.features import note_features
from battleforge.tactics.simulator.bots.lookahead.mutation import mutated_turn
from battleforge.tactics.simulator.bots.lookahead.perturbation import perturb
from battleforge.tactics.simulator.bots.lookahead.search_buffers import (
    Knowledge,
    Search,
    population_for,
)
from battleforge.tactics.simulator.dice import draw, uniform
from battleforge.tactics.simulator.encoding import codes
from battleforge.tactics.simulator.encoding.layout import NONE, Array, Record
from battleforge.tactics.simulator.rules import goals
from battleforge.tactics.simulator.rules.play import copy_state
from battleforge.tactics.simulator.rules.turns import acting_team, turns_for_a_team

EARLY_DEPTH, LATE_DEPTH = 2, 4  # turns imagined after a candidate: in evolving, and in halving
FOR_HALVING = 0.3  # of the budget
SURVIVING = 0.4  # of each generation
IDEAS = 1.5  # for each free place. Those that look worst are dropped without being played forward
MUTATED = 0.55  # of the ideas, once there are survivors
MUTATION_COST = 0.4  # in turns
MUTATION_DOUBT = 0.1  # taken off its first look, since the value was fitted to saner turns
ODD_IDEA, ODD_REPLY = 0.6, 0.3  # the chance that a style is perturbed for one
FIRST_LOOK = 0.25  # what the position straight after a turn counts for, against a trial
ON_THE_WAY = 0.5  # and each one in a trial, against its last
SETTLED, SETTLED_SHARE = 0.4, 0.2  # so far from even, it thinks for this share of the budget

_population_for = inlined(population_for)


@compiled
def plan_turn(bot: Bot, search: Search, known: Knowledge, budget: int, stop: Array) -> None:
    """Imagine about `budget` turns, and leave the best way to play this one as candidate 0."""
    copy_state(search.actual, bot.state)
    answer = proof.winning_answer(bot, search.proof, search.legal, budget, stop)
    if answer == NONE:
        _evolve(bot, search, known, budget, stop)
    else:
        _write_down(bot, search, search.proof.answers[answer].turn)
    copy_state(bot.state, search.actual)


@inlined
def _write_down(bot: Bot, search: Search, actions: Array) -> None:
    best, action = search.candidates[0], NONE
    best.length = 0
    while action != codes.END and not goals.is_over(bot.state):
        action = actions[best.length]
        best.length = imagining.add_step(bot, search.scripts[best.script], best.length, action)


@inlined
def _evolve(bot: Bot, search: Search, known: Knowledge, budget: int, stop: Array) -> None:
    note_strengths(bot, search.strengths)
    if abs(_value(bot, search, known) - 0.5) > SETTLED:
        budget = int(budget * SETTLED_SHARE)
    size, left, count = _population_for(budget), float(budget), 0
    while not stop[0] and (count == 0 or left > FOR_HALVING * budget + size):
        survivors = count
        for _ in range(int(IDEAS * (size - survivors)) if survivors else size):
            is_mutated = survivors > 0 and uniform(bot.stream) < MUTATED
            count += _add_candidate(bot, search, known, count, survivors * is_mutated)
            left -= MUTATION_COST if is_mutated else 1.0
            new = search.candidates[survivors:]
            count = survivors + imagining.keep_the_best(new, count - survivors, size - survivors)
        _try_all(bot, search, known, count, EARLY_DEPTH, stop)
        left -= count * EARLY_DEPTH
        count = imagining.keep_the_best(search.candidates, count, int(np.ceil(SURVIVING * size)))
    while count > 1 and not stop[0]:
        halvings = np.ceil(np.log2(count))
        for _ in range(max(1, int(left / (halvings * count * LATE_DEPTH)))):
            _try_all(bot, search, known, count, LATE_DEPTH, stop)
            left -= count * LATE_DEPTH
        count = imagining.keep_the_best(search.candidates, count, (count + 1) // 2)


@inlined
def _add_candidate(bot: Bot, search: Search, known: Knowledge, count: int, parents: int) -> bool:
    """From one of the first `parents`, if any. False if it has thought of this turn before."""
    candidate, team = search.candidates[count], acting_team(search.actual)
    script = search.scripts[candidate.script]
    take_style(bot, known.styles[team, _any_style(bot, known)])
    if parents:
        parent = search.candidates[int(uniform(bot.stream) * parents)]
        candidate.length = mutated_turn(bot, search, parent, script)
    else:
        if count > 0 and uniform(bot.stream) < ODD_IDEA:
            perturb(bot.weights, bot.stream, goals.has_goals(bot.design))
        imagining.restore_actual(bot, search)
        candidate.length = imagining.greedy_turn(bot, script)
    if not imagining.is_new(bot, search, count):
        return False
    candidate.score, candidate.weight = _value(bot, search, known), FIRST_LOOK
    candidate.score -= MUTATION_DOUBT * (parents > 0)
    return True


@inlined
def _any_style(bot: Bot, known: Knowledge) -> int:
    return int(uniform(bot.stream) * known.styles.shape[1])


@compiled
def _try_all(
    bot: Bot, search: Search, known: Knowledge, count: int, depth: int, stop: Array
) -> None:
    """Once more each, on the same dice and against the same style."""
    styles = _any_style(bot, known), _any_style(bot, known)
    luck, afterwards = draw(bot.stream), bot.stream[0]
    for candidate in search.candidates[:count]:
        if not stop[0]:
            value = _play_forward(bot, search, known, candidate, (styles, luck, depth))
            candidate.weight += 1
            candidate.score += (value - candidate.score) / candidate.weight
    bot.stream[0] = afterwards


@inlined
def _play_forward(
    bot: Bot,
    search: Search,
    known: Knowledge,
    candidate: Record,
    trial: tuple[tuple[int, int], np.uint64, int],
) -> float:
    (styles, luck, depth), team, total = trial, acting_team(search.actual), 0.0
    bot.stream[0] = luck
    take_style(bot, known.styles[team, styles[team]])
    imagining.follow(bot, search, candidate)
    for step in range(depth):
        for _ in range(turns_for_a_team(bot.design, search.actual)):
            luck += np.uint64(1)  # a stream for each turn keeps the candidates' luck in step
            bot.stream[0], side = luck, acting_team(bot.state)
            take_style(bot, known.styles[side, styles[side]])
            is_a_person = side != team and not bot.turn.by_behaviour >> side & 1
            if is_a_person and uniform(bot.stream) < ODD_REPLY:
                perturb(bot.weights, bot.stream, goals.has_goals(bot.design))
            imagining.greedy_turn(bot, search.spare)
        total += (1.0 if step == depth - 1 else ON_THE_WAY) * _value(bot, search, known)
    return total / (1 + ON_THE_WAY * (depth - 1))


@compiled
def _value(bot: Bot, search: Search, known: Knowledge) -> float:
    """For the team whose turn it really is."""
    team = acting_team(search.actual)
    if goals.is_over(bot.state):
        return goals.result(bot.state, team)
    note_features(bot, search.strengths, search.features)
    odds, value = 0.0, known.value[acting_team(bot.state)]
    for position in range(len(value)):
        odds += value[position] * search.features[position]
    return as_chance(odds / 2 * (1 - 2 * team))
