"""`report`: one self-contained HTML page about a design, or about several."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd

from battleforge.analysis import simulate
from battleforge.analysis.arguments import design_list
from battleforge.analysis.comparison import Comparison, Pair, require_comparable
from battleforge.analysis.executors import Workers
from battleforge.analysis.lab import Lab
from battleforge.analysis.patch_notes import change_lines
from battleforge.analysis.progress import long_job
from battleforge.analysis.results import Results
from battleforge.analysis.seating import DEFAULT_BOT
from battleforge.core.arguments import checked_text
from battleforge.core.errors import SaveError, UsageError
from battleforge.core.markup import Markdown
from battleforge.core.protocols import Bots, Design
from battleforge.core.words import counted, listed
from battleforge.files.disk import as_path, require_folder, write_bytes, write_text
from battleforge.files.sheets.frames import csv_bytes, workbook_bytes
from battleforge.reports.chapters import chapters
from battleforge.reports.inquiry import DEFAULT_MATCHES, Inquiry
from battleforge.reports.page import Page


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
        target = export_path(path)
        if target.suffix.lower() == ".xlsx":
            write_bytes(target, workbook_bytes(self.tables))
            return target
        try:
            target.mkdir(exist_ok=True)
        except OSError as error:
            raise SaveError(f"Cannot make the folder {target}: {error.strerror}.") from None
        for name, table in self.tables.items():
            write_bytes(target / f"{name}.csv", csv_bytes(table))
        return target

    def __repr__(self) -> str:
        runs = self.results if isinstance(self.results, list) else [self.results]
        return f"<Report on {listed(each.design.title for each in runs)}>"

    def _repr_html_(self) -> str:
        frame = 'style="width:100%;height:600px;border:0;background:white"'
        return f'<iframe srcdoc="{escape(self.html)}" {frame}></iframe>'


def report_path(path: str | os.PathLike[str]) -> Path:
    target = as_path(path)
    if target.suffix.lower() not in (".html", ".htm"):  # a slip must not overwrite a design
        advice = " For its tables, use .export(path)." * (
            target.suffix.lower() in (".xlsx", ".csv")
        )
        raise UsageError(f"Cannot save the report as {target}: the name must end in .html.{advice}")
    require_folder(target)
    return target


def export_path(path: str | os.PathLike[str]) -> Path:
    target = as_path(path)
    if target.suffix.lower() not in (".xlsx", "") and not target.is_dir():
        raise UsageError(
            f"Cannot export the tables to {target}. Name an .xlsx file, or a folder for CSV files."
        )
    require_folder(target)
    return target


def report(
    design: Design | Sequence[Design],
    n: int = DEFAULT_MATCHES,
    seed: int = 0,
    bots: Bots = DEFAULT_BOT,
    *,
    baseline: Design | Sequence[Design] | None = None,
    commentary: str = "",
    executor: Workers | None = None,
    progress: bool = True,
) -> Report:
    """Simulate a design, or a list of them, and write up the results. `.save("x.html")` keeps it.

    `commentary` is your own text, for the top of the page. `baseline` is the earlier version of
    each design: it makes this a before-and-after report, with patch notes. The further studies
    take their size from `n`. The other arguments are as for `simulate`.
    """
    designs, commentary = design_list("report", design), checked_text("commentary", commentary)
    earlier, lab = _baselines(designs, baseline), Lab(seed, bots, executor, progress, True)
    for each in (*designs, *earlier):
        lab.engine(each)  # so that a bad design or bot is refused before any is played
    with long_job("Writing the report" if progress else ""):
        runs = [simulate(d, n, seed, bots, executor=executor, progress=progress) for d in designs]
        written = _written(runs, earlier, lab, commentary)
    return replace(written, results=runs[0]) if isinstance(design, Design) else written


def _written(runs: list[Results], earlier: list[Any], lab: Lab, commentary: str) -> Report:
    inquiries, n = [Inquiry(each, lab.remember(each), lab) for each in runs], len(runs[0].matches)
    before = [lab.play([each], n, "Simulating the baseline")[0] for each in earlier]
    page, changes, notes = Page(chapters(inquiries, before or [None] * len(runs))), None, None
    if before:
        pairs = [Pair(was, now.sample) for was, now in zip(before, inquiries, strict=True)]
        table = Comparison.between(pairs, lab, is_list=len(pairs) > 1)
        changes, notes = change_lines(table, table.differences), table.patch_notes(commentary)
    return Report(page.html(commentary, changes), runs, page.tables, notes)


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
    return earlier
