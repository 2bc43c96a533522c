"""How an encounter's values go into a cell, and come out the same, even from a CSV file."""

import json
import re
from collections.abc import Sequence

from battleforge.core.model.file_model import checked_id
from battleforge.core.text import cells
from battleforge.core.text.cells import CellError, quoted, within_quotes
from battleforge.sheets import own_cells

_NONE = "[]"  # an empty cell leaves the key out
_NUMBER = re.compile(r"[+\-\N{MINUS SIGN}]?\d+([.,]\d*)?([eE][+-]?\d+)?%?")


def _is_number(cell: object) -> bool:
    return not isinstance(cell, bool) and _NUMBER.fullmatch(cells.text_in(cell)) is not None


def formula_cell(formula: object) -> object:
    """Text that looks like a number is in quotes, since CSV holds nothing but text."""
    is_ambiguous = isinstance(formula, str) and _is_number(formula)
    return quoted(formula) if is_ambiguous else own_cells.formula_cell(formula)


def formula_in(cell: object) -> object:
    if cell in ("TRUE", "FALSE"):  # as a spreadsheet saves the formula `true` in CSV
        return str(cell).lower()
    if not isinstance(cell, str) or not _is_number(cell):
        return own_cells.formula_in(cell)
    number = cells.number_in(cell)
    return int(number) if number == int(number) else float(number)


def amount_in(cell: object) -> object:
    """A whole number, or a formula."""
    if _is_number(cell):
        return cells.whole(cells.number_in(cell), is_allowed=lambda number: True)
    if isinstance(formula := own_cells.formula_in(cell), bool | float):
        return cells.whole_in(cell)  # which says what is wrong
    return formula


def id_in(cell: object) -> str:
    try:
        return checked_id(cells.exact_text_in(cell))
    except ValueError as error:
        raise CellError(f"{str(error).removesuffix('.')}.") from None


def ids_cell(ids: str | Sequence[str]) -> str:
    """One id, or a list with commas between. A list of one is in brackets."""
    plain = ids if isinstance(ids, str) else cells.list_text(ids)
    is_clear = plain and not cells.is_fragile(plain) and _ids_in(plain) == ids
    return plain if is_clear else quoted(ids)


def ids_in(cell: object) -> str | list[str]:
    ids = _ids_in(cell)
    for each in [ids] if isinstance(ids, str) else ids:
        id_in(cells.exact_text(each))
    return ids


def _ids_in(cell: object) -> str | list[str]:
    text = cells.text_in(cell)
    if (inner := within_quotes(text)) is not None:
        return inner
    ids = [] if text == _NONE else cells.list_in(cell)
    return ids[0] if ids == [text] else ids


def rolls_cell(rolls: Sequence[int]) -> str:
    return json.dumps(rolls)[1:-1] or _NONE


def rolls_in(cell: object) -> list[int]:
    """Where the comma is the decimal mark, a spreadsheet takes 1,2 for a number."""
    faces = re.split(r"[\s,;.]+", cells.text_in(cell).strip("[]"))
    return [cells.whole_in(face) for face in faces if face]
