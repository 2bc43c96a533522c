"""Where things are in a fight's picture, for both drawing and clicking."""

from collections.abc import Iterable
from typing import NamedTuple

from battleforge.cards.picture.figures import CARD
from battleforge.core.drawing.figures import Area

WIDTH, HEIGHT = 720, 500
LIFT = 14  # of the selected card
GAP = 10
KINDS_ON_A_PAGE = 16

HERO = Area(14, 12, 230, 236)
INTENT = Area(256, 56, 208, 150)
ENEMY = Area(476, 12, 230, 236)
HAND = Area(14, 276, WIDTH - 28, CARD.height)
PILES = {
    pile: Area(14 + 175 * position, 454, 167, 34)
    for position, pile in enumerate(("draw_pile", "discard_pile", "exhaust_pile", "powers"))
}


class View(NamedTuple):
    """What the player is doing."""

    selected: int | None = None  # a position in the hand
    open_pile: str | None = None
    is_enemy_acting: bool = False
    page: int = 0  # of the open pile


def has_more_pages(pile: Iterable[str], page: int) -> bool:
    return len(set(pile)) > (page + 1) * KINDS_ON_A_PAGE


def card_areas(count: int, selected: int | None = None) -> list[Area]:
    """Side by side where there is room, and else overlapping."""
    step = min(CARD.width + GAP, (HAND.width - CARD.width) / max(1, count - 1))
    left = HAND.centre[0] - (step * (count - 1) + CARD.width) / 2
    return [
        CARD._replace(x=left + step * at, y=HAND.y - LIFT * (at == selected)) for at in range(count)
    ]


def stacking(count: int, selected: int | None) -> list[int]:
    """Positions in the hand, from the bottom card to the top one."""
    return sorted(range(count), key=lambda at: at == selected)


def card_at(count: int, selected: int | None, x: float, y: float) -> int | None:
    lifted, resting = card_areas(count, selected), card_areas(count)
    topmost = reversed(stacking(count, selected))
    return next((at for at in topmost if lifted[at].holds(x, y) or resting[at].holds(x, y)), None)
