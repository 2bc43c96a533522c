"""A design against its targets, for each band of players."""

from collections.abc import Iterable
from dataclasses import dataclass

import pandas as pd

from battleforge.analysis.results.band_words import band_label, players_text
from battleforge.analysis.results.study_table import estimate_in
from battleforge.analysis.results.summary_text import estimate_text, metric_label, range_text
from battleforge.analysis.studies.band_runs import second_band
from battleforge.analysis.studies.checks import (
    Check,
    band_verdicts,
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
    words = _for_whom(words, verdict, context)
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


def _for_whom(words: str, verdict: str, context: ReportContext) -> str:
    """The verdict of the report's own bots, with what stronger players make of the targets."""
    own, stronger = context.bands.own, context.bands.stronger
    if not stronger:
        return words
    verdicts = band_verdicts({band: context.by_band[band] for band in (own, *stronger)})
    alike = [band for band in verdicts if verdicts[band] == verdict]
    differing: dict[tuple[str, str], list[str]] = {}
    for band in stronger:
        rows = target_rows(context.by_band[band])
        missed = [row["metric"] for row in rows if row["verdict"] == "missed"]
        own_missed = [
            row["metric"] for row in target_rows(context.sample) if row["verdict"] == "missed"
        ]
        if band in alike and (verdict == "unclear" or missed != own_missed):
            alike.remove(band)
        if band not in alike:
            differing.setdefault((verdicts[band], named_metrics(missed, context)), []).append(band)
    words = f"For {players_text(alike)}, {words[0].lower()}{words[1:]}"
    for (theirs, named), bands in differing.items():
        players, target = players_text(bands), "every target" if len(rows) > 1 else "it"
        if theirs == "missed":
            words += f" {capitalised(players)} miss the target for the {named}."
        elif theirs == "met":
            words += f" {capitalised(players)} meet {target}."
        else:
            words += f" For {players}, it is too close to call."
    return words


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
