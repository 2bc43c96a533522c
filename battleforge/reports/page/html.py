"""Chapters put together as one HTML page, and the tables that it offers for export."""

import csv
import re
from collections.abc import Iterator, Sequence
from io import StringIO
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from battleforge.analysis.findings.findings import Finding
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.summary_text import bots_text, estimate_text
from battleforge.analysis.running.executors import release
from battleforge.analysis.studies.band_runs import second_band
from battleforge.core.protocols import main_team
from battleforge.files.sheets.frames import (
    LONGEST_FILE_NAME,
    csv_bytes,
    workbook_bytes,
)
from battleforge.files.sheets.xlsx_writing import distinct_names
from battleforge.reports.page.blocks import Section, TableBlock, data_uri
from battleforge.reports.page.chapters import Chapter

WORKBOOK = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

_environment = Environment(
    loader=PackageLoader(__package__), autoescape=True, undefined=StrictUndefined, trim_blocks=True
)


class Page:
    def __init__(self, chapters: Sequence[Chapter]) -> None:
        self._chapters, self._is_list = chapters, len(chapters) > 1
        self._reference: dict[tuple[Section, ...], list[Chapter]] = {}
        for chapter in chapters:
            if chapter.game.reference:
                self._reference.setdefault(tuple(chapter.game.reference), []).append(chapter)
        self._overview = _overview(chapters)
        named = list(self._named_tables())
        names = distinct_names([name for name, _ in named], LONGEST_FILE_NAME)
        self._names = {table: name for (_, table), name in zip(named, names, strict=True)}
        self.tables = {
            name: pd.DataFrame(table.rows if table.data is None else table.data, copy=True)
            for table, name in self._names.items()
        }

    def _named_tables(self) -> Iterator[tuple[str, TableBlock]]:
        if self._is_list:
            yield "Overview", self._overview
        for chapter in self._chapters:
            owner = f"{chapter.context.sample.design.id} " * self._is_list
            yield f"{owner}Findings", TableBlock(_finding_rows(chapter))
            if chapter.targets.table is not None:
                yield f"{owner}Targets", chapter.targets.table
            shared = tuple(chapter.game.reference)
            is_first_user = self._reference.get(shared, [chapter])[0] is chapter
            for section in (*chapter.sections, *shared * is_first_user):
                tables = (block for block in section.blocks if isinstance(block, TableBlock))
                yield from ((owner + (each.name or section.title), each) for each in tables)

    def html(self, commentary: str, changes: Sequence[str] | None) -> str:
        """`changes` makes it a before-and-after report."""
        return _environment.get_template("report.html").render(
            chapters=self._chapters,
            is_list=self._is_list,
            overview=self._overview,
            reference=self._reference,
            commentary=[part for part in re.split(r"\n\s*\n", commentary) if part],
            changes=changes,
            download=self._download,
            workbook=data_uri(WORKBOOK, workbook_bytes(self.tables)),
            bots_text=bots_text,
            version=release(),
        )

    def _download(self, table: TableBlock) -> tuple[str, str, str]:
        """The file's name and address, and its cells as text to paste in a spreadsheet."""
        name, pasted = self._names[table], StringIO()
        content = csv_bytes(self.tables[name])
        rows = csv.reader(StringIO(content.decode("utf-8-sig"), newline=""))
        csv.writer(pasted, "excel-tab", lineterminator="\n").writerows(rows)
        return f"{name}.csv", data_uri("text/csv", content), pasted.getvalue()


def _finding_rows(chapter: Chapter) -> pd.DataFrame:
    told = (*chapter.findings, *chapter.advice)
    columns = ["finding", "value", "low", "high", "second_bot", "second_bot_found", "tweak"]
    return pd.DataFrame(map(_finding_row, told), columns=[*columns, "players", "others", "advice"])


def _finding_row(finding: Finding) -> tuple[object, ...]:
    second, players = ("", ""), ("", "")
    if (scope := finding.scope) is not None:
        other = scope.others[second_band(scope.others)]
        second, players = (
            (other.verdict, f"{other.bot}: {other.figure}"),
            (scope.label, scope.remark),
        )
    return finding.text, *finding.figure, *second, finding.tweak, *players, finding.advice


def _overview(chapters: Sequence[Chapter]) -> TableBlock:
    data = pd.DataFrame(map(_overview_row, chapters))
    rows = data if data["missed for"].any() else data.drop(columns="missed for")
    return TableBlock(rows, data=data)


def _overview_row(chapter: Chapter) -> dict[str, Any]:
    sample = chapter.context.sample
    team = main_team(sample.design)

    def text(part: Sample | None, metric: str) -> str:
        return "" if part is None else estimate_text(metric, *part.estimate(metric))

    parts, wins = sample.by_first(), f"win_share.{team}"
    return {
        "design": chapter.title,
        "verdict": chapter.targets.verdict.replace("none", "no targets"),
        "missed for": chapter.targets.missed_for,
        "team": team,
        "wins": text(sample, wins),
        "if it begins": text(parts.pop(team, None), wins),
        "if not": text(next(iter(parts.values()), None), wins),
    }
