"""What the studies that force a pick share: the prizes of a run, its floors, and the measure."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from battleforge.analysis.arguments import one_or_many, require
from battleforge.analysis.results.samples import Sample
from battleforge.analysis.results.study_table import StudyTable
from battleforge.analysis.results.summary_text import amount_text, estimate_text, metric_label
from battleforge.analysis.statistics.intervals import Estimate
from battleforge.cards.model.encounter import HERO, Encounter
from battleforge.cards.model.run import CardRun
from battleforge.core.arguments import whole_number
from battleforge.core.errors import UsageError
from battleforge.core.protocols import require_valid
from battleforge.core.text.words import listed

CARD, RELIC = "card", "relic"
WINS, DAMAGE = f"win_share.{HERO}", "damage_dealt"
CONTESTED = 0.05, 0.95  # outside these win shares, even a strong card may change few results
MOSTLY = 0.8
_UNSHOWN = ["label", "stopped"]


class Prize(NamedTuple):
    kind: str
    name: str
    label: str


class Labelled(StudyTable):
    def _shown(self) -> list[str | pd.DataFrame]:
        """Without the columns that would push the verdict off the page."""
        return [
            part if isinstance(part, str) else part.drop(columns=_UNSHOWN, errors="ignore")
            for part in super()._shown()
        ]


def require_run(function: str, given: object) -> None:
    if isinstance(given, Encounter):
        raise UsageError(
            f'{function} takes a run, such as bf.load("kiln-run"). For the cards of a single '
            "fight, use bf.studies.deck_changes."
        )
    require(function, given, CardRun, 'bf.load("kiln-run")')
    assert isinstance(given, CardRun)
    require_valid(given)


def prize(run: CardRun, kind: str, name: str) -> Prize:
    entry = run.encounter.cards[name] if kind == CARD else run.encounter.relics[name]
    return Prize(kind, name, entry.name or name)


def starting_relics(run: CardRun) -> tuple[str, ...]:
    return run.encounter.heroes[run.encounter.hero].relics


def reward_floors(run: CardRun) -> list[int]:
    """From 1. A win on the last floor gives nothing."""
    return [number for number, floor in enumerate(run.floors[:-1], 1) if floor.kind == "fight"]


def relic_floors(run: CardRun) -> list[int]:
    return [number for number in reward_floors(run) if run.floors[number - 1].relic]


def prizes(run: CardRun) -> list[Prize]:
    """The cards and relics that its floors can give."""
    cards = run._offered if reward_floors(run) else ()
    relics = dict.fromkeys(run.relics if relic_floors(run) else ())
    return [
        *(prize(run, CARD, card) for card in cards),
        *(prize(run, RELIC, relic) for relic in relics if relic not in starting_relics(run)),
    ]


def checked_floors(name: str, run: CardRun, given: object) -> tuple[int, ...]:
    allowed, floors = reward_floors(run), [*given] if isinstance(given, range) else given
    numbers = [whole_number(name, each, 1, len(run.floors)) for each in one_or_many(floors)]
    if wrong := [each for each in numbers if each not in allowed]:
        raise UsageError(
            f"{name}: floor {wrong[0]} of {run.title} gives no reward. Only a fight before the "
            f"last floor does, which here is {floors_text(allowed, 'or') or 'none'}."
        )
    return tuple(sorted({*numbers}))


def floors_text(floors: Sequence[int], conjunction: str = "and") -> str:
    if len(floors) > 6:
        return f"{len(floors)} floors from {floors[0]} to {floors[-1]}"
    noun = "floors" if len(floors) > 1 and conjunction == "and" else "floor"
    return f"{noun} {listed(floors, conjunction)}" * bool(floors)


def _given_on(sample: Sample) -> NDArray[Any]:
    """For each match: the floor of its gift, or 0 if it has that from the start."""
    gift, seeds = sample.design._gift, sample.matches["seed"].tolist()
    return np.array([0 if gift is None else gift.floor_for(seed) for seed in seeds])


def offered(samples: Sequence[Sample], floors: Sequence[int] | None = None) -> list[Sample]:
    """Just the runs that won the floor of their gift. Until then, all these played alike.

    Each also gets the damage that it dealt as an outcome, which tells apart runs that all lose.
    """
    common = min(samples, key=len).matches.index
    given = _given_on(min(samples, key=len))
    is_kept = np.ones(len(common), bool) if floors is None else np.isin(given, floors)
    for each in samples:
        is_kept &= each.matches["floor"].to_numpy()[: len(common)] > given
    kept = common[is_kept]
    return [
        Sample(
            each.design,
            each.bots,
            rows := each.matches.loc[kept],
            {metric: series.loc[kept] for metric, series in each.outcomes.items()}
            | {DAMAGE: rows[DAMAGE]},
        )
        for each in samples
    ]


def telling_metric(skip: Sample) -> str:
    """The win share, unless that is too near 0 or 1 to tell cards apart."""
    wins = skip.estimate(WINS).value
    if wins > CONTESTED[1]:
        return "health_left"
    if not wins < CONTESTED[0]:
        return WINS
    ends = skip.matches["floor"].value_counts(normalize=True)
    return DAMAGE if ends.iloc[0] > MOSTLY else "floor"


def metric_note(skip: Sample, metric: str) -> str:
    if metric == WINS:
        return ""
    return (
        f"Without the pick, these runs win {estimate_text(WINS, *skip.estimate(WINS))}, so the win "
        f"share tells little. The verdicts go by the {metric_label(metric)}."
    )


def gain_text(metric: str, found: Estimate) -> str:
    """With no sign, as in "3.0 points (1.0 to 5.0) of win share"."""
    unit = {WINS: "of win share", "floor": "floors", DAMAGE: "damage dealt"}.get(metric, "health")
    return f"{amount_text(metric, *found)} {unit}"
