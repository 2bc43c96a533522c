"""A run in progress: its floors, and under them a fight, a reward, a rest, a removal or the end."""

from collections.abc import Iterator

from battleforge.cards.model.encounter import HERO
from battleforge.cards.picture import layout
from battleforge.cards.picture.faces import Face, card_face, spread, stacked, tray
from battleforge.cards.picture.fight import banner, fight_parts
from battleforge.cards.picture.fighters import Standing, backdrop, fighter_parts, relic_parts
from battleforge.cards.picture.floors import floor_parts
from battleforge.cards.picture.layout import Drawing, Part, Spot, View
from battleforge.cards.picture.lettering import button, label, paragraphs
from battleforge.cards.rules.actions import OfCard, Rest, Skip, Take
from battleforge.cards.rules.run_match import RunMatch
from battleforge.cards.rules.run_play import rest_gain
from battleforge.cards.text.descriptions import relic_text
from battleforge.cards.text.runs import ending_text
from battleforge.cards.text.statuses import statuses
from battleforge.core.drawing.figures import Area, outline, placed
from battleforge.core.drawing.palette import GOLD, INK, MUTED
from battleforge.core.drawing.shapes import Picture, Rect, Style, Text
from battleforge.core.supplied import supplies
from battleforge.core.text.words import counted

HEIGHT = layout.HEIGHT + layout.FLOORS_HEIGHT
STAGE = Area(200, 36, 506, 266)
OFFER = STAGE._replace(y=84, height=layout.CARD.height)
BUTTON = Area(STAGE.centre[0] - 130, 264, 260, 32)
DECK = layout.TRAY._replace(height=layout.HEIGHT - layout.TRAY.y - 6)
_ARROW = outline(GOLD, "-16,-5 2,-5 2,-13 18,0 2,13 2,5 -16,5")


@supplies(RunMatch._picture)
def run_picture(run: RunMatch) -> Picture:
    return run_drawing(run, View()).picture


def fight_shown(run: RunMatch) -> bool:
    """A fight stays on the table if it ended the run badly."""
    return run.phase == "fight" and run.winner != HERO


def run_drawing(run: RunMatch, view: View) -> Drawing:
    if run.fight is not None and fight_shown(run):
        below = fight_parts(run.fight, view, run.deck, ending_text(run) if run.is_over else "")
    else:
        below = _between_fights(run, view)
    top = Area(0, 0, layout.WIDTH, layout.FLOORS_HEIGHT)
    count = len(run.design.floors)
    parts = (
        Rect(*top, Style(INK)),
        label(52, 20, f"Floor {run.floor}", 15, 92),
        Text(52, 37, f"of {count}", 12, MUTED),
        *floor_parts(run.design.floors, top._replace(x=100, width=610), view, run.floor),
        *layout.lowered(below, top.height),
    )
    return Drawing.of(parts, layout.WIDTH, HEIGHT)


def _between_fights(run: RunMatch, view: View) -> Iterator[Part]:
    design, health = run.design.encounter, f"{run.health}/{run.full_health}"
    share, lasting = run.health / run.full_health, statuses(design, run.lasting)
    hero = Standing(design.hero, design._rulebook.hero_name, 0, health, share, 0, lasting)
    yield from backdrop(layout.WIDTH, layout.HEIGHT, 306)
    yield from relic_parts(design, run.relics, Area(12, 9, layout.WIDTH - 24, 18), view)
    yield from fighter_parts(design, hero, layout.HERO, view)
    options = {each.card: each for each in run.legal_actions() if isinstance(each, OfCard)}
    title, faces = f"Deck: {counted(len(run.deck), 'card')}", stacked(run.deck)
    is_asking = run.phase in ("rest", "remove") and bool(options)
    if is_asking:  # those that can be chosen come first
        faces = [
            *(
                f._replace(spot=Spot("option", str(options[f.card])))
                for f in faces
                if f.card in options
            ),
            *(f._replace(is_dim=True) for f in faces if f.card not in options),
        ]
        title += f". Click one to {'upgrade' if run.phase == 'rest' else 'remove'} it"
    pointed = next((f.card for f in faces if f.spot == view.pointed and f.card in options), None)
    if run.is_over:
        yield from banner(run.winner, ending_text(run), STAGE._replace(y=66, height=200))
    elif run.phase == "reward":
        yield from _reward(run, view)
    elif run.phase == "rest":
        yield from _rest(run, pointed or next(iter(options), None), view)
    else:
        yield from _removal(run, pointed, view)
    yield from tray(design, title, faces, view, DECK, is_asking)


def _heading(words: str, note: str = "") -> Iterator[Part]:
    yield label(STAGE.centre[0], STAGE.y + (6 if note else 22), words, 19, STAGE.width)
    if note:
        yield from paragraphs([note], STAGE._replace(y=STAGE.y + 19, height=26), 12, GOLD)


def _reward(run: RunMatch, view: View) -> Iterator[Part]:
    design, note = run.design.encounter, ""
    if key := run.visits[-1].relic:
        relic = design.relics[key]
        note = f"New relic, {relic.name or key}. {relic_text(relic, design)}"
    yield from _heading("The fight is won. Take a card", note)
    faces = [Face(Spot("option", str(Take(card))), card) for card in run.offered]
    yield from spread(design, faces, OFFER, view)
    yield from button(Spot("option", str(Skip())), BUTTON, "Take none", view)


def _rest(run: RunMatch, card: str | None, view: View) -> Iterator[Part]:
    design = run.design.encounter
    yield from _heading("Rest, or upgrade a card" if card else "Rest")
    if card is None:
        yield Text(*OFFER.centre, "No card in the deck has an upgrade.", 14, MUTED)
    else:
        before, _, after = layout.card_areas(3, OFFER)
        for key, area, shift in ((card, before, 36), (design.cards[card].upgrade, after, -36)):
            face = Face(Spot("shown"), str(key))
            yield from card_face(design, face, area._replace(x=area.x + shift))
        yield from placed([_ARROW], *OFFER.centre)
    words = f"Rest, and gain {rest_gain(run)} health"
    yield from button(Spot("option", str(Rest())), BUTTON, words, view, is_main=True)


def _removal(run: RunMatch, card: str | None, view: View) -> Iterator[Part]:
    left = f" ({run.removals} to go)" * (run.removals > 1)
    yield from _heading(f"Remove a card from the deck{left}")
    if card is None:
        yield Text(*OFFER.centre, "Point at a card below to see it here.", 14, MUTED)
    else:
        area = layout.card_areas(1, OFFER)[0]
        yield from card_face(run.design.encounter, Face(Spot("shown"), card), area)
    yield from button(Spot("option", str(Skip())), BUTTON, "Skip", view)
