"""A fight while one action changes it: its fighters and piles, and what formulas see of them."""

from bisect import insort
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, NoReturn, TypeAlias, TypeVar

from battleforge.cards.model.programs import AMOUNT, BLANK, PILES
from battleforge.cards.rules import streams
from battleforge.cards.rules.match import Fight, Reason
from battleforge.cards.rules.narration import Story
from battleforge.cards.rules.rulebook import EffectRule, Term, TriggerRule
from battleforge.core.frozen import FrozenDict
from battleforge.formulas.arithmetic import LARGEST, held
from battleforge.formulas.evaluation import Rolls, Scene, run

T = TypeVar("T")
# A part of the rules yields the parts that it sets off, and each of those is carried out in full
# before it goes on. So a long chain of triggers needs no deep recursion.
Steps: TypeAlias = Iterator["Steps"]

HERO_PLACE = 0
FIELDS = dict(zip(("hand", "draw", "discard", "exhaust"), PILES, strict=True), powers="powers")


class PausedError(Exception):
    """The action goes no further: the fight is over, or waits for a choice."""


@dataclass
class Amount:
    """What one event's triggers read, and may lower."""

    value: int = 0


class Act(NamedTuple):
    """Who does something, to whom and with what. Fighters are given by their places."""

    unit: int
    target: int
    card: str = BLANK
    paid: int = 0
    amount: Amount | None = None
    is_card: bool = False  # whether these are the card's own effects
    outlasts_unit: bool = False  # as `defeat` does


class Table:
    def __init__(self, fight: Fight) -> None:
        self._fight, self.book, self.relics = fight, fight.design._rulebook, fight.relics
        self.design, self.seed = fight.design, fight.seed
        self.fighters, self.plans = [dict(each) for each in fight._fighters], [*fight._plans]
        self.piles = {name: list(getattr(fight, field)) for name, field in FIELDS.items()}
        self.on_top, self.choice, self.tally = [*fight.on_top], fight.choice, fight._tally
        self.energy, self.round, self.played = fight.energy, fight.round, fight.played
        self.drawn, self.rolls = fight.drawn, Rolls(fight.seed ^ streams.DICE, fight._rolled)
        self.winner, self.reason = fight.winner, fight.reason
        self.in_play = fight.choice.card if fight.choice else None  # it is in no pile
        self.is_playing = self.in_play is not None  # and `played` has yet to rise
        self.running: set[tuple[TriggerRule, int]] = set()
        self.trigger_runs = 0
        self.story = Story(fight.design, self.fighters)

    def fight(self) -> Fight:
        return self._fight._with(
            _fighters=tuple(map(FrozenDict, self.fighters)),
            _plans=tuple(self.plans),
            **{field: tuple(self.piles[name]) for name, field in FIELDS.items()},
            on_top=tuple(self.on_top),
            _rolled=self.rolls.rolled,
            _tally=self.tally,
            **{
                key: getattr(self, key)
                for key in ("choice", "energy", "round", "played", "drawn", "winner", "reason")
            },
        )

    def before(self, rule: EffectRule, act: Act) -> None:
        """An effect is about to resolve. A forecast takes its numbers here."""

    def end(self, winner: str | None, reason: Reason) -> NoReturn:
        self.winner, self.reason = winner, reason
        raise PausedError

    def is_alive(self, place: int) -> bool:
        return bool(self.fighters[place]["health"] > 0)

    def living(self) -> list[int]:
        return [place for place, each in enumerate(self.fighters) if each["health"] > 0]

    def friends(self, place: int) -> list[int]:
        return [each for each in self.living() if bool(each) == bool(place)]

    def enemies(self, place: int = HERO_PLACE) -> list[int]:
        return [each for each in self.living() if bool(each) != bool(place)]

    def usual_act(self, place: int) -> Act:
        """Its target is the one that a fighter has where no other is given."""
        return Act(place, HERO_PLACE if place else next(iter(self.enemies()), HERO_PLACE))

    def has_stopped(self, act: Act) -> bool:
        return not (self.is_alive(act.unit) or act.outlasts_unit)

    def any_of(self, options: Sequence[T]) -> T:
        return options[self.rolls.roll(len(options)) - 1]

    def deck(self) -> list[str]:
        piles = (cards for name, cards in self.piles.items() if name != "powers")
        return sorted(sum(piles, [self.in_play] if self.in_play else []))

    def is_hand_full(self) -> bool:
        limit = self.book.rules.hand_limit
        return limit is not None and len(self.piles["hand"]) >= limit

    def put(self, card: str, pile: str) -> str:
        """Returns the pile that it came to, since a full hand takes none."""
        pile = "discard" if pile == "hand" and self.is_hand_full() else pile
        insort(self.piles[pile], card)
        return pile

    def count(self, term: Term, act: Act, most: int = LARGEST, **names: Any) -> int:
        """Its value, held at 0 or more."""
        return held(self.value(term, act, **names), 0, most)

    def value(self, term: Term, act: Act, **names: Any) -> int:
        if isinstance(term, int):
            return term
        scene = self.scene(term.names_read, act, **names)
        result = run(term, scene)
        if term.is_result_given and act.amount:
            act.amount.value = result
        return result

    def scene(self, wanted: frozenset[str], act: Act, **names: Any) -> Scene:
        """It has the groups only if they are wanted."""
        cards, fighters = self.book.card_entries, self.fighters
        names |= {"unit": fighters[act.unit], "target": fighters[act.target], "paid": act.paid}
        names |= {"card": cards[act.card], "energy": self.energy, "played": self.played}
        names |= {"round": self.round, AMOUNT: act.amount.value if act.amount else 0}
        for group in wanted & {"friends", "enemies"}:
            names[group] = [fighters[place] for place in getattr(self, group)(act.unit)]
        for pile, field in FIELDS.items():
            if field in wanted and field in PILES:
                names[field] = [cards[card] for card in self.piles[pile]]
        if "deck" in wanted:
            names["deck"] = [cards[card] for card in self.deck()]
        return Scene(names, rolls=self.rolls)
