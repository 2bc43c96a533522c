"""How well the hero stands, in health: what is left, less what the rest of the fight will cost.

Every rate here was measured in trial fights of the design, so a status needs no code of its own.
"""

from battleforge.cards.simulator.bots import buffers
from battleforge.cards.simulator.bots.buffers import DEALT, MEASURED_ROUNDS, SAVED, Bot
from battleforge.cards.simulator.encoding import codes
from battleforge.cards.simulator.encoding.codes import BLOCK, HEALTH, HERO, KIND
from battleforge.cards.simulator.encoding.layout import Array, Game
from battleforge.cards.simulator.rules.table import enemies_of, is_over
from battleforge.compiler.bits import each_bit
from battleforge.compiler.jit import compiled, inlined

WIN = 1e6  # a defeat has minus this
BLOCK_USE = 0.8  # of block that lasts into the next round, the share that will stop damage
SPARE_BLOCK_USE = 0.02
LEAST_LEFT = 0.2  # of an enemy's health, whatever its statuses promise
LONGEST_VIEW = 10.0  # in rounds, for a status
IMPATIENCE = 12.0  # by this round, ending the fight counts twice as much


@inlined
def _over_time(totals: Array, rounds: float) -> float:
    """Past those measured, it goes on as in the last two."""
    whole = int(rounds)
    if whole < MEASURED_ROUNDS:
        return float(totals[whole] + (rounds - whole) * (totals[whole + 1] - totals[whole]))
    rate = (totals[MEASURED_ROUNDS] - totals[MEASURED_ROUNDS - 2]) / 2
    return float(totals[MEASURED_ROUNDS] + (rounds - MEASURED_ROUNDS) * rate)


@inlined
def _at_level(totals: Array, level: float, rounds: float) -> float:
    one = _over_time(totals[1], rounds)
    if level <= 1:
        return max(level, -3.0) * one
    beyond = level - 1 if level <= 3 else 2 + min(level - 3, 12.0) / 2
    return one + beyond * (_over_time(totals[2], rounds) - one) / 2


@compiled
def _from_stats(bot: Bot, place: int, rounds: float) -> tuple[float, float]:
    """The damage that a fighter's stats will deal to enemies, and the health that they save."""
    knows, fighter, side = bot.knows, bot.game.cells[place], int(place != HERO)
    usual, style = bot.game.design.fighters[fighter[KIND]], bot.mind[0].style
    dealt, saved, rounds = 0.0, 0.0, min(rounds, LONGEST_VIEW)
    for stat in range(len(knows.columns)):
        change = fighter[knows.columns[stat]] - usual[knows.columns[stat]]
        if change:
            level, weights = change / knows.amounts[stat], bot.styles.stats[style, side, stat]
            dealt += weights[buffers.FACTOR] * _at_level(
                knows.stats[side, stat, DEALT], level, rounds
            )
            saved += weights[buffers.FACTOR] * _at_level(
                knows.stats[side, stat, SAVED], level, rounds
            )
            saved += weights[buffers.EXTRA] * max(-3.0, min(level, 3.0)) * min(rounds, 3.0) / 3
    return dealt, saved


@inlined
def enemy_health(game: Game) -> int:
    total = 0
    for place in each_bit(enemies_of(game, HERO)):
        total += game.cells[place, HEALTH]
    return total


@inlined
def _health_after_intents(bot: Bot) -> float:
    hero, incoming = bot.game.cells[HERO], 0
    for place in each_bit(bot.game.status[0].living):
        incoming += bot.incoming[place]
    loss = incoming * bot.mind[0].heeds_intents - hero[BLOCK]
    return float(hero[HEALTH] - (loss if loss > 0 else SPARE_BLOCK_USE * loss))


@inlined
def _deck_quality(bot: Bot) -> float:
    """Of the cards that will come round again."""
    counts, total, cards = bot.game.counts, 0.0, 0
    for card in range(len(bot.knows.quality)):
        copies = counts[codes.DECK, card] - counts[codes.EXHAUST_PILE, card]
        total, cards = total + copies * bot.knows.quality[card], cards + copies
    return total / max(cards, bot.game.design.hand_size)


@compiled
def standing(bot: Bot, is_round_over: bool) -> float:
    game, knows, style = bot.game, bot.knows, bot.mind[0].style
    status, weights, left = game.status[0], bot.styles.general[style], enemy_health(game)
    if is_over(game):
        if status.winner == HERO:
            return float(WIN + game.cells[HERO, HEALTH])
        return -left - (WIN if status.winner == codes.ENEMY else WIN / 2)
    health = game.cells[HERO, HEALTH] + BLOCK_USE * game.cells[HERO, BLOCK]
    health = health if is_round_over else _health_after_intents(bot)
    dealt, saved = _from_stats(bot, HERO, left / knows.pace + 0.5)
    pace = knows.pace * max(LEAST_LEFT, 1 + dealt / (left + knows.pace / 2))
    times, threats, count = bot.enemies[0], bot.enemies[1], 0
    for place in each_bit(enemies_of(game, HERO)):
        own, kind = game.cells[place, HEALTH], game.cells[place, KIND]
        dealt, more = _from_stats(bot, place, (own + left) / 2 / pace + 0.5)
        own = (
            max(own - dealt, LEAST_LEFT * own)
            + BLOCK_USE * game.cells[place, BLOCK] * is_round_over
        )
        times[count], saved = own / pace, saved + more
        threats[count] = knows.threat[kind, 2] / 2 * bot.styles.enemies[style, kind]
        count += 1
    cost = rounds = next_blow = 0.0
    one = 0
    for place in each_bit(enemies_of(game, HERO)):
        # It falls after those that do more harm for the time that they take.
        falls_in, kind = weights[buffers.KILL], game.cells[place, KIND]
        for other in range(count):
            lead = threats[other] * times[one] - threats[one] * times[other]
            falls_in += times[other] * (lead > 0 or (lead == 0 and other <= one))
        cost += bot.styles.enemies[style, kind] * _over_time(knows.threat[kind], falls_in)
        rounds, next_blow, one = rounds + times[one], next_blow + threats[one], one + 1
    cost *= weights[buffers.THREAT] * (1 + (status.round / IMPATIENCE) ** 2)
    too_slow = max(0.0, rounds - (status.last_round - status.round + is_round_over) + 0.5)
    cost += weights[buffers.URGENCY] * too_slow * game.cells[HERO, codes.FULL_HEALTH]
    cost -= weights[buffers.QUALITY] * min(rounds, LONGEST_VIEW) * _deck_quality(bot)
    danger = weights[buffers.CAUTION] * max(0.0, next_blow + 1 - health) + WIN / 4 * (health < 1)
    return float(weights[buffers.OWN_HEALTH] * (health + saved - danger) - cost)


@compiled
def promise_of_hand(bot: Bot) -> float:
    """What the energy that is left may still bring."""
    energy, total = float(bot.game.status[0].energy), 0.0
    for card in bot.knows.by_gain:
        for _ in range(bot.game.counts[codes.HAND, card]):
            if bot.knows.costs[card] < energy + 0.5:
                energy, total = energy - bot.knows.costs[card], total + bot.knows.gains[card]
    return total


@inlined
def result_of(bot: Bot) -> float:
    """Of a fight that is over, where a win counts 1."""
    hero, weight = bot.game.cells[HERO], bot.mind[0].health_weight
    if bot.game.status[0].winner == HERO:
        return float(1 + weight * hero[HEALTH] / bot.game.design.fighters[hero[KIND], HEALTH])
    return 0.05 / (1 + enemy_health(bot.game) / bot.knows.pace)
