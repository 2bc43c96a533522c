"""The hero's exact chance under best play.

Positions that differ only in the round's number or the hero's health share one node, since neither
changes what a card does. So the graph is built once, with the hero at full health in every node.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from math import comb
from typing import NamedTuple

from battleforge.cards.exact.limits import require_solvable
from battleforge.cards.exact.moves import CACHE_SIZE, Matchup, enemy_turn, unblocked
from battleforge.cards.exact.turns import Turn, is_no_worse, plays
from battleforge.cards.model.encounter import Encounter
from battleforge.cards.model.entries import FACES
from battleforge.cards.rules.match import Numbers
from battleforge.cards.rules.rulebook import Pile, merged
from battleforge.core.arguments import whole_number
from battleforge.core.errors import TooLargeError
from battleforge.core.protocols import require_valid
from battleforge.core.supplied import supplies
from battleforge.core.text.words import listed

WORK_PER_EFFORT = 1_500_000  # edges of the graph, and other steps of about that cost
MAX_EFFORT = 100
# Enough of the positions, or of work on them, to tell what the rest will cost.
FAIR_SAMPLE, FAIR_SAMPLE_WORK = 100, 100_000
WORK_PER_HAND = 20
VALUES_HELD_PER_WORK, VALUES_SWEPT_PER_WORK = 15, 1_000

_merged = lru_cache(maxsize=CACHE_SIZE)(merged)


@dataclass(frozen=True, repr=False)
class Solution:
    """`by_round[r]` is the best chance of a win if the fight may last only `r` rounds."""

    design: Encounter
    by_round: tuple[float, ...]

    @property
    def win_probability(self) -> float:
        return self.by_round[-1]

    def __repr__(self) -> str:
        return f"<Solution of {self.design.id}: best play wins {self.win_probability:.4%}>"


@supplies(Encounter.solve)
def solve(encounter: Encounter, effort: int = 1) -> Solution:
    require_valid(encounter)
    require_solvable(encounter)
    solver = _Solver(encounter, whole_number("effort", effort, 1, MAX_EFFORT))
    return Solution(encounter, solver.chances())


class _Opening(NamedTuple):
    """The start of a round, before the die and the draw."""

    hero: Numbers
    enemy: Numbers
    draw_pile: Pile
    discard_pile: Pile
    extra_draws: int  # from the enemy's last action
    step: int


class _Ending(NamedTuple):
    """How things stand once the enemy has acted."""

    hero: Numbers
    enemy: Numbers
    discarded: Pile
    draws: int


class _Drawing(NamedTuple):
    """A card that draws, about to do so."""

    turn: Turn
    discarded: Pile
    draws: int
    in_play: Pile  # that card, if it is to be discarded afterwards


class _Options(NamedTuple):
    """Where each run of plays can stop. `stops` are a hero, an enemy and the cards discarded."""

    stops: list[tuple[Numbers, Numbers, Pile]]
    drawings: list[_Drawing]


class _Solver:
    def __init__(self, encounter: Encounter, effort: int) -> None:
        from battleforge.cards.exact.value_graph import ValueGraph  # scipy is slow to load

        self._encounter, self._matchup, self._effort = encounter, Matchup(encounter), effort
        self._graph, self._work, self._round = ValueGraph(), 0, 0
        self._openings: dict[_Opening, int] = {}
        self._unexplored: list[_Opening] = []
        self._choices: dict[object, int] = {}
        self._options: dict[Turn, _Options | None] = {}
        self._endings: dict[tuple[Turn, int], list[_Ending]] = {}
        self._deals: dict[object, list[tuple[Pile, Pile, Pile, float]]] = {}
        matchup = self._matchup
        self._root = self._opening(
            _Opening(matchup.hero, matchup.enemy, matchup.deck, (), 0, matchup.step(1))
        )
        while self._unexplored and self._round < encounter.max_rounds:
            self._explore_round()

    def chances(self) -> tuple[float, ...]:
        graph, health, rounds = self._graph, self._matchup.hero.health, self._encounter.max_rounds
        self._refuse_beyond(graph.nodes * health // VALUES_HELD_PER_WORK)
        chances = [0.0]
        for chance in islice(graph.sweeps(self._root, health), rounds):
            chances.append(chance)
            self._spend(graph.edges * health // VALUES_SWEPT_PER_WORK)
        return (*chances, *chances[-1:] * (rounds + 1 - len(chances)))

    def _explore_round(self) -> None:
        openings, self._unexplored, work_before = self._unexplored, [], self._work
        self._round += 1
        for done, opening in enumerate(openings, 1):
            self._explore(opening)
            next_round = len(self._unexplored) * (self._round < self._encounter.max_rounds)
            self._look_ahead(work_before, done, len(openings) - done + next_round)

    def _look_ahead(self, work_before: int, done: int, waiting: int) -> None:
        """Refuse now what is bound to be refused later."""
        spent = self._work - work_before
        if done >= FAIR_SAMPLE or spent > self._effort * FAIR_SAMPLE_WORK:
            # Later positions share work with earlier ones, so count on only half as much.
            self._refuse_beyond(self._work + waiting * spent // done // 2)

    def _spend(self, work: int) -> None:
        self._work += work
        self._refuse_beyond(self._work)

    def _refuse_beyond(self, work: int) -> None:
        if work <= self._effort * WORK_PER_EFFORT:
            return
        ways = ["use fewer kinds of card", "lower the enemy's health"]
        if self._round > 1:
            ways.append("lower max_rounds")
        if self._effort < MAX_EFFORT:
            ways.append(f"allow more work with solve(effort={min(MAX_EFFORT, 10 * self._effort)})")
        raise TooLargeError(
            f"{self._encounter.title} has too many positions to solve exactly: they outgrow the "
            f"limit at round {self._round}. bf.simulate estimates the odds of any encounter. "
            f"For exact ones, {listed(ways, 'or')}."
        )

    def _connect(
        self, node: int, played: int, children: list[int], weights: list[float] | None = None
    ) -> int:
        self._spend(len(children))
        self._graph.connect(node, played, children, weights)
        return node

    def _opening(self, opening: _Opening) -> int:
        if (node := self._openings.get(opening)) is None:
            node = self._openings[opening] = self._graph.new_node()
            self._unexplored.append(opening)
        return node

    def _explore(self, opening: _Opening) -> None:
        matchup, children, weights = self._matchup, [], []
        hero, enemy, pile, discards, extra_draws, step = opening
        intents = Counter(matchup.intent(step, face) for face in FACES)
        deals, work_before = self._deal(pile, discards, matchup.hand_size + extra_draws), self._work
        for done, (hand, pile_left, discards_left, chance) in enumerate(deals):
            self._look_ahead(work_before, done, len(deals) - done)
            turn = Turn(hero, enemy, hand, matchup.energy, 0)
            for intent, faces in intents.items():
                children.append(self._choice(turn, pile_left, discards_left, intent, step))
                weights.append(chance * faces / len(FACES))
        self._connect(self._openings[opening], 0, children, weights)

    def _choice(self, turn: Turn, pile: Pile, discards: Pile, intent: int, step: int) -> int:
        if turn not in self._options:
            self._options[turn] = self._find_options(turn)
        if (options := self._options[turn]) is None:
            return self._graph.WON
        key = turn, pile, discards, intent, step
        if (node := self._choices.get(key)) is None:
            if (turn, intent) not in self._endings:
                self._endings[turn, intent] = self._find_endings(options, intent)
            ends = [self._end(each, pile, discards, step) for each in self._endings[turn, intent]]
            draws = [self._draw(each, pile, discards, intent, step) for each in options.drawings]
            children = ends + draws or [self._graph.LOST]
            node = self._choices[key] = self._connect(self._graph.new_node(), turn.played, children)
        return node

    def _draw(self, drawing: _Drawing, pile: Pile, discards: Pile, intent: int, step: int) -> int:
        before, discarded, count, in_play = drawing
        children, weights = [], []
        for cards, pile_left, discards_left, chance in self._deal(
            pile, _merged(discards, discarded), count
        ):
            turn = before._replace(hand=_merged(before.hand, cards))
            after = _merged(discards_left, in_play)
            children.append(self._choice(turn, pile_left, after, intent, step))
            weights.append(chance)
        return self._connect(self._graph.new_node(), before.played, children, weights)

    def _end(self, ending: _Ending, pile: Pile, discards: Pile, step: int) -> int:
        hero, enemy, discarded, draws = ending
        discards = _merged(discards, discarded)
        if not pile:  # the same position, and so only one node for both
            pile, discards = discards, ()
        full, next_step = self._matchup.hero.health, self._matchup.step(step + 2)
        opening = _Opening(hero._replace(health=full), enemy, pile, discards, draws, next_step)
        return self._graph.damage_node(self._opening(opening), full - hero.health)

    def _find_options(self, start: Turn) -> _Options | None:
        """None if the hand holds a win."""
        reached: list[tuple[Turn, Pile]] = [(start, ())]
        seen, stops, drawings = set(reached), [], []
        for turn, discarded in reached:
            self._spend(2 + len(turn.hand))
            stops.append((turn.hero, turn.enemy, _merged(discarded, turn.hand)))
            for card, after, draws in plays(self._matchup, turn):
                if after.enemy.health == 0:
                    return None
                in_play = (card,) if self._matchup.cards[card].is_discarded else ()
                if draws:
                    drawings.append(_Drawing(after, discarded, draws, in_play))
                elif (found := (after, _merged(discarded, in_play))) not in seen:
                    seen.add(found)
                    reached.append(found)
        return _Options(stops, [*dict.fromkeys(drawings)])

    def _find_endings(self, options: _Options, intent: int) -> list[_Ending]:
        """Those that the hero survives, without any that another is sure to beat."""
        kept: list[_Ending] = []
        for hero, enemy, discarded in reversed(options.stops):  # the longest tend to be the best
            self._spend(2 + len(kept))
            enemy, hero, draws = enemy_turn(self._matchup.actions[intent], hero, enemy)
            ending = _Ending(unblocked(hero), enemy, discarded, draws)
            if hero.health and not any(_dominates(each, ending) for each in kept):
                kept = [*(each for each in kept if not _dominates(ending, each)), ending]
        return kept

    def _deal(self, pile: Pile, discards: Pile, count: int) -> list[tuple[Pile, Pile, Pile, float]]:
        """Each set of cards that may be drawn, the two piles after it, and its chance."""
        key = pile, discards, count
        if key not in self._deals:
            certain: Pile = ()
            if count > len(pile):
                certain, pile, discards = pile, discards, ()
            count = min(count - len(certain), len(pile))
            deals = self._deals[key] = []
            self._spend(WORK_PER_HAND * _count_selections(pile, count))
            for cards, rest, ways in _selections(list(Counter(pile).items()), count):
                deals.append(
                    (merged(certain, cards), rest, discards, ways / comb(len(pile), count))
                )
        return self._deals[key]


def _dominates(one: _Ending, other: _Ending) -> bool:
    return one.discarded == other.discarded and is_no_worse(one[:2], other[:2])


def _count_selections(pile: Pile, count: int) -> int:
    ways = [1] + [0] * count  # by the number of cards taken
    for copies in Counter(pile).values():
        ways = [sum(ways[max(0, taken - copies) : taken + 1]) for taken in range(count + 1)]
    return ways[count]


def _selections(kinds: list[tuple[str, int]], count: int) -> Iterator[tuple[Pile, Pile, int]]:
    """Each way to take `count` cards: those taken, those left, and how many hands it stands for."""
    if not kinds:
        yield (), (), 1
        return
    (card, copies), *others = kinds
    fewest = max(0, count - sum(number for _, number in others))
    for taken in range(fewest, min(copies, count) + 1):
        for cards, rest, ways in _selections(others, count - taken):
            yield (
                (card,) * taken + cards,
                (card,) * (copies - taken) + rest,
                ways * comb(copies, taken),
            )
