"""`search` and `expert`: play each of the best few plans on, all with the same imagined luck."""

from battleforge.cards.simulator.bots.buffers import Bot, next_bits
from battleforge.cards.simulator.bots.evaluation import WIN, result_of, standing
from battleforge.cards.simulator.bots.planning import best_stop, plan, write_path
from battleforge.cards.simulator.bots.practice import practised_value
from battleforge.cards.simulator.encoding import codes
from battleforge.cards.simulator.encoding.codes import HEALTH, HERO
from battleforge.cards.simulator.encoding.layout import Array
from battleforge.cards.simulator.rules.play import apply
from battleforge.cards.simulator.rules.table import is_over, restore, save
from battleforge.cards.simulator.rules.turns import close_round, open_round
from battleforge.compiler.jit import compiled, inlined

WIDTH, FINALISTS = 8, 8
PRIOR_TRIES = 8.0  # what the rating of a plan counts for, beside its imagined futures
ACTIONS_A_TURN, MOST_ACTIONS = 8, 60  # so that the budget binds an endless combination too
MOST_LUCKY = 3  # candidates


@compiled
def plan_by_search(bot: Bot, stop: Array) -> int:
    """As `plan`."""
    game, mind = bot.game, bot.mind[0]
    count, turns, halvings = _gather(bot), 0, 0
    save(game, bot.real[1])
    while count > 1 and turns < mind.budget and not stop[0]:
        seed, thoughts = next_bits(bot), mind.thoughts
        for number in range(count):
            restore(game, bot.real[1])
            game.status[0].seed, mind.thoughts = seed, thoughts
            value, taken = _play_on(bot, number)
            bot.candidates[number].total += value
            turns += taken
        if 3 * turns >= (halvings + 1) * mind.budget:
            _sort(bot, count)
            count, halvings = max(2, (count + 1) // 2), halvings + 1
    restore(game, bot.real[1])
    _sort(bot, count)
    for position in range(len(bot.path)):
        bot.path[position] = bot.scripts[0, position]
    return int(bot.candidates[0].length)


@inlined
def _gather(bot: Bot) -> int:
    """The best plans, and any that begins with luck, since one imagined draw cannot rate that."""
    mind = bot.mind[0]
    width, finalists = mind.width, mind.finalists
    mind.width, mind.finalists = max(width, WIDTH), max(finalists, FINALISTS)
    best = best_stop(bot, True)
    mind.width, mind.finalists = width, finalists
    count = _add(bot, best, 0, 0.0)
    if bot.nodes[best].score > WIN / 2 and bot.candidates[0].length == bot.nodes[best].depth:
        return count
    for node in range(1, mind.nodes):
        if bot.nodes[node].is_lucky and bot.nodes[node].depth == 1 and count < MOST_LUCKY:
            count = _add(bot, node, count, 0.0)
    full = bot.game.design.fighters[bot.game.cells[HERO, codes.KIND], HEALTH]
    scale, last = 1.0 if mind.uses_table else mind.health_weight / full, bot.nodes[best].value
    for _ in range(mind.stops - 1):
        following = best
        for stop in bot.stops[: mind.stops]:
            value = bot.nodes[stop].value
            if value < last and (following == best or value > bot.nodes[following].value):
                following = stop
        last = bot.nodes[following].value
        if following == best or count == len(bot.candidates) or last < -WIN / 4:
            break
        count = _add(bot, following, count, scale * (last - bot.nodes[best].value))
    return count


@compiled
def _add(bot: Bot, node: int, count: int, prior: float) -> int:
    length = write_path(bot, node, bot.scripts[count])
    for other in range(count):
        is_same = bot.candidates[other].length == length
        for position in range(length):
            is_same &= bot.scripts[other, position] == bot.scripts[count, position]
        if is_same:
            return count
    bot.candidates[count].length = length
    bot.candidates[count].total = PRIOR_TRIES * prior
    return count + 1


@compiled
def _sort(bot: Bot, count: int) -> None:
    for end in range(1, count):
        for at in range(end, 0, -1):
            one, other = bot.candidates[at - 1], bot.candidates[at]
            if other.total > one.total:
                one.total, other.total = other.total, one.total
                one.length, other.length = other.length, one.length
                first, second = bot.scripts[at - 1], bot.scripts[at]
                for position in range(len(first)):
                    first[position], second[position] = second[position], first[position]


@compiled
def _play_on(bot: Bot, candidate: int) -> tuple[float, int]:
    """Returns how it came out, and the turns that it took."""
    game, mind, turns, actions = bot.game, bot.mind[0], 0, 0
    path, length, is_new_turn = bot.scripts[candidate], bot.candidates[candidate].length, True
    while True:
        for action in path[:length]:
            if is_over(game):
                break
            if action != codes.END:
                apply(game, action)
                actions += 1
                continue
            close_round(game)
            turns, is_new_turn = turns + 1, True
            if turns == mind.horizon and not is_over(game):
                return _guess(bot), max(turns, actions // ACTIONS_A_TURN)
            open_round(game)
        if is_over(game) or actions >= MOST_ACTIONS:
            value = result_of(bot) if is_over(game) else _guess(bot)
            return value, max(turns + 1, actions // ACTIONS_A_TURN)
        path, length, is_new_turn = bot.path, plan(bot, is_new_turn), False


@inlined
def _guess(bot: Bot) -> float:
    if bot.mind[0].uses_table:
        return practised_value(bot)[0]
    share = standing(bot, True) / bot.game.cells[HERO, codes.FULL_HEALTH]
    return float(0.5 + 0.5 * share / (1 + abs(share)))
