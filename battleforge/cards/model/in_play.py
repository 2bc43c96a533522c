"""What can come up in a fight or a run, of all that its file holds."""

from typing import NamedTuple

from battleforge.cards.model.effects import Effect, as_ids
from battleforge.cards.model.encounter import Encounter
from battleforge.cards.model.entries import Card, Trigger
from battleforge.cards.model.run import CardRun

CardDesign = Encounter | CardRun


class InPlay(NamedTuple):
    """Ids are in the file's order."""

    cards: tuple[str, ...]
    enemies: tuple[str, ...]
    relics: tuple[str, ...]
    effects: tuple[Effect, ...]  # of all those, and of the triggers


def encounter_of(design: CardDesign) -> Encounter:
    return design.encounter if isinstance(design, CardRun) else design


def groups_of(design: CardDesign) -> list[tuple[str, ...]]:
    """Each different group of enemies that a fight can begin with."""
    return design._groups if isinstance(design, CardRun) else [design._group]


def in_play(design: CardDesign) -> InPlay:
    """The design must be valid."""
    encounter, run = encounter_of(design), design if isinstance(design, CardRun) else None
    hero = encounter.heroes[encounter.hero]
    cards = {card for card, copies in hero.deck.items() if copies} | {
        *(run._offered if run else ())
    }
    enemies = {enemy for group in groups_of(design) for enemy in group}
    relics = {*hero.relics, *(run.relics if run else ())}
    has_rests = run is not None and any(floor.kind == "rest" for floor in run.floors)
    while True:
        owners: list[Card | Trigger] = [
            *encounter.triggers.values(),
            *(relic for key, relic in encounter.relics.items() if key in relics),
            *(card for key, card in encounter.cards.items() if key in cards),
        ]
        fighting = (enemy for key, enemy in encounter.enemies.items() if key in enemies)
        effects = [effect for owner in owners for effect in owner.effects]
        effects += [effect for each in fighting for act in each.actions for effect in act.effects]
        more_cards = {card for effect in effects for card in as_ids(effect.card)}
        if has_rests or any(effect.type == "upgrade_card" for effect in effects):
            more_cards |= {up for card in cards if (up := encounter.cards[card].upgrade)}
        summoned = {effect.enemy for effect in effects if effect.enemy}
        if more_cards <= cards and summoned <= enemies:
            return InPlay(
                tuple(key for key in encounter.cards if key in cards),
                tuple(key for key in encounter.enemies if key in enemies),
                tuple(key for key in encounter.relics if key in relics),
                tuple(effects),
            )
        cards, enemies = cards | more_cards, enemies | summoned
