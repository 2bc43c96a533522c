"""What a report asks of a scenario: who is favoured, and whether it pays to begin."""

from collections.abc import Iterator, Sequence

import pandas as pd

from battleforge.analysis.findings.findings import Question, leader
from battleforge.analysis.findings.questions import level_of
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.summary_text import estimate_text
from battleforge.analysis.statistics.claims import beyond
from battleforge.analysis.statistics.intervals import Estimate, estimate, score
from battleforge.analysis.studies.starters import DECISIVE_START, FIRST_MOVER, SETTLES

SLIGHT_LEAD = 0.05


def lead_question(sample: Sample) -> Question:
    teams = sample.design.team_ids

    def measure(samples: Sequence[Sample], risk: float) -> Estimate:
        return estimate(samples[0].matches["winner"].dropna() == teams[0], risk)

    def words(found: Estimate) -> str:
        (team, figure), is_slight = leader(teams, found), abs(found.value - 0.5) < SLIGHT_LEAD
        return (
            f"Team {team} is {'slightly ' * is_slight}favoured: it wins {figure} "
            "of the decided matches."
        )

    return Question(
        "lead", [sample.design], len(sample), measure, beyond(0.5), words, is_sided=True
    )


def skill_question(points: pd.Series, upper: str, lower: str) -> Question:
    """`points` are those of the upper bot against the lower."""

    def words(found: Estimate) -> str:
        verdict = "Skill is rewarded" if found.value > 0.5 else "More thought does not pay here"
        figure = estimate_text("win_share", *found)
        return f"{verdict}: the more careful bot, {upper}, scores {figure} against {lower}."

    return Question(
        "skill", [], len(points), lambda _, risk: score(points, risk), beyond(0.5), words
    )


def start_questions(sample: Sample) -> Iterator[Question]:
    def pays(found: Estimate) -> str:
        return (
            f"Going first is {'an advantage' if found.value > 0.5 else 'a handicap'}: the team "
            f"that begins wins {estimate_text(FIRST_MOVER, *found)} of the decided matches."
        )

    def decides(found: Estimate) -> str:
        return (
            f"Who {SETTLES}, so even totals would not be balance: the "
            f"team that begins wins {estimate_text(FIRST_MOVER, *found)} of the decided matches."
        )

    if sample.has_both_starters:
        asked = "start", [sample.design], len(sample), level_of(FIRST_MOVER)
        yield Question(*asked, beyond(0.5), pays)
        yield Question(*asked, DECISIVE_START, decides, rank=1)
