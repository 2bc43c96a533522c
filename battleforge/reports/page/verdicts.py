"""A design against its targets, for each band of players."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from battleforge.analysis.results.band_words import band_label, players_text, uncapitalised
from battleforge.analysis.results.study_table import estimate_in
from battleforge.analysis.results.summary_text import estimate_text, metric_label, range_text
from battleforge.analysis.studies.band_runs import second_band
from battleforge.analysis.studies.checks import (
    Check,
    judged,
    rows_by_band,
    target_rows,
    target_texts,
    worst,
)
from battleforge.analysis.studies.starters import DECISIVE_START_WARNING, decisive_start_note
from battleforge.core.protocols import has_player
from battleforge.core.text.words import capitalised, listed
from battleforge.reports.page.blocks import Judged, TableBlock, in_words
from battleforge.reports.page.context import ReportContext

_ALL_MET = {1: "The target is met.", 2: "Both targets are met."}


@dataclass(frozen=True)
class Targets:
    verdict: str  # for the report's own bots; "none" if there are no targets
    words: str
    table: TableBlock | None = None
    missed_for: str = ""  # the stronger bands that miss a target which those bots do not

    @property
    def look(self) -> str:
        return "mixed" if self.missed_for and self.verdict != "missed" else self.verdict


def targets(context: ReportContext) -> Targets:
    if not context.sample.design.targets:
        return Targets("none", "This design sets no targets, so there is none to meet or miss.")
    check = judged(context.sample, context.runner)
    verdict, missed = worst(check["verdict"]), missed_by_stronger(context)
    named = named_metrics(check.index[check["verdict"] == verdict], context)
    words = {
        "met": _ALL_MET.get(len(check), f"All {len(check)} targets are met."),
        "missed": f"{capitalised(_count(check, verdict))} missed: {named}.",
        "unclear": f"Nothing is missed, but {_count(check, verdict)} too close to call: {named}.",
    }[verdict]
    words = _for_whom(words, context)
    if verdict != "missed" and decisive_start_note(context.sample):
        words += DECISIVE_START_WARNING
    bands = [band for band in context.bands.stronger if any(band in b for b in missed.values())]
    return Targets(verdict, words, _table(check, context), ", ".join(bands))


def missed_by_stronger(context: ReportContext) -> dict[str, list[str]]:
    """By metric, where the report's own bots do not miss it."""
    own = {row["metric"]: row["verdict"] for row in target_rows(context.sample)}
    found: dict[str, list[str]] = {}
    for row in rows_by_band({band: context.by_band[band] for band in context.bands.stronger}):
        if row["verdict"] == "missed" != own[row["metric"]]:
            found.setdefault(row["metric"], []).append(row["band"])
    return found


def _for_whom(words: str, context: ReportContext) -> str:
    """The verdict of the report's own bots, with what stronger players make of the targets."""
    own, stronger = context.bands.own, context.bands.stronger
    if not has_player(context.sample.design):
        return words
    groups: dict[tuple[str, tuple[str, ...]], list[str]] = {}  # by verdict, and what they miss
    for band in (own, *stronger):
        rows = target_rows(context.by_band[band])
        missed = tuple(row["metric"] for row in rows if row["verdict"] == "missed")
        groups.setdefault((worst(row["verdict"] for row in rows), missed), []).append(band)
    (_, alike), *others = groups.items()
    sentences = [f"For {players_text(alike)}, {uncapitalised(words)}"]
    for (verdict, missed), bands in sorted(others, key=lambda each: each[0][0] == "unclear"):
        players, which = players_text(bands), "targets" if len(missed) > 1 else "target"
        sentence = {
            "missed": f"{players} miss the {which} for the {named_metrics(missed, context)}.",
            "met": f"{players} meet {'every target' if len(rows) > 1 else 'it'}.",
            "unclear": f"it is too close to call for {players}.",
        }[verdict]
        sentences.append(capitalised(sentence))
    return " ".join(sentences)


def _table(check: Check, context: ReportContext) -> TableBlock:
    """The page has a row for each band. The export has one for each target, as `check` gives."""
    design, own = context.sample.design, context.bands.own
    if not has_player(design):
        rows = target_texts(check).rename(columns={"value": "measured"})
        return TableBlock(in_words(rows, design), data=check, name="Targets")
    shown, data = [], pd.DataFrame(check)
    others = {band: context.by_band[band] for band in context.judges if band != own}
    for prefix, band in {"second_bot": second_band(others), **{b: b for b in others}}.items():
        theirs = pd.DataFrame(judged(others[band], context.runner)).loc[:, "value":]
        data = data.join(theirs.add_prefix(f"{prefix}_"))
    for band in context.judges:
        cells: dict[str, object] = {"players": band_label(band)}
        for row in target_rows(context.by_band[band]):
            metric, figure = row["metric"], estimate_in(row, "value")
            heading = (
                f"{metric_label(metric, design)}: {range_text(metric, design.targets[metric])}"
            )
            cells[heading] = Judged(row["verdict"], estimate_text(metric, *figure))
        shown.append(cells)
    return TableBlock(pd.DataFrame(shown), data=data, name="Targets")


def _count(check: pd.DataFrame, verdict: str) -> str:
    count = int((check["verdict"] == verdict).sum())
    if len(check) == 1:
        return "the target is"
    return f"{count} of {len(check)} targets {'is' if count == 1 else 'are'}"


def named_metrics(metrics: Iterable[str], context: ReportContext) -> str:
    return listed(metric_label(metric, context.sample.design) for metric in metrics)
