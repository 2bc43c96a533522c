"""A valid encounter's cards, enemies and triggers, with their formulas ready to run."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

from battleforge.cards.model.effects import Effect
from battleforge.cards.model.encounter import Encounter
from battleforge.cards.model.entries import FACES, Card, Enemy, Hero, Moment, Trigger
from battleforge.cards.model.programs import BLANK, BLOCK_CAP
from battleforge.core.supplied import supplies
from battleforge.formulas.evaluation import Entry
from battleforge.formulas.tree import Program

Pile = tuple[str, ...]  # card ids, always sorted
Term = int | Program


def merged(*piles: Pile) -> Pile:
    return tuple(sorted(sum(piles, ())))


def without(pile: Pile, card: str) -> Pile:
    position = pile.index(card)
    return pile[:position] + pile[position + 1 :]


@dataclass(frozen=True, eq=False)
class EffectRule:
    effect: Effect
    when: Term
    times: Term
    value: Term
    where: Term
    script: Term

    @property
    def terms(self) -> tuple[Term, ...]:
        return self.when, self.times, self.value, self.where, self.script


@dataclass(frozen=True, eq=False)
class CardRule:
    id: str
    name: str
    card: Card
    cost: Term
    playable: Term
    effects: tuple[EffectRule, ...]
    is_aimed: bool
    goes_to: Literal["discard", "exhaust", "powers"]


@dataclass(frozen=True, eq=False)
class TriggerRule:
    id: str
    name: str
    trigger: Trigger
    is_relic: bool
    when: Term
    effects: tuple[EffectRule, ...]


@dataclass(frozen=True, eq=False)
class EnemyRule:
    id: str
    name: str
    enemy: Enemy
    actions: tuple[tuple[EffectRule, ...], ...]
    weights: tuple[Term, ...]
    by_face: tuple[int, ...]  # under `die`, the position of each face's action

    def on_track(self, turn: int) -> int:
        """The position of its action in a turn of its own, from 0."""
        count = len(self.actions)
        loop_to = count - 1 if self.enemy.loop_to is None else self.enemy.loop_to
        return turn if turn < count else loop_to + (turn - loop_to) % (count - loop_to)


class Rulebook:
    def __init__(self, encounter: Encounter) -> None:
        self._encounter, self.rules = encounter, encounter.rules
        hero = encounter.heroes[encounter.hero]
        self.hero_name, self.energy = hero.name or encounter.hero, hero.energy
        self.hero = self.fighter(encounter.hero, hero, hero.health)
        self.deck = merged(*((card,) * copies for card, copies in hero.deck.items()))
        self.relics = hero.relics
        self.cards = {key: self._card(key, encounter.cards[key]) for key in sorted(encounter.cards)}
        self.card_entries: dict[str, Entry] = {
            key: {**encounter._own_stats(card), "id": key, "kind": card.kind}
            for key, card in encounter.cards.items()
        }
        self.card_entries[BLANK] = {**encounter._declared("card"), "id": BLANK, "kind": BLANK}
        self.enemies = {key: self._enemy(key, enemy) for key, enemy in encounter.enemies.items()}
        triggers = [
            self._trigger(table, key, trigger)
            for table in ("triggers", "relics")
            for key, trigger in getattr(encounter, table).items()
        ]
        self.triggers: dict[Moment, list[TriggerRule]] = {
            on: [each for each in triggers if each.trigger.on == on] for on in get_args(Moment)
        }
        self.hit, self.block, self.keep_block = (
            None if written is None else self._term(f"combat.{key}", written)
            for key in ("hit", "block", "keep_block")
            for written in [getattr(encounter.combat, key)]
        )

    def fighter(self, key: str, entry: Hero | Enemy, health: int) -> Entry:
        """As formulas see it when it comes into a fight."""
        is_hero = isinstance(entry, Hero)
        return {
            **self._encounter._own_stats(entry),
            **dict.fromkeys(("block", "strength", "vulnerable", "weak"), 0),
            "id": key,
            "health": health,
            "full_health": health,
            "is_hero": is_hero,
            BLOCK_CAP: self.rules.hero_block_cap if is_hero else self.rules.enemy_block_cap,
        }

    def _term(self, path: str, written: Any) -> Term:
        """A test that is left out holds."""
        if program := self._encounter._programs.by_path.get(path):
            return program
        return 1 if written is None else int(written)

    def _effects(self, owner: str, effects: tuple[Effect, ...]) -> tuple[EffectRule, ...]:
        return tuple(
            EffectRule(
                effect,
                *(
                    self._term(f"{owner}.effects.{position}.{key}", effect.formulas().get(key))
                    for key in ("when", "times", "value", "where", "script")
                ),
            )
            for position, effect in enumerate(effects)
        )

    def _card(self, key: str, card: Card) -> CardRule:
        path = f"cards.{key}"
        cost, playable = (self._term(f"{path}.{k}", getattr(card, k)) for k in ("cost", "playable"))
        effects = self._effects(path, card.effects)
        terms = [cost, playable, *(term for each in effects for term in each.terms)]
        is_aimed = any(each.reaches == "target" for each in card.effects) or any(
            map(_names_target, terms)
        )
        stays_out: Any = "exhaust" if card.exhaust else "powers" if card.kind == "power" else None
        name = card.name or key
        return CardRule(key, name, card, cost, playable, effects, is_aimed, stays_out or "discard")

    def _trigger(self, table: str, key: str, trigger: Trigger) -> TriggerRule:
        path = f"{table}.{key}"
        when, effects = (
            self._term(f"{path}.when", trigger.when),
            self._effects(path, trigger.effects),
        )
        return TriggerRule(key, trigger.name or key, trigger, table == "relics", when, effects)

    def _enemy(self, key: str, enemy: Enemy) -> EnemyRule:
        actions = {f"enemies.{key}.actions.{at}": each for at, each in enumerate(enemy.actions)}
        return EnemyRule(
            key,
            enemy.name or key,
            enemy,
            tuple(self._effects(path, each.effects) for path, each in actions.items()),
            tuple(self._term(f"{path}.weight", each.weight) for path, each in actions.items()),
            tuple(
                position
                for face in FACES
                for position, action in enumerate(enemy.actions)
                if face in (action.rolls or ())
            ),
        )


@supplies(Encounter._build_rulebook)
def _build(encounter: Encounter) -> Rulebook:
    return Rulebook(encounter)


def _names_target(term: Term) -> bool:
    if isinstance(term, int):
        return False
    return "target" in term.names_read or any(owner == "target" for owner, _ in term.stats_set)
