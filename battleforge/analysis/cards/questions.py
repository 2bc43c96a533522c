"""What a report asks of a run."""

from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd

from battleforge.analysis.cards import worth
from battleforge.analysis.cards.gifts import CARD, WINS, gain_text, offered
from battleforge.analysis.findings.findings import ANY, Question
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.study_table import Figure
from battleforge.analysis.results.summary_text import estimate_text
from battleforge.analysis.statistics.claims import Region, above, below
from battleforge.analysis.statistics.intervals import Estimate, estimate
from battleforge.cards.model.encounter import HERO
from battleforge.cards.model.run import CardRun
from battleforge.cards.text.runs import group_text
from battleforge.core.text.words import capitalised, listed

MOST_GROUPS_NAMED = 2


def floor_questions(sample: Sample) -> Iterator[Question]:
    run: CardRun = sample.design
    fights = [(number, floor.fight) for number, floor in enumerate(run.floors, 1) if floor.fight]
    for number, pool in fights if len(fights) > 1 else ():
        groups = dict.fromkeys(group_text(group, run.encounter) for group in run.pools[pool])
        foes = listed(groups, "or") if len(groups) <= MOST_GROUPS_NAMED else f"the pool {pool}"
        is_early = number != fights[-1][0]

        def words(
            found: Estimate, at: int = number, foes: str = foes, early: bool = is_early
        ) -> str:
            place = f"floor {at}, against {foes}" + ", before the last fight" * early
            return f"Most lost runs end on {place}: {estimate_text(WINS, *found)} of them."

        advice = "To spread the danger, weaken that fight and strengthen the others."
        asked = "floor", [run], len(sample), partial(_ends_on, number), above(0.5), words
        yield Question(*asked, advice=advice)


def _ends_on(floor: int, samples: Sequence[Sample], risk: float) -> Estimate:
    matches = samples[0].matches
    return estimate(matches["floor"][matches["winner"] != HERO] == floor, risk)


def worth_questions(picks: Sequence[worth.Pick], n: int, table: pd.DataFrame) -> Iterator[Question]:
    """Of the strong picks and of the bad ones, only the one that measures furthest out is told."""
    metric, verdicts = table.attrs["metric"], table["verdict"]

    def measure(samples: Sequence[Sample], risk: float) -> Estimate:
        return worth.gain(metric, offered(samples), risk)

    def possible(samples: Sequence[Sample]) -> Region:
        before = offered(samples)[0].estimate(metric).value
        return (-before, 1 - before) if metric == WINS else ANY

    def ask(pick: worth.Pick, topic: str, headline: str, regions: Sequence[Region]) -> Question:
        def words(found: Estimate) -> str:
            verb = "gains" if found.value > 0 else "loses"
            return f"{headline}: a run that takes it {verb} {gain_text(metric, found)}."

        figure = Figure(metric, is_change=True)
        return Question(topic, pick.designs, n, measure, regions, words, figure, possible=possible)

    for pick in (pick for pick in picks if pick.floors):
        name = pick.prize.label
        if pick.prize.kind == CARD:
            is_best = verdicts[CARD, pick.prize.name] == worth.BEST
            standing = "is stronger than every other card" if is_best else "is a strong pick"
            yield ask(pick, "best card", f"{capitalised(name)} {standing}", above(0))
        yield ask(pick, "worst pick", f"{capitalised(name)} is better skipped", below(0))
