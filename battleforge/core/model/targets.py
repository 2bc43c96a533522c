"""Balance targets: the range that a designer wants each metric to fall in."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, PlainSerializer

from battleforge.core.errors import Violation, violation
from battleforge.core.frozen import FrozenDict
from battleforge.core.model.checks import Violations, fault_at
from battleforge.core.model.fields import Hint
from battleforge.core.model.file_model import Data, Number, numbers
from battleforge.core.model.tweaks import UnknownPathError, as_table, assign
from battleforge.core.text.words import counted, listed, spelt_as, suggestion

Verdict = Literal["met", "missed", "unclear"]
SURVIVAL = "survival"  # with a dot and a unit's id, it is a metric


def flattened(table: Any) -> Any:
    """TOML reads `win_share.red = ...` as nested tables; a metric has one dotted name."""
    if not isinstance(table, Mapping):
        return table
    flat: Data = {}
    for key, value in table.items():
        inner = flattened(value) if isinstance(value, Mapping) else {None: value}
        for rest, bounds in inner.items():
            metric = key if rest is None else f"{key}.{rest}"
            if metric in flat:
                raise ValueError(f"{metric} is given twice. Remove one")
            flat[metric] = bounds
    return flat


def _nested(targets: Mapping[str, Sequence[float]]) -> Data:
    table: Data = {}
    for metric, bounds in targets.items():
        written = [int(end) if end.is_integer() and abs(end) < 2**53 else end for end in bounds]
        group, dot, member = metric.partition(".")
        if dot and group not in targets:
            table.setdefault(group, {})[member] = written
        else:
            table[metric] = written
    return table


Range = Annotated[tuple[Number, ...], numbers(2, like="[low, high]")]
Targets = Annotated[
    FrozenDict[str, Range],
    BeforeValidator(flattened),
    PlainSerializer(_nested),
    Hint(help="The range that you want. Write a share as 0.45 or 45%.", parts=("low", "high")),
]


def shared_metrics(teams: Iterable[str]) -> list[str]:
    """Those that every game has."""
    return [*(f"win_share.{team}" for team in teams), "undecided", "rounds"]


def tweak_target(data: Data, steps: list[str], value: object, metrics: Iterable[str]) -> None:
    """Set or remove a target in a design's data. `steps` are the path after `targets`."""
    targets = data["targets"] = flattened(as_table(data.get("targets")))
    choices = list(dict.fromkeys([*targets, *metrics]))
    metric, all_but_last = (spelt_as(".".join(each), choices) for each in (steps, steps[:-1]))
    if all_but_last in targets:
        assign(targets[all_but_last], Any, steps[-1:], value)
    elif metric not in choices:
        raise UnknownPathError([metric], choices)
    elif value is None:
        targets.pop(metric, None)
    else:
        targets[metric] = value


def is_share(metric: str) -> bool:
    named = metric in ("undecided", "survived", "defense_rate")
    group = metric.partition(".")[0]
    return named or group == SURVIVAL or group.endswith("_share")


def target_violations(targets: Targets, metrics: Sequence[str]) -> Iterator[Violation]:
    for metric, (low, high) in targets.items():
        place = f"targets.{metric}"
        if metric not in metrics:
            message = f"There is no metric {metric!r} to set a target for. "
            yield violation("unknown_reference", message + suggestion(metric, metrics), path=place)
        if low > high:
            problem = f"is [{low:g}, {high:g}]. Put the lower number first."
            yield fault_at("inverted_bounds", place, problem)
        if min(low, high) < 0:
            yield fault_at("out_of_range", place, "may not be negative.")
        elif is_share(metric) and max(low, high) > 1:
            yield fault_at("out_of_range", place, "is a share, from 0 to 1. Write 55% as 0.55.")


def target_warnings(
    targets: Targets, teams: Sequence[str], most_rounds: int, **ceilings: tuple[int, str]
) -> Violations:
    """`ceilings` give the most that a game's own metrics can be, and why."""
    ceilings["rounds"] = most_rounds, f"play ends after {counted(most_rounds, 'round')}"
    for metric, (ceiling, cause) in ceilings.items():
        if metric in targets and (start := targets[metric][0]) > ceiling:
            problem = f"starts at {start:g}, but {cause}. Lower it, or raise that limit."
            yield fault_at("impossible_target", f"targets.{metric}", problem)
    outcomes = [metric for metric in shared_metrics(teams) if is_share(metric)]
    ranges = [targets.get(metric, (0, 1)) for metric in outcomes]
    least, most = (round(sum(ends), 9) for ends in zip(*ranges, strict=True))
    if not least <= 1 <= most and all(0 <= low <= high <= 1 for low, high in ranges):
        total = f"at least {least:g}" if least > 1 else f"at most {most:g}"
        problem = (
            f"cannot all be met: those for {listed(each for each in outcomes if each in targets)} "
            f"add up to {total}, but the shares of all matches make 1. Widen one."
        )
        yield fault_at("impossible_target", "targets", problem)


def verdict(target: Sequence[float], low: float, high: float) -> Verdict:
    """Whether an interval lies inside a target, outside it, or across one of its ends."""
    if math.isnan(low) or math.isnan(high):
        return "unclear"
    if target[0] <= low and high <= target[1]:
        return "met"
    return "missed" if high < target[0] or low > target[1] else "unclear"
