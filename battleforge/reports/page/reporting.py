"""`report`: one self-contained HTML page about a design, or about several."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from html import escape
from importlib import import_module
from pathlib import Path
from typing import Any

import pandas as pd

from battleforge.analysis.arguments import design_list
from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.analysis.engines.engine import Run
from battleforge.analysis.parameters.counterparts import named_like
from battleforge.analysis.results.results import Results
from battleforge.analysis.running.executors import Workers
from battleforge.analysis.running.progress import long_job
from battleforge.analysis.running.scheduler import play_one
from battleforge.analysis.running.simulation import checked_matches
from battleforge.analysis.running.study_runner import StudyRunner
from battleforge.analysis.running.waiting import meanwhile, using_waits
from battleforge.analysis.studies.band_runs import FEWEST_MATCHES, FULL_MATCHES, trained_for
from battleforge.analysis.studies.comparison import Comparison, Pair, require_comparable
from battleforge.analysis.studies.patch_notes import change_lines
from battleforge.core.arguments import checked_text
from battleforge.core.collector import collector_paused
from battleforge.core.errors import UsageError
from battleforge.core.model.references import respelt
from battleforge.core.protocols import Bots, Design
from battleforge.core.text.markup import Markdown
from battleforge.core.text.words import counted, listed
from battleforge.files.disk import as_path, require_writable, write_text
from battleforge.files.exports import write_tables
from battleforge.reports.page.chapters import chapters
from battleforge.reports.page.context import ReportContext
from battleforge.reports.page.html import Page
from battleforge.reports.page.page_runner import PageRunner

STUDY_SECONDS = (
    150  # for the training and all the studies of one design at the default `n`, on one core
)
SLOW_RUNS = 10  # of the slowest bot, which plays its fewest matches however long they take
SLOW_IMPORTS = ("cmaes", "scipy.optimize", "openpyxl")  # of the training, and of the workbook


@dataclass(frozen=True)
class Report:
    """A finished page."""

    html: str = field(repr=False)
    results: Any = field(repr=False)  # the main simulation; a list of them for a list of designs
    tables: dict[str, pd.DataFrame] = field(repr=False, compare=False)  # by name, as numbers
    patch_notes: Markdown | None = field(repr=False)  # if it has a baseline

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the page, which needs no other file and no network. Returns the path."""
        target = report_path(path)
        write_text(target, self.html)
        return target

    def export(self, path: str | os.PathLike[str]) -> Path:
        """Write all the tables: to an `.xlsx` workbook, or as CSV files into a folder."""
        return write_tables(self.tables, as_path(path))

    def __repr__(self) -> str:
        runs = self.results if isinstance(self.results, list) else [self.results]
        return f"<Report on {listed(each.design.title for each in runs)}>"

    def _repr_html_(self) -> str:
        frame = 'style="width:100%;height:600px;border:0" title="Report"'
        return f'<iframe srcdoc="{escape(self.html)}" {frame}></iframe>'


def report_path(path: str | os.PathLike[str]) -> Path:
    target = as_path(path)
    suffix = target.suffix.lower()
    if suffix not in (".html", ".htm"):  # a typing mistake must not overwrite a design
        advice = " For its tables, use .export(path)." * (suffix in (".xlsx", ".csv"))
        raise UsageError(f"Cannot save the report as {target}: the name must end in .html.{advice}")
    require_writable(target)
    return target


def report(
    design: Design | Sequence[Design],
    n: int = FULL_MATCHES,
    seed: int = 0,
    bots: Bots = DEFAULT_BOT,
    *,
    baseline: Design | Sequence[Design] | None = None,
    commentary: str = "",
    executor: Workers | None = None,
    progress: bool = True,
    allow_large: bool = False,
) -> Report:
    """Simulate a design, or a list of them, and write up the results. `.save("x.html")` keeps it.

    `commentary` is your own text, for the top of the page. `baseline` is the earlier version of
    each design: it makes this a before-and-after report, with patch notes. The further studies
    take their size from `n`. A report that would take over half an hour needs `allow_large=True`.
    The other arguments are as for `simulate`.
    """
    designs, commentary = design_list("report", design), checked_text("commentary", commentary)
    earlier = _baselines(designs, baseline)
    asked = StudyRunner(seed, bots, executor, progress, allow_large)
    run = Run(checked_matches(n), asked.seed, bots, details=True, usage=True)
    _require_sensible(asked, designs, earlier, run.n)
    # No section may refuse once the work has begun.
    runner = PageRunner(seed, _one_if_alike(asked, designs), executor, progress, allow_large=True)
    with long_job("Writing the report" if progress else ""), using_waits():
        for module in SLOW_IMPORTS:
            meanwhile(partial(collector_paused()(import_module), module))
        doing = "Simulating" if progress else ""
        engines = {each: play_one(each, run, executor, doing) for each in dict.fromkeys(designs)}
        runs = [Results(each, run, engines[each]) for each in designs]
        written = _written(runs, earlier, runner, commentary)
    return replace(written, results=runs[0]) if isinstance(design, Design) else written


def _require_sensible(runner: StudyRunner, designs: list[Any], earlier: list[Any], n: int) -> None:
    every = [*designs, *earlier]
    # Making an engine refuses a bad design or bot too.
    slowest = [runner.using(runner.engine(each).levels[-1]) for each in every]
    if runner.allow_large:
        return
    besides = len(designs) * STUDY_SECONDS * n / FULL_MATCHES
    for slow, design in zip(slowest, designs, strict=False):
        besides += slow.seconds_for(design, SLOW_RUNS * min(n, FEWEST_MATCHES))
    runner.require_sensible("This report", every, len(every), n, besides)


def _one_if_alike(runner: StudyRunner, designs: list[Any]) -> Bots:
    """A dict that gives every team one bot is that bot, and shares that band's matches."""
    fixed = {team for design in designs for team in design.fixed_teams}
    if not isinstance(runner.bots, Mapping) or fixed & {*respelt(dict(runner.bots), fixed)}:
        return runner.bots
    teams = (t for d in designs for t in runner.engine(d).bot_names if t not in d.fixed_teams)
    first, *others = [runner.bots.get(team, DEFAULT_BOT) for team in teams] or [DEFAULT_BOT]
    return first if all(each == first for each in others) else runner.bots


def _written(
    runs: list[Results], earlier: list[Any], runner: PageRunner, commentary: str
) -> Report:
    contexts = _contexts(runs, earlier, runner)
    page, changes, notes = Page(chapters(contexts)), None, None
    if pairs := [Pair(each.baseline, each.sample) for each in contexts if each.baseline]:
        table = Comparison.between(pairs, runner, is_list=len(pairs) > 1)
        changes, notes = change_lines(table, table.differences), table.patch_notes(commentary)
    return Report(page.html(commentary, changes), runs, page.tables, notes)


def _contexts(runs: list[Results], earlier: list[Any], runner: PageRunner) -> list[ReportContext]:
    """Bots that learn are trained for each design and baseline, and never for a variant."""
    designs, contexts = [each.design for each in runs], []
    for run in runs:
        own = trained_for(runner, run.design)
        contexts.append(ReportContext(run, own.remember(run), own, designs))
    for at, design in enumerate(earlier):
        own = contexts[at].runner.but_for(design, trained_for(runner, design).bots)
        (sample,) = own.play([design], len(contexts[at].sample), "Simulating the baseline")
        contexts[at] = replace(contexts[at], runner=own, baseline=sample)
    return contexts


def _baselines(designs: list[Any], baseline: object) -> list[Any]:
    if baseline is None:
        return []
    earlier = design_list("report", baseline)
    if len(earlier) != len(designs):
        raise UsageError(
            f"baseline has {counted(len(earlier), 'design')}, but the report is on {len(designs)}. "
            "Give the earlier version of each, in the same order."
        )
    for was, now in zip(earlier, designs, strict=True):
        require_comparable("A report with a baseline", was, now)
    return [named_like(was, now) for was, now in zip(earlier, designs, strict=True)]
