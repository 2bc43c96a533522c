"""Plots of why a scenario leans one way: its units, its sides and its archetypes."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import Normalize
from matplotlib.patches import Patch

from battleforge.analysis.results.study_table import estimate_in, interval_columns
from battleforge.analysis.tactics.lineups import NEEDED_BY_GOAL
from battleforge.core.drawing.colours import team_colours
from battleforge.core.text.words import capitalised, listed, shortened
from battleforge.reports.plots import style
from battleforge.reports.plots.colours import INK, QUIET, SERIES
from battleforge.reports.plots.grids import coloured_grid
from battleforge.reports.plots.inputs import literal, plot_of
from battleforge.reports.tactics.shaded_grids import DASH, RED_TO_BLUE, shaded_grid

MOST_TEAMS = 35
_SHIFTS = {"value": 0, "if_first": -0.22, "if_second": 0.22}  # of each dot from its row


@plot_of("bf.studies.worth", "team", "kind", "label", "worth", "used")
def worth(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """What each ability and unit adds to its team's win share. Takes `bf.studies.worth`."""
    rows = pd.DataFrame(table).reset_index()
    things = "ability, weapon" if (rows["kind"] == "weapon").any() else "ability"
    ax = style.axes(ax, f"What each {things} and unit is worth", worth_size(len(rows)))
    if rows.empty:
        return style.nothing_to_show(ax, "The table has no rows.")
    teams = list(table.attrs.get("teams", rows["team"].unique()))
    rows = rows.sort_values(["kind", "worth"], ascending=[True, False], ignore_index=True)
    colours = [team_colours(teams, team).body for team in rows["team"]]
    labels = [literal(label, 28) for label in rows["label"]]
    style.interval_bars(ax, 100 * rows[list(interval_columns("worth"))], labels, colours)
    for y, row in enumerate(rows.to_dict("records")):
        use = f"{row['uses']:.1f} {'actions' if row['kind'] == 'unit' else 'uses'} a match"
        verdict = "a goal needs it" if row.get("problem") == NEEDED_BY_GOAL else row["verdict"]
        note = "; ".join(filter(None, (verdict, use * pd.notna(row["uses"]))))
        style.margin_note(ax, y, note, QUIET if row["verdict"] == "unclear" else INK)
    for first in rows.drop_duplicates("kind").index[1:]:
        ax.axhline(first - 0.5, color=QUIET, lw=0.8, ls=":")
    ax.axvline(0, color=QUIET, lw=1)
    swatches = [Patch(color=team_colours(teams, team).body) for team in teams]
    style.top_legend(ax, swatches, [literal(team, 20) for team in teams])
    style.footnote(ax, table, "points of win share lost without it, with 95% intervals")
    return ax


def worth_size(rows: int) -> tuple[float, float]:
    return 8.5, 1.6 + 0.26 * rows


@plot_of("bf.studies.sides", "setup", "value")
def sides(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """The score of one side of the map, with other units on it. Takes `bf.studies.sides`."""
    rows = pd.DataFrame(table).reset_index().to_dict("records")
    ax = style.axes(ax, "The map, or the units?", (8.5, 3.4))
    if not rows:
        return style.nothing_to_show(ax, "The table has no rows.")
    for y, row in enumerate(rows):
        marks = [
            style.dot(ax, estimate_in(row, name), y + shift, colour, is_filled=not shift)
            for (name, shift), colour in zip(_SHIFTS.items(), SERIES, strict=False)
            if name in row
        ]
        style.margin_note(ax, y, "cannot be set up" if row["problem"] else f"{row['value']:.0%}")
    style.label_rows(ax, [literal(row["setup"], 40) for row in rows])
    style.share_axis(ax)
    if len(marks) == len(_SHIFTS):
        style.top_legend(ax, marks, ["all matches", "when it begins", "when it does not"])
    team, *_ = table.attrs.get("teams", ["the first team"])
    style.footnote(ax, table, f"score of the side of {literal(team, 20)}, with 95% intervals")
    return ax


@plot_of("a report's matchups", "archetype", "against", "value")
def substitutions(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """The strongest archetypes come first."""
    scores = pd.DataFrame(table)["value"].unstack()
    order = [*scores.mean(axis=1).sort_values(ascending=False, kind="stable").index]
    scores = scores.reindex(index=order, columns=order)
    ax = style.axes(ax, "Score with one unit changed", substitutions_size(len(order)))
    texts = scores.map(lambda share: DASH if pd.isna(share) else f"{100 * share:.0f}")
    names = [shortened(name, 16) for name in order]
    shaded_grid(ax, scores, texts.to_numpy(), names, order, Normalize(0, 1), RED_TO_BLUE)
    ax.set_ylabel("a team that takes this", fontsize=9)
    style.footnote(ax, table, "in place of this", "In percent. Blue: the row is the better choice.")
    return ax


def substitutions_size(archetypes: int) -> tuple[float, float]:
    return max(5.8, 2 + 0.5 * archetypes), max(3.4, 1.9 + 0.34 * archetypes)


@plot_of("bf.studies.matchups", "team")
def matchups(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Each team's score against each other, for the best 35. Takes `bf.studies.matchups`."""
    teams = [team for team in table.index if team in table.columns][:MOST_TEAMS]
    size = 4.5 + 0.22 * len(teams), 2.6 + 0.19 * len(teams)
    ax = style.axes(ax, "Each team's score against each other", size)
    if not teams:
        return style.nothing_to_show(ax, "This needs the same teams as rows and as columns.")
    mix = getattr(table, "mix", pd.DataFrame({"share": []}))["share"]
    numbers = [str(number) for number in range(1, len(teams) + 1)]
    labels = [f"{team}  {number:>2}" for team, number in zip(teams, numbers, strict=True)]
    values = table.loc[teams, teams].to_numpy(float)
    coloured_grid(ax, values, numbers, labels, True, True, lambda share: f"{100 * share:.0f}")
    ax.tick_params(axis="x", labelsize=8)
    for team, label in zip(teams, ax.get_yticklabels(), strict=True):
        label.set_fontweight("bold" if team in mix else "normal")
    lines = ["against team number. Blue: the row wins. Bold: worth picking."]
    if (judged := getattr(table, "archetypes", None)) is not None:
        by_verdict = judged.groupby("verdict").groups.items()
        text = "; ".join(f"{verdict}: {listed(names)}" for verdict, names in by_verdict)
        lines.append(literal(capitalised(text), 90) + ".")
    style.footnote(ax, table, *lines)
    return ax
