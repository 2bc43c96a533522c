"""Results put into words and formatted numbers, for notebooks, the command line and reports."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

from battleforge.core.dispatch import by_game
from battleforge.core.model.targets import SURVIVAL, is_share
from battleforge.core.protocols import Design, main_team
from battleforge.core.text.words import listed

INTERVALS = "95% intervals are in brackets."
_LABELS = {
    "undecided": "share undecided",
    "rounds": "length in rounds",
    "first_mover_share": "win share of whoever begins",
    "gold": "gold at the end",
}


def number_text(metric: str, value: float) -> str:
    if is_share(metric):
        return f"{value:.1%}"
    return f"{value:,.{2 if '_per_' in metric else 0 if abs(value) >= 100 else 1}f}"


def estimate_text(metric: str, value: float, low: float, high: float) -> str:
    if math.isnan(value):
        return "none decided" if is_share(metric) else "none"
    if math.isnan(low):
        return number_text(metric, value)
    ends = " to ".join(number_text(metric, end).rstrip("%") for end in (low, high))
    return f"{number_text(metric, value)} ({ends})"


def change_text(metric: str, value: float, low: float = math.nan, high: float = math.nan) -> str:
    """A change in a share is in points: from 50% to 53% is +3 points."""
    if math.isnan(value):
        return "none"
    scale, digits = (100, 1) if is_share(metric) else (1, 0 if abs(value) >= 100 else 2)
    # A half rounds towards zero, or 81.65% and the 18.35 points left would come to 100.1%.
    change, *ends = (f"{scale * each * (1 - 1e-9):+z,.{digits}f}" for each in (value, low, high))
    text = change + " points" * is_share(metric)
    return text if math.isnan(low) else f"{text} ({' to '.join(ends)})"


def amount_text(metric: str, value: float, low: float, high: float) -> str:
    """A change with no sign, for a sentence that says which way it goes."""
    sized = (value, low, high) if value >= 0 else (-value, -high, -low)
    return change_text(metric, *sized).replace("+", "")


def range_text(metric: str, ends: Sequence[float]) -> str:
    return " to ".join(number_text(metric, end) for end in ends)


@by_game
def names_of_units(about: object) -> Mapping[str, str]:
    """By id: those of a design, or of the designs that a study's table is about."""
    return dict(about.attrs.get("units", {})) if isinstance(about, pd.DataFrame) else {}


def shared_names(designs: Iterable[Design]) -> dict[str, str]:
    """Without any id that means differently named units in two of them."""
    found = dict.fromkeys(pair for each in designs for pair in names_of_units(each).items())
    uses = Counter(unit for unit, _ in found)
    return {unit: name for unit, name in found if uses[unit] == 1}


def metric_label(metric: str, about: object = None) -> str:
    """For a reader who has not met the metric's name. `about` is as for `names_of_units`."""
    if (unit := metric.removeprefix(f"{SURVIVAL}.")) != metric:
        return f"survival of {names_of_units(about).get(unit, unit)}"
    if metric.startswith("win_share."):
        return f"win share of {metric.removeprefix('win_share.')}"
    return _LABELS.get(metric, metric.replace("_", " "))


def bots_text(bots: Mapping[str, str]) -> str:
    if len(set(bots.values())) == 1 < len(bots):
        return f"{next(iter(bots.values()))} on both sides"
    return listed(f"{bot} for {team}" for team, bot in bots.items())


def bot_text(bots: Mapping[str, str], design: Design) -> str:
    """Of one bot that plays every team without a behaviour."""
    return bots[main_team(design)]


def distinct_titles(designs: Sequence[Design]) -> list[str]:
    """Designs that share a title get their ids, or failing that, numbers."""
    ids = {(design.title, design.id) for design in designs}
    shared = [title for title, count in Counter(title for title, _ in ids).items() if count > 1]
    titles = [each.title + f" ({each.id})" * (each.title in shared) for each in designs]
    return [
        f"{title} ({titles[: at + 1].count(title)})" if titles.count(title) > 1 else title
        for at, title in enumerate(titles)
    ]
