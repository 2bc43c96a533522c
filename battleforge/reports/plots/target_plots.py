"""Plots of designs against their targets."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from battleforge.analysis.results.band_words import players_text
from battleforge.analysis.results.study_table import estimate_in
from battleforge.analysis.results.summary_text import estimate_text, metric_label, range_text
from battleforge.analysis.statistics.intervals import Array
from battleforge.analysis.studies.checks import MISSED_FOR, missed_text
from battleforge.reports.plots import style
from battleforge.reports.plots.colours import QUIET, SERIES, TARGET_BAND, WARNING_COLOUR
from battleforge.reports.plots.inputs import literal, plot_of

VERDICTS = {"met": (SERIES[0], "o"), "unclear": (QUIET, "s"), "missed": (WARNING_COLOUR, "X")}


@plot_of("bf.studies.check", "metric", "target_low", "value", "verdict")
def check(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Each figure beside its target, for each band that was asked. Takes `bf.studies.check`."""
    rows = _target_rows(table)
    has_bands = any("band" in row for row in rows)
    size = (9.5, 1.4 + 0.36 * len(rows)) if has_bands else (8.5, 1.3 + 0.5 * len(rows))
    ax = style.axes(ax, "The targets", size)
    if not rows:
        return style.nothing_to_show(ax, "There are no targets.")
    labels, before = [], None
    for y, row in enumerate(rows):
        metric, found = row["metric"], estimate_in(row, "value")
        least, most = row["target_low"], row["target_high"]
        colour, _ = VERDICTS[row["verdict"]]
        style.dot(ax, [*against_target(found, (least, most))], y, colour)
        whom = f" for {players_text([row['band']])}" if row.get("band") else ""
        note = f"{row['verdict']}{whom}: {estimate_text(metric, *found)}"
        if row.get(MISSED_FOR) and row["verdict"] != "missed":
            note += f",\n{missed_text(row[MISSED_FOR])}"
        style.margin_note(ax, y, note, colour)
        design = f"{literal(row['design'], 22)}: " if "design" in row else ""
        label = (
            f"{design}{literal(metric_label(metric, table))}\n{range_text(metric, (least, most))}"
        )
        is_same = (row.get("design"), metric) == before
        labels.append("" if is_same else label)
        if whom and y and not is_same:
            ax.axhline(y - 0.5, color=QUIET, lw=0.5)
        before = row.get("design"), metric
    target_axis(ax, labels)
    style.footnote(ax, table, "Lines are 95% intervals. Each target has its own scale.")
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


def against_target(values: Iterable[float], target: Sequence[float]) -> Array:
    """Places on the `target_axis`, on which every target runs from 0 to 1."""
    least, most = target
    places: Array = (np.array([*values], float) - least) / max(most - least, 1e-9)
    return places.clip(-1, 2)


def target_axis(ax: Axes, labels: Sequence[str]) -> None:
    ax.axvspan(0, 1, color=TARGET_BAND, lw=0, zorder=0)
    style.label_rows(ax, labels)
    ax.grid(visible=False)
    ax.set_xticks([-0.5, 0.5, 1.5], ["too low", "on target", "too high"])
    ax.set_xlim(-1, 2)
