"""One design's part in a report: its matches, what more it can afford, and its game's pages."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, singledispatch
from operator import attrgetter
from typing import Any

from battleforge.analysis.arguments import not_a_design
from battleforge.analysis.findings.findings import Question
from battleforge.analysis.parameters.parameters import Parameter, parameters_of
from battleforge.analysis.results.results import Results
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.studies.second_bot import matches_within, second_runner
from battleforge.analysis.studies.sensitivity import SingleStep, single_steps
from battleforge.core.drawing.shapes import Picture
from battleforge.core.protocols import Design
from battleforge.reports.page.blocks import Section
from battleforge.reports.page.page_runner import PageRunner

DEFAULT_MATCHES = 10_000
FEWEST_FOR_A_STUDY = 50  # matches for each variant; with fewer, the study is left out
SECOND_BOT_SECONDS = 4  # for each variant
STEPS_SECONDS, STEPS_SHARE = 20, 1 / 25
REPLAYED = 20  # matches, to see what is in use
OWN_SHARES = 3  # times a variant's matches for the design as it is, since much rests on those


@dataclass(frozen=True)
class ReportContext:
    """Every budget is in seconds on one core for the default `n`, and grows and shrinks with it."""

    results: Results
    sample: Sample
    runner: PageRunner
    all_designs: Sequence[Design]  # all the designs of the report

    def matches_for(self, variants: int, seconds: float, share: float) -> int:
        """For each variant of a study: at most a share of `n`, and 0 if that would be too few."""
        affordable = self.runner.affordable(self.sample, seconds * self._scale) / max(1, variants)
        n = 10 * int(min(share * len(self.sample), affordable) / 10)
        return n if n >= FEWEST_FOR_A_STUDY else 0

    @cached_property
    def parameters(self) -> list[Parameter]:
        matches = map(self.results.replay, range(min(len(self.sample), REPLAYED)))
        return parameters_of(self.sample.design).in_use(matches)

    @cached_property
    def single_steps(self) -> list[SingleStep]:
        return single_steps(self.sample.design, self.parameters)

    @property
    def step_matches(self) -> int:
        playable = sum(each.variant.design is not None for each in self.single_steps)
        return self.matches_for(playable, STEPS_SECONDS, STEPS_SHARE)

    @cached_property
    def second(self) -> StudyRunner:
        return second_runner(self.runner, self.sample)

    @cached_property
    def second_matches(self) -> int:
        """For a variant."""
        return self.matches_of(self.second, shares=1)

    def second_sample(self) -> Sample:
        """Of the design itself. Ask for it before any variant, so that it is the longer run."""
        n = self.matches_of(self.second, OWN_SHARES)
        return self.second.play([self.sample.design], n, "Asking a second bot")[0]

    def matches_of(self, runner: StudyRunner, shares: int) -> int:
        """For another bot. A slow one gets a small part of `n`, even where matches are short."""
        theirs, own = (each.engine(self.sample.design).effort for each in (runner, self.runner))
        most = shares * len(self.sample) / (120 if theirs.seconds > 10 * own.seconds else 15)
        return matches_within(runner, self.sample, shares * SECOND_BOT_SECONDS * self._scale, most)

    @property
    def _scale(self) -> float:
        return len(self.sample) / DEFAULT_MATCHES


@dataclass(frozen=True)
class GamePages:
    """What a game adds to a report."""

    premise: str
    questions: Sequence[Question]  # in the order in which their answers are told
    facts: Sequence[str]  # figures that claim nothing, told after those
    sections: Sequence[Section]
    draw: Callable[[Any], Picture]  # a match
    method: str  # of its own figures
    otherwise: Mapping[str, str] = field(default_factory=dict)  # for a topic with no answer
    reference: Sequence[Section] = ()  # designs that share these have them only once
    tell: Callable[[Any], Sequence[str]] = attrgetter("log")  # a match's log, for its replay


@singledispatch
def game_pages(design: object, context: ReportContext) -> GamePages:
    raise not_a_design("report", design)
