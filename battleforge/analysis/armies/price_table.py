"""The table of fair points: its verdicts, its notes, and the catalog that it suggests."""

import math
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from battleforge.analysis.armies.price_fit import (
    FEWEST_BUYERS,
    PriceFit,
    Record,
    held_out_accuracy,
    resamples,
)
from battleforge.analysis.results.study_table import Figure, StudyTable, cells, readable
from battleforge.analysis.results.summary_text import INTERVALS, change_text, estimate_text
from battleforge.analysis.statistics.claims import Claim, beyond, holm
from battleforge.analysis.statistics.intervals import Array, Estimate, resampled
from battleforge.armies.model.catalog import ArmyCatalog
from battleforge.armies.model.limits import MAX_POINTS
from battleforge.armies.model.prices import Price, labels, prices
from battleforge.core.errors import UsageError
from battleforge.core.text.words import listed, shown, suggestion

CHEAP, DEAR, UNCLEAR = "too cheap", "too dear", "unclear"
HELD, RARE, UNPRICED = "held", "too rare", "cannot tell"
NEAR_TIE = 0.8  # the correlation of two prices over the resamples
CLEAR_SCALE = 4  # standard errors above nothing, for what a point buys
POINTS = Figure("points")


class FairPoints(StudyTable):
    """A row for each price, from the most mispriced unit down.

    `units` prices each unit as it is usually bought, and `accuracy` tests the suggestion.
    """

    _metadata: ClassVar[list[str]] = ["units", "accuracy", "catalog"]
    units: pd.DataFrame
    accuracy: pd.DataFrame
    catalog: ArmyCatalog

    def repriced(
        self,
        entries: Iterable[str] | None = None,
        version: str | None = None,
        *,
        unclear: bool = False,
    ) -> ArmyCatalog:
        """A new version of the catalog, with each price that is too cheap or too dear mended.

        `entries` picks some, by unit id or row name. An unclear price stays as it is, unless you
        name its row or pass `unclear=True`. Prices are rounded, and none goes below nothing unless
        it is there already. No file changes.
        """
        table = pd.DataFrame(self)
        is_wanted = table["verdict"].isin([CHEAP, DEAR]) | unclear
        if entries is not None:
            names = self._checked_names(entries)
            is_wanted = (is_wanted & table["unit"].isin(names)) | table.index.isin(names)
        changes = {
            row["path"]: min(MAX_POINTS, max(round(row["suggested"]), least))
            for row in table[is_wanted].dropna(subset="suggested").to_dict("records")
            for least in [-MAX_POINTS if row["current"] < 0 else 0]
        }
        if version == self.catalog.version:
            raise UsageError(f"version: the catalog is at {version} already. Give another.")
        revised = self.catalog.tweak(changes)
        return revised.tweak({"version": revised.next_version if version is None else version})

    def _checked_names(self, wanted: object) -> list[str]:
        if not isinstance(wanted, Iterable):
            raise UsageError(f"entries must be a list of row names, not {shown(wanted)}.")
        names = [wanted] if isinstance(wanted, str) else list(wanted)
        known = [*self.index, *self["unit"].unique()]
        for name in names:
            if name not in known:
                raise UsageError(f"entries: there is no {shown(name)}. {suggestion(name, known)}")
        return names

    def _shown(self) -> list[str | pd.DataFrame]:
        return [
            f"{self.attrs['caption']} {INTERVALS}",
            "Each unit as it is usually bought, with its models and options, most mispriced first:",
            readable(self.units.set_index("name").rename_axis(None)),
            "Each price. Buying it multiplies a list's odds of winning by its odds:",
            readable(self).drop(columns=["unit", "path"], errors="ignore").rename_axis(None),
            *self.attrs["notes"],
        ]


def price_table(
    catalog: ArmyCatalog,
    record: Record,
    seed: int,
    caption: str,
    method: str,
    restrictions: Sequence[str] = (),
) -> FairPoints:
    estimates = _PriceEstimates(list(prices(catalog)), record, seed, restrictions)
    units, rows = estimates.unit_rows(), estimates.entry_rows()
    order = [unit["unit"] for unit in units]
    rows.sort(key=lambda row: order.index(row["unit"]))
    accuracy = estimates.accuracy
    notes = [*restrictions, *estimates.limits(), _accuracy_note(*accuracy), _SCALE_NOTE]
    notes[:0] = _uncorrected_notes(units, rows)
    if any(map(_is_near_miss, [*units, *rows])):
        notes.insert(0, _NEAR_MISS_NOTE)
    figures = {"suggested": POINTS, "odds": Figure("odds_per_purchase")}
    table = FairPoints.of(rows, caption, figures, ["entry"], notes, method=method)
    figures = {"current": POINTS, "suggested": POINTS}
    table.units = StudyTable.of(units, caption, figures, ["unit"])
    table.accuracy = StudyTable.of(
        (
            {"prices": name} | cells("value", found)
            for name, found in zip(("current", "suggested", "gain"), accuracy, strict=True)
        ),
        "How often the dearer list won, among lists that the fit did not see.",
        {"value": Figure("win_share")},
        ["prices"],
    )
    table.catalog = catalog
    return table


_SCALE_NOTE = (
    "The average list costs the same at both sets of prices. They say what things are worth to "
    "this bot on these maps, and know nothing of combinations."
)
_NEAR_MISS_NOTE = (
    "A price can be unclear though its interval leaves out the current one. Among so many prices "
    "luck alone does that now and then, so a verdict takes a wider gap."
)


def _is_near_miss(row: dict[str, Any]) -> bool:
    is_inside = row["suggested_low"] <= row["current"] <= row["suggested_high"]
    return row["verdict"] == UNCLEAR and not is_inside


def _uncorrected_notes(units: list[dict[str, Any]], rows: list[dict[str, Any]]) -> list[str]:
    """For each unit that is clearly mispriced, though no one of its prices is."""
    corrected = {row["unit"] for row in rows if row["verdict"] in (CHEAP, DEAR)}
    return [
        f"{unit['name']} is {unit['verdict']} as a whole, but it is unclear which of its prices is "
        f"wrong, so repriced() leaves them. Raise n_lists, or use repriced([{unit['unit']!r}], "
        "unclear=True)."
        for unit in units
        if unit["verdict"] in (CHEAP, DEAR) and unit["unit"] not in corrected
    ]


def _accuracy_note(current: Estimate, suggested: Estimate, gain: Estimate) -> str:
    if math.isnan(gain.value):
        return "The catalog allows too few different lists to test the fit on unseen ones."
    now, then = (estimate_text("win_share", *each) for each in (current, suggested))
    change = change_text("win_share", *gain).replace("points", "percentage points")
    return (
        f"Among lists that the fit did not see, the dearer one won {then} of decided matches at "
        f"the suggested prices, and {now} at the current ones: {change}."
    )


class _PriceEstimates:
    def __init__(
        self, entries: list[Price], record: Record, seed: int, restrictions: Sequence[str]
    ) -> None:
        self._entries, self._labels, self._paid = entries, labels(entries), record.paid
        # Where one must be held, it is the cheapest option: the one that others are upgrades of.
        precedence = sorted(
            range(len(entries)),
            key=lambda at: (1, -entries[at].points) if entries[at].option else (0, 0),
        )
        current = np.array([each.points for each in entries], float)
        self._fit = fit = PriceFit(record, current, precedence)
        draws, self._leagues = resamples(record, seed), record.league_count
        # Row 0 is the fit itself, and the rest are its resamples.
        found = [fit.prices(), *map(fit.prices, draws)]
        self._prices, self._per_point = map(np.array, zip(*found, strict=True))
        if not self._per_point[0] > CLEAR_SCALE * self._per_point[1:].std():
            problem = (
                "These fights do not show clearly that buying more wins more, so there is no "
                f"scale to put prices on. {record.results[:, 1].sum() / record.results.sum():.0%} "
                "of the matches were undecided. Raise n_lists, or try other maps or another "
                "points_limit."
            )
            raise UsageError(" ".join([problem, *restrictions]))
        self.accuracy = held_out_accuracy(fit, record, draws)

    def entry_rows(self) -> list[dict[str, Any]]:
        fit, rows = self._fit, []
        baskets = list(np.eye(len(self._entries))[fit.free])
        judged = dict(zip(fit.free, self._judged(baskets), strict=True))
        for at, entry in enumerate(self._entries):
            suggested, verdict = judged.get(at, (Estimate(), RARE if fit.is_rare[at] else HELD))
            log_odds = resampled(self._prices[:, at] * self._per_point, self._leagues)
            rows.append(
                {"entry": self._labels[at], "current": entry.points}
                | cells("suggested", suggested)
                | {"verdict": verdict}
                | cells("odds", Estimate(*np.exp(log_odds)) if at in judged else Estimate())
                | {"lists": int(fit.buyers[at]), "unit": entry.unit, "path": entry.key}
            )
        return rows

    def unit_rows(self) -> list[dict[str, Any]]:
        fit, totals = self._fit, self._paid.sum(axis=0)
        bases = {at: entry for at, entry in enumerate(self._entries) if entry.is_base}
        baskets = {
            at: totals * [each.unit == base.unit for each in self._entries] / totals[at]
            for at, base in bases.items()
            if totals[at]
        }
        priced = [at for at in baskets if not fit.is_rare[at] and fit.can_price(baskets[at])]
        judged = dict(zip(priced, self._judged([baskets[at] for at in priced]), strict=True))
        rows = []
        for at, base in bases.items():
            suggested, verdict = judged.get(at, (Estimate(), RARE if fit.is_rare[at] else UNPRICED))
            current = baskets[at] @ fit.current if at in baskets else base.points
            rows.append(
                {"unit": base.unit, "name": base.unit_name, "current": float(current)}
                | cells("suggested", suggested)
                | {"verdict": verdict}
            )
        return sorted(rows, key=_mispricing, reverse=True)

    def _judged(self, baskets: list[Array]) -> list[tuple[Estimate, str]]:
        claims, found = [], []
        for basket in baskets:
            cases = min(self._fit.buyers[basket > 0].max(), self._leagues)
            # Judged in log-odds. In points a gap is a ratio, whose far tails are lopsided.
            gap = (self._prices - self._fit.current) @ basket * self._per_point
            claims.append(Claim(partial(resampled, gap, cases), beyond(0)))
            found.append((resampled(self._prices @ basket, cases), CHEAP if gap[0] > 0 else DEAR))
        return [
            (worth, verdict if is_clear else UNCLEAR)
            for (worth, verdict), is_clear in zip(found, holm(claims), strict=True)
        ]

    def limits(self) -> Iterable[str]:
        """What the data cannot tell apart, or cannot tell at all."""
        fit, names = self._fit, [f"\N{LEFT DOUBLE QUOTATION MARK}{each}”" for each in self._labels]
        for held, multiples in zip(fit.held, fit.ties.T, strict=True):
            others = [names[at] for at in sorted(np.compress(multiples != 0, fit.free))]
            if others:
                yield (
                    f"The data cannot tell {names[held]} apart from {listed(others)}, since how "
                    "many a list has follows from those. It is held at its current price, and "
                    "they are priced around it."
                )
            else:
                yield f"The lists hardly differ in {names[held]}, so its price is held."
        for one, other in self._near_ties():
            yield (
                f"The data hardly tell {names[one]} and {names[other]} apart. "
                "An error in one goes with an error in the other, so change both or neither."
            )
        if rare := [names[at] for at in np.flatnonzero(fit.is_rare)]:
            yield (
                f"Fewer than {FEWEST_BUYERS} lists bought {listed(rare, 'or')}, which is too few "
                "to price by. Raise n_lists or the points limit."
            )

    def _near_ties(self) -> Iterable[tuple[int, int]]:
        # In log-odds. In points, any two would also be linked by their common scale.
        free = sorted(self._fit.free)
        if len(free) > 1:
            links = np.corrcoef((self._prices * self._per_point[:, None])[1:, free].T)
            for one, other in np.argwhere(np.triu(links < -NEAR_TIE, 1)):
                yield free[one], free[other]


def _mispricing(row: dict[str, Any]) -> tuple[bool, float]:
    """By what factor the price is surely out: to the nearer end of its interval."""
    if math.isnan(row["suggested"]):
        return False, 0
    now, low, high = (max(row[k], 1) for k in ("current", "suggested_low", "suggested_high"))
    return True, max(low / now, now / high)
