"""Where runs end and what they cost on the way, by floor and by group of enemies."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from battleforge.analysis.arguments import require
from battleforge.analysis.cards.gifts import Labelled
from battleforge.analysis.results.results import Results
from battleforge.analysis.results.study_table import Figure, StudyTable, cells, interval_columns
from battleforge.analysis.results.summary_text import bots_text
from battleforge.analysis.statistics.intervals import Estimate, estimate, mean_of_groups, wilson
from battleforge.cards.model.encounter import HERO
from battleforge.cards.model.run import CardRun
from battleforge.cards.text.runs import group_text
from battleforge.core.errors import UsageError
from battleforge.core.text.words import counted, listed

_SHARE, _HEALTH = Figure("win_share"), Figure("health")
_FIGURES = {"ends": _SHARE, "danger": _SHARE, "health_lost": _HEALTH}
_COLUMNS = ["label", "floors", *(each for name in _FIGURES for each in interval_columns(name))]


def by_floor(results: Results) -> StudyTable:
    """A row for each floor of a run. It takes what `simulate` gave.

    `reached` and `ends` are the shares of all runs that get there, and that end there without a
    win. Of those that get there, `danger` is the share that end, `health_before` is their health
    on arrival, and `health_lost` what the floor costs them. `health` is that of all runs after
    the floor, with 0 for those that have ended. Each has a 95% interval.
    """
    visits, n = _visits("by_floor", results), len(results.matches)
    groups, rows = dict(iter(visits.groupby("floor"))), []
    for number, floor in enumerate(results.design.floors, 1):  # type: ignore[attr-defined]
        here = groups.get(number, visits[:0])
        left = np.zeros(n, int)
        left[here["match"]] = here["health"] * ~here["ends"]
        before = estimate(here["health_before"]) if len(here) else Estimate()
        rows.append(
            {"floor": number, "kind": floor.kind, "pool": floor.fight or ""}
            | cells("reached", wilson(len(here), n))
            | _toll(here, n)
            | cells("health_before", before)
            | cells("health", estimate(pd.Series(left)))
        )
    note = (
        "Only the healthier runs get far, so health before flatters the later floors. The last "
        "column counts every run, with 0 for one that has ended."
    )
    figures = _FIGURES | {"reached": _SHARE, "health_before": _HEALTH, "health": _HEALTH}
    return _table(results, rows, "floor", figures, note)


def by_enemy(results: Results) -> StudyTable:
    """A row for each group of enemies that a run meets. It takes what `simulate` gave.

    `ends` is the share of all runs that end against it. Of its `fights`, `danger` is the share
    that end the run, and `health_lost` and `rounds` are the means. Each has a 95% interval.
    """
    visits, n = _visits("by_enemy", results), len(results.matches)
    run: Any = results.design
    labels = {", ".join(group): group_text(group, run.encounter) for group in run._groups}
    rows: list[dict[str, Any]] = [
        {
            "enemies": group,
            "label": labels[str(group)],
            "floors": listed(np.unique(here["floor"])),
        }
        | {"fights": len(here)}
        | _toll(here, n)
        | cells("rounds", mean_of_groups(here["rounds"], here["match"]))
        for group, here in visits.groupby("enemies", observed=True)
    ]
    rows.sort(key=lambda row: (-row["ends"], -row["health_lost"]))
    note = (
        "Late enemies meet a worn hero, so one may end runs that others have decided. The health "
        "lost, which is after any healing, shows who does the harm."
    )
    return _table(results, rows, "enemies", _FIGURES | {"rounds": Figure("rounds")}, note)


def _visits(function: str, results: Results) -> pd.DataFrame:
    require(function, results, Results, 'bf.simulate(bf.load("kiln-run"))')
    if not isinstance(results.design, CardRun):
        raise UsageError(
            f"{function} takes the results of a run, and {results.design.title} has no floors. "
            'Try bf.simulate(bf.load("kiln-run")).'
        )
    visits, matches = results._detail("floors"), results.matches
    last = matches["floor"].where(matches["winner"] != HERO, 0).to_numpy()
    return visits.assign(
        ends=visits["floor"] == last[visits["match"]],
        health_lost=visits["health_before"] - visits["health"],
    )


def _toll(visits: pd.DataFrame, n: int) -> dict[str, float]:
    ends = int(visits["ends"].sum())
    return (
        cells("ends", wilson(ends, n))
        | cells("danger", wilson(ends, len(visits)))
        | cells("health_lost", mean_of_groups(visits["health_lost"], visits["match"]))
    )


def _table(
    results: Results, rows: list[Any], index: str, figures: Mapping[str, Figure], note: str
) -> StudyTable:
    matches = counted(len(results.matches), "match", "matches")
    method = f"{matches}, seed {results.seed}, {bots_text(results.bots)}."
    frame = pd.DataFrame(rows, columns=None if rows else [index, *_COLUMNS])
    return Labelled.of(frame, results._method(), figures, [index], [note], method=method)
