"""`skill`: a design's metrics for weak and strong players, side by side."""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import ClassVar, Self

import pandas as pd

from battleforge.analysis.arguments import design_list
from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.results.band_words import EXPERT, TRAINED, band_label
from battleforge.analysis.results.match_rows import FIRST_MOVER
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.study_table import Figure, StudyTable, estimate_in
from battleforge.analysis.results.summary_text import (
    INTERVALS,
    bot_text,
    change_text,
    distinct_titles,
    estimate_text,
)
from battleforge.analysis.running.executors import Workers
from battleforge.analysis.running.simulation import checked_matches
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.skill.headline import headline, own_metrics
from battleforge.analysis.skill.ladder import (
    SCORE,
    Level,
    ladder_table,
    points_against,
    require_player,
    sole_player,
)
from battleforge.analysis.studies.band_runs import (
    FULL_MATCHES,
    Bands,
    Budget,
    require_sensible_bands,
    train_ahead,
)
from battleforge.analysis.training.appraisal import further_training, style_texts
from battleforge.analysis.training.arena import is_for_one_player
from battleforge.core.frozen import FrozenDict
from battleforge.core.protocols import Design, main_team
from battleforge.core.text.words import capitalised, listed

BUDGET = Budget(quick=1, slow=1 / 25)
SETTLED = 0.1  # the most that a reply may gain, at the end of its interval


class Skill(StudyTable):
    """A row for each `band` and `metric`, with `value`, `low`, `high`, `matches`, `note` and `bot`.

    `headline` sums it up. `styles` and `gains` are those of the training, and empty without one.
    """

    _metadata: ClassVar[list[str]] = ["headline", "styles", "gains"]
    headline: str = ""
    styles: pd.DataFrame = pd.DataFrame()
    gains: pd.DataFrame = pd.DataFrame()

    def _shown(self) -> list[str | pd.DataFrame]:
        if not {"value", "low", "high", "matches"} <= {*self.columns}:
            return super()._shown()
        parts: list[str | pd.DataFrame] = [self.headline]
        parts += [f"{self.attrs['caption']} {INTERVALS}", side_by_side(self)]
        if not self.styles.empty:
            parts += ["How trained players play:", styles_beside(self)]
        return [*parts, *self.attrs["notes"]]


class SkillOfMany(Skill):
    """Its rows, `styles` and `gains` begin with the `design`. `by_design` has each one's own."""

    _metadata: ClassVar[list[str]] = [*Skill._metadata, "by_design"]
    by_design: Mapping[str, Skill] = FrozenDict()

    @classmethod
    def joining(cls, tables: Mapping[str, Skill]) -> Self:
        def joined(parts: Iterable[pd.DataFrame]) -> pd.DataFrame:
            return pd.concat(map(pd.DataFrame, parts), keys=[*tables], names=["design"])

        table, each = cls(joined(tables.values())), tables.values()
        table.headline = "\n".join(f"{title}: {own.headline}" for title, own in tables.items())
        table.styles, table.gains = joined(t.styles for t in each), joined(t.gains for t in each)
        table.by_design = FrozenDict(tables)
        return table

    def _shown(self) -> list[str | pd.DataFrame]:
        return [part for own in self.by_design.values() for part in own._shown()]


def skill(
    design: Design | Sequence[Design],
    n: int = FULL_MATCHES,
    seed: int = 0,
    *,
    executor: Workers | None = None,
    progress: bool = True,
    allow_large: bool = False,
) -> Skill:
    """The design's metrics for novice, greedy, trained and expert players.

    `.headline` says in one sentence what the intervals bear out. `.styles` has the trained players'
    ways to play, in words, and `.gains` what a fresh best reply to them still gains: the less, the
    more their figures can be trusted. Each band also has its score against the one below, as in
    `skill_ladder`.

    Each band plays `n` matches, but a slow one, such as "expert", a twenty-fifth of that. Training
    has its full effort from the default `n`. A dungeon has no experts.

    A list of designs, such as fights, gives the rows of each, and `.by_design` has them apart.
    """
    designs = design_list("studies.skill", design)
    n, runner = checked_matches(n), StudyRunner(seed, DEFAULT_BOT, executor, progress, allow_large)
    plans, work = [], []
    for each in designs:
        require_player(each)
        bands = Bands.of(runner, each, n)
        plan = bands.plan(n, BUDGET, bands.names)
        duels = 1 + (len(runner.engine(each).bot_names) == 2 and not each.fixed_teams)
        plans.append((bands, plan))
        work.append((bands, {band: duels * matches for band, matches in plan.items()}))
    require_sensible_bands("This study of skill", work)
    train_ahead([bands for bands, _ in plans])
    tables = [
        skill_table(bands, {band: bands.play(band, matches) for band, matches in plan.items()})
        for bands, plan in plans
    ]
    if isinstance(design, Design):
        return tables[0]
    return SkillOfMany.joining(dict(zip(distinct_titles(designs), tables, strict=True)))


def skill_table(bands: Bands, samples: Mapping[str, Sample], duel_share: float = 1) -> Skill:
    """From each band's run of the design. Two bands meet in that share of the shorter run."""
    design, runner = bands.design, bands.runner
    bots = {band: bot_text(sample.bots, design) for band, sample in samples.items()}
    duels = {}
    for pair in pairwise(samples):
        n = math.ceil(duel_share * min(len(samples[band]) for band in pair))
        lower, upper = (Level(bands.bot_of(band), n, samples[band]) for band in pair)
        duels[bots[pair[1]]] = points_against(design, upper, lower, runner)
    ladder = ladder_table(design, {bots[band]: each for band, each in samples.items()}, duels)
    rows = ladder.reset_index()
    rows["band"] = rows["bot"].map({bot: band for band, bot in bots.items()})
    training = bands.training if TRAINED in samples else None
    table = Skill.of(
        rows[["band", "metric", *ladder.columns, "bot"]],
        f"{design.title}: seed {runner.seed}.",
        {"value": Figure()},
        ["band", "metric"],
        [] if training is None else _cautions(bands, samples),
        targets={metric: [*ends] for metric, ends in design.targets.items()},
        has_starters=next(iter(samples.values())).has_both_starters,
        units=ladder.attrs["units"],
        player=ladder.attrs["player"],
        has_one_player=is_for_one_player(design),
        own_metric=next(iter(own_metrics(samples[DEFAULT_BOT])), None),
    )
    table.headline = headline(samples)
    if training is not None:
        table.styles, table.gains = training.styles.copy(), training.gains.copy()
    return table


def side_by_side(table: pd.DataFrame) -> pd.DataFrame:
    """As text, with a column for each band."""
    columns: dict[str, dict[str, str]] = {}
    for row in table.reset_index().to_dict("records"):
        metric = row["metric"]
        column = columns.setdefault(band_label(row["band"]), {"matches": f"{row['matches']:,}"})
        if metric != FIRST_MOVER or not table.attrs.get("player"):
            kind = "win_share" if metric == SCORE else metric
            column[metric] = estimate_text(kind, *estimate_in(row, "value"))
    return pd.DataFrame(columns).fillna("").rename_axis("metric")


def styles_beside(table: Skill) -> pd.DataFrame:
    """As text. What one player's only style wins is in the table already."""
    if table.attrs.get("has_one_player"):
        return style_texts(table.styles, has_one_player=True).drop(columns="wins")
    return style_texts(table.styles, has_one_player=False)


def _cautions(bands: Bands, samples: Mapping[str, Sample]) -> list[str]:
    """A reply may find nothing where a search still does, so a gap to the experts counts too."""
    design = bands.design
    text = trust_text(bands.training.gains, is_for_one_player(design))
    wins = {band: each.estimate(f"win_share.{main_team(design)}") for band, each in samples.items()}
    trained = wins[TRAINED]
    if sole_player(design) and trained.high < wins[DEFAULT_BOT].low:
        text = "Trained players do worse here than casual ones, so do not rely on their figures."
    if EXPERT in wins and trained.is_apart(wins[EXPERT]):
        gap = 100 * abs(trained.value - wins[EXPERT].value)
        text += f" Experts, who also look ahead, differ from trained players by {gap:.0f} points."
    return [text, bands.caution(samples)]


def trust_text(gains: pd.DataFrame, has_one_player: bool = False) -> str:
    """How far the trained figures may be from those of players with nothing left to learn."""
    found = {team: estimate_in(row, "gain") for team, row in gains.iterrows()}
    amounts = listed(
        change_text("win_share", *gain) + f" for {team}" * (not has_one_player)
        for team, gain in found.items()
    )
    text = f"{capitalised(further_training(has_one_player))} gains {amounts}."
    if max(gain.high for gain in found.values()) <= SETTLED:
        return f"{text} So training has little left to find."
    if clear := [gain.value for gain in found.values() if gain.low > 0]:
        return f"{text} So a trained win share may be off by about {100 * max(clear):.0f} points."
    return f"{text} That is too few matches to tell how much is left to learn."
