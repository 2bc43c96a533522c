"""An action as one number."""

from collections.abc import Sequence

from battleforge.cards.simulator.encoding import codes
from battleforge.cards.simulator.encoding.codes import CARD_SHIFT, PLACE_SHIFT
from battleforge.compiler.jit import inlined


@inlined
def packed(verb: int, card: int, place: int) -> int:
    return verb | place << PLACE_SHIFT | card << CARD_SHIFT


def _unpacked(action: int) -> tuple[int, int, int]:
    """Its verb, its card and its place, which is 0 where it names none."""
    place = (action & (1 << CARD_SHIFT) - 1) >> PLACE_SHIFT
    return action & (1 << PLACE_SHIFT) - 1, action >> CARD_SHIFT, place


unpacked = inlined(_unpacked)


def notation(action: int, card_ids: Sequence[str]) -> str:
    verb, card, place = _unpacked(action)
    if verb in (codes.END, codes.SKIP, codes.REST):
        return codes.VERBS[verb]
    return f"{codes.VERBS[verb]} {card_ids[card]}" + f" {place}" * (place > 0)
