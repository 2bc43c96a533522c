"""A style in plain words, from what it is seen to do that `greedy` does not."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from battleforge.analysis.results.endings import ways_to_win
from battleforge.analysis.training.arena import Array, Played
from battleforge.analysis.training.habits import AS_GREEDY, habit_difference
from battleforge.core.text.words import listed
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules.units import deployment
from battleforge.tactics.simulator.encoding.codes import REASONS
from battleforge.tactics.simulator.playout import Batch
from battleforge.tactics.text.names import in_words, unit_names

SELDOM = 0.1  # a share of its matches
MOST_PHRASES, MOST_UNITS = 3, 2


class _Habit(NamedTuple):
    side: int
    more: str  # a phrase, with {} for its units
    less: str
    units: tuple[str, ...] = ()


class Habits:
    def __init__(self, scenario: Scenario, features: Sequence[str], slots: Sequence[str]) -> None:
        self._scenario, self._features = scenario, {name: at for at, name in enumerate(features)}
        self._units = deployment(scenario)
        self._sides = np.array([scenario.team_ids.index(unit.team) for unit in self._units])
        owners = np.repeat(self._sides, [len(unit.abilities) for unit in self._units])
        self._abilities = [*zip(owners.tolist(), slots, strict=True)]
        self._habits = [*self._listed()]

    def _listed(self) -> Iterator[_Habit]:
        """In the order of the columns, after the one for how the match ended."""
        goal = "the objective" if self._scenario.victory.objective else "the goal"
        for more, less, is_own in (
            (f"rushes {goal} with {{}}", f"keeps {{}} away from {goal}", True),
            ("leads with {}", "holds {} back", True),
            ("goes for {} first", "", False),
        ):
            for unit, side in zip(self._units, self._sides, strict=True):
                yield _Habit(side if is_own else 1 - side, more, less, (unit.id,))
        yield from (_Habit(side, "spreads out", "keeps together") for side in range(2))
        yield from (_Habit(side, "takes its time", "forces the pace") for side in range(2))
        for side, name in dict.fromkeys(self._abilities):
            label = self._scenario.catalog.abilities[name].label or in_words(name)
            label = label.replace("{", "{{").replace("}", "}}")
            yield _Habit(side, f"leans on {label}", f"uses {label} less")

    def of(self, batch: Batch) -> Array:
        """`[match, habit]`, with NaN where a match does not show it."""
        rounds, fell_in = batch.status["round"], batch.units["fell_in"]
        # A team's choices show in the positions that it leaves to the other.
        left = [batch.positions[:, 1 - side] for side in range(2)]

        def mean(side: int, name: str, if_present: str) -> Array:
            amounts, counts = (left[side][..., self._features[each]] for each in (name, if_present))
            total = counts.sum(axis=1)
            return np.asarray(amounts.sum(axis=1) / np.where(total > 0, total, np.nan))

        columns = [batch.status["reason"]]
        for feature in ("nearness", "exposure"):
            columns += [
                mean(side, f"units.{unit.id}.{feature}", f"units.{unit.id}.alive")
                for unit, side in zip(self._units, self._sides, strict=True)
            ]
        falls = np.where(fell_in > 0, fell_in, np.inf)
        for fall, side in zip(falls.T, self._sides, strict=True):
            first = falls[:, self._sides == side].min(axis=1)
            columns.append(np.where(first < np.inf, fall == first, np.nan))
        columns += [mean(side, f"teams.{side}.spread", f"teams.{side}.share") for side in range(2)]
        columns += [np.log(rounds.clip(1))] * 2
        uses = batch.uses[:, len(self._units) :]
        for ability in dict.fromkeys(self._abilities):
            slots = [each == ability for each in self._abilities]
            columns.append(uses[:, slots].sum(axis=1) / rounds.clip(1))
        return np.column_stack(columns)

    def words(self, side: int, played: Played, usual: Played) -> str:
        phrases: dict[str, tuple[str, ...]] = {}
        for _, phrase, units in sorted(self._differences(side, played, usual), reverse=True):
            phrases[phrase] = (*phrases.get(phrase, ()), *units)
        told = [each.format(self._named(units)) for each, units in phrases.items()][:MOST_PHRASES]
        play = listed(told) or AS_GREEDY
        reasons = played.habits[played.winner == side, 0].astype(int)
        if len(reasons) <= SELDOM * len(played.winner):
            return f"seldom wins: {play}"
        ending = self._scenario.team_ids[side], REASONS[np.bincount(reasons).argmax()]
        return f"wins by {ways_to_win(self._scenario)[ending]}: {play}"

    def _differences(
        self, side: int, played: Played, usual: Played
    ) -> Iterator[tuple[float, str, tuple[str, ...]]]:
        columns = zip(self._habits, played.habits.T[1:], usual.habits.T[1:], strict=True)
        for habit, own, other in columns:
            size = habit_difference(own, other) if habit.side == side else 0
            if size and (phrase := habit.more if size > 0 else habit.less):
                yield abs(size), phrase, habit.units

    def _named(self, ids: Sequence[str]) -> str:
        """Such as "both scouts and the defender"."""
        names, chosen = unit_names(self._scenario), [u for u in self._units if u.id in ids]
        team = [unit for unit in self._units if chosen and unit.team == chosen[0].team]
        if len(chosen) == len(team) > 2:
            return "everyone"
        parts = []
        for unit in sorted(chosen, key=lambda each: ids.index(each.id)):
            _, word, number = names[unit.id]
            alike = [each.id for each in team if names[each.id].word == word]
            word = word.lower()
            if len(alike) > 1 and {*alike} <= {*ids}:
                parts.append(
                    f"{'both' if len(alike) == 2 else 'all its'} {word.removesuffix('s')}s"
                )
            else:
                parts.append(f"{word} {number}" if number else f"the {word}")
        return listed([*dict.fromkeys(parts)][:MOST_UNITS])
