"""What a report asks of a scenario: who is favoured, who falls, and whether it pays to begin."""

from collections.abc import Iterator, Sequence

from battleforge.analysis.findings.findings import Question, leader
from battleforge.analysis.findings.questions import level_of, undecided_question
from battleforge.analysis.results.match_rows import FIRST_MOVER
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.study_table import Figure
from battleforge.analysis.results.summary_text import change_text, estimate_text
from battleforge.analysis.statistics.claims import SLIGHT_LEAD, above, below, beyond
from battleforge.analysis.statistics.intervals import Estimate, difference, estimate
from battleforge.analysis.studies.starters import DECISIVE_START, SETTLES
from battleforge.core.model.targets import SURVIVAL
from battleforge.core.protocols import level_player
from battleforge.tactics.text.names import called

NOTABLY_COSTLY = 0.05  # of wins
START_ADVICE = "Try another distance between the teams, or let them move one unit at a time."


def own_questions(sample: Sample) -> Iterator[Question]:
    """Those that need no other design."""
    if not level_player(sample.design):
        yield lead_question(sample)
    yield from (*fall_questions(sample), *start_questions(sample), undecided_question(sample))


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

    advice = "Weaken what that team's play relies on, or give the other team an answer to it."
    asked = "lead", [sample.design], len(sample), measure, beyond(0.5), words
    return Question(*asked, is_sided=True, advice=advice)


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

    if sample.has_both_starters and (player := level_player(sample.design)):
        yield _head_start_question(sample, player)
    elif sample.has_both_starters:
        asked = "start", [sample.design], len(sample), level_of(FIRST_MOVER)
        yield Question(*asked, beyond(0.5), pays, advice=START_ADVICE)
        yield Question(*asked, DECISIVE_START, decides, rank=1, advice=START_ADVICE)


def _head_start_question(sample: Sample, player: str) -> Question:
    wins = f"win_share.{player}"

    def measure(samples: Sequence[Sample], risk: float) -> Estimate:
        won, began = samples[0].outcome(wins), samples[0].matches["first"] == player
        return difference(estimate(won[began], risk), estimate(won[~began], risk))

    def words(found: Estimate) -> str:
        return (
            f"It is {'easier' if found.value > 0 else 'harder'} when the player begins: the win "
            f"share of {player} differs by {change_text(wins, *found)}."
        )

    figure = Figure(wins, is_change=True)
    return Question("start", [sample.design], len(sample), measure, beyond(0), words, figure)


def fall_questions(sample: Sample) -> Iterator[Question]:
    """Whether wins hide the fall of a unit that should live, and whom a player usually loses."""
    player, names = level_player(sample.design), called(sample.design)
    for team, unit in sample.design.placements():
        if sample.design.targets.get(f"{SURVIVAL}.{unit.id}", (0,))[0] > 0:
            yield _costly_win_question(sample, team, unit.id, names[unit.id])
        if team == player:
            yield _frailty_question(sample, unit.id, names[unit.id])


def _costly_win_question(sample: Sample, team: str, unit: str, name: str) -> Question:
    def measure(samples: Sequence[Sample], risk: float) -> Estimate:
        lived, won = map(samples[0].outcome, (f"{SURVIVAL}.{unit}", f"win_share.{team}"))
        return estimate(~lived[won], risk)

    def words(found: Estimate) -> str:
        return (
            f"Team {team} can win without {name}: that unit falls in "
            f"{estimate_text(SURVIVAL, *found)} of its wins. If that should be a loss, give the "
            "enemy the goal of defeating it."
        )

    regions = above(NOTABLY_COSTLY)
    return Question(f"cost {unit}", [sample.design], len(sample), measure, regions, words)


def _frailty_question(sample: Sample, unit: str, name: str) -> Question:
    def words(found: Estimate) -> str:
        return (
            f"{name} usually falls: it survives {estimate_text(SURVIVAL, *found)} of the matches."
        )

    measure = level_of(f"{SURVIVAL}.{unit}")
    return Question("falls", [sample.design], len(sample), measure, below(0.5), words)
