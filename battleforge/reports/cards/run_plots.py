"""Plots of runs: what picks are worth, and where runs end."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from battleforge.analysis.cards import worth
from battleforge.analysis.cards.gifts import WINS
from battleforge.analysis.results.study_table import interval_columns
from battleforge.analysis.results.summary_text import metric_label
from battleforge.core.errors import UsageError
from battleforge.core.model.targets import is_share
from battleforge.core.text.words import suggestion
from battleforge.reports.plots import style
from battleforge.reports.plots.colours import INK, QUIET, SERIES
from battleforge.reports.plots.inputs import literal, plot_of

GOOD, BAD, PALE = SERIES[0], SERIES[1], SERIES[5]
_HALF_MARKS = {"early": ("<", -0.2), "late": (">", 0.2)}
_TOLLS = {
    "ends": "share of all runs that end there",
    "danger": "share of those who get there that end there",
    "health_lost": "health lost by those who get there",
}


def rows_size(rows: int, height: float = 0.28) -> tuple[float, float]:
    return 8.5, 1.7 + height * rows


def _percent(share: float, _: float) -> str:
    return f"{100 * share:g}%"


def _gain_text(metric: str) -> str:
    words = "points of win share" if is_share(metric) else metric_label(metric)
    return f"{'floors' if metric == 'floor' else words} gained"


def _chosen(metric: str, choices: list[str]) -> str:
    if metric not in choices:
        raise UsageError(
            f"There is no metric {metric!r} in the table. {suggestion(metric, choices)}"
        )
    return metric


@plot_of("bf.studies.card_worth", "kind", "label", "worth", "verdict")
def card_worth(table: pd.DataFrame, metric: str | None = None, *, ax: Axes | None = None) -> Axes:
    """What each card and relic adds to a run. Takes `bf.studies.card_worth`."""
    judged = table.attrs.get("metric", WINS)
    columns = {metric: column for metric, column in worth.COLUMN_OF.items() if column in table}
    metric = _chosen(WINS if metric == "worth" else metric or judged, [*columns])
    rows = pd.DataFrame(table).reset_index().dropna(subset=columns[metric])
    ax = style.axes(ax, "What each card and relic is worth", rows_size(len(rows)))
    if rows.empty:
        return style.nothing_to_show(ax, "No run got as far as a pick.")
    rows = rows.sort_values(["kind", columns[metric]], ascending=[True, False], ignore_index=True)
    scale = 100 if is_share(metric) else 1
    colours = [PALE if value > 0 else SERIES[4] for value in rows[columns[metric]]]
    names = zip(rows["label"], rows["kind"], strict=True)
    labels = [literal(label, 24) + " (relic)" * (kind == "relic") for label, kind in names]
    style.interval_bars(ax, scale * rows[[*interval_columns(columns[metric])]], labels, colours)
    if metric == judged:
        marks = {
            half: ax.plot(scale * rows[half], rows.index + shift, mark, color=colour, ms=4.5)[0]
            for (half, (mark, shift)), colour in zip(_HALF_MARKS.items(), (GOOD, BAD), strict=True)
            if half in rows and rows[half].notna().any()
        }
        if marks:
            style.top_legend(ax, [*marks.values()], [f"taken {half}" for half in marks])
        for y, verdict in enumerate(rows["verdict"]):
            style.margin_note(ax, y, verdict, QUIET if verdict == worth.UNCLEAR else INK)
    for first in rows.drop_duplicates("kind").index[1:]:
        ax.axhline(first - 0.5, color=QUIET, lw=0.8, ls=":")
    ax.axvline(0, color=QUIET, lw=1)
    style.footnote(ax, table, f"{_gain_text(metric)} against going without, with 95% intervals")
    return ax


@plot_of("bf.studies.card_pairs", "label", "together", "extra", "verdict")
def card_pairs(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """What two picks gain together, beside the sum of the two. Takes `bf.studies.card_pairs`."""
    rows, metric = table.dropna(subset="together"), table.attrs.get("metric", WINS)
    ax = style.axes(ax, "Two picks together", rows_size(len(rows), 0.4))
    if rows.empty:
        return style.nothing_to_show(ax, "No run got as far as a pick.")
    scale = 100 if is_share(metric) else 1
    labels = [literal(label, 36) for label in rows["label"]]
    style.interval_bars(ax, scale * rows[[*interval_columns("together")]], labels, PALE)
    sums = scale * (rows["together"] - rows["extra"])
    (mark,) = ax.plot(sums, range(len(rows)), "D", color=BAD, ms=6, zorder=3)
    for y, verdict in enumerate(rows["verdict"]):
        style.margin_note(ax, y, verdict, QUIET if verdict == worth.UNCLEAR else INK)
    ax.axvline(0, color=QUIET, lw=1)
    style.top_legend(ax, [Patch(color=PALE), mark], ["together", "the sum of each alone"])
    style.footnote(ax, table, f"{_gain_text(metric)}, with 95% intervals")
    return ax


@plot_of("bf.studies.by_floor", "floor", "kind", "health", "health_before", "ends")
def by_floor(table: pd.DataFrame, metric: str = "health", *, ax: Axes | None = None) -> Axes:
    """The hero's health along a run, or where runs end. Takes `bf.studies.by_floor`.

    `metric` may also be "ends", "danger" or "health_lost".
    """
    rows, metric = pd.DataFrame(table).reset_index(), _chosen(metric, ["health", *_TOLLS])
    ax = style.axes(ax, "Health along the way" if metric == "health" else _title(metric, "floor"))
    if rows.empty:
        return style.nothing_to_show(ax, "The table has no rows.")
    if metric == "health":
        _health_lines(ax, rows)
    else:
        value, low, high = rows[[*interval_columns(metric)]].to_numpy(float).T
        whiskers = {"ecolor": INK, "lw": 1, "capsize": 2}
        reach = abs(value - low), abs(high - value)
        ax.bar(rows["floor"], value, 0.7, color=SERIES[4], yerr=reach, error_kw=whiskers)
    if metric in ("ends", "danger"):
        ax.yaxis.set_major_formatter(_percent)
    if len(rows) <= 12:
        kinds = zip(rows["floor"], rows["kind"], strict=True)
        ax.set_xticks(
            rows["floor"], [f"{n}" + f"\n{kind}" * (kind != "fight") for n, kind in kinds]
        )
    else:
        ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    told = _TOLLS.get(metric, "mean health at the end")
    style.footnote(ax, table, f"{told}, by floor", "with 95% intervals" * (metric != "health"))
    return ax


def _title(metric: str, thing: str) -> str:
    return f"What each {thing} costs" if metric == "health_lost" else f"Which {thing} ends runs"


def _health_lines(ax: Axes, rows: pd.DataFrame) -> None:
    """Those still going are those who arrive on the next floor, or who win."""
    going = (rows["reached"] - rows["ends"]).where(lambda share: share > 0)
    (alive,) = ax.plot(rows["floor"], rows["health"] / going, "o--", color=QUIET, ms=4, lw=1.2)
    (every,) = ax.plot(rows["floor"], rows["health"], "o-", color=GOOD, ms=5, lw=2)
    ax.fill_between(rows["floor"], rows["health_low"], rows["health_high"], color=GOOD, alpha=0.2)
    ax.set_ylim(bottom=0)
    style.top_legend(ax, [alive, every], ["runs still going", "all runs, with 0 once ended"])


@plot_of("bf.studies.by_enemy", "label", "ends", "danger", "health_lost")
def by_enemy(table: pd.DataFrame, metric: str = "ends", *, ax: Axes | None = None) -> Axes:
    """Which enemies end runs. Takes `bf.studies.by_enemy`.

    `metric` may also be "danger" or "health_lost".
    """
    metric = _chosen(metric, [*_TOLLS])
    rows = pd.DataFrame(table).reset_index().sort_values(metric, ascending=False, kind="stable")
    ax = style.axes(ax, _title(metric, "enemy"), (7, rows_size(len(rows))[1]))
    if rows.empty:
        return style.nothing_to_show(ax, "These runs have no fights.")
    labels = [literal(group, 30) for group in rows["label"]]
    style.interval_bars(ax, rows[[*interval_columns(metric)]], labels, SERIES[4])
    if metric != "health_lost":
        ax.xaxis.set_major_formatter(_percent)
    style.footnote(ax, table, f"{_TOLLS[metric]}, with 95% intervals")
    return ax
