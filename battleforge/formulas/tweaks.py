"""Tweak paths into a designer's tables."""

from collections.abc import Iterable
from copy import deepcopy

from battleforge.core.model.file_model import Data
from battleforge.core.model.tweaks import as_table
from battleforge.formulas.vocabulary import DEFAULT

Kinds = Iterable[tuple[str, str]]  # each kind of entry, with a table that holds such entries


def write_out_cell(data: Data, steps: list[str], value: object, kinds: Kinds) -> None:
    """A cell that a `default` stands for can be tweaked too, if some entry has its word."""
    table, words = as_table(data.get("tables")).get(steps[0]), _words(data, kinds)
    for at, step in enumerate(steps[1:], 2):
        if isinstance(table, list):
            table = table[int(step)] if step in map(str, range(len(table))) else None
            continue
        table = as_table(table)
        may_be_new = step == DEFAULT or (isinstance(value, dict) and at == len(steps))
        if step not in table and (may_be_new or (DEFAULT in table and step in words)):
            table[step] = deepcopy(table.get(DEFAULT, 0))
        table = table.get(step)


def _words(data: Data, kinds: Kinds) -> set[str]:
    words = set()
    for kind, table in kinds:
        entries = as_table(data.get(table))
        declared = as_table(as_table(data.get("stats")).get(kind))
        holders = [declared, *map(as_table, entries.values())]
        values = [each.get(stat) for each in holders for stat in declared]
        words |= {*entries, *(value for value in values if isinstance(value, str))}
    return words
