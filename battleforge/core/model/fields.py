"""The fields of the file models, with what an editor needs to know about each."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import Annotated, Any, Literal, NamedTuple, get_args, get_origin

from pydantic import AfterValidator, StrictStr

from battleforge.core.frozen import FrozenDict
from battleforge.core.model.file_model import (
    Data,
    FileModel,
    bare,
    checked_unicode,
    fields_by_key,
    fixed_keys,
)

KeyPath = tuple[str | int, ...]


@dataclass(frozen=True)
class Hint:
    """Put in a field's `Annotated`, it shapes the field's place in a form. It checks nothing."""

    label: str = ""
    help: str = ""
    span: tuple[int, int] | None = None  # the usual range, which gives a number a slider
    is_bounded: bool = False  # whether the slider keeps to `span` even for a value outside it
    initial: Any = None  # for a new entry, and in place of an optional value that is left out
    unset: str = ""  # what leaving an optional value out means
    refers_to: str = ""  # the table whose ids this value, its items or its keys are: see `id_lists`
    choices: tuple[str, ...] = ()
    words: Mapping[str, str] = FrozenDict()  # for a fixed set of choices: each in plain words
    parts: tuple[str, ...] = ()  # the names of the numbers in a list
    noun: str = "entry"  # one entry of a table or list
    control: str = ""  # the name of a special control
    is_brief: bool = False  # for a list of small tables: each on one line
    is_hidden: bool = False
    is_ordered: bool = False  # for a table by id: its order bears on play
    is_own: bool = False  # a stat that a designer declared: `initial` is its default, of any sign


def _checked_notes(text: str | None) -> str | None:
    return checked_unicode(text) if text and text.strip() else None


# A table's last field is `notes: Notes = None`. The small parts of an entry have no row in a form.
Notes = Annotated[
    StrictStr | None,
    AfterValidator(_checked_notes),
    Hint(help="Your own words, which change nothing in play", control="notes"),
]
PartNotes = Annotated[Notes, Hint(help="Your own words", control="notes", is_hidden=True)]


def without_notes(data: Any) -> Any:
    """A model's data as it bears on play. An entry with the id `notes` is no text, and stays."""
    if isinstance(data, list):
        return [without_notes(item) for item in data]
    if not isinstance(data, dict):
        return data
    return {
        key: without_notes(value)
        for key, value in data.items()
        if key != "notes" or not isinstance(value, str)
    }


class Field(NamedTuple):
    name: str
    annotation: Any
    hint: Hint
    is_required: bool
    is_optional: bool  # whether it may be None


@cache
def fields_of(model: type[FileModel]) -> tuple[Field, ...]:
    found = []
    for name, info in fields_by_key(model).items():
        hint = next((each for each in reversed(info.metadata) if isinstance(each, Hint)), Hint())
        hint = replace(hint, label=hint.label or name.replace("_", " "))
        found.append(
            Field(name, bare(info.annotation), hint, info.is_required(), info.default is None)
        )
    return tuple(sorted(found, key=lambda field: field.name == "notes"))  # last, even if inherited


def is_table(annotation: Any) -> bool:
    return fixed_keys(annotation) is not None


def entry_type(annotation: Any) -> Any:
    """What a list or a table of ids holds, or None if it is neither."""
    position = {tuple: 0, FrozenDict: 1}.get(get_origin(annotation))
    return None if position is None else bare(get_args(annotation)[position])


def holds_entries(annotation: Any) -> bool:
    """Whether this is a table of tables by id, such as a catalog's archetypes."""
    return get_origin(annotation) is FrozenDict and is_table(entry_type(annotation))


def blank(model: type[FileModel]) -> Data:
    """The required keys of a new table."""
    return {field.name: initial(field) for field in fields_of(model) if field.is_required}


def initial(field: Field) -> Any:
    kind, hint = field.annotation, field.hint
    if hint.initial is not None:
        return hint.initial
    if is_table(kind):
        return blank(kind)
    if get_origin(kind) is Literal:
        return get_args(kind)[0]
    if get_origin(kind) is FrozenDict:
        return {}
    if get_origin(kind) is tuple:
        return [0] * len(hint.parts)
    if kind is str:
        return "new"
    return kind(hint.span[0]) if hint.span else kind()


def value_at(value: Any, path: KeyPath) -> Any:
    """What a path leads to in a model, or None if it leads nowhere."""
    for step in path:
        if isinstance(value, FileModel):
            values = value._by_key()  # an entry may leave out an own stat
            is_key = step in values or value.model_extra is not None
            value = values.get(str(step)) if is_key else getattr(value, str(step))
        elif isinstance(value, Mapping):
            value = value.get(step)
        elif isinstance(value, tuple) and isinstance(step, int) and step < len(value):
            value = value[step]
        else:
            return None
    return value


def walk(value: Any, path: KeyPath = ()) -> Iterator[tuple[KeyPath, Field, Any]]:
    """Every field in a model, however deep, with its path and value."""
    if isinstance(value, FileModel):
        values = value._by_key()
        for field in fields_of(type(value)):
            inner = values[field.name]
            yield (*path, field.name), field, inner
            if not isinstance(inner, int | str | None):
                yield from walk(inner, (*path, field.name))
    elif isinstance(value, Mapping | tuple):
        for key, inner in value.items() if isinstance(value, Mapping) else enumerate(value):
            if isinstance(inner, int | float | str):
                return
            yield from walk(inner, (*path, key))


def id_lists(path: KeyPath, value: Any) -> Iterator[tuple[KeyPath, Any]]:
    """Each id, list of ids or table by id in a field that refers to a table.

    Where it holds lists, as a run's pools do, the ids are in the innermost.
    """
    parts = dict(enumerate(value)) if isinstance(value, list | tuple) else value
    if isinstance(parts, Mapping) and any(isinstance(p, list | tuple) for p in parts.values()):
        for key, part in parts.items():
            yield from id_lists((*path, key), part)
    elif value is not None:
        yield path, value


def references(model: FileModel) -> Iterator[tuple[KeyPath, KeyPath, Any]]:
    """Each of the `id_lists` in a model, after its path and that of the table in its document."""
    for path, field, value in walk(model):
        if field.hint.refers_to:
            table = tuple(field.hint.refers_to.split("."))
            yield from ((at, table, ids) for at, ids in id_lists(path, value))


def dotted(path: KeyPath) -> str:
    return ".".join(map(str, path))
