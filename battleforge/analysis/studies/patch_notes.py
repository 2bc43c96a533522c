"""A comparison written up in Markdown, for the people who will play the patch."""

from collections.abc import Iterator, Mapping
from typing import Any

import pandas as pd

from battleforge.analysis.results.study_table import estimate_in
from battleforge.analysis.results.summary_text import (
    INTERVALS,
    change_text,
    metric_label,
    number_text,
)
from battleforge.core.arguments import checked_text
from battleforge.core.text.markup import Markdown, escaped
from battleforge.core.text.words import listed


def patch_notes(
    table: pd.DataFrame, differences: pd.DataFrame, by_first: pd.DataFrame, reason: str
) -> Markdown:
    lines = [f"# Patch notes: {escaped(table.attrs['title'])}", ""]
    if reason := checked_text("reason", reason):
        lines += [*(f"> {escaped(line)}".rstrip() for line in reason.splitlines()), ""]
    lines += ["## Changes", ""]
    lines += [f"- {escaped(text)}" for text in change_lines(table, differences)] or ["None."]
    if left_out := table.attrs.get("left_out"):
        lines += ["", "## To mend first", "", *(f"- {escaped(each)}" for each in left_out)]
    lines += ["", "## Measured effect", ""]
    for title in table.index.unique("design") if "design" in table.index.names else [None]:
        lines += [f"### {escaped(title)}", ""] if title else []
        lines += ["| | Before | After | Change |", "|---|---|---|---|"]
        lines += [*_effects(table, by_first, title), ""]
    notes = filter(None, [*table.attrs["notes"], table.attrs.get("training")])
    lines += [line for note in notes for line in (escaped(note), "")]
    lines.append(
        f"Simulated: {escaped(table.attrs['method'])} {INTERVALS} A change in bold is too large "
        "to be luck. People may play differently from a bot."
    )
    return Markdown("\n".join(lines) + "\n")


def change_lines(table: pd.DataFrame, differences: pd.DataFrame) -> list[str]:
    if "design" not in differences:
        return list(differences[~differences["follows"]]["text"])
    made = {*differences[~differences["follows"]]["text"]}
    return lines_of_changes(differences, len(table.index.unique("design"))) + [
        f"{text}, which reaches none of the scenarios played"
        for text in table.attrs.get("headlines", ())
        if text not in made
    ]


def lines_of_changes(differences: pd.DataFrame, designs: int) -> list[str]:
    """Each change once. One that only some of the designs have names those."""
    where = differences[~differences["follows"]].groupby("text", sort=False)["design"].agg(list)
    return [
        str(text) if len(titles) == designs else f"{text}, in {listed(titles)}"
        for text, titles in sorted(where.items(), key=lambda item: -len(item[1]))
    ]


def _part(table: pd.DataFrame, title: str | None) -> pd.DataFrame:
    rows = pd.DataFrame(table).reset_index()
    return rows[rows["design"] == title] if "design" in rows else rows


def _effects(table: pd.DataFrame, starters: pd.DataFrame, title: str | None) -> Iterator[str]:
    """The win shares, and whatever else clearly changed."""
    overall, by_first = _part(table, title), _part(starters, title)
    for row in overall.to_dict("records"):
        metric = row["metric"]
        if is_clear(row) or metric.startswith("win_share."):
            yield _line(metric_label(metric, table), row)
        for part in by_first.to_dict("records") if metric == overall["metric"].iloc[0] else ():
            if part["metric"] == metric:
                yield _line(f"… with {part['first']} first", part)


def is_clear(row: Mapping[Any, Any]) -> bool:
    return row.get("verdict") in ("rises", "falls")


def _line(label: str, row: Mapping[Any, Any]) -> str:
    metric = str(row["metric"])
    was, now = (number_text(metric, estimate_in(row, name).value) for name in ("before", "after"))
    change = change_text(metric, *estimate_in(row, "change"))
    return f"| {escaped(label)} | {was} | {now} | {f'**{change}**' if is_clear(row) else change} |"
