"""The definition of the game: what each action, and the passing of time, does to it."""

import math
from fractions import Fraction
from functools import lru_cache
from numbers import Real
from typing import assert_never

from battleforge.core.dice import Dice, splitmix64
from battleforge.core.errors import IllegalActionError, UsageError
from battleforge.core.supplied import supplies
from battleforge.core.text.words import counted, shown, spelt_as
from battleforge.raid.actions import RESOLVE, Action, Buy, Remove, Speed, as_action
from battleforge.raid.dungeon import Dungeon
from battleforge.raid.legality import refusal
from battleforge.raid.match import Game
from battleforge.raid.pieces import DUNGEON, PARTY, Party, Raid, Room
from battleforge.raid.ruleset import MAX_RESULT, Ruleset, as_fraction, checked_call

Step = tuple[dict[str, object], str]  # the fields that an action changes, and its line in the log

SAMPLED_PARTIES = 32
_NO_TIME = Fraction()


@supplies(Dungeon.start)
def start(dungeon: Dungeon, first: str | None = None, seed: int = 0) -> Game:
    seed = dungeon._checked_start(first, seed)
    return Game(dungeon, seed, dungeon._ruleset.path, dungeon.economy.starter_gold)


@supplies(Game.apply)
def apply(game: Game, action: Action | str) -> Game:
    action = as_action(action)
    if isinstance(action, Buy) and not action.piece.isascii():
        piece = spelt_as(action.piece, game.design._ruleset.pieces[action.place])
        action = Buy(action.place, piece, action.position)
    if reason := refusal(game, action):
        raise IllegalActionError(f"Cannot {action}. {reason}")
    changes, words = _step(game, action)
    changes["history"], changes["log"] = (*game.history, action), (*game.log, words)
    return game._with(**changes)


@supplies(Game.advance)
def advance(game: Game, ms: float) -> Game:
    if isinstance(ms, bool) or not isinstance(ms, Real) or not 0 <= ms < math.inf:
        raise UsageError(f"advance takes a number of milliseconds, 0 or more, not {shown(ms)}.")
    if game.phase != "raid" or game.is_paused:
        return game
    ticks, spare_ms = divmod(game.spare_ms + as_fraction(ms) * game.speed, game.design.tick_ms)
    moved = game._with(ticks=game.ticks + ticks, spare_ms=spare_ms)
    if not ticks:
        return moved
    party, losses = _walk(moved, math.floor(moved.ticks * game.design._ruleset.rooms_per_tick))
    moved = moved._with(party=party, losses=losses)
    return apply(moved, RESOLVE) if party.strength == 0 or len(losses) == len(game.path) else moved


def party_for(dungeon: Dungeon, seed: int, cycle: int) -> Party:
    what = f"In cycle {cycle}, the strength from {dungeon.party.generator}"
    generator, dice = dungeon._ruleset.generator, Dice(splitmix64(seed, cycle))
    strength = max(1, checked_call(what, generator, dungeon.party, cycle, dice, least=-MAX_RESULT))
    return Party(strength, strength, _adventurers(dungeon, strength), cycle, 0)


@lru_cache(maxsize=1_000)
def sampled_parties(ruleset: Ruleset, cycle: int) -> list[Party]:
    """Some that might come, weakest first: a registered generator says nothing of its range."""
    return sorted(party_for(ruleset.dungeon, seed, cycle) for seed in range(SAMPLED_PARTIES))


def weakened(dungeon: Dungeon, party: Party, strength: int, position: int) -> Party:
    adventurers = _adventurers(dungeon, strength)
    return Party(strength, party.full_strength, adventurers, party.cycle, position)


def expected_parties(game: Game) -> list[Party]:
    """The strongest party sampled for the next raid, as it would enter each room.

    It keeps a strength of 1, so that the rooms after its fall can be judged too.
    """
    ruleset = game.design._ruleset
    parties = [sampled_parties(ruleset, game.cycle + 1)[-1]]
    if not ruleset.has_functions:
        return parties * len(game.path)
    for position, room in enumerate(game.path[:-1], 1):
        strength = max(1, parties[-1].strength - ruleset.defense(room, parties[-1]))
        parties.append(weakened(game.design, parties[-1], strength, position))
    return parties


def refund(game: Game, action: Remove) -> int:
    ruleset, room = game.design._ruleset, game.path[action.position]
    if action.place is None:
        return share_of(ruleset.refund, sum(piece.cost for piece in ruleset.contents(room)))
    return share_of(ruleset.refund, ruleset.pieces[action.place][getattr(room, action.place)].cost)


def share_of(fraction: Fraction, gold: int) -> int:
    return gold * fraction.numerator // fraction.denominator


def _adventurers(dungeon: Dungeon, strength: int) -> int:
    return -(-strength // dungeon.party.strength_per_adventurer)


def _step(game: Game, action: Action) -> Step:
    if isinstance(action, Buy):
        return _buy(game, action)
    if isinstance(action, Remove):
        return _remove(game, action)
    if isinstance(action, Speed):
        return {"speed": action.speed}, f"Speed {action.speed}x."
    match action.kind:
        case "start":
            party = party_for(game.design, game.seed, game.cycle + 1)
            size = f"{counted(party.adventurers, 'adventurer')}, strength {party.strength:,}"
            words = f"Raid {party.cycle}: {size}."
            return {"phase": "raid", "cycle": party.cycle, "party": party}, words
        case "resolve":
            return _resolve(game)
        case "continue":
            words = f"Preparing for raid {game.cycle + 1}."
            return {"phase": "preparation", "party": None, "losses": ()}, words
        case "pause" | "resume":
            return {"is_paused": not game.is_paused}, "Resumed." if game.is_paused else "Paused."
    assert_never(action.kind)


def _buy(game: Game, action: Buy) -> Step:
    path, at = list(game.path), action.position
    piece = game.design._ruleset.pieces[action.place][action.piece]
    if action.place == "room":
        path.insert(at, Room(piece.id))
        words = f"Built {piece.name} as room {at}, for {piece.cost:,} gold."
    else:
        path[at] = path[at].holding(action.place, piece.id)
        words = f"Put {piece.name} in room {at}, for {piece.cost:,} gold."
    return {"path": tuple(path), "gold": game.gold - piece.cost}, words


def _remove(game: Game, action: Remove) -> Step:
    path, at, gold = list(game.path), action.position, refund(game, action)
    kind = action.place or "room"
    name = game.design._ruleset.pieces[kind][getattr(path[at], kind)].name
    if action.place is None:
        del path[at]
        words = f"Removed room {at}, {name}: {gold:,} gold back."
    else:
        path[at] = path[at].holding(kind, None)
        words = f"Removed {name} from room {at}: {gold:,} gold back."
    return {"path": tuple(path), "gold": game.gold + gold}, words


def _walk(game: Game, farthest: int) -> tuple[Party, tuple[int, ...]]:
    """The party enters each new room up to a position, for as long as it has strength."""
    assert game.party is not None
    dungeon, losses, core = game.design, list(game.losses), len(game.path) - 1
    ruleset, party = dungeon._ruleset, game.party
    strength, reached = party.strength, party.position
    for position in range(len(losses), min(farthest, core) + 1):
        if strength == 0:
            break
        if ruleset.has_functions:  # a plain number takes no notice of the party
            party = weakened(dungeon, party, strength, position)
        losses.append(ruleset.defense(game.path[position], party) if position < core else 0)
        strength, reached = max(0, strength - losses[-1]), position
    return weakened(dungeon, party, strength, reached), tuple(losses)


def _resolve(game: Game) -> Step:
    """The clock is cleared, so that the result is the same however the time went by."""
    ruleset, (party, losses) = game.design._ruleset, _walk(game, len(game.path))
    game = game._with(party=party, losses=losses, ticks=0, spare_ms=_NO_TIME, is_paused=False)
    if party.strength == 0:
        what = f"The reward from {game.design.economy.reward_rule}"
        winner, change = DUNGEON, checked_call(what, ruleset.reward_rule, game)
        room = ruleset.pieces["room"][game.path[party.position].room].name
        words = f"The party falls in room {party.position}, {room}: {change:,} gold won."
    else:
        winner, change = PARTY, -share_of(ruleset.loss, game.gold)
        words = f"The party reaches the core at strength {party.strength:,}: {-change:,} gold lost."
    raid = Raid(game.cycle, party.full_strength, winner, party.position, change, game.gold + change)
    return vars(game) | {"phase": "results", "gold": raid.gold, "raids": (*game.raids, raid)}, words
