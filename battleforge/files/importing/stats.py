"""A stat as a designer's table gives it: `12`, `10-14`, or a min and a max."""

import re

from battleforge.core.cells import CellError, is_blank, is_date, whole_in
from battleforge.tactics.catalog import STAT_FLOORS
from battleforge.tactics.limits import MAX_NUMBER

_RANGE = re.compile(r"([\d.,]*?\d)\s*(?:[-~\u2010-\u2015\u2212\u301c\uff5e]|\.\.|to)\s*(\d[\d.,]*)")
# The first letters of the months, in the languages of western Europe.
_MONTH = (
    "(jan|jän|ene|gen|fe[bv]|fév|ma[ry]|mär|mrz|mrt|a[pbv]r|ma[ig]|mei|ju[nli]|giu|lug|aug|ao[uû]"
    r"|ago|se[pt]|o[ckut]t|nov|d[eéi][cz])[^\W\d]*\.?"
)
_DATE = re.compile(
    rf"\d\d?[-./ ]+{_MONTH}([-./ ]+\d+)?|{_MONTH}[-./ ]+\d+(,? \d+)?"
    r"|\d{1,4}(?P<mark>[-./])\d\d?(?P=mark)\d{1,4}([ T]\d.*)?|\d\d?月\d\d?日",
    re.IGNORECASE,
)
_DATES_AS_NUMBERS = range(36_526, 73_051)  # Excel's days from 2000 to 2099
_RETYPE = "Format the column as text and type the range again, as in 10-14."


def stat_numbers(stat: str, cell: object) -> list[int]:
    """One number, or the two ends of a range."""
    if is_blank(cell):
        raise CellError(f"the {stat} is missing. Write a number such as 12, or a range: 10-14.")
    text = str(cell).strip()
    if is_date(cell) or _DATE.fullmatch(text):
        date = text.removesuffix(" 00:00:00")
        raise CellError(f"{date} is a date: the spreadsheet took a range for one. {_RETYPE}")
    ends = _RANGE.fullmatch(text) if isinstance(cell, str) else None
    numbers = [whole_in(each) for each in (ends.groups() if ends else [cell])]
    for number in numbers:
        if number in _DATES_AS_NUMBERS:
            raise CellError(f"{number} is over {MAX_NUMBER:,}, and may be a date. {_RETYPE}")
        if not STAT_FLOORS[stat] <= number <= MAX_NUMBER:
            raise CellError(
                f"{stat} must be from {STAT_FLOORS[stat]} to {MAX_NUMBER:,}, not {number}."
            )
    if numbers != sorted(numbers):
        raise CellError(f"{text} runs backwards. Write {numbers[1]}-{numbers[0]}.")
    return numbers


def stat_number(stat: str, cell: object) -> int:
    """For a column that holds one end of a range."""
    first, *more = stat_numbers(stat, cell)
    if more:
        raise CellError(f"{cell} is a range, in a column for one end of it. Write one number.")
    return first
