"""Figures beside their targets, with a verdict on each."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

import pandas as pd

from battleforge.analysis.results.band_words import players_text
from battleforge.analysis.results.endings import difficulty_text
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.study_table import (
    Figure,
    StudyTable,
    cells,
    estimate_in,
    readable,
)
from battleforge.analysis.results.summary_text import (
    bot_text,
    range_text,
    shared_names,
)
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.studies.starters import decisive_start_note, starter_text
from battleforge.core.model.targets import Verdict, verdict

COLUMNS = ["metric", "target_low", "target_high", "value", "low", "high", "verdict"]
BAND_COLUMNS = [*COLUMNS, "matches", "bot"]
MISSED_FOR = "missed_for"


class Check(StudyTable):
    """A row for each target: its ends, the measured `value`, `low` and `high`, and a `verdict`.

    Where stronger players were asked too, `by_band` has their rows, and `missed_for` names those
    who miss a target.
    """

    _metadata: ClassVar[list[str]] = ["by_band"]
    by_band: pd.DataFrame = pd.DataFrame()

    def _shown(self) -> list[str | pd.DataFrame]:
        caption, _, *notes = super()._shown()
        parts: list[str | pd.DataFrame] = [caption, *([] if self.empty else [target_texts(self)])]
        if not self.by_band.empty:
            parts += [self.by_band.attrs["caption"], target_texts(self.by_band)]
        return [*parts, *notes]


def target_texts(table: pd.DataFrame) -> pd.DataFrame:
    shown, ends = readable(table), ["target_low", "target_high"]
    if {*ends} <= {*shown}:
        metrics = table.index.get_level_values("metric")
        shown.insert(0, "target", [*map(range_text, metrics, table[ends].to_numpy().tolist())])
        shown = shown.drop(columns=ends)
    if {"verdict", MISSED_FOR} <= {*shown}:
        shown["verdict"] = [*map(_qualified, shown["verdict"], shown.pop(MISSED_FOR))]
    return shown


def _qualified(verdict: str, missed_for: str) -> str:
    """A row's verdict, which is never a bare "met" if stronger players miss the target."""
    if not missed_for or verdict == "missed":
        return verdict
    return f"{verdict}, {missed_text(missed_for)}"


def missed_text(missed_for: str) -> str:
    return f"but missed for {players_text(missed_for.split(', '))}"


def check_table(
    rows: Sequence[Mapping[str, Any]],
    levels: Sequence[str],
    columns: Sequence[str],
    caption: str,
    notes: Sequence[str] = (),
    method: str = "",
) -> Check:
    """`levels` are those of the index before the metric."""
    table = pd.DataFrame(list(rows), columns=[*levels, *columns])
    return Check.of(table, caption, {"value": Figure()}, [*levels, "metric"], notes, method=method)


def rows_by_band(samples: Mapping[str, Sample], targets: Any = None) -> list[dict[str, Any]]:
    """These targets, by default the design's own, for the band of each sample."""
    return [
        {"band": band} | row | {"matches": len(sample), "bot": bot_text(sample.bots, sample.design)}
        for band, sample in samples.items()
        for row in target_rows(sample, targets)
    ]


def band_verdicts(samples: Mapping[str, Sample], targets: Any = None) -> dict[str, Verdict]:
    """Each band's, on all the targets together. `verdicts_text` puts them in words."""
    return {
        band: worst(row["verdict"] for row in target_rows(sample, targets))
        for band, sample in samples.items()
    }


def judged(sample: Sample, runner: StudyRunner, targets: Any = None) -> Check:
    table = pd.DataFrame(target_rows(sample, targets), columns=COLUMNS)
    method = runner.method(sample)
    caption = f"{sample.design.title}: {method}"
    notes, more = sample_notes(sample), {"method": method, "units": shared_names([sample.design])}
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


def sample_notes(sample: Sample) -> list[str]:
    return [
        *filter(
            None, (each(sample) for each in (difficulty_text, starter_text, decisive_start_note))
        )
    ]
