"""`check`: designs against their own targets."""

from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

from battleforge.analysis.arguments import design_list
from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.results.endings import difficulty_text
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.study_table import (
    Figure,
    StudyTable,
    cells,
    estimate_in,
    readable,
)
from battleforge.analysis.results.summary_text import distinct_titles, range_text, shared_names
from battleforge.analysis.running.executors import Workers
from battleforge.analysis.running.simulation import checked_matches
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.studies.starters import decisive_start_note, starter_text
from battleforge.core.model.targets import Verdict, verdict
from battleforge.core.protocols import Bots, Design

VERDICT_MATCHES = 10_000
_COLUMNS = ["metric", "target_low", "target_high", "value", "low", "high", "verdict"]


class Check(StudyTable):
    """A row for each target: its ends, the measured `value`, `low` and `high`, and a `verdict`."""

    def _shown(self) -> list[str | pd.DataFrame]:
        caption, _, *notes = super()._shown()
        return [caption, *([] if self.empty else [target_texts(self)]), *notes]


def target_texts(table: pd.DataFrame) -> pd.DataFrame:
    shown, ends = readable(table), ["target_low", "target_high"]
    if {*ends} <= {*shown}:
        metrics = table.index.get_level_values("metric")
        shown.insert(0, "target", [*map(range_text, metrics, table[ends].to_numpy().tolist())])
        shown = shown.drop(columns=ends)
    return shown


def check(
    designs: Design | Sequence[Design],
    n: int = VERDICT_MATCHES,
    seed: int = 0,
    bots: Bots = DEFAULT_BOT,
    *,
    executor: Workers | None = None,
    progress: bool = True,
    allow_large: bool = False,
) -> Check:
    """Test a design, or a list of them, against its `[targets]`, with a row for each target.

    The `verdict` is "met" if the whole 95% interval is inside the target, "missed" if it is all
    outside, and otherwise "unclear". Choose `n` beforehand: trying again until a target is met
    would let luck meet it.
    """
    chosen = design_list("studies.check", designs)
    runner = StudyRunner(seed, bots, executor, progress, allow_large)
    for design in chosen:  # bad input is refused at once, even where there is nothing to play
        runner.engine(design)
    n = checked_matches(n)
    runner.require_sensible_runs("This check", [(bots, each, n) for each in chosen if each.targets])
    samples = [
        runner.play([each], n, f"Checking {each.id}")[0] if each.targets else None
        for each in chosen
    ]
    if isinstance(designs, Design) and samples[0] is not None:
        return judged(samples[0], runner)
    titles, rows, notes = distinct_titles(chosen), [], []
    for title, sample in zip(titles, samples, strict=True):
        if sample is None:
            notes.append(f"{title} has no targets. Add a [targets] table to its file.")
        else:
            rows += [{"design": title} | row for row in target_rows(sample)]
            notes += [f"{title}: {note}" for note in _notes(sample)]
    methods = dict.fromkeys(runner.method(each, "for each") for each in samples if each is not None)
    method = " ".join(methods)
    index = ["metric"] if isinstance(designs, Design) else ["design", "metric"]
    table = pd.DataFrame(rows, columns=[*index[:-1], *_COLUMNS])
    units = shared_names(chosen)
    return Check.of(table, method, {"value": Figure()}, index, notes, method=method, units=units)


def judged(sample: Sample, runner: StudyRunner, targets: Any = None) -> Check:
    table = pd.DataFrame(target_rows(sample, targets), columns=_COLUMNS)
    method = runner.method(sample)
    caption = f"{sample.design.title}: {method}"
    notes, more = _notes(sample), {"method": method, "units": shared_names([sample.design])}
    return Check.of(table, caption, {"value": Figure()}, ["metric"], notes, **more)


def target_rows(sample: Sample, targets: Any = None) -> list[dict[str, Any]]:
    rows = []
    for metric, (low, high) in (targets or sample.design.targets).items():
        found = sample.estimate(metric)
        row = {"metric": metric, "target_low": low, "target_high": high, **cells("value", found)}
        rows.append(row | {"verdict": verdict((low, high), found.low, found.high)})
    return rows


def opposed(first: Check, second: Check) -> list[str]:
    """Where two bots clearly differ, unless both miss the target on one side, or neither does."""

    def side(row: pd.Series) -> tuple[bool, bool]:
        return row["high"] < row["target_low"], row["low"] > row["target_high"]

    return [
        str(metric)
        for (metric, one), (_, other) in zip(first.iterrows(), second.iterrows(), strict=True)
        if side(one) != side(other)
        and estimate_in(one, "value").is_apart(estimate_in(other, "value"))
    ]


def worst(verdicts: Iterable[str]) -> Verdict:
    found = set(verdicts)
    return "missed" if "missed" in found else "unclear" if "unclear" in found else "met"


def _notes(sample: Sample) -> list[str]:
    return [
        *filter(
            None, (each(sample) for each in (difficulty_text, starter_text, decisive_start_note))
        )
    ]
