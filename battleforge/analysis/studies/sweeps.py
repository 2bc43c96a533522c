"""`sweep`: a design, or several, at each value of one or two paths."""

import math
from collections.abc import Iterable, Mapping, Sequence, Sized
from itertools import chain, compress, islice, product
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pandas as pd

from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.parameters.differences import excerpts
from battleforge.analysis.parameters.parameters import parameters_of
from battleforge.analysis.parameters.suites import Suite
from battleforge.analysis.parameters.variants import variant
from battleforge.analysis.results.match_rows import FIRST_MOVER
from battleforge.analysis.results.study_table import Figure, StudyTable, interval_columns
from battleforge.analysis.results.summary_text import shared_names
from battleforge.analysis.running.executors import Workers
from battleforge.analysis.running.run_lengths import USUAL_MATCHES, RunLengths, method_for
from battleforge.analysis.running.study_runner import MAX_DESIGNS, StudyRunner
from battleforge.analysis.running.workload import MOST_EXAMPLES, examples
from battleforge.analysis.statistics.intervals import Estimate
from battleforge.analysis.studies.headlines import sweep_headline
from battleforge.analysis.studies.starters import SETTLES
from battleforge.analysis.studies.variant_figures import (
    Changes,
    Estimates,
    Figures,
    played_by_workers,
    played_here,
)
from battleforge.analysis.training.retraining import runners_for, training_note, with_retraining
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
    changes: Changes
    figures: Figures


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
    bases = [_trainable(each, grid) if retrain else each for each in suite.designs]
    runners = runners_for(runner, bases, retrain)
    work = suite.designs, runners, grid, lengths
    figures = played_by_workers(*work, like[0]) if like else None
    figures = figures or played_here(*work, is_sized=bool(like))
    places = ((key | {"variant": at}, each) for key in suite.keys for at, each in enumerate(grid))
    played = [_Played(*place, each) for place, each in zip(places, figures, strict=True)]
    return _table(suite, played, runner, lengths, training_note(runner.bots, retrain))


def _trainable(design: Design, grid: Sequence[Changes]) -> Design:
    """A draft cannot be trained for, so its first playable variant stands in, if it has one."""
    if not design.validate():
        return design
    return next(filter(None, (variant(design, each).design for each in grid)), design)


def _table(
    suite: Suite, played: list[_Played], runner: StudyRunner, lengths: RunLengths, training: str
) -> Sweep:
    found = [each.figures for each in played if each.figures.matches]
    named = (*(each.metrics for each in suite.designs), *(each.metrics for each in found))
    metrics = [*dict.fromkeys(chain.from_iterable(named))]
    shares = [metric for metric in metrics if metric.startswith("win_share.")]
    if suite.is_list:
        metrics = [*dict.fromkeys([*shares, *metrics])]
    method = "none is playable."
    if found:
        method = method_for(runner, [f.matches for f in found], (f.bots for f in found), "for each")
    caption = f"{listed(suite.titles)}: {method} {training}".strip()
    level, paths = [*suite.level, "variant"], [*played[0].changes]
    about, keys = _about(suite, paths), pd.DataFrame([each.key for each in played])
    changes = pd.DataFrame([each.changes for each in played])
    for path in paths:
        own = [each.changes[path] for each in played]
        if any(value is None for value in own):
            changes[path] = pd.Series(own, dtype=object)  # and not NaN
    problems = pd.DataFrame({"problem": [each.figures.problem for each in played]})
    estimates = [{**each.figures.metrics, **each.figures.survival} for each in played]

    def table_of(measured: list[str], more: pd.DataFrame | None, notes: list[str]) -> Sweep:
        rows = pd.concat([changes, _columns(estimates, measured), more, problems], axis=1)
        if suite.is_list:
            rows.index = pd.MultiIndex.from_frame(keys)
        figures = {metric: Figure(metric) for metric in measured}
        return Sweep.of(rows, caption, figures, notes=notes, method=method, **about)

    more = [dict(each.figures.length) for each in played]
    if suite.is_list:
        more = [{"verdict": p.figures.verdict} | m for p, m in zip(played, more, strict=True)]
    decisive = [each.key for each in played if each.figures.is_decisive]
    start_note = f"In {len(decisive)} of these, who {SETTLES}: see {FIRST_MOVER}."
    sizing_note = lengths.note([each.get("stopped", "") for each in more])
    table = table_of(metrics, pd.DataFrame(more), [start_note * bool(decisive), sizing_note])
    if suite.is_list:
        table.attrs["headline"] = sweep_headline(table, decisive)
    lives = dict.fromkeys(metric for each in found for metric in each.survival)
    table.survival = table_of([*lives], None, [])
    split = [(each, *part) for each in played for part in each.figures.by_first.items()]
    by_first = pd.DataFrame(
        [each.key | {"starter": team, **each.changes} for each, team, _ in split]
    )
    if split:
        wins = _columns([own for *_, own in split], shares)
        by_first = pd.concat([by_first, wins], axis=1).assign(problem="")
    index = [*level, "starter"] if split else ()
    table.by_first = StudyTable.of(by_first, caption, table.attrs["figures"], index)
    return table


def _columns(rows: Sequence[Estimates], metrics: Sequence[str]) -> pd.DataFrame:
    """Three for each metric. They are empty where a row lacks it."""
    places = {metric: at for at, metric in enumerate(metrics)}
    values = np.full((len(rows), len(metrics), len(Estimate._fields)), np.nan)
    for cells, row in zip(values, rows, strict=True):
        for metric in row.keys() & places.keys():
            cells[places[metric]] = row[metric]
    names = [name for metric in metrics for name in interval_columns(metric)]
    return pd.DataFrame(values.reshape(len(rows), len(names)), columns=names)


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
