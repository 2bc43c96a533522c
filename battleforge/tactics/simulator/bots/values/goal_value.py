"""What the ways of winning make units and tiles worth.

Each unit may have a post, which it makes for, and prizes: the tiles on which it is worth standing.
"""

import numpy as np

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.lanes import Lanes, Place, where
from battleforge.compiler.tile_sets import Tiles, load_set, no_tiles, one_tile, store_set
from battleforge.tactics.simulator.bots.buffers import Bot
from battleforge.tactics.simulator.bots.values.detours import note_detour
from battleforge.tactics.simulator.bots.weights import (
    DECIDING_FALL,
    FAR_ENOUGH,
    MATCH_POINT,
    TIE_BREAK,
    WINNING,
)
from battleforge.tactics.simulator.dice import uniform
from battleforge.tactics.simulator.encoding.layout import NONE, Design, Record
from battleforge.tactics.simulator.rules import goals
from battleforge.tactics.simulator.rules.queries import everyone
from battleforge.tactics.simulator.rules.turns import acting_team, is_acting


@inlined
def moves_onto(design: Design, unit: Record, tile: int) -> float:
    if unit.tile == tile:
        return 0.0
    return float((design.travel_cost[unit.mobility, tile, unit.tile] + 1) / unit.usual_speed)


@inlined
def post_value(bot: Bot, index: int, at: Place) -> Lanes:
    """For a unit that has a post."""
    view, weights = bot.views[index], bot.weights
    unit = bot.state.units[index]
    costs = (
        bot.detours[index] if view.has_detour else bot.design.travel_cost[unit.mobility, view.post]
    )
    moves_away = costs[at] * (1 / unit.usual_speed)
    # Always more than `approach`, so that no far-off enemy can draw a unit away for good.
    cost = (weights.approach + view.pull) * max(0, moves_away - 1)
    cost += view.last_pull * min(1, moves_away)
    return where(load_set(bot.prizes[index])[at], view.prize, 0 - cost)


@inlined
def waiting_value(bot: Bot, nearness: Lanes, at: Place) -> Lanes:
    """For a team that wins by surviving. It keeps its distance, but out of corners."""
    moves_away = min(FAR_ENOUGH, 0 - nearness)
    value = bot.weights.keeping_away * moves_away + bot.weights.room * bot.design.room[at]
    return bot.turn.waiting_weight * value


@inlined
def cost_of_exposure(bot: Bot, index: int, incoming: Lanes, health: float) -> Lanes:
    """For a unit that must survive. Unlike other caution, some of this lasts to the end."""
    late, risk = bot.weights.late_safety, min(1.5, incoming * (1 / health))
    care = (late + (1 - late) * bot.turn.caution_left) * bot.views[index].stake_weight
    return bot.weights.keeping_safe * bot.views[index].stake * care * risk * risk * risk


@compiled
def weigh_goals(bot: Bot) -> None:
    """Once the units have their values as fighters."""
    design, state, team = bot.design, bot.state, acting_team(bot.state)
    if goals.scores_rounds(design):
        _weigh_race(bot)
    if not goals.has_goals(design):
        return
    for index in each_bit(everyone(state)):
        view = bot.views[index]
        view.stake = goals.stake_in(design, state, index)
        view.stake_weight = bot.goal_weights[goals.goal_to_defeat(design, index)]
        view.value += bot.weights.leader * view.stake * view.stake_weight
        if goals.winning_tiles(design, index):
            _send_to_win(bot, index)
    for index in each_bit(state.living[1 - team]):
        if goals.winning_tiles(design, index):
            _stop_runner(bot, index)
    for index in each_bit(everyone(state)):
        view = bot.views[index]
        view.kill_weight += DECIDING_FALL * view.stake**2 / view.value
    if goals.waits_until(design, team) != goals.NEVER:
        bot.turn.caution_left, bot.turn.is_waiting = 1.0, True
        bot.turn.waiting_weight = bot.goal_weights[goals.goal_to_survive(design, team)]


@inlined
def _post_weight(bot: Bot, index: int, tile: int) -> float:
    goal = goals.goal_on(bot.design, bot.state.units[index].team, tile)
    return float(bot.unit_weights[index].goal * bot.goal_weights[goal])


@compiled
def _give_post(bot: Bot, index: int, tile: int, prizes: Tiles, prize: float) -> None:
    view, weight = bot.views[index], _post_weight(bot, index, tile)
    view.post, view.has_detour = tile, False
    view.prize = prize if prize == WINNING else prize * weight
    view.pull = bot.weights.goal_approach * weight
    view.last_pull = bot.weights.goal_last_move * weight
    store_set(bot.prizes[index], prizes)


@inlined
def _weigh_race(bot: Bot) -> None:
    design, state, weights = bot.design, bot.state, bot.weights
    prize, scorer = weights.on_goal, weights.scorer
    if goals.has_goals(design):
        prize, scorer = weights.on_points, weights.point_scorer
    needed = (
        goals.rounds_to_score(design, state, 0, 0.0),
        goals.rounds_to_score(design, state, 1, 0.0),
    )
    if min(needed) == 1:
        prize *= MATCH_POINT
    for index in each_bit(goals.scorers(design, state)):
        rounds = needed[state.units[index].team]
        importance = MATCH_POINT if rounds == 1 else 0.5 + 1 / rounds
        bot.views[index].value += scorer * importance
        if not is_acting(state, state.units[index]):
            bot.turn.caution_left /= 1 + bot.weights.losing_urgency / rounds
    # Only a shove asks where an enemy is going.
    for team in each_bit(0b11 if design.has_shoves else 1 << acting_team(state)):
        # To stand on the enemy's tile keeps it from scoring there.
        tiles = goals.scoring_tiles(design, team) or goals.scoring_tiles(design, 1 - team)
        if len(tiles) > 1:
            _share_out(bot, state.living[team], tiles, prize)
        else:
            for tile in tiles:
                for index in each_bit(state.living[team]):
                    _give_post(bot, index, tile, tiles, prize)


@compiled
def _share_out(bot: Bot, units: int, tiles: Tiles, prize: float) -> None:
    """The nearest unit takes each tile. Any left over go to help where no friend stands yet."""
    free, wanted = tiles, no_tiles()
    while units and (free or wanted):
        least, chosen, post = np.inf, NONE, NONE
        for index in each_bit(units):
            moves, tile = _nearest(bot, index, free or wanted)
            if moves < least:
                least, chosen, post = moves, index, tile
        _give_post(bot, chosen, post, tiles, prize)
        units, free = units ^ 1 << chosen, free - one_tile(post)
        if post != bot.state.units[chosen].tile:
            wanted |= one_tile(post)


@compiled
def _nearest(bot: Bot, index: int, tiles: Tiles) -> tuple[float, int]:
    """In moves, with more for a tile that another unit stands on."""
    unit, least, nearest = bot.state.units[index], np.inf, NONE
    for tile in tiles:
        moves = moves_onto(bot.design, unit, tile) + TIE_BREAK * uniform(bot.stream)
        moves += bot.weights.taken_tile * (bot.state.occupant[tile] not in (NONE, index))
        least, nearest = min(least, moves), where(moves < least, tile, nearest)
    return least, nearest


@inlined
def _send_to_win(bot: Bot, index: int) -> None:
    design, state, weights, view = bot.design, bot.state, bot.weights, bot.views[index]
    tiles, team = goals.winning_tiles(design, index), state.units[index].team
    moves, post = _nearest(bot, index, tiles)
    if view.post != NONE and moves > goals.rounds_to_score(design, state, team, 0.0):
        return
    _give_post(bot, index, post, tiles, WINNING)
    if is_acting(state, state.units[index]) and note_detour(bot, index, post):
        unit, view.has_detour = state.units[index], True
        moves = (bot.detours[index, unit.tile] + 1) / unit.usual_speed
    time_left = goals.rounds_left(design, state, team)
    is_in_time = moves <= time_left * design.moves_a_turn  # if not, it has no cause to take risks
    hurry = weights.hurry * is_in_time * (moves / time_left) ** 2
    view.pull = view.last_pull = weights.run_approach * _post_weight(bot, index, post) + hurry
    blocker = state.occupant[post]
    if (
        is_acting(state, state.units[index])
        and blocker != NONE
        and state.units[blocker].team != team
    ):
        bot.views[blocker].value += weights.blocker


@inlined
def _stop_runner(bot: Bot, runner: int) -> None:
    """An enemy counts for more as it nears a win, and the nearest friend goes to block it."""
    design, state, weights = bot.design, bot.state, bot.weights
    tiles, least, guard = goals.winning_tiles(design, runner), np.inf, NONE
    post = _nearest(bot, runner, tiles)[1]
    moves = moves_onto(design, state.units[runner], post) / design.moves_a_turn
    importance = MATCH_POINT if moves <= 1 else 1 / (moves - 0.5)
    bot.views[runner].value += weights.runner * importance
    for index in each_bit(state.living[acting_team(state)]):
        own = moves_onto(design, state.units[index], post) / design.moves_a_turn
        own += TIE_BREAK * uniform(bot.stream) + bot.views[index].stake
        view = bot.views[index]
        is_winning = view.post != NONE and view.prize == WINNING
        if (
            is_winning
            and moves_onto(design, state.units[index], view.post) <= moves * design.moves_a_turn
        ):
            continue
        if own < least:
            least, guard = own, index
    if guard != NONE and least <= moves + 1 and moves <= least + weights.guard_lead:
        _give_post(bot, guard, post, tiles, weights.on_goal * max(1.0, importance))
