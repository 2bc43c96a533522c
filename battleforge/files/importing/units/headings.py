"""Finding the headings of a unit table, and which column holds what."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import NamedTuple

from battleforge.core.errors import UsageError
from battleforge.core.text.cells import Row, Sheet, filled_columns, is_blank, letters
from battleforge.core.text.words import shown, suggestion
from battleforge.tactics.model.entries import STATS

MOST_TITLE_ROWS = 50
USUAL_HEADINGS = {
    "name": ("name", "unit", "unit name"),
    "health": ("health", "HP", "life", "wounds", "hit points"),
    "attack": ("attack", "atk"),
    "defense": ("defense", "defence", "def", "armor", "armour"),
    "speed": ("speed", "spd", "move", "movement", "mov", "mv", "move range", "move speed"),
    "abilities": ("abilities", "ability"),
    "weapons": (
        *("weapons", "weapon", "melee weapon", "ranged weapon", "missile weapon"),
        *("main weapon", "primary weapon", "secondary weapon", "sidearm"),
    ),
    "notes": ("notes", "note", "comments", "comment", "description", "remarks"),
}
# A designer's formulas will call these by their own names.
OWN_UNDER_COMBAT = ("armor", "armour")
LISTS = ("abilities", "weapons", "notes")  # these may take many columns, such as `Weapon 2`
PARTS = {
    "min": ("min", "minimum", "low", "lowest"),
    "default": ("default",),
    "max": ("max", "maximum", "high", "highest"),
}
# What `--column` may name.
KEYS = (*USUAL_HEADINGS, *(f"{stat}_{part}" for stat in STATS for part in PARTS))
_MOVE = re.compile("mov|mv")


class Meaning(NamedTuple):
    field: str
    part: str = ""  # of a stat that takes several columns

    @property
    def key(self) -> str:
        return "_".join(filter(None, self))


@dataclass(frozen=True)
class Headings:
    sheet: Sheet
    cells: Sequence[object]
    body: Sequence[Row]
    columns: Mapping[Meaning, Sequence[int]]  # only the LISTS may have more than one
    by_letter: Collection[Meaning] = ()  # those that no heading names

    @property
    def fit(self) -> int:
        """How much of a unit table this is."""
        headed = (meaning.field for meaning in self.columns if self.is_headed(meaning))
        return len({*headed} & {"name", *STATS})

    def is_headed(self, meaning: Meaning) -> bool:
        """A letter finds a cell in every row, but a stat is no heading."""
        return meaning not in self.by_letter or _is_heading(self.at(self.columns[meaning][0]))

    def at(self, position: int) -> object:
        return Row("", self.cells).at(position)

    def label(self, position: int) -> str:
        return self.sheet.column(position, self.at(position))

    def has_numbers(self, position: int) -> bool:
        """Whether a column holds more than words."""
        cells = (row.at(position) for row in self.body if not self.is_repeated_in(row))
        return any(not is_blank(cell) and not _is_words(cell) for cell in cells)

    def is_repeated_in(self, row: Row) -> bool:
        return all(normalised(a) == normalised(b) for a, b in zip_longest(self.cells, row.cells))

    def all_of(self, field: str) -> Sequence[int]:
        return self.columns.get(Meaning(field), ())

    def of(self, field: str) -> dict[str, int]:
        """The columns of a field by part, from lowest to highest."""
        meanings = (Meaning(field, part) for part in ("min", "", "default", "max"))
        return {each.part: self.columns[each][0] for each in meanings if each in self.columns}


def _is_heading(cell: object) -> bool:
    return not is_blank(cell) and not re.fullmatch(r"[\d\s.,%-]+", str(cell))


def _is_words(cell: object) -> bool:
    return isinstance(cell, str) and any(map(str.isalpha, cell)) and not any(map(str.isdigit, cell))


def normalised(heading: object) -> str:
    """`HP (max.)` gives `hpmax`. A heading that is all symbols stays as it is."""
    text = "" if heading is None else unicodedata.normalize("NFKC", str(heading)).casefold()
    return re.sub(r"[\s_.:*()\[\]-]+", "", text) or text.strip()


def checked_choices(columns: Mapping[str, str] | None) -> dict[str, str]:
    """What the designer says of the columns: a heading or a letter for each key."""
    if not isinstance(columns, Mapping | None):
        raise UsageError(f'columns is a dict such as {{"health": "w"}}, not {shown(columns)}.')
    keys = {normalised(key): key for key in KEYS}
    keys |= {normalised(word): key for key, words in USUAL_HEADINGS.items() for word in words}
    chosen: dict[str, str] = {}
    for key, heading in (columns or {}).items():
        if normalised(key) not in keys or is_blank(heading):
            advice = "Give its heading." if is_blank(heading) else suggestion(key, KEYS)
            raise UsageError(f"--column {key}={heading}: write it as in health=w. {advice}")
        chosen[keys[normalised(key)]] = str(heading)
    return chosen


def _spellings(key: str, heading: str) -> Iterator[tuple[str, Meaning]]:
    field, _, part = key.partition("_")
    stem = normalised(heading)
    yield stem, Meaning(field, part)
    for part, words in PARTS.items() if key in STATS else ():
        for word in words:
            yield from ((text, Meaning(field, part)) for text in (stem + word, word + stem))


def _meanings(chosen: Mapping[str, str], unusual: Collection[str]) -> dict[str, list[Meaning]]:
    """By normalised heading. The designer's choice for a field displaces its usual headings."""
    whole = {key for key in chosen if key in USUAL_HEADINGS}
    named: dict[str, list[Meaning]] = defaultdict(list)
    for key, heading in chosen.items():
        for text, meaning in _spellings(key, heading):
            if meaning.key == key or meaning.key not in chosen:
                named[text].append(meaning)
    usual = {
        text: [meaning]
        for field, headings in USUAL_HEADINGS.items()
        for heading in headings
        if heading not in unusual
        for text, meaning in _spellings(field, heading)
        if field not in whole and meaning.key not in chosen
    }
    return usual | named


def find_headings(
    sheet: Sheet, chosen: Mapping[str, str], unusual: Collection[str] = ()
) -> Headings:
    """The first of the rows that look most like headings. What is above them is a title."""
    meanings = _meanings(chosen, unusual)
    lettered = _lettered(sheet, chosen)

    def starting_at(start: int) -> Headings:
        cells, body = _joined(sheet.rows[start].cells, sheet.rows[start + 1 :])
        columns: dict[Meaning, list[int]] = defaultdict(list)
        texts = [normalised(cell) for cell in cells]
        for position, text in enumerate(texts):
            numbered = meanings.get(text.rstrip("123456789"), ())
            for meaning in meanings.get(text) or [each for each in numbered if each.field in LISTS]:
                columns[meaning].append(position)
        exact = {meaning.field for meaning in columns}
        for position, cell in enumerate(cells):  # as in `Move (tiles)`
            stem, bracket, _ = str(cell).partition("(")
            for meaning in meanings.get(normalised(stem), ()) if bracket else ():
                if meaning.field not in exact and texts[position] not in meanings:
                    columns[meaning].append(position)
        by_letter = {
            meaning: [position]
            for meaning, position in lettered.items()
            if not any(each.key.startswith(meaning.key) for each in columns)
        }
        if "name" not in chosen and Meaning("name") not in columns and "id" in texts:
            columns[Meaning("name")].append(texts.index("id"))  # as in a catalog's own tables
        return Headings(sheet, cells, body, {**columns, **by_letter}, by_letter.keys())

    candidates = map(starting_at, range(min(len(sheet.rows), MOST_TITLE_ROWS + 1)))
    nothing = Headings(sheet, (), (), {})
    return max(candidates, key=lambda each: (each.fit, _breadth(each)), default=nothing)


def _lettered(sheet: Sheet, chosen: Mapping[str, str]) -> dict[Meaning, int]:
    """The choices that may be a column's letter: `B`, or `B:B` as a formula has it."""
    filled = {letters(at): at for at in filled_columns(sheet.rows)} if chosen else {}
    filled |= {f"{letter}:{letter}": at for letter, at in filled.items()}
    return {
        Meaning(*key.split("_")): filled[text.strip().upper()]
        for key, text in chosen.items()
        if text.strip().upper() in filled
    }


def _breadth(headings: Headings) -> int:
    """Among rows with no known heading, a title is the narrow one."""
    if headings.fit and len(headings.by_letter) < len(headings.columns):
        return 0
    return len({normalised(cell) for cell in headings.cells if _is_heading(cell)})


def _joined(top: Sequence[object], rest: Sequence[Row]) -> tuple[Sequence[object], Sequence[Row]]:
    """`min` and `max` may stand in a second row, under a heading that spans them."""
    words = {word for each in PARTS.values() for word in each}
    below = rest[0].cells if rest else ()
    if sum(normalised(cell) in words for cell in below) < 2:
        return top, rest
    cells, spanning = list[object](), None
    for upper, lower in zip_longest(top, below):
        spanning = spanning if is_blank(upper) else upper
        if normalised(lower) in words:
            cells.append(f"{spanning} {lower}")
        else:
            cells.append(lower if is_blank(upper) else upper)
    return cells, rest[1:]


def without_false_stats(
    headings: Headings, chosen: Collection[str], defaults: Collection[str]
) -> Headings:
    """Without the columns that are headed like a stat, but plainly hold something else."""
    columns = {}
    for meaning, positions in headings.columns.items():
        numeric = [at for at in positions if meaning.field not in STATS or headings.has_numbers(at)]
        if numeric or meaning.part or meaning.field in chosen or meaning.field not in defaults:
            columns[meaning] = numeric or positions
    # Where a game has both, its speed says who acts first.
    speeds = {meaning: each for meaning, each in columns.items() if meaning.field == "speed"}
    moves = {
        at for each in speeds.values() for at in each if _MOVE.search(normalised(headings.at(at)))
    }
    if any(map(headings.has_numbers, moves)) and not any("speed" in key for key in chosen):
        columns |= {meaning: [at for at in each if at in moves] for meaning, each in speeds.items()}
    return replace(headings, columns={meaning: each for meaning, each in columns.items() if each})
