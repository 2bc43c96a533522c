"""For a missed target: the smallest change to any number in play that is found to meet it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from battleforge.analysis.findings.questions import NOTABLY_UNDECIDED
from battleforge.analysis.parameters.parameters import Parameter
from battleforge.analysis.parameters.search_space import FRACTION_STEP, size_of_change
from battleforge.analysis.parameters.variants import moved_variant
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.study_table import estimate_in
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.statistics.claims import leaves_out_zero
from battleforge.analysis.statistics.intervals import RISK, Estimate
from battleforge.analysis.studies.checks import target_rows
from battleforge.analysis.studies.sensitivity import WAYS, default_metric, is_quirk
from battleforge.analysis.tuning.search import FRESH_SEEDS, Targets, Trial
from battleforge.core.dice import MASK_64
from battleforge.core.model.targets import verdict
from battleforge.core.protocols import Design

REACHES = (1, 4, 16)  # steps; the longer are for a design where one step changes nothing
MOST_STEPS = 32
MOST_ADJUSTMENTS, ENOUGH_ADJUSTMENTS = 6, 2
MOST_CHANGED = 3  # numbers at once
MOST_HALVINGS = 7
MOST_CONFIRMED = 3  # they share the risk that luck confirms one
CLOSER = 3  # times the matches, at each further look
CLOSE_LOOKS = 12  # the budget, in looks of the greatest length
ENOUGH_MATCHES = 1_600  # to show that a share is within five points
# All the trials get this many times the design's own matches, or these seconds if that is more.
MOST_RUNS, LEAST_SECONDS = 10, 15
FEWEST_MATCHES = 20  # of the design; with fewer, no change could be confirmed
INSIDE = 0.25  # of a target's width: how far in a figure is brought, so that an interval fits

Changes = Mapping[str, float]


class Remedy(NamedTuple):
    missed: Sequence[str]  # the metrics that it is for
    changes: Changes  # empty if none was found
    design: Design | None
    tried: int  # variants
    fresh_seed: int = 0
    fresh_matches: int = 0
    needs_matches: bool = False  # whether they ran out, or a candidate stayed too close to call


class _Adjustment(NamedTuple):
    parameter: Parameter
    steps: int  # with its sign: as far as it was seen to help
    gain: float
    is_clear: bool


def remedies(
    sample: Sample, parameters: Sequence[Parameter], runner: StudyRunner, n: int
) -> list[Remedy]:
    """One change for all the targets or, failing that, one for each that is missed.

    Every variant plays `n` matches, and the promising ones more.
    """
    targets = sample.design.targets
    missed = [row["metric"] for row in target_rows(sample) if row["verdict"] == "missed"]
    if not missed:
        return []
    if len(sample) < FEWEST_MATCHES:
        return [Remedy(missed, {}, None, 0, needs_matches=True)]
    search = _Search(sample, parameters, runner, n)
    if (whole := search.remedy(missed, targets)).changes or len(targets) == 1:
        return [whole]
    return [search.remedy([metric], {metric: targets[metric]}) for metric in missed]


class _Search:
    def __init__(
        self, sample: Sample, parameters: Sequence[Parameter], runner: StudyRunner, n: int
    ) -> None:
        self._sample, self._runner, self._n = sample, runner, n
        self._parameters = {parameter.path: parameter for parameter in parameters}
        self._longest = max(n, len(sample) // 4, min(4 * len(sample), ENOUGH_MATCHES))
        self._trials: dict[frozenset[tuple[str, float]], Trial] = {}
        self._targets: Targets = {}
        self._budget = 0
        self._matches_left = max(MOST_RUNS * len(sample), runner.affordable(sample, LEAST_SECONDS))
        self._refuted: list[Changes] = []
        self._harmful: list[Changes] = []

    def remedy(self, missed: Sequence[str], targets: Targets) -> Remedy:
        self._targets, self._budget, self._refuted = targets, CLOSE_LOOKS * self._longest, []
        for trial in [*self._trials.values()]:
            self._try(trial.variant.changes, trial.matches)
        start, seed = self._try({}, len(self._sample)), (self._runner.seed + FRESH_SEEDS) & MASK_64
        for _ in range(MOST_CHANGED):
            self._try_one_more(start)
            while len(self._refuted) < MOST_CONFIRMED and (best := self._smallest_met()):
                changes, design, _ = best.variant
                n = min(2 * self._longest, max(4 * best.matches, len(self._sample) // 2))
                (fresh,) = replace(self._runner, seed=seed).play([design], n, "Confirming a change")
                if self._is_confirmed(fresh) and self._holds_in_full(best):
                    return Remedy(missed, changes, design, self._tried, seed, n)
                self._refuted.append(changes)
            nearest = min(self._open_trials(), key=lambda each: (each.miss, each.size))
            if len(self._refuted) == MOST_CONFIRMED or nearest.miss >= start.miss:
                break
            start = nearest
        is_close = self._matches_left <= 0 or any(map(_is_promising, self._open_trials()))
        return Remedy(missed, {}, None, self._tried, needs_matches=is_close)

    @property
    def _tried(self) -> int:
        return sum(bool(each.matches and each.variant.changes) for each in self._trials.values())

    def _open_trials(self) -> list[Trial]:
        closed = self._refuted + self._harmful
        return [each for each in self._trials.values() if each.variant.changes not in closed]

    def _try(self, changes: Changes, n: int = 0) -> Trial:
        """With `n` matches; by default, those that it has had, or the usual number."""
        key = frozenset(changes.items())
        if (trial := self._trials.get(key)) is None:
            moves = {self._parameters[path]: to for path, to in changes.items()}
            size = size_of_change((parameter.value, to) for parameter, to in moves.items())
            trial = Trial(tuple(changes.values()), size, moved_variant(self._sample.design, moves))
        if (design := trial.variant.design) is not None and (n or not trial.matches):
            n = n or self._n
            if (is_new := self._runner.count(design) < n) and self._matches_left <= 0:
                return self._trials.setdefault(key, trial)
            self._matches_left -= n * is_new
            (sample,) = self._runner.play([design], n, "")
            trial = trial._replace(rows=target_rows(sample, self._targets), matches=n)
            if trial.variant.changes not in self._harmful and self._does_harm(sample):
                self._harmful.append(trial.variant.changes)
        self._trials[key] = trial
        return trial

    def _does_harm(self, changed: Sample) -> bool:
        """Units that cannot move meet a target for length, and are no answer."""
        was, now = (
            {(each.rule, each.values.get("path")) for each in sample.design.warnings()}
            for sample in (self._sample, changed)
        )
        targets = self._sample.design.targets
        allowed = targets["undecided"][1] if "undecided" in targets else NOTABLY_UNDECIDED
        before, after = (each.estimate("undecided") for each in (self._sample, changed))
        return bool(now - was) or after.low > max(allowed, before.high)

    def _try_one_more(self, start: Trial) -> None:
        """Try one more number, as far as it takes to bring the worst figure within its target."""
        row = max(start.rows, key=lambda each: start._replace(rows=[each]).miss)
        metric, least, most = row["metric"], row["target_low"], row["target_high"]
        way = 1 if row["value"] < (least + most) / 2 else -1
        goal = (least if way > 0 else most) + way * INSIDE * (most - least)
        adjustments = self._adjustments(start, metric, way)[:MOST_ADJUSTMENTS]
        for adjustment in self._runner.tracked(adjustments, "Looking for a change", "numbers"):
            self._extend(start.variant.changes, adjustment, metric, way, goal)

    def _adjustments(self, start: Trial, metric: str, way: int) -> list[_Adjustment]:
        """The further numbers that move a metric this way, the strongest first."""
        changes, found = start.variant.changes, dict[str, _Adjustment]()
        unchanged = [each for each in self._parameters.values() if each.path not in changes]
        for reach in REACHES:
            for parameter in self._runner.tracked(unchanged, "Trying each number", "numbers"):
                path = parameter.path
                if (path in found and found[path].is_clear) or self._is_quirk(parameter):
                    continue
                both = []
                for steps in (-reach, reach):
                    change = self._change(start, self._moved(changes, parameter, steps), metric)
                    gain = way * change.value
                    both.append(_Adjustment(parameter, steps, gain, leaves_out_zero(change)))
                if helping := [each for each in both if each.gain > 0]:
                    found[path] = max(helping, key=lambda each: each.gain)
            clear = sum(each.is_clear for each in found.values())
            if clear >= ENOUGH_ADJUSTMENTS or self._matches_left <= 0:
                break
        return sorted(found.values(), key=lambda each: (not each.is_clear, -each.gain))

    def _extend(
        self, start: Changes, adjustment: _Adjustment, metric: str, way: int, goal: float
    ) -> None:
        """Double the move until it reaches the goal, and then close in on where it first does."""
        parameter, steps = adjustment.parameter, adjustment.steps

        def reaches(trial: Trial) -> bool:
            values = (row["value"] for row in trial.rows if row["metric"] == metric)
            return way * (next(values, math.nan) - goal) >= 0

        short = parameter.value
        while not reaches(trial := self._moved(start, parameter, steps)):
            short, steps = trial.variant.changes[parameter.path], 2 * steps
            if not trial.rows or abs(steps) > MOST_STEPS:
                return
        far = trial.variant.changes[parameter.path]
        for _ in range(MOST_HALVINGS):
            if (middle := _between(short, far)) in (short, far):
                return
            is_enough = reaches(self._try({**start, parameter.path: middle}))
            short, far = (short, middle) if is_enough else (middle, far)

    def _moved(self, start: Changes, parameter: Parameter, steps: int) -> Trial:
        """A long move stops at the lowest value that can be played."""
        wanted = parameter.moved(steps)
        floors = [each for each in (0, 1) if wanted < each < parameter.value]
        for value in [wanted, *map(type(parameter.value), floors)]:
            if (trial := self._try({**start, parameter.path: value})).rows:
                break
        return trial

    def _change(self, start: Trial, trial: Trial, metric: str, n: int = 0) -> Estimate:
        if not trial.rows:
            return Estimate()
        (before,) = self._runner.play([start.variant.design], start.matches, "")
        (after,) = self._runner.play([trial.variant.design], n or self._n, "")
        return before.change_to(after, metric)

    def _is_quirk(self, parameter: Parameter, in_full: Changes | None = None) -> bool:
        """As the table of sensitivity will judge it, where one change may have had a full run."""
        start, metric, changes = self._try({}), default_metric(self._sample), []
        for steps in WAYS.values():
            trial = self._try({parameter.path: parameter.moved(steps)})
            n = len(self._sample) if trial.variant.changes == in_full else 0
            changes.append(self._change(start, trial, metric, n))
        return is_quirk(*changes)

    def _smallest_met(self) -> Trial | None:
        """Looks closer at the likeliest until one meets the targets, and then at smaller ones."""
        while True:
            trials = self._open_trials()
            met = (each for each in trials if each.verdict == "met")
            best = min(met, key=lambda each: each.size, default=None)
            waiting = [
                each
                for each in trials
                if _is_promising(each) and each.matches < self._longest
                if best is None or each.size < best.size
            ]
            if not waiting or self._budget <= 0:
                return best
            trial = min(waiting, key=lambda each: (each.miss, each.size))
            self._budget -= (n := min(self._longest, CLOSER * trial.matches))
            self._try(trial.variant.changes, n)

    def _is_confirmed(self, fresh: Sample) -> bool:
        return all(
            verdict(target, *fresh.estimate(metric, RISK / MOST_CONFIRMED)[1:]) == "met"
            for metric, target in self._targets.items()
        )

    def _holds_in_full(self, trial: Trial) -> bool:
        """In a run like the design's own, which is what the reader will be shown."""
        changes, design, _ = trial.variant
        (full,) = self._runner.play([design], len(self._sample), "Confirming a change")
        rows = target_rows(full, self._targets)
        is_inside = all(row["target_low"] <= row["value"] <= row["target_high"] for row in rows)
        changed = (self._parameters[path] for path in changes)
        return is_inside and not any(self._is_quirk(each, changes) for each in changed)


def _is_promising(trial: Trial) -> bool:
    """Too close to call, with each figure in its target or within half its margin of that."""

    def is_near(found: Estimate, least: float, most: float) -> bool:
        return least <= (found.value + found.high) / 2 and (found.value + found.low) / 2 <= most

    return trial.verdict == "unclear" and all(
        is_near(estimate_in(row, "value"), row["target_low"], row["target_high"])
        for row in trial.rows
    )


def _between(one: float, other: float) -> float:
    if isinstance(one, float):
        return round(FRACTION_STEP * round((one + other) / 2 / FRACTION_STEP), 9)
    return (one + other) // 2
