"""One design's part in a report: its matches, what more it can afford, and its game's pages."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Any

from battleforge.analysis.arguments import not_a_design
from battleforge.analysis.findings.findings import Finding, Question
from battleforge.analysis.parameters.parameters import Parameter, parameters_of
from battleforge.analysis.results.band_words import GOOD_BANDS, players_text
from battleforge.analysis.results.results import Results
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.studies.band_runs import FULL_MATCHES, Bands, Budget
from battleforge.analysis.studies.sensitivity import SingleStep, single_steps
from battleforge.core.dispatch import by_game
from battleforge.core.drawing.shapes import Picture
from battleforge.core.protocols import Design, has_player
from battleforge.reports.page.blocks import Section
from battleforge.reports.page.page_runner import PageRunner

FEWEST_FOR_A_STUDY = 50  # matches for each variant; with fewer, the study is left out
STEPS_SECONDS, STEPS_SHARE = 20, 1 / 25
REPLAYED = 20  # matches, to see what is in use
# For each other band. The design as it is gets more than a variant, since much rests on it.
OWN, VARIANT = Budget(1 / 5, 1 / 40, seconds=12), Budget(1 / 15, 1 / 120, seconds=4)


@dataclass(frozen=True)
class ReportContext:
    """Every budget is in seconds on one core for the default `n`, and grows and shrinks with it."""

    results: Results
    sample: Sample
    runner: PageRunner
    all_designs: Sequence[Design]  # all the designs of the report
    baseline: Sample | None = None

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
    def bands(self) -> Bands:
        return Bands.beside(self.runner, self.sample)

    @cached_property
    def by_band(self) -> dict[str, Sample]:
        """Of the design itself. Ask for these before any variant, so that they are the longer."""
        if not has_player(self.sample.design):
            return {self.bands.own: self.sample}
        return {band: self.play(band, [self.sample.design], OWN)[0] for band in self.bands.with_own}

    @property
    def judges(self) -> list[str]:
        """The bands whose results bear on a verdict. Nobody plays at random."""
        return [band for band in self.by_band if band != "random" or band == self.bands.own]

    @property
    def quick_judges(self) -> list[str]:
        """For variants. A slow band is asked only if no other good one is there to ask."""
        quick = [b for b in self.judges if b == self.bands.own or not self.bands.is_slow(b)]
        return quick if any(band in GOOD_BANDS for band in quick) else self.judges

    def runner_of(self, band: str) -> PageRunner:
        """Trained players keep this design's habits in every variant but the baseline."""
        if band == self.bands.own:
            return self.runner
        runner = self.runner.using(self.bands.runner_of(band).bots)
        if self.baseline is None:
            return runner
        earlier = Bands(
            self.runner.for_design(self.baseline.design), self.baseline.design, self.bands.effort
        )
        return runner.but_for(self.baseline.design, earlier.runner_of(band).bots)

    def play(
        self,
        band: str,
        designs: Sequence[Design],
        budget: Budget,
        usage: bool = False,
        parts: int = 1,
    ) -> list[Sample]:
        n = self.bands.matches(band, len(self.sample), budget, self.sample)
        n = n if parts == 1 else 2 * -(-n // (2 * parts))  # even, for the two starters
        return self.runner_of(band).play(designs, n, f"Asking {players_text([band])}", usage)

    @property
    def _scale(self) -> float:
        return len(self.sample) / FULL_MATCHES


@dataclass(frozen=True)
class GamePages:
    """What a game adds to a report."""

    premise: str
    questions: Sequence[Question]  # about variants, in the order in which answers are told
    facts: Sequence[str]  # figures that claim nothing, told after those
    sections: Sequence[Section]
    draw: Callable[[Any], Picture]  # a match
    method: str  # of its own figures
    # Told before those. They need only the design itself, so every band is asked them afresh.
    own_questions: Callable[[Sample], Iterable[Question]] = lambda _: ()
    otherwise: Mapping[str, str] = field(default_factory=dict)  # for a topic with no answer
    certain: Sequence[Finding] = ()  # that a single match proves. They are told first
    reference: Sequence[Section] = ()  # designs that share these have them only once
    tell: Callable[[Any], Sequence[str]] = attrgetter("log")  # a match's log, for its replay


@by_game
def game_pages(design: object, context: ReportContext) -> GamePages:
    raise not_a_design("report", design)


@by_game
def begin_pages(design: object, context: ReportContext) -> None:
    """A game's chance to begin what needs no match, so that its charts are drawn during those."""
