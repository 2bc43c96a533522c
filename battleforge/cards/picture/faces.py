"""The face of a card at any size, and a tray of them."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from battleforge.cards.model.encounter import Encounter
from battleforge.cards.picture import layout
from battleforge.cards.picture.icons import icon_row
from battleforge.cards.picture.layout import Part, Spot, View
from battleforge.cards.picture.lettering import button, label, marked, one_line, paragraphs
from battleforge.cards.text.descriptions import TIMES, card_lines, cost_text, is_unplayable
from battleforge.core.drawing.figures import Area, rounded
from battleforge.core.drawing.palette import EDGE, FRAME, GOLD, INK, LIGHT, MUTED, PANEL
from battleforge.core.drawing.shapes import Circle, Shape, Style, Text, text_width

ALTERED = "#b0126b"  # the text of a card whose numbers are not those in the file
VEIL = f"{FRAME}78"
KIND_COLOURS = {
    "attack": "#a8323e",
    "skill": "#1f6f8b",
    "power": "#6f42a8",
    "status": "#5b6472",
    "curse": "#47213f",
}


class Face(NamedTuple):
    spot: Spot
    card: str
    tag: str = ""  # such as how many copies it stands for
    lines: Sequence[str] = ()  # if they are not as written
    cost: str = ""  # the same
    is_dim: bool = False


def copies_tag(copies: int) -> str:
    return f"{TIMES}{copies}" * (copies > 1)


def stacked(cards: Iterable[str]) -> list[Face]:
    """One for each kind of card, to look at."""
    return [Face(Spot("shown", card), card, copies_tag(n)) for card, n in Counter(cards).items()]


def card_face(design: Encounter, face: Face, area: Area) -> Iterator[Shape]:
    """A short one has no icons, and the shortest has no text."""
    card, is_tall = design.cards[face.card], area.height > 120
    has_text, middle = area.height >= 36, area.centre[0]
    head = 30 if is_tall else 24 if area.height > 60 else 19 if has_text else area.height
    level, radius, left = area.y + head / 2 + is_tall, min(12, head / 2 - 2), area.x + 7
    yield rounded(area, 9 if is_tall else 6, Style(KIND_COLOURS[card.kind], INK, 1.5))
    if not is_unplayable(card):
        yield Circle(area.x + radius + 4, level, radius, Style(GOLD, INK, 1.5))
        cost = one_line(face.cost or cost_text(card), radius + 3, 2 * radius, least=6)
        yield Text(area.x + radius + 4, level + 0.5, *cost, INK, bold=True)
        left += 2 * radius
    right = area.x + area.width - 5
    if face.tag:
        y = area.y + 56 if is_tall else level + 0.5
        yield Text(right - 1, y, face.tag, 11, GOLD, "right", bold=True)
        right -= 0 if is_tall else text_width(face.tag, 12) + 3
    name = one_line(card.name or face.card, 14 if is_tall else 12, right - left)
    yield Text(left, level + 0.5, *name, LIGHT, "left", bold=True)
    if is_tall:
        yield from icon_row(card.effects, middle, area.y + 40, 19, 3, LIGHT)
        yield Text(middle, area.y + 57, card.kind, 10, "#ffffffcc")
    top = 65 if is_tall else head
    paper = Area(area.x + 4, area.y + top, area.width - 8, area.height - top - 3 - is_tall)
    if has_text:
        yield rounded(paper, 5, Style("#f6f1e4"))
        ink, lines = ALTERED if face.lines else INK, face.lines or card_lines(card, design)
        room = paper._replace(x=paper.x + 1, width=paper.width - 2)
        yield from paragraphs(lines, room, 13 if is_tall else 12, ink)
    if face.is_dim:
        yield rounded(area.grown(1), 10 if is_tall else 6, Style(VEIL))


def spread(design: Encounter, faces: Sequence[Face], room: Area, view: View) -> Iterator[Part]:
    for face, area in zip(faces, layout.card_areas(len(faces), room), strict=True):
        shown = area
        if face.spot == view.selected:
            shown = area._replace(y=area.y - layout.LIFT * (area.height == room.height))
            yield rounded(shown.grown(3), 11, Style(GOLD))
        yield from card_face(design, face, shown)
        yield from marked(face.spot, area, view)


def tray(
    design: Encounter,
    title: str,
    faces: Sequence[Face],
    view: View,
    area: Area = layout.TRAY,
    is_asking: bool = False,
) -> Iterator[Part]:
    """A page of cards under a title. An open pile's can be closed."""
    pages = max(1, math.ceil(len(faces) / layout.CARDS_ON_A_PAGE))
    page, right = view.page % pages, area.x + area.width - 6
    yield rounded(area, 10, Style(PANEL, GOLD if is_asking else EDGE, 1.5))
    for spot, words, is_there in (
        (Spot("close"), "Close", view.open_pile is not None),
        (Spot("page"), f"Page {page + 1} of {pages}", pages > 1),
    ):
        if is_there:
            right -= 96
            yield from button(spot, Area(right, area.y + 4, 92, 19), words, view)
    heading = label(area.x + 12, area.y + 15, title, 13, right - area.x - 18)
    yield heading._replace(align="left", colour=GOLD if is_asking else LIGHT)
    room = Area(area.x + 6, area.y + 27, area.width - 12, area.height - 32)
    yield from spread(
        design, faces[page * layout.CARDS_ON_A_PAGE :][: layout.CARDS_ON_A_PAGE], room, view
    )
    if not faces:
        yield Text(*room.centre, "No cards", 15, MUTED)
