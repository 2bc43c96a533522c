"""The encounter: cards, heroes and enemies, and which two of those fight."""

from functools import cached_property
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from pydantic import StrictBool

from battleforge.core.frozen import FrozenDict
from battleforge.core.model.designs import Solitaire
from battleforge.core.model.fields import Hint, Notes, PartNotes
from battleforge.core.model.file_model import Data, FileModel, Id, Name, Whole
from battleforge.core.model.targets import Targets, shared_metrics
from battleforge.core.model.tweaks import as_table, respelt_path
from battleforge.core.supplied import supplied
from battleforge.core.text.words import counted, spelt_as

if TYPE_CHECKING:
    from battleforge.cards.bots.solver import Solution
    from battleforge.cards.rules.match import Fight
    from battleforge.cards.rules.matchup import Matchup

HERO, ENEMY = "hero", "enemy"
FACES = range(1, 7)

EffectType = Literal["hit", "block", "strength", "vulnerable", "weak", "lose_hp", "draw"]
ShownName = Annotated[Name | None, Hint(help="Its name on the table", unset="the id")]
Cap = Annotated[Whole, Hint(help="The most that there can be")]
Health = Annotated[Whole, Hint(span=(1, 40), initial=10)]


class Rules(FileModel):
    hand_size: Annotated[Whole, Hint(help="Cards drawn each round", span=(1, 10))] = 5
    hero_block_cap: Cap = 999
    enemy_block_cap: Cap = 999
    strength_cap: Cap = 999
    vulnerable_cap: Cap = 999
    weak_cap: Cap = 999
    tokens: Annotated[Literal["per_attack", "per_hit"], Hint(help="How they wear off")] = (
        "per_attack"
    )
    notes: PartNotes = None


class Effect(FileModel):
    type: EffectType
    value: Annotated[Whole, Hint(span=(0, 10), initial=1)]
    times: Annotated[Whole, Hint(help="For a hit: how many times it strikes", span=(1, 5))] = 1
    notes: PartNotes = None


Effects = Annotated[
    tuple[Effect, ...],
    Hint(noun="effect", help="In order", is_brief=True, initial=({"type": "hit", "value": 1},)),
]


class Card(FileModel):
    name: ShownName = None
    kind: Annotated[Literal["attack", "skill", "power"], Hint(help="A power stays out of the deck")]
    cost: Annotated[Whole, Hint(help="In energy", span=(0, 5), initial=1)]
    exhaust: Annotated[StrictBool, Hint(help="Once played, it leaves the fight")] = False
    effects: Effects
    notes: Notes = None


class Hero(FileModel):
    name: ShownName = None
    health: Health
    energy: Annotated[Whole, Hint(help="Each round", span=(0, 6), initial=3)]
    deck: Annotated[FrozenDict[Id, Whole], Hint(help="Copies of each card", refers_to="cards")]
    notes: Notes = None


class EnemyAction(FileModel):
    rolls: Annotated[
        tuple[Whole, ...] | None, Hint(help="The faces of the die", unset="for a die, as in 1, 2")
    ] = None
    intent: Annotated[Name | None, Hint(help="What the player is told", unset="no word")] = None
    effects: Effects
    notes: PartNotes = None


class Enemy(FileModel):
    name: ShownName = None
    health: Health
    pattern: Literal["single", "die", "track"]
    loop_to: Annotated[
        Whole | None, Hint(help="For a track: the position, from 0, that follows the last")
    ] = None
    actions: Annotated[
        tuple[EnemyAction, ...],
        Hint(noun="action", initial=({"effects": [{"type": "hit", "value": 1}]},)),
    ]
    notes: Notes = None


class Encounter(Solitaire):
    """A fight to play, simulate or solve. Immutable: `tweak` returns a changed copy."""

    FORMAT: ClassVar[str] = "battleforge.encounter/1"
    NOUN: ClassVar[str] = "encounter"
    RULES_VERSION: ClassVar[int] = 1

    hero: Annotated[Id, Hint(refers_to="heroes")]
    enemy: Annotated[Id, Hint(refers_to="enemies")]
    max_rounds: Annotated[
        Whole, Hint(label="round limit", help="After it, a fight is undecided", span=(1, 100))
    ] = 50
    targets: Targets = FrozenDict()
    rules: Annotated[Rules, Hint(help="The hand, the caps and the tokens")] = Rules()
    cards: Annotated[FrozenDict[Id, Card], Hint(noun="card")]
    heroes: Annotated[FrozenDict[Id, Hero], Hint(noun="hero")]
    enemies: Annotated[FrozenDict[Id, Enemy], Hint(noun="enemy")]
    notes: Notes = None

    @property
    def team_ids(self) -> tuple[str, ...]:
        return HERO, ENEMY

    @property
    def metrics(self) -> list[str]:
        return [*shared_metrics(self.team_ids), "health_left", "damage_per_energy"]

    @supplied
    def start(self, first: str | None = None, seed: int = 0) -> "Fight":
        """A new fight, with the first hand drawn. The hero always begins."""
        raise NotImplementedError

    @supplied
    def solve(self, effort: int = 1) -> "Solution":
        """The hero's exact chance under best play, as `.win_probability`.

        It refuses an encounter that would take more than a few seconds. `effort=10` allows ten
        times the work, and the memory.
        """
        raise NotImplementedError

    @cached_property
    def _matchup(self) -> "Matchup":
        return self._build_matchup()

    @supplied
    def _build_matchup(self) -> "Matchup":
        raise NotImplementedError

    def _assign(self, data: Data, steps: list[str], value: object) -> None:
        steps, cards = respelt_path(data, steps), as_table(data.get("cards"))
        match steps:
            case ["heroes", hero, "deck", card] if spelt_as(card, cards) in cards:
                # Any card may join a deck, though a new key is otherwise taken for a typo.
                deck = as_table(as_table(data.get("heroes")).get(hero)).get("deck")
                as_table(deck).setdefault(spelt_as(card, cards), 0)
        super()._assign(data, steps, value)

    def __repr__(self) -> str:
        deck = self.heroes[self.hero].deck if self.hero in self.heroes else FrozenDict()
        sides = f"{self.hero} with {counted(sum(deck.values()), 'card')} against {self.enemy}"
        return f"<Encounter {self.id}: {sides}{self._provenance()}>"
