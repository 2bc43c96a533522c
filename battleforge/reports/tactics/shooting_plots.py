"""Plots of the exact odds of shots, and of own attacks. Each takes the table of the same name."""

from collections.abc import Mapping
from itertools import cycle
from textwrap import fill

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.ticker import MaxNLocator, PercentFormatter
from matplotlib.transforms import ScaledTranslation

from battleforge.analysis.tactics.exact.pairs import armed_name
from battleforge.core.text.words import shortened
from battleforge.reports.plots.colours import FAINT, MARKERS, SERIES
from battleforge.reports.plots.inputs import literal, plot_of, rows_where
from battleforge.reports.plots.style import axes, nothing_to_show
from battleforge.reports.tactics.shaded_grids import shaded_grid

NO_SHOTS = "No missile weapon can shoot."
LEGEND_DROP_INCHES = 0.42


@plot_of("bf.exact.expected_damage", "weapon", "distance", "expected_damage")
def expected_damage(
    table: pd.DataFrame, target: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """Each weapon's average damage to a `target` by distance, in the open and in cover."""
    rows = _unmoved_if_any(rows_where(table, "target", target))
    if rows.empty:
        return nothing_to_show(axes(ax, "Damage by distance"), NO_SHOTS)
    if "attacker" in rows:
        return _damage_grid(rows, ax)
    ax = axes(ax, f"Shots at {literal(rows['target'].iloc[0], 18)}")
    curves = {
        (str(weapon), str(terrain)): curve
        for (weapon, terrain), curve in rows.groupby(["weapon", "terrain"], sort=False)
    }
    _draw(ax, curves, "distance", "expected_damage")
    ax.set_xlabel(f"distance in tiles, {_shooter(rows)}", fontsize=9)
    ax.set_ylabel("damage of an average shot", fontsize=9)
    return ax


@plot_of("bf.exact.chance_to_defeat", "weapon", "shots", "chance")
def chance_to_defeat(
    table: pd.DataFrame, target: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """How soon each weapon defeats a `target`: at its best odds, and at its worst."""
    rows = _unmoved_if_any(rows_where(table, "target", target))
    if rows.empty:
        return nothing_to_show(axes(ax, "Chance to defeat"), NO_SHOTS)
    if "attacker" in rows:
        return _defeat_grid(rows, ax)
    ax = axes(ax, f"Defeating {literal(rows['target'].iloc[0], 18)}")
    curves = {}
    for weapon, own in rows.groupby("weapon", sort=False):
        cases = [curve for _, curve in own.groupby(["terrain", "distance"], sort=False)]
        for pick in (max, min):
            curve = pick(cases, key=lambda each: (each["chance"].sum(), each["hit_chance"].sum()))
            first = curve.iloc[0]
            alike = own[(own["terrain"] == first["terrain"]) & (own["needs"] == first["needs"])]
            nearest, farthest = alike["distance"].min(), alike["distance"].max()
            span = f"{nearest}" if nearest == farthest else f"{nearest} to {farthest}"
            curves[str(weapon), f"{first['terrain']}, {span} tiles"] = curve
    _draw(ax, curves, "shots", "chance")
    ax.set_ylim(0, 1.03)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.set_xlabel(f"shots, {_shooter(rows)}", fontsize=9)
    ax.set_ylabel("chance that it has fallen", fontsize=9)
    return ax


def _damage_grid(rows: pd.DataFrame, ax: Axes | None) -> Axes:
    """Under `[combat]` there are too many cases for a line each."""
    grid = _cases(rows, "terrain", "expected_damage")
    title = f"An average attack on {literal(rows['target'].iloc[0], 18)}"
    ax = axes(ax, title, _grid_size(len(grid)))
    texts = grid.map(lambda damage: "" if pd.isna(damage) else f"{damage:.1f}").to_numpy()
    scale = Normalize(0, float(rows["expected_damage"].max()) or 1)
    shaded_grid(ax, grid, texts, [*grid.index], [*grid.columns], scale)
    ax.set_xlabel(f"the terrain under both\nDamage, misses included, {_shooter(rows)}.", fontsize=9)
    return ax


def _defeat_grid(rows: pd.DataFrame, ax: Axes | None) -> Axes:
    rows = rows_where(rows, "terrain", None)
    grid = _cases(rows, "shots", "chance")
    target, terrain = (literal(rows[key].iloc[0], 18) for key in ("target", "terrain"))
    ax = axes(ax, f"Defeating {target} on {terrain}", _grid_size(len(grid)))
    texts = grid.map(lambda chance: "" if pd.isna(chance) else f"{100 * chance:.0f}").to_numpy()
    shaded_grid(ax, grid, texts, [*grid.index], [*map(str, grid.columns)], Normalize(0, 1))
    note = f"The chance in percent that it has fallen, {_shooter(rows)}."
    ax.set_xlabel(f"attacks, with none in return\n{note}", fontsize=9)
    return ax


def damage_grid_height(rows: pd.DataFrame) -> float:
    return _grid_size(len(_cases(_unmoved_if_any(rows), "terrain", "expected_damage")))[1]


def _grid_size(cases: int) -> tuple[float, float]:
    return 7, 1.6 + 0.26 * cases


def _cases(rows: pd.DataFrame, across: str, value: str) -> pd.DataFrame:
    """A row for each attacker and weapon, or several where the distance matters."""
    cases, columns = {}, rows[across].unique()
    for (attacker, weapon), own in rows.groupby(["attacker", "weapon"], sort=False, dropna=False):
        by_distance = own.pivot_table(value, "distance", across).reindex(columns=columns).round(9)
        alike = (by_distance.fillna(-1).diff() != 0).any(axis=1).cumsum()
        runs = [[*run.index] for _, run in by_distance.groupby(alike)]
        name = armed_name(str(attacker), None if pd.isna(weapon) else str(weapon))
        for nearest, *others in runs:
            span = f" at {nearest}" + (f" to {others[-1]}" if others else "")
            cases[shortened(name, 28) + span * (len(runs) > 1)] = by_distance.loc[nearest]
    return pd.DataFrame(cases).T


def _unmoved_if_any(rows: pd.DataFrame) -> pd.DataFrame:
    return rows_where(rows.sort_values("moved", kind="stable"), "moved", None)


def _shooter(rows: pd.DataFrame) -> str:
    return "after a move" if rows["moved"].all() else "without moving"


def _draw(ax: Axes, curves: Mapping[tuple[str, str], pd.DataFrame], x: str, y: str) -> None:
    """A colour for each weapon. Of its cases, those that coincide share a line."""
    weapons = dict.fromkeys(weapon for weapon, _ in curves)
    lines, labels = [], []
    for weapon, colour, marker in zip(weapons, cycle(SERIES), cycle(MARKERS)):
        cases: dict[tuple[float, ...], list[str]] = {}
        for (owner, case), curve in curves.items():
            if owner == weapon:
                cases.setdefault(tuple(curve[y]), []).append(case)
        for alike, dashes in zip(cases.values(), cycle(("-", "--", ":", "-."))):
            curve, face = curves[weapon, alike[0]], colour if dashes == "-" else "white"
            lines += ax.plot(
                curve[x], curve[y], ls=dashes, marker=marker, color=colour, mfc=face, ms=5, lw=1.6
            )
            labels.append(fill(f"{literal(weapon, 16)}: {literal(', '.join(alike))}", 30))
    ax.set_ylim(bottom=0)
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    ax.grid(color=FAINT)
    below = ScaledTranslation(0, -LEGEND_DROP_INCHES, ax.figure.dpi_scale_trans)
    ax.legend(
        lines,
        labels,
        ncols=2,
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=ax.transAxes + below,
        frameon=False,
        fontsize=8,
        columnspacing=1,
    )
