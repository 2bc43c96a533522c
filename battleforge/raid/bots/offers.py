"""What a bot could buy next, and what each purchase is worth."""

from collections.abc import Iterator
from functools import lru_cache
from random import Random
from typing import NamedTuple

from battleforge.raid.actions import Action, Buy, Remove
from battleforge.raid.match import Game
from battleforge.raid.pieces import KINDS, PLACES, Kind, Party, Room
from battleforge.raid.rules import (
    expected_parties,
    refund,
    share_of,
)
from battleforge.raid.ruleset import Ruleset
from battleforge.raid.validation import FEWEST_ROOMS

Plan = tuple[Action, ...]


class Offer(NamedTuple):
    price: int
    gain: int  # in defense
    worth: float  # defense for each gold
    profit: float  # for each gold, if all the raids to come are repelled
    plan: Plan
    piece: tuple[Kind, str]  # the main thing that it buys


class Outlook(NamedTuple):
    offers: list[Offer]  # those that it can afford
    defense: int
    needed: float  # for the next raid to look safe


def outlook_of(game: Game, risk: float = 0, is_selling: bool = False) -> Outlook:
    """`risk` is the share of the strongest likely party that a bot would leave uncovered.

    Unless it `is_selling`, it gives nothing up for defense while there is another way to add some.
    """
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
    needed = parties[0].strength * (1 - risk)
    if defense < needed and (is_selling or not any(offer.gain for offer in offers)):
        offers += _replacement_offers(game, parties)
    return Outlook([offer for offer in offers if offer.price <= gold], defense, needed)


def rooms_for_income(game: Game) -> list[Offer]:
    """The cheapest room with a fitting in it, where the rewards would pay for both."""
    ruleset, position = game.design._ruleset, len(game.path) - 1
    room = min(ruleset.for_sale["room"], key=lambda piece: piece.cost, default=None)
    if room is None or len(game.path) >= game.design.max_rooms:
        return []
    offers = []
    for piece in ruleset.for_sale["fitting"]:
        price = room.cost + piece.cost
        profit = piece.reward * (game.design.cycles - game.cycle) - price
        if profit > 0 and price <= game.gold:
            plan = Buy("room", room.id, position), Buy("fitting", piece.id, position)
            offers.append(Offer(price, 0, 0, profit / max(price, 1), plan, ("fitting", piece.id)))
    return offers


def best_plan(offers: list[Offer], scores: list[float], rng: Random) -> Plan:
    """It is empty if no offer scores anything."""
    if not (best := max(scores, default=0)):
        return ()
    return rng.choice([o.plan for o, score in zip(offers, scores, strict=True) if score == best])


@lru_cache(maxsize=20_000)
def _room_offers(
    ruleset: Ruleset, room: Room, party: Party, position: int
) -> tuple[int, list[Offer]]:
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
                offers.append(
                    Offer(price, gain, gain / outlay, profit / outlay, plan, (place, piece.id))
                )
    return defense, offers


def _replacement_offers(game: Game, parties: list[Party]) -> Iterator[Offer]:
    """Where every place has its best: defense in place of income, or the same in a better room."""
    ruleset = game.design._ruleset
    replaceable: list[Kind] = ["room", "fitting"] if len(game.path) > FEWEST_ROOMS else ["fitting"]
    for position, room in enumerate(game.path[1:-1], 1):
        for kind in replaceable:
            found = _replacements(ruleset, room, parties[position], position, kind)
            for cost, gain, plan, piece in found:
                price = cost - refund(game, _removal(position, kind))
                yield Offer(price, gain, gain / max(price, 1), 0, plan, (kind, piece))


def _removal(position: int, kind: Kind) -> Remove:
    return Remove(position, None if kind == "room" else kind)


@lru_cache(maxsize=20_000)
def _replacements(
    ruleset: Ruleset, room: Room, party: Party, position: int, kind: Kind
) -> list[tuple[int, int, Plan, str]]:
    """The cost before any refund, the gain, the plan and the id of each that adds defense."""
    found: list[tuple[int, int, Plan, str]] = []
    for piece in ruleset.for_sale[kind] if getattr(room, kind) else ():
        better = room.holding(kind, piece.id)
        if (gain := ruleset.defense(better, party) - ruleset.defense(room, party)) > 0:
            kinds = [k for k in KINDS if getattr(better, k) and kind in ("room", k)]
            buys = [Buy(k, getattr(better, k), position) for k in kinds]
            cost = sum(ruleset.pieces[buy.place][buy.piece].cost for buy in buys)
            found.append((cost, gain, (_removal(position, kind), *buys), piece.id))
    return found


@lru_cache(maxsize=20_000)
def _new_rooms(ruleset: Ruleset, party: Party, position: int) -> list[Offer]:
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
        rooms.append(Offer(piece.cost, defense, gain / outlay, 0, plan, ("room", piece.id)))
    return rooms
