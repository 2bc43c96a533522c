"""A kind of ground, as a catalog gives it."""

from typing import Annotated

from pydantic import AfterValidator, StrictBool, StrictStr

from battleforge.core.drawing.library.words import LookName
from battleforge.core.model.fields import Hint, Notes
from battleforge.core.model.file_model import Whole
from battleforge.core.model.own_stats import WithOwnStats
from battleforge.core.text.words import composed


def _checked_symbol(symbol: str) -> str:
    symbol = symbol if len(symbol) == 1 else composed(symbol)
    if len(symbol) != 1 or symbol.isspace() or not symbol.isprintable():
        raise ValueError(f'a symbol is one visible character, such as "f", not {symbol!r}')
    return symbol


class Terrain(WithOwnStats):
    symbol: Annotated[
        StrictStr, AfterValidator(_checked_symbol), Hint(help="Its letter in a file's map")
    ]
    move_cost: Annotated[
        Whole | None, Hint(help="To enter it", span=(1, 6), initial=1, unset="impassable")
    ] = None
    defense: Annotated[Whole, Hint(help="Added to that of a unit on it", span=(0, 6))] = 0
    cover: Annotated[StrictBool, Hint(help="In a skirmish: hinders shots, allows hiding")] = False
    blocks_sight: Annotated[StrictBool, Hint(help="Stops shots, and what needs sight")] = False
    drawn_as: Annotated[LookName | None, Hint(help="Its picture", unset="automatic")] = None
    notes: Notes = None

    @property
    def is_passable(self) -> bool:
        return self.move_cost is not None
