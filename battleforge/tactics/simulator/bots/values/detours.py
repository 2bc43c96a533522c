"""The way to a tile that wins, round the enemies that never move or else through them."""

import math

import numpy as np

from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.formulas.machine.memo import mixed
from battleforge.tactics.simulator.bots.buffers import Bot
from battleforge.tactics.simulator.bots.values.blows import usual_damage
from battleforge.tactics.simulator.bots.weights import LEAST_OUTPUT, LONGEST_FIGHT
from battleforge.tactics.simulator.encoding.layout import NONE
from battleforge.tactics.simulator.rules.combat import damage_to_defeat
from battleforge.tactics.simulator.rules.paths import note_costs, step_cost


@compiled
def note_detour(bot: Bot, index: int, post: int) -> bool:
    """Fill the unit's row of `bot.detours`, if any such enemy stands anywhere but on the post."""
    design, state, view = bot.design, bot.state, bot.views[index]
    blockers, key = 0, mixed(post, state.units[index].speed)
    for other in each_bit(state.living[1 - state.units[index].team]):
        if bot.views[other].speed == 0 and state.units[other].tile != post:
            blockers |= 1 << other
            key = mixed(mixed(key, state.units[other].tile), _cost_of_fighting(bot, index, other))
    if not blockers:
        return False
    note_costs(design, state, index)
    for cost in state.costs[index]:
        key = mixed(key, cost)
    if key != view.detour_key:
        view.detour_key = key
        _find_ways(bot, index, post, blockers)
    return True


@inlined
def _cost_of_fighting(bot: Bot, index: int, other: int) -> int:
    """The movement that the unit could have spent in the turns that it takes."""
    unit, enemy = bot.state.units[index], bot.state.units[other]
    damage = max(LEAST_OUTPUT, usual_damage(bot, index, NONE, other, enemy.tile, 0, 0))
    turns = min(LONGEST_FIGHT, math.ceil(damage_to_defeat(enemy) / damage))
    return int(turns * unit.usual_speed * bot.design.moves_a_turn)


@inlined
def _find_ways(bot: Bot, index: int, post: int, blockers: int) -> None:
    """Outwards from the post. A tile goes back in the queue whenever a cheaper way is found."""
    design, state, costs, queue = bot.design, bot.state, bot.detours[index], bot.queue
    costs[:], queue[0], is_queued, head, tail = np.inf, post, bot.is_queued, 0, 1
    costs[post] = 0.0
    while head != tail:
        tile, head = queue[head], (head + 1) % len(queue)
        other, is_queued[tile] = state.occupant[tile], False
        delay = (
            _cost_of_fighting(bot, index, other) if other != NONE and blockers >> other & 1 else 0
        )
        for start in design.neighbours[tile]:
            step = step_cost(design, state, index, start, tile)
            cost = np.float32(costs[tile] + delay + (0 if tile == post else step))
            if step <= state.units[index].speed and cost < costs[start]:
                costs[start] = cost
                if not is_queued[start]:
                    queue[tail], is_queued[start], tail = start, True, (tail + 1) % len(queue)
    plain = design.travel_cost[state.units[index].mobility, post]
    for tile in range(len(costs)):
        costs[tile] = plain[tile] if costs[tile] == np.inf else costs[tile]
