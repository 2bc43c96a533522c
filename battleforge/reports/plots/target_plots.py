"""Plots of designs against their targets."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from battleforge.analysis.results.band_words import players_text
from battleforge.analysis.results.study_table import estimate_in, interval_columns
from battleforge.analysis.results.summary_text import estimate_text, metric_label, range_text
from battleforge.analysis.studies.checks import MISSED_FOR, missed_text
from battleforge.core.model.targets import is_share
from battleforge.reports.plots import style
from battleforge.reports.plots.colours import FAINT, INK, QUIET, SERIES, TARGET_BAND, WARNING_COLOUR
from battleforge.reports.plots.inputs import chosen_metric, literal, plot_of, require_columns

VERDICTS = {"met": (SERIES[0], "o"), "unclear": (QUIET, "s"), "missed": (WARNING_COLOUR, "X")}


@plot_of("bf.studies.check", "metric", "target_low", "value", "verdict")
def check(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Each figure beside its target, for each band that was asked. Takes `bf.studies.check`."""
    rows = _target_rows(table)
    ax = style.axes(ax, "The targets", (8.5, 1.3 + 0.5 * len(rows)))
    if not rows:
        return style.nothing_to_show(ax, "There are no targets.")
    labels, before = [], None
    for y, row in enumerate(rows):
        metric, found = row["metric"], estimate_in(row, "value")
        least, most = row["target_low"], row["target_high"]
        colour, _ = VERDICTS[row["verdict"]]
        placed = np.clip((np.array(found) - least) / max(most - least, 1e-9), -1, 2)
        style.dot(ax, list(placed), y, colour)
        note = f"{row['verdict']}: {estimate_text(metric, *found)}"
        if row.get(MISSED_FOR) and row["verdict"] != "missed":
            note += f",\n{missed_text(row[MISSED_FOR])}"
        style.margin_note(ax, y, note, colour)
        design = f"{literal(row['design'], 22)}: " if "design" in row else ""
        target = (
            f"{design}{literal(metric_label(metric, table))}",
            range_text(metric, (least, most)),
        )
        players = players_text([row["band"]]) if row.get("band") else ""
        labels.append(
            players if target == before else "\n".join(target) + (players and f": {players}")
        )
        if players and before not in (None, target):
            ax.axhline(y - 0.5, color=QUIET, lw=0.5)
        before = target
    ax.axvspan(0, 1, color=TARGET_BAND, lw=0, zorder=0)
    style.label_rows(ax, labels)
    ax.grid(visible=False)
    ax.set_xticks([-0.5, 0.5, 1.5], ["too low", "on target", "too high"])
    ax.set_xlim(-1, 2)
    style.footnote(ax, table, "Lines are 95% intervals. Each row has its own scale.")
    return ax


def _target_rows(table: pd.DataFrame) -> list[dict[Any, Any]]:
    """Those of one target come together, with its bands in their order."""
    stronger = getattr(table, "by_band", pd.DataFrame())
    by_target: dict[object, list[dict[Any, Any]]] = {}
    for part in (table, stronger):
        for row in pd.DataFrame(part).reset_index().to_dict("records"):
            by_target.setdefault((row.get("design"), row["metric"]), []).append(row)
    for own, *others in by_target.values():
        if others and "band" not in own:
            verdicts = table.attrs["verdicts"]  # by design, and then by band
            own["band"], *_ = verdicts[own.get("design") or next(iter(verdicts))]
            own[MISSED_FOR] = ""  # their own rows say so
    return [row for rows in by_target.values() for row in rows]


@plot_of("bf.tune")
def tune(table: Any, metric: str | None = None, *, ax: Axes | None = None) -> Axes:
    """Each variant tried: the size of its change, and one metric. Takes `bf.tune`, or `.trials`."""
    trials = getattr(table, "trials", table)
    require_columns(trials, ["size", "verdict", "chosen"], "bf.tune")
    metric = chosen_metric(trials, metric)
    ax = style.axes(ax, "The search for the smallest change", (7.5, 3.8))
    key: dict[str, Any] = {}
    for verdict, (colour, mark) in VERDICTS.items():
        if len(rows := trials[trials["verdict"] == verdict]):
            value, low, high = rows[list(interval_columns(metric))].to_numpy(float).T
            ax.vlines(rows["size"], low, high, color=colour, lw=0.8)
            (key[f"targets {verdict}"],) = ax.plot(rows["size"], value, mark, color=colour, ms=5)
    chosen = trials[trials["chosen"]]
    (key["chosen"],) = ax.plot(chosen["size"], chosen[metric], "o", color=INK, mfc="none", ms=14)
    if target := trials.attrs.get("targets", {}).get(metric):
        key["this metric's target"] = style.target_band(ax, target)
    if is_share(metric):
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.xaxis.set_major_locator(MaxNLocator(steps=[1, 2, 5, 10]))
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.set_ylabel(literal(metric_label(metric, trials)), fontsize=9)
    ax.grid(axis="y", color=FAINT)
    style.side_legend(ax, list(key.values()), list(key))
    style.footnote(ax, trials, "size of the change: each number's, against its old value, added up")
    return ax
