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
from battleforge.core.text.words import listed, shortened
from battleforge.reports.plots.colours import FAINT, MARKERS, SERIES
from battleforge.reports.plots.inputs import literal, plot_of, rows_where
from battleforge.reports.plots.style import axes, nothing_to_show
from battleforge.reports.tactics.shaded_grids import DASH, alike_terrains, shaded_grid

NO_SHOTS = "No missile weapon can shoot."
LEGEND_DROP_INCHES = 0.42


@plot_of("bf.exact.expected_damage", "weapon", "distance", "expected_damage")
def expected_damage(
    table: pd.DataFrame, target: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """Each weapon's average damage to a `target` by distance, in the open and in cover.

    Under `[combat]` it is a grid: by terrain, or with no `target`, for all on the first terrain.
    """
    if "attacker" in table and not table.empty:
        return _damage_grid(table, target, ax)
    rows = _unmoved_if_any(rows_where(table, "target", target))
    if rows.empty:
        return nothing_to_show(axes(ax, "Damage by distance"), NO_SHOTS)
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


def _damage_grid(table: pd.DataFrame, target: str | None, ax: Axes | None) -> Axes:
    """Under `[combat]` there are too many cases for a line each."""
    table = _unmoved_if_any(table)
    if target is None:
        rows, across = rows_where(table, "terrain", None), "target"
        subject = listed(alike_terrains(table, ["expected_damage"])[0])
    else:
        rows, across, subject = rows_where(table, "target", target), "terrain", target
    grid = _cases(rows, across, "expected_damage")
    ax = axes(ax, f"An average attack on {literal(subject, 36)}", _grid_size(grid))
    texts = grid.map(lambda damage: DASH if pd.isna(damage) else f"{damage:.1f}").to_numpy()
    scale = Normalize(0, float(table["expected_damage"].max()) or 1)
    shaded_grid(ax, grid, texts, [*grid.index], [*grid.columns], scale)
    notes = [across, f"Damage, misses included, {_shooter(rows)}."]
    notes += ["A dash: out of reach."] * bool(grid.isna().any(axis=None))
    ax.set_xlabel("\n".join(notes), fontsize=9)
    return ax


def _defeat_grid(rows: pd.DataFrame, ax: Axes | None) -> Axes:
    rows = rows_where(rows, "terrain", None)
    grid = _cases(rows, "shots", "chance")
    target, terrain = (literal(rows[key].iloc[0], 18) for key in ("target", "terrain"))
    ax = axes(ax, f"Defeating {target} on {terrain}", _grid_size(grid))
    texts = grid.map(lambda chance: "" if pd.isna(chance) else f"{100 * chance:.0f}").to_numpy()
    shaded_grid(ax, grid, texts, [*grid.index], [*map(str, grid.columns)], Normalize(0, 1))
    note = f"The chance in percent that it has fallen, {_shooter(rows)}."
    ax.set_xlabel(f"attacks, with none in return\n{note}", fontsize=9)
    return ax


def damage_grid_size(table: pd.DataFrame) -> tuple[float, float]:
    rows = rows_where(_unmoved_if_any(table), "terrain", None)
    return _grid_size(_cases(rows, "target", "expected_damage"))


def _grid_size(grid: pd.DataFrame) -> tuple[float, float]:
    down, across = grid.shape
    width = 1.2 + 0.075 * max(map(len, grid.index)) + 0.45 * across
    return max(4.8, min(width, 10)), 1.7 + 0.25 * down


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
