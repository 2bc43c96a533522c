"""The twin of `rules.turns`: the order of things, and the loop that runs every step."""

from battleforge.cards.simulator.encoding import codes
from battleforge.cards.simulator.encoding.codes import HAND, HERO, NONE
from battleforge.cards.simulator.encoding.layout import Game, Record
from battleforge.cards.simulator.rules import effects, fighters, frames, piles
from battleforge.cards.simulator.rules.table import enemies_of, is_over, usual_act
from battleforge.compiler.bits import each_bit, lowest_bit
from battleforge.compiler.jit import compiled, inlined


@compiled
def carry_out(game: Game) -> None:
    """All that has begun, and what follows if it ends the fight."""
    _run(game)
    if is_over(game):
        _put_card_away(game)
        _count_play(game)
        if game.status[0].winner == HERO:
            frames.set_off(game, codes.FIGHT_END, 1 << HERO, 0)
            _run(game)


@compiled
def _run(game: Game) -> None:
    while game.depth[0]:
        frame = game.frames[game.depth[0] - 1]
        step = frame.step
        if step == frames.NEXT_TRIGGER:
            effects.next_trigger(game, frame)
        elif step == frames.NEXT_EFFECT:
            effects.next_effect(game, frame)
        elif step == frames.NEXT_PLACE:
            effects.next_place(game, frame)
        elif step == frames.NEXT_TIME:
            effects.next_time(game, frame)
        elif step == frames.LOWERED:
            effects.lowered(game, frame)
        elif step == frames.NEXT_PICK:
            piles.next_pick(game, frame)
        elif step == frames.REFILL:
            piles.refill(game, frame)
        elif step == frames.DRAW:
            piles.draw_one(game, frame)
        elif step <= frames.COUNT_PLAY:
            _finish_card(game, frame)
        else:
            _end_turn(game, frame)


@inlined
def _finish_card(game: Game, frame: Record) -> None:
    step, frame.step = frame.step, frame.step + 1
    if step == frames.PUT_AWAY:
        _put_card_away(game)
        if game.design.cards[frame.card].goes_to == codes.EXHAUST_PILE:
            frames.set_off_by_card(game, codes.ON_EXHAUST, frame.card, frame.paid)
    elif step == frames.AFTER_EXHAUST:
        frames.set_off_by_card(game, codes.ON_PLAY, frame.card, frame.paid)
    else:
        _count_play(game)
        frames.finish(game)


@inlined
def _put_card_away(game: Game) -> None:
    card, game.status[0].in_play = game.status[0].in_play, NONE
    if card != NONE:
        pile = game.design.cards[card].goes_to
        piles.change(game, codes.DECK if pile == NONE else pile, card, -1 if pile == NONE else 1)


@inlined
def _count_play(game: Game) -> None:
    status = game.status[0]
    status.played, status.is_playing = status.played + status.is_playing, 0
    status.most_plays = max(status.most_plays, status.played)


@compiled
def _end_turn(game: Game, frame: Record) -> None:
    step, frame.step, design = frame.step, frame.step + 1, game.design
    if step == frames.FLEETING:
        frames.begin_effects(game, usual_act(game, HERO), design.fleeting, design.fleeting + 1)
    elif step == frames.CLEAR_HAND:
        _clear_hand(game)
        frame.waiting = 0
        for place in each_bit(enemies_of(game, HERO)):
            fighters.drop_block(game, place)
            frame.waiting |= (game.cells[place, codes.TURNS] > 0) << place
    elif step == frames.NEXT_ENEMY and frame.waiting:
        frame.reached, frame.waiting = lowest_bit(frame.waiting), frame.waiting & frame.waiting - 1
        frames.set_off(game, codes.TURN_START, 1 << frame.reached, 0)
    elif step == frames.NEXT_ENEMY:
        frame.step = frames.NEXT_ROUND
        frames.set_off(game, codes.ROUND_END, game.status[0].living, 0)
    elif step == frames.ENEMY_ACTS:
        if game.cells[frame.reached, codes.INTENT] != NONE:
            action = design.actions[game.cells[frame.reached, codes.INTENT]]
            act = usual_act(game, frame.reached)
            frames.begin_effects(game, act, action.first_effect, action.end_effect)
    elif step == frames.ENEMY_ENDS:
        frame.step = frames.NEXT_ENEMY
        fighters.forget_intent(game, frame.reached)
        frames.set_off(game, codes.TURN_END, 1 << frame.reached, 0)
    else:
        _next_round(game)


@inlined
def _clear_hand(game: Game) -> None:
    for card in range(len(game.design.cards)):
        copies = game.counts[HAND, card]
        if copies and not game.design.cards[card].is_retained:
            piles.change(game, HAND, card, -copies)
            piles.change(game, codes.DISCARD_PILE, card, copies)


@inlined
def _next_round(game: Game) -> None:
    status = game.status[0]
    if status.round == status.last_round:
        frames.end_fight(game, NONE, codes.ROUND_LIMIT)
        return
    status.round, status.played, status.energy = status.round + 1, 0, game.design.energy
    fighters.drop_block(game, HERO)
    frames.finish(game)


@compiled
def close_round(game: Game) -> None:
    """The first half of `end`: up to the next round's intents and its draw."""
    game.status[0].trigger_runs = 0
    frames.begin(game, usual_act(game, HERO), frames.FLEETING)
    frames.set_off(game, codes.TURN_END, 1 << HERO, 0)
    carry_out(game)


@compiled
def open_round(game: Game) -> None:
    if is_over(game):
        return
    for place in each_bit(enemies_of(game, HERO)):
        fighters.fix_intent(game, place)
    frames.set_off(game, codes.TURN_START, 1 << HERO, 0)
    frames.begin_drawing(game, game.design.hand_size)
    carry_out(game)
