"""Planning a turn: try runs of cards on an imagined fight, and end the best few by the rules.

The imagined fight has other luck than the real one, so a plan stops at its first lucky action.
"""

import math

import numpy as np

from battleforge.cards.simulator.bots import buffers
from battleforge.cards.simulator.bots.buffers import (
    LONG_TURN,
    MOST_PLANNED,
    Bot,
    next_below,
    next_bits,
)
from battleforge.cards.simulator.bots.evaluation import WIN, promise_of_hand, standing
from battleforge.cards.simulator.bots.practice import practised_value
from battleforge.cards.simulator.encoding import codes
from battleforge.cards.simulator.encoding.codes import HERO, NONE
from battleforge.cards.simulator.encoding.layout import Array, Record
from battleforge.cards.simulator.encoding.packing import unpacked
from battleforge.cards.simulator.rules.play import apply, is_choosing, list_actions, luck_used
from battleforge.cards.simulator.rules.table import is_over, is_same_position, restore, save
from battleforge.cards.simulator.rules.turns import close_round
from battleforge.compiler.jit import compiled, inlined

PLAY_COST = 0.001  # so that it plays no card for nothing
EARLY_DRAW = 0.02  # for each energy that is left to use the new cards with
PLANNED_IN_A_LOOP = 4
CARDS_A_WORK = 32  # in the deck, since formulas go over it
ALL_BLOCK = 1_000_000
SCORE_IN_TABLE = 1e-4  # it breaks ties between practised positions
_SAME = 1e-9


@compiled
def plan(bot: Bot, is_new_turn: bool) -> int:
    """Fills `bot.path`, and returns its length."""
    return write_path(bot, best_stop(bot, is_new_turn), bot.path)


@compiled
def best_stop(bot: Bot, is_new_turn: bool) -> int:
    game = bot.game
    save(game, bot.real[0])
    game.status[0].seed = next_bits(bot)
    save(game, bot.copies[0])
    if is_new_turn and not is_choosing(game):
        _note_incoming(bot)
    _explore(bot)
    best = _rate_stops(bot)
    restore(game, bot.real[0])
    return best


@inlined
def _note_incoming(bot: Bot) -> None:
    game = bot.game
    for place in range(len(bot.incoming)):
        game.aimed_at_hero[place] = 0
    game.cells[HERO, codes.BLOCK] = ALL_BLOCK  # or a defeat would hide the later enemies
    close_round(game)
    for place in range(len(bot.incoming)):
        bot.incoming[place] = game.aimed_at_hero[place]
    restore(game, bot.copies[0])


@inlined
def _explore(bot: Bot) -> None:
    game, mind, root = bot.game, bot.mind[0], bot.nodes[0]
    root.parent, root.depth, root.is_lucky, root.bias = NONE, 0, 0, 0.0
    root.score, bot.stops[0], bot.beams[0, 0] = standing(bot, False), 0, 0
    mind.nodes, mind.stops, width, shift = 1, 1 - is_choosing(game), 1, next_below(bot, 1 << 20)
    is_looping = game.status[0].played >= LONG_TURN
    for depth in range(PLANNED_IN_A_LOOP if is_looping else MOST_PLANNED):
        has_won = mind.stops > 0 and bot.nodes[bot.stops[0]].score > WIN / 2
        first_node, kept = mind.nodes, 0
        for parent in bot.beams[depth & 1, :width]:
            restore(game, bot.copies[parent])
            count = list_actions(game, bot.actions)
            for number in range(count):
                action = bot.actions[(number + shift) % count]  # so that no card wins every tie
                if mind.nodes < len(bot.nodes) and not _is_overlooked(bot, action):
                    kept = _try(bot, parent, action, first_node, bot.beams[~depth & 1], kept)
        width = min(kept, 1) if is_looping else kept
        if width == 0 or has_won:  # one more card may still save some health
            break
    mind.is_cut_short = width > 0


@inlined
def _is_overlooked(bot: Bot, action: int) -> bool:
    verb, card, _ = unpacked(action)
    return verb == codes.PLAY and bot.mind[0].overlooked >> card % 63 & 1 > 0


@compiled
def _try(bot: Bot, parent: int, action: int, first_node: int, beam: Array, kept: int) -> int:
    """Returns how many nodes the beam then has."""
    game, mind, above = bot.game, bot.mind[0], bot.nodes[parent]
    restore(game, bot.copies[parent])
    status, node, (verb, card, _) = game.status[0], bot.nodes[mind.nodes], unpacked(action)
    luck, drawn, spent = luck_used(game), status.drawn, status.spent
    apply(game, action)
    node.parent, node.action, node.depth = parent, action, above.depth + 1
    node.is_lucky, node.bias = luck_used(game) != luck, above.bias
    mind.work += 1 + status.trigger_runs + game.sizes[codes.DECK] // CARDS_A_WORK
    if status.drawn != drawn and status.played < LONG_TURN:
        node.bias += EARLY_DRAW * min(status.energy, 5)
    if verb == codes.PLAY:
        node.bias += bot.styles.cards[mind.style, buffers.PLAYING, card] - PLAY_COST
    node.score = standing(bot, False) + node.bias
    if parent == 0 and verb == codes.PLAY and abs(node.score - above.score) < WIN / 8:
        seen = bot.seen[card]
        seen[0], seen[1] = seen[0] + 1, seen[1] + node.score - above.score
        seen[2] += status.spent - spent
    node.rank = WIN if is_choosing(game) else node.score + promise_of_hand(bot)
    is_stop = not is_choosing(game) and (
        mind.stops < mind.finalists or node.score > bot.nodes[bot.stops[mind.stops - 1]].score
    )
    goes_on = not is_over(game) and (
        kept < mind.width or node.rank > bot.nodes[beam[kept - 1]].rank
    )
    if not (is_stop or goes_on) or _is_repeat(bot, node, first_node):
        return kept
    save(game, bot.copies[mind.nodes])
    if is_stop:
        mind.stops = _insert(bot, bot.stops, mind.stops, mind.finalists, False)
    if goes_on:
        kept = _insert(bot, beam, kept, mind.width, True)
    mind.nodes += 1
    return kept


@inlined
def _is_repeat(bot: Bot, node: Record, first_node: int) -> bool:
    for other in range(first_node, bot.mind[0].nodes):
        if abs(bot.nodes[other].score - node.score) < _SAME and is_same_position(
            bot.game, bot.copies[other]
        ):
            return True
    return False


@inlined
def _insert(bot: Bot, best: Array, count: int, most: int, is_by_rank: bool) -> int:
    """The newest node, among the best so far."""
    new, position = bot.nodes[bot.mind[0].nodes], min(count, most - 1)
    while position > 0:
        other = bot.nodes[best[position - 1]]
        if other.rank >= new.rank if is_by_rank else other.score >= new.score:
            break
        best[position], position = best[position - 1], position - 1
    best[position] = bot.mind[0].nodes
    return min(count + 1, most)


@inlined
def _rate_stops(bot: Bot) -> int:
    """With no stop, since a choice outlasts the plan, any way on will do."""
    game, mind = bot.game, bot.mind[0]
    chosen, best, best_try = mind.nodes - 1, -np.inf, -np.inf
    for stop in bot.stops[: mind.stops]:
        node, curiosity = bot.nodes[stop], 0.0
        restore(game, bot.copies[stop])
        if not is_over(game):
            close_round(game)
        if mind.uses_table:
            value, visits = practised_value(bot)
            node.value = value + SCORE_IN_TABLE * max(-100.0, min(node.score, 100.0))
            curiosity = mind.curiosity / math.sqrt(1 + visits)
        else:
            node.value = standing(bot, True) + node.bias
        best = max(best, node.value)
        if node.value + curiosity > best_try:
            chosen, best_try = stop, node.value + curiosity
    mind.regret = best - bot.nodes[chosen].value if mind.stops else 0.0
    return int(chosen)


@compiled
def write_path(bot: Bot, stop: int, path: Array) -> int:
    """The actions that lead to a node, as far as they are sure, and then `end` if it is due."""
    length, node = bot.nodes[stop].depth, bot.nodes[stop]
    ends = (
        not (bot.mind[0].is_cut_short and length) and node.score < WIN / 2 and bot.mind[0].stops > 0
    )
    while node.parent != NONE:
        path[node.depth - 1] = node.action
        if node.is_lucky:
            length, ends = node.depth, False
        node = bot.nodes[node.parent]
    path[length] = codes.END
    return int(length + ends)
