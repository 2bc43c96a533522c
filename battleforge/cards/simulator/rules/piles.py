"""The twin of `rules.piles`, and of the effects that draw, add and pick cards."""

from battleforge.cards.model.limits import MAX_CARDS
from battleforge.cards.simulator.encoding import codes
from battleforge.cards.simulator.encoding.codes import DECK, DISCARD_PILE, DRAW_PILE, HAND, NONE
from battleforge.cards.simulator.encoding.layout import Array, Game, Record
from battleforge.cards.simulator.rules import frames
from battleforge.cards.simulator.rules.table import (
    any_below,
    below,
    count_of,
    has_stopped,
    value_of,
)
from battleforge.compiler.jit import compiled, inlined
from battleforge.compiler.splitmix import output
from battleforge.formulas.arithmetic import LARGEST


@inlined
def change(game: Game, pile: int, card: int, copies: int) -> None:
    game.counts[pile, card] += copies
    game.sizes[pile] += copies


@inlined
def is_hand_full(game: Game) -> bool:
    return bool(game.sizes[HAND] >= game.design.hand_limit)


@inlined
def put(game: Game, card: int, pile: int) -> None:
    change(game, DISCARD_PILE if pile == HAND and is_hand_full(game) else pile, card, 1)


@inlined
def put_on_top(game: Game, card: int) -> None:
    game.on_top[game.status[0].on_top] = card
    game.status[0].on_top += 1


@inlined
def nth_card(counts: Array, position: int) -> int:
    card = 0
    while position >= counts[card]:
        position, card = position - counts[card], card + 1
    return card


@inlined
def refill(game: Game, frame: Record) -> None:
    if frame.left == 0:
        frames.finish(game)
        return
    frame.left, frame.step = frame.left - 1, frames.DRAW
    if game.sizes[DRAW_PILE] == 0 and game.sizes[DISCARD_PILE] and not is_hand_full(game):
        for card in range(game.counts.shape[1]):
            game.counts[DRAW_PILE, card] = game.counts[DISCARD_PILE, card]
            game.counts[DISCARD_PILE, card] = 0
        game.sizes[DRAW_PILE], game.sizes[DISCARD_PILE] = game.sizes[DISCARD_PILE], 0
        frames.set_off(game, codes.ON_SHUFFLE, game.status[0].living, 0)


@inlined
def draw_one(game: Game, frame: Record) -> None:
    status = game.status[0]
    if is_hand_full(game) or game.sizes[DRAW_PILE] == 0:
        frames.finish(game)
        return
    if status.on_top:
        status.on_top -= 1
        card = int(game.on_top[status.on_top])
    else:
        position = below(output(status.seed, status.drawn), game.sizes[DRAW_PILE])
        card, status.drawn = nth_card(game.counts[DRAW_PILE], position), status.drawn + 1
    change(game, DRAW_PILE, card, -1)
    change(game, HAND, card, 1)
    frame.step = frames.REFILL
    frames.set_off_by_card(game, codes.ON_DRAW, card, 0)


@compiled
def add_cards(game: Game, frame: Record, effect: Record) -> None:
    count, kinds = (
        count_of(game, effect.value, frame, frame.target),
        effect.end_card - effect.first_card,
    )
    for _ in range(min(count, MAX_CARDS - game.sizes[DECK])):
        card = game.design.lists[effect.first_card + (any_below(game, kinds) if kinds > 1 else 0)]
        put(game, card, effect.to)
        change(game, DECK, card, 1)
    game.status[0].most_cards = max(game.status[0].most_cards, game.sizes[DECK])


@compiled
def begin_picking(game: Game, frame: Record, effect: Record) -> None:
    is_all, concerned, among = (
        effect.picking == codes.ALL,
        frame.card,
        game.among[game.depth[0] - 1],
    )
    frame.left = LARGEST if is_all else count_of(game, effect.value, frame, frame.target)
    for card in range(len(game.design.cards)):
        entry, copies, frame.card = game.design.cards[card], game.counts[effect.source, card], card
        is_left_out = (effect.type == codes.UPGRADE_CARD and entry.upgrade == NONE) or (
            effect.only_fleeting and not entry.is_fleeting
        )
        is_among = copies and not is_left_out and value_of(game, effect.where, frame, frame.target)
        among[card] = copies if is_among else 0
    frame.card, frame.reached, frame.step = concerned, NONE, frames.NEXT_PICK


@compiled
def next_pick(game: Game, frame: Record) -> None:
    """`frame.reached` is the card that the player has just chosen, if any."""
    effect, among = game.design.effects[frame.at], game.among[game.depth[0] - 1]
    total = kinds = 0
    for card in range(len(game.design.cards)):
        among[card] = min(among[card], game.counts[effect.source, card])
        total, kinds = total + among[card], kinds + (among[card] > 0)
    if total == 0 or frame.left == 0 or has_stopped(game, frame):
        frame.step = frames.NEXT_EFFECT
    elif effect.picking == codes.CHOOSE and frame.reached == NONE and kinds > 1:
        _wait_for_choice(game, frame, among)
    else:
        card = _picked(game, effect, among, total) if frame.reached == NONE else frame.reached
        among[card], frame.left, frame.reached = among[card] - 1, frame.left - 1, NONE
        _move_or_upgrade(game, effect, card)


@inlined
def _wait_for_choice(game: Game, frame: Record, among: Array) -> None:
    status = game.status[0]
    status.choosing, status.picks_left = frame.at, frame.left
    status.target, status.paid = frame.target, frame.paid
    for card in range(len(game.design.cards)):
        game.counts[codes.AMONG, card] = among[card]
    game.depth[0] = 0


@inlined
def _picked(game: Game, effect: Record, among: Array, total: int) -> int:
    for position in range(game.status[0].on_top * (effect.picking == codes.FROM_TOP), 0, -1):
        if among[game.on_top[position - 1]]:
            return int(game.on_top[position - 1])
    is_random = effect.picking in (codes.AT_RANDOM, codes.FROM_TOP)
    return nth_card(among, any_below(game, total) if is_random else 0)


@inlined
def _move_or_upgrade(game: Game, effect: Record, card: int) -> None:
    status, position, copies_on_top = game.status[0], NONE, 0
    for at in range(status.on_top * (effect.source == DRAW_PILE)):
        if game.on_top[at] == card:
            position, copies_on_top = at, copies_on_top + 1
    if effect.picking != codes.FROM_TOP and copies_on_top < game.counts[effect.source, card]:
        position = NONE
    change(game, effect.source, card, -1)
    if effect.type == codes.UPGRADE_CARD:
        better = game.design.cards[card].upgrade
        change(game, effect.source, better, 1)
        game.counts[DECK, card] -= 1
        game.counts[DECK, better] += 1
        if position != NONE:
            game.on_top[position] = better
        return
    if position != NONE:
        status.on_top -= 1
        for at in range(position, status.on_top):
            game.on_top[at] = game.on_top[at + 1]
    put(game, card, effect.to)
    if effect.to == DRAW_PILE:
        put_on_top(game, card)
    elif effect.to != HAND and effect.to != effect.source:
        moment = codes.ON_DISCARD if effect.to == DISCARD_PILE else codes.ON_EXHAUST
        frames.set_off_by_card(game, moment, card, 0)
