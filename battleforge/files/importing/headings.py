"""Finding the headings of a unit table, and which column holds what."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from battleforge.core.cells import Problems, Row, Sheet, is_blank
from battleforge.core.errors import UsageError
from battleforge.core.models import shown
from battleforge.core.words import listed, suggestion
from battleforge.tactics.catalog import STATS

MOST_TITLE_ROWS = 50
USUAL_HEADINGS = {
    "name": ("name", "unit", "unit name"),
    "health": ("health", "HP", "life", "wounds", "hit points"),
    "attack": ("attack", "atk"),
    "defense": ("defense", "defence", "def", "armor", "armour"),
    "speed": ("speed", "spd", "move", "movement"),
    "abilities": ("abilities", "ability"),
    "weapons": ("weapons", "weapon"),
}
PARTS = {
    "min": ("min", "minimum", "low", "lowest"),
    "default": ("default",),
    "max": ("max", "maximum", "high", "highest"),
}
# What `--column` may name.
KEYS = (*USUAL_HEADINGS, *(f"{stat}_{part}" for stat in STATS for part in PARTS))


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
    columns: Mapping[Meaning, Sequence[int]]  # more than one for a meaning is a mistake

    @property
    def fit(self) -> int:
        """How much of a unit table this is."""
        return len({meaning.field for meaning in self.columns} & {"name", *STATS})

    def label(self, position: int) -> str:
        return self.sheet.column(position, Row("", self.cells).at(position))

    def of(self, field: str) -> dict[str, int]:
        """The columns of a field by part, from lowest to highest."""
        meanings = (Meaning(field, part) for part in ("min", "", "default", "max"))
        return {each.part: self.columns[each][0] for each in meanings if each in self.columns}


def squeezed(heading: object) -> str:
    """`HP (max.)` gives `hpmax`. A heading that is all symbols stays as it is."""
    text = "" if heading is None else unicodedata.normalize("NFKC", str(heading)).casefold()
    return re.sub(r"[\s_.:*()\[\]-]+", "", text) or text.strip()


def checked_choices(columns: Mapping[str, str] | None) -> dict[str, str]:
    """What the designer says of the columns: a heading for each key."""
    if not isinstance(columns, Mapping | None):
        raise UsageError(f'columns is a dict such as {{"health": "w"}}, not {shown(columns)}.')
    keys = {squeezed(key): key for key in KEYS}
    keys |= {squeezed(word): key for key, words in USUAL_HEADINGS.items() for word in words}
    chosen: dict[str, str] = {}
    for key, heading in (columns or {}).items():
        if squeezed(key) not in keys or is_blank(heading):
            advice = "Give its heading." if is_blank(heading) else suggestion(key, KEYS)
            raise UsageError(f"--column {key}={heading}: write it as in health=w. {advice}")
        chosen[keys[squeezed(key)]] = str(heading)
    return chosen


def _spellings(key: str, heading: str) -> Iterator[tuple[str, Meaning]]:
    field, _, part = key.partition("_")
    stem = squeezed(heading)
    yield stem, Meaning(field, part)
    for part, words in PARTS.items() if key in STATS else ():
        for word in words:
            yield from ((text, Meaning(field, part)) for text in (stem + word, word + stem))


def _meanings(chosen: Mapping[str, str]) -> dict[str, list[Meaning]]:
    """By squeezed heading. The designer's choice for a field displaces its usual headings."""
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
        for text, meaning in _spellings(field, heading)
        if field not in whole and meaning.key not in chosen
    }
    return usual | named


def find_headings(sheet: Sheet, chosen: Mapping[str, str]) -> Headings:
    """The first of the rows that look most like headings. What is above them is a title."""
    meanings = _meanings(chosen)

    def starting_at(start: int) -> Headings:
        cells, body = _joined(sheet.rows[start].cells, sheet.rows[start + 1 :])
        columns: dict[Meaning, list[int]] = defaultdict(list)
        texts = [squeezed(cell) for cell in cells]
        for position, text in enumerate(texts):
            for meaning in meanings.get(text, ()):
                columns[meaning].append(position)
        exact = {meaning.field for meaning in columns}
        for position, cell in enumerate(cells):  # as in `Move (tiles)`
            stem, bracket, _ = str(cell).partition("(")
            for meaning in meanings.get(squeezed(stem), ()) if bracket else ():
                if meaning.field not in exact and texts[position] not in meanings:
                    columns[meaning].append(position)
        if "name" not in chosen and Meaning("name") not in columns and "id" in texts:
            columns[Meaning("name")].append(texts.index("id"))  # as in a catalog's own tables
        return Headings(sheet, cells, body, dict(columns))

    candidates = map(starting_at, range(min(len(sheet.rows), MOST_TITLE_ROWS + 1)))
    nothing = Headings(sheet, (), (), {})
    return max(candidates, key=lambda each: (each.fit, _breadth(each)), default=nothing)


def _breadth(headings: Headings) -> int:
    """Among rows with no known heading, a title is the narrow one."""
    return 0 if headings.fit else sum(not is_blank(cell) for cell in headings.cells)


def _joined(top: Sequence[object], rest: Sequence[Row]) -> tuple[Sequence[object], Sequence[Row]]:
    """`min` and `max` may stand in a second row, under a heading that spans them."""
    words = {word for each in PARTS.values() for word in each}
    below = rest[0].cells if rest else ()
    if sum(squeezed(cell) in words for cell in below) < 2:
        return top, rest
    cells, spanning = list[object](), None
    for upper, lower in zip_longest(top, below):
        spanning = spanning if is_blank(upper) else upper
        if squeezed(lower) in words:
            cells.append(f"{spanning} {lower}")
        else:
            cells.append(lower if is_blank(upper) else upper)
    return cells, rest[1:]


def heading_problems(headings: Headings, chosen: Mapping[str, str]) -> Problems:
    problems = Problems()
    present = [" ".join(str(cell).split()) for cell in headings.cells if not is_blank(cell)]
    found = {name for meaning in headings.columns for name in (meaning.key, meaning.field)}
    for key, heading in chosen.items():
        if key not in found:
            advice = suggestion(heading, present)
            problems.append(f"--column {key}={heading}: no column has that heading. {advice}")
    for meaning, positions in headings.columns.items():
        if len(positions) > 1:
            problems.append(
                f"the columns {listed(map(headings.label, positions))} could each be "
                f"{meaning.key}. Rename one, or choose with --column {meaning.key}=HEADING."
            )
    for stat in STATS:
        parts = headings.of(stat)
        is_single = list(parts) in ([], [""], ["max"], ["default"])  # "Max HP" is plain health
        if not is_single and not ({"min", "max"} <= parts.keys() and len(parts) < 4):
            problems.append(
                f"{stat} takes one column, or a min and a max, but the table has "
                f"{listed(map(headings.label, parts.values()))}. Rename one, or name the pair "
                f"with --column {stat}_min=HEADING --column {stat}_max=HEADING."
            )
    return problems


def lacks(headings: Headings, field: str) -> str:
    present = listed(repr(str(cell).strip()) for cell in headings.cells if not is_blank(cell))
    usual = listed(map(repr, USUAL_HEADINGS[field]), "or")
    return (
        f"no column gives the {field}. Call one {usual}, or name "
        f"yours with --column {field}=HEADING. The headings found are {present}."
    )
