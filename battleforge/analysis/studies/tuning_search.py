"""Looking for the smallest change that meets some targets. What it finds is not yet a verdict."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from battleforge.analysis.parameters.search_space import Point, SearchRange, SearchSpace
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


@dataclass
class Search:
    design: Design
    space: SearchSpace
    targets: Targets
    runner: StudyRunner
    n: int
    budget: int  # how many variants it may play
    advance: Callable[[int], object]  # the progress bar
    trials: dict[Point, Trial] = field(default_factory=dict)

    @property
    def best(self) -> Trial:
        """The smallest change that meets the targets, or else the nearest miss."""
        return min(self.trials.values(), key=lambda trial: (trial.miss, trial.size))

    @property
    def played(self) -> int:
        return sum(trial.matches > 0 for trial in self.trials.values())

    def run(self) -> None:
        if self._try(self.space.nearest).verdict == "met":
            return
        with _quiet_optuna():
            self._explore()
        while self.played < self.budget and self._shrink():
            pass

    def _explore(self) -> None:
        import optuna

        space = self.space
        # Optuna's defaults change between releases, so every setting that it supports is named.
        sampler = optuna.samplers.TPESampler(
            seed=self.runner.seed % 2**32,
            n_startup_trials=10,
            n_ei_candidates=24,
            multivariate=True,
            group=False,
            constant_liar=False,
        )
        optimizer = optuna.create_study(
            sampler=sampler, pruner=optuna.pruners.NopPruner(), direction="minimize"
        )
        distributions = {
            each.path: optuna.distributions.IntDistribution(0, each.size - 1)
            for each in space.ranges
        }
        # Where the trials can cover every variant, the first to meet the targets is the smallest.
        is_whole = space.count <= self.budget
        first = (
            space.everything() if is_whole else [space.nearest, *space.neighbours(space.nearest)]
        )
        for point in first:
            positions = map(SearchRange.position, space.ranges, point)
            optimizer.enqueue_trial(dict(zip(distributions, positions, strict=True)))
        for _ in range(len(first) if is_whole else SUGGESTIONS_PER_TRIAL * self.budget):
            has_met = self.best.verdict == "met"
            if self.played >= self.budget * (1 - KEPT_FOR_SHRINKING * has_met):
                return
            if is_whole and has_met:
                return
            asked = optimizer.ask(dict(distributions))
            point = tuple(each.value(asked.params[each.path]) for each in space.ranges)
            optimizer.tell(asked, self._cost(point))

    def _cost(self, point: Point) -> float:
        """Below 0 for what meets the targets, and least for the smallest such change."""
        size, best = self.space.size(point), self.best
        if point not in self.trials and best.verdict == "met" and size >= best.size:
            return size - best.size  # it cannot win, so it is not played
        trial = self._try(point)
        return -1 / (1 + size) if trial.verdict == "met" else trial.miss

    def _shrink(self) -> bool:
        best = self.best
        for point in self.space.milder(best.point) if best.verdict == "met" else ():
            if self.played < self.budget and self._try(point).verdict == "met":
                break
        return self.best is not best

    def _try(self, point: Point) -> Trial:
        if point not in self.trials:
            tried = variant(self.design, self.space.changes(point))
            trial = Trial(point, self.space.size(point), tried)
            for n in (self.n, CLOSER_LOOK * self.n) if tried.design is not None else ():
                if trial.verdict in ("invalid", "unclear"):
                    (sample,) = self.runner.play([tried.design], n, "")
                    trial = trial._replace(rows=target_rows(sample, self.targets), matches=n)
            self.trials[point] = trial
            self.advance(trial.matches > 0)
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
