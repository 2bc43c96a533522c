"""The state of a fight. What may happen to it is in `play`."""

from dataclasses import dataclass, field
from typing import Literal

from battleforge.cards.model.encounter import HERO, Encounter, EnemyAction
from battleforge.cards.rules.actions import Action
from battleforge.cards.rules.combat import Fighter
from battleforge.cards.rules.matchup import Pile
from battleforge.core.drawing.pictured import Pictured
from battleforge.core.protocols import NO_SETUP, Setup
from battleforge.core.states import Immutable
from battleforge.core.supplied import supplied

Reason = Literal["defeated", "round_limit"]


@dataclass(frozen=True, repr=False)
class Fight(Immutable, Pictured):
    """One moment of a fight. Immutable: `apply` returns the next.

    The hand and the piles hold card ids in alphabetical order. The seed decides each draw.
    """

    design: Encounter
    seed: int
    hero: Fighter
    enemy: Fighter
    draw_pile: Pile
    hand: Pile = ()
    discard_pile: Pile = ()
    exhaust_pile: Pile = ()
    powers: Pile = ()
    energy: int = 0
    round: int = 0
    roll: int = 0
    played: int = 0  # cards, in this round
    drawn: int = 0  # cards, in the whole fight
    winner: str | None = None
    reason: Reason | None = None
    history: tuple[Action, ...] = ()
    log: tuple[str, ...] = ()
    _setup: Setup = field(default=NO_SETUP, compare=False)

    first = active_team = HERO

    @property
    def is_over(self) -> bool:
        return self.reason is not None

    @property
    def is_complete(self) -> bool:
        return self.is_over

    @property
    def intent(self) -> EnemyAction:
        """What the enemy will do when this round ends."""
        return self.design.enemies[self.design.enemy].actions[self._intent_position]

    @property
    def _intent_position(self) -> int:
        matchup = self.design._matchup
        return matchup.intent(matchup.step(self.round), self.roll)

    @supplied
    def legal_actions(self) -> list[Action]:
        """Each different card that can be played, and then `end`; none once it is over."""
        raise NotImplementedError

    @supplied
    def apply(self, action: Action | str) -> "Fight":
        """The fight after an action or its notation, such as `"play bash"`."""
        raise NotImplementedError

    def __repr__(self) -> str:
        state = f"round {self.round}"
        if self.is_over:
            state = f"{f'{self.winner} won' if self.winner else 'undecided'} in {state}"
        health = f"health hero={self.hero.health} enemy={self.enemy.health}"
        return f"<Fight of {self.design.id}: {state}; {health}; hand {' '.join(self.hand) or '-'}>"
