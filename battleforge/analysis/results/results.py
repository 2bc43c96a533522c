"""The results of a simulation."""

from collections.abc import Iterator
from html import escape
from typing import Any

import pandas as pd

from battleforge.analysis.engines.engine import Engine, Run
from battleforge.analysis.results.endings import (
    FELL_IN,
    difficulty_text,
    reason_table,
    survival_table,
    units_at_stake,
)
from battleforge.analysis.results.match_rows import FIRST_MOVER, starters_to_show
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.study_table import readable
from battleforge.analysis.results.summary_text import INTERVALS, bots_text, estimate_text
from battleforge.analysis.statistics.intervals import estimates
from battleforge.core.arguments import whole_number
from battleforge.core.errors import UsageError
from battleforge.core.frozen import FrozenDict
from battleforge.core.protocols import Design, level_player
from battleforge.core.text.words import counted

_UNIT_KEYS = ["team", "unit", "archetype"]


class Results:
    """What `simulate` found.

    `matches` has a row for each match, and `bots` names each team's bot, with its version. Each
    game adds a table of its own: `units` in tactics, `cards` in an encounter, `cards` and
    `floors` in a run, and `raids` in a dungeon. The others are None, as are all with `units=False`.
    """

    units: pd.DataFrame | None = None
    cards: pd.DataFrame | None = None
    floors: pd.DataFrame | None = None
    raids: pd.DataFrame | None = None

    def __init__(self, design: Design, run: Run, engine: Engine) -> None:
        self.design = design
        self.seed = run.seed
        self.bots = FrozenDict(engine.bot_names)
        self.matches = engine.matches()
        details = engine.details()
        self._usage = details.pop("usage", None)
        vars(self).update(details)
        self.matches.attrs["bots"] = dict(self.bots)  # so that a plot of the table can name them
        self._n, self._has_details = run.n, run.details
        self._engine = engine

    def summary(self, by: str | None = None) -> pd.DataFrame:
        """A row for each metric: its `value`, and `low` and `high`, the ends of its 95% interval.

        `by="first"` gives those rows for each team that began. Under initiative, that is the team
        whose unit rolled highest.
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
        units = self._detail("units")
        metrics = units.columns.drop(["match", *_UNIT_KEYS, FELL_IN], errors="ignore")
        tables = {
            key: estimates({metric: rows[metric] for metric in metrics})
            for key, rows in units.groupby(_UNIT_KEYS, observed=True)
        }
        return pd.concat(tables, names=_UNIT_KEYS)

    def reasons(self) -> pd.DataFrame:
        """A row for each `winner` and `reason`: its share of all matches, with a 95% interval.

        `how` puts the reason in words. A way to win that was never used has a row too.
        """
        return reason_table(self._sample(), f"How matches end. {self._method()}")

    def survival(self) -> pd.DataFrame:
        """A row for each unit: the share of matches that it lives through, with a 95% interval.

        Where `units` has `fell_in`, so has this: the mean round in which it falls, when it does.
        """
        if not self._engine.survivors.metrics:
            raise UsageError(f"{self.design.id} has no units. Only a tactics scenario has them.")
        return survival_table(self._sample(), self.units, f"Who survives. {self._method()}")

    def replay(self, index: int) -> Any:
        """Match number `index`, finished, as the Python rules play it."""
        return self._engine.replay(whole_number("The match's number", index, 0, self._n - 1))

    def _sample(self) -> Sample:
        outcomes, survivors = self._engine.outcomes(self.matches), self._engine.survivors
        return Sample(self.design, self.bots, self.matches, outcomes, survivors, self._usage)

    def _detail(self, name: str) -> pd.DataFrame:
        if (table := getattr(self, name)) is not None:
            return pd.DataFrame(table)
        advice = (
            "Its game has none." if self._has_details else "Simulate again without units=False."
        )
        raise UsageError(f"This run of {self.design.id} has no table of {name}. {advice}")

    def _method(self) -> str:
        title = self.design.title + (" (tweaked)" if self.design.is_tweaked else "")
        matches = counted(len(self.matches), "match", "matches")
        return f"{title}: {matches}, seed {self.seed}, {bots_text(self.bots)}."

    def _shown(self) -> Iterator[str | pd.DataFrame]:
        yield f"{self._method()} {INTERVALS}"
        yield from filter(None, [difficulty_text(self._sample())])
        yield overview(self)
        if teams := units_at_stake(self.design):
            yield "How matches end:"
            yield readable(self.reasons()).rename(columns={"value": "share"})
        if player := level_player(self.design):
            lives = readable(self.survival()).loc[[u for u in teams if teams[u] == player]]
            yield f"Who falls in team {player}:"
            yield lives.rename(columns={"value": "survives", FELL_IN: "or falls in round"})

    def __repr__(self) -> str:
        return "\n".join(p if isinstance(p, str) else p.to_string() for p in self._shown())

    def _repr_html_(self) -> str:
        parts = (
            f"<p>{escape(part)}</p>" if isinstance(part, str) else part.to_html(border=0)
            for part in self._shown()
        )
        return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def overview(results: Results) -> pd.DataFrame:
    """Each metric as text, for all matches and for each team that began."""
    by_first = results.summary(by="first")
    tables = {"all matches": results.summary()} | {
        f"{team} first": by_first.xs(team) for team in starters_to_show(results.matches)
    }
    texts = {
        heading: {row[0]: estimate_text(*row) for row in table.itertuples()}
        for heading, table in tables.items()
    }
    is_idle = level_player(results.design) and FIRST_MOVER not in results.design.targets
    return pd.DataFrame(texts).drop(index=[FIRST_MOVER] if is_idle else [], errors="ignore")
