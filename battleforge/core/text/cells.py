"""Sheets of cells, from whatever spreadsheet, and what a designer means by a cell."""

import json
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, time, timedelta
from decimal import Decimal
from math import ceil, floor
from numbers import Integral, Real
from typing import Any, NamedTuple, TypeVar

from battleforge.core.errors import FileFormatError, bulleted
from battleforge.core.text.words import MAX_DIGITS, TOO_LARGE, counted, listed, shortened, shown

T = TypeVar("T")

_FLAGS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_SUMMARIES = (
    "total",
    "totals",
    "grand_total",
    "subtotal",
    "sum",
    "average",
    "avg",
    "mean",
    "median",
)
_NUMBER = re.compile(r"[+-]?\d+([.,]\d*)?(e[+-]?\d{1,2})?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
# What a spreadsheet trims, rewrites or refuses. It reads _x000D_ as an escape of its own.
_FRAGILE = re.compile(r"^\s|\s$|[\x00-\x1f\x7f-\x9f\ufffe\uffff]|_x[0-9A-Fa-f]{4}_|x005F_")


class Unreadable(NamedTuple):
    """Stands for a cell that holds no value, such as a formula that failed."""

    complaint: str


class CellError(ValueError):
    """What is wrong with one cell. Whoever reads the sheet adds the place."""


class Row(NamedTuple):
    label: str  # its number as a spreadsheet shows it, or its index in a DataFrame
    cells: Sequence[object]

    def at(self, column: int) -> object:
        return self.cells[column] if column < len(self.cells) else None


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: Sequence[Row]  # without the empty ones
    has_letters: bool = True  # whether its user sees columns A, B, C
    is_hidden: bool = False
    may_shift: bool = False  # as in CSV, where a stray comma moves the cells after it
    hidden_rows: Collection[str] = ()  # by label
    hidden_columns: Collection[int] = ()

    @classmethod
    def of(cls, name: str, rows: Iterable[Sequence[object]]) -> "Sheet":
        numbered = (Row(str(number), cells) for number, cells in enumerate(rows, 1))
        return cls(name, [row for row in numbered if not all(map(is_blank, row.cells))])

    @classmethod
    def of_frame(cls, name: str, frame: Any) -> "Sheet":
        """An index counts as a column, unless it merely numbers the rows."""
        flat = frame.reset_index(drop=not has_labels(frame), allow_duplicates=True)
        values = flat.astype(object).where(flat.notna(), None).itertuples(index=False, name=None)
        rows = [Row(shown(label), cells) for label, cells in zip(frame.index, values, strict=True)]
        filled = (row for row in rows if not all(map(is_blank, row.cells)))
        return cls(name, [Row("of headings", list(flat.columns)), *filled], has_letters=False)

    def column(self, position: int, heading: object = None) -> str:
        """As in `C (Attack)`."""
        name = "" if is_blank(heading) else shortened(" ".join(str(heading).split()), 40)
        if not self.has_letters:
            return name or str(position)
        return f"{letters(position)} ({name})" if name else letters(position)


def filled_columns(rows: Iterable[Row]) -> set[int]:
    return {at for row in rows for at, cell in enumerate(row.cells) if not is_blank(cell)}


def has_labels(frame: Any) -> bool:
    return any(frame.index.names) or frame.index.dtype.kind not in "iu"


def letters(position: int) -> str:
    before, last = divmod(position, 26)
    return (letters(before - 1) if before else "") + chr(ord("A") + last)


class Problems(list[str]):
    """All that is wrong with a table, so that a designer can fix it in one go."""

    def read(self, place: str, reader: Callable[[object], T], cell: object) -> T | None:
        try:
            if isinstance(cell, Unreadable):
                raise CellError(cell.complaint)
            return reader(cell)
        except CellError as error:
            self.append(f"{place}: {error}")
            return None

    def raise_if_any(self, source: str, advice: str = "") -> None:
        if len(self) == 1:
            raise FileFormatError(f"{source}: {self[0]}\n{advice}".strip())
        if self:
            summary = f"{source} has {counted(len(self), 'problem')}:{bulleted(self)}\n{advice}"
            raise FileFormatError(summary.strip())


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def is_summary(cell: object) -> bool:
    """Whether a row with this name sums up the others."""
    return keyword(cell).rstrip(":.") in _SUMMARIES


def is_date(cell: object) -> bool:
    return isinstance(cell, date | time | timedelta)


def is_percentage(cell: object) -> bool:
    text = str(cell).strip()
    return text.endswith("%") and _NUMBER.fullmatch(text[:-1].strip()) is not None


def text_in(cell: object) -> str:
    if is_date(cell):
        raise CellError("this is a date or a time. Type ' before the text, to keep it as text.")
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return str(cell).strip()


def number_in(cell: object) -> Decimal:
    """`12`, `12.0` and `12,0` are the same, whether they are numbers or text."""
    if is_date(cell):
        raise CellError("this is a date or a time. Format the cell as a number, and type it again.")
    if isinstance(cell, Real) and not isinstance(cell, bool | Integral):
        text = f"{float(cell):.15g}"  # as a spreadsheet shows it: 1.1 * 10 is 11
    else:
        text = str(cell).strip().replace("\N{MINUS SIGN}", "-")
        if _THOUSANDS.fullmatch(text):
            large, small = re.sub("[.,]", "", text), float(text.replace(",", "."))
            raise CellError(f"{text} may mean {small:g} or {large}. Write digits alone.")
    if is_percentage(text):
        raise CellError(f"{text} is a percentage. Format the cell as a number, and type it again.")
    if not _NUMBER.fullmatch(text):
        raise CellError(f"{shown(cell)} is not a number. Write a whole number, such as 12.")
    number = Decimal(text.replace(",", "."))
    if abs(number) >= TOO_LARGE:
        raise CellError(f"{shortened(text, 30)} has over {MAX_DIGITS} digits. Make it smaller.")
    return number


def whole_in(cell: object) -> int:
    # Some keys refuse 0, so it is never advised.
    return whole(number_in(cell), is_allowed=bool)


def whole(number: Decimal, is_allowed: Callable[[int], bool]) -> int:
    if number != int(number):
        nearby = filter(is_allowed, (floor(number), ceil(number)))
        raise CellError(f"{number} is not a whole number. Write {listed(nearby, 'or')}.")
    return int(number)


def flag_in(cell: object) -> bool:
    if (flag := _FLAGS.get(text_in(cell).casefold())) is None:
        raise CellError(f"{shown(cell)} is not yes or no. Write one of those.")
    return flag


def choice_in(choices: Sequence[str], cell: object) -> str:
    word = keyword(cell)
    if found := next((choice for choice in choices if keyword(choice) == word), None):
        return found
    raise CellError(f"{shown(cell)} is not known. Choose from {listed(choices, 'or')}.")


def keyword(cell: object) -> str:
    """`Move Cost ` gives `move_cost`."""
    return "" if is_blank(cell) else re.sub(r"[\s_-]+", "_", str(cell).strip().casefold())


def is_fragile(text: str) -> bool:
    return _FRAGILE.search(text) is not None


def quoted(value: object) -> str:
    """As JSON, which any spreadsheet leaves alone."""
    text = json.dumps(value, ensure_ascii=False)
    return _json(value) if is_fragile(text) else text


def within_quotes(text: str) -> str | None:
    """What `quoted` made this text from, if it did."""
    with suppress(ValueError):
        return str(json.loads(text)) if text.startswith('"') else None
    return None


def exact_text(text: str) -> str:
    """Text that would not read back as it is goes in quotes, with JSON's escapes."""
    if not is_fragile(text) and not is_summary(text) and _unquoted(text) == text:
        return text
    return _json(text)


def exact_text_in(cell: object) -> str:
    return _unquoted(text_in(cell))


def _unquoted(text: str) -> str:
    inner = within_quotes(text)
    # Quotes around ordinary text are the designer's own.
    return text if inner is None or exact_text(inner) == inner else inner


def _json(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return re.sub("[_\x7f-\x9f\ufffe\uffff]", lambda found: f"\\u{ord(found[0]):04x}", text)


def list_text(items: Sequence[str]) -> str:
    """With commas between, or as a JSON list where that would not read back."""
    text = ", ".join(items)
    return text if not is_fragile(text) and list_in(text) == list(items) else _json(items)


def list_in(cell: object) -> list[str]:
    if isinstance(cell, list | tuple):
        return [text_in(item) for item in cell]
    text = text_in(cell)
    with suppress(ValueError, RecursionError):
        items = json.loads(text) if text.startswith('["') else None
        if items and all(isinstance(item, str) for item in items):
            return list(items)
    return [item.strip() for item in re.split(r"[,;\n]", text) if item.strip()]
