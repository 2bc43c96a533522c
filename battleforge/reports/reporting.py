"""`report`: one self-contained HTML page about a design."""

import os
from dataclasses import dataclass, field
from functools import singledispatch
from html import escape
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from battleforge.analysis import simulate
from battleforge.analysis.engine import DEFAULT_BOT, not_a_design
from battleforge.analysis.overview import bots_text, overview
from battleforge.analysis.results import Results
from battleforge.core.errors import UsageError
from battleforge.core.protocols import Bots, Design
from battleforge.core.words import counted
from battleforge.files.disk import as_path, write_text
from battleforge.reports import outcome_plots
from battleforge.reports.blocks import Block, Image, Section, Table, chart
from battleforge.reports.findings import target_table

DEFAULT_MATCHES = 10_000

_environment = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)


@dataclass(frozen=True)
class Report:
    """A finished page. `results` is the simulation behind it."""

    html: str = field(repr=False)
    results: Results = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write the page, which needs no other file and no network. Returns the path."""
        target = report_path(path)
        write_text(target, self.html)
        return target

    def __repr__(self) -> str:
        return f"<Report on {self.results.design.title}>"

    def _repr_html_(self) -> str:
        frame = 'style="width:100%;height:600px;border:0;background:white"'
        return f'<iframe srcdoc="{escape(self.html)}" {frame}></iframe>'


def report_path(path: str | os.PathLike[str]) -> Path:
    target = as_path(path)
    if target.suffix.lower() not in (".html", ".htm"):  # a slip must not overwrite a design
        raise UsageError(f"Cannot save the report as {target}: the name must end in .html.")
    return target


class GamePages(NamedTuple):
    """What a game adds to a report."""

    picture: Image
    premise: str
    findings: list[str]
    sections: list[Section]
    method: str  # of its own figures


@singledispatch
def game_pages(design: object, results: Results) -> GamePages:
    raise not_a_design("report", design)


def report(
    design: Design, n: int = DEFAULT_MATCHES, seed: int = 0, bots: Bots = DEFAULT_BOT
) -> Report:
    """Simulate a design and write up the results. `report(design).save("x.html")` keeps the page.

    `n`, `seed` and `bots` are as for `simulate`.
    """
    if not isinstance(design, Design):
        raise not_a_design("report", design)
    results = simulate(design, n, seed, bots)
    game = game_pages(design, results)
    html = _environment.get_template("report.html").render(
        design=design,
        results=results,
        game=game,
        targets=Table(target_table(results)),
        bots=bots_text(results.bots),
        version=version("battleforge"),
    )
    return Report(html, results)


def outcome_section(results: Results) -> Section:
    words = (
        "In brackets is the 95% interval: the range in which the figure would very likely settle "
        "if the same play went on for ever."
    )
    if has_starters := len(results.design.starters) > 1:
        words = (
            "Who begins can matter as much as any number, so each figure is also given for each "
            f"starter. {words}"
        )
    blocks: list[Block] = [
        words,
        [chart(outcome_plots.outcomes, results.matches, size=(9, 2.7 if has_starters else 1.8))],
        Table(overview(results).rename_axis("metric").reset_index()),
    ]
    return Section("Outcomes", blocks)


def length_section(results: Results) -> Section:
    matches = results.matches
    low, middle, high = matches["rounds"].quantile([0.1, 0.5, 0.9], interpolation="nearest")
    endings = ", ".join(
        f"{str(reason).replace('_', ' ')} {share:.1%}"
        for reason, share in matches["reason"].value_counts(normalize=True).items()
        if share
    )
    usual = f"from {low} to {high}" if low < high else "just that long"
    words = (
        f"The middle match lasts {counted(int(middle), 'round')}, and most last {usual}. "
        f"How they end: {endings}."
    )
    return Section(
        "Match length", [words, [chart(outcome_plots.match_length, matches, size=(9, 3))]]
    )
