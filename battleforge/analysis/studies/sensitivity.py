"""Sensitivity: which of a design's numbers matter most."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from battleforge.analysis.arguments import require_design
from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.parameters.parameters import Parameter, parameters_of
from battleforge.analysis.parameters.variants import Variant, moved_variant
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.study_table import Figure, StudyTable, cells, estimate_in
from battleforge.analysis.results.summary_text import estimate_text, metric_label, shared_names
from battleforge.analysis.running.executors import Workers
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.statistics.claims import Claim, beyond, holm
from battleforge.analysis.statistics.intervals import Estimate
from battleforge.analysis.studies.starters import starter_text
from battleforge.core.errors import UsageError
from battleforge.core.model.references import respelt
from battleforge.core.protocols import Bots, Design, main_team, require_valid
from battleforge.core.text.words import listed, suggestion

WAYS = {"down": -1, "up": 1}
CERTAIN_WIN = 0.99  # a win share from which the win counts as certain
STALLED = 0.25  # a rise in the share of undecided matches


class SingleStep(NamedTuple):
    parameter: Parameter
    way: str
    variant: Variant


def sensitivity(
    design: Design,
    n: int = 1_000,
    seed: int = 0,
    bots: Bots = DEFAULT_BOT,
    *,
    metric: str | None = None,
    executor: Workers | None = None,
    progress: bool = True,
    allow_large: bool = False,
) -> StudyTable:
    """Move every number in play one step each way, and rank them by how far a metric moves.

    A row has the number's `label`, `current` value and `step`, and the changes `down` and `up`,
    each with its 95% interval. `clear` names the ways in which the change is too large to be luck.
    Where both ways push alike, `quirk` says so, and the row is not ranked but comes last.
    By default the `metric` is the win share of the player or the first team, unless that is
    certain. It may be any unit's survival, such as `"survival.heir"`.
    """
    require_design("studies.sensitivity", design)
    require_valid(design)
    runner = StudyRunner(seed, bots, executor, progress, allow_large)
    metrics = [*dict.fromkeys([*design.metrics, *runner.engine(design).survivors.metrics])]
    if metric is not None and (metric := respelt(metric, metrics)) not in metrics:
        raise UsageError(f"There is no metric {metric!r}. {suggestion(metric, metrics)}")
    return ranked(design, single_steps(design, parameters_of(design).in_play()), runner, n, metric)


def single_steps(design: Design, parameters: Sequence[Parameter]) -> list[SingleStep]:
    return [
        SingleStep(parameter, way, moved_variant(design, {parameter: parameter.moved(steps)}))
        for parameter in parameters
        for way, steps in WAYS.items()
    ]


def default_metric(sample: Sample) -> str:
    """A win that is certain would hide every change, so then it is the game's next best."""
    wins = f"win_share.{main_team(sample.design)}"
    if sample.estimate(wins).value < CERTAIN_WIN:
        return wins
    at_risk = (
        each
        for each in sample.survivors.metrics
        if each in sample.outcomes and 1 - CERTAIN_WIN < sample.estimate(each).value < CERTAIN_WIN
    )
    others = ("health_left", "gold", *at_risk)
    return next((each for each in others if each in sample.outcomes), wins)


def is_quirk(down: Estimate, up: Estimate) -> bool:
    """Whether both ways push alike. Then what counts is how the bot takes the present value."""
    return (down.low > 0 and up.low > 0) or (down.high < 0 and up.high < 0)


def _quirk_text(design: Design, metric: str, down: Estimate, up: Estimate) -> str:
    if not is_quirk(down, up):
        return ""
    if (team := metric.removeprefix("win_share.")) != metric:
        return f"both ways {'help' if up.value > 0 else 'hurt'} {team}"
    return f"both ways {'raise' if up.value > 0 else 'lower'} the {metric_label(metric, design)}"


def ranked(
    design: Design, every: list[SingleStep], runner: StudyRunner, n: int, metric: str | None
) -> StudyTable:
    playable = [each for each in every if each.variant.design is not None]
    runner.require_sensible("This sensitivity study", design, len(playable) + 1, n)
    designs = [design, *(each.variant.design for each in playable)]
    base, *samples = runner.play(designs, n, "Moving each number")
    metric, parameters = metric or default_metric(base), parameters_of(design)
    rows: dict[str, dict[str, Any]] = {}
    for parameter, way, tried in every:
        path = parameter.path
        head = {"label": parameters.label(path), "current": parameter.value, "step": parameter.step}
        row = rows.setdefault(path, {"path": path, **head, "clear": [], "problem": ""})
        row |= cells(way, Estimate())
        row["problem"] = f"{row['problem']} {tried.problem}".strip()
    changes = [partial(base.change_to, sample, metric) for sample in samples]
    verdicts = holm([Claim(change, beyond(0)) for change in changes])
    for (parameter, way, _), change, is_clear in zip(playable, changes, verdicts, strict=True):
        rows[parameter.path] |= cells(way, change())
        rows[parameter.path]["clear"] += [way] * is_clear
    for row in rows.values():
        row["quirk"] = _quirk_text(design, metric, *(estimate_in(row, way) for way in WAYS))
    table = pd.DataFrame(rows.values(), dtype=object).set_index("path")
    figures = [column for way in WAYS for column in cells(way, Estimate())]
    table = table.astype(dict.fromkeys(figures, float))
    table["clear"] = table["clear"].map(" and ".join)
    swing = table[list(WAYS)].abs().max(axis=1).fillna(-1).where(table["quirk"] == "", -2)
    order = swing.sort_values(ascending=False, kind="stable").index
    table = table.loc[order, ["label", "current", "step", *figures, "clear", "problem", "quirk"]]
    method = runner.method(min([base, *samples], key=len), "for each step")
    caption = (
        f"{design.title}: the change in the {metric_label(metric, design)}, from "
        f"{estimate_text(metric, *base.estimate(metric))}. {method}"
    )
    stalling = [
        f"{parameters.label(each.parameter.path)} {each.way}"
        for each, sample in zip(playable, samples, strict=True)
        if len(base.bots) > 1 and base.change_to(sample, "undecided").low > STALLED
    ]
    stall_note = (
        f"Far more matches go undecided, so that neither team gains, with {listed(stalling)}."
    )
    return Sensitivity.of(
        table,
        caption,
        dict.fromkeys(WAYS, Figure(metric, is_change=True)),
        notes=[quirk_note(table), stall_note * bool(stalling), starter_text(base)],
        metric=metric,
        start=base.estimate(metric).value,
        method=method,
        units=shared_names([design]),
    )


def quirk_note(table: pd.DataFrame) -> str:
    labels = table.loc[table["quirk"] != "", "label"]
    if labels.empty:
        return ""
    return (
        f"Not ranked: {listed(labels)}. A step down and a step up both push the same way, which "
        "is a quirk of the bot, and no lever to rely on."
    )


class Sensitivity(StudyTable):
    def _shown(self) -> list[str | pd.DataFrame]:
        """Why a step cannot be taken is seldom news, and would swamp the table."""
        return [
            part if isinstance(part, str) else part.drop(columns="problem", errors="ignore")
            for part in super()._shown()
        ]
