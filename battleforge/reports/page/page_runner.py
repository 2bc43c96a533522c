"""The matches behind one page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Self

from battleforge.analysis.results.results import Results
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.statistics.intervals import RISK, Estimate
from battleforge.analysis.statistics.unequal_runs import within_reach
from battleforge.core.protocols import Bots, Design, unlabelled


class _PageSample(Sample):
    def change_to(self, after: Sample, metric: str, risk: float = RISK) -> Estimate:
        """A reader adds a change to the figure beside it, and so each end of its interval too."""
        change = super().change_to(after, metric, risk)
        if len(self) != len(after):  # then it is cut already, to the longer run's figure
            return change
        return within_reach(change, self.outcome(metric), after.outcome(metric))


@dataclass(frozen=True)
class PageRunner(StudyRunner):
    """A design has one run for each bot, so that a figure has one value wherever it is shown.

    The first study to ask sets its length. Later ones get that run whole, whatever their `n`.
    """

    counts_uses: bool = True
    _shown: dict[object, Sample] = field(default_factory=dict, repr=False)
    _own_bots: Mapping[Design, Bots] = field(default_factory=dict, repr=False)

    def using(self, bots: Bots) -> Self:
        return replace(self, bots=bots, _own_bots={})

    def but_for(self, design: Design, bots: Bots) -> Self:
        """With other bots for one design, as a baseline has players trained for itself."""
        return self if bots == self.bots else replace(self, _own_bots={unlabelled(design): bots})

    def for_design(self, design: Design) -> Self:
        """With the bots that play it."""
        return self.using(self._own_bots.get(unlabelled(design), self.bots))

    def play(
        self, designs: Sequence[Design], n: int, doing: str, usage: bool = False
    ) -> list[Sample]:
        if self._own_bots:
            bots = [self.for_design(each).bots for each in designs]
            usual = [each for each, own in zip(designs, bots, strict=True) if own is self.bots]
            self.using(self.bots).play(usual, n, doing, usage)  # together, for one progress bar
            pairs = zip(designs, bots, strict=True)
            return [self.using(own).play([each], n, doing, usage)[0] for each, own in pairs]
        keys = [*map(self._key, designs)]
        new = {key: each for key, each in zip(keys, designs, strict=True) if key not in self._shown}
        for key, sample in zip(new, super().play([*new.values()], n, doing, usage), strict=True):
            self._shown[key] = _PageSample(**vars(sample))
        return [self._shown[k].seen_by(d) for k, d in zip(keys, designs, strict=True)]

    def remember(self, results: Results) -> Sample:
        return self.play([results.design], len(super().remember(results)), "")[0]

    @property
    def off_page(self) -> StudyRunner:
        """For trials whose figures are not shown. No match is played twice for the two."""
        return StudyRunner(**{each.name: getattr(self, each.name) for each in fields(StudyRunner)})
