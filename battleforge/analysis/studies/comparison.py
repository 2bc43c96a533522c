"""`compare`: two versions of a design on the same seeds."""

from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar, NamedTuple, Self

import pandas as pd

from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.parameters.counterparts import named_like, same_units
from battleforge.analysis.parameters.differences import Difference, differences
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.study_table import (
    Figure,
    StudyTable,
    cells,
    estimate_in,
    readable,
)
from battleforge.analysis.results.summary_text import distinct_titles, shared_names
from battleforge.analysis.running.executors import Workers
from battleforge.analysis.running.simulation import DEFAULT_MATCHES
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.statistics.claims import Claim, beyond, caution_note, holm
from battleforge.analysis.studies.patch_notes import change_lines, patch_notes
from battleforge.analysis.studies.starters import decisive_start_note
from battleforge.core.errors import UsageError
from battleforge.core.protocols import Bots, Design, require_valid
from battleforge.core.text.markup import Markdown
from battleforge.core.text.words import listed, shown

FIGURES = {"before": Figure(), "after": Figure(), "change": Figure(is_change=True)}
UNCLEAR = "no clear change"


class Pair(NamedTuple):
    before: Sample
    after: Sample

    @property
    def metrics(self) -> list[str]:
        """Those that either version asks for, and both have."""
        asked = dict.fromkeys([*self.before.outcomes, *self.after.outcomes])
        return [metric for metric in asked if self.before.has(metric) and self.after.has(metric)]

    @property
    def survivals(self) -> list[str]:
        return [metric for metric in self.after.survivors.metrics if self.before.has(metric)]

    def by_first(self) -> dict[str, "Pair"]:
        was, now = self.before.by_first(), self.after.by_first()
        return {team: Pair(was[team], now[team]) for team in was if team in now}


def _rows(wanted: Sequence[tuple[dict[str, str], Pair, str]]) -> list[dict[str, Any]]:
    """One for each key, pair and metric. Their verdicts share a Holm correction."""
    changes = [partial(pair.before.change_to, pair.after, metric) for _, pair, metric in wanted]
    verdicts, rows = holm([Claim(change, beyond(0)) for change in changes]), []
    for (key, pair, metric), change, is_clear in zip(wanted, changes, verdicts, strict=True):
        found = change()
        rows.append(
            {
                **key,
                "metric": metric,
                **cells("before", pair.before.estimate(metric)),
                **cells("after", pair.after.estimate(metric)),
                **cells("change", found),
                "verdict": ("rises" if found.value > 0 else "falls") if is_clear else UNCLEAR,
            }
        )
    return rows


class Comparison(StudyTable):
    """A row for each metric: `before`, `after` and `change`, each with `_low` and `_high`.

    `differences` lists what was changed, `by_first` has the win shares for each starter, and
    `survival` has a row for every unit that is in both versions.
    """

    _metadata: ClassVar[list[str]] = ["differences", "by_first", "survival"]
    differences: pd.DataFrame
    by_first: pd.DataFrame
    survival: pd.DataFrame

    @classmethod
    def between(cls, pairs: Sequence[Pair], runner: StudyRunner, is_list: bool) -> Self:
        """For a list of designs, each table has a further first level, `design`."""
        titles = distinct_titles([pair.after.design for pair in pairs])
        overall, parts, units, changes, notes = [], [], [], [], []
        for title, (before, after) in zip(titles, pairs, strict=True):
            pair = Pair(before.with_ids(same_units(before.design, after.design)), after)
            key = {"design": title} if is_list else {}
            overall += [(key, pair, metric) for metric in pair.metrics]
            units += [(key, pair, metric) for metric in pair.survivals]
            shares = [metric for metric in pair.metrics if metric.startswith("win_share.")]
            for team, part in pair.by_first().items():
                parts += [(key | {"first": team}, part, metric) for metric in shares]
            found = differences(pair.before.design, pair.after.design)
            changes += [key | each._asdict() for each in found]
            if note := decisive_start_note(pair.after):
                notes.append(f"{title}, after the change: {note[0].lower()}{note[1:]}")
        rows, by_first = _rows(overall), _rows(parts)
        doubted = (estimate_in(r, "change") for r in rows + by_first if r["verdict"] == UNCLEAR)
        caution = caution_note(UNCLEAR, doubted)
        method, level = runner.method(pairs[0].after, "for each version"), ["design"] * is_list
        caption = f"{listed(titles)}, before and after: {method}"
        more = {"method": method, "units": shared_names(pair.after.design for pair in pairs)}
        table = cls.of(rows, caption, FIGURES, [*level, "metric"], notes, **more)
        told = {(row.get("design"), row["metric"]): row for row in rows}  # with the same verdict
        lives = [told.get((row.get("design"), row["metric"]), row) for row in _rows(units)]
        index = [*level, "metric"] if lives else []
        table.survival = StudyTable.of(lives, caption, FIGURES, index, (), **more)
        table.attrs |= {"title": listed(titles), "caution": caution}
        table.differences = pd.DataFrame(
            changes, columns=[*level, *Difference._fields], dtype=object
        ).astype({"follows": bool})
        index = [*level, "first", "metric"] if by_first else []
        table.by_first = StudyTable.of(by_first, caption, FIGURES, index)
        return table

    def patch_notes(self, reason: str = "") -> Markdown:
        """Markdown: what changed, your `reason`, and the measured effect. `bf.save` writes it."""
        return patch_notes(self, self.differences, self.by_first, reason)

    def _shown(self) -> list[str | pd.DataFrame]:
        caption, table, *notes = super()._shown()
        notes += filter(None, [self.attrs.get("caution")])
        caption = " ".join([*self.attrs.get("left_out", ()), str(caption)])
        is_list = "design" in self.index.names
        texts = change_lines(self, self.differences) if is_list else self.differences["text"]
        changed = f"What differs: {'; '.join(texts) or 'nothing'}."
        if self.by_first.empty:
            return [caption, changed, table, *notes]
        # One team's share is enough, since the other's is mostly the rest.
        starters = self.by_first.groupby(level=self.by_first.index.names[:-1], sort=False).head(1)
        starters.attrs = self.by_first.attrs
        return [caption, changed, table, "By who begins:", readable(starters), *notes]


def compare(
    before: Design,
    after: Design,
    n: int = DEFAULT_MATCHES,
    seed: int = 0,
    bots: Bots = DEFAULT_BOT,
    *,
    executor: Workers | None = None,
    progress: bool = True,
    allow_large: bool = False,
) -> Comparison:
    """Play two versions of a design on the same seeds, and say what changed.

    A row for each metric has `before`, `after` and `change`, each with a 95% interval such as
    `change_low` to `change_high`, and a `verdict`. The table also has `.differences`, `.by_first`,
    `.survival` and `.patch_notes(reason)`. A very long comparison gives its size and stops, unless
    `allow_large`. The other arguments are as for `simulate`.
    """
    require_comparable("compare", before, after)
    before = named_like(before, after)
    runner = StudyRunner(seed, bots, executor, progress, allow_large)
    runner.require_sensible("This comparison", [before, after], 2, n)
    return Comparison.between([Pair(*runner.play([before, after], n, "Comparing"))], runner, False)


def require_comparable(function: str, before: Design, after: Design) -> None:
    for design in (before, after):
        if not isinstance(design, Design):
            raise UsageError(
                f"{function} takes a design and a changed one, such as ford and "
                f'ford.tweak({{"max_rounds": 30}}), not {shown(design)}.'
            )
    if type(before) is not type(after):
        raise UsageError(
            f"{function} needs two versions of one design, but {before.id} and {after.id} are "
            "of different games. Make the second with .tweak()."
        )
    require_valid(before)
    require_valid(after)
