"""A stat as a designer's table gives it: `12`, `10-14`, or a min and a max."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import TypeVar

from battleforge.core.errors import UsageError
from battleforge.core.text.cells import (
    CellError,
    is_blank,
    is_date,
    is_percentage,
    number_in,
    whole,
)
from battleforge.core.text.words import shown, suggestion
from battleforge.files.importing.units.headings import USUAL_HEADINGS, normalised
from battleforge.tactics.model.entries import STAT_FLOORS, STATS
from battleforge.tactics.model.limits import MAX_NUMBER

T = TypeVar("T")

DASHES = ("-", "--", "\N{EN DASH}", "\N{EM DASH}", "\N{MINUS SIGN}")
NOTHING = ("none", "n/a", *DASHES)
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
_FACTORS = [Decimal(each) for each in ("2", "4", "5", "10", "20", "100", "0.1", "0.01", "0.001")]


def is_range(text: str) -> bool:
    return _RANGE.fullmatch(text) is not None


def is_date_text(text: str) -> bool:
    return _DATE.fullmatch(text) is not None


@dataclass(frozen=True)
class Stat:
    """How the cells of one stat are read."""

    name: str
    factor: Decimal | None = None
    floor: int | None = None  # of an own stat

    @property
    def _least(self) -> int:
        return STAT_FLOORS[self.name] if self.floor is None else self.floor

    def numbers(self, cell: object) -> list[int]:
        """One number, or the two ends of a range."""
        numbers = [self._checked(each) for each in self.written(cell)]
        if numbers != sorted(numbers):
            low, high = sorted(self.written(cell))
            raise CellError(f"{str(cell).strip()} runs backwards. Write {low}-{high}.")
        return numbers

    def number(self, cell: object) -> int:
        """For a column that holds one end of a range."""
        first, *more = self.numbers(cell)
        if more:
            raise CellError(f"{cell} is a range, in a column for one end of it. Write one number.")
        return first

    def written(self, cell: object) -> list[Decimal]:
        """Before any scaling."""
        if is_blank(cell):
            raise CellError(
                f"the {self.name} is missing. Write a number such as 12, or a range: 10-14."
            )
        text = str(cell).strip()
        if is_date(cell) or is_date_text(text):
            date = text.removesuffix(" 00:00:00")
            raise CellError(f"{date} is a date: the spreadsheet took a range for one. {_RETYPE}")
        if text in DASHES and self._allows(0):
            return [Decimal(0)]
        ends = _RANGE.fullmatch(text) if isinstance(cell, str) else None
        figure = text[:-1] if is_percentage(cell) else cell
        return [number_in(each) for each in (ends.groups() if ends else [figure])]

    def all_written(self, cells: Iterable[object]) -> list[Decimal]:
        found = []
        for cell in cells:
            with suppress(CellError):
                found += self.written(cell)
        return found

    def scaling_advice(self, cells: Iterable[object], factors: Iterable[Decimal] = _FACTORS) -> str:
        """For a column with decimals or large numbers, the factors that would bring it in."""
        numbers = [each for each in self.all_written(cells) if each >= min(0, self._least)]
        has_decimals = any(each != int(each) for each in numbers)
        is_large = any(n > MAX_NUMBER and int(n) not in _DATES_AS_NUMBERS for n in numbers)
        if self.factor is not None or not (has_decimals or is_large):
            return ""
        fitting = [
            factor
            for factor in (Decimal(1), *factors)
            if all(self._allows(_rounded(each * factor)) for each in numbers if each)
        ]
        exact = [f for f in fitting if all(each * f == int(each * f) for each in numbers)]
        options = [f"--scale {self.name}={f} makes them whole" for f in exact[:1] if not is_large]
        if fitting and (not options or fitting[0] == 1):
            effect = "rounds them" if fitting[0] == 1 else "scales and rounds them"
            options.append(f"--scale {self.name}={fitting[0]} {effect}")
        kind = "large numbers" if is_large else "decimals"
        return f"The {self.name} has {kind}: {', and '.join(options)}." if options else ""

    def _checked(self, written: Decimal) -> int:
        number = written if self.factor is None else Decimal(_rounded(written * self.factor))
        if self.factor is None and number == int(number) and int(number) in _DATES_AS_NUMBERS:
            raise CellError(f"{int(number)} is over {MAX_NUMBER:,}, and may be a date. {_RETYPE}")
        floor = self._least
        if not (floor - 1 < number <= MAX_NUMBER and written >= min(0, floor)):
            scaled = f" ({written} times {self.factor})" * (self.factor is not None)
            raise CellError(
                f"{self.name} must be from {floor:,} to {MAX_NUMBER:,}, not {number}{scaled}."
            )
        return whole(number, self._allows)

    def _allows(self, number: int) -> bool:
        return self._least <= number <= MAX_NUMBER


def _rounded(number: Decimal) -> int:
    return int(number.to_integral_value(ROUND_HALF_UP))


def checked_defaults(defaults: Mapping[str, object] | None) -> dict[str, list[int]]:
    return _by_stat(defaults, "defaults", "--default", lambda stat, cell: Stat(stat).numbers(cell))


def checked_factor(value: object) -> Decimal:
    with suppress(CellError):
        if (number := number_in(value)) > 0:
            return number
    raise CellError("multiply by a number above 0, such as 10 or 0.5.")


def checked_factors(scale: Mapping[str, object] | None) -> dict[str, Decimal]:
    return _by_stat(scale, "scale", "--scale", lambda _, value: checked_factor(value))


def _by_stat(
    given: Mapping[str, object] | None, argument: str, flag: str, read: Callable[[str, object], T]
) -> dict[str, T]:
    if not isinstance(given, Mapping | None):
        raise UsageError(f'{argument} is a dict such as {{"speed": 4}}, not {shown(given)}.')
    stats = {normalised(word): stat for stat in STATS for word in USUAL_HEADINGS[stat]}
    found = {}
    for key, value in (given or {}).items():
        try:
            if (stat := stats.get(normalised(key))) is None:
                raise CellError(f"{shown(key)} is no stat. {suggestion(key, STATS)}")
            found[stat] = read(stat, value)
        except CellError as error:
            raise UsageError(f"{flag} {key}={value}: {error}") from None
    return found
