"""The numbers that a card or the enemy's action would have now, for a picture to show."""

from battleforge.cards.model.effects import Effect
from battleforge.cards.model.entries import Card
from battleforge.cards.rules.match import Fight


def intent_effects(fight: Fight) -> tuple[Effect, ...]:
    return fight.intent.effects if fight.intent else ()


def card_if_played(fight: Fight, card: str) -> Card:
    return fight.design.cards[card]
