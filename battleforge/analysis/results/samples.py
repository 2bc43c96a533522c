"""The matches of one design, without the engine that played them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from battleforge.analysis.engines.engine import Engine, Run
from battleforge.analysis.engines.survivors import NO_UNITS, Survivors
from battleforge.analysis.results.match_rows import starter_groups
from battleforge.analysis.statistics import intervals
from battleforge.analysis.statistics.intervals import (
    Estimate,
)
from battleforge.analysis.statistics.unequal_runs import change_from_longer, reversed_change
from battleforge.core.model.targets import SURVIVAL


@dataclass(frozen=True)
class Sample:
    design: Any
    bots: Mapping[str, str]
    matches: pd.DataFrame
    outcomes: Mapping[str, pd.Series]  # by metric, for the matches in which it counts
    survivors: Survivors = NO_UNITS
    usage: pd.DataFrame | None = None

    @classmethod
    def of(cls, design: Any, run: Run, engine: Engine) -> Self:
        matches = engine.matches()
        usage = engine.details().get("usage") if run.usage else None
        return cls(
            design, engine.bot_names, matches, engine.outcomes(matches), engine.survivors, usage
        )

    def __len__(self) -> int:
        return len(self.matches)

    def only(self, numbers: "pd.Index[int]") -> Self:
        """With just these matches."""
        return replace(
            self,
            matches=self.matches.loc[numbers],
            outcomes={name: each[each.index.isin(numbers)] for name, each in self.outcomes.items()},
            usage=None if self.usage is None else self.usage.loc[numbers],
        )

    def followed_by(self, later: "Sample") -> Self:
        """`later` has the next matches of the same run, numbered from 0."""

        def joined(own: Any, theirs: Any) -> Any:
            return pd.concat([own, theirs.set_axis(theirs.index + len(self))])

        bits = np.concatenate([self.survivors.bits, later.survivors.bits])
        return replace(
            self,
            matches=joined(self.matches, later.matches),
            outcomes={
                name: joined(own, later.outcome(name)) for name, own in self.outcomes.items()
            },
            survivors=self.survivors._replace(bits=bits),
            usage=None
            if later.usage is None or self.usage is None
            else joined(self.usage, later.usage),
        )

    def seen_by(self, design: Any) -> Self:
        """For a design that plays alike. Its targets may ask for other metrics."""
        if design is self.design:
            return self
        outcomes = {metric: self.outcome(metric) for metric in design.metrics}
        return replace(self, design=design, outcomes=outcomes)

    def with_ids(self, ids: Mapping[str, str]) -> Self:
        """With each unit's survival under its new id, and without that of any other unit."""
        renamed = {f"{SURVIVAL}.{old}": f"{SURVIVAL}.{new}" for old, new in ids.items()}
        metrics = [renamed.get(each, "") for each in self.survivors.metrics]
        outcomes = {
            renamed.get(metric, metric): each
            for metric, each in self.outcomes.items()
            if metric in renamed or metric not in self.survivors.metrics
        }
        return replace(self, outcomes=outcomes, survivors=self.survivors._replace(metrics=metrics))

    @property
    def has_both_starters(self) -> bool:
        return bool(self.design.starters) and self.matches["first"].nunique() > 1

    def has(self, metric: str) -> bool:
        return metric in self.outcomes or metric in self.survivors.metrics

    def outcome(self, metric: str) -> pd.Series:
        if metric in self.outcomes:
            return self.outcomes[metric]
        return self.survivors.outcome(metric, self.matches.index)

    def by_first(self) -> dict[str, Self]:
        """The matches that each team began; none where only one can, or nobody is chosen to."""
        return {team: self.only(rows.index) for team, rows in starter_groups(self.matches).items()}

    def summary(self) -> pd.DataFrame:
        return intervals.estimates(self.outcomes)

    def estimate(self, metric: str, risk: float = intervals.RISK) -> Estimate:
        return intervals.estimate(self.outcome(metric), risk)

    def change_to(self, after: "Sample", metric: str, risk: float = intervals.RISK) -> Estimate:
        """Either run may be the longer. The change then starts or ends at that run's figure."""
        was, now = self.outcome(metric), after.outcome(metric)
        if len(self) > len(after):
            return change_from_longer(was, now, len(after), risk)
        if len(self) < len(after):
            return reversed_change(change_from_longer(now, was, len(self), risk))
        return intervals.paired_change(was, now, risk)

    def points(self, team: str) -> pd.Series:
        """In each match: 1 for a win, and a half if it is undecided."""
        return self.outcomes[f"win_share.{team}"] + self.outcomes["undecided"] / 2
