"""The hero and the enemy of a valid encounter, with their moves ready to resolve."""

from battleforge.cards.model.encounter import FACES, Card, Encounter, Rules
from battleforge.cards.rules.combat import Fighter, Move
from battleforge.core.supplied import supplies

MAX_PLAYS = 100  # in a round, so that free cards that draw cannot go on for ever

Pile = tuple[str, ...]  # card ids, always sorted


def without(pile: Pile, position: int) -> Pile:
    return pile[:position] + pile[position + 1 :]


def merged(*piles: Pile) -> Pile:
    return tuple(sorted(sum(piles, ())))


class Matchup:
    def __init__(self, encounter: Encounter) -> None:
        hero, enemy = encounter.heroes[encounter.hero], encounter.enemies[encounter.enemy]
        rules = encounter.rules
        self.hero_name, self.enemy_name = hero.name or encounter.hero, enemy.name or encounter.enemy
        self.hero, self.enemy = Fighter(hero.health), Fighter(enemy.health)
        self.energy, self.hand_size = hero.energy, rules.hand_size
        self.deck = merged(*((card,) * copies for card, copies in hero.deck.items()))
        self.cards = {key: _card(key, card, rules) for key, card in encounter.cards.items()}
        self.actions = [
            Move(action.intent or "", action.effects, rules, rules.enemy_block_cap)
            for action in enemy.actions
        ]
        self._by_face = [
            position
            for face in FACES
            for position, action in enumerate(enemy.actions)
            if face in (action.rolls or ())
        ]
        self._loop_to = len(self.actions) - 1 if enemy.loop_to is None else enemy.loop_to

    def step(self, round_number: int) -> int:
        """How far along its track the enemy is in a round; always 0 if it has none."""
        past_start = round_number - 1 - self._loop_to
        if self._by_face:
            return 0
        if past_start < 0:
            return round_number - 1
        return self._loop_to + past_start % (len(self.actions) - self._loop_to)

    def intent(self, step: int, face: int) -> int:
        """The position of the enemy's action."""
        return self._by_face[face - 1] if self._by_face else step


@supplies(Encounter._build_matchup)
def _build(encounter: Encounter) -> Matchup:
    return Matchup(encounter)


def _card(key: str, card: Card, rules: Rules) -> Move:
    fields = card.name or key, card.effects, rules, rules.hero_block_cap, card.cost
    if card.exhaust:
        return Move(*fields, "exhaust_pile")
    return Move(*fields, "powers" if card.kind == "power" else "discard_pile")
