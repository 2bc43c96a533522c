"""An encounter before any fight: who meets whom, the enemy's pattern and the deck."""

from collections.abc import Iterator

from battleforge.cards.model.encounter import Encounter
from battleforge.cards.model.entries import Enemy
from battleforge.cards.picture.fight import energy_shapes, fighter_shapes
from battleforge.cards.picture.figures import CARD, ENEMY_FIGURE, HERO_FIGURE, card_face
from battleforge.cards.picture.layout import ENEMY, HERO
from battleforge.cards.rules.match import Numbers as Fighter
from battleforge.cards.text.descriptions import action_text, track_end_text, when_text
from battleforge.core.drawing.figures import Area, fitted, placed, rounded
from battleforge.core.drawing.palette import FRAME, GOLD, LIGHT, MUTED, PANEL
from battleforge.core.drawing.shapes import Picture, Rect, Shape, Style, Text
from battleforge.core.supplied import supplies

WIDTH, MARGIN, LINE = 600, 12, 22
COLUMNS, SCALE = 5, 0.88
MOST_ACTIONS, MOST_CARDS = 6, 15


@supplies(Encounter._picture)
def encounter_picture(encounter: Encounter) -> Picture:
    """A draft may name what is not there, which is then left out."""
    hero, enemy = encounter.heroes.get(encounter.hero), encounter.enemies.get(encounter.enemy)
    left, right = HERO._replace(x=30, y=4), ENEMY._replace(x=WIDTH - ENEMY.width - 30, y=4)
    shapes: list[Shape] = [Text(WIDTH / 2, 110, "against", 14, MUTED)]
    for side, key, area, figure in (
        (hero, encounter.hero, left, HERO_FIGURE),
        (enemy, encounter.enemy, right, ENEMY_FIGURE),
    ):
        if side is not None:
            shapes += fighter_shapes(
                area, figure, side.name or key, Fighter(side.health), side.health
            )
    top = 216
    if enemy is not None:
        lines = list(_pattern(enemy))
        panel = Area(MARGIN, top, WIDTH - 2 * MARGIN, LINE * len(lines) + 12)
        shapes.append(rounded(panel, 8, Style(PANEL)))
        for row, (when, what) in enumerate(lines):
            level = top + 18 + LINE * row
            shapes.append(Text(24, level, fitted(when, 14, 112), 13, GOLD, "left", bold=True))
            shapes.append(Text(138, level, fitted(what, 13, WIDTH - 156), 13, LIGHT, "left"))
        top += int(panel.height) + MARGIN
    deck = [(k, n) for k, n in hero.deck.items() if n > 0 and k in encounter.cards] if hero else []
    if hero is not None:
        shapes += energy_shapes(left._replace(x=14), str(hero.energy))
    step_x, step_y = (WIDTH - 2 * MARGIN + 7) / COLUMNS, round(CARD.height * SCALE) + 28
    shown = deck[:MOST_CARDS]
    for position, (card, copies) in enumerate(shown):
        row, column = divmod(position, COLUMNS)
        spare = max(0, COLUMNS - (len(shown) - row * COLUMNS))
        x, y = MARGIN + step_x * (column + spare / 2), top + step_y * row
        shapes += placed(card_face(card, encounter.cards[card]), x, y, SCALE)
        times = f"\N{MULTIPLICATION SIGN}{copies}"
        shapes.append(
            Text(x + CARD.width * SCALE / 2, y + step_y - 14, times, 14, LIGHT, bold=True)
        )
    height = top + step_y * -(-len(shown) // COLUMNS) + 2
    if len(deck) > MOST_CARDS:
        shapes.append(Text(WIDTH / 2, height + 6, f"and {len(deck) - MOST_CARDS} more", 13, MUTED))
        height += LINE
    return Picture(WIDTH, height, (Rect(0, 0, WIDTH, height, Style(FRAME)), *shapes))


def _pattern(enemy: Enemy) -> Iterator[tuple[str, str]]:
    for position, action in enumerate(enemy.actions[:MOST_ACTIONS]):
        word = f"{action.intent}: " if action.intent else ""
        yield when_text(enemy, position), word + action_text(action.effects)
    if len(enemy.actions) > MOST_ACTIONS:
        yield "", f"and {len(enemy.actions) - MOST_ACTIONS} more"
    if ending := track_end_text(enemy):
        yield "", ending
