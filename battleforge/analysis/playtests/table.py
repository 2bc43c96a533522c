"""What `playtests` returns, and how it shows itself."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Self

import pandas as pd

from battleforge.analysis.playtests.likeness import JudgedTurn, given_away, played_like
from battleforge.analysis.playtests.results import PLAYTESTS, Beside, caution, rounds_of
from battleforge.analysis.playtests.reviews import Review
from battleforge.analysis.playtests.sorting import Group, LeftOut
from battleforge.analysis.results.study_table import (
    Figure,
    StudyTable,
    cells,
    interval_columns,
    readable,
)
from battleforge.analysis.results.summary_text import INTERVALS
from battleforge.analysis.statistics.intervals import estimate
from battleforge.core.errors import UsageError
from battleforge.core.protocols import Design, Match, with_setup
from battleforge.core.text.words import composed, counted, listed, shortened, suggestion

CHANCE = "win_share"  # so that a chance is written as a share is
SIDES = (
    "Which band each side played like. The figures are the chance of winning that a turn gave "
    "away on average, for the side and for each band in the same positions. "
    "Less is better, and below 0 is a gain."
)


class Playtests(StudyTable):
    """A row for each group of matches and metric. `matches`, `sides` and `left_out` are tables."""

    _metadata: ClassVar[list[str]] = ["matches", "sides", "left_out", "_played", "_review"]
    matches: pd.DataFrame
    sides: pd.DataFrame
    left_out: pd.DataFrame
    _played: dict[str, Match]
    _review: Callable[[Match], Review] | None

    @classmethod
    def gathered(
        cls,
        design: Design,
        results: Sequence[Beside],
        left_out: Mapping[str, LeftOut],
        turns: Sequence[JudgedTurn] | None,
        review: Callable[[Match], Review] | None,
        bands: Sequence[str],
        seed: int,
    ) -> Self:
        """`turns` and `review` are None in a game whose turns cannot be judged."""
        groups = [each.group for each in results]
        played = {name: match for group in groups for name, match in group.matches.items()}
        columns = [name for each in (PLAYTESTS, *bands) for name in interval_columns(each)]
        rows = [row for each in results for row in each.rows()]
        table = cls.of(
            pd.DataFrame(rows, columns=["players", "metric", *columns]),
            f"{counted(len(played), 'playtest')} of {design.title}.",
            dict.fromkeys((PLAYTESTS, *bands), Figure()),
            ["players", "metric"],
            [_hints_note(played), _counts_note(results, seed)],
            headlines={each.group.label: each.sentence() for each in results},
            caution=caution(max(len(group.matches) for group in groups)),
            counts={group.label: len(group.matches) for group in groups},
            teams={group.label: group.teams[0] for group in groups},
            left_out=[*left_out_text(left_out)],
        )
        table.matches = _matches(design, groups, turns, bands)
        table.sides = _sides(groups, turns, bands)
        table.left_out = pd.DataFrame(
            [*left_out.values()], pd.Index([*left_out], name="file"), [*LeftOut._fields]
        )
        table._played, table._review = played, review
        return table

    def turning_points(self, file: str) -> pd.DataFrame:
        """The few turns of one match in which the chance of winning moved most, and why."""
        name, found = self._reviewed(file)
        rows = [
            {
                "round": point.start.round,
                "team": point.start.team,
                "action": point.start.action,
                **cells("before", point.before),
                **cells("after", point.after),
                "cause": point.cause,
                **cells("choice", point.choice),
                **cells("dice", point.dice),
                "events": point.events,
            }
            for point in found.points
        ]
        caption = f"The turning points of {name}, for the team whose turn it was."
        changes = Figure(CHANCE, is_change=True)
        return StudyTable.of(
            rows,
            caption if rows else f"No single turn of {name} clearly moved the chance of winning.",
            {"before": Figure(CHANCE), "after": Figure(CHANCE), "choice": changes, "dice": changes},
            notes=[chance_note(found)],
        )

    def replay(self, file: str) -> Match:
        """That match, for `bf.play`, which then shows its chances and its turning points."""
        match = self._played[self._name(file)]
        if self._review is None:
            return match
        return with_setup(match, match._setup._replace(review=self._review(match)))

    def _reviewed(self, file: str) -> tuple[str, Review]:
        name = self._name(file)
        if self._review is None:
            raise UsageError("Only matches of tactics have turning points so far.")
        return name, self._review(self._played[name])

    def _name(self, file: object) -> str:
        given = composed(str(file)).replace("\\", "/")
        for name in (given, f"{given}.json"):
            if name in self._played:
                return name
            if name in self.left_out.index:
                raise UsageError(
                    f"{name} was left out. {self.left_out['detail'][name]} To watch it "
                    "anyway, use bf.play(bf.load(...)) with its path."
                )
        raise UsageError(f"There is no playtest {given!r}. {suggestion(given, self._played)}")

    def _shown(self) -> list[str | pd.DataFrame]:
        told = self.attrs
        first = f"{told['caption']} {told['caution']}".strip()
        parts: list[str | pd.DataFrame] = [first, *told["left_out"]]
        shown = readable(self)
        for players, rows in shown.groupby(level="players", sort=False):
            figures = rows.droplevel("players").rename_axis(None).T
            parts += [told["headlines"][players], figures[(figures != "").any(axis=1)]]
        parts.append(f"Each band played in the people's seats. {INTERVALS}")
        if not self.sides.empty:
            parts += [SIDES, readable(self.sides)]
        return [*parts, *told["notes"]]


def chance_note(review: Review) -> str:
    return (
        f"A chance is how often trained bots win from there, in {review.playouts:,} tries. "
        "An undecided match counts as half."
    )


def left_out_text(left_out: Mapping[str, LeftOut]) -> Iterator[str]:
    for reason in dict.fromkeys(each.reason for each in left_out.values()):
        details = {name: each.detail for name, each in left_out.items() if each.reason == reason}
        name, detail = next(iter(details.items()))
        example = f"{name}: " * (len({*details.values()}) > 1) + shortened(detail, 240)
        yield f"Left out, {reason} ({len(details):,}): {listed(details)}. {example}"


def _hints_note(played: Mapping[str, Match]) -> str:
    names = [name for name, match in played.items() if match._setup.hints]
    return f"Hints were used in {listed(names)}." if names else ""


def _counts_note(results: Sequence[Beside], seed: int) -> str:
    sizes = [n for each in results for column, n in each.counts.items() if column != PLAYTESTS]
    if not sizes:
        return ""
    span = " to ".join(f"{size:,}" for size in sorted({min(sizes), max(sizes)}))
    return (
        f"A band's results are from {span} matches with seed {seed}, in which each team began as "
        "often as in the playtests."
    )


def _matches(
    design: Design,
    groups: Sequence[Group],
    turns: Sequence[JudgedTurn] | None,
    bands: Sequence[str],
) -> pd.DataFrame:
    rows = []
    for group in groups:
        for name, match in group.matches.items():
            row: dict[str, Any] = {"file": name, "players": group.label, "first": match.first}
            row |= {"winner": match.winner, "rounds": rounds_of(match), "hints": match._setup.hints}
            for team in () if turns is None else design.team_ids:
                own = _turns_of(turns or (), [name], team)
                row[f"played_like.{team}"] = played_like(own, bands) if team in group.judged else ""
            rows.append(row)
    return pd.DataFrame(rows).set_index("file")


def _sides(
    groups: Sequence[Group], turns: Sequence[JudgedTurn] | None, bands: Sequence[str]
) -> pd.DataFrame:
    if turns is None:
        return pd.DataFrame()
    rows = []
    for group in groups:
        for team in group.judged:
            own = _turns_of(turns, group.matches, team)
            row: dict[str, Any] = {"players": group.label, "team": team}
            row |= {"played_like": played_like(own, bands), "turns": len(own)}
            row |= cells("given_away", estimate(pd.Series(given_away(own))))
            rows.append(row | {band: pd.Series(given_away(own, band)).mean() for band in bands})
    figures = dict.fromkeys(("given_away", *bands), Figure(CHANCE))
    return StudyTable.of(rows, SIDES, figures, ["players", "team"] if rows else [])


def _turns_of(turns: Sequence[JudgedTurn], files: Container[str], team: str) -> list[JudgedTurn]:
    return [each for each in turns if each.file in files and each.team == team]
