"""Setting a value by its dotted path in the data of a file model."""

import re
from collections.abc import Container, Mapping, Sequence
from typing import Any, get_origin

from battleforge.core.errors import TweakPathError, UsageError
from battleforge.core.frozen import FrozenDict
from battleforge.core.model.file_model import Data, FileModel, bare, fixed_keys, type_at
from battleforge.core.text.words import counted, nearest, shown, spelt_as, suggestion


def checked_changes(changes: object) -> Data:
    """A caller's changes, as the plain values that a file could hold."""
    if not isinstance(changes, Mapping) or not all(isinstance(path, str) for path in changes):
        raise UsageError(
            'tweak takes a dict of paths and values, such as {"max_rounds": 30}, '
            f"not {shown(changes)}."
        )
    # Items leave a list last, and from its end, so that a position means what it did before.
    removals = [path for path in changes if changes[path] is None and re.search(r"\.\d+$", path)]
    removals.sort(key=lambda path: [(len(step), step) for step in path.split(".")], reverse=True)
    others = {path: plain(value) for path, value in changes.items() if path not in removals}
    return others | dict.fromkeys(removals)


def plain(value: Any, keeps_tables: bool = False) -> Any:
    if isinstance(value, FileModel):
        return value if keeps_tables else value.to_data()
    if isinstance(value, Mapping):
        return {key: plain(item, keeps_tables) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item, keeps_tables) for item in value]
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays, as they come out of a DataFrame
        return plain(value.tolist())
    return int(value) if isinstance(value, float) and value.is_integer() else value


class UnknownPathError(Exception):
    """A step of a path that leads nowhere, with the steps that would."""

    def __init__(self, rest: Sequence[str], choices: Sequence[str], advice: str = "") -> None:
        super().__init__(rest, choices, advice)
        self.rest, self.choices, self.advice = rest, choices, advice

    def explained(self, source: str, path: str) -> TweakPathError:
        # Counting from the end lets a game shorten the start of a path.
        step, *after = self.rest
        before = path.split(".")[: -len(".".join(self.rest).split("."))]
        advice = self.advice or suggestion(step, self.choices)
        if not self.advice and (close := nearest(step, self.choices)):
            advice = f"Did you mean {'.'.join([*before, close, *after])!r}?"
        place = f"{'.'.join(before)} has no" if before else "there is no"
        return TweakPathError(f"{source}: cannot tweak {path!r}: {place} {step!r}. {advice}")


def as_table(value: Any) -> Data:
    """An earlier change may have left anything where a table belongs."""
    return value if isinstance(value, dict) else {}


def missing_start(table: str, steps: list[str]) -> UnknownPathError:
    return UnknownPathError(steps, (), f"Did you mean {'.'.join([table, *steps])!r}?")


def check_start(steps: list[str], data: Data, keys: Container[str]) -> None:
    """`striker.attack` is a natural mistake for `archetypes.striker.attack`."""
    for table, entries in data.items():
        if steps[0] not in keys and steps[0] in as_table(entries):
            raise missing_start(table, steps)


def respelt_path(data: Data, steps: Sequence[str]) -> list[str]:
    """With each id as the data spells it."""
    found = []
    for step in steps:
        found.append(spelt_as(step, data))
        data = as_table(data.get(found[-1]))
    return found


def assign(data: Any, annotation: Any, steps: Sequence[str], value: object) -> None:
    """Set the value that `steps` lead to, in place. None removes it."""
    step, *rest = steps
    adds_entry = not rest and isinstance(value, dict)
    key = _key(data, annotation, steps, adds_entry)
    inner_type = type_at(annotation, step)
    is_present = key < len(data) if isinstance(data, list) else key in data
    if rest:
        inner = data[key] if is_present else None
        if inner is None and fixed_keys(inner_type):  # an optional table, such as [combat]
            inner = {}
            if value is not None:
                data[key] = inner
        assign(inner, inner_type, rest, value)
    elif value is None:
        if is_present:
            del data[key]
    elif isinstance(data, list) and not is_present:
        data.append(value)
    else:
        data[key] = value


def _key(data: object, annotation: Any, steps: Sequence[str], adds_entry: bool) -> Any:
    step = steps[0]
    if isinstance(data, list):
        if step in map(str, range(len(data) + adds_entry)):
            return int(step)
        advice = f"It is a list of {counted(len(data), 'item')}, numbered from 0."
        raise UnknownPathError(steps, (), advice)
    if not isinstance(data, dict):
        state = "not set" if data is None else "a single value"
        raise UnknownPathError(steps, (), f"It is {state}, so end the path there.")
    choices = [*dict.fromkeys([*(fixed_keys(annotation) or ()), *data])]
    step = spelt_as(step, choices)
    if step in choices or (adds_entry and get_origin(bare(annotation)) is FrozenDict):
        return step
    raise UnknownPathError(steps, choices)
