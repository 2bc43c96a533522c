"""`greedy` with a style: what training may change about how it builds."""

import math
from random import Random

from battleforge.core.styles import Style, Trait
from battleforge.raid.actions import START
from battleforge.raid.bots.offers import Offer, Plan, best_plan, outlook_of, rooms_for_income
from battleforge.raid.match import Game
from battleforge.raid.ruleset import Ruleset

SAVING = ("saving",)  # keeps its gold once it is safe
RISK = ("risk",)  # calls itself safe with less defense than the strongest party has strength
EARLY_SIZE, LATE_SIZE = ("size", "early"), ("size", "late")  # prefers strong things to good value
INCOME = ("income",)  # builds rooms for the sake of rewards, or asks more of a reward
SELLING = ("selling",)  # gives up rewards and weak rooms for defense, though places are free
GENERAL = SAVING, RISK, EARLY_SIZE, LATE_SIZE, INCOME, SELLING

# What an amount of 1 does.
PIECE_STEP = 0.5  # to the logarithm of a thing's worth
SIZE_STEP = 0.7  # to the power of its defense
RISK_STEP = 0.08  # to the share of the party's strength that it leaves uncovered
SPARE_STEP = 1.0  # to the spare defense at which it saves, as a share of that strength
MOST_SPARE = 0.5


def traits_of(ruleset: Ruleset) -> list[Trait]:
    """Each thing on sale has one of its own."""
    return [*GENERAL, *((kind, each.id) for kind, own in ruleset.for_sale.items() for each in own)]


class Builder:
    """With an empty style, it plays just as `greedy` does."""

    def __init__(self, style: Style) -> None:
        self._saving, self._risk, self._early, self._late, self._income, self._selling = (
            style.get(trait, 0.0) for trait in GENERAL
        )
        self._likings = {trait: math.exp(PIECE_STEP * amount) for trait, amount in style.items()}

    def plan(self, game: Game, rng: Random) -> Plan:
        raids_left = game.design.cycles - game.cycle
        risk = RISK_STEP * self._risk if raids_left > 1 else 0
        offers, defense, needed = outlook_of(game, risk, is_selling=self._selling > 0)
        if defense >= needed:
            if investment := self._investment(game, offers, rng):
                return investment
            spare = max(0, MOST_SPARE - SPARE_STEP * self._saving) * (raids_left > 1)
            if self._saving > 0 and defense >= (1 + spare) * needed:
                return (START,)
        progress = min(1, game.cycle / game.design.cycles)
        power = SIZE_STEP * (self._early + progress * (self._late - self._early))
        scores = [self._liking(each) * each.worth * max(1, each.gain) ** power for each in offers]
        return best_plan(offers, scores, rng) or (START,)

    def _investment(self, game: Game, offers: list[Offer], rng: Random) -> Plan:
        offers = [offer for offer in offers if offer.profit]
        if not offers and self._income > 0:
            offers = rooms_for_income(game)
        least = max(0, -self._income)
        scores = [max(0, self._liking(offer) * offer.profit - least) for offer in offers]
        return best_plan(offers, scores, rng)

    def _liking(self, offer: Offer) -> float:
        return self._likings.get(offer.piece, 1.0)
