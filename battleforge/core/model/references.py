"""Ids that differ only in how their accents are encoded are one id.

An entry keeps its own spelling, and whatever names it is given that spelling. To compose every id
would reorder a pile of cards, and so change how a saved fight replays.
"""

from collections.abc import Collection, Mapping
from functools import cache
from typing import Any

from battleforge.core.model.fields import Field, entry_type, fields_of, is_table
from battleforge.core.model.file_model import FileModel
from battleforge.core.model.tweaks import as_table
from battleforge.core.text.words import spelt_as

Ids = Mapping[str, Collection[str]]  # by the name of their table


def accented_ids(model: type[FileModel], data: object) -> dict[str, list[str]]:
    """Those that a document defines, or one inside it. Either may be unchecked data or a model."""
    found: dict[str, list[str]] = {}
    values = data._by_key() if isinstance(data, FileModel) else as_table(data)
    for field, is_by_id in _leading_to_ids(model):
        inner = values.get(field.name)
        if not is_by_id:
            found |= accented_ids(field.annotation, inner)
        elif isinstance(inner, Mapping):
            found[field.name] = [key for key in inner if isinstance(key, str) and not key.isascii()]
    return {table: ids for table, ids in found.items() if ids}


@cache
def _leading_to_ids(model: type[FileModel]) -> list[tuple[Field, bool]]:
    """The fields that have entries, marked True, and the tables with such a field inside."""
    return [
        (field, not is_table(field.annotation))
        for field in fields_of(model)
        if entry_type(field.annotation)
        or (is_table(field.annotation) and _leading_to_ids(field.annotation))
    ]


def with_references_respelt(annotation: Any, data: Any, ids: Ids) -> Any:
    """For unchecked data, whose faults it leaves for the model to report."""
    if not ids or not isinstance(data, dict | list | tuple):
        return data
    if isinstance(data, dict) and is_table(annotation):
        fields = (field for field in fields_of(annotation) if field.name in data)
        return data | {field.name: _field(field, data[field.name], ids) for field in fields}
    if (entry := entry_type(annotation)) is None:
        return data
    if isinstance(data, dict):
        return {key: with_references_respelt(entry, item, ids) for key, item in data.items()}
    return [with_references_respelt(entry, item, ids) for item in data]


def _field(field: Field, value: object, ids: Ids) -> object:
    if not field.hint.refers_to:
        return with_references_respelt(field.annotation, value, ids)
    spellings = ids.get(field.hint.refers_to.rpartition(".")[2], ())
    if isinstance(value, dict) and entry_type(entry_type(field.annotation)):  # lists by name
        return {name: respelt(lists, spellings) for name, lists in value.items()}
    return respelt(value, spellings)


def respelt(value: Any, ids: Collection[str]) -> Any:
    """An id, a list of ids or a table by id, in the spelling of `ids`."""
    if isinstance(value, list | tuple):
        return [respelt(item, ids) for item in value]
    if isinstance(value, dict):
        free = [each for each in ids if each not in value]  # two keys must not become one
        return {respelt(key, free): item for key, item in value.items()}
    return spelt_as(value, ids) if isinstance(value, str) else value
