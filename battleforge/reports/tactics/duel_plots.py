"""The heat map of the duel table."""

from collections.abc import Hashable
from textwrap import fill
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Normalize

from battleforge.analysis.tactics.exact.duels import chance_text, with_best_weapons
from battleforge.core.text.words import listed, shortened
from battleforge.reports.plots.inputs import literal, plot_of, rows_where
from battleforge.reports.plots.style import axes, nothing_to_show
from battleforge.reports.tactics.shaded_grids import DASH, RED_TO_BLUE, alike_terrains, shaded_grid

OFTEN_UNDECIDED = 0.1


@plot_of("bf.exact.duels", "attacker", "defender", "terrain", "distance", "win", "lose")
def duels(table: pd.DataFrame, terrain: str | None = None, *, ax: Axes | None = None) -> Axes:
    """Each attacker's chance to win a fight to the death on a `terrain`, by default the first."""
    rows = rows_where(table, "terrain", terrain)
    if rows.empty:
        return nothing_to_show(axes(ax, "Duels"), "The catalog has no archetypes, or no ground.")
    terrain = rows["terrain"].iloc[0]
    alike = next(group for group in sharing_a_map(table) if terrain in group)
    size = duels_size(rows["attacker"].nunique())
    ax = axes(ax, f"Chance to win a duel on {literal(listed(alike), 36)}", size)
    best = _cells(rows)
    order = _strongest_first(table)
    down, across = ([n for n in order if n in {*best[key]}] for key in ("attacker", "defender"))
    leads, texts = (
        best.set_index(["attacker", "defender"])[key].unstack().reindex(index=down, columns=across)
        for key in ("lead", "text")
    )
    names, scale = [shortened(name, 16) for name in down], Normalize(-1, 1)
    shaded_grid(ax, leads, texts.fillna("").to_numpy(), names, across, scale, RED_TO_BLUE)
    notes = ["In percent, with its best weapon. Blue: the attacker wins. Red: it loses."]
    if best["text"].str.endswith("*").any():
        notes.append(f"* Undecided in {OFTEN_UNDECIDED:.0%} of the fights or more.")
    if best["distance"].isna().any():
        notes.append("A dash: it can never reach the defender.")
    lines = (fill(note, round(11 * size[0])) for note in notes)
    ax.set_xlabel("\n".join(["defender", *lines]), fontsize=9)
    ax.set_ylabel("attacker, who begins", fontsize=9)
    return ax


def _cells(table: pd.DataFrame) -> pd.DataFrame:
    best = with_best_weapons(table)
    return best.assign(lead=best["win"] - best["lose"], text=[*map(_cell, best.to_dict("records"))])


def sharing_a_map(table: pd.DataFrame) -> list[list[str]]:
    """The terrains, in groups whose maps a reader could not tell apart."""
    return alike_terrains(_cells(table).round({"lose": 2}), ["text", "lose"])


def duels_size(archetypes: int) -> tuple[float, float]:
    side = 0.42 * archetypes if archetypes <= 10 else 2.2 + 0.2 * archetypes
    return max(4.7, 1.7 + side), max(3.6, 1.7 + 0.8 * side)


def _strongest_first(table: pd.DataFrame) -> list[str]:
    """Over every terrain, so that all the maps of one table have the same order."""
    best = with_best_weapons(table)
    lead = best["win"] - best["lose"]
    begins, replies = (
        lead.groupby(best[key], sort=False).mean() for key in ("attacker", "defender")
    )
    strength = begins.sub(replies, fill_value=0).round(6)
    return [*strength.sort_values(ascending=False, kind="stable").index]


def _cell(row: dict[Hashable, Any]) -> str:
    if pd.isna(row["distance"]):
        return DASH
    mark = "*" if 1 - row["win"] - row["lose"] >= OFTEN_UNDECIDED else ""
    return chance_text(row["win"]).removesuffix("%") + mark
