"""Stats and tables that a designer declares, as a file gives them."""

from collections.abc import Callable, Collection, Mapping
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import (
    ConfigDict,
    PlainSerializer,
    PlainValidator,
    StrictStr,
    TypeAdapter,
    ValidationError,
)
from pydantic_core import ErrorDetails, InitErrorDetails, PydanticCustomError

from battleforge.core.frozen import MAX_ENTRIES, FrozenDict
from battleforge.core.model.checks import Violations, within
from battleforge.core.model.fields import KeyPath
from battleforge.core.model.file_model import FileModel, Id, checked_unicode, whole
from battleforge.core.model.tweaks import plain
from battleforge.core.text.words import shown, spelt_as

T = TypeVar("T")
OwnValue = bool | int | str | tuple[str, ...]
Declared = Mapping[str, OwnValue]  # each stat's default, which gives its type

MOST_TABLE_LEVELS = 3
MAX_OWN_NUMBER = 10_000


class WithOwnStats(FileModel):
    """An entry that also takes declared stats as keys. Its document checks them, with `Checks`."""

    model_config = ConfigDict(extra="allow")

    @property
    def own(self) -> Mapping[str, Any]:
        """Those that it gives. An archetype's number may be bounds."""
        return self.__pydantic_extra__ or {}


def is_number_stat(default: object) -> bool:
    return type(default) is int


def own_numbers(path: str, entry: WithOwnStats) -> Violations:
    for name, value in entry.own.items():
        yield from own_number(f"{path}.{name}", value)


def own_number(path: str, value: object) -> Violations:
    if isinstance(value, int) and is_number_stat(value):
        yield from within(path, value, -MAX_OWN_NUMBER, MAX_OWN_NUMBER)


def _own_value(value: object) -> OwnValue:
    if isinstance(value := whole(value), int):
        return value
    if isinstance(value, str):
        return checked_unicode(value)
    if isinstance(value, list | tuple) and all(isinstance(word, str) for word in value):
        return tuple(map(checked_unicode, value))
    raise ValueError(
        'a stat starts as a whole number, true or false, a "word" or a list of words, '
        f"and not as {shown(value)}"
    )


def _like(default: OwnValue, value: object, takes_bounds: bool) -> object:
    """The value of a stat with this default, as it is kept."""
    if isinstance(default, bool):
        if isinstance(value := whole(value), int):
            return bool(value)
        wanted = "true or false"
    elif isinstance(default, int):
        written = value if takes_bounds and isinstance(value, list | tuple) else [value]
        numbers = tuple(map(whole, written))
        if 1 <= len(numbers) <= 3 and all(map(is_number_stat, numbers)):
            return numbers if len(numbers) > 1 else numbers[0]
        wanted = (
            "a whole number" + ", [lowest, highest] or [lowest, default, highest]" * takes_bounds
        )
    elif isinstance(default, str):
        if isinstance(value, str):
            return checked_unicode(value)
        wanted = "a word in quotes"
    else:
        if isinstance(value, list | tuple) and all(isinstance(word, str) for word in value):
            return _own_value(value)
        wanted = f'a list of words, such as ["{value if isinstance(value, str) else "fast"}"]'
    raise ValueError(f"expected {wanted}, like its default in [stats], but found {shown(value)}")


def _table(value: object, path: KeyPath = ()) -> object:
    if is_number_stat(value := whole(value)):
        return value
    if not isinstance(value, Mapping | list | tuple):
        problem = f"a table holds whole numbers, and not {shown(value)}"
        problem += ". Write a share in percent, as in 150" * isinstance(value, float)
    elif len(path) >= MOST_TABLE_LEVELS:
        problem = f"tables go at most {MOST_TABLE_LEVELS} deep, so this must be a number"
    elif not 1 <= len(value) <= MAX_ENTRIES:
        problem = f"a table holds from 1 to {MAX_ENTRIES:,} entries. Give it some, or remove it"
    elif isinstance(value, Mapping):
        keys = map(TypeAdapter(StrictStr).validate_python, value)
        return FrozenDict({key: _table(value[key], (*path, key)) for key in keys})
    else:
        return tuple(_table(each, (*path, at)) for at, each in enumerate(value))
    raise ValidationError.from_exception_data("table", [_fault(path, problem, value)])


def _formula(value: object) -> object:
    if not isinstance(value, str | int | float):
        raise ValueError(f'expected a formula in quotes, such as "2d6", but found {shown(value)}')
    return checked_unicode(value) if isinstance(value, str) else whole(value)


StatDefault = Annotated[OwnValue, PlainValidator(_own_value), PlainSerializer(plain)]
NumberTable = Annotated[Any, PlainValidator(lambda table: _table(table)), PlainSerializer(plain)]
Formula = Annotated[str | int | float, PlainValidator(_formula), PlainSerializer(plain)]


def _fault(path: KeyPath, problem: str, found: object) -> InitErrorDetails:
    return {"type": "value_error", "loc": path, "input": found, "ctx": {"error": problem}}


@cache
def table_of(model: Any) -> TypeAdapter[object]:
    return TypeAdapter(FrozenDict[Id, model])


class Checks:
    """Gathers the faults in entries' own stats, to be raised with those in their other keys."""

    def __init__(self, kind: str, declared: Declared | None) -> None:
        """`declared` is None if it could not be read, and then any key passes."""
        self._kind, self._declared = kind, declared
        self._faults: list[InitErrorDetails] = []
        self._taken: dict[KeyPath, list[str]] = {}  # by entry, its keys that are declared too

    def entry(
        self, path: KeyPath, data: object, keys: Collection[str], takes_bounds: bool = False
    ) -> object:
        """An entry's data, with its own stats as they are kept."""
        if isinstance(data, WithOwnStats):
            if not data.own:
                return data
            data = data.to_data()
        if not isinstance(data, dict):
            return data
        self._taken[path] = [key for key in self._declared or () if key in keys]
        kept = {key: value for key, value in data.items() if key in keys}
        for key, value in data.items() if self._declared is not None else ():
            if key not in keys:
                kept |= self._stat((*path, key), value, keys, takes_bounds)
        return kept

    def _stat(
        self, path: KeyPath, value: object, keys: Collection[str], takes_bounds: bool
    ) -> dict[str, object]:
        declared = self._declared or {}
        if (name := spelt_as(str(path[-1]), declared)) not in declared:
            context = {"keys": [*keys, *declared], "declared_in": self._kind if declared else ""}
            unknown = PydanticCustomError("extra_forbidden", "unknown key", context)
            self._faults.append({"type": unknown, "loc": path, "input": value})
        elif value is not None:
            try:
                return {name: _like(declared[name], value, takes_bounds)}
            except ValueError as error:
                self._faults.append(_fault(path, str(error), value))
        return {}

    def validated(self, validate: Callable[[], T]) -> T:
        try:
            result = validate()
        except ValidationError as error:
            if not self._faults and not any(self._taken.values()):
                raise
            self._faults[:0] = map(self._explained, error.errors(include_url=False))
        if self._faults:
            raise ValidationError.from_exception_data("own stats", self._faults)
        return result

    def _explained(self, error: ErrorDetails) -> InitErrorDetails:
        """A fault in a built-in key most likely comes of taking it for a stat of one's own."""
        place, found = error["loc"], error["input"]
        for size in range(len(place) + 1):
            for key in self._taken.get(place[:size], ()):
                is_named = size == len(place) and f"`{key}`" in error["msg"]
                if is_named or place[size : size + 1] == (key,):
                    problem = (
                        f"`{key}` is built in, so it cannot be declared under "
                        f"[stats.{self._kind}]. Give your own stat another name"
                    )
                    return _fault((*place[:size], key), problem, found)
        kind = PydanticCustomError(error["type"], error["msg"], error.get("ctx"))
        return {"type": kind, "loc": place, "input": found}
