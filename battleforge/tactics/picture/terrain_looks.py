"""Which look each terrain of a catalog has: the one it names, or by its id, or by what it does."""

import math
from itertools import cycle
from typing import NamedTuple

from battleforge.core.drawing import palette
from battleforge.core.drawing.figures import outline, placed, stroke, symmetric
from battleforge.core.drawing.library.looks import LANDS, PLAIN_LAND, Look, looks_on
from battleforge.core.drawing.library.words import TERRAIN_WORDS, suggested
from battleforge.core.drawing.shapes import Line, Style
from battleforge.tactics.grid.terrain import Terrain
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.picture.caching import kept_by_design

FAINT = palette.INK + "38"

_TREE = "0,0 13,26 7,26 20,52 3.5,52 3.5,63"
_TREES = (
    *placed([symmetric("#4c8050", _TREE)], 16, -40),
    *placed([symmetric("#356b42", _TREE)], -16, -24),
)
_ROCK = "-10,6 -7,-4 1,-8 8,-2 10,6"
_ROCKS = (
    *placed([outline("#94805c", _ROCK)], -18, 16, 2),
    *placed([outline("#a38f69", _ROCK)], 18, -16, 1.5),
    *placed([outline("#a38f69", _ROCK)], 24, 26, 0.9),
)
_WAVE = Line(
    tuple((5.8 * step, 3.5 * math.sin(step * math.pi / 2.7)) for step in range(9)),
    Style(None, "#c9e9ee", 3.2),
)
_WAVES = (*placed([_WAVE], -36, -16), *placed([_WAVE], -10, 18))
_JOINTS = (
    "-48,-17 48,-17",
    "-48,17 48,17",
    "0,-48 0,-19",
    "-25,-15 -25,15",
    "25,-15 25,15",
    "0,19 0,48",
)
_BRICKS = tuple(stroke("#4b515c", 2.2, joint) for joint in _JOINTS)
_PEAKS = (outline("#8d8578", "16,-30 43,13 -11,13"), outline("#756d61", "-12,-16 18,32 -42,32"))
_STRIPES = (stroke(FAINT, 8, "-30,-12 30,-12"), stroke(FAINT, 8, "-30,12 30,12"))

PLAIN = Look("#dde3c3", other_colour="#d3dab6")
COVER = Look("#9fc48b", (_TREES,), other_colour="#98bd84")
SLOW = Look("#d6c298", (_ROCKS,), other_colour="#cfbb90")
WATER = Look("#6db3c6", (_WAVES,), "water", other_colour="#68aec2")
WALL = Look("#747b87", (_BRICKS,), "wall", other_colour="#6f7682")

# What a terrain does under a designer's formulas is not known, but its symbol may be a picture.
BY_SYMBOL = {
    ".": PLAIN,
    "f": COVER,
    "^": Look("#c4bdae", (_PEAKS,), other_colour="#beb7a8"),
    "=": Look("#cdd8dc", (_STRIPES,), other_colour="#c7d2d6"),
}
SPARE = tuple(
    Look(colour, other_colour=colour)
    for colour in ("#ecc9b0", "#cfc6e8", "#efe3a0", "#aedbcb", "#ecc0d0", "#b9cdee")
)


class Chosen(NamedTuple):
    look: Look
    lettering: str = ""  # the symbol, where the look alone does not tell which terrain it is


def has_own_rules(catalog: Catalog) -> bool:
    """Only then do ids choose pictures: under the built-in rules, a look says what it does."""
    return bool(catalog.combat or catalog.stats.terrain or catalog.movement.cost is not None)


@kept_by_design
def terrain_looks(catalog: Catalog) -> dict[str, Chosen]:
    """By symbol."""
    is_own = has_own_rules(catalog)
    chosen = _from_library(catalog)
    entered = {catalog.terrain[name].symbol for name in catalog.passable}
    for symbol in (entered - chosen.keys()) & BY_SYMBOL.keys() if is_own else ():
        chosen[symbol] = Chosen(BY_SYMBOL[symbol])
    for terrain in catalog.terrain.values():
        if terrain.symbol == "~" and terrain.move_cost is None and "~" in entered:
            chosen.setdefault("~", Chosen(WATER))  # as it was before a flier or a boat could enter
    spare = cycle(SPARE)
    for terrain in (each for each in catalog.terrain.values() if each.symbol not in chosen):
        taken = [each.look for each in chosen.values()]
        look = _usual_look(terrain, terrain.symbol in entered)
        if is_own and terrain.symbol in entered:
            look = PLAIN if terrain.move_cost == 1 else SLOW
            look = next(spare) if terrain.own or look in taken else look
        chosen[terrain.symbol] = Chosen(look, terrain.symbol * (look in (*SPARE, *taken)))
    return chosen


def _from_library(catalog: Catalog) -> dict[str, Chosen]:
    """Those that name a look have the first choice."""
    names = {key: [each.drawn_as] for key, each in catalog.terrain.items() if each.drawn_as}
    for key in catalog.terrain if has_own_rules(catalog) else ():
        names.setdefault(key, [*suggested(key, TERRAIN_WORDS)])
    lands = (LANDS[each[0]] for each in names.values() if each and each[0] in LANDS)
    library, chosen = looks_on(next(lands, PLAIN_LAND)), dict[str, Chosen]()
    for key, choices in names.items():
        terrain = catalog.terrain[key]
        may_be_solid = terrain.drawn_as or key not in catalog.passable
        if looks := [
            library[name] for name in choices if may_be_solid or not library[name].is_solid
        ]:
            unused = (Chosen(look) for look in looks if Chosen(look) not in chosen.values())
            chosen.setdefault(terrain.symbol, next(unused, Chosen(looks[0], terrain.symbol)))
    return chosen


def _usual_look(terrain: Terrain, is_entered: bool) -> Look:
    if not is_entered:
        return WALL if terrain.blocks_sight else WATER
    if terrain.defense > 0 or terrain.cover:
        return COVER
    return PLAIN if terrain.move_cost == 1 else SLOW
