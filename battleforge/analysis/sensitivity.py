"""Sensitivity: which of a design's numbers matter most."""

from functools import partial
from typing import Any, NamedTuple

import pandas as pd

from battleforge.analysis.arguments import require_design
from battleforge.analysis.claims import Claim, beyond, holm
from battleforge.analysis.dials import Dial, dials_of
from battleforge.analysis.executors import Workers
from battleforge.analysis.lab import Lab
from battleforge.analysis.overview import estimate_text, metric_label
from battleforge.analysis.samples import Sample
from battleforge.analysis.seating import DEFAULT_BOT
from battleforge.analysis.starters import starter_text
from battleforge.analysis.statistics import Estimate
from battleforge.analysis.tables import Figure, Study, cells
from battleforge.analysis.variants import Variant, variant
from battleforge.core.errors import UsageError
from battleforge.core.protocols import Bots, Design, require_valid
from battleforge.core.words import suggestion

WAYS = {"down": -1, "up": 1}
FOREGONE = 0.99  # a win share from which the win counts as certain


class Nudge(NamedTuple):
    dial: Dial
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
) -> Study:
    """Move every number in play one step each way, and rank them by how far a metric moves.

    A row has the number's `label`, `current` value and `step`, and the changes `down` and `up`,
    each with its 95% interval. `clear` names the ways in which the change is too large to be luck.
    By default the `metric` is the first team's win share, unless a lone player always wins.
    """
    require_design("studies.sensitivity", design)
    require_valid(design)
    if metric is not None and metric not in design.metrics:
        raise UsageError(f"There is no metric {metric!r}. {suggestion(metric, design.metrics)}")
    lab = Lab(seed, bots, executor, progress, allow_large)
    return ranked(design, nudges(design), lab, n, metric)


def nudges(design: Design) -> list[Nudge]:
    return [
        Nudge(dial, way, variant(design, {dial.path: dial.moved(steps)}))
        for dial in dials_of(design).in_play()
        for way, steps in WAYS.items()
    ]


def telling_metric(sample: Sample) -> str:
    """A win that is certain would hide every change, so then it is the game's next best."""
    wins = f"win_share.{sample.design.team_ids[0]}"
    if sample.estimate(wins).value < FOREGONE:
        return wins
    return next((each for each in ("health_left", "gold") if each in sample.outcomes), wins)


def ranked(design: Design, every: list[Nudge], lab: Lab, n: int, metric: str | None) -> Study:
    playable = [each for each in every if each.variant.design is not None]
    lab.require_sensible("This sensitivity study", design, len(playable) + 1, n)
    designs = [design, *(each.variant.design for each in playable)]
    base, *samples = lab.play(designs, n, "Moving each number")
    metric, dials = metric or telling_metric(base), dials_of(design)
    rows: dict[str, dict[str, Any]] = {}
    for dial, way, tried in every:
        head = {"label": dials.label(dial.path), "current": dial.value, "step": dial.step}
        row = rows.setdefault(dial.path, {"path": dial.path, **head, "clear": [], "problem": ""})
        row |= cells(way, Estimate())
        row["problem"] = f"{row['problem']} {tried.problem}".strip()
    changes = [partial(base.change_to, sample, metric) for sample in samples]
    verdicts = holm([Claim(change, beyond(0)) for change in changes])
    for (dial, way, _), change, is_clear in zip(playable, changes, verdicts, strict=True):
        rows[dial.path] |= cells(way, change())
        rows[dial.path]["clear"] += [way] * is_clear
    table = pd.DataFrame(rows.values(), dtype=object).set_index("path")
    figures = [column for way in WAYS for column in cells(way, Estimate())]
    table = table.astype(dict.fromkeys(figures, float))
    table["clear"] = table["clear"].map(" and ".join)
    swing = table[list(WAYS)].abs().max(axis=1).sort_values(ascending=False, kind="stable")
    table = table.loc[swing.index, ["label", "current", "step", *figures, "clear", "problem"]]
    method = lab.method(base, "for each step")
    caption = (
        f"{design.title}: the change in the {metric_label(metric)}, from "
        f"{estimate_text(metric, *base.estimate(metric))}. {method}"
    )
    return Sensitivity.of(
        table,
        caption,
        dict.fromkeys(WAYS, Figure(metric, is_change=True)),
        notes=[starter_text(base)],
        metric=metric,
        method=method,
    )


class Sensitivity(Study):
    def _shown(self) -> list[str | pd.DataFrame]:
        """Why a step cannot be taken is seldom news, and would swamp the table."""
        return [
            part if isinstance(part, str) else part.drop(columns="problem", errors="ignore")
            for part in super()._shown()
        ]
