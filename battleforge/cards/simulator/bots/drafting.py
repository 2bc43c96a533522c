"""What to take, upgrade or remove between fights, and when to rest."""

from battleforge.cards.simulator.bots import buffers
from battleforge.cards.simulator.bots.buffers import Bot, next_below
from battleforge.cards.simulator.encoding import codes
from battleforge.cards.simulator.encoding.packing import unpacked
from battleforge.cards.simulator.rules.floors import Carried, list_choices
from battleforge.compiler.jit import compiled, inlined

NOVICE_BLUR = 6.0  # in health: how far off its idea of a card may be


@compiled
def choose(bot: Bot, carried: Carried, floor: int) -> int:
    design, kind = bot.game.design, bot.mind[0].kind
    count = list_choices(design, carried, design.floors[floor - 1].kind, bot.actions)
    if kind == codes.RANDOM:
        return int(bot.actions[next_below(bot, count)])
    best, best_worth = 0, -1e18
    for action in bot.actions[:count]:
        worth = _worth(bot, carried, action, floor / len(design.floors))
        if kind == codes.NOVICE and action != codes.SKIP:  # and it is loath to skip
            worth += NOVICE_BLUR * next_below(bot, 1_000) / 1_000
        if worth > best_worth:
            best, best_worth = action, worth
    return best


@inlined
def _worth(bot: Bot, carried: Carried, action: int, progress: float) -> float:
    (verb, card, _), knows, style = unpacked(action), bot.knows, bot.mind[0].style
    weights, own = bot.styles.general[style], bot.styles.cards[style]
    if verb == codes.SKIP:
        return float(weights[buffers.SKIPPING])
    if verb == codes.REST:
        share = carried.hero[codes.HEALTH] / carried.hero[codes.FULL_HEALTH]
        return 1e9 if share < weights[buffers.REST_BELOW] else -1e9
    use = verb - codes.TAKE
    worth = knows.drafts[use, card] + own[use, card]
    if verb == codes.TAKE:
        worth += own[buffers.FOR_EACH_COPY, card] * (
            carried.deck[card] - bot.game.design.deck[card]
        )
        worth += own[buffers.LATE, card] * (2 * progress - 1)
        for other in range(len(carried.deck)):
            more = carried.deck[other] - knows.copies[other]
            worth += weights[buffers.PAIRS] * knows.pairs[card, other] * more
    return float(worth)
