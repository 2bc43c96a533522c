"""Plots of the exact tables. Each takes the table of the same name."""

from collections.abc import Mapping
from itertools import cycle, pairwise
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from battleforge.analysis.tactics.exact.own_damage import MOST_ATTACKS
from battleforge.core.text.words import shortened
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
from battleforge.reports.tactics.shaded_grids import DASH, name_columns, shaded_grid

MOST_AREA_CURVES = 7
HATCHES = ("", "////", "....")  # once the colours run out


@plot_of("bf.exact.stat_bounds", "archetype", "stat", "lowest", "outclassed_by")
def stat_bounds(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Each archetype's range and default for each stat, with the overlaps shaded."""
    ax = axes(ax, "Stat bounds", (7, 1.4 + 0.25 * len(table)))
    if table.empty:
        return nothing_to_show(ax, "The catalog has no archetypes.")
    is_judged = table["outclassed_by"].notna().any()
    table = table.assign(outclassed_by=table["outclassed_by"].fillna(""))
    colours, top, ticks = series_colours(table["archetype"]), 0.0, {}
    for stat, rows in table.groupby("stat", sort=False):
        # Each stat has its own scale: health may be a hundred times defense.
        start = min(0, rows["lowest"].min())
        scale = max(1, rows["highest"].max() - start)
        ax.text(0, top, f" {stat}", transform=ax.get_yaxis_transform(), weight="bold", va="center")
        for low, high in _shared_spans(rows):
            span = (np.array([low, high]) - start) / scale + [-0.008, 0.008]
            ax.fill_between(span, top + 0.5, top + len(rows) + 0.5, color=OVERLAP, lw=0)
        for y, row in enumerate(rows.to_dict("records"), start=1):
            y_at, colour = top + y, colours[row["archetype"]]
            lowest, default, highest = (
                (row[key] - start) / scale for key in ("lowest", "default", "highest")
            )
            ax.plot([lowest, highest], [y_at] * 2, color=colour, lw=6, solid_capstyle="round")
            ax.plot(default, y_at, "o", color="white", mec=INK, ms=6)
            if lowest < highest:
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
    if not is_judged:
        notes = ["Here more of a stat is not always better, so the duels say who outclasses whom."]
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
    """Damage against the table's stat: of every source, or of one `source` by terrain and bonus."""
    stat = next((str(c) for c in table.columns if c == "round" or "." in str(c)), "defense")
    owner, _, name = stat.replace("_", " ").rpartition(".")
    title = f"Damage against {name}" if owner != "unit" else f"Damage by the attacker's {name}"
    title = "Damage by round" if stat == "round" else literal(title)
    title = title if source is None else f"Damage by {literal(source, 30)}"
    ax = axes(ax, title, (7, max(3.6, 1 + 0.22 * table["source"].nunique() * (source is None))))
    if table.empty:
        return nothing_to_show(ax, "Nothing in the table deals damage.")
    if source is None:
        barest = table.groupby("terrain", sort=False)["damage"].sum().idxmax()
        barest = table["terrain"].iloc[0] if table.attrs.get("has_own_combat") else barest
        least_bonus = table["bonus"].min()
        rows = table[(table["terrain"] == barest) & (table["bonus"] == least_bonus)]
        curves: dict[str, pd.DataFrame] = {}
        for (each, kind), curve in rows.groupby(["source", "kind"], sort=False):
            curves[f"{each} ({kind})" if each in curves else str(each)] = curve
        heading = f"on {literal(barest, 16)}"
        heading += f", {_bonus_text(least_bonus)}" * _has_bonuses(table)
    else:
        curves, heading = _by_terrain_and_bonus(rows_where(table, "source", source)), "target on"
    _draw_curves(ax, curves, stat, heading)
    whose = "" if stat == "round" else "attacker's " if owner == "unit" else "target's "
    notes = [f"the {whose}{literal(name, 24)}"]
    notes += [f"The target is {literal(n, 24)}." for n in table.get("target", pd.Series())[:1]]
    ax.set_xlabel("\n".join(notes), fontsize=9)
    is_mean = table.attrs.get("has_own_combat")
    ax.set_ylabel("damage of an average attack" if is_mean else "damage of one hit", fontsize=9)
    return ax


def _has_bonuses(table: pd.DataFrame) -> bool:
    return not table.attrs.get("has_own_combat") or bool(table["bonus"].any())


def _bonus_text(bonus: object) -> str:
    return f"+{bonus} attack" if bonus else "no bonus"


def _by_terrain_and_bonus(rows: pd.DataFrame) -> dict[str, pd.DataFrame]:
    curves, rows = {}, rows_where(rows, "kind", None)  # a weapon may share an ability's id
    ignores_bonus = rows.groupby("bonus")["damage"].sum().nunique() == 1
    for bonus, with_bonus in rows.groupby("bonus"):
        terrains = {str(name): curve for name, curve in with_bonus.groupby("terrain", sort=False)}
        for names, curve in _merged(terrains).items():
            note = "any bonus" if ignores_bonus else _bonus_text(bonus)
            curves[f"{names} ({note})" if _has_bonuses(rows) else names] = curve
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
    is_whole = all((curve["damage"] % 1 == 0).all() for curve in curves.values())
    ax.xaxis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1))
    ax.yaxis.set_major_locator(
        MaxNLocator(
            "auto", integer=is_whole, min_n_ticks=1, steps=None if is_whole else [1, 2, 5, 10]
        )
    )
    ax.grid(color=FAINT)
    side_legend(ax, lines, [fill(literal(name, 104), 26) for name in curves], heading)


@plot_of("bf.exact.area_damage", "ability", "targets", "damage")
def area_damage(table: pd.DataFrame, ability: str | None = None, *, ax: Axes | None = None) -> Axes:
    """An ability's total damage by the number of targets; by default, the first ability's."""
    rows = rows_where(table, "ability", ability)
    if rows.empty:
        return nothing_to_show(axes(ax, "Damage by targets"), "No ability deals damage.")
    ax = axes(ax, f"Total damage of {literal(rows['ability'].iloc[0], 16)}")
    if "target" in rows:
        by_damage = rows.sort_values("damage", ascending=False, kind="stable")["target"].unique()
        curves = _merged({name: rows[rows["target"] == name] for name in by_damage})
    else:
        curves = _by_defense(rows)
    labels = list(curves)
    spaced = np.unique(np.linspace(0, len(labels) - 1, MOST_AREA_CURVES).round().astype(int))
    heading = "their archetype" if "target" in rows else "their defense"
    _draw_curves(ax, {labels[i]: curves[labels[i]] for i in spaced}, "targets", heading)
    ax.set_xlabel("enemies in the area", fontsize=9)
    ax.set_ylabel(f"damage of {'an average' if 'target' in rows else 'one'} use", fontsize=9)
    return ax


def _by_defense(rows: pd.DataFrame) -> dict[str, pd.DataFrame]:
    curves = {}
    for _, alike in rows.groupby(rows["damage"] // rows["targets"], sort=False):
        lowest, highest = alike["defense"].min(), alike["defense"].max()
        label = f"{lowest}" if lowest == highest else f"{lowest} to {highest}"
        curves[label] = alike[alike["defense"] == lowest]
    return curves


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
    is_mean = table.attrs.get("has_own_combat")
    stuck = "that average 1 damage or less" if is_mean else "stuck at 1 damage"
    ax = axes(ax, f"Pairings {stuck}", (7, 3))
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
    name_columns(ax, groups)
    ax.grid(axis="y", color=FAINT)
    return swatches, [literal(name, 20) for name in colours]


@plot_of("bf.exact.hits_to_defeat", "stats", "attacker", "target", "hits")
def hits_to_defeat(table: pd.DataFrame, stats: str = "default", *, ax: Axes | None = None) -> Axes:
    """The hits that each archetype needs to defeat each other, at one level of `stats`."""
    is_own = "weapon" in table
    side = max(4.6, 1.6 + 0.25 * table["target"].nunique())
    noun = "Attacks to defeat," if is_own else "Hits"
    ax = axes(ax, f"{noun} at {literal(stats)} stats", (side, side - 0.8))
    if table.empty:
        return nothing_to_show(ax, "The catalog has no archetypes.")
    rows = rows_where(table, "stats", stats).drop_duplicates(["attacker", "target"])
    texts = [
        DASH if pd.isna(hits) else f"{hits}{'*' * is_stuck}"
        for hits, is_stuck in zip(rows["hits"], rows["at_minimum"], strict=True)
    ]
    down, across = list(rows["attacker"].unique()), list(rows["target"].unique())
    cells = rows.assign(text=texts, hits=rows["hits"].astype(float)).set_index(
        ["attacker", "target"]
    )
    hits, words = (cells[key].unstack().loc[down, across] for key in ("hits", "text"))
    scale = LogNorm(1, np.nanmax([2, *table["hits"].astype(float)]))  # the same at every level
    shaded_grid(
        ax, hits, words.fillna("").to_numpy(), [shortened(n, 16) for n in down], across, scale
    )
    notes = ["* each hit does only 1 damage"]
    if is_own:
        notes = ["Enough at least half the time, with the best weapon."]
        notes += ["* An average attack does 1 damage or less."] * any("*" in t for t in texts)
        notes += [f"A dash: over {MOST_ATTACKS}, or never."] * bool(rows["hits"].isna().any())
    ax.set_xlabel("\n".join(["target", *notes]), fontsize=9)
    ax.set_ylabel("attacker", fontsize=9)
    return ax
