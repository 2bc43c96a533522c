"""The definition of the game: what each action, and the passing of time, does to it."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import lru_cache
from numbers import Real
from typing import TYPE_CHECKING

from battleforge.core.dice import Dice, splitmix64
from battleforge.core.errors import IllegalActionError, UsageError
from battleforge.core.models import shown
from battleforge.core.words import counted
from battleforge.raid.actions import RESOLVE, Action, Buy, Remove, Speed, as_action
from battleforge.raid.dungeon import Dungeon
from battleforge.raid.legality import refusal
from battleforge.raid.pieces import DUNGEON, PARTY, Party, Raid, Room
from battleforge.raid.stock import MAX_ANSWER, Stock, answer, exactly

if TYPE_CHECKING:
    from battleforge.raid.match import Game

IMAGINED_PARTIES = 32
_NO_TIME = Fraction()


def apply(game: Game, given: Action | str) -> Game:
    action = as_action(given)
    if reason := refusal(game, action):
        raise IllegalActionError(f"Cannot {action}. {reason}")
    after, words = _played(game, action)
    return after._with(history=(*game.history, action), log=(*game.log, words))


def advance(game: Game, ms: float) -> Game:
    if isinstance(ms, bool) or not isinstance(ms, Real) or not 0 <= ms < math.inf:
        raise UsageError(f"advance takes a number of milliseconds, 0 or more, not {shown(ms)}.")
    if game.phase != "raid" or game.is_paused:
        return game
    ticks, spare_ms = divmod(game.spare_ms + exactly(ms) * game.speed, game.design.tick_ms)
    moved = game._with(ticks=game.ticks + ticks, spare_ms=spare_ms)
    if ticks:
        moved = _walked(moved, math.floor(moved.ticks * game.design._stock.rooms_per_tick))
    return apply(moved, RESOLVE) if _has_stopped(moved) else moved


def party_for(dungeon: Dungeon, seed: int, cycle: int) -> Party:
    what, dice = f"The strength from {dungeon.party.generator}", Dice(splitmix64(seed, cycle))
    generator = dungeon._stock.generator
    strength = max(1, answer(what, generator, dungeon.party, cycle, dice, least=-MAX_ANSWER))
    return Party(strength, strength, _adventurers(dungeon, strength), cycle, 0)


@lru_cache(maxsize=1_000)
def imagined_parties(stock: Stock, cycle: int) -> list[Party]:
    """Some that might come, weakest first: a registered generator says nothing of its range."""
    return sorted(party_for(stock.dungeon, seed, cycle) for seed in range(IMAGINED_PARTIES))


def refund(game: Game, action: Remove) -> int:
    stock, room = game.design._stock, game.path[action.position]
    if action.place is None:
        return share_of(stock.refund, sum(piece.cost for piece in stock.contents(room)))
    return share_of(stock.refund, stock.pieces[action.place][getattr(room, action.place)].cost)


def share_of(fraction: Fraction, gold: int) -> int:
    return gold * fraction.numerator // fraction.denominator


def _adventurers(dungeon: Dungeon, strength: int) -> int:
    return -(-strength // dungeon.party.strength_per_adventurer)


def _played(game: Game, action: Action) -> tuple[Game, str]:
    match action:
        case Buy():
            return _buy(game, action)
        case Remove():
            return _remove(game, action)
        case Speed(speed):
            return game._with(speed=speed), f"Speed {speed}x."
    if action.kind == "start":
        party = party_for(game.design, game.seed, game.cycle + 1)
        size = f"{counted(party.adventurers, 'adventurer')}, strength {party.strength:,}"
        return game._with(
            phase="raid", cycle=party.cycle, party=party
        ), f"Raid {party.cycle}: {size}."
    if action.kind == "resolve":
        return _settled(_walked(game, len(game.path)))
    if action.kind == "continue":
        words = f"Preparing for raid {game.cycle + 1}."
        return game._with(phase="preparation", party=None, losses=()), words
    return game._with(is_paused=not game.is_paused), "Resumed." if game.is_paused else "Paused."


def _buy(game: Game, action: Buy) -> tuple[Game, str]:
    path, at = list(game.path), action.position
    piece = game.design._stock.pieces[action.place][action.piece]
    if action.place == "room":
        path.insert(at, Room(piece.id))
    else:
        path[at] = path[at].holding(action.place, piece.id)
    where = f"Built {piece.name} as" if action.place == "room" else f"Put {piece.name} in"
    after = game._with(path=tuple(path), gold=game.gold - piece.cost)
    return after, f"{where} room {at}, for {piece.cost:,} gold."


def _remove(game: Game, action: Remove) -> tuple[Game, str]:
    path, at, gold = list(game.path), action.position, refund(game, action)
    name = game.design._stock.pieces[action.place or "room"][
        getattr(path[at], action.place or "room")
    ].name
    if action.place is None:
        del path[at]
    else:
        path[at] = path[at].holding(action.place, None)
    what = f"{name} from room {at}" if action.place else f"room {at}, {name}"
    return game._with(
        path=tuple(path), gold=game.gold + gold
    ), f"Removed {what}: {gold:,} gold back."


def _walked(game: Game, farthest: int) -> Game:
    """The party enters each new room up to a position, for as long as it has strength."""
    dungeon, party, losses, core = game.design, game.party, list(game.losses), len(game.path) - 1
    assert party is not None
    strength, full, adventurers, cycle, position = party
    while strength > 0 and len(losses) <= min(farthest, core):
        position = len(losses)
        entering = Party(strength, full, adventurers, cycle, position)
        losses.append(
            dungeon._stock.defense(game.path[position], entering) if position < core else 0
        )
        strength = max(0, strength - losses[-1])
        adventurers = _adventurers(dungeon, strength)
    return game._with(
        party=Party(strength, full, adventurers, cycle, position), losses=tuple(losses)
    )


def _has_stopped(game: Game) -> bool:
    return game.party is not None and (
        game.party.strength == 0 or len(game.losses) == len(game.path)
    )


def _settled(game: Game) -> tuple[Game, str]:
    """The clock is cleared, so that the result is the same however the time went by."""
    game = game._with(ticks=0, spare_ms=_NO_TIME, is_paused=False)
    stock, party = game.design._stock, game.party
    assert party is not None
    if party.strength == 0:
        what = f"The reward from {game.design.economy.reward_rule}"
        winner, change = DUNGEON, answer(what, stock.reward_rule, game)
        room = stock.pieces["room"][game.path[party.position].room].name
        words = f"The party falls in room {party.position}, {room}: {change:,} gold won."
    else:
        winner, change = PARTY, -share_of(stock.loss, game.gold)
        words = (
            f"The party reaches the core with strength {party.strength:,}: {-change:,} gold lost."
        )
    raid = Raid(game.cycle, party.full_strength, winner, party.position, change, game.gold + change)
    return game._with(phase="results", gold=raid.gold, raids=(*game.raids, raid)), words
