"""A designer's table as a grid: a row for each key, and a column for each key of its last level.

The corner holds the table's path, as in `tables.chart`. A third level adds a column of keys,
headed `row`. A number that takes no further key is in the column `value`.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from battleforge.core.model.file_model import checked_id
from battleforge.core.text import cells
from battleforge.core.text.cells import CellError, Problems, Row, Sheet, is_blank, keyword
from battleforge.core.text.words import listed, shown
from battleforge.formulas.vocabulary import DEFAULT
from battleforge.sheets.columns import Column, refuse_summary
from battleforge.sheets.own_cells import word_cell, word_in

PREFIX, SECOND_KEY, VALUE = "tables.", "row", "value"
_NOTES = ("note", "notes")
_POSITION = re.compile("0|[1-9][0-9]{0,8}")

Label = int | str  # keys that count from 0 are the positions of a list
Path = tuple[Label, ...]


def corner_of(name: str) -> str:
    return cells.exact_text(PREFIX + name)


def grid_of(name: str, table: Any) -> tuple[list[Column], list[list[object]]]:
    """For a table that is more than one number. Its headings are the first row."""
    numbers = dict(_labelled(table, ()))
    keys = 2 if any(len(path) == 3 for path in numbers) else 1
    starts = dict.fromkeys(path[:keys] for path in numbers)
    last = dict.fromkeys(path[keys:] for path in numbers)
    down = dict.fromkeys(start[-1:] for start in starts)
    if last.keys() <= down.keys():  # a chart of all against all has one order both ways
        last = {rest: None for rest in down if rest in last}
    across = sorted(last, key=lambda rest: (rest == (), rest == (DEFAULT,)))
    headings = [corner_of(name), SECOND_KEY][:keys] + [(*rest, VALUE)[0] for rest in across]
    rows: list[list[object]] = [[*headings]]
    for start in starts:
        found = (numbers.get(start + rest) for rest in across)
        rows.append([*[*start, None][:keys], *found])
    kinds = [object] * keys + [int] * len(across)
    pairs = zip(headings, kinds, strict=True)
    return [Column(str(heading), kind, cells.whole_in) for heading, kind in pairs], rows


def _labelled(table: Any, path: Path) -> Iterator[tuple[Path, int]]:
    if isinstance(table, int):
        yield path, table
    elif isinstance(table, Mapping):
        may_be_list = all(map(_POSITION.fullmatch, table))
        for key, inner in table.items():
            yield from _labelled(inner, (*path, _label(key, may_be_list)))
    else:
        for position, inner in enumerate(table):
            yield from _labelled(inner, (*path, position))


def _label(key: str, may_be_list: bool) -> Label:
    is_ours = keyword(key) in (SECOND_KEY, VALUE, *_NOTES) or key.casefold().startswith(PREFIX)
    if is_ours or (key == "0" and may_be_list):
        return cells.quoted(key)
    return int(key) if _POSITION.fullmatch(key) else word_cell(key)


def _label_in(cell: object) -> Label:
    refuse_summary(cell)
    text = cells.text_in(cell)
    return int(text) if _POSITION.fullmatch(text) else word_in(cell)


def name_in(corner: object) -> str | None:
    text = cells.exact_text_in(corner) if isinstance(corner, str) else ""
    return text[len(PREFIX) :] if re.match(r"(?i)tables\.\S", text) else None


def _corner_in(row: Row) -> int | None:
    first = next((at for at, cell in enumerate(row.cells) if not is_blank(cell)), 0)
    return None if name_in(row.at(first)) is None else first


def grids_in(sheet: Sheet) -> list[Sheet]:
    """Each from its corner to the next. What is above the first is a title."""
    starts = [at for at, row in enumerate(sheet.rows) if _corner_in(row) is not None]
    ends = [*starts[1:], None]
    return [replace(sheet, rows=sheet.rows[a:b]) for a, b in zip(starts, ends, strict=False)]


def has_more_than_grids(sheet: Sheet) -> bool:
    """Such as a title or notes."""
    headings = (cell for grid in grids_in(sheet) for cell in grid.rows[0].cells)
    return _corner_in(sheet.rows[0]) != 0 or any(keyword(cell) in _NOTES for cell in headings)


class GridReader:
    def __init__(self, grid: Sheet, problems: Problems) -> None:
        self._grid, self._problems = grid, problems
        self._header, *self._rows = grid.rows
        corner = _corner_in(self._header) or 0
        has_second = keyword(self._header.at(corner + 1)) == SECOND_KEY
        self._keys_at = range(corner, corner + 1 + has_second)
        self.name = name_in(self._header.at(corner)) or ""
        self.place = self._place(self._header, corner)

    def table(self) -> object:
        """It is sound only if no problem was added."""
        before = len(self._problems)
        try:
            checked_id(self.name)
        except ValueError as error:
            self._problems.append(f"{self.place}: {error}.")
        across, tree = self._across(), dict[Label, Any]()
        start: Path = ()
        for row in self._rows if len(self._problems) == before else ():
            filled = [at for at in across if not is_blank(row.at(at))]
            if not filled and all(is_blank(row.at(at)) for at in self._keys_at):
                continue  # it holds only a note
            if not (start := self._start(row, start)):
                continue
            if not filled:
                advice = "Fill one in, or delete the row."
                self._problems.append(f"{self._place(row)} has no number. {advice}")
            for at in filled:
                self._put(tree, start, across[at], row, at)
        if not tree and len(self._problems) == before:
            self._problems.append(f"{self.place}: the table is empty. Fill it in, or delete it.")
        return self._nested(tree, ()) if len(self._problems) == before else 0

    def _place(self, row: Row, at: int | None = None) -> str:
        column = "" if at is None else f", column {self._grid.column(at, self._header.at(at))}"
        return f"{self._grid.name}, row {row.label}{column}"

    def _across(self) -> dict[int, Path]:
        """What each column of numbers adds to a row's keys."""
        found: dict[int, Path] = {}
        for at in sorted(cells.filled_columns(self._grid.rows).difference(self._keys_at)):
            heading = self._header.at(at)
            place = f"{self._grid.name}, column {self._grid.column(at)}"
            if is_blank(heading):
                self._problems.append(f"{place} has no heading. Give it a key, or 'notes'.")
            elif cells.is_summary(heading):
                advice = (
                    f"Head it 'notes', or write \"{heading}\", with the quotes, if it is a key."
                )
                self._problems.append(f"{place} seems to sum up the others. {advice}")
            elif keyword(heading) not in _NOTES:
                label = self._problems.read(place, _label_in, heading)
                rest = () if keyword(heading) == VALUE or label is None else (label,)
                if label is not None and rest in found.values():
                    self._problems.append(f"{place}: {shown(heading)} is given twice. Keep one.")
                found[at] = rest
        return found

    def _start(self, row: Row, above: Path) -> Path:
        """Of two keys, the first may be left to the row above."""
        given = [at for at in self._keys_at if not is_blank(row.at(at))]
        labels = [self._problems.read(self._place(row, at), _label_in, row.at(at)) for at in given]
        if self._keys_at[0] not in given:
            if not (given and above):
                place = self._place(row, self._keys_at[0])
                self._problems.append(f"{place}: this is empty. Give the row its key.")
                return ()
            labels.insert(0, above[0])
        return () if None in labels else tuple(each for each in labels if each is not None)

    def _put(self, tree: dict[Label, Any], start: Path, rest: Path, row: Row, at: int) -> None:
        def put(cell: object) -> None:
            if rest and len(start) < len(self._keys_at):
                raise CellError(f"this needs a key under {SECOND_KEY!r}. Fill that in.")
            *outer, last = path = start + rest
            inner: Any = tree
            for label in outer:
                inner = inner.setdefault(label, {}) if isinstance(inner, dict) else inner
            if not isinstance(inner, dict) or last in inner:
                raise CellError(f"{self._dotted(path)} has its number already. Keep one.")
            inner[last] = _number_in(cell)

        self._problems.read(self._place(row, at), put, row.at(at))

    def _nested(self, tree: Any, path: Path) -> object:
        if not isinstance(tree, dict):
            return tree
        inner = {label: self._nested(each, (*path, label)) for label, each in tree.items()}
        positions = sorted(label for label in inner if isinstance(label, int))
        if len(positions) < len(inner) or positions[0] != 0:
            if twice := [each for each in positions if str(each) in inner]:
                place = f"{self._grid.name}: {self._dotted((*path, twice[0]))}"
                self._problems.append(f"{place} is given twice. Keep one.")
            return {str(label): each for label, each in inner.items()}
        if gaps := [at for at in range(len(positions)) if at not in inner]:
            self._problems.append(
                f"{self._grid.name}: {self._dotted(path)} counts from 0, as a list does, but has "
                f"no {listed(gaps, 'or')}. Fill that in, or number the rest again. If it is no "
                'list, write "0" with the quotes.'
            )
        return [inner[at] for at in positions]

    def _dotted(self, path: Sequence[Label]) -> str:
        return PREFIX + ".".join(map(str, (self.name, *path)))


def _number_in(cell: object) -> int:
    return cells.whole(cells.number_in(cell), is_allowed=lambda _: True)
