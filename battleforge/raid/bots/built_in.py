"""The building bots. Each returns the actions that it will take before it looks again."""

from collections.abc import Callable
from random import Random
from typing import Literal

from battleforge.core.protocols import RANDOM_BOT, BuiltIn
from battleforge.raid.actions import CONTINUE, RESOLVE, START
from battleforge.raid.bots.campaign import MOST_BUILD_ACTIONS
from battleforge.raid.bots.offers import Offer, Plan, best_plan, outlook_of
from battleforge.raid.match import Game
from battleforge.raid.rules import (
    SAMPLED_PARTIES,
    sampled_parties,
)

RAIDS_AHEAD = 10
# A novice's chances, each time that it looks.
OVERLOOKS_A_THING, FORGETS_INCOME, STOPS_EARLY = 0.4, 0.7, 0.25

Strategy = Callable[[Game, Random], Plan]


def greedy_plan(game: Game, rng: Random) -> Plan:
    """Buys the most defense for its gold. While the next raid looks safe, it invests in income."""
    offers, is_safe = _offers(game)
    if is_safe and any(offer.profit for offer in offers):
        return _best(offers, "profit", rng)
    return _best(offers, "worth", rng)


def novice_plan(game: Game, rng: Random) -> Plan:
    """Overlooks things on sale, thinks little of income, and may stop at the usual party."""
    offers, defense, needed = outlook_of(game)
    usual = sampled_parties(game.design._ruleset, game.cycle + 1)[SAMPLED_PARTIES // 2]
    if defense >= usual.strength and rng.random() < STOPS_EARLY:
        return (START,)
    is_investing = defense >= needed and rng.random() >= FORGETS_INCOME
    pieces = dict.fromkeys(offer.piece for offer in offers)
    noticed = {piece for piece in pieces if rng.random() >= OVERLOOKS_A_THING}
    if any(offer.worth for offer in offers if offer.piece in noticed):
        offers = [offer for offer in offers if offer.piece in noticed]
    by_profit = is_investing and any(offer.profit for offer in offers)
    return _best(offers, "profit" if by_profit else "worth", rng)


def _defending_plan(game: Game, rng: Random) -> Plan:
    """Never invests."""
    return _best(_offers(game)[0], "worth", rng)


def _saving_plan(game: Game, rng: Random) -> Plan:
    """Keeps its gold while it is safe. Then it buys the strongest, and so replaces little later."""
    offers, is_safe = _offers(game)
    return _best(offers, "profit" if is_safe else "gain", rng)


def _minimal_plan(game: Game, rng: Random) -> Plan:
    """Buys only the defense that the next raid needs, which leaves more to invest."""
    offers, is_safe = _offers(game)
    return _best(offers, "profit" if is_safe else "worth", rng)


def search_plan(game: Game, rng: Random) -> Plan:
    """Tries each way of building over the raids to come, and prepares in the one that does best."""
    tried: dict[Strategy, tuple[int, int]] = {}
    for strategy in (greedy_plan, _defending_plan, _minimal_plan, _saving_plan):
        tried[strategy] = _breaches(game, strategy, rng)
        if not any(tried[strategy]):
            break
    built = _prepared(game, min(tried, key=tried.__getitem__), rng)
    return (*built.history[len(game.history) :], START)


BOTS = {
    "random": RANDOM_BOT,
    "novice": BuiltIn(1, novice_plan),
    "greedy": BuiltIn(1, greedy_plan),
    "search": BuiltIn(1, search_plan),
}
# `trained` is a `Builder`. It changes whenever `greedy` does, as do `novice` and `search`.
VERSIONS = {name: bot.version for name, bot in BOTS.items()} | {"trained": 1}


def _offers(game: Game) -> tuple[list[Offer], bool]:
    """Those that it can afford, and whether the next raid looks safe without any."""
    offers, defense, needed = outlook_of(game)
    return offers, defense >= needed


def _best(offers: list[Offer], by: Literal["gain", "worth", "profit"], rng: Random) -> Plan:
    return best_plan(offers, [getattr(offer, by) for offer in offers], rng) or (START,)


def _breaches(start: Game, strategy: Strategy, rng: Random) -> tuple[int, int]:
    """The raids lost to strong parties and to middling ones, and the strength that got through."""
    last = max(start.cycle + 1, min(start.design.cycles, start.cycle + RAIDS_AHEAD))
    lost = strength = 0
    for rank in (-1, SAMPLED_PARTIES // 2):
        game = start
        for cycle in range(start.cycle + 1, last + 1):
            party = sampled_parties(start.design._ruleset, cycle)[rank]
            game = _prepared(game, strategy, rng)._with(phase="raid", cycle=cycle, party=party)
            game = game.apply(RESOLVE)
            assert game.party is not None
            lost, strength = lost + (game.party.strength > 0), strength + game.party.strength
            game = game.apply(CONTINUE)
        if not lost:  # then weaker parties would not get through either
            break
    return lost, strength


def _prepared(game: Game, strategy: Strategy, rng: Random) -> Game:
    """With all that a strategy builds before the next raid."""
    limit = len(game.history) + MOST_BUILD_ACTIONS
    while (plan := strategy(game, rng)) != (START,) and len(game.history) + len(plan) < limit:
        for action in plan:
            game = game.apply(action)
    return game
