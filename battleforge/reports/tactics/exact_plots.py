"""Plots of the exact tables. Each takes the table of the same name."""

from collections.abc import Mapping
from itertools import cycle, pairwise
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from battleforge.reports.plots.colours import (
    FAINT,
    INK,
    MARKERS,
    OVERLAP,
    QUIET,
    SERIES,
    series_colours,
)
from battleforge.reports.plots.inputs import literal, plot_of, rows_where
from battleforge.reports.plots.style import axes, nothing_to_show, side_legend

# It is see-through, so that the numbers on it can be read on a light page and on a dark one.
PURPLE = LinearSegmentedColormap.from_list("purple", ["#6a3fc010", "#6a3fc0ff"])
MOST_AREA_CURVES = 7
HATCHES = ("", "////", "....")  # once the colours run out


@plot_of("bf.exact.stat_bounds", "archetype", "stat", "lowest", "outclassed_by")
def stat_bounds(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Each archetype's range and default for each stat, with the overlaps shaded."""
    ax = axes(ax, "Stat bounds", (7, 1.4 + 0.25 * len(table)))
    if table.empty:
        return nothing_to_show(ax, "The catalog has no archetypes.")
    colours, top, ticks = series_colours(table["archetype"]), 0.0, {}
    for stat, rows in table.groupby("stat", sort=False):
        # Each stat has its own scale: health may be a hundred times defense.
        scale = max(1, rows["highest"].max())
        ax.text(0, top, f" {stat}", transform=ax.get_yaxis_transform(), weight="bold", va="center")
        for low, high in _shared_spans(rows):
            span = np.array([low, high]) / scale + [-0.008, 0.008]
            ax.fill_between(span, top + 0.5, top + len(rows) + 0.5, color=OVERLAP, lw=0)
        for y, row in enumerate(rows.to_dict("records"), start=1):
            y_at, colour = top + y, colours[row["archetype"]]
            lowest, default, highest = (
                row[key] / scale for key in ("lowest", "default", "highest")
            )
            ax.plot([lowest, highest], [y_at] * 2, color=colour, lw=6, solid_capstyle="round")
            ax.plot(default, y_at, "o", color="white", mec=INK, ms=6)
            ax.text(lowest - 0.02, y_at, row["lowest"], ha="right", va="center", size=8)
            ax.text(highest + 0.02, y_at, row["highest"], va="center", size=8)
            ticks[y_at] = literal(row["archetype"], 24) + (" *" if row["outclassed_by"] else "")
        top += len(rows) + 1.4
    ax.set_yticks(list(ticks), list(ticks.values()))
    ax.set(xlim=(-0.08, 1.1), ylim=(top - 0.6, -0.8), xticks=[])
    ax.spines["bottom"].set_visible(False)
    outclassed = table[table["outclassed_by"] != ""].drop_duplicates("archetype")
    notes = [
        f"* {literal(name, 24)} is matched or beaten on every default stat by {literal(stronger)}."
        for name, stronger in zip(outclassed["archetype"], outclassed["outclassed_by"], strict=True)
    ] or ["No archetype is matched or beaten on every default stat."]
    key = "A dot is the default. Shading marks values that two or more archetypes share."
    ax.set_xlabel(
        "\n".join(fill(line, 84) for line in [key, *notes]), fontsize=9, color=QUIET, loc="left"
    )
    return ax


def _shared_spans(rows: pd.DataFrame) -> list[tuple[int, int]]:
    ends = sorted({*rows["lowest"], *rows["highest"]})
    spans = [*pairwise(ends), *((end, end) for end in ends)]
    return [(a, b) for a, b in spans if ((rows["lowest"] <= a) & (b <= rows["highest"])).sum() > 1]


@plot_of("bf.exact.damage_curves", "source", "kind", "terrain", "bonus")
def damage_curves(
    table: pd.DataFrame, source: str | None = None, *, ax: Axes | None = None
) -> Axes:
    """Damage against defense: of every source, or of one `source` by terrain and bonus."""
    title = "Damage against defense" if source is None else f"Damage by {literal(source, 22)}"
    ax = axes(ax, title)
    if table.empty:
        return nothing_to_show(ax, "Nothing in the table deals damage.")
    if source is None:
        barest = table.groupby("terrain", sort=False)["damage"].sum().idxmax()
        least_bonus = table["bonus"].min()
        rows = table[(table["terrain"] == barest) & (table["bonus"] == least_bonus)]
        curves: dict[str, pd.DataFrame] = {}
        for (name, kind), curve in rows.groupby(["source", "kind"], sort=False):
            curves[f"{name} ({kind})" if name in curves else str(name)] = curve
        heading = f"on {literal(barest, 16)}, {_bonus_text(least_bonus)}"
    else:
        curves, heading = _by_terrain_and_bonus(rows_where(table, "source", source)), "target on"
    _draw_curves(ax, curves, "defense", heading)
    ax.set_xlabel("the target's defense", fontsize=9)
    ax.set_ylabel("damage of one hit", fontsize=9)
    return ax


def _bonus_text(bonus: object) -> str:
    return f"+{bonus} attack" if bonus else "no bonus"


def _by_terrain_and_bonus(rows: pd.DataFrame) -> dict[str, pd.DataFrame]:
    curves, rows = {}, rows_where(rows, "kind", None)  # a weapon may share an ability's id
    ignores_bonus = rows.groupby("bonus")["damage"].sum().nunique() == 1
    for bonus, with_bonus in rows.groupby("bonus"):
        terrains = {str(name): curve for name, curve in with_bonus.groupby("terrain", sort=False)}
        for names, curve in _merged(terrains).items():
            curves[f"{names} ({'any bonus' if ignores_bonus else _bonus_text(bonus)})"] = curve
    return curves


def _merged(curves: Mapping[str, pd.DataFrame]) -> dict[str, pd.DataFrame]:
    """Curves that coincide would hide each other, so they become one with all their names."""
    names: dict[tuple[int, ...], list[str]] = {}
    for name, curve in curves.items():
        names.setdefault(tuple(curve["damage"]), []).append(name)
    return {", ".join(alike): curves[alike[0]] for alike in names.values()}


def _draw_curves(ax: Axes, curves: Mapping[str, pd.DataFrame], x: str, heading: str) -> None:
    curves = _merged(curves)
    lines = [
        ax.plot(curve[x], curve["damage"], marker=marker, color=colour, ms=5, lw=1.6)[0]
        for curve, marker, colour in zip(curves.values(), cycle(MARKERS), cycle(SERIES))
    ]
    ax.set_ylim(0, 1.05 * ax.get_ylim()[1])
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    ax.grid(color=FAINT)
    side_legend(ax, lines, [fill(literal(name, 104), 26) for name in curves], heading)


@plot_of("bf.exact.area_damage", "ability", "defense", "targets")
def area_damage(table: pd.DataFrame, ability: str | None = None, *, ax: Axes | None = None) -> Axes:
    """An ability's total damage by the number of targets; by default, the first ability's."""
    rows = rows_where(table, "ability", ability)
    if rows.empty:
        return nothing_to_show(axes(ax, "Damage by targets"), "No ability deals damage.")
    ax = axes(ax, f"Total damage of {literal(rows['ability'].iloc[0], 16)}")
    curves = {}
    for _, alike in rows.groupby(rows["damage"] // rows["targets"], sort=False):
        lowest, highest = alike["defense"].min(), alike["defense"].max()
        label = f"{lowest}" if lowest == highest else f"{lowest} to {highest}"
        curves[label] = alike[alike["defense"] == lowest]
    labels = list(curves)
    spaced = np.unique(np.linspace(0, len(labels) - 1, MOST_AREA_CURVES).round().astype(int))
    _draw_curves(ax, {labels[i]: curves[labels[i]] for i in spaced}, "targets", "their defense")
    ax.set_xlabel("enemies in the area", fontsize=9)
    ax.set_ylabel("damage of one use", fontsize=9)
    return ax


@plot_of("bf.exact.healing", "ability", "target", "incoming", "healed")
def healing(table: pd.DataFrame, ability: str | None = None, *, ax: Axes | None = None) -> Axes:
    """One heal against one attack, for each target; by default, of the first ability."""
    rows = rows_where(table, "ability", ability)
    if rows.empty:
        return nothing_to_show(axes(ax, "Healing against damage"), "No ability heals.")
    ax = axes(ax, f"A turn of {literal(rows['ability'].iloc[0], 20)} against one attack")
    handles, labels = _grouped_bars(ax, rows, "target", "attacker", "incoming")
    healed = rows.drop_duplicates("target")["healed"]
    middles = np.arange(len(healed))
    line = ax.hlines(healed, middles - 0.45, middles + 0.45, color=INK, lw=2)
    ax.yaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set_xlabel("the target", fontsize=9)
    ax.set_ylabel("health a turn", fontsize=9)
    side_legend(ax, [line, *handles], ["healed", *(f"hit by {label}" for label in labels)])
    return ax


@plot_of("bf.exact.minimum_damage", "terrain", "stats", "share")
def minimum_damage(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """The share of pairings that do only the minimum damage, by terrain and level of stats."""
    ax = axes(ax, "Pairings stuck at 1 damage", (7, 3))
    if table.empty:
        return nothing_to_show(ax, "There are no pairings.")
    side_legend(ax, *_grouped_bars(ax, table, "terrain", "stats", "share"), "stats of both")
    ax.set_ylim(0, 1)
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.set_xlabel("the target's terrain", fontsize=9)
    return ax


def _grouped_bars(
    ax: Axes, rows: pd.DataFrame, group: str, series: str, height: str
) -> tuple[list[Patch], list[str]]:
    groups, colours = list(rows[group].unique()), series_colours(rows[series])
    width = 0.8 / len(colours)
    swatches = []
    for position, (name, colour) in enumerate(colours.items()):
        hatch = HATCHES[position // len(SERIES) % len(HATCHES)]
        swatches.append(Patch(facecolor=colour, edgecolor="white", hatch=hatch, lw=0))
        own = rows[rows[series] == name]
        middles = own[group].map(groups.index) - 0.4 + (position + 0.5) * width
        ax.bar(middles, own[height], width * 0.9, color=colour, ec="white", hatch=hatch, lw=0)
    _name_columns(ax, groups)
    ax.grid(axis="y", color=FAINT)
    return swatches, [literal(name, 20) for name in colours]


def _name_columns(ax: Axes, names: list[str]) -> None:
    labels = [literal(name, 16) for name in names]
    is_crowded = len(labels) * max(map(len, labels)) > 36
    ax.set_xticks(
        range(len(labels)), labels, rotation=40 * is_crowded, ha="right" if is_crowded else "center"
    )


@plot_of("bf.exact.hits_to_defeat", "stats", "attacker", "target", "hits")
def hits_to_defeat(table: pd.DataFrame, stats: str = "default", *, ax: Axes | None = None) -> Axes:
    """The hits that each archetype needs to defeat each other, at one level of `stats`."""
    ax = axes(ax, f"Hits at {literal(stats)} stats", (4.6, 3.8))
    if table.empty:
        return nothing_to_show(ax, "The catalog has no archetypes.")
    rows = rows_where(table, "stats", stats)
    attackers, targets = list(rows["attacker"].unique()), list(rows["target"].unique())
    hits = rows.pivot_table(index="attacker", columns="target", values="hits").loc[
        attackers, targets
    ]
    scale = LogNorm(1, max(2, table["hits"].max()))  # the same for every level of stats
    ax.imshow(hits, cmap=PURPLE, norm=scale, aspect="auto")
    for row in rows.to_dict("records"):
        ax.text(
            targets.index(row["target"]),
            attackers.index(row["attacker"]),
            f"{row['hits']}{'*' if row['at_minimum'] else ''}",
            color="white" if scale(row["hits"]) > 0.7 else INK,
            size=min(11, 90 / len(targets)),
            ha="center",
            va="center",
        )
    _name_columns(ax, targets)
    ax.set_yticks(range(len(attackers)), [literal(name, 16) for name in attackers])
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    ax.set_xlabel("target\n* each hit does only 1 damage", fontsize=9)
    ax.set_ylabel("attacker", fontsize=9)
    return ax
