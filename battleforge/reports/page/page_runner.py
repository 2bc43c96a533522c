"""The matches behind one page."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any

from battleforge.analysis.results.results import Results
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.statistics.intervals import RISK, Estimate
from battleforge.analysis.statistics.unequal_runs import within_reach
from battleforge.core.protocols import Design


def _unlabelled(design: Any) -> Any:
    """A baseline saved under another name still plays as the variant that undoes its patch."""
    return design.model_copy(update=dict.fromkeys(("id", "name", "notes", "targets")))


def _seen_by(sample: Sample, design: Design) -> Sample:
    """Other targets may ask for other metrics."""
    outcomes = {metric: sample.outcome(metric) for metric in design.metrics}
    return replace(sample, design=design, outcomes=outcomes)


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

    _shown: dict[object, Sample] = field(default_factory=dict, repr=False)

    def play(
        self, designs: Sequence[Design], n: int, doing: str, usage: bool = False
    ) -> list[Sample]:
        keys = [self._key(_unlabelled(design), usage) for design in designs]
        new = {key: each for key, each in zip(keys, designs, strict=True) if key not in self._shown}
        for key, sample in zip(new, super().play([*new.values()], n, doing, usage), strict=True):
            self._shown[key] = _PageSample(**vars(sample))
        return [_seen_by(self._shown[k], d) for k, d in zip(keys, designs, strict=True)]

    def remember(self, results: Results) -> Sample:
        return self.play([results.design], len(super().remember(results)), "")[0]

    @property
    def off_page(self) -> StudyRunner:
        """For trials whose figures are not shown. No match is played twice for the two."""
        return StudyRunner(**{each.name: getattr(self, each.name) for each in fields(StudyRunner)})
