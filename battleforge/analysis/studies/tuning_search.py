"""Looking for the smallest change that meets some targets. What it finds is not yet a verdict."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from battleforge.analysis.parameters.search_space import Point, SearchSpace
from battleforge.analysis.parameters.variants import Variant, variant
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.studies.checks import target_rows, worst
from battleforge.core.model.targets import is_share
from battleforge.core.protocols import Design

CLOSER_LOOK = 4  # times the matches, for a variant that may be just inside a target
FRESH_SEEDS = 1_000_003  # added to the seed: far from any that a designer would try next
KEPT_FOR_SHRINKING = 0.25  # of the trials
SUGGESTIONS_PER_TRIAL = 5  # Optuna may suggest what has been tried, or cannot be played
UNPLAYABLE = 1e6
OVERHANG = 0.1  # the weight of an interval's end outside a target, against the figure's own

Targets = Mapping[str, Sequence[float]]


class Trial(NamedTuple):
    point: Point
    size: float
    variant: Variant
    rows: Sequence[Mapping[str, Any]] = ()  # as `check` gives them
    matches: int = 0

    @property
    def verdict(self) -> str:
        return worst(row["verdict"] for row in self.rows) if self.rows else "invalid"

    @property
    def miss(self) -> float:
        """How far the figures lie outside the targets. A mean counts against its own size."""
        total = 0.0 if self.rows else UNPLAYABLE
        for row in self.rows:
            least, most = row["target_low"], row["target_high"]
            out = max(0, least - row["value"], row["value"] - most)
            out += OVERHANG * max(0, least - row["low"], row["high"] - most)
            scale = 1 if is_share(row["metric"]) else max(1, most)
            total += 1 if math.isnan(row["low"]) else out / scale
        return total


class Search:
    def __init__(
        self,
        design: Design,
        knobs: SearchSpace,
        targets: Targets,
        lab: StudyRunner,
        n: int,
        budget: int,
    ) -> None:
        self._design, self._knobs, self._targets = design, knobs, targets
        self._lab, self._n, self._budget = lab, n, budget
        self._advance: Callable[[int], object] = int
        self.trials: dict[Point, Trial] = {}

    @property
    def best(self) -> Trial:
        """The smallest change that meets the targets, or else the nearest miss."""
        return min(self.trials.values(), key=lambda trial: (trial.miss, trial.size))

    @property
    def played(self) -> int:
        return sum(trial.matches > 0 for trial in self.trials.values())

    def run(self, advance: Callable[[int], object]) -> None:
        self._advance = advance
        if self._try(self._knobs.nearest).verdict == "met":
            return
        with _quiet_optuna():
            self._explore()
        while self.played < self._budget and self._shrink():
            pass

    def _explore(self) -> None:
        import optuna

        knobs = self._knobs
        # Optuna's defaults change between releases, so every setting that it supports is named.
        sampler = optuna.samplers.TPESampler(
            seed=self._lab.seed % 2**32,
            n_startup_trials=10,
            n_ei_candidates=24,
            multivariate=True,
            group=False,
            constant_liar=False,
        )
        study = optuna.create_study(
            sampler=sampler, pruner=optuna.pruners.NopPruner(), direction="minimize"
        )
        space = {
            knob.path: optuna.distributions.IntDistribution(0, knob.size - 1) for knob in knobs.each
        }
        # Where the trials can cover every variant, the first to meet the targets is the smallest.
        is_whole = knobs.count <= self._budget
        first = (
            knobs.everything() if is_whole else [knobs.nearest, *knobs.neighbours(knobs.nearest)]
        )
        for point in first:
            positions = map(lambda knob, value: knob.position(value), knobs.each, point)
            study.enqueue_trial(dict(zip(space, positions, strict=True)))
        for _ in range(len(first) if is_whole else SUGGESTIONS_PER_TRIAL * self._budget):
            has_met = self.best.verdict == "met"
            if self.played >= self._budget * (1 - KEPT_FOR_SHRINKING * has_met):
                return
            if is_whole and has_met:
                return
            asked = study.ask(dict(space))
            point = tuple(knob.value(asked.params[knob.path]) for knob in knobs.each)
            study.tell(asked, self._cost(point))

    def _cost(self, point: Point) -> float:
        """Below 0 for what meets the targets, and least for the smallest such change."""
        size, best = self._knobs.size(point), self.best
        if point not in self.trials and best.verdict == "met" and size >= best.size:
            return size - best.size  # it cannot win, so it is not played
        trial = self._try(point)
        return -1 / (1 + size) if trial.verdict == "met" else trial.miss

    def _shrink(self) -> bool:
        best = self.best
        for point in self._knobs.milder(best.point) if best.verdict == "met" else ():
            if self.played < self._budget and self._try(point).verdict == "met":
                break
        return self.best is not best

    def _try(self, point: Point) -> Trial:
        if point not in self.trials:
            tried = variant(self._design, self._knobs.changes(point))
            trial = Trial(point, self._knobs.size(point), tried)
            for n in (self._n, CLOSER_LOOK * self._n) if tried.design is not None else ():
                if trial.verdict in ("invalid", "unclear"):
                    (sample,) = self._lab.play([tried.design], n, "")
                    trial = trial._replace(rows=target_rows(sample, self._targets), matches=n)
            self.trials[point] = trial
            self._advance(trial.matches > 0)
        return self.trials[point]


@contextmanager
def _quiet_optuna() -> Iterator[None]:
    from optuna import logging

    usual = logging.get_verbosity()
    logging.set_verbosity(logging.ERROR)
    try:
        yield
    finally:
        logging.set_verbosity(usual)
