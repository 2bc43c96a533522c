"""`sweep`: a design, or several, at each value of one or two paths."""

import math
from collections.abc import Iterable, Mapping, Sequence, Sized
from itertools import compress, islice, product
from typing import Any, ClassVar, NamedTuple

import pandas as pd

from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.parameters.differences import excerpts
from battleforge.analysis.parameters.parameters import parameters_of
from battleforge.analysis.parameters.suites import Suite
from battleforge.analysis.parameters.variants import Variant
from battleforge.analysis.results.match_rows import FIRST_MOVER
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.study_table import Figure, StudyTable, cells, interval_columns
from battleforge.analysis.results.summary_text import shared_names
from battleforge.analysis.running.executors import Workers
from battleforge.analysis.running.run_lengths import USUAL_MATCHES, Job, RunLengths, method_of
from battleforge.analysis.running.study_runner import MAX_DESIGNS, StudyRunner
from battleforge.analysis.running.workload import MOST_EXAMPLES, examples
from battleforge.analysis.studies.checks import target_rows, worst
from battleforge.analysis.studies.headlines import sweep_headline
from battleforge.analysis.studies.starters import SETTLES, decisive_start_note
from battleforge.analysis.training.retraining import retraining_from, training_note, with_retraining
from battleforge.core.errors import UsageError
from battleforge.core.protocols import Bots, Design, level_player
from battleforge.core.text.words import listed, shown

LONGEST_SHOWN = 48  # letters of a value, such as a script
_EXAMPLE = '{"abilities.heal.value": range(1, 8)}'


class Sweep(StudyTable):
    """A row for each variant. For a list of designs, the index is `design` and `variant`.

    `by_first` has the win shares for each starter, and `survival` that of every unit.
    """

    _metadata: ClassVar[list[str]] = ["by_first", "survival"]
    by_first: pd.DataFrame
    survival: pd.DataFrame

    def _shown(self) -> list[str | pd.DataFrame]:
        caption, table, *notes = super()._shown()
        assert isinstance(table, pd.DataFrame)
        for path in (path for path in self.attrs.get("labels", ()) if path in table):
            if all(isinstance(each, str) for each in table[path]):
                table = table.assign(**{path: excerpts([*table[path]], LONGEST_SHOWN)})
        if "headline" not in self.attrs:
            return [caption, table, *notes]
        # Each design has teams of its own, so one table would be mostly blank.
        parts: list[str | pd.DataFrame] = [self.attrs["headline"], caption]
        for title, rows in table.groupby(level="design", sort=False):
            own = rows.droplevel("design").rename_axis(None)
            parts += [f"{title}:", own.loc[:, (own != "").any()]]
        return [*parts, *notes]


class _Played(NamedTuple):
    key: dict[str, Any]  # its place in the index
    variant: Variant
    sample: Sample | None


def sweep(
    design: Design | Sequence[Design],
    values: Mapping[str, Iterable[object]],
    n: int = USUAL_MATCHES,
    seed: int = 0,
    bots: Bots = DEFAULT_BOT,
    *,
    precision: float | None = None,
    retrain: bool = False,
    executor: Workers | None = None,
    progress: bool = True,
    allow_large: bool = False,
) -> Sweep:
    """Play a design at each value of a tweak path, or at each pair of values of two paths.

    A row has the values, and each metric with its 95% interval, such as `rounds`, `rounds_low`
    and `rounds_high`. A variant that cannot be played has no figures, and says why in `problem`.
    Every variant plays the same seeds. In place of `n`, `precision=0.01` plays enough of each to
    know its win shares to within a point either way. A very large sweep gives its size and stops,
    unless `allow_large`.

    `design` may be a list of scenarios that share a catalog, or of fights and runs that share an
    encounter. Each then gets its rows, with a `verdict` on its own targets. `retrain` is as for
    `compare`.
    """
    suite, lengths = Suite.of("sweep", design), RunLengths.of(n, precision, is_change=False)
    runner, choices = StudyRunner(seed, bots, executor, progress, allow_large), _choices(values)
    runner = with_retraining(runner, retrain)
    suite.require_shared({path: each[0] for path, each in choices.items()})
    count = len(suite.designs) * math.prod(map(len, choices.values()))
    # A variant may be far slower than the design, as with more rounds or a larger map.
    diagonal = zip(*map(_spread, choices.values()), strict=True)
    tried = (suite.variants(dict(zip(choices, point, strict=True))) for point in diagonal)
    like = [each.design for found in tried for each in found if each.design is not None]
    runner.require_sensible("This sweep", like or suite.designs, count, lengths.first)
    grid = [dict(zip(choices, point, strict=True)) for point in product(*choices.values())]
    by_point = [suite.variants(each) for each in runner.tracked(grid, "Preparing", "variants")]
    by_design = [*zip(*by_point, strict=True)]
    variants = [each for own in by_design for each in own]
    playable = [each.design for each in variants if each.design is not None]
    if playable and not like:  # their pace is known only now
        runner.require_sensible("This sweep", playable, len(playable), lengths.first)
    jobs = []
    for base, own in zip(suite.designs, by_design, strict=True):
        if designs := [each.design for each in own if each.design is not None]:
            first = designs[0] if base.validate() else base  # a draft cannot be trained for
            adapting = retraining_from(runner, first, len(by_design) > 1) if retrain else runner
            jobs += [Job(adapting, (each,)) for each in designs]
    samples = (sample for (sample,) in lengths.play(jobs, "This sweep", "Sweeping"))
    keys = (key | {"variant": at} for key in suite.keys for at in range(len(grid)))
    played = [
        _Played(key, each, None if each.design is None else next(samples))
        for key, each in zip(keys, variants, strict=True)
    ]
    return _table(suite, played, runner, lengths, training_note(runner.bots, retrain))


def _table(
    suite: Suite, played: list[_Played], runner: StudyRunner, lengths: RunLengths, training: str
) -> Sweep:
    samples = [each.sample for each in played if each.sample is not None]
    designs = (*suite.designs, *(each.design for each in samples))
    metrics = [*dict.fromkeys(metric for each in designs for metric in each.metrics)]
    shares = [metric for metric in metrics if metric.startswith("win_share.")]
    if suite.is_list:
        metrics = [*dict.fromkeys([*shares, *metrics])]
    method = method_of(runner, samples, "for each") if samples else "none is playable."
    caption = f"{listed(suite.titles)}: {method} {training}".strip()
    level, paths = [*suite.level, "variant"], [*played[0].variant.changes]

    def table_of(measured: list[str], more: list[dict[str, Any]], notes: list[str]) -> Sweep:
        rows = pd.DataFrame(
            [
                _row(each.variant, each.sample, measured, rest)
                for each, rest in zip(played, more, strict=True)
            ]
        )
        for path in paths:
            own = [each.variant.changes[path] for each in played]
            if any(value is None for value in own):
                rows[path] = pd.Series(own, dtype=object)  # and not NaN
        if suite.is_list:
            rows.index = pd.MultiIndex.from_frame(pd.DataFrame([each.key for each in played]))
        figures = {metric: Figure(metric) for metric in measured}
        about = _about(suite, paths)
        return Sweep.of(rows, caption, figures, notes=notes, method=method, **about)

    more = [lengths.cells([] if each.sample is None else [each.sample]) for each in played]
    if suite.is_list:
        more = [{"verdict": _verdict(p.sample)} | m for p, m in zip(played, more, strict=True)]
    decisive = [p.key for p in played if p.sample is not None and decisive_start_note(p.sample)]
    start_note = f"In {len(decisive)} of these, who {SETTLES}: see {FIRST_MOVER}."
    sizing_note = lengths.note([each.get("stopped", "") for each in more])
    table = table_of(metrics, more, [start_note * bool(decisive), sizing_note])
    if suite.is_list:
        table.attrs["headline"] = sweep_headline(table, decisive)
    lives = dict.fromkeys(metric for each in samples for metric in each.survivors.metrics)
    table.survival = table_of([*lives], [{}] * len(played), [])
    by_first = [
        key | {"starter": team} | _row(tried, part, shares, {})
        for key, tried, sample in played
        if sample is not None
        for team, part in sample.by_first().items()
    ]
    index = [*level, "starter"] if by_first else ()
    table.by_first = StudyTable.of(by_first, caption, table.attrs["figures"], index)
    return table


def _about(suite: Suite, paths: list[str]) -> dict[str, Any]:
    """What the plot needs."""
    first, *others = map(parameters_of, suite.designs)
    alike = (path for path in paths if all(p.value(path) == first.value(path) for p in others))
    about = {
        "labels": {path: first.label(path) for path in paths},
        "current": {path: first.value(path) for path in alike},
        "units": shared_names(suite.designs),
    }
    if suite.is_list:
        levels = compress(suite.titles, map(level_player, suite.designs))
        return about | {"shares": suite.shares, "noun": suite.noun, "levels": [*levels]}
    (design,) = suite.designs
    return about | {"targets": dict(design.targets), "player": level_player(design)}


def _verdict(sample: Sample | None) -> str:
    if sample is None or not sample.design.targets:
        return ""
    return worst(row["verdict"] for row in target_rows(sample))


def _spread(values: list[object]) -> list[object]:
    return examples([value for value in values for _ in range(MOST_EXAMPLES)])


def _choices(values: object) -> dict[str, list[object]]:
    is_table = isinstance(values, Mapping) and all(isinstance(path, str) for path in values)
    if not isinstance(values, Mapping) or not is_table:
        raise UsageError(f"sweep takes a dict of paths and values, such as {_EXAMPLE}.")
    if not 1 <= len(values) <= 2:
        raise UsageError(
            f"sweep takes one or two paths, not {len(values)}, as in {_EXAMPLE}. "
            "To search more at once, use bf.tune."
        )
    return {path: _values_of(path, given) for path, given in values.items()}


def _values_of(path: str, given: object) -> list[object]:
    is_single = isinstance(given, str | Mapping) or getattr(given, "ndim", 1) == 0
    if is_single or not isinstance(given, Iterable):
        raise UsageError(f"{path}: list the values to try, such as [3, 4, 5], not {shown(given)}.")
    values = list(islice(given, MAX_DESIGNS + 1))
    if not 0 < len(values) <= MAX_DESIGNS:
        count = f"{len(given):,}" if isinstance(given, Sized) else "more" if values else "none"
        raise UsageError(f"{path}: list from 1 to {MAX_DESIGNS:,} values to try, not {count}.")
    return [each.item() if hasattr(each, "item") and not each.shape else each for each in values]


def _row(
    tried: Variant, sample: Sample | None, metrics: list[str], more: dict[str, Any]
) -> dict[str, Any]:
    row = dict(tried.changes)
    for metric in metrics:
        if sample is not None and sample.has(metric):
            row |= cells(metric, sample.estimate(metric))
        else:
            row |= dict.fromkeys(interval_columns(metric), math.nan)
    return row | more | {"problem": tried.problem}
