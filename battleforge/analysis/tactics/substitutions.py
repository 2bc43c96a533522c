"""A report's matchups: two teams that are alike but for the archetype in one place.

Every team against every other would take far too long, once there are more than a few archetypes.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import combinations, cycle, islice, permutations

import pandas as pd

from battleforge.analysis.findings.findings import Question
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.study_table import Figure, StudyTable, cells
from battleforge.analysis.results.summary_text import estimate_text
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.statistics.claims import above, below
from battleforge.analysis.statistics.intervals import RISK, Estimate, pooled_score
from battleforge.analysis.tactics.exact.damage import stats_in_use
from battleforge.analysis.tactics.lineups import (
    PARTS,
    Army,
    army_of,
    default_army,
    lined_up,
    units_in_formulas,
)
from battleforge.core.text.words import listed
from battleforge.tactics.model.entries import STATS
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.text.names import called

MOST_ARCHETYPES = 10
MOST_PLACES = 4  # in a larger team, one unit would make too little difference to see
USUAL_DESIGNS = 48  # as long as each pair can have two
LOPSIDED = 0.6  # the score from which a choice is no longer a matter of taste
OVERPOWERED, OUTCLASSED, SCORE = "overpowered", "outclassed", "win_share"

Pair = tuple[str, str]


@dataclass(frozen=True)
class Substitutions:
    """Units that a goal names keep their side and their numbers, and are not compared."""

    scenario: Scenario

    @cached_property
    def _armies(self) -> list[Army]:
        return [army_of(self.scenario, team) for team in self.scenario.teams]

    @cached_property
    def fielded(self) -> list[str]:
        """The commonest archetypes first."""
        free = (unit["archetype"] for army in self._armies for unit in army if not unit[PARTS])
        return [name for name, _ in Counter(free).most_common()]

    @property
    def names(self) -> list[str]:
        chosen = self.fielded[:MOST_ARCHETYPES]
        return [name for name in self.scenario.catalog.archetypes if name in chosen]

    @property
    def kept(self) -> list[str]:
        named = {unit for _, goal in self.scenario.goals() for unit in goal.unit_ids}
        return [name for unit, name in called(self.scenario).items() if unit in named]

    @property
    def places(self) -> int:
        return min(MOST_PLACES, *(sum(not unit[PARTS] for unit in army) for army in self._armies))

    @property
    def pairs(self) -> list[Pair]:
        """None where the sides are not meant to be equal, or the rules tell units by their ids."""
        if self.scenario.fixed_teams or not self.places or units_in_formulas(self.scenario):
            return []
        return [*combinations(self.names, 2)]

    @cached_property
    def designs(self) -> Mapping[Pair, list[Scenario]]:
        """In turn, with the first of the pair on the first side and on the second."""
        found = {}
        for number, pair in enumerate(self.pairs):
            both = (
                [self._design(friends, order) for order in permutations(pair)]
                for friends in self._friends(number)
            )
            if playable := [each for two in both if None not in two for each in two if each]:
                found[pair] = playable
        return found

    def _friends(self, pair: int) -> list[tuple[str, ...]]:
        """A few choices for the other places, so that each archetype is there as often as any."""
        names, others = self.names, self.places - 1
        count = min(len(names), max(1, USUAL_DESIGNS // (2 * len(self.pairs))))
        starts = (pair + at * len(names) // count for at in range(count))
        teams = (tuple(islice(cycle(names), start, start + others)) for start in starts)
        return [*{tuple(sorted(team)): team for team in teams}.values()]

    def _design(self, friends: Sequence[str], rivals: Sequence[str]) -> Scenario | None:
        armies = [
            [*(unit for unit in army if unit[PARTS]), *default_army(self.scenario, [*friends, own])]
            for army, own in zip(self._armies, rivals, strict=True)
        ]
        # The two must start on the same tiles, or the better place would pass for strength.
        design: Scenario | None = lined_up(self.scenario, armies, by_likeness=False).design
        return design

    def against(self, name: str) -> dict[str, list[Scenario]]:
        """By rival, beginning with a design that has this archetype on the first side."""
        return {
            other if name == one else one: designs if name == one else designs[::-1]
            for (one, other), designs in self.designs.items()
            if name in (one, other)
        }


# Remembered, since a report makes the designs ahead of the study.
substitutions_of = lru_cache(maxsize=2)(Substitutions)


def _score(samples: Sequence[Sample], risk: float) -> Estimate:
    sides = zip(samples, cycle(samples[0].design.team_ids))
    return pooled_score([sample.points(team) for sample, team in sides], risk)


def _each(study: Substitutions, n: int) -> int:
    """Of a pair's `n` matches, for each of its designs. Even, for the two starters."""
    return 2 * max(1, round(n / max(map(len, study.designs.values())) / 2))


def substitution_table(study: Substitutions, runner: StudyRunner, n: int) -> StudyTable:
    """The score of the team with each `archetype`, `against` the one with another."""
    each = _each(study, n)
    runner.play([one for own in study.designs.values() for one in own], each, "Trying matchups")
    rows = []
    for name in study.names:
        for rival, designs in study.against(name).items():
            samples = runner.play(designs, each, "")
            figures = cells("value", _score(samples, RISK)) | {"matches": sum(map(len, samples))}
            rows.append({"archetype": name, "against": rival} | figures)
    method = f"{each * max(map(len, study.designs.values())):,} matches for each pair, "
    if len({row["matches"] for row in rows}) > 1:
        method = f"Up to {method}"
    method += runner.seed_and_bots(study.scenario)
    caption = f"{study.scenario.title}: teams that differ in one place. {method}"
    index = ["archetype", "against"]
    return StudyTable.of(rows, caption, {"value": Figure(SCORE)}, index, method=method)


def substitution_questions(study: Substitutions, n: int) -> Iterator[Question]:
    """Whether an archetype beats all the others, or loses to all."""
    for name in study.names:
        if len(rivals := study.against(name)) == len(study.names) - 1:
            yield from _questions(study, name, [*rivals.values()], _each(study, n))


def _questions(
    study: Substitutions, name: str, groups: Sequence[Sequence[Scenario]], n: int
) -> Iterator[Question]:
    def scores(samples: Sequence[Sample], risk: float) -> list[Estimate]:
        rest = iter(samples)
        return [_score([*islice(rest, len(group))], risk) for group in groups]

    def least(samples: Sequence[Sample], risk: float) -> Estimate:
        return _least(scores(samples, risk))

    def most(samples: Sequence[Sample], risk: float) -> Estimate:
        return _least([each.opposite for each in scores(samples, risk)]).opposite

    def strong(found: Estimate) -> str:
        return (
            f"The {name} archetype is overpowered: a team that takes one in place of any other "
            f"scores {estimate_text(SCORE, *found)} or more. Unless it is meant to be rare or to "
            f"cost more, {_advice(study, name, way=1)}."
        )

    def weak(found: Estimate) -> str:
        return (
            f"The {name} archetype is outclassed: a team that takes one in place of any other "
            f"scores {estimate_text(SCORE, *found)} or less. Unless it is meant to be cheap, "
            f"{_advice(study, name, way=-1)}."
        )

    designs, parts = [each for group in groups for each in group], max(map(len, groups))
    yield Question(OVERPOWERED, designs, n, least, above(LOPSIDED), strong, parts=parts)
    if len(groups) > 1:  # of two, that is the same news
        yield Question(OUTCLASSED, designs, n, most, below(1 - LOPSIDED), weak, parts=parts)


def _least(scores: Sequence[Estimate]) -> Estimate:
    """The claim is about every rival, so one that leaves it in doubt comes before the lowest."""
    return min(scores, key=lambda each: (each.low > LOPSIDED, each.value))


def _advice(study: Substitutions, name: str, way: int) -> str:
    """It names the stats in which the archetype is past all the others."""
    catalog = study.scenario.catalog
    entries = {each: catalog.unit_entry(each) for each in study.names}
    own = entries.pop(name)
    stats = [
        f"{stat} ({own[stat]})"
        for stat in stats_in_use(catalog)
        if stat in STATS and all(way * own[stat] > way * each[stat] for each in entries.values())
    ]
    if not stats:
        return f"try {'weakening' if way > 0 else 'improving'} its stats or what it carries"
    verb, extreme = ("lowering", "highest") if way > 0 else ("raising", "lowest")
    return f"try {verb} its {listed(stats, 'or')}, the {extreme} of any"


def strongest_text(table: pd.DataFrame) -> str:
    """For when no finding names an overpowered archetype."""
    rows = pd.DataFrame(table).reset_index()
    worst = rows.loc[rows.groupby("archetype", sort=False)["value"].idxmin()]
    best = worst.sort_values("value", ascending=False, kind="stable").to_dict("records")[0]
    figure = estimate_text(SCORE, best["value"], best["low"], best["high"])
    closest = f"against its closest rival, {best['against']}, it scores {figure}"
    if best["value"] > LOPSIDED:
        return f"The {best['archetype']} archetype may be overpowered: {closest}. See “Matchups”."
    return f"No archetype clearly beats all the others. The best is {best['archetype']}: {closest}."
