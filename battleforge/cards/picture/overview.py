"""An encounter or a run before any play. A draft may name what is not there, which is left out."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

from battleforge.cards.model.encounter import Encounter
from battleforge.cards.model.entries import Enemy, Hero
from battleforge.cards.model.limits import MAX_ENEMIES
from battleforge.cards.model.run import CardRun
from battleforge.cards.picture import layout
from battleforge.cards.picture.faces import Face, card_face, spread
from battleforge.cards.picture.fighters import Standing, energy_shapes, fighter_parts
from battleforge.cards.picture.floors import floor_parts
from battleforge.cards.picture.layout import Drawing, Part, Spot, View
from battleforge.cards.text.descriptions import (
    TIMES,
    action_text,
    relic_text,
    track_end_text,
    when_text,
)
from battleforge.cards.text.intents import TO
from battleforge.cards.text.runs import group_text
from battleforge.cards.text.statuses import statuses
from battleforge.core.drawing.figures import Area, fitted, rounded, wrapped
from battleforge.core.drawing.palette import FRAME, GOLD, LIGHT, MUTED, PANEL
from battleforge.core.drawing.shapes import Picture, Rect, Style, Text
from battleforge.core.supplied import supplies

WIDTH, MARGIN, LINE = 600, 12, 19
INSIDE = WIDTH - 2 * MARGIN
COLUMNS = 5
MOST_LINES, MOST_CARDS = 7, 15

Line = tuple[str, str]  # a heading, and its words


class _Page:
    """It grows downwards."""

    def __init__(self, design: Encounter) -> None:
        self._design, self._top = design, 0.0
        self._parts: list[Part] = []
        self._hero = design.heroes.get(design.hero)

    def add(self, parts: Iterable[Part], height: float) -> None:
        self._parts += layout.lowered(parts, self._top)
        self._top += height

    def picture(self) -> Picture:
        height = math.ceil(self._top) + 4
        parts = Rect(0, 0, WIDTH, height, Style(FRAME)), *self._parts
        return Drawing.of(parts, WIDTH, height).picture

    def fighters(self, enemies: Sequence[str]) -> None:
        design, parts = self._design, list[Part]()
        known = [key for key in enemies if key in design.enemies][:MAX_ENEMIES]
        areas = layout.side_by_side(Area(200, 0, WIDTH - 200 - MARGIN, 226), len(known), 2)
        standing = [
            (_standing(design, 1, key, design.enemies[key]), area)
            for key, area in zip(known, areas, strict=True)
        ]
        if self._hero:
            standing.append((_standing(design, 0, design.hero, self._hero), Area(30, 0, 160, 226)))
            parts += energy_shapes(40, 46, str(self._hero.energy))
        for who, area in standing:
            parts += fighter_parts(design, who, area, View())
        self.add(parts, 230 if any(who.statuses for who, _ in standing) else 194)

    def lines(self, lines: Sequence[Line], title: str = "") -> None:
        if len(lines) > MOST_LINES:
            lines = [*lines[: MOST_LINES - 1], ("", f"and {len(lines) - MOST_LINES + 1} more")]
        parts: list[Part] = []
        level = 15
        if title:
            parts.append(Text(24, level, fitted(title, 14, INSIDE - 24), 13, LIGHT, "left", True))
            level += LINE
        for heading, words in lines:
            parts.append(Text(24, level, fitted(heading, 13, 110), 12, GOLD, "left", bold=True))
            for row in wrapped([words], 12, WIDTH - 156, 2) or [""]:
                parts.append(Text(138, level, row, 12, LIGHT, "left"))
                level += LINE
        if lines:
            panel = rounded(Area(MARGIN, 0, INSIDE, level - 4), 8, Style(PANEL))
            self.add([panel, *parts], level + 2)

    def relics(self, keys: Iterable[str]) -> None:
        relics = {key: self._design.relics[key] for key in keys if key in self._design.relics}
        lines = [(each.name or key, relic_text(each, self._design)) for key, each in relics.items()]
        self.lines(lines, "Relics")

    def cards(self, title: str, numbers: Mapping[str, int], tag: str, height: float) -> None:
        known = [(key, n) for key, n in numbers.items() if n > 0 and key in self._design.cards]
        faces = [Face(Spot("shown"), key, tag.format(n)) for key, n in known[:MOST_CARDS]]
        if len(known) > MOST_CARDS:
            title += f": the first {MOST_CARDS} of {len(known)} kinds"
        if faces:
            self.add([Text(MARGIN + 2, 12, title, 12, MUTED, "left")], 24)
        for start in range(0, len(faces), COLUMNS):
            row = faces[start : start + COLUMNS]
            room = Area(MARGIN, 0, (INSIDE + 8) / COLUMNS * len(row) - 8, height)
            self.add(spread(self._design, row, room, View()), height + 8)

    def deck(self) -> None:
        self.cards("Deck", self._hero.deck if self._hero else {}, TIMES + "{}", 144)


def _standing(design: Encounter, place: int, key: str, entry: Hero | Enemy) -> Standing:
    health = entry.health if isinstance(entry.health, tuple) else (entry.health,)
    own = statuses(design, design._own_stats(entry))
    return Standing(key, entry.name or key, place, TO.join(map(str, health)), statuses=own)


def _pattern(design: Encounter, enemy: Enemy) -> Iterator[Line]:
    for position, action in enumerate(enemy.actions):
        word = f"{action.intent}: " if action.intent else ""
        yield when_text(enemy, position), word + action_text(action.effects, design)
    if ending := track_end_text(enemy):
        yield "", ending


@supplies(Encounter._picture)
def encounter_picture(design: Encounter) -> Picture:
    page, hero = _Page(design), design.heroes.get(design.hero)
    page.fighters(design._group)
    kinds = [key for key in dict.fromkeys(design._group) if key in design.enemies][:MAX_ENEMIES]
    for key in kinds:
        enemy = design.enemies[key]
        page.lines([*_pattern(design, enemy)], (enemy.name or key) * (len(kinds) > 1))
    page.relics(hero.relics if hero else ())
    page.deck()
    return page.picture()


def card_picture(design: Encounter, key: str) -> Picture:
    """With its upgrade beside it."""
    upgrade = design.cards[key].upgrade
    keys = [key, upgrade] if upgrade and upgrade in design.cards else [key]
    parts: list[Part] = [Rect(0, 0, 420, 220, Style(FRAME))]
    for position, each in enumerate(keys):
        area = Area(230 - 95 * len(keys) + 190 * position, 10, 150, 200)
        parts += card_face(design, Face(Spot("shown"), each), area)
    parts += [Text(210, 110, "\N{RIGHTWARDS ARROW}", 24, MUTED)] * (len(keys) - 1)
    return Drawing.of(parts, 420, 220).picture


def enemy_picture(design: Encounter, key: str) -> Picture:
    page = _Page(design)
    page.fighters([key])
    page.lines([*_pattern(design, design.enemies[key])])
    return page.picture()


@supplies(CardRun._picture)
def card_run_picture(run: CardRun) -> Picture:
    design = run.encounter
    page, hero = _Page(design), design.heroes.get(design.hero)
    captions = [
        fitted(floor.fight or floor.kind, 10, 34 if len(run.floors) > 9 else 60)
        for floor in run.floors
    ]
    page.add(floor_parts(run.floors, Area(MARGIN, 4, INSIDE, 50), View(), 0, captions), 54)
    page.fighters([*dict.fromkeys(enemy for group in run._groups for enemy in group)])
    pools = [
        (name, "; or ".join(group_text(group, design) for group in groups))
        for name, groups in run.pools.items()
    ]
    page.lines(pools, "Pools")
    page.relics([*(hero.relics if hero else ()), *run.relics])
    page.deck()
    page.cards("Rewards", run.rewards, "", 100)
    return page.picture()
