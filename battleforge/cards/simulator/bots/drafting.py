"""What to take, upgrade or remove between fights, and when to rest.

Each choice goes by a few of the trial fights, taken by chance. With one fixed order of cards, the
luck of those fights would move a run's win share by ten points or more.
"""

from battleforge.cards.simulator.bots import buffers
from battleforge.cards.simulator.bots.buffers import Bot, next_below
from battleforge.cards.simulator.encoding import codes
from battleforge.cards.simulator.encoding.packing import unpacked
from battleforge.cards.simulator.rules.floors import Carried, list_choices
from battleforge.compiler.jit import compiled, inlined


@compiled
def choose(bot: Bot, carried: Carried, floor: int) -> int:
    design, kind = bot.game.design, bot.mind[0].kind
    count = list_choices(design, carried, design.floors[floor - 1].kind, bot.actions)
    if kind == codes.RANDOM:
        return int(bot.actions[next_below(bot, count)])
    best, best_worth, first_trial = 0, -1e18, next_below(bot, bot.knows.drafts.shape[2])
    for action in bot.actions[:count]:
        worth = _worth(bot, carried, action, floor / len(design.floors), first_trial)
        if worth > best_worth:
            best, best_worth = action, worth
    return best


@inlined
def _worth(bot: Bot, carried: Carried, action: int, progress: float, first_trial: int) -> float:
    (verb, card, _), knows, style = unpacked(action), bot.knows, bot.mind[0].style
    weights, own = bot.styles.general[style], bot.styles.cards[style]
    if verb == codes.SKIP:
        return float(weights[buffers.SKIPPING])
    if verb == codes.REST:
        share = carried.hero[codes.HEALTH] / carried.hero[codes.FULL_HEALTH]
        return 1e9 if share < weights[buffers.REST_BELOW] else -1e9
    use = verb - codes.TAKE
    worth, gains, trials = own[use, card], knows.drafts[use, card], bot.mind[0].trials
    for trial in range(first_trial, first_trial + trials):
        worth += gains[trial % len(gains)] / trials
    if verb == codes.TAKE:
        worth += own[buffers.FOR_EACH_COPY, card] * (
            carried.deck[card] - bot.game.design.deck[card]
        )
        worth += own[buffers.LATE, card] * (2 * progress - 1)
        for other in range(len(carried.deck)):
            more = carried.deck[other] - knows.copies[other]
            worth += weights[buffers.PAIRS] * knows.pairs[card, other] * more
    return float(worth)
