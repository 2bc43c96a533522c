"""A report's findings: questions asked of the data, of which only the well-answered are told."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from battleforge.analysis.findings.scope import Agreement, Opinion, Scope
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.study_table import Figure
from battleforge.analysis.results.summary_text import bot_text, change_text, estimate_text
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.statistics.claims import Claim, Region, holm, region_of
from battleforge.analysis.statistics.intervals import RISK, Estimate
from battleforge.core.protocols import Design

MOST_FINDINGS = 7  # for one design
ANY: Region = (-math.inf, math.inf)
MUCH_SMALLER = 0.25  # a change or lead this much smaller tells another story, whichever way it goes
LEAST_ROOM = 0.05  # players whose share can move less than this cannot bear out a large change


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
    advice: str = ""  # what to try, if it is stronger players who show it
    asked_of: "Asked | None" = None  # by default, the bots of the study
    parts: int = 1  # designs that are pooled in one figure, and so share a band's matches

    @property
    def precedence(self) -> int:
        return 0 if self.asked_of is None else self.asked_of.precedence

    def claim(self, runner: StudyRunner) -> Claim:
        players = runner if self.asked_of is None else self.asked_of.runner
        samples = players.play(self.designs, self.n, "Weighing the findings", self.usage)

        def evidence(risk: float) -> Estimate:
            found = self.measure(samples, risk)
            is_news = self.asked_of is None or self.asked_of.is_news(found, risk)
            return found if is_news else Estimate()

        return Claim(evidence, self.regions)


class Asked(NamedTuple):
    """The players who answer a question."""

    band: str
    runner: StudyRunner
    is_news: Callable[[Estimate, float], bool] = lambda *_: True  # of their figure, at a risk
    precedence: int = 0  # above 0 for stronger players, whose answers compete only with each other


class Finding(NamedTuple):
    text: str
    figure: Estimate  # as the text gives it
    scope: Scope | None = None  # none if the design has no player
    tweak: str = ""  # the Python that makes the change which it names
    advice: str = ""


class Answer(NamedTuple):
    question: Question
    found: Estimate

    @property
    def region(self) -> Region:
        region = region_of(self.found, self.question.regions)
        assert region is not None
        return region

    @property
    def strength(self) -> tuple[int, int, float]:
        return self.question.precedence, self.question.rank, depth(self.found.value, self.region)

    def as_told(self, found: Estimate) -> Estimate:
        """From the side of the team that this answer names."""
        return found.opposite if self.question.is_sided and self.found.value < 0.5 else found

    def opinion(self, samples: Sequence[Sample]) -> Opinion:
        """What other players make of the question, from their matches of its designs."""
        other = self.question.measure(samples, RISK)
        metric, is_change = self.question.figure
        figure = (change_text if is_change else estimate_text)(str(metric), *self.as_told(other))
        verdict = agreement(self, other, self.question.possible(samples))
        return Opinion(verdict, figure, bot_text(samples[0].bots, samples[0].design))


def depth(value: float, region: Region) -> float:
    """How far inside a region a figure lies."""
    return min(value - region[0], region[1] - value)


def leader(teams: Sequence[str], share: Estimate) -> tuple[str, str]:
    """From the first team's share: the team that is ahead, and its own share as text."""
    is_first = share.value > 0.5
    return teams[not is_first], estimate_text("win_share", *(share if is_first else share.opposite))


def answers(asked: Sequence[Sequence[Question]], runner: StudyRunner) -> list[list[Answer]]:
    """For each design's questions, the headlines. They all share one Holm correction."""
    every = [(group, question) for group, questions in enumerate(asked) for question in questions]
    claims = [question.claim(runner) for _, question in every]
    topics: list[dict[tuple[str, bool], Answer]] = [{} for _ in asked]
    verdicts = holm(claims)
    held = {question.words for (_, question), holds in zip(every, verdicts, strict=True) if holds}
    for (group, question), claim, holds in zip(every, claims, verdicts, strict=True):
        if holds and not (question.unless and question.unless.words in held):
            answer = Answer(question, claim.evidence(RISK))
            key = question.topic, question.precedence > 0
            rival = topics[group].setdefault(key, answer)
            topics[group][key] = max(rival, answer, key=lambda each: each.strength)
    return [_without_repeats(each)[:MOST_FINDINGS] for each in topics]


def _without_repeats(told: Mapping[tuple[str, bool], Answer]) -> list[Answer]:
    """Where stronger players show more of the same thing, only their answer is told."""

    def is_outdone(topic: str, answer: Answer) -> bool:
        theirs = told.get((topic, True), answer)
        return theirs is not answer and depth(theirs.found.value, answer.region) > 0

    return [answer for (topic, _), answer in told.items() if not is_outdone(topic, answer)]


def agreement(answer: Answer, other: Estimate, possible: Region = ANY) -> Agreement:
    """A bot that already wins 90% cannot gain 30 points, so it is held to the 10 that it can."""
    least, most = answer.region
    expected = Estimate(*(min(max(end, possible[0]), possible[1]) for end in answer.found))
    is_apart = other.is_apart(expected)
    if region_of(other, [answer.region]):
        if abs(expected.value) < min(LEAST_ROOM, MUCH_SMALLER * abs(answer.found.value)):
            return "cannot tell"
        is_size = (0 if answer.question.figure.is_change else 0.5) in answer.region
        theirs, own = (depth(each.value, answer.region) for each in (other, expected))
        is_smaller = theirs < MUCH_SMALLER * own
        return "disagrees" if is_size and is_apart and is_smaller else "agrees"
    is_outside = other.high <= least or other.low >= most
    return "disagrees" if is_outside or is_apart else "cannot tell"
