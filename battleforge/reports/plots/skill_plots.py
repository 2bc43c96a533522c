"""Plots of a design at each level of skill."""

import textwrap
from collections.abc import Sequence
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Patch

from battleforge.analysis.results.band_words import band_label
from battleforge.analysis.results.match_rows import FIRST_MOVER
from battleforge.analysis.results.study_table import estimate_in
from battleforge.analysis.results.summary_text import estimate_text, metric_label, number_text
from battleforge.analysis.skill.ladder import (
    FEWEST_DECIDED,
    OPPOSED,
    SCORE,
    WARNING,
)
from battleforge.analysis.statistics.intervals import Estimate
from battleforge.core.drawing.colours import team_colours
from battleforge.core.errors import UsageError
from battleforge.core.model.targets import is_share
from battleforge.core.text.words import capitalised, listed
from battleforge.reports.plots.colours import INK, QUIET, SERIES, TARGET_BAND, WARNING_COLOUR
from battleforge.reports.plots.inputs import literal, plot_of, rows_where
from battleforge.reports.plots.outcome_plots import share_bar, share_bar_axes, winner_legend
from battleforge.reports.plots.style import (
    axes,
    dot,
    label_rows,
    margin_note,
    nothing_to_show,
    share_axis,
    top_legend,
)

SCORE_RULE = "an undecided match counts as half"
SEED_RULE = "the same result on a seed counts as half"
NO_SHARES = "This needs both teams' win shares at each level."
TITLE_LINE = 70  # letters


def _win_shares(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["metric"].str.startswith("win_share.")]


def _share_bars(ax: Axes, rows: pd.DataFrame, column: str, levels: Sequence[str]) -> list[str]:
    """One for each level, from the top. Returns the teams, or none if a share is missing."""
    shares = _win_shares(rows)
    teams = [metric.removeprefix("win_share.") for metric in shares["metric"].unique()]
    if len(teams) != 2 or len(shares) != 2 * len(levels):
        return []
    for y, level in enumerate(levels):
        first, second = shares.loc[shares[column] == level, list(Estimate._fields)].to_numpy()
        share_bar(ax, y, teams, Estimate(*first), Estimate(*second))
    return teams


@plot_of("bf.studies.skill", "band", "metric", *Estimate._fields)
def skill(table: pd.DataFrame, metric: str | None = None, *, ax: Axes | None = None) -> Axes:
    """Who wins in each band, under the headline; or one `metric`. Takes `bf.studies.skill`."""
    if "design" in table.index.names:
        raise UsageError(
            "plots.skill draws one design. Give it one of table.by_design, such as "
            f"table.by_design[{table.index.get_level_values('design')[0]!r}]."
        )
    rows = pd.DataFrame(table).reset_index()
    bands, player = list(rows["band"].unique()), table.attrs.get("player")
    if metric is not None:
        return _one_metric(table, rows_where(rows, "metric", metric), metric, ax)
    title = literal(getattr(table, "headline", ""), 400)
    title = textwrap.fill(title, 10 + len(title) // (1 + len(title) // TITLE_LINE))  # even lines
    title = title or f"{'How hard it is' if player else 'Who wins'} at each level of skill"
    ax = axes(ax, title, skill_size(table))
    if not (teams := _share_bars(ax, rows, "band", bands)):
        return nothing_to_show(ax, NO_SHARES)
    share_bar_axes(ax, [*map(band_label, bands)])
    if table.attrs.get("has_starters") and not player:
        for row in rows[rows["metric"] == FIRST_MOVER].dropna(subset="value").to_dict("records"):
            text = f"whoever begins wins {row['value']:.0%}"
            margin_note(ax, bands.index(row["band"]), text, QUIET)
    for row in rows[rows["metric"] == table.attrs.get("own_metric")].to_dict("records"):
        text = f"{metric_label(row['metric'])}: {number_text(row['metric'], row['value'])}"
        margin_note(ax, bands.index(row["band"]), text, QUIET)
    key: dict[str, Any] = {
        f"won by {literal(team, 20)}" if team else "undecided": Patch(
            color=team_colours(teams, team).body
        )
        for team in (teams[0], None, teams[1])
    }
    for side, team in enumerate(teams):
        if target := table.attrs.get("targets", {}).get(f"win_share.{team}"):
            least, most = (1 - end if side else end for end in target)
            key[f"target for {literal(team, 20)}"] = ax.axvspan(
                least, most, color=TARGET_BAND, lw=0, zorder=0
            )
            break
    top_legend(ax, [*key.values()], [*key])
    ax.set_xlabel("The lines under the bars are 95% intervals.", fontsize=9)
    return ax


def skill_size(table: pd.DataFrame) -> tuple[float, float]:
    return 9, 1.3 + 0.42 * table.reset_index()["band"].nunique()


def _one_metric(table: pd.DataFrame, rows: pd.DataFrame, metric: str, ax: Axes | None) -> Axes:
    is_score = metric == SCORE
    label = "score against the band below" if is_score else metric_label(metric, table)
    ax = axes(ax, capitalised(literal(label, 60)), (7, 1.2 + 0.42 * len(rows)))
    kind = "win_share" if is_score else metric
    for y, row in enumerate(rows.to_dict("records")):
        dot(ax, found := estimate_in(row, "value"), y, SERIES[0])
        margin_note(ax, y, estimate_text(kind, *found))
    label_rows(ax, [*map(band_label, rows["band"])])
    if is_share(kind):
        share_axis(ax)
    if target := table.attrs.get("targets", {}).get(metric):
        ax.axvspan(*target, color=TARGET_BAND, lw=0, zorder=0)
    shade = " The shaded part is the target." * bool(target)
    ax.set_xlabel(f"Lines are 95% intervals.{shade}", fontsize=9)
    return ax


def warnings(table: pd.DataFrame) -> list[str]:
    rows, sentences = table.reset_index(), []
    flagged = rows[rows["note"].str.startswith(WARNING)]

    def by_bot(metric: str) -> str:
        played = rows[(rows["metric"] == metric) & ~rows["bot"].isin(_stalled(rows))]
        return listed(f"{row.value:.0%} with {row.bot}" for row in played.itertuples())

    def is_opposed(notes: pd.Series) -> bool:
        return bool(notes.str.contains(OPPOSED, regex=False).any())

    teams, starts = _win_shares(flagged), flagged[flagged["metric"] == FIRST_MOVER]
    for metric in teams["metric"][-1:]:
        what = "The favoured team" if is_opposed(teams["note"]) else "The size of the lead"
        team = metric.removeprefix("win_share.")
        sentences.append(f"{what} changes with the bot: team {team} wins {by_bot(metric)}.")
    if not starts.empty:
        what = "Whether it pays" if is_opposed(starts["note"]) else "How much it matters"
        sentences.append(
            f"{what} to begin changes with the bot: the team that begins wins "
            f"{by_bot(FIRST_MOVER)}."
        )
    return sentences


def _stalled(rows: pd.DataFrame) -> pd.Series:
    return rows.loc[(rows["metric"] == "undecided") & (rows["value"] > 1 - FEWEST_DECIDED), "bot"]


@plot_of("bf.studies.skill_ladder", "bot", "metric", *Estimate._fields, "note")
def skill_ladder(table: pd.DataFrame, *, ax: Axes | None = None) -> Axes:
    """Who wins at each level of play, and how it fares against the level below.

    Takes `bf.studies.skill_ladder`.
    """
    rows = table.reset_index()
    bots = list(rows["bot"].unique())
    player, scores = table.attrs.get("player"), rows[rows["metric"] == SCORE]
    title = "How hard it is for each bot" if player else "Who wins at each level of play"
    ax = axes(ax, title, _ladder_size(table))
    if not (teams := _share_bars(ax, rows, "bot", bots[::-1])):
        return nothing_to_show(ax, NO_SHARES)
    for y, bot in enumerate(reversed(bots)):
        for row in scores[scores["bot"] == bot].to_dict("records"):
            score = estimate_text("win_share", row["value"], row["low"], row["high"])
            text = f"{literal(row['note'])},\nscoring {score}"
            ax.text(1.07, y, text, va="center", color=INK, fontsize=9)
    share_bar_axes(ax, [literal(bot, 24) for bot in reversed(bots)])
    role, rule = "on its own", f"Its score is against the level below, and {SCORE_RULE}."
    if player:
        role, rule = literal(player, 20), f"Its score is against the bot below: {SEED_RULE}."
    ax.set_xlabel(
        f"Each bar is a bot playing {role}. The lines under the bars are 95% intervals.\n{rule}",
        fontsize=9,
    )
    winner_legend(ax, teams).set_bbox_to_anchor((1.05, 0.2))  # beside the level with no score
    if cautions := warnings(table):
        text = "\n".join(textwrap.fill(literal(each, 300), 100) for each in cautions)
        ax.annotate(
            text,
            (0.5, 0),
            xycoords=ax.xaxis.label,
            xytext=(0, -6),
            textcoords="offset points",
            ha="center",
            va="top",
            color=WARNING_COLOUR,
            fontsize=9,
        )
    return ax


def _ladder_size(table: pd.DataFrame) -> tuple[float, float]:
    return 9, 1.4 + 0.6 * table.reset_index()["bot"].nunique() + 0.3 * len(warnings(table))
