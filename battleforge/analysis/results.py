"""The results of a simulation."""

from html import escape
from typing import Any

import pandas as pd

from battleforge.analysis.engine import Engine, Run
from battleforge.analysis.overview import overview, run_text
from battleforge.analysis.statistics import estimates
from battleforge.core.dice import whole_number
from battleforge.core.errors import UsageError
from battleforge.core.frozen import FrozenDict
from battleforge.core.protocols import Design

_UNIT_KEYS = ["team", "unit", "archetype"]


class Results:
    """What `simulate` found.

    `matches` has a row for each match, and `units` one for each unit in each match, or is None
    if it was left out. `bots` names each team's bot, with its version.
    """

    def __init__(self, design: Design, run: Run, engine: Engine) -> None:
        self.design = design
        self.seed = run.seed
        self.bots = FrozenDict(engine.bot_names)
        self.matches, self.units = engine.tables()
        self.matches.attrs["bots"] = dict(self.bots)  # so that a plot of the table can name them
        self._n = run.n
        self._engine = engine

    def summary(self, by: str | None = None) -> pd.DataFrame:
        """A row for each metric: its `value`, and `low` and `high`, the ends of its 95% interval.

        `by="first"` gives those rows for each team that began.
        """
        if by is None:
            return estimates(self._engine.outcomes(self.matches))
        if by != "first":
            raise UsageError(f'by must be "first" or left out, not {by!r}.')
        groups = self.matches.groupby("first", observed=True)
        tables = {team: estimates(self._engine.outcomes(rows)) for team, rows in groups}
        return pd.concat(tables, names=["first"])

    def unit_summary(self) -> pd.DataFrame:
        """A row for each unit and metric: its mean in a match, with a 95% interval."""
        if self.units is None:
            raise UsageError("This run has no table of units. Simulate again without units=False.")
        metrics = self.units.columns.drop(["match", *_UNIT_KEYS])
        tables = {
            key: estimates({metric: rows[metric] for metric in metrics})
            for key, rows in self.units.groupby(_UNIT_KEYS, observed=True)
        }
        return pd.concat(tables, names=_UNIT_KEYS)

    def replay(self, index: int) -> Any:
        """Match number `index`, finished, as the Python rules play it."""
        return self._engine.replay(whole_number("The match's number", index, 0, self._n - 1))

    def __repr__(self) -> str:
        return f"{run_text(self)}\n{overview(self).to_string()}"

    def _repr_html_(self) -> str:
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p>{escape(run_text(self))}</p>'
            f"{overview(self).to_html(border=0)}</div>"
        )
