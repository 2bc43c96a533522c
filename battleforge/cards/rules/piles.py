"""The changes to piles of cards. The triggers that follow are for the caller to run."""

from collections import Counter

from battleforge.cards.rules.rulebook import Pile
from battleforge.cards.rules.table import Table
from battleforge.core.dice import splitmix64

_MOVED = {
    "hand": "takes {} into the hand",
    "draw": "puts {} on the draw pile",
    "discard": "discards {}",
    "exhaust": "exhausts {}",
}


def refill(table: Table) -> bool:
    """Returns whether the draw pile was empty, and now has the discards."""
    piles = table.piles
    if piles["draw"] or not piles["discard"]:
        return False
    piles["draw"], piles["discard"] = piles["discard"], []
    return True


def draw_one(table: Table) -> str:
    """A shuffle made one card at a time, so that the state holds no order to give away."""
    pile = table.piles["draw"]
    if table.on_top:
        card = table.on_top.pop()
    else:
        card = pile[splitmix64(table.seed, table.drawn) % len(pile)]
        table.drawn += 1
    pile.remove(card)
    table.put(card, "hand")
    return card


def still_there(table: Table, pile: str, cards: Pile) -> Pile:
    return tuple((Counter(cards) & Counter(table.piles[pile])).elements())


def add(table: Table, card: str, to: str) -> None:
    to = table.put(card, to)
    table.story.moves["gets {} in the " + (to if to == "hand" else f"{to} pile"), card] += 1


def move(table: Table, card: str, source: str, to: str, is_from_top: bool) -> None:
    if (position := _take(table, card, source, is_from_top)) is not None:
        del table.on_top[position]
    to = table.put(card, to)
    table.on_top += [card] * (to == "draw")
    table.story.moves[_MOVED[to], card] += 1


def upgrade(table: Table, card: str, pile: str, is_from_top: bool) -> None:
    better = str(table.book.cards[card].card.upgrade)
    if (position := _take(table, card, pile, is_from_top)) is not None:
        table.on_top[position] = better
    table.put(better, pile)
    table.story.moves["upgrades {}", card] += 1


def _take(table: Table, card: str, pile: str, is_from_top: bool) -> int | None:
    """Returns its position in `on_top`, if it has one. Where there is a choice, it has none."""
    positions = [at for at, each in enumerate(table.on_top) if each == card and pile == "draw"]
    is_on_top = bool(positions) and (is_from_top or len(positions) == table.piles[pile].count(card))
    table.piles[pile].remove(card)
    return positions[-1] if is_on_top else None
