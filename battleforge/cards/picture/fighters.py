"""A fighter with its name, health, block and statuses, and the hero's energy and relics."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from battleforge.cards.model.encounter import Encounter
from battleforge.cards.picture.creatures import HERO_FIGURE, enemy_figure, enemy_size
from battleforge.cards.picture.icons import COLOURS, icon
from battleforge.cards.picture.layout import Part, Spot, View
from battleforge.cards.picture.lettering import label, marked, one_line
from battleforge.cards.rules.narration import stat_name
from battleforge.cards.text.statuses import TOKENS, Status
from battleforge.core.drawing.colours import mixed
from battleforge.core.drawing.figures import Area, fitted, placed, rounded
from battleforge.core.drawing.palette import EDGE, FRAME, GOLD, INK, LIGHT, MUTED
from battleforge.core.drawing.shapes import Circle, Image, Rect, Shape, Style, Text, text_width

BELOW_GROUND = 90  # for the name, the health and the statuses
CHIP, CHIP_TEXT = 18, 11
_STATUS_COLOURS = "#ffab70", "#8fd9e8", "#c9d3e0", "#d8e27a", "#ff9a9a", "#c9a2ff", "#8ee6c0"


class Standing(NamedTuple):
    """What is shown of a fighter."""

    id: str
    name: str
    place: int  # 0 for the hero
    health: str
    share: float = 1  # of its full health
    block: int = 0
    statuses: Sequence[Status] = ()


class Chip(NamedTuple):
    spot: Spot
    name: str
    amount: str
    colour: str


def fighter_parts(
    design: Encounter, who: Standing, area: Area, view: View, tallest: float = 124, lunge: float = 0
) -> Iterator[Part]:
    middle, ground = area.centre[0], area.y + area.height - BELOW_GROUND
    scale = min(tallest / 124, area.width / 140)
    figure = enemy_figure(design, who.id) if who.place else HERO_FIGURE
    scale *= enemy_size(design, who.id) if who.place else 1
    yield rounded(Area(middle - 62 * scale, ground - 4, 124 * scale, 8), 4, Style("#00000045"))
    yield from placed(figure if who.share else map(_faded, figure), middle + lunge, ground, scale)
    yield _name(who, middle, ground + 16, area.width - 6)
    width = min(150, area.width - 8)
    bar = Area(middle - width / 2, ground + 27, width, 18)
    bar = bar._replace(x=bar.x + 20, width=width - 20) if who.block and who.share else bar
    yield rounded(bar, 6, Style(INK, EDGE))
    if who.share:
        yield rounded(bar._replace(width=bar.width * who.share), 6, Style("#b8323f"))
    x, y = bar.centre
    yield label(x, y + 1, who.health, 13, bar.width - 4, LIGHT if who.share else MUTED)
    if who.block and who.share:
        yield from icon("block", bar.x - 9, y, 27)
        yield Text(bar.x - 9, y, *one_line(str(who.block), 13, 22, least=6), INK, bold=True)
    own = [*design._declared("fighter")]
    chips = [
        Chip(Spot("status", stat, who.place), stat_name(stat), amount, _colour(stat, own))
        for stat, amount in who.statuses
    ]
    room = Area(area.x + 2, ground + 50, area.width - 4, 2 * CHIP + 2)
    yield from _chips(chips, room, view, Spot("status", "", who.place))


def _name(who: Standing, x: float, y: float, width: float) -> Text:
    """The number that tells two of a kind apart is never cut off."""
    text = label(x, y, who.name, 14, width, LIGHT if who.share else MUTED)
    if text.text != who.name and (number := re.search(r" [0-9]+$", who.name)):
        start = label(x, y, who.name, text.size, width - text_width(number[0], text.size))
        return text._replace(text=start.text + number[0])
    return text


def _faded(shape: Shape) -> Shape:
    if isinstance(shape, Text | Image):
        return shape
    fill, line, width = shape.style
    fill, line = (colour and mixed(colour[:7], FRAME, 0.85) for colour in (fill, line))
    return shape._replace(style=Style(fill, line, width))


def _colour(stat: str, own: list[str]) -> str:
    if stat in TOKENS:
        return COLOURS[stat]
    return _STATUS_COLOURS[own.index(stat) % len(_STATUS_COLOURS)]


def _chips(
    chips: list[Chip], room: Area, view: View, rest: Spot, is_centred: bool = True
) -> Iterator[Part]:
    """With shorter names if there are many. Those that still do not fit are counted, as `rest`."""
    for letters in (24, 12, 7, 4, 3):
        shown = [each._replace(name=each.name[:letters].strip()) for each in chips]
        if (rows := _rows(shown, room)) is not None:
            break
    while rows is None:
        del shown[-1]
        rows = _rows([*shown, Chip(rest, f"+{len(chips) - len(shown)}", "", MUTED)], room)
    for number, row in enumerate(rows):
        x = room.x + is_centred * (room.width - sum(width + 2 for _, width in row) + 2) / 2
        for chip, width in row:
            area = Area(x, room.y + number * (CHIP + 2), width, CHIP)
            yield rounded(area, 6, Style(mixed(chip.colour, FRAME, 0.8)))
            words = fitted(_words(chip), CHIP_TEXT, width - 5)
            yield Text(area.centre[0], area.centre[1] + 0.5, words, CHIP_TEXT, chip.colour)
            yield from marked(chip.spot, area, view, 6)
            x += width + 2


def _words(chip: Chip) -> str:
    return f"{chip.name} {chip.amount}".strip()


def _rows(chips: list[Chip], room: Area) -> list[list[tuple[Chip, float]]] | None:
    rows: list[list[tuple[Chip, float]]] = [[]]
    for chip in chips:
        width = text_width(_words(chip), CHIP_TEXT) + 6
        if width > room.width and len(chip.name) > 4:  # its amount would be cut off
            return None
        width = min(width, room.width)
        if sum(each + 2 for _, each in rows[-1]) + width > room.width:
            rows.append([])
        rows[-1].append((chip, width))
    return rows if len(rows) * (CHIP + 2) - 2 <= room.height else None


def relic_parts(design: Encounter, relics: Sequence[str], room: Area, view: View) -> Iterator[Part]:
    known = [key for key in dict.fromkeys(relics) if key in design.relics]
    chips = [Chip(Spot("relic", key), design.relics[key].name or key, "", GOLD) for key in known]
    if chips:
        yield Text(room.x, room.y + CHIP / 2 + 0.5, "Relics", CHIP_TEXT, MUTED, "left")
        room = room._replace(x=room.x + 40, width=room.width - 40)
        yield from _chips(chips, room, view, Spot("relic"), is_centred=False)


def energy_shapes(x: float, y: float, amount: str) -> Iterator[Shape]:
    yield Circle(x, y, 21, Style(GOLD, "#fff3c0", 2))
    yield Text(x, y + 1, *one_line(amount, 16, 38, least=6), INK, bold=True)
    yield Text(x, y + 31, "energy", 11, MUTED)


def backdrop(width: float, height: float, floor: float) -> Iterator[Shape]:
    yield Rect(0, 0, width, height, Style(FRAME))
    yield Rect(0, floor, width, height - floor, Style("#1a202b"))
