"""A designer's formulas and tables, as any game's report sets them out."""

from collections.abc import Iterator, Mapping
from textwrap import dedent
from typing import Any

import pandas as pd

from battleforge.formulas.scripts import as_text
from battleforge.formulas.tables import inner
from battleforge.formulas.vocabulary import DEFAULT, Table
from battleforge.reports.page.blocks import TableBlock

MOST_ROWS_UNFOLDED, MOST_IN_A_ROW = 32, 12


def formula_text(formula: Any) -> str:
    return dedent(as_text(formula)).strip("\n")


def table_blocks(tables: Mapping[str, Table]) -> Iterator[TableBlock]:
    if constants := [(name, each) for name, each in tables.items() if isinstance(each, int)]:
        rows = pd.DataFrame(constants, columns=["name", "value"])
        yield TableBlock(rows, name="Constants", heading="Constants")
    for name, table in tables.items():
        if not isinstance(table, int):
            rows, title = _grid(name, table), f"The table {name}"
            is_long = len(rows) > MOST_ROWS_UNFOLDED
            yield TableBlock(rows, title * is_long, name=title, heading=title * (not is_long))


def _grid(name: str, table: Table) -> pd.DataFrame:
    """Its last keys go across. A cell that a default stands for shows that value."""
    rows = dict(_rows(table, ()))
    across = dict.fromkeys(str(key) for row in rows.values() for key, _ in inner(row))
    down = dict.fromkeys(str(key) for path in rows for key in path[-1:] if str(key) in across)
    keys = sorted(down if len(down) == len(across) else across, key=_is_default)
    if () in rows and len(keys) > MOST_IN_A_ROW:
        return pd.DataFrame([(_key_text(key), n) for key, n in inner(table)], columns=["key", name])
    cells = [
        [", ".join(map(_key_text, path)) or name, *(_cell(row, key) for key in keys)]
        for path, row in rows.items()
    ]
    return pd.DataFrame(cells, columns=[" ", *map(_key_text, keys)], dtype=object)


def _rows(table: Table, path: tuple[str | int, ...]) -> Iterator[tuple[tuple[Any, ...], Table]]:
    if all(isinstance(each, int) for _, each in inner(table)):
        yield path, table
    else:
        for key, each in inner(table):
            yield from _rows(each, (*path, key))


def _cell(row: Table, key: str) -> object:
    if isinstance(row, int):
        return row
    cells = {str(each): number for each, number in inner(row)}
    return cells.get(key, cells.get(DEFAULT, ""))


def _is_default(key: object) -> bool:
    return key == DEFAULT


def _key_text(key: object) -> str:
    return "any other" if _is_default(key) else str(key)
