"""What each ability, spare weapon and unit is worth to its team."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

import pandas as pd

from battleforge.analysis.arguments import require
from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.findings.findings import Question
from battleforge.analysis.parameters.variants import Variant, variant
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.study_table import Figure, StudyTable, cells, estimate_in
from battleforge.analysis.results.summary_text import amount_text, change_text, estimate_text
from battleforge.analysis.running.executors import Workers
from battleforge.analysis.running.simulation import DEFAULT_MATCHES
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.statistics.claims import Region, above, below, caution_note, holm
from battleforge.analysis.statistics.intervals import RISK, Estimate, estimate
from battleforge.analysis.statistics.unequal_runs import reversed_change
from battleforge.analysis.studies.starters import starter_text
from battleforge.analysis.tactics.lineups import without_unit
from battleforge.core.protocols import Bots, require_valid
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules.units import deployment

RARELY = 0.05  # of matches
FOR_USES = 4  # times `n`: showing that a thing is rare takes many matches, but of one design only
LITTLE: tuple[Region, ...] = ((-0.05, 0.05),)
CONTESTED = 0.1, 0.9  # outside these win shares, even a useful thing may change few results
SHARE, UNCLEAR, HARDLY_USED = "win_share", "unclear", "hardly used"
FIGURES = {"worth": Figure(SHARE, is_change=True), "used": Figure(SHARE), "uses": Figure("uses")}


class Removal(NamedTuple):
    team: str
    kind: str
    name: str
    label: str
    users: list[tuple[str, str]]  # columns of a sample's usage, which has none for a weapon
    variant: Variant

    def uses(self, sample: Sample) -> pd.Series:
        assert sample.usage is not None
        own: list[Any] = [sample.usage.columns.get_loc(user) for user in self.users]
        return pd.Series(sample.usage.to_numpy().take(own, axis=1).sum(axis=1))

    def used(self, samples: Sequence[Sample], risk: float) -> Estimate:
        return estimate(self.uses(samples[0]) > 0, risk)

    def worth(self, samples: Sequence[Sample], risk: float) -> Estimate:
        having, lacking = samples
        return reversed_change(having.change_to(lacking, f"{SHARE}.{self.team}", risk))

    def possible_worth(self, samples: Sequence[Sample]) -> Region:
        having = samples[0].estimate(f"{SHARE}.{self.team}").value
        return having - 1, having


def worth(
    scenario: Scenario,
    n: int = DEFAULT_MATCHES,
    seed: int = 0,
    bots: Bots = DEFAULT_BOT,
    *,
    executor: Workers | None = None,
    progress: bool = True,
    allow_large: bool = False,
) -> StudyTable:
    """Deny a team each of its abilities and units in turn, and see what its win share loses.

    A row has that loss as `worth`, the share of matches in which the thing is `used`, and its
    `uses` in a match, each with a 95% interval. A unit's uses are its actions. The `verdict` is
    "hardly used", "makes little difference", "helps", "hurts" or "unclear". Under `[combat]`, each
    weapon is denied to the units that have another, and its uses are not counted.
    """
    require("worth", scenario, Scenario, 'bf.load("ford")')
    require_valid(scenario)
    return worth_table(scenario, StudyRunner(seed, bots, executor, progress, allow_large), n)


@lru_cache(maxsize=2)  # a report asks several times
def removals(scenario: Scenario) -> Sequence[Removal]:
    return tuple(_removals(scenario))


def _removals(scenario: Scenario) -> Iterator[Removal]:
    for team in scenario.teams:
        units = [unit for unit in deployment(scenario) if unit.team == team]
        for name in dict.fromkeys(name for unit in units for name in unit.abilities):
            users = [unit for unit in units if name in unit.abilities]
            changes = {
                f"units.{unit.id}.abilities": [each for each in unit.abilities if each != name]
                for unit in users
            }
            label, columns = scenario.catalog.ability_label(name), [(u.id, name) for u in users]
            yield Removal(team, "ability", name, label, columns, variant(scenario, changes))
        armed = [unit for unit in units if len(unit.weapons) > 1 and scenario.catalog.combat]
        for name in dict.fromkeys(name for unit in armed for name in unit.weapons):
            changes = {
                f"units.{unit.id}.weapons": [each for each in unit.weapons if each != name]
                for unit in armed
                if name in unit.weapons
            }
            holders = dict.fromkeys(unit.archetype for unit in armed if name in unit.weapons)
            label = f"{scenario.catalog.weapon_label(name)} ({', '.join(holders)})"
            yield Removal(team, "weapon", name, label, [], variant(scenario, changes))
        for unit in units:
            label, without = f"{unit.id} ({unit.archetype})", without_unit(scenario, team, unit.id)
            yield Removal(team, "unit", unit.id, label, [(unit.id, "")], without)


def worth_table(scenario: Scenario, runner: StudyRunner, n: int) -> StudyTable:
    every = removals(scenario)
    runner.require_sensible("This study of worth", scenario, len(every) + 1 + FOR_USES, n)
    (counted,) = runner.play([scenario], FOR_USES * n, "Counting uses", usage=True)
    (base,) = runner.play([scenario], n, "Simulating")
    playable = [each.variant.design for each in every if each.variant.design is not None]
    samples = dict(zip(playable, runner.play(playable, n, "Denying each in turn"), strict=True))
    asked = [(at, *pair) for at, each in enumerate(every) for pair in _tests(each, base, n).items()]
    held = holm([question.claim(runner) for *_, question in asked])
    verdicts: dict[int, str] = {}
    for (at, verdict, _), holds in zip(asked, held, strict=True):
        if holds:
            verdicts.setdefault(at, verdict)
    rows: list[dict[str, Any]] = []
    for at, each in enumerate(every):
        without = samples.get(each.variant.design)
        rows.append(
            {"team": each.team, "kind": each.kind, "name": each.name, "label": each.label}
            | cells("worth", Estimate() if without is None else each.worth([base, without], RISK))
            | cells("used", each.used([counted], RISK) if each.users else Estimate())
            | cells("uses", estimate(each.uses(counted)) if each.users else Estimate())
            | {
                "verdict": verdicts.get(at, "" if without is None else UNCLEAR),
                "problem": each.variant.problem,
            }
        )
    method = runner.method(min([base, *samples.values()], key=len), "for each")
    caption = f"{scenario.title}: what a team's win share loses without each of these. {method}"
    doubted = (estimate_in(row, "worth") for row in rows if row["verdict"] == UNCLEAR)
    notes = [starter_text(base), *_ceiling_notes(base), caution_note(UNCLEAR, doubted)]
    index = ["team", "kind", "name"]
    return StudyTable.of(
        rows, caption, FIGURES, index, notes, method=method, teams=scenario.team_ids
    )


def worth_questions(scenario: Scenario, runner: StudyRunner, n: int) -> list[Question]:
    """About abilities. That a unit helps its team is no news."""
    (base,) = runner.play([scenario], n, "Simulating")
    abilities = [each for each in removals(scenario) if each.kind == "ability"]
    asked = [question for each in abilities for question in _tests(each, base, n).values()]
    return sorted(asked, key=lambda question: question.topic == "best ability")


def _tests(removal: Removal, base: Sample, n: int) -> dict[str, Question]:
    """By the verdict that each would give. The first to hold is the one given."""
    team, label = removal.team, removal.label

    def rarely(found: Estimate) -> str:
        return f"Team {team} hardly uses {label}: in {estimate_text(SHARE, *found)} of matches."

    def little(found: Estimate) -> str:
        figure = change_text(SHARE, *found)
        return f"{label} makes little difference to team {team}: it is worth {figure}."

    def hurts(found: Estimate) -> str:
        return f"Team {team} does better without {label}: it is worth {change_text(SHARE, *found)}."

    def helps(found: Estimate) -> str:
        return (
            f"The ability that counts for most is {label}: it adds {amount_text(SHARE, *found)} "
            f"to the win share of {team}."
        )

    idle, alone = f"idle {removal.name}", [base.design]
    tests = {}
    if removal.users:
        tests[HARDLY_USED] = Question(
            idle, alone, FOR_USES * n, removal.used, below(RARELY), rarely, usage=True, rank=1
        )
    if removal.variant.design is None:
        return tests
    pair = [base.design, removal.variant.design]
    figure, possible = FIGURES["worth"], removal.possible_worth
    ask = partial(
        Question, designs=pair, n=n, measure=removal.worth, figure=figure, possible=possible
    )
    if _is_contested(base, team):
        tests["makes little difference"] = ask(topic=idle, regions=LITTLE, words=little)
    # An ability that is never used can still move a result, since the other bot allows for it.
    if_used = partial(ask, unless=tests.get(HARDLY_USED))
    tests["helps"] = if_used(topic="best ability", regions=above(0), words=helps)
    tests["hurts"] = if_used(topic=f"harmful {removal.name}", regions=below(0), words=hurts)
    if removal.kind == "unit" and base.design._programs.by_path:
        tests[HARDLY_USED] = tests.pop(HARDLY_USED)  # last: it may strike back, or lend a bonus
    return tests


def _is_contested(base: Sample, team: str) -> bool:
    return CONTESTED[0] < base.estimate(f"{SHARE}.{team}").value < CONTESTED[1]


def _ceiling_notes(base: Sample) -> list[str]:
    if all(_is_contested(base, team) for team in base.design.team_ids):
        return []
    return [
        "Where a team nearly always wins, or never does, even a strong thing shows little worth."
    ]
