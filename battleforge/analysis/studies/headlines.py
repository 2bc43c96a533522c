"""What a comparison or a sweep of several scenarios comes to, in a sentence or two."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from battleforge.analysis.parameters.differences import excerpts, value_text
from battleforge.analysis.results.summary_text import number_text
from battleforge.analysis.studies.patch_notes import is_clear
from battleforge.analysis.studies.starters import decisive_start_warning
from battleforge.core.text.words import listed

LONGEST_VALUE = 30  # letters
Keys = Sequence[Mapping[str, Any]]  # of rows, by the names of the index


def comparison_headline(table: pd.DataFrame) -> str:
    """Where the win shares moved. The verdicts already allow for there being several designs."""
    moved, shares = {}, table.attrs["shares"]
    for row in table.reset_index().to_dict("records"):
        title, metric = row["design"], row["metric"]
        is_moved = is_clear(row) and metric.startswith("win_share.")
        if is_moved and (title not in moved or metric == shares[title]):
            was, now = (number_text(metric, row[each]) for each in ("before", "after"))
            moved[title] = f"{title} ({_team(metric)} {was} to {now})"
    others = listed([title for title in shares if title not in moved], "or")
    sentences = [
        f"The change moves the win shares in {listed(moved.values())}." * bool(moved),
        f"No win share clearly changes in {others}." * bool(others),
    ]
    return " ".join(filter(None, sentences))


def sweep_headline(table: pd.DataFrame, decisive: Keys) -> str:
    """Which values suit every scenario, and how far each one's win share ranges.

    In the `decisive` rows, who begins all but settles the match.
    """
    spans = []
    for title, metric in table.attrs["shares"].items():
        if len(shares := table.xs(title)[metric].dropna()):
            ends = dict.fromkeys(number_text(metric, each) for each in (shares.min(), shares.max()))
            spans.append(f"{_team(metric)} {' to '.join(ends)} in {title}")
    if not spans:
        return "None of these variants can be played."
    return f"{_targets_text(table, decisive)} Win shares: {listed(spans)}.".strip()


def _targets_text(table: pd.DataFrame, decisive: Keys) -> str:
    verdicts = table["verdict"].mask(table["problem"] != "", "invalid")
    titles, noun = [*table.index[table["verdict"] != ""].unique("design")], table.attrs["noun"]
    if not titles:
        return ""
    # A value that breaks a scenario does not suit it, even if that has no targets.
    weights = {"": 0, "met": 0, "unclear": 1} | dict.fromkeys(("missed", "invalid"), len(table))
    failing = verdicts.map(weights).groupby(level="variant").sum()
    best = [*failing.index[failing == failing.min()]]
    if not failing.min():
        every = listed(titles) if len(titles) < len(table.attrs["shares"]) else f"every {noun}"
        where = [*dict.fromkeys(key["design"] for key in decisive if key["variant"] in best)]
        warning = decisive_start_warning(where) * bool(where)
        met = f"the targets of {every} are met at {_values(table, best)}"
        return f"With these bots, {met}.{warning}"
    if not (verdicts == "met").any():
        opening = f"With these bots, no {noun} clearly meets its targets at any value."
    else:
        left = verdicts.xs(best[0], level="variant")
        unmet = listed(f"{v} in {title}" for title, v in left.items() if v not in ("met", ""))
        opening = (
            f"With these bots, no value clearly meets the targets of every {noun}. "
            f"{_values(table, best[:1])} comes nearest, but they are {unmet}."
        )
    may_be_met = verdicts.isin(["met", "unclear", ""]).groupby(level="variant").all()
    return opening + " More matches may tell." * bool(may_be_met.any())


def _values(table: pd.DataFrame, variants: list[int]) -> str:
    """`Striker attack 3 or 4`."""
    rows, labels = table.xs(table.index[0][0]).loc[variants], table.attrs["labels"]
    texts = [excerpts([*map(value_text, rows[path])], LONGEST_VALUE) for path in labels]
    names = [*labels.values()]
    if len(names) == 1:
        return f"{names[0]} {listed(texts[0], 'or')}"
    pairs = (f"{names[0]} {one} with {names[1]} {other}" for one, other in zip(*texts, strict=True))
    return listed(pairs, "or")


def _team(metric: str) -> str:
    return metric.removeprefix("win_share.")
