"""`sweep`: a design at each value of one or two paths."""

import math
from collections.abc import Iterable, Mapping, Sized
from itertools import islice, product
from typing import Any, ClassVar

import pandas as pd

from battleforge.analysis.arguments import require_design
from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.parameters.differences import excerpts
from battleforge.analysis.parameters.parameters import parameters_of
from battleforge.analysis.parameters.variants import Variant, variant
from battleforge.analysis.results.match_rows import FIRST_MOVER
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.study_table import Figure, StudyTable, cells, interval_columns
from battleforge.analysis.results.summary_text import shared_names
from battleforge.analysis.running.executors import Workers
from battleforge.analysis.running.simulation import DEFAULT_MATCHES
from battleforge.analysis.running.study_runner import MAX_DESIGNS, StudyRunner
from battleforge.analysis.running.workload import MOST_EXAMPLES, examples
from battleforge.analysis.studies.starters import decisive_start_note
from battleforge.core.errors import UsageError
from battleforge.core.protocols import Bots, Design, level_player
from battleforge.core.text.words import shown

LONGEST_SHOWN = 48  # letters of a value, such as a script
_EXAMPLE = '{"abilities.heal.value": range(1, 8)}'


class Sweep(StudyTable):
    """A row for each variant.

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
        return [caption, table, *notes]


def sweep(
    design: Design,
    values: Mapping[str, Iterable[object]],
    n: int = DEFAULT_MATCHES,
    seed: int = 0,
    bots: Bots = DEFAULT_BOT,
    *,
    executor: Workers | None = None,
    progress: bool = True,
    allow_large: bool = False,
) -> Sweep:
    """Play a design at each value of a tweak path, or at each pair of values of two paths.

    A row has the values, and each metric with its 95% interval, such as `rounds`, `rounds_low`
    and `rounds_high`. A variant that cannot be played has no figures, and says why in `problem`.
    Every variant plays the same seeds. A very large sweep gives its size and stops, unless
    `allow_large`.
    """
    require_design("sweep", design)
    runner, choices = StudyRunner(seed, bots, executor, progress, allow_large), _choices(values)
    points = math.prod(map(len, choices.values()))
    # A variant may be far slower than the design, as with more rounds or a larger map.
    diagonal = zip(*map(_spread, choices.values()), strict=True)
    tried = (variant(design, dict(zip(choices, point, strict=True))) for point in diagonal)
    like = [each.design for each in tried if each.design is not None]
    runner.require_sensible("This sweep", like or design, points, n)
    grid = [dict(zip(choices, point, strict=True)) for point in product(*choices.values())]
    variants = [variant(design, each) for each in runner.tracked(grid, "Preparing", "variants")]
    playable = [each.design for each in variants if each.design is not None]
    if playable and not like:  # their pace is known only now
        runner.require_sensible("This sweep", playable, len(playable), n)
    samples = dict(zip(playable, runner.play(playable, n, "Sweeping"), strict=True))
    metrics = [*dict.fromkeys(m for each in (design, *playable) for m in each.metrics)]
    method = runner.method(samples[playable[0]], "for each") if playable else "none is playable."
    parameters, caption = parameters_of(design), f"{design.title}: {method}"
    decisive = sum(bool(decisive_start_note(samples[each])) for each in playable)
    start_note = f"In {decisive} of these, who begins all but settles the match: see {FIRST_MOVER}."

    def table_of(measured: list[str], notes: list[str]) -> Sweep:
        rows = pd.DataFrame([_row(each, samples.get(each.design), measured) for each in variants])
        for path in (path for path in choices if any(each is None for each in choices[path])):
            rows[path] = pd.Series([changes[path] for changes in grid], dtype=object)  # and not NaN
        return Sweep.of(
            rows,
            caption,
            {metric: Figure(metric) for metric in measured},
            notes=notes,
            method=method,
            labels={path: parameters.label(path) for path in choices},
            current={path: parameters.value(path) for path in choices},
            targets=dict(design.targets),
            units=shared_names([design]),
            player=level_player(design),
        )

    table = table_of(metrics, [start_note] * bool(decisive))
    lives = dict.fromkeys(m for each in samples.values() for m in each.survivors.metrics)
    table.survival = table_of([*lives], [])
    shares = [metric for metric in metrics if metric.startswith("win_share.")]
    by_first = [
        {"variant": position, "starter": team} | _row(each, part, shares)
        for position, each in enumerate(variants)
        if each.design is not None
        for team, part in samples[each.design].by_first().items()
    ]
    index = ["variant", "starter"] if by_first else ()
    table.by_first = StudyTable.of(by_first, caption, table.attrs["figures"], index)
    return table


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


def _row(tried: Variant, sample: Sample | None, metrics: list[str]) -> dict[str, Any]:
    row = dict(tried.changes)
    for metric in metrics:
        if sample is not None and sample.has(metric):
            row |= cells(metric, sample.estimate(metric))
        else:
            row |= dict.fromkeys(interval_columns(metric), math.nan)
    return row | {"problem": tried.problem}
