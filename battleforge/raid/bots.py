"""The building bots. Each returns the actions that it will take before it looks again."""

from collections.abc import Iterator
from functools import lru_cache
from random import Random
from typing import NamedTuple

from battleforge.core.protocols import BuiltIn
from battleforge.raid.actions import START, Action, Buy, Remove
from battleforge.raid.match import Game
from battleforge.raid.pieces import KINDS, PLACES, Kind, Party, Room
from battleforge.raid.rules import refund, rehearsal, share_of
from battleforge.raid.stock import Stock
from battleforge.raid.validation import FEWEST_ROOMS

Plan = tuple[Action, ...]


class _Offer(NamedTuple):
    price: int
    gain: int  # in defense
    worth: float  # defense for each gold
    profit: float  # for each gold, if all the raids to come are repelled
    plan: Plan


def random_plan(game: Game, rng: Random) -> Plan:
    return (rng.choice(game.legal_actions()),)


def greedy_plan(game: Game, rng: Random) -> Plan:
    """Buys the most defense for its gold. While the next raid looks safe, it invests in income."""
    stock, path, gold, parties = game.design._stock, game.path, game.gold, rehearsal(game)
    defense, offers = 0, []
    for position, room in enumerate(path[:-1]):
        own, more = _survey(stock, room, parties[position], position)
        defense += own
        offers += more
    if len(path) < game.design.max_rooms:
        offers += _new_rooms(stock, parties[-1], len(path) - 1)
    is_safe = defense >= parties[0].strength
    if not is_safe and not any(offer.gain for offer in offers):
        offers += _last_resorts(game, parties)
    offers = [offer for offer in offers if offer.price <= gold]
    scores = [offer.profit if is_safe else 0 for offer in offers]
    if not any(scores):
        scores = [offer.worth for offer in offers]
    if not (best := max(scores, default=0)):
        return (START,)
    return rng.choice([o.plan for o, score in zip(offers, scores, strict=True) if score == best])


BOTS = {"random": BuiltIn(1, random_plan), "greedy": BuiltIn(1, greedy_plan)}


@lru_cache(maxsize=20_000)
def _survey(stock: Stock, room: Room, party: Party, position: int) -> tuple[int, list[_Offer]]:
    """A room's defense, and each way to fill or improve one of its places."""
    defense, raids_left = stock.defense(room, party), stock.dungeon.cycles - party.cycle + 1
    offers = []
    for place in PLACES if position else ():
        held = stock.pieces[place].get(getattr(room, place))
        clearing = (Remove(position, place),) if held else ()
        for piece in stock.for_sale[place]:
            price = piece.cost - (share_of(stock.refund, held.cost) if held else 0)
            gain = stock.defense(room.holding(place, piece.id), party) - defense
            income = piece.reward - (held.reward if held else 0)
            # Since it gives up neither defense nor income, it cannot go round in a circle.
            if gain >= 0 and income >= 0 and gain + income:
                profit = max(0, income * raids_left - price) if income else 0
                plan, outlay = (*clearing, Buy(place, piece.id, position)), max(price, 1)
                offers.append(_Offer(price, gain, gain / outlay, profit / outlay, plan))
    return defense, offers


def _last_resorts(game: Game, parties: list[Party]) -> Iterator[_Offer]:
    """Where every place has its best: defense in place of income, or the same in a better room."""
    stock = game.design._stock
    replaceable: list[Kind] = ["room", "fitting"] if len(game.path) > FEWEST_ROOMS else ["fitting"]
    for position, room in enumerate(game.path[1:-1], 1):
        party = parties[position]
        for kind in replaceable:
            removal = Remove(position, None if kind == "room" else kind)
            for piece in stock.for_sale[kind] if getattr(room, kind) else ():
                better = room.holding(kind, piece.id)
                if (gain := stock.defense(better, party) - stock.defense(room, party)) > 0:
                    kinds = [k for k in KINDS if getattr(better, k) and kind in ("room", k)]
                    buys = [Buy(k, getattr(better, k), position) for k in kinds]
                    cost = sum(stock.pieces[buy.place][buy.piece].cost for buy in buys)
                    price = cost - refund(game, removal)
                    yield _Offer(price, gain, gain / max(price, 1), 0, (removal, *buys))


@lru_cache(maxsize=20_000)
def _new_rooms(stock: Stock, party: Party, position: int) -> list[_Offer]:
    """A room is worth its own defense, or more together with the best that it could hold."""
    rooms = []
    for piece in stock.for_sale["room"]:
        defense, offers = _survey(stock, Room(piece.id), party, position)
        gain, outlay, filled = defense, max(piece.cost, 1), set()
        for offer in sorted(offers, key=lambda each: -each.worth):
            if offer.plan[-1].kind not in filled and offer.worth > gain / outlay:
                gain, outlay = gain + offer.gain, outlay + offer.price
                filled.add(offer.plan[-1].kind)
        plan = (Buy("room", piece.id, position),)
        rooms.append(_Offer(piece.cost, defense, gain / outlay, 0, plan))
    return rooms
