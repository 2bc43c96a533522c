"""A fight in progress: the fighters, the enemy's intent, the hand and the piles."""

from collections import Counter
from collections.abc import Iterator

from battleforge.cards.model import encounter
from battleforge.cards.model.effects import EffectType
from battleforge.cards.picture import layout
from battleforge.cards.picture.figures import (
    EFFECT_COLOURS,
    ENEMY_FIGURE,
    HERO_FIGURE,
    KIND_COLOURS,
    card_face,
    icon,
)
from battleforge.cards.rules.match import Fight
from battleforge.cards.rules.match import Numbers as Fighter
from battleforge.cards.text.descriptions import PILE_NAMES, action_text, card_lines, outcome_text
from battleforge.cards.text.intents import card_if_played, intent_effects
from battleforge.core.drawing.figures import Area, fitted, placed, rounded, wrapped
from battleforge.core.drawing.palette import EDGE, FRAME, GOLD, INK, LIGHT, MUTED, PANEL, RED
from battleforge.core.drawing.shapes import Circle, Picture, Polygon, Rect, Shape, Style, Text
from battleforge.core.supplied import supplies
from battleforge.core.text.words import capitalised, counted

LUNGE = 22
_DEFAULT_VIEW = layout.View()


@supplies(Fight._picture)
def _still_picture(fight: Fight) -> Picture:
    return fight_picture(fight)


def fight_picture(fight: Fight, view: layout.View = _DEFAULT_VIEW) -> Picture:
    matchup = fight.design._rulebook
    shapes: list[Shape] = [
        Rect(0, 0, layout.WIDTH, layout.HEIGHT, Style(FRAME)),
        Rect(0, 256, layout.WIDTH, layout.HEIGHT - 256, Style("#1a202b")),
        Text(layout.WIDTH / 2, 30, f"Round {fight.round} of {fight.design.max_rounds}", 14, MUTED),
    ]
    if view.selected is not None:
        shapes.append(rounded(layout.ENEMY, 12, Style("#ffd84d14", GOLD, 2)))
    shapes += fighter_shapes(
        layout.HERO, HERO_FIGURE, matchup.hero_name, fight.hero, fight.hero.full_health
    )
    lunge = -LUNGE * view.is_enemy_acting
    shapes += fighter_shapes(
        layout.ENEMY, ENEMY_FIGURE, fight.enemy.name, fight.enemy, fight.enemy.full_health, lunge
    )
    shapes += energy_shapes(layout.HERO, f"{fight.energy}/{matchup.energy}")
    if not fight.is_over:
        shapes += _intent(fight, view.is_enemy_acting)
    if view.open_pile is not None:
        shapes += _contents(fight, view.open_pile, view.page)
    elif fight.is_over:
        shapes += _banner(fight)
    else:
        shapes += _hand(fight, view)
    return Picture(layout.WIDTH, layout.HEIGHT, (*shapes, *_piles(fight, view.open_pile)))


def fighter_shapes(
    area: Area, figure: tuple[Shape, ...], name: str, fighter: Fighter, full: int, lunge: float = 0
) -> Iterator[Shape]:
    middle, ground = area.centre[0], area.y + 162
    yield Text(middle, area.y + 18, fitted(name, 19, area.width - 12), 17, LIGHT, bold=True)
    yield rounded(Area(middle - 62, ground - 5, 124, 10), 5, Style("#00000045"))
    yield from placed(figure, middle + lunge, ground)
    if fighter.health <= 0:
        yield Rect(middle - 72, ground - 126, 144, 132, Style(f"{FRAME}bb"))
    bar = Area(middle - 72, ground + 14, 156, 20)
    yield rounded(bar, 6, Style(INK, EDGE))
    if fighter.health > 0:
        yield rounded(bar._replace(width=bar.width * fighter.health / full), 6, Style("#b8323f"))
    yield Text(bar.centre[0], bar.centre[1] + 1, f"{fighter.health}/{full}", 14, LIGHT, bold=True)
    yield from icon("block", bar.x - 17, bar.centre[1], 30, "" if fighter.block else EDGE)
    block, lettering = str(fighter.block), INK if fighter.block else MUTED
    yield Text(bar.x - 17, bar.centre[1], block, min(14, 36 / len(block)), lettering, bold=True)
    yield from _tokens(area, fighter)


def energy_shapes(area: Area, amount: str) -> Iterator[Shape]:
    x, y = area.x + 28, area.y + 84
    yield Circle(x, y, 23, Style(GOLD, "#fff3c0", 2))
    yield Text(x, y + 1, amount, min(17, 60 / len(amount)), INK, bold=True)
    yield Text(x, y + 34, "energy", 12, MUTED)


def _tokens(area: Area, fighter: Fighter) -> Iterator[Shape]:
    kinds: tuple[EffectType, ...] = "strength", "vulnerable", "weak"
    held = [(kind, getattr(fighter, kind)) for kind in kinds if getattr(fighter, kind)]
    for position, (kind, count) in enumerate(held):
        x, y = area.centre[0] + 72 * (position - (len(held) - 1) / 2), area.y + 211
        yield from icon(kind, x - 10, y, 15)
        yield Text(x + 1, y + 1, str(count), 14, EFFECT_COLOURS[kind], "left", bold=True)
        yield Text(x, y + 16, kind.capitalize(), 11, MUTED)


def _intent(fight: Fight, is_acting: bool) -> Iterator[Shape]:
    action, (middle, level) = fight.intent, layout.INTENT.centre
    right, edge = layout.INTENT.x + layout.INTENT.width, RED if is_acting else EDGE
    yield Polygon(((right, level - 9), (right + 11, level), (right, level + 9)), Style(edge))
    yield rounded(layout.INTENT, 10, Style(PANEL, edge, 2))
    caption = "Intent" + (f", from a roll of {fight.roll}" if action.rolls else "")
    yield Text(middle, layout.INTENT.y + 16, "The enemy acts" if is_acting else caption, 12, MUTED)
    word = fitted(action.intent or "", 19, layout.INTENT.width - 60)
    kinds = list(dict.fromkeys(effect.type for effect in action.effects))[: 1 if word else 5]
    for position, kind in enumerate(kinds):
        x = layout.INTENT.x + 26 if word else middle + 30 * (position - (len(kinds) - 1) / 2)
        yield from icon(kind, x, layout.INTENT.y + 43, 24)
    yield Text(middle + 8, layout.INTENT.y + 44, capitalised(word), 17, LIGHT, bold=True)
    lines = wrapped([action_text(intent_effects(fight))], 13, layout.INTENT.width - 14, 3)
    for position, line in enumerate(lines):
        yield Text(
            middle, layout.INTENT.y + 90 + 17 * (position - (len(lines) - 1) / 2), line, 13, LIGHT
        )


def _hand(fight: Fight, view: layout.View) -> Iterator[Shape]:
    areas = layout.card_areas(len(fight.hand), view.selected)
    legal = {getattr(action, "card", None) for action in fight.legal_actions()}
    for position in layout.stacking(len(areas), view.selected):
        card, area = fight.hand[position], areas[position]
        if position == view.selected:
            yield rounded(area.grown(4), 12, Style(GOLD))
        is_dim = view.is_enemy_acting or card not in legal
        now = card_if_played(fight, card)
        is_altered = card_lines(now) != card_lines(fight.design.cards[card])
        yield from placed(card_face(card, now, is_dim, is_altered), area.x, area.y)
    if not areas:
        yield Text(*layout.HAND.centre, "No cards in hand", 15, MUTED)


def _banner(fight: Fight) -> Iterator[Shape]:
    word, colour = {
        encounter.HERO: ("Victory", GOLD),
        encounter.ENEMY: ("Defeat", RED),
        None: ("Undecided", MUTED),
    }[fight.winner]
    middle, level = layout.HAND.centre
    yield rounded(layout.HAND, 12, Style(PANEL, colour, 2))
    yield Text(middle, level - 18, word, 46, colour, bold=True)
    yield Text(
        middle, level + 34, fitted(outcome_text(fight), 16, layout.HAND.width - 20), 16, LIGHT
    )


def _piles(fight: Fight, open_pile: str | None) -> Iterator[Shape]:
    for pile, area in layout.PILES.items():
        count, level = len(getattr(fight, pile)), area.centre[1]
        yield rounded(area, 8, Style(PANEL, GOLD if pile == open_pile else EDGE, 1.5))
        yield from icon("draw", area.x + 20, level, 17, MUTED if count else EDGE)
        yield Text(area.x + 38, level + 1, PILE_NAMES[pile], 13, LIGHT if count else MUTED, "left")
        yield Text(area.x + area.width - 12, level + 1, str(count), 15, LIGHT, "right", bold=True)


def _contents(fight: Fight, pile: str, page: int) -> Iterator[Shape]:
    cards = getattr(fight, pile)
    note = ", in no particular order" if pile == "draw_pile" and cards else ""
    title = f"{PILE_NAMES[pile]}: {counted(len(cards), 'card')}{note}"
    yield rounded(layout.HAND, 12, Style(PANEL, GOLD, 1.5))
    yield Text(layout.HAND.x + 14, layout.HAND.y + 19, title, 14, LIGHT, "left", bold=True)
    prompt = "Click for more" if layout.has_more_pages(cards, page) else "Click to close"
    yield Text(
        layout.HAND.x + layout.HAND.width - 14, layout.HAND.y + 19, prompt, 12, MUTED, "right"
    )
    kinds = list(Counter(cards).items())[page * layout.KINDS_ON_A_PAGE :]
    for position, (card_id, copies) in enumerate(kinds[: layout.KINDS_ON_A_PAGE]):
        card, (row, column) = fight.design.cards[card_id], divmod(position, 4)
        area = Area(layout.HAND.x + 12 + 168 * column, layout.HAND.y + 38 + 30 * row, 162, 26)
        level = area.centre[1] + 1
        yield rounded(area, 6, Style(KIND_COLOURS[card.kind]))
        yield Text(area.x + 9, level, fitted(card.name or card_id, 13, 112), 13, LIGHT, "left")
        times = f"\N{MULTIPLICATION SIGN}{copies}"
        yield Text(area.x + area.width - 8, level, times, 13, LIGHT, "right", bold=True)
