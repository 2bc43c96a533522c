"""The twin of `rules.play`: a fight's start, its legal actions, and playing one."""

import numpy as np

from battleforge.cards.model.limits import MAX_PLAYS
from battleforge.cards.simulator.encoding import codes
from battleforge.cards.simulator.encoding.codes import AMONG, HAND, HERO, NONE
from battleforge.cards.simulator.encoding.layout import Array, Game, Record
from battleforge.cards.simulator.encoding.packing import packed, unpacked
from battleforge.cards.simulator.rules import fighters, frames, piles, turns
from battleforge.cards.simulator.rules.table import (
    count_of,
    enemies_of,
    new_act,
    usual_target,
    value_of,
)
from battleforge.compiler.bits import bit_count, each_bit
from battleforge.compiler.jit import compiled, inlined
from battleforge.formulas.arithmetic import LARGEST


@compiled
def lay_out(game: Game, seed: np.uint64, hero: Array, deck: Array, relics: Array) -> None:
    """A fight with no enemy yet. The tallies go on from the last one."""
    status, design = game.status[0], game.design
    status.seed, status.drawn, status.rolled, status.trigger_runs = seed, 0, 0, 0
    status.living, status.fighters, status.on_top, status.energy = 1, 1, 0, design.energy
    status.round, status.last_round, status.played = 1, design.max_rounds, 0
    status.winner = status.reason = status.in_play = NONE
    status.is_playing = 0
    _clear_choice(game)
    for column in range(len(hero)):
        game.cells[HERO, column] = hero[column]
    for pile in range(len(game.sizes)):
        game.sizes[pile] = 0
        for card in range(len(deck)):
            game.counts[pile, card] = 0
    for card in range(len(deck)):
        piles.change(game, codes.DRAW_PILE, card, deck[card])
        piles.change(game, codes.DECK, card, deck[card])
        for _ in range(deck[card] * design.cards[card].is_innate):
            piles.put_on_top(game, card)
    status.most_cards = max(status.most_cards, game.sizes[codes.DECK])
    for trigger in range(len(design.triggers)):
        relic = design.triggers[trigger].relic
        game.owners[trigger] = -1 if relic == NONE else relics[relic]


@compiled
def bring_in(game: Game, group: Array) -> None:
    for kind in group:
        if kind != NONE:
            fighters.summon(game, kind)


@compiled
def begin_fight(game: Game) -> None:
    frames.set_off(game, codes.FIGHT_START, game.status[0].living, 0)
    turns.carry_out(game)
    turns.open_round(game)


@inlined
def is_choosing(game: Game) -> bool:
    return bool(game.status[0].choosing != NONE)


@inlined
def luck_used(game: Game) -> int:
    """It rises with each card that the seed chooses, and with each roll."""
    return int(game.status[0].drawn + game.status[0].rolled)


@compiled
def list_actions(game: Game, actions: Array) -> int:
    """Returns how many there are. It leaves out `end`, which is legal unless a choice waits."""
    count, enemies, status = 0, enemies_of(game, HERO), game.status[0]
    for card in range(len(game.design.cards)):
        if is_choosing(game):
            actions[count] = packed(codes.PICK, card, 0)
            count += game.counts[AMONG, card] > 0
        elif game.counts[HAND, card] and status.played < MAX_PLAYS:
            entry = game.design.cards[card]
            places = enemies if entry.is_aimed else enemies & -enemies
            for place in each_bit(places):
                act = _paid_for(game, card, place)
                if act.paid <= status.energy and value_of(game, entry.playable, act, place):
                    actions[count] = packed(codes.PLAY, card, place * (bit_count(places) > 1))
                    count += 1
    return count


@inlined
def _paid_for(game: Game, card: int, target: int) -> Record:
    act = new_act(game, HERO, target, card, 0)
    act.paid = count_of(game, game.design.cards[card].cost, act, target)
    return act


@compiled
def apply(game: Game, action: int) -> None:
    verb, card, place = unpacked(action)
    status = game.status[0]
    if verb == codes.END:
        turns.close_round(game)
        turns.open_round(game)
        return
    status.trigger_runs = 0
    if verb == codes.PLAY:
        act = _paid_for(game, card, place if place else usual_target(game, HERO))
        piles.change(game, HAND, card, -1)
        status.in_play, status.is_playing, status.energy = card, 1, status.energy - act.paid
        status.spent = min(status.spent + act.paid, LARGEST)
        _begin_card(game, act.target, act.paid)
    else:
        frame = _begin_card(game, status.target, status.paid)
        frame.at, frame.left = status.choosing, status.picks_left
        frame.reached, frame.step = card, frames.NEXT_PICK
        for each in range(len(game.design.cards)):
            game.among[game.depth[0] - 1, each] = game.counts[AMONG, each]
            game.counts[AMONG, each] = 0
        _clear_choice(game)
    turns.carry_out(game)


@inlined
def _begin_card(game: Game, target: int, paid: int) -> Record:
    """Returns the frame of its effects."""
    card = game.status[0].in_play
    frames.begin(game, new_act(game, HERO, target, card, paid), frames.PUT_AWAY)
    act, entry = new_act(game, HERO, target, card, paid), game.design.cards[card]
    act.is_card = 1
    frames.begin_effects(game, act, entry.first_effect, entry.end_effect)
    return act


@inlined
def _clear_choice(game: Game) -> None:
    status = game.status[0]
    status.choosing, status.picks_left, status.target, status.paid = NONE, 0, 0, 0
