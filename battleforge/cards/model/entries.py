"""The tables of an encounter: its rules, cards, heroes, enemies, triggers and relics."""

from typing import Annotated, Literal

from pydantic import PlainSerializer, PlainValidator, StrictBool

from battleforge.cards.model.effects import Amount, Effects
from battleforge.core.frozen import FrozenDict
from battleforge.core.model.fields import Hint, Notes, PartNotes
from battleforge.core.model.file_model import FileModel, Id, Name, Whole, whole
from battleforge.core.model.own_stats import Formula, StatDefault, WithOwnStats, is_number_stat
from battleforge.core.model.tweaks import plain
from battleforge.core.text.words import shown

FACES = range(1, 7)
ALL_ENERGY = "X"  # as a cost

StatKind = Literal["fighter", "card"]
KIND_OF: dict[str, StatKind] = {"heroes": "fighter", "enemies": "fighter", "cards": "card"}
CardKind = Literal["attack", "skill", "power", "status", "curse"]
Pattern = Literal["single", "die", "track", "weighted"]
Moment = Literal[
    "turn_start",
    "turn_end",
    "fight_start",
    "fight_end",
    "round_end",
    "play",
    "draw",
    "exhaust",
    "discard",
    "shuffle",
    "harm",
    "afflict",
    "hit",
    "block",
    "defeat",
]


def _health(value: object) -> object:
    is_range = isinstance(value, list | tuple)
    numbers = tuple(map(whole, value)) if isinstance(value, list | tuple) else (whole(value),)
    if len(numbers) != 1 + is_range or not all(map(is_number_stat, numbers)):
        advice = ". Remove the quotes" * (isinstance(value, str) and value.isdecimal())
        wanted = "a whole number, or [lowest, highest]"
        raise ValueError(f"expected {wanted}, but found {shown(value)}{advice}")
    return numbers if is_range else numbers[0]


ShownName = Annotated[Name | None, Hint(help="Its name on the table", unset="the id")]
ShownText = Annotated[
    Name | None, Hint(help="What the table says that it does", unset="written from its effects")
]
Cap = Annotated[Whole, Hint(help="The most that there can be")]
Declarations = Annotated[FrozenDict[Id, StatDefault], Hint(control="stats")]
RolledHealth = Annotated[int | tuple[int, int], PlainValidator(_health), PlainSerializer(plain)]


def _formula(says: str, unset: str) -> Hint:
    return Hint(help=says, control="formula", unset=unset)


class Rules(FileModel):
    hand_size: Annotated[Whole, Hint(help="Cards drawn each round", span=(1, 10))] = 5
    hand_limit: Annotated[
        Whole | None, Hint(help="The most cards in a hand", unset="no limit", initial=10)
    ] = None
    hero_block_cap: Cap = 999
    enemy_block_cap: Cap = 999
    strength_cap: Cap = 999
    vulnerable_cap: Cap = 999
    weak_cap: Cap = 999
    tokens: Annotated[Literal["per_attack", "per_hit"], Hint(help="How they wear off")] = (
        "per_attack"
    )
    lasting: Annotated[
        tuple[Id, ...],
        Hint(help="Own stats that the hero keeps in a run", refers_to="stats.fighter"),
    ] = ()
    notes: PartNotes = None


class Stats(FileModel):
    """Each stat's default, which gives its type too."""

    fighter: Declarations = FrozenDict()
    card: Declarations = FrozenDict()
    notes: PartNotes = None


class Combat(FileModel):
    hit: Annotated[
        Formula | None, _formula("The damage of one hit of value", "value + strength, with tokens")
    ] = None
    block: Annotated[Formula | None, _formula("The block that a card's value gives", "value")] = (
        None
    )
    keep_block: Annotated[Formula | None, _formula("The block that unit keeps", "0")] = None
    notes: PartNotes = None


class Trigger(FileModel):
    """A relic is one too."""

    name: ShownName = None
    on: Annotated[Moment, Hint(help="When it runs")]
    when: Annotated[Formula | None, _formula("Does it run for unit?", "always")] = None
    effects: Effects
    text: ShownText = None
    notes: Notes = None


class Card(WithOwnStats):
    name: ShownName = None
    kind: Annotated[CardKind, Hint(help="A power stays out of the deck")]
    cost: Annotated[
        Amount, Hint(help="In energy, or X for all", span=(0, 5), initial=1, control="formula")
    ]
    playable: Annotated[Formula | None, _formula("May it be played?", "always")] = None
    exhaust: Annotated[StrictBool, Hint(help="Once played, it leaves the fight")] = False
    innate: Annotated[StrictBool, Hint(help="It starts on top of the draw pile")] = False
    retain: Annotated[StrictBool, Hint(help="It stays in the hand at the end of a turn")] = False
    fleeting: Annotated[StrictBool, Hint(help="It is exhausted at the end of a turn")] = False
    upgrade: Annotated[
        Id | None, Hint(help="The card that it becomes", refers_to="cards", unset="none")
    ] = None
    effects: Effects
    text: ShownText = None
    notes: Notes = None

    @property
    def takes_all_energy(self) -> bool:
        return isinstance(self.cost, str) and self.cost.strip().upper() == ALL_ENERGY


class Hero(WithOwnStats):
    name: ShownName = None
    health: Annotated[Whole, Hint(span=(1, 40), initial=10)]
    energy: Annotated[Whole, Hint(help="Each round", span=(0, 6), initial=3)]
    relics: Annotated[tuple[Id, ...], Hint(refers_to="relics")] = ()
    deck: Annotated[
        FrozenDict[Id, Whole], Hint(help="Copies of each card", refers_to="cards", control="counts")
    ]
    notes: Notes = None


class EnemyAction(FileModel):
    id: Annotated[Id | None, Hint(help="What weights call it, as last")] = None
    rolls: Annotated[
        tuple[Whole, ...] | None, Hint(help="The faces of the die", unset="for a die, as in 1, 2")
    ] = None
    weight: Annotated[
        Amount | None, Hint(help="How likely it is", span=(0, 5), initial=1, control="formula")
    ] = None
    intent: Annotated[Name | None, Hint(help="What the player is told", unset="no word")] = None
    effects: Effects
    notes: PartNotes = None


class Enemy(WithOwnStats):
    name: ShownName = None
    health: Annotated[
        RolledHealth,
        Hint(help="A number, or a range to roll in", span=(1, 40), initial=10, control="range"),
    ]
    pattern: Pattern
    loop_to: Annotated[
        Whole | None, Hint(help="For a track: the position, from 0, that follows the last")
    ] = None
    actions: Annotated[
        tuple[EnemyAction, ...],
        Hint(noun="action", initial=({"effects": [{"type": "hit", "value": 1}]},)),
    ]
    notes: Notes = None

    @property
    def health_range(self) -> tuple[int, int]:
        return self.health if isinstance(self.health, tuple) else (self.health, self.health)


ENTRY_MODELS: dict[str, type[WithOwnStats]] = {"heroes": Hero, "enemies": Enemy, "cards": Card}
