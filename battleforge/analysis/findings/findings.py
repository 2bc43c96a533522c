"""A report's findings: questions asked of the data, of which only the well-answered are told."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal, NamedTuple

from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.study_table import Figure
from battleforge.analysis.results.summary_text import bot_text, change_text, estimate_text
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.statistics.claims import Claim, Region, holm, region_of
from battleforge.analysis.statistics.intervals import RISK, Estimate
from battleforge.core.protocols import Design, has_player

Agreement = Literal["agrees", "disagrees", "cannot tell", ""]

MOST_FINDINGS = 7  # for one design
ANY: Region = (-math.inf, math.inf)
MUCH_SMALLER = 0.25  # a change this much smaller tells another story, though it goes the same way


class Question(NamedTuple):
    """Whether a figure lies in one of some regions. Any bot can be asked it."""

    topic: str  # of those that share one, only the strongest is told
    designs: Sequence[Design]
    n: int
    measure: Callable[[Sequence[Sample], float], Estimate]  # at a risk
    regions: Sequence[Region]
    words: Callable[[Estimate], str]  # a headline, a colon, and the figure
    figure: Figure = Figure("win_share")
    usage: bool = False  # whether `measure` reads it
    is_sided: bool = False  # whether it is a share that `words` give from the leader's side
    rank: int = 0  # within its topic, before the size of the figure
    possible: Callable[[Sequence[Sample]], Region] = lambda _: ANY  # what a bot could show
    unless: "Question | None" = None  # if that one holds, this is not told

    def claim(self, runner: StudyRunner) -> Claim:
        samples = runner.play(self.designs, self.n, "Weighing the findings", self.usage)
        return Claim(partial(self.measure, samples), self.regions)


class Finding(NamedTuple):
    text: str
    figure: Estimate  # as the text gives it
    second_bot: Agreement = ""
    remark: str = ""  # what the second bot found
    tweak: str = ""  # the Python that makes the change which it names


class Answer(NamedTuple):
    question: Question
    found: Estimate

    @property
    def region(self) -> Region:
        region = region_of(self.found, self.question.regions)
        assert region is not None
        return region

    @property
    def strength(self) -> tuple[int, float]:
        """How deep inside its region the figure lies."""
        (least, most), value = self.region, self.found.value
        return self.question.rank, min(value - least, most - value)


def leader(teams: Sequence[str], share: Estimate) -> tuple[str, str]:
    """From the first team's share: the team that is ahead, and its own share as text."""
    is_first = share.value > 0.5
    return teams[not is_first], estimate_text("win_share", *(share if is_first else share.opposite))


def answers(asked: Sequence[Sequence[Question]], runner: StudyRunner) -> list[list[Answer]]:
    """For each design's questions, the headlines. They all share one Holm correction."""
    every = [(group, question) for group, questions in enumerate(asked) for question in questions]
    claims = [question.claim(runner) for _, question in every]
    topics: list[dict[str, Answer]] = [{} for _ in asked]
    verdicts = holm(claims)
    held = {id(question) for (_, question), holds in zip(every, verdicts, strict=True) if holds}
    for (group, question), claim, holds in zip(every, claims, verdicts, strict=True):
        if holds and id(question.unless) not in held:
            answer = Answer(question, claim.evidence(RISK))
            rival = topics[group].setdefault(question.topic, answer)
            topics[group][question.topic] = max(rival, answer, key=lambda each: each.strength)
    return [list(each.values())[:MOST_FINDINGS] for each in topics]


def checked(answer: Answer, second: StudyRunner, n: int) -> Finding:
    """With what a second bot makes of the same question, in `n` matches."""
    question, found = answer
    text = question.words(found)
    if not (question.designs and has_player(question.designs[0])):  # none, if it is about the bots
        return Finding(text, found)
    samples = second.play(question.designs, n, "Asking a second bot", question.usage)
    other = question.measure(samples, RISK)
    metric, is_change = question.figure
    is_turned = question.is_sided and found.value < 0.5
    figure = (change_text if is_change else estimate_text)(
        str(metric), *(other.opposite if is_turned else other)
    )
    remark = f"{bot_text(samples[0].bots, samples[0].design)}: {figure}"
    verdict = agreement(answer, other, question.possible(samples))
    return Finding(text, found.opposite if is_turned else found, verdict, remark)


def agreement(answer: Answer, other: Estimate, possible: Region = ANY) -> Agreement:
    """A bot that already wins 90% cannot gain 30 points, so it is held to the 10 that it can."""
    least, most = answer.region
    expected = Estimate(*(min(max(end, possible[0]), possible[1]) for end in answer.found))
    is_apart = other.is_apart(expected)
    if region_of(other, [answer.region]):
        is_size = answer.question.figure.is_change and 0 in answer.region
        is_smaller = abs(other.value) < MUCH_SMALLER * abs(expected.value)
        return "disagrees" if is_size and is_apart and is_smaller else "agrees"
    is_outside = other.high <= least or other.low >= most
    return "disagrees" if is_outside or is_apart else "cannot tell"
