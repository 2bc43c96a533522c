"""What a report says of weak and strong players: its headline and chart, and a section."""

from typing import NamedTuple

import pandas as pd

from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.results.band_words import bands_text, players_text
from battleforge.analysis.results.study_table import estimate_in
from battleforge.analysis.results.summary_text import estimate_text, metric_label
from battleforge.analysis.skill.ladder import BEATS, LOSES, SCORE, sole_player
from battleforge.analysis.skill.study import side_by_side, skill_table, styles_beside
from battleforge.analysis.training.arena import is_for_one_player
from battleforge.core.protocols import has_player
from battleforge.core.text.words import capitalised
from battleforge.reports.page.blocks import Block, Chart, Section, TableBlock, chart
from battleforge.reports.page.context import ReportContext
from battleforge.reports.plots import skill_plots

DUEL_SHARE = 1 / 4  # no verdict rests on those matches, and an expert's are dear
_VERBS = {BEATS: "beat", LOSES: "lose to"}


class SkillPages(NamedTuple):
    headline: str
    chart: Chart
    section: Section


def skill_pages(context: ReportContext) -> SkillPages | None:
    design, bands = context.sample.design, context.bands
    if not has_player(design):
        return None
    table = skill_table(bands, {band: context.by_band[band] for band in bands.names}, DUEL_SHARE)
    rule = skill_plots.SEED_RULE if sole_player(design) else skill_plots.SCORE_RULE
    rows = side_by_side(table).rename(
        index=lambda metric: (
            "score against the band below" if metric == SCORE else metric_label(metric, design)
        )
    )
    plain = pd.DataFrame(table)
    plain.attrs = table.attrs
    ladder = plain.reset_index().set_index(["bot", "metric"])
    blocks: list[Block] = [
        f"{capitalised(bands_text(bands.names))}. {_reward(plain)} In a score, {rule}.",
        TableBlock(
            rows.rename_axis("").reset_index(),
            data=ladder[[*ladder.columns.drop("band"), "band"]],
            name="Skill ladder",
        ),
    ]
    if not table.styles.empty:
        is_alone = is_for_one_player(design)
        styles = styles_beside(table).reset_index()
        styles = styles.drop(columns="team" if is_alone else "style")
        picking = "" if is_alone else "A team picks one of its styles for each match. "
        blocks += [
            TableBlock(
                styles, data=table.styles, name="Trained styles", heading="How trained players play"
            ),
            f"{picking}The words say how that differs from casual play. "
            + " ".join(table.attrs["notes"]),
        ]
    picture = chart(skill_plots.skill, plain, size=skill_plots.skill_size(table))
    return SkillPages(table.headline, picture, Section("Skill", blocks))


def _reward(table: pd.DataFrame) -> str:
    """Whether the band above `greedy` beats it."""
    rows = table.reset_index()
    bands = list(rows["band"].unique())
    upper = bands[bands.index(DEFAULT_BOT) + 1]
    (row,) = rows[(rows["metric"] == SCORE) & (rows["band"] == upper)].to_dict("records")
    verb = next(
        (words for note, words in _VERBS.items() if row["note"].startswith(note)), "are close to"
    )
    score = estimate_text("win_share", *estimate_in(row, "value"))
    upper, lower = (players_text([band]) for band in (upper, DEFAULT_BOT))
    basis = "going by wins alone, " * table.attrs["has_one_player"]
    return capitalised(f"{basis}{upper} {verb} {lower}, with a score of {score}.")
