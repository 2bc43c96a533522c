"""The skill ladder in words, as a chart and as a section of a report."""

import textwrap

import pandas as pd
from matplotlib.axes import Axes

from battleforge.analysis.results.match_rows import FIRST_MOVER
from battleforge.analysis.results.summary_text import estimate_text, metric_label
from battleforge.analysis.skill.ladder import (
    BEATS,
    FEWEST_DECIDED,
    LOSES,
    OPPOSED,
    SCORE,
    WARNING,
)
from battleforge.analysis.statistics.intervals import Estimate
from battleforge.core.text.words import listed
from battleforge.reports.page.blocks import Block, Section, TableBlock, chart
from battleforge.reports.plots.colours import INK, WARNING_COLOUR
from battleforge.reports.plots.inputs import literal, plot_of
from battleforge.reports.plots.outcome_plots import share_bar, share_bar_axes, winner_legend
from battleforge.reports.plots.style import axes, nothing_to_show

SCORE_RULE = "an undecided match counts as half"
SEED_RULE = "the same result on a seed counts as half"


def _win_shares(rows: pd.DataFrame) -> pd.DataFrame:
    return rows[rows["metric"].str.startswith("win_share.")]


def reward_finding(table: pd.DataFrame) -> str:
    """Whether the top level beats the one below it."""
    rows = table.reset_index()
    top = rows[rows["metric"] == SCORE].iloc[-1]
    below = rows["bot"].unique()[-2]
    verdict = (
        "Skill is rewarded"
        if top["note"].startswith(BEATS)
        else "More thought does not pay here"
        if top["note"].startswith(LOSES)
        else "Skill makes no clear difference"
    )
    score = estimate_text("win_share", top["value"], top["low"], top["high"])
    rule = SEED_RULE if table.attrs.get("player") else SCORE_RULE
    return f"{verdict}: {top['bot']} scores {score} against {below}, where {rule}."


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
    shares, bots = _win_shares(rows), list(rows["bot"].unique())
    player, scores = table.attrs.get("player"), rows[rows["metric"] == SCORE]
    title = "How hard it is for each bot" if player else "Who wins at each level of play"
    ax = axes(ax, title, chart_size(table))
    teams = [metric.removeprefix("win_share.") for metric in shares["metric"].unique()]
    if len(teams) != 2 or len(shares) != 2 * len(bots):
        return nothing_to_show(ax, "This needs both teams' win shares at each level.")
    for y, bot in enumerate(reversed(bots)):
        first, second = shares.loc[shares["bot"] == bot, list(Estimate._fields)].to_numpy()
        share_bar(ax, y, teams, Estimate(*first), Estimate(*second))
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


def chart_size(table: pd.DataFrame) -> tuple[float, float]:
    return 9, 1.4 + 0.6 * table.reset_index()["bot"].nunique() + 0.3 * len(warnings(table))


def ladder_section(table: pd.DataFrame, introduction: str) -> Section:
    columns: dict[str, dict[str, str]] = {}
    for row in table.reset_index().to_dict("records"):
        metric, figures = row["metric"], (row["value"], row["low"], row["high"])
        column = columns.setdefault(row["bot"], {"matches": f"{row['matches']:,}"})
        if metric == SCORE:
            label = f"score against the level below ({SCORE_RULE})"
            if table.attrs.get("player"):
                label = f"score against the bot below ({SEED_RULE})"
            column[label] = estimate_text("win_share", *figures)
        elif metric != FIRST_MOVER or not table.attrs.get("player"):
            column[metric_label(metric, table)] = estimate_text(metric, *figures)
    numbers = pd.DataFrame(columns).fillna("").rename_axis("").reset_index()
    blocks: list[Block] = [
        f"{introduction} {reward_finding(table)}",
        [chart(skill_ladder, table, size=chart_size(table))],
        TableBlock(numbers, data=table),
    ]
    return Section("Skill ladder", blocks)
