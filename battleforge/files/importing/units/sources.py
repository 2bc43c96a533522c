"""Where a unit table is: on which sheet of a workbook, or between which separators."""

import re
from collections.abc import Callable
from itertools import filterfalse
from pathlib import Path
from typing import Any, NamedTuple

from battleforge.core.errors import FileFormatError, UsageError
from battleforge.core.text.cells import Sheet, keyword
from battleforge.core.text.words import listed, shown, suggestion
from battleforge.files.disk import is_workbook
from battleforge.files.formats import TEXT_TABLE_SUFFIXES
from battleforge.files.importing.units.headings import Headings, find_headings, normalised
from battleforge.files.sheets.delimited import best_split, decoded, encoding_notes
from battleforge.files.sheets.xlsx_reading import read_workbook

Finder = Callable[[Sheet], Headings]


class Found(NamedTuple):
    place: str  # for messages
    headings: Headings
    notes: list[str]


def find_table(
    source: Any,
    find: Finder,
    sheet: str | None,
    encoding: str | None,
    noun: str = "unit",
    taken: str | None = None,
) -> Found:
    """`taken` is a sheet that holds another table."""
    is_path = isinstance(source, Path)
    is_text = is_path and source.suffix.lower() in TEXT_TABLE_SUFFIXES
    if is_path and not is_text and not is_workbook(source):
        raise UsageError(f"{source} cannot be read as a table. Save it as .xlsx, .csv or .tsv.")
    if sheet is not None and (is_text or not is_path):
        raise UsageError("--sheet is for an .xlsx workbook. Leave it out.")
    if encoding is not None and not is_text:
        raise UsageError("--encoding is for a CSV or TSV file. Leave it out.")
    if not is_path:
        found = Found(
            "The table" + " of weapons" * (noun != "unit"), find(Sheet.of_frame("", source)), []
        )
    elif is_text:
        found = _in_text(source, find, encoding)
    else:
        found = _in_book(source, find, sheet, noun, taken)
    if not found.headings.cells:
        raise FileFormatError(
            f"{found.place} is empty. Give it headings, and a row for each {noun}."
        )
    _require_one_table(found)
    return found


def _require_one_table(found: Found) -> None:
    """Neither fault is in one row, so skipping rows would only hide it."""
    headings = found.headings
    first_cells = [row.at(0) for row in headings.sheet.rows]
    if find_headings(Sheet.of("", [first_cells]), {}).fit > max(2, headings.fit):
        raise FileFormatError(
            f"{found.place} has a column for each unit, and needs a row. In a spreadsheet, copy "
            "it and use Paste Special > Transpose."
        )
    places = {normalised(headings.at(at)): at for each in headings.columns.values() for at in each}
    places = {text: at for text, at in places.items() if text and not text.isdigit()}
    for row in filterfalse(headings.is_repeated_in, headings.body):
        again = {normalised(c): at for at, c in enumerate(row.cells) if normalised(c) in places}
        if len(again) > 2 and any(places[text] != at for text, at in again.items()):
            raise FileFormatError(
                f"{found.place}: row {row.label} starts a second table, with its columns in "
                "another order. Give both the same order, or import each from its own file."
            )


def _likeness(headings: Headings) -> tuple[int, int]:
    return headings.fit, 0 if headings.fit else len(headings.cells)


def _in_text(path: Path, find: Finder, encoding: str | None) -> Found:
    text, used = decoded(path, encoding)
    sheet, separator = best_split(text, path, lambda sample: _likeness(find(sample)))
    headings, notes = find(sheet), [] if encoding else encoding_notes(text, used)
    notes += [
        f"A cell of row {row.label} holds what looks like another row, {shown(line)}. "
        "If it is one, remove the quotes round it."
        for row in headings.body
        for cell in row.cells
        for line in str(cell).splitlines()[1:]
        if len(re.findall(rf"[{separator}] *\d", line)) >= 3
    ]
    return Found(str(path), headings, notes)


def _in_book(path: Path, find: Finder, name: str | None, noun: str, taken: str | None) -> Found:
    sheets = read_workbook(path).sheets
    wanted = [sheet for sheet in sheets if name is None or keyword(sheet.name) == keyword(name)]
    if name is not None and not wanted:
        advice = suggestion(name, (sheet.name for sheet in sheets))
        raise UsageError(f"{path} has no sheet {name!r}. {advice}")
    wanted = [sheet for sheet in wanted if name or keyword(sheet.name) != keyword(taken)]
    armouries = [sheet for sheet in wanted if "weapon" in keyword(sheet.name)]
    tables = map(find, (noun == "weapon" and armouries) or wanted or [Sheet("", [])])
    headings = max(tables, key=lambda each: (not each.sheet.is_hidden, _likeness(each)))
    notes = []
    others = [each for each in wanted if each.rows and each is not headings.sheet]
    if others:
        unread = listed((repr(each.name) for each in others), "or")
        advice = " --sheet names another." * (noun == "unit")
        notes.append(f"Read the sheet {headings.sheet.name!r}, and not {unread}.{advice}")
    if noun == "unit" and taken is None:
        options = (f'--weapons "{each.name}"' for each in armouries if each in others)
        notes += [f"To import a table of weapons too, use {each}." for each in options][:1]
    place = f"{path}, sheet {headings.sheet.name!r}" if len(sheets) > 1 else str(path)
    return Found(place, headings, notes)
