"""Looking for the smallest change that meets some targets. What it finds is not yet a verdict."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import product
from typing import Any, NamedTuple

import pandas as pd

from battleforge.analysis.parameters.search_space import Point, SearchRange, SearchSpace
from battleforge.analysis.parameters.suites import Suite
from battleforge.analysis.parameters.variants import Variant
from battleforge.analysis.results.study_table import Figure, StudyTable, cells, estimate_in
from battleforge.analysis.results.summary_text import bots_text, shared_names
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.statistics.intervals import Estimate
from battleforge.analysis.studies.checks import target_rows, worst
from battleforge.core.model.targets import is_share
from battleforge.core.text.words import listed

CLOSER_LOOK = 4  # times the matches, for a variant that may be just inside a target
FRESH_SEEDS = 1_000_003  # added to the seed: far from any that a designer would try next
KEPT_FOR_SHRINKING = 0.25  # of the trials
SUGGESTIONS_PER_TRIAL = 5  # Optuna may suggest what has been tried, or cannot be played
UNPLAYABLE = 1e6
STAGE_LEFT = 1e3  # more than any miss, so that a variant which got further is the nearer
OVERHANG = 0.1  # the weight of an interval's end outside a target, against the figure's own

Targets = Mapping[str, Sequence[float]]


class Trial(NamedTuple):
    point: Point
    size: float
    variant: Variant
    rows: Sequence[Mapping[str, Any]] = ()  # as `check` gives them
    matches: int = 0
    stages_left: int = 0  # after the one that it did not pass

    @property
    def verdict(self) -> str:
        return worst(row["verdict"] for row in self.rows) if self.rows else "invalid"

    @property
    def miss(self) -> float:
        """How far the figures lie outside the targets. A mean counts against its own size."""
        total = STAGE_LEFT * self.stages_left if self.rows else UNPLAYABLE
        for row in self.rows:
            least, most = row["target_low"], row["target_high"]
            out = max(0, least - row["value"], row["value"] - most)
            out += OVERHANG * max(0, least - row["low"], row["high"] - most)
            scale = 1 if is_share(row["metric"]) else max(1, most)
            total += 1 if math.isnan(row["low"]) else out / scale
        return total


class Players(NamedTuple):
    """Who plays the variants of one design, at one stage of the search."""

    band: str  # empty for the bots that were given
    n: int
    runner: Callable[[], StudyRunner]  # called only once a variant gets this far, as it may train


@dataclass
class Search:
    """A variant goes through the stages, quickest first, for as long as it meets the targets."""

    suite: Suite
    space: SearchSpace
    targets: Sequence[Targets]  # of each design
    stages: Sequence[Sequence[Players]]  # likewise
    seed: int
    budget: int  # how many variants it may play
    advance: Callable[[int], object]  # the progress bar
    trials: dict[Point, Trial] = field(default_factory=dict)
    bots: dict[str, None] = field(default_factory=dict)  # those that have played, in words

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

    def table(self) -> StudyTable:
        """A row for each variant, and within it for each design and each band that it reached."""
        bands, best = [stage[0].band for stage in self.stages], self.best
        metrics = [*dict.fromkeys(metric for targets in self.targets for metric in targets)]
        rows = []
        for title, (number, trial) in product(self.suite.titles, enumerate(self.trials.values())):
            for band in dict.fromkeys(row["band"] for row in trial.rows) or bands[:1]:
                own = [row for row in trial.rows if (row["design"], row["band"]) == (title, band)]
                found = {row["metric"]: estimate_in(row, "value") for row in own}
                figures = (cells(metric, found.get(metric, Estimate())) for metric in metrics)
                rows.append(
                    {"design": title, "variant": number, "band": band}
                    | self.space.by_path(trial.point)
                    | {"size": trial.size}
                    | {name: value for each in figures for name, value in each.items()}
                    | {
                        "matches": own[0]["matches"] if own else 0,
                        "verdict": trial._replace(rows=own).verdict,
                        "chosen": trial is best,
                        "problem": trial.variant.problem,
                    }
                )
        index = [*self.suite.level, "variant", *["band"] * any(bands)]
        index *= len(index) > 1
        frame = pd.DataFrame(rows).drop(columns=[*{"design", "variant", "band"} - {*index}])
        method = f"Seed {self.seed}, {'; '.join(self.bots)}."
        targets_of = dict(zip(self.suite.titles, map(dict, self.targets), strict=True))
        return StudyTable.of(
            frame,
            f"{listed(self.suite.titles)}: the search. {method}",
            {metric: Figure(metric) for metric in metrics},
            index,
            targets={} if self.suite.is_list else dict(self.targets[0]),
            targets_of=targets_of,
            bands=bands,
            method=f"Seed {self.seed}." if any(bands) else method,
            units=shared_names(self.suite.designs),
        )

    def _explore(self) -> None:
        import optuna

        space = self.space
        # Optuna's defaults change between releases, so every setting that it supports is named.
        sampler = optuna.samplers.TPESampler(
            seed=self.seed % 2**32,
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
            tried = self.suite.variant(self.space.changes(point))
            trial = Trial(point, self.space.size(point), tried)
            for done, stage in enumerate(self.stages if tried.design is not None else (), 1):
                rows = [*trial.rows, *self._rows(tried.design, stage)]
                trial = Trial(*trial[:3], rows, rows[-1]["matches"], len(self.stages) - done)
                if trial.verdict != "met":
                    break
            self.trials[point] = trial
            self.advance(trial.matches > 0)
        return self.trials[point]

    def _rows(self, suite: Suite, stage: Sequence[Players]) -> list[dict[str, Any]]:
        """An unclear design gets a closer look, unless another has missed its targets anyway."""

        def played(at: int, times: int) -> list[dict[str, Any]]:
            band, n, runner = stage[at]
            (sample,) = runner().play([suite.designs[at]], times * n, "")
            self.bots[bots_text(sample.bots)] = None
            key = {"design": self.suite.titles[at], "band": band, "matches": len(sample)}
            return [key | row for row in target_rows(sample, self.targets[at])]

        parts = [played(at, 1) for at in range(len(stage))]
        for at in range(len(stage)):
            verdicts = [worst(row["verdict"] for row in part) for part in parts]
            if verdicts[at] == "unclear" and "missed" not in verdicts:
                parts[at] = played(at, CLOSER_LOOK)
        return [row for part in parts for row in part]


@contextmanager
def _quiet_optuna() -> Iterator[None]:
    from optuna import logging

    usual = logging.get_verbosity()
    logging.set_verbosity(logging.ERROR)
    try:
        yield
    finally:
        logging.set_verbosity(usual)
