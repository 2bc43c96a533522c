"""The variants that `tune` tried."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from battleforge.analysis.results.band_words import players_text
from battleforge.analysis.results.study_table import estimate_in, interval_columns
from battleforge.analysis.results.summary_text import metric_label, number_text, range_text
from battleforge.core.model.targets import is_share, verdict
from battleforge.reports.plots import style
from battleforge.reports.plots.colours import FAINT, INK, QUIET
from battleforge.reports.plots.inputs import chosen_metric, literal, plot_of, require_columns
from battleforge.reports.plots.target_plots import VERDICTS, against_target, target_axis

TITLE = "The search for the smallest change"


@plot_of("bf.tune")
def tune(table: Any, metric: str | None = None, *, ax: Axes | None = None) -> Axes:
    """Each variant tried: the size of its change, and one metric. Takes `bf.tune`, or `.trials`.

    For several scenarios or bands, it sets the variants beside each target instead.
    """
    trials = getattr(table, "trials", table)
    require_columns(trials, ["size", "verdict", "chosen"], "bf.tune")
    if {"design", "band"}.isdisjoint(trials.index.names):
        return _by_size(trials, chosen_metric(trials, metric), ax)
    return _by_target(trials, metric and chosen_metric(trials, metric), ax)


def _by_size(trials: pd.DataFrame, metric: str, ax: Axes | None) -> Axes:
    ax = style.axes(ax, TITLE, (7.5, 3.8))
    key: dict[str, Any] = {}
    for judged, (colour, mark) in VERDICTS.items():
        if len(rows := trials[trials["verdict"] == judged]):
            value, low, high = rows[list(interval_columns(metric))].to_numpy(float).T
            ax.vlines(rows["size"], low, high, color=colour, lw=0.8)
            (key[f"targets {judged}"],) = ax.plot(rows["size"], value, mark, color=colour, ms=5)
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


def _by_target(trials: pd.DataFrame, only: str | None, ax: Axes | None) -> Axes:
    lines = _lines(trials, only)
    ax = style.axes(ax, TITLE, (8.5, 1.7 + 0.45 * len(lines)))
    if not lines:
        return style.nothing_to_show(ax, "The table has no such rows.")
    key: dict[str, Any] = {}
    labels, before = [], None
    for y, (name, band, metric, target, rows) in enumerate(lines):
        places = against_target(rows[metric], target)
        (key["a variant"],) = ax.plot(places, [y] * len(rows), "|", color=QUIET, alpha=0.45, ms=9)
        texts = []
        for value in rows[rows["size"] == 0][metric]:
            (key["as it was"],) = ax.plot(
                against_target([value], target), [y], "o", color=INK, mfc="white", clip_on=False
            )
            texts.append(number_text(metric, value))
        colour, ending = QUIET, "not reached"
        for row in rows[rows["chosen"]].to_dict("records"):
            found = estimate_in(row, metric)
            judged = verdict(target, found.low, found.high)
            colour, _ = VERDICTS[judged]
            key.setdefault("chosen", ax.plot([], [], "o-", color=INK, lw=1.4)[0])
            style.dot(ax, [*against_target(found, target)], y, colour)
            ending = f"{number_text(metric, found.value)}, {judged}"
        style.margin_note(ax, y, " → ".join([*texts, ending]), colour)
        aim = f"{name}\n{range_text(metric, target)}"
        players = band and players_text([band])
        labels.append(players if aim == before else aim + (players and f": {players}"))
        if before not in (None, aim):
            ax.axhline(y - 0.5, color=FAINT, lw=1)
        before = aim
    target_axis(ax, labels)
    style.top_legend(ax, [*key.values()], [*key])
    style.footnote(ax, trials, "Figures from the search. Each target has its own scale.")
    return ax


def _lines(trials: pd.DataFrame, only: str | None) -> list[tuple[str, str, str, Any, pd.DataFrame]]:
    """For each design, target and band: the target's name, the band, metric, ends and rows."""
    rows, lines = pd.DataFrame(trials).reset_index(), []
    for title, targets in trials.attrs.get("targets_of", {}).items():
        own = rows[rows["design"] == title] if "design" in rows else rows
        for metric, target in targets.items() if len(own) else ():
            name = f"{literal(title, 22)}: " * ("design" in rows)
            name += literal(metric_label(metric, trials))
            for band in trials.attrs["bands"] if metric in own and only in (None, metric) else ():
                part = own[own["band"] == band] if "band" in own else own
                lines.append((name, band, metric, target, part[part[metric].notna()]))
    return lines
