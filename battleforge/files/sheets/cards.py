"""An encounter's cards alone: as a CSV file, or from any one sheet."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from io import StringIO
from pathlib import Path

from battleforge.cards.model.encounter import Encounter
from battleforge.cards.sheets.layout import columns_in, effect_key
from battleforge.cards.sheets.reading import EncounterReader
from battleforge.cards.sheets.writing import encounter_sheets
from battleforge.core.errors import BattleForgeError, FileFormatError, UsageError
from battleforge.core.model.file_model import Data
from battleforge.core.text.cells import Row, Sheet, Unreadable, exact_text_in, keyword
from battleforge.core.text.words import suggestion
from battleforge.files.disk import is_file, is_workbook, read_bytes
from battleforge.files.formats import TEXT_TABLE_SUFFIXES
from battleforge.files.sheets.delimited import EXPORT_START, best_split, decoded, encoding_notes
from battleforge.files.sheets.editable import FLAGS
from battleforge.files.sheets.xlsx_reading import read_workbook
from battleforge.files.sheets.xlsx_writing import FORMULA
from battleforge.sheets.columns import ID, NOTES
from battleforge.sheets.records import ByHeading, RecordReader

_ERROR = r"#(N/A|NAME\?|(DIV/0|VALUE|REF|NUM|NULL)!)"
_LIKE_FORMULA = re.compile(f"'*(?:{FORMULA.pattern}|{_ERROR})")  # one more ' keeps it text
_TELLING = {"id", "kind", "cost", "effect_1", "value_1"}
_HEADING_ROWS = 50  # a title may stand above the headings


def cards_csv_bytes(encounter: Encounter) -> bytes:
    sheet, output = encounter_sheets(encounter)["cards"], StringIO()
    rows = ([*map(_csv_cell, row)] for row in (sheet.headings, *sheet.rows))
    csv.writer(output, quoting=csv.QUOTE_NONNUMERIC).writerows(rows)
    return output.getvalue().encode("utf-8-sig")


def _csv_cell(cell: object) -> object:
    if isinstance(cell, bool):
        return FLAGS[cell]
    return f"'{cell}" if isinstance(cell, str) and _LIKE_FORMULA.match(cell) else cell


def _as_meant(cell: object) -> object:
    text = str(cell).replace("\r\n", "\n")
    if re.fullmatch(_ERROR, text):
        return Unreadable(f"this shows the error {text}. Mend its formula, or type ' before text.")
    return text.removeprefix("'") if _LIKE_FORMULA.match(text) else text


def require_replaceable_by_cards(target: Path, encounter: Encounter) -> None:
    """An earlier export, or the table that its cards came from."""
    if not is_file(target) or read_bytes(target)[: len(EXPORT_START)] in (EXPORT_START, b""):
        return
    if not _was_read(target, encounter):
        raise UsageError(
            f"Cannot save {target}: it was made or edited in another program, and holds work that "
            "this encounter lacks. Choose another name, or delete that file first."
        )


def _was_read(target: Path, encounter: Encounter) -> bool:
    """Whether all that the file holds is in the encounter, or was when that was loaded."""
    with suppress(BattleForgeError):
        sheet, _ = card_sheet(target)
        held = encounter.tweak({"cards": cards_in(sheet, encounter, str(target))}).cards
        columns = ByHeading(columns_in("cards", sheet, encounter.stats))
        has_notes = not all(map(columns.get, filter(None, sheet.rows[0].cells)))
        return not has_notes and held in (
            encounter.cards,
            (encounter._as_loaded() or encounter).cards,
        )
    return False


def _likeness(sheet: Sheet) -> int:
    """How many of the headings that mark a table of cards it has."""
    return len(_TELLING & {*map(keyword, _header(sheet).cells)})


def _header(sheet: Sheet) -> Row:
    rows = sheet.rows[:_HEADING_ROWS] or [Row("1", ())]
    return max(rows, key=lambda row: len(_TELLING & {*map(keyword, row.cells)}))


def is_of_cards(sheet: Sheet) -> bool:
    """A table of units may have an id, a kind and a cost too."""
    return _likeness(sheet) > 3


def card_sheet(
    path: Path, name: str | None = None, encoding: str | None = None
) -> tuple[Sheet, list[str]]:
    """With notes on how it was read."""
    if is_workbook(path):
        if encoding is not None:
            raise UsageError("--encoding is for a CSV or TSV file. Leave it out.")
        sheets = read_workbook(path).sheets
        wanted = [each for each in sheets if name is None or keyword(each.name) == keyword(name)]
        if not wanted:
            raise UsageError(
                f"{path} has no sheet {name!r}. {suggestion(name, (s.name for s in sheets))}"
            )
        sheet = max(wanted, key=lambda each: (_likeness(each), not each.is_hidden))
        return sheet, [f"Read the sheet {sheet.name!r}."] * (len(sheets) > 1)
    if path.suffix.lower() not in TEXT_TABLE_SUFFIXES:
        raise UsageError(f"{path} cannot be read as a table. Save it as .xlsx, .csv or .tsv.")
    if name is not None:
        raise UsageError("--sheet is for an .xlsx workbook. Leave it out.")
    text, used = decoded(path, encoding)
    sheet, _ = best_split(text, path, _likeness)
    rows = [row._replace(cells=[*map(_as_meant, row.cells)]) for row in sheet.rows]
    return replace(sheet, name="cards", rows=rows), [] if encoding else encoding_notes(text, used)


def cards_in(sheet: Sheet, encounter: Encounter, source: str) -> Data:
    """It may lack any column that the encounter's cards leave empty."""
    if _likeness(sheet) < 2:
        raise FileFormatError(
            f"{source} has no headings such as id, kind, cost and effect_1. Start from the table "
            'that bf.save(encounter, "cards.csv") writes.'
        )
    present = encounter_sheets(encounter)["cards"]
    in_use = [
        h for at, h in enumerate(present.headings) if any(r[at] is not None for r in present.rows)
    ]
    if NOTES.name in in_use and NOTES.name not in map(keyword, _header(sheet).cells):
        raise FileFormatError(
            f"{source} has no column notes, so the notes would be lost. Add it, even if empty."
        )
    reader = RecordReader({sheet.name: in_use})
    reader.stat_advice[keyword(sheet.name)] = (
        " For a new stat, first declare it under [stats.card]."
    )
    return EncounterReader({"cards": sheet}, reader).cards(encounter.stats, source)


def cells_at_fault(sheet: Sheet, encounter: Encounter) -> Iterator[str]:
    """Where each problem with a card is. Its path counts effects from 0, and columns from 1."""
    header, columns = _header(sheet), ByHeading(columns_in("cards", sheet, encounter.stats))
    found = {at: column for at, cell in enumerate(header.cells) if (column := columns.get(cell))}
    places = {column.key or column.name: at for at, column in found.items()}
    rows = {
        exact_text_in(row.at(places[ID.name])): row
        for row in sheet.rows[sheet.rows.index(header) + 1 :]
    }
    for path in dict.fromkeys(str(each.values.get("path")) for each in encounter.validate()):
        match path.split("."):
            case ["cards", card, "effects", position, key]:
                key = effect_key(int(position) + 1, key)
            case ["cards", card, key]:
                pass
            case _:
                continue
        if card in rows and (at := places.get(key)) is not None:
            heading = sheet.column(at, found[at].name)
            yield f"Mend {path} in {sheet.name}, row {rows[card].label}, column {heading}."
