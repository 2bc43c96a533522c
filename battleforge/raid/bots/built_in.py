"""The building bots. Each returns the actions that it will take before it looks again."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from random import Random
from typing import Literal, NamedTuple

from battleforge.core.protocols import RANDOM_BOT, BuiltIn
from battleforge.raid.actions import CONTINUE, RESOLVE, START, Action, Buy, Remove
from battleforge.raid.match import Game
from battleforge.raid.pieces import KINDS, PLACES, Kind, Party, Room
from battleforge.raid.rules import (
    SAMPLED_PARTIES,
    expected_parties,
    refund,
    sampled_parties,
    share_of,
)
from battleforge.raid.ruleset import Ruleset
from battleforge.raid.validation import FEWEST_ROOMS

MOST_BUILD_ACTIONS = 100  # before each raid
RAIDS_AHEAD = 10

Plan = tuple[Action, ...]
Strategy = Callable[[Game, Random], Plan]


class _Offer(NamedTuple):
    price: int
    gain: int  # in defense
    worth: float  # defense for each gold
    profit: float  # for each gold, if all the raids to come are repelled
    plan: Plan


def greedy_plan(game: Game, rng: Random) -> Plan:
    """Buys the most defense for its gold. While the next raid looks safe, it invests in income."""
    offers, is_safe = _offers(game)
    if is_safe and any(offer.profit for offer in offers):
        return _best(offers, "profit", rng)
    return _best(offers, "worth", rng)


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
    "greedy": BuiltIn(1, greedy_plan),
    "search": BuiltIn(1, search_plan),
}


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


def _offers(game: Game) -> tuple[list[_Offer], bool]:
    """Those that it can afford, and whether the next raid looks safe without any."""
    ruleset = game.design._ruleset
    path = game.path
    gold = game.gold
    parties = expected_parties(game)
    defense, offers = 0, []
    for position, room in enumerate(path[:-1]):
        own, more = _room_offers(ruleset, room, parties[position], position)
        defense += own
        offers += more
    if len(path) < game.design.max_rooms:
        offers += _new_rooms(ruleset, parties[-1], len(path) - 1)
    is_safe = defense >= parties[0].strength
    if not is_safe and not any(offer.gain for offer in offers):
        offers += _replacement_offers(game, parties)
    return [offer for offer in offers if offer.price <= gold], is_safe


def _best(offers: list[_Offer], by: Literal["gain", "worth", "profit"], rng: Random) -> Plan:
    scores = [getattr(offer, by) for offer in offers]
    if not (best := max(scores, default=0)):
        return (START,)
    return rng.choice([o.plan for o, score in zip(offers, scores, strict=True) if score == best])


@lru_cache(maxsize=20_000)
def _room_offers(
    ruleset: Ruleset, room: Room, party: Party, position: int
) -> tuple[int, list[_Offer]]:
    """A room's defense, and each way to fill or improve one of its places."""
    defense, raids_left = ruleset.defense(room, party), ruleset.dungeon.cycles - party.cycle + 1
    offers = []
    for place in PLACES if position else ():
        held = ruleset.pieces[place].get(getattr(room, place))
        clearing = (Remove(position, place),) if held else ()
        for piece in ruleset.for_sale[place]:
            price = piece.cost - (share_of(ruleset.refund, held.cost) if held else 0)
            gain = ruleset.defense(room.holding(place, piece.id), party) - defense
            income = piece.reward - (held.reward if held else 0)
            # Since it gives up neither defense nor income, it cannot go round in a circle.
            if gain >= 0 and income >= 0 and gain + income:
                profit = max(0, income * raids_left - price) if income else 0
                plan, outlay = (*clearing, Buy(place, piece.id, position)), max(price, 1)
                offers.append(_Offer(price, gain, gain / outlay, profit / outlay, plan))
    return defense, offers


def _replacement_offers(game: Game, parties: list[Party]) -> Iterator[_Offer]:
    """Where every place has its best: defense in place of income, or the same in a better room."""
    ruleset = game.design._ruleset
    replaceable: list[Kind] = ["room", "fitting"] if len(game.path) > FEWEST_ROOMS else ["fitting"]
    for position, room in enumerate(game.path[1:-1], 1):
        for kind in replaceable:
            for cost, gain, plan in _replacements(ruleset, room, parties[position], position, kind):
                price = cost - refund(game, _removal(position, kind))
                yield _Offer(price, gain, gain / max(price, 1), 0, plan)


def _removal(position: int, kind: Kind) -> Remove:
    return Remove(position, None if kind == "room" else kind)


@lru_cache(maxsize=20_000)
def _replacements(
    ruleset: Ruleset, room: Room, party: Party, position: int, kind: Kind
) -> list[tuple[int, int, Plan]]:
    """The cost before any refund, the gain and the plan of each that adds defense."""
    found: list[tuple[int, int, Plan]] = []
    for piece in ruleset.for_sale[kind] if getattr(room, kind) else ():
        better = room.holding(kind, piece.id)
        if (gain := ruleset.defense(better, party) - ruleset.defense(room, party)) > 0:
            kinds = [k for k in KINDS if getattr(better, k) and kind in ("room", k)]
            buys = [Buy(k, getattr(better, k), position) for k in kinds]
            cost = sum(ruleset.pieces[buy.place][buy.piece].cost for buy in buys)
            found.append((cost, gain, (_removal(position, kind), *buys)))
    return found


@lru_cache(maxsize=20_000)
def _new_rooms(ruleset: Ruleset, party: Party, position: int) -> list[_Offer]:
    """A room is worth its own defense, or more together with the best that it could hold."""
    rooms = []
    for piece in ruleset.for_sale["room"]:
        defense, offers = _room_offers(ruleset, Room(piece.id), party, position)
        gain, outlay, filled = defense, max(piece.cost, 1), set()
        for offer in sorted(offers, key=lambda each: -each.worth):
            if offer.plan[-1].kind not in filled and offer.worth > gain / outlay:
                gain, outlay = gain + offer.gain, outlay + offer.price
                filled.add(offer.plan[-1].kind)
        plan = (Buy("room", piece.id, position),)
        rooms.append(_Offer(piece.cost, defense, gain / outlay, 0, plan))
    return rooms
