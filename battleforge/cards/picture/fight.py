"""A fight in progress: the fighters, the enemies' intents, the hand and the piles."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from battleforge.cards.model import encounter
from battleforge.cards.picture import layout
from battleforge.cards.picture.faces import Face, copies_tag, spread, stacked, tray
from battleforge.cards.picture.fighters import (
    Standing,
    backdrop,
    energy_shapes,
    fighter_parts,
    relic_parts,
)
from battleforge.cards.picture.icons import icon, icon_row
from battleforge.cards.picture.layout import Drawing, Mark, Part, Spot, View
from battleforge.cards.picture.lettering import label, marked, paragraphs
from battleforge.cards.rules.actions import Pick, Play
from battleforge.cards.rules.match import Fight, Fighter
from battleforge.cards.text.descriptions import (
    PILE_NAMES,
    card_lines,
    choice_text,
    names_in,
    outcome_text,
)
from battleforge.cards.text.intents import (
    cost_now,
    intent_damage,
    intent_text,
    lines_now,
    loss_text,
)
from battleforge.cards.text.statuses import statuses_of
from battleforge.core.drawing.figures import Area, rounded
from battleforge.core.drawing.palette import EDGE, GOLD, GREEN, INK, LIGHT, MUTED, PANEL, RED
from battleforge.core.drawing.shapes import Circle, Picture, Polygon, Shape, Style, Text
from battleforge.core.supplied import supplies
from battleforge.core.text.words import capitalised, counted

LUNGE = 14
MOST_UNSTACKED = 10  # in a bigger hand, copies lie on one another
_AT_REST = View()
_GLOW = Style("#ffd84d14", GOLD, 2)


@supplies(Fight._picture)
def _still_picture(fight: Fight) -> Picture:
    return fight_picture(fight)


def fight_picture(fight: Fight, view: View = _AT_REST) -> Picture:
    return fight_drawing(fight, view).picture


def fight_drawing(fight: Fight, view: View) -> Drawing:
    return Drawing.of(fight_parts(fight, view), layout.WIDTH, layout.HEIGHT)


def fight_parts(
    fight: Fight, view: View, deck: Sequence[str] | None = None, ending: str = ""
) -> Iterator[Part]:
    """A run adds its `deck`, and its own words for the `ending`."""
    design, plays = fight.design, [a for a in fight.legal_actions() if isinstance(a, Play)]
    yield from backdrop(layout.WIDTH, layout.HEIGHT, 306)
    round_text = f"Round {fight.round} of {design.max_rounds}"
    yield Text(layout.WIDTH - 12, 18, round_text, 13, MUTED, "right")
    yield from relic_parts(design, fight.relics, Area(12, 9, 560, 18), view)
    held = view.selected.key if view.selected else None
    is_aimed = held is not None and design._rulebook.cards[held].is_aimed
    if held is not None and not is_aimed:
        yield rounded(layout.FIELD, 12, _GLOW)
        yield Mark(Spot("field"), layout.FIELD)
    yield from _hero(fight, view)
    yield from _enemies(fight, view, [a.target for a in plays if a.card == held and is_aimed])
    piles = {pile: getattr(fight, pile) for pile in layout.FIGHT_PILES}
    piles |= {} if deck is None else {"deck": deck}
    if view.open_pile is not None:
        yield from _contents(fight, view.open_pile, piles[view.open_pile], view)
    elif fight.is_over:
        yield from banner(fight.winner, ending or outcome_text(fight), layout.TRAY)
    elif fight.choice:
        options = stacked(fight.choice.among)
        faces = [each._replace(spot=Spot("option", str(Pick(each.card)))) for each in options]
        yield from tray(design, choice_text(fight), faces, view, is_asking=True)
    else:
        yield from _hand(fight, view, {each.card for each in plays})
    for pile, area in layout.pile_areas([*piles]).items():
        on_top = len(fight.on_top) * (pile == "draw_pile")
        yield from _pile_button(pile, len(piles[pile]), on_top, area, view)


def _standing(fight: Fight, fighter: Fighter) -> Standing:
    health, full = fighter.health, fighter.full_health
    statuses = statuses_of(fight, fighter) if health else []
    name = names_in(fight)[fighter.place]
    return Standing(
        fighter.id, name, fighter.place, f"{health}/{full}", health / full, fighter.block, statuses
    )


def _hero(fight: Fight, view: View) -> Iterator[Part]:
    area = layout.HERO
    yield from marked(Spot("fighter"), area._replace(y=area.y + 44, height=180), view)
    yield from fighter_parts(fight.design, _standing(fight, fight.hero), area, view)
    yield from energy_shapes(area.x + 23, 120, f"{fight.energy}/{fight.design._rulebook.energy}")
    words, is_bad = ("", False) if fight.is_over or fight.choice else loss_text(fight)
    if words:
        colour, panel = RED if is_bad else GREEN, Area(area.x, area.y + 4, area.width, 36)
        yield rounded(panel, 8, Style(PANEL))
        yield Text(panel.centre[0], panel.y + 10, "If the turn ends now", 10, MUTED)
        yield label(panel.centre[0], panel.y + 25, words, 12, panel.width - 4, colour)


def _enemies(fight: Fight, view: View, targets: list[int | None]) -> Iterator[Part]:
    """A target of None is the only one that is left."""
    living = [enemy.place for enemy in fight.enemies if enemy.health]
    columns = view.columns or layout.columns_of(fight)
    for place, (area, intent) in zip(columns, layout.enemy_areas(fight), strict=False):
        enemy, is_alone = fight.enemies[place - 1], area == layout.ENEMY
        body = area if is_alone else area._replace(y=area.y + 86, height=area.height - 86)
        if enemy.health and (place in targets or None in targets):
            yield rounded(area, 10, _GLOW)
        if enemy.health and len(living) > 1 and place in targets:
            key = str(columns.index(place) + 1)
            yield Circle(body.x + 13, body.y + 10, 9, Style(GOLD))
            yield Text(body.x + 13, body.y + 10.5, key, 12, INK, bold=True)
        yield from marked(Spot("fighter", "", place), body, view, 10)
        lunge = -LUNGE * (view.is_enemy_acting and enemy.health > 0 and enemy.intent is not None)
        tallest = 136 if is_alone else 90
        yield from fighter_parts(fight.design, _standing(fight, enemy), area, view, tallest, lunge)
        if enemy.health and not fight.is_over:
            yield from _intent(fight, enemy, intent, view)


def _intent(fight: Fight, enemy: Fighter, area: Area, view: View) -> Iterator[Part]:
    action, (middle, level) = enemy.intent, area.centre
    right, bottom = area.x + area.width, area.y + area.height
    edge, top, is_beside = RED if view.is_enemy_acting else EDGE, area.y, area == layout.INTENT
    beside = (right, level - 9), (right + 11, level), (right, level + 9)
    below = (middle - 7, bottom), (middle, bottom + 7), (middle + 7, bottom)
    yield Polygon(beside if is_beside else below, Style(edge))
    yield rounded(area, 9, Style(PANEL, edge, 2))
    if is_beside:
        roll = f", from a roll of {enemy.roll}" if action and action.rolls else ""
        caption = "The enemy acts" if view.is_enemy_acting else f"Intent{roll}"
        yield Text(middle, top + 16, caption, 12, MUTED)
        top += 30
    if action is not None:
        damage, word = intent_damage(fight, enemy.place), capitalised(action.intent or "")
        words = f"{word} {damage}".strip() if area.width > 150 else damage or word
        size = 22 if is_beside else 17
        if words:
            heading = label(middle + size * 0.6, top + 15, words, size - 2, area.width - 2 * size)
            x = middle - min(area.width - 2 * size, heading.size * 0.66 * len(heading.text)) / 2
            kinds = ["hit"] if damage else [effect.type for effect in action.effects[:1]]
            yield from (shape for kind in kinds for shape in icon(kind, x - 2, top + 14, size))
            yield heading._replace(colour=RED if damage else LIGHT)
        else:
            yield from icon_row(action.effects, middle, top + 15, size, 4)
        top += 27
    room = Area(area.x + 3, top, area.width - 6, bottom - top - 2)
    yield from paragraphs([intent_text(fight, enemy.place)], room, 13 if is_beside else 12, LIGHT)
    yield from marked(Spot("intent", "", enemy.place), area, view)


def _hand(fight: Fight, view: View, playable: set[str]) -> Iterator[Part]:
    design, pointed, faces = fight.design, view.pointed, []
    target = pointed.number if pointed and pointed.kind in layout.ON_THE_FIELD else None
    is_big = len(fight.hand) > MOST_UNSTACKED
    stacks = Counter(fight.hand).items() if is_big else [(card, 1) for card in fight.hand]
    for position, (key, copies) in enumerate(stacks):
        card, lines = design.cards[key], lines_now(fight, key, target)
        lines = [] if card.text or lines == card_lines(card, design) else lines
        is_dim = view.is_enemy_acting or key not in playable
        spot, cost = Spot("card", key, position), cost_now(fight, key, target)
        faces.append(Face(spot, key, copies_tag(copies), lines, cost, is_dim))
    if len(faces) > layout.CARDS_ON_A_PAGE:
        yield from tray(design, f"Hand: {counted(len(fight.hand), 'card')}", faces, view)
    elif faces:
        yield from spread(design, faces, layout.HAND, view)
    else:
        yield Text(*layout.HAND.centre, "No cards in hand", 15, MUTED)


def banner(winner: str | None, words: str, area: Area) -> Iterator[Shape]:
    word, colour = {
        encounter.HERO: ("Victory", GOLD),
        encounter.ENEMY: ("Defeat", RED),
        None: ("Undecided", MUTED),
    }[winner]
    middle, level = area.centre
    yield rounded(area, 12, Style(PANEL, colour, 2))
    yield Text(middle, level - 22, word, 46, colour, bold=True)
    yield from paragraphs([words], Area(area.x + 10, level + 12, area.width - 20, 48), 16, LIGHT)


def _pile_button(pile: str, count: int, on_top: int, area: Area, view: View) -> Iterator[Part]:
    level, right = area.centre[1] + 1, area.x + area.width - 10
    yield rounded(area, 8, Style(PANEL, GOLD if pile == view.open_pile else EDGE, 1.5))
    yield from icon("draw", area.x + 17, level - 1, 15, MUTED if count else EDGE)
    name = PILE_NAMES[pile] if area.width > 150 else PILE_NAMES[pile].removesuffix(" pile")
    yield Text(area.x + 32, level - 6 * bool(on_top), name, 13, LIGHT if count else MUTED, "left")
    if on_top:
        yield Text(area.x + 32, level + 7, f"{on_top} on top", 10, GOLD, "left")
    yield Text(right, level, str(count), 15, LIGHT, "right", bold=True)
    yield from marked(Spot("pile", pile), area, view)


def _contents(fight: Fight, pile: str, cards: Sequence[str], view: View) -> Iterator[Part]:
    title, faces = f"{PILE_NAMES[pile]}: {counted(len(cards), 'card')}", []
    if pile == "draw_pile":
        cards, before = [*(Counter(cards) - Counter(fight.on_top)).elements()], 0
        for card, run in groupby(reversed(fight.on_top)):
            copies = len([*run])
            tag = f"top {copies_tag(copies)}".strip()
            faces.append(Face(Spot("shown", card, before + 1), card, tag))
            before += copies
        title += ", with those on top in order and the rest" * bool(faces and cards)
        title += (" in no particular order" if faces else ", in no particular order") * bool(cards)
    yield from tray(fight.design, title, [*faces, *stacked(cards)], view)
