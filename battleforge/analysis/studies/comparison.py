"""`compare`: two versions of a design, or of several, on the same seeds."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, ClassVar, NamedTuple, Self

import pandas as pd

from battleforge.analysis.arguments import one_or_many
from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.parameters.counterparts import named_like, same_units
from battleforge.analysis.parameters.differences import Difference, differences
from battleforge.analysis.parameters.suites import Suite
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.study_table import (
    Figure,
    StudyTable,
    cells,
    estimate_in,
    readable,
)
from battleforge.analysis.results.summary_text import shared_names
from battleforge.analysis.running.executors import Workers
from battleforge.analysis.running.run_lengths import (
    COLUMNS,
    USUAL_MATCHES,
    Job,
    RunLengths,
    method_of,
)
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.statistics.claims import Claim, beyond, caution_note, holm
from battleforge.analysis.studies.headlines import comparison_headline
from battleforge.analysis.studies.patch_notes import change_lines, patch_notes
from battleforge.analysis.studies.starters import decisive_start_note
from battleforge.analysis.training.retraining import runners_for, training_note, with_retraining
from battleforge.core.errors import UsageError
from battleforge.core.model.documents import Document
from battleforge.core.protocols import Bots, Design, require_valid
from battleforge.core.text.markup import Markdown
from battleforge.core.text.words import counted, listed, shown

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


def change_rows(wanted: Sequence[tuple[dict[str, Any], Pair, str]]) -> list[dict[str, Any]]:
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
    def played(
        cls,
        versions: Sequence[tuple[Design, Design]],
        runner: StudyRunner,
        lengths: RunLengths,
        is_list: bool,
        retrain: bool,
    ) -> Self:
        designs = [design for pair in versions for design in pair]
        runner = with_retraining(runner, retrain)
        runner.require_sensible("This comparison", designs, len(designs), lengths.first)
        runners = runners_for(runner, [before for before, _ in versions], retrain)
        jobs = [*map(Job, runners, versions)]
        pairs = [Pair(*each) for each in lengths.play(jobs, "This comparison", "Comparing")]
        return cls.between(pairs, runner, is_list, lengths, retrain)

    @classmethod
    def between(
        cls,
        pairs: Sequence[Pair],
        runner: StudyRunner,
        is_list: bool,
        lengths: RunLengths | None = None,
        retrain: bool = False,
    ) -> Self:
        """For a list of designs, each table has a further first level, `design`."""
        suite = Suite(tuple(pair.after.design for pair in pairs), is_list)
        titles, level = suite.titles, suite.level
        overall, parts, units, changes, notes = [], [], [], [], []
        for title, (before, after) in zip(titles, pairs, strict=True):
            pair = Pair(before.with_ids(same_units(before.design, after.design)), after)
            key = {"design": title} if is_list else {}
            run = lengths.cells(pair) if lengths else {}
            overall += [(key | run, pair, metric) for metric in pair.metrics]
            units += [(key, pair, metric) for metric in pair.survivals]
            shares = [metric for metric in pair.metrics if metric.startswith("win_share.")]
            for team, part in pair.by_first().items():
                parts += [(key | {"first": team}, part, metric) for metric in shares]
            found = differences(pair.before.design, pair.after.design)
            changes += [key | each._asdict() for each in found]
            if note := decisive_start_note(pair.after):
                notes.append(f"{title}, after the change: {note[0].lower()}{note[1:]}")
        rows, by_first = change_rows(overall), change_rows(parts)
        doubted = (estimate_in(r, "change") for r in rows + by_first if r["verdict"] == UNCLEAR)
        caution = caution_note(UNCLEAR, doubted)
        method = method_of(runner, [pair.after for pair in pairs], "for each version")
        training = training_note(runner.bots, retrain)
        caption = f"{listed(titles)}, before and after: {method} {training}".strip()
        more = {"method": method, "units": shared_names(pair.after.design for pair in pairs)}
        table = cls.of(rows, caption, FIGURES, [*level, "metric"], notes, **more)
        told = {(row.get("design"), row["metric"]): row for row in rows}  # with the same verdict
        lives = [told.get((row.get("design"), row["metric"]), row) for row in change_rows(units)]
        index = [*level, "metric"] if lives else []
        table.survival = StudyTable.of(lives, caption, FIGURES, index, (), **more)
        table.attrs |= {"title": listed(titles), "caution": caution, "training": training}
        if is_list:
            table.attrs["shares"] = suite.shares
            table.attrs["headline"] = comparison_headline(table)
        if lengths and lengths.precision:
            table.attrs["sizing"] = _sizing_note(table, lengths)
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
        assert isinstance(table, pd.DataFrame)
        notes += filter(None, [self.attrs.get("sizing"), self.attrs.get("caution")])
        table = table.drop(columns=COLUMNS, errors="ignore")  # a note has them, once
        headline = " ".join([*self.attrs.get("left_out", ()), self.attrs.get("headline", "")])
        is_list = "design" in self.index.names
        texts = change_lines(self, self.differences) if is_list else self.differences["text"]
        changed = f"What differs: {'; '.join(texts) or 'nothing'}."
        opening = [*filter(None, [headline]), caption, changed, table]
        if self.by_first.empty:
            return [*opening, *notes]
        # One team's share is enough, since the other's is mostly the rest.
        starters = self.by_first.groupby(level=self.by_first.index.names[:-1], sort=False).head(1)
        starters.attrs = self.by_first.attrs
        return [*opening, "By who begins:", readable(starters), *notes]


def _sizing_note(table: pd.DataFrame, lengths: RunLengths) -> str:
    rows = table.reset_index().to_dict("records")
    runs = {row.get("design", "Each version"): row for row in rows}
    played = "; ".join(
        f"{title} played {counted(row['matches'], 'match', 'matches')} and stopped {row['stopped']}"
        for title, row in runs.items()
    )
    return f"{played}. {lengths.note([*table['stopped']])}"


def compare(
    before: Design | Sequence[Design],
    after: Design | Sequence[Design] | Mapping[str, object] | Document,
    n: int = USUAL_MATCHES,
    seed: int = 0,
    bots: Bots = DEFAULT_BOT,
    *,
    precision: float | None = None,
    retrain: bool = False,
    executor: Workers | None = None,
    progress: bool = True,
    allow_large: bool = False,
) -> Comparison:
    """Play two versions of a design on the same seeds, and say what changed.

    `after` is the changed design, or just the change: a dict as for `tweak`, or a changed catalog.
    `before` may be a list of scenarios that share a catalog, or of fights and runs that share an
    encounter, to judge one change on them all.

    A row for each metric has `before`, `after` and `change`, each with a 95% interval such as
    `change_low` to `change_high`, and a `verdict`. The table also has `.differences`, `.by_first`,
    `.survival` and `.patch_notes(reason)`. In place of `n`, `precision=0.01` plays enough to know
    the change in each win share to within a point either way. A very long comparison gives its
    size and stops, unless `allow_large`.

    Players adapt to a patch. With `bots="trained"`, `"expert"` or what `train` gave, `retrain=True`
    trains for `before`, and goes on from there for each version. The rest is as for `simulate`.
    """
    suite, lengths = Suite.of("compare", before), RunLengths.of(n, precision, is_change=True)
    versions = []
    for was, now in zip(suite.designs, _later_versions(suite, after), strict=True):
        require_comparable("compare", was, now)
        versions.append((named_like(was, now), now))
    runner = StudyRunner(seed, bots, executor, progress, allow_large)
    return Comparison.played(versions, runner, lengths, suite.is_list, retrain)


def _later_versions(suite: Suite, after: Any) -> list[Any]:
    if isinstance(after, Mapping) or suite.has_catalog_like(after):
        return suite.patched(after)
    later = one_or_many(after)
    for each in later:
        if not isinstance(each, Design):
            raise UsageError(
                "compare takes a design and then the changed one, or one dict of changes such as "
                f'{{"max_rounds": 30}}, not {"a list with " * (each is not after)}{shown(each)}.'
            )
    if len(later) != len(suite.designs):
        raise UsageError(
            f"compare has {counted(len(suite.designs), 'design')} before, and {len(later)} after. "
            "Give the changed version of each, in the same order, or just the change, such as "
            '{"archetypes.striker.attack": 4}.'
        )
    ids = [design.id for design in suite.designs]
    for was, now in zip(ids, later, strict=True):
        if now.id != was and now.id in ids:
            raise UsageError(
                f"compare would set {was} against {now.id}. Give both lists in the same order."
            )
    return later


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
