"""The base of the file models, and pydantic's complaints put into a designer's words."""

import math
import re
from collections.abc import Sequence
from functools import reduce
from numbers import Real
from types import NoneType, UnionType
from typing import Annotated, Any, ClassVar, Self, Union, get_args, get_origin

from pydantic import (
    AfterValidator,
    AllowInfNan,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    StrictFloat,
    StrictInt,
    StrictStr,
    ValidationError,
)
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from battleforge.core.errors import FileFormatError, bulleted
from battleforge.core.frozen import FrozenDict
from battleforge.core.text.words import (
    MAX_DIGITS,
    TOO_LARGE,
    joined,
    listed,
    nearest,
    shown,
    suggestion,
)

Data = dict[str, Any]

MOST_PROBLEMS_SHOWN = 20
MOST_ERRORS_EXPLAINED = 1_000  # finding the nearest key is slow


def whole(value: object) -> object:
    value = int(value) if isinstance(value, float) and value.is_integer() else value
    if isinstance(value, int) and abs(value) >= TOO_LARGE:
        raise ValueError(f"this number has over {MAX_DIGITS} digits. Make it smaller")
    return value


def checked_unicode(text: str) -> str:
    if re.search("[\ud800-\udfff]", text):
        raise ValueError("holds half of a Unicode character. Type it again")
    return text


def _checked_name(text: str) -> str:
    if not text.strip():
        raise ValueError("may not be empty. Give it some text")
    return checked_unicode(text)


def checked_id(text: str) -> str:
    if re.search(r"[\s.]", _checked_name(text)):
        better = joined(text, "_")
        raise ValueError(
            f"an id holds no spaces or dots. Give an id, such as {better!r}, and not a name"
        )
    return text


Whole = Annotated[StrictInt, BeforeValidator(whole)]
Number = Annotated[StrictFloat, AllowInfNan(False)]
Name = Annotated[StrictStr, AfterValidator(_checked_name)]
Id = Annotated[StrictStr, AfterValidator(checked_id)]


def numbers(*counts: int, like: str) -> BeforeValidator:
    """Require a list of one of these lengths, and show the form when it is something else."""

    def check(value: object) -> object:
        if not isinstance(value, list | tuple) or len(value) not in counts:
            raise ValueError(f"expected {like}, but found {shown(value)}")
        return value

    return BeforeValidator(check)


class FileModel(BaseModel):
    """One table of a file: immutable, with no keys but its own."""

    # A field has an alias where its key is also the name of a released method or property.
    model_config = ConfigDict(
        frozen=True, extra="forbid", defer_build=True, serialize_by_alias=True
    )

    HOW_TO_CHANGE: ClassVar[str] = "The tweak method of the whole design returns a changed copy."

    @classmethod
    def from_data(cls, data: object, source: str, within: Sequence[str] = ()) -> Self:
        """Check the shape of `data`. Errors name `source`, and places `within` it."""
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            errors = error.errors(include_url=False)
            problems = _explain(cls, errors[:MOST_ERRORS_EXPLAINED], within)
            count = len(problems) + len(errors[MOST_ERRORS_EXPLAINED:])
            raise FileFormatError(_summary(source, problems, count)) from None

    def to_data(self, *, defaults: bool = True) -> Data:
        """The keys and values as a file holds them, with or without those left at a default."""
        return self.model_dump(mode="json", exclude_none=True, exclude_defaults=not defaults)

    def _by_key(self) -> Data:
        """Its values as they are kept, under the file's keys."""
        fields = type(self).model_fields.items()
        values = {field.alias or name: getattr(self, name) for name, field in fields}
        return values | (self.__pydantic_extra__ or {})

    def __setattr__(self, name: str, value: object) -> None:
        try:
            super().__setattr__(name, value)
        except ValidationError as error:
            error.add_note(f"{name} cannot be changed in place. {self.HOW_TO_CHANGE}")
            raise

    def __getstate__(self) -> dict[Any, Any]:
        """A pickle leaves out cached properties, which may be large or hold caches of their own."""
        fields = {name: getattr(self, name) for name in type(self).model_fields}
        return super().__getstate__() | {"__dict__": fields}


def bare(annotation: Any) -> Any:
    """A field's type without `Annotated` and `| None`."""
    if get_origin(annotation) is Annotated:
        return bare(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        return bare(next(option for option in get_args(annotation) if option is not NoneType))
    return annotation


def fixed_keys(annotation: Any) -> list[str] | None:
    """The keys that a table of this type may have, or None if it is no such table."""
    model = bare(annotation)
    is_table = isinstance(model, type) and issubclass(model, FileModel)
    return list(fields_by_key(model)) if is_table else None


def fields_by_key(model: type[FileModel]) -> dict[str, FieldInfo]:
    return {field.alias or name: field for name, field in model.model_fields.items()}


def in_key_order(model: type[FileModel], data: Data) -> Data:
    """As the model writes its keys, with any others last."""
    return {key: data[key] for key in fields_by_key(model) if key in data} | data


def type_at(annotation: Any, key: str | int) -> Any:
    """The type of what a table or list holds under `key`."""
    container = bare(annotation)
    if key in (fixed_keys(container) or ()):
        return fields_by_key(container)[str(key)].annotation
    if get_origin(container) is FrozenDict:
        return get_args(container)[1]
    if get_origin(container) is tuple:
        return get_args(container)[0]
    return Any


def is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def is_rows(value: object) -> bool:
    """Whether plain data is a list of tables."""
    return isinstance(value, list) and all(isinstance(row, dict) for row in value)


_EXPECTED = {
    "int_type": "a whole number",
    "float_type": "a number",
    "finite_number": "a finite number",
    "string_type": "text in quotes",
    "string_unicode": "text made of whole Unicode characters",
    "bool_type": "true or false",
    "tuple_type": "a list in [brackets]",
    "dict_type": "a table",
    "model_type": "a table",
}


def _explain(
    model: type[FileModel], errors: list[ErrorDetails], within: Sequence[str]
) -> list[str]:
    def keys_beside(error: ErrorDetails) -> list[str]:
        if "keys" in error.get("ctx", {}):  # with the entry's own stats
            return list(error["ctx"]["keys"])
        annotation: Any = model
        for key in error["loc"][:-1]:
            annotation = type_at(annotation, key)
        return fixed_keys(annotation) or []

    # A misspelt key is one mistake, though pydantic also finds the right key missing.
    misspelt = {
        (*error["loc"][:-1], nearest(error["loc"][-1], keys_beside(error)))
        for error in errors
        if error["type"] == "extra_forbidden"
    }
    problems = []
    for error in errors:
        if error["type"] == "missing" and error["loc"] in misspelt:
            continue
        place = ".".join(str(key) for key in (*within, *error["loc"]) if key != "[key]")
        complaint = _complaint(error, keys_beside(error))
        if error["type"] == "extra_forbidden":
            kind = error.get("ctx", {}).get("declared_in")
            complaint = _misplaced(model, error["loc"], may_be_stat=bool(kind)) or complaint
            complaint += f" To add a stat, declare it under [stats.{kind}]." if kind else ""
        problems.append(f"{place}: {complaint}" if place else complaint)
    return problems


def _misplaced(model: type[FileModel], place: Sequence[str | int], may_be_stat: bool) -> str:
    """Where an unknown key belongs, if another table has it."""
    key = str(place[-1])
    if len(place) > 2 and isinstance(place[-2], int):  # in a row, and meant for the list's owner
        owner = place[:-3]
        if owner and may_be_stat and key in (fixed_keys(reduce(type_at, owner, model)) or ()):
            return f"this key belongs under [{'.'.join(map(str, owner))}]. Move it there."
    if may_be_stat:
        return ""
    if key in fields_by_key(model):
        return "this key belongs at the top. Move it above the first [table] heading."
    if table := _tables_by_key(model).get(key):
        return f"this key belongs under [{table}]. Move it there."
    for name in fields_by_key(model) if len(place) == 1 else ():
        if hasattr(inner := bare(type_at(model, name)), "FORMAT"):
            table = _tables_by_key(inner).get(key)
            if table or key in fields_by_key(inner):
                path = key if key in fields_by_key(inner) else f"{table}.{key}"
                return f"unknown key. It belongs in the {name}, as `{path}`."
    return ""


def _tables_by_key(model: type[FileModel]) -> dict[str, str]:
    tables = {name: bare(type_at(model, name)) for name in fields_by_key(model)}
    return {
        key: name
        for name, table in tables.items()
        if not hasattr(table, "FORMAT")  # an inner document usually has a file of its own
        for key in fixed_keys(table) or ()
    }


def _complaint(error: ErrorDetails, keys: list[str]) -> str:
    kind, found, context = error["type"], error["input"], error.get("ctx", {})
    if kind == "extra_forbidden":
        return f"unknown key. {suggestion(error['loc'][-1], keys)}"
    if kind == "missing":
        return f"this key is missing. Add `{error['loc'][-1]}`, with its value."
    if kind == "literal_error":
        choices = re.findall(r"'([^']*)'", context["expected"])
        advice = suggestion(found, choices)
        if nearest(found, choices) and len(choices) > 1:
            advice += f" It may be {listed(map(repr, choices), 'or', len(choices))}."
        return f"{shown(found)} is not known. {advice}"
    if kind == "too_long":
        return f"this has {len(found):,} entries, but the most is {context['max_length']:,}."
    if kind == "value_error":
        sentence = str(context["error"])
        return sentence if sentence.endswith((".", "?")) else sentence + "."
    if kind in _EXPECTED:
        is_quoted = isinstance(found, str) and re.fullmatch(r"-?[\d.]+|true|false", found)
        advice = " Remove the quotes." if is_quoted else ""
        return f"expected {_EXPECTED[kind]}, but found {shown(found)}.{advice}"
    return f"{error['msg']}."


def _summary(source: str, problems: list[str], count: int) -> str:
    if len(problems) == 1:
        return f"{source}: {problems[0]}"
    lines = bulleted(problems[:MOST_PROBLEMS_SHOWN])
    more = "\n  - ..." if len(problems) > MOST_PROBLEMS_SHOWN else ""
    return f"{source} has {count:,} problems:{lines}{more}"
