"""Telling the rows that sum up a unit table from its units."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from decimal import Decimal
from statistics import mean, median

from battleforge.core.text.cells import CellError, Row, is_blank, is_summary, number_in
from battleforge.core.text.words import shown

# In English, and in the other languages of western Europe.
_TOTAL = re.compile(r"(sub)?tota(ls?|le|al)|sum(me|ma|a)?|somm[ae]|\w+summe|gesamt\w*")
_AVERAGE = re.compile(r"average|avg|mean|median|moyenne|m[eé]dia|promedio|mittelwert|durchschnitt")

Numbers = Sequence[Decimal | None]  # a row's stats, where they are single numbers
Measure = Callable[[list[Decimal]], Decimal | int]


def without_summaries(
    rows: Sequence[Row], name_at: int, stats_at: Sequence[int], noun: str
) -> tuple[list[Row], list[str]]:
    """A row is left out if its name and its numbers agree that it is one. A doubt gets a note."""
    units, notes = list[Row](), list[str]()
    everyone, group, group_is_over = list[Numbers](), list[Numbers](), False
    for row in rows:
        name, numbers = row.at(name_at), [_number(row.at(at)) for at in stats_at]
        subject = f"row {row.label}" + f", {shown(name)}," * (not is_blank(name))
        if is_summary(name) or any(_sums_up(name, numbers, each) for each in (group, everyone)):
            notes.append(f"Left out {subject} as it sums up the others.")
            group_is_over = True
            continue
        units.append(row)
        is_sum = any(_is_plain_sum(numbers, each) for each in (group, everyone))
        if is_sum or _says(_TOTAL, name):
            doubt = "is the sum of those above it" if is_sum else "is named like a total"
            notes.append(f"Took {subject} for a {noun}, but it {doubt}. If it is none, delete it.")
        if is_sum or all(number is None for number in numbers):  # the latter heads a group
            group_is_over = True
        else:
            group, group_is_over = [numbers] if group_is_over else [*group, numbers], False
            everyone.append(numbers)
    return units, notes


def _number(cell: object) -> Decimal | None:
    with suppress(CellError):
        return number_in(cell)
    return None


def _says(pattern: re.Pattern[str], name: object) -> bool:
    return any(map(pattern.fullmatch, re.findall(r"\w+", str(name).casefold())))


def _sums_up(name: object, numbers: Numbers, group: Sequence[Numbers]) -> bool:
    if _says(_TOTAL, name) and _share_that_fit(numbers, group, sum) > 0.5:
        return True
    is_named_so = is_blank(name) or _says(_TOTAL, name) or _says(_AVERAGE, name)
    may_be = is_named_so and len(group) > 1
    return may_be and _share_that_fit(numbers, group, sum, mean, median) == 1


def _is_plain_sum(numbers: Numbers, group: Sequence[Numbers]) -> bool:
    """With no name to go by, it takes several rows and stats to rule out chance."""
    if len(group) < 2 or sum(number is not None for number in numbers) < 3:
        return False
    return all(
        number is None or number == sum(row[at] or 0 for row in group)
        for at, number in enumerate(numbers)
    )


def _share_that_fit(numbers: Numbers, group: Sequence[Numbers], *measures: Measure) -> float:
    """Of a row's numbers, those that are such a measure of the ones above, perhaps rounded."""
    fits = []
    for at, number in enumerate(numbers):
        above = [each for row in group if (each := row[at]) is not None]
        if number is not None and above:
            fits.append(any(2 * abs(number - measure(above)) <= 1 for measure in measures))
    return sum(fits) / len(fits) if fits else 0
