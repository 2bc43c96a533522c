"""The state of a fight. What may happen to it is in `play`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from battleforge.cards.model.encounter import HERO, Encounter
from battleforge.cards.model.entries import EnemyAction
from battleforge.cards.rules.actions import Action
from battleforge.cards.rules.rulebook import Pile
from battleforge.core.drawing.pictured import Pictured
from battleforge.core.frozen import FrozenDict
from battleforge.core.protocols import NO_SETUP, Setup
from battleforge.core.states import Immutable
from battleforge.core.supplied import supplied

Reason = Literal["defeated", "round_limit", "trigger_limit"]


class Numbers(NamedTuple):
    health: int
    block: int = 0
    strength: int = 0
    vulnerable: int = 0
    weak: int = 0


class Fighter(Numbers):
    """The hero or an enemy. Each own stat is an attribute too, and `own` has them all."""

    id: str
    name: str
    place: int  # 0 for the hero
    full_health: int
    is_hero: bool
    own: Mapping[str, Any]
    intent: EnemyAction | None  # what it will do when this round ends
    roll: int


class Plan(NamedTuple):
    """How far an enemy is in its pattern. Actions are given by their position."""

    action: int | None = None  # its intent
    roll: int = 0
    turns: int = 0  # the rounds in which it has fixed an intent
    last: int | None = None
    streak: int = 0


class Choice(NamedTuple):
    """An effect of a card that waits for `pick`."""

    card: str
    target: int
    paid: int
    effect: int  # its position
    left: int  # cards still to pick
    among: Pile


class Tally(NamedTuple):
    """In a run, it goes on from fight to fight."""

    dealt: int = 0  # health that enemies lost
    spent: int = 0  # energy
    most_plays: int = 0  # in one round
    most_cards: int = 0  # in the deck


@dataclass(frozen=True, repr=False)
class Fight(Immutable, Pictured):
    """One moment of a fight. Immutable: `apply` returns the next.

    The hand and the piles hold card ids in alphabetical order. The seed decides each draw.
    """

    design: Encounter
    seed: int
    _fighters: tuple[FrozenDict[str, Any], ...]  # by place, as formulas see them
    _plans: tuple[Plan, ...]
    relics: tuple[str, ...]
    draw_pile: Pile
    on_top: tuple[str, ...] = ()  # those of the draw pile that come first, the next one last
    hand: Pile = ()
    discard_pile: Pile = ()
    exhaust_pile: Pile = ()
    powers: Pile = ()
    choice: Choice | None = None
    energy: int = 0
    round: int = 1
    played: int = 0  # cards, in this round
    drawn: int = 0  # cards that the seed chose, in the whole fight
    _rolled: int = 0
    _tally: Tally = field(default=Tally())
    winner: str | None = None
    reason: Reason | None = None
    history: tuple[Action, ...] = ()
    log: tuple[str, ...] = ()
    _is_in_run: bool = False  # then its design does not say how it began
    _setup: Setup = field(default=NO_SETUP, compare=False)

    first = active_team = HERO

    @property
    def is_over(self) -> bool:
        return self.reason is not None

    @property
    def is_complete(self) -> bool:
        return self.is_over

    @property
    def hero(self) -> Fighter:
        return self._fighter(0)

    @property
    def enemies(self) -> tuple[Fighter, ...]:
        """All of them in their places, the fallen too."""
        return tuple(map(self._fighter, range(1, len(self._fighters))))

    @property
    def enemy(self) -> Fighter:
        """The one in place 1."""
        return self._fighter(1)

    @property
    def intent(self) -> EnemyAction | None:
        """What the enemy in place 1 will do when this round ends, if anything."""
        return self.enemy.intent

    @property
    def roll(self) -> int:
        return self._plans[1].roll

    def _fighter(self, place: int) -> Fighter:
        entry, plan, design = self._fighters[place], self._plans[place], self.design
        fighter = Fighter(*(entry[key] for key in Numbers._fields))
        written = design.enemies[entry["id"]] if place else design.heroes[entry["id"]]
        declared = design._declared("fighter").items()
        own = FrozenDict({name: type(default)(entry[name]) for name, default in declared})
        actions = getattr(written, "actions", ())
        vars(fighter).update(
            own,
            id=entry["id"],
            name=written.name or entry["id"],
            place=place,
            full_health=entry["full_health"],
            is_hero=place == 0,
            own=own,
            intent=None if plan.action is None else actions[plan.action],
            roll=plan.roll,
        )
        return fighter

    @supplied
    def legal_actions(self) -> list[Action]:
        """Each different card that can be played, at each enemy, and then `end`.

        While a card waits for a choice there is only `pick`, and once it is over there are none.
        """
        raise NotImplementedError

    @supplied
    def apply(self, action: Action | str) -> "Fight":
        """The fight after an action or its notation, such as `"play bash"` or `"play bash 2"`."""
        raise NotImplementedError

    def __repr__(self) -> str:
        state = f"round {self.round}"
        if self.is_over:
            state = f"{f'{self.winner} won' if self.winner else 'undecided'} in {state}"
        enemies = ",".join(str(enemy.health) for enemy in self.enemies)
        health = f"health hero={self.hero.health} enemy={enemies}"
        return f"<Fight of {self.design.id}: {state}; {health}; hand {' '.join(self.hand) or '-'}>"
