"""What the rows of a unit table and of a weapons table have in common."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from itertools import filterfalse
from typing import TypeVar

from battleforge.core.errors import FileFormatError, bulleted
from battleforge.core.frozen import MAX_ENTRIES
from battleforge.core.model.file_model import Data
from battleforge.core.text.cells import (
    CellError,
    Problems,
    Row,
    Unreadable,
    filled_columns,
    is_blank,
    is_date,
    text_in,
)
from battleforge.core.text.words import counted, shown, spelt_as
from battleforge.files.importing.imported import id_of
from battleforge.files.importing.units.headings import Headings
from battleforge.files.importing.units.own_columns import WEAPON, OwnColumns
from battleforge.files.importing.units.summaries import without_summaries

T = TypeVar("T")

_MOST_LISTED_IN_A_BAD_COLUMN = 3


class EntryRows:
    """After `read`, the valid rows are in `entries`, and the others in `problems`."""

    def __init__(self, headings: Headings, own: OwnColumns) -> None:
        self.headings, self.own, self.noun = headings, own, own.kind
        self.entries: dict[str, Data] = {}
        self.problems, self.notes = Problems(), list[str]()
        self.rows: list[Row] = []  # those that should each be an entry
        self.first_rows: dict[str, Row] = {}  # by id
        self._by_column: dict[int, list[str]] = defaultdict(list)  # the problems of single cells

    @property
    def columns_read(self) -> set[int]:
        return {*self.headings.all_of("name"), *self.headings.all_of("notes"), *self.own.columns}

    def require_sound(self, place: str, advice: Sequence[str], skip_bad_rows: bool) -> None:
        if self.problems and not (skip_bad_rows and self.entries):
            others = counted(len(self.entries), "sound row")
            skip = [f"Mend the table, or use --skip-bad-rows to import its {others}."]
            lines = [*advice, *self.own.advice(), *skip * bool(self.entries)]
            self._main_problems().raise_if_any(place, "\n".join(lines))
        if not self.entries:
            raise FileFormatError(
                f"{place} has headings but no {self.noun}. Give each a row below them."
            )

    def omissions(self) -> Iterator[str]:
        yield from self.notes
        headings, whose = self.headings, " of the weapons" * (self.noun == "weapon")
        filled = filled_columns([Row("", headings.cells), *headings.body])
        if ignored := sorted(filled - self.columns_read - self.own.left_out.keys()):
            labels = ", ".join(map(headings.label, ignored))
            yield f"Ignored {counted(len(ignored), 'column')}{whose}: {labels}."
            if not self.own.adds:
                yield "To keep such columns as stats of your own, use --own-stats."
        if self.problems:
            left_out = counted(len(self.rows) - len(self.entries), "row")
            yield f"Left out {left_out}{whose}:{bulleted(self.problems)}"

    def _find_rows(self, numbers_at: Sequence[int]) -> None:
        rows = list(filterfalse(self.headings.is_repeated_in, self.headings.body))
        if len(rows) > MAX_ENTRIES:
            raise FileFormatError(
                f"The table has {len(rows):,} rows, but a catalog holds at most {MAX_ENTRIES:,} "
                f"{self.noun}s. Split it."
            )
        name_at = self.headings.of("name")[""]
        self.rows, self.notes = without_summaries(rows, name_at, numbers_at, self.noun)

    def _main_problems(self) -> Problems:
        """A column that is wrong in most rows has one cause, which a few of its cells show."""
        problems = Problems(self.problems)
        for each in self._by_column.values():
            if len(each) > max(_MOST_LISTED_IN_A_BAD_COLUMN, len(self.rows) / 2):
                first, others = each[0], set(each[1:])
                more = f"{first} {counted(len(others), 'more cell')} of this column cannot be read."
                problems[:] = [more if p == first else p for p in problems if p not in others]
        return problems

    def _place(self, row: Row, at: int) -> str:
        return f"row {row.label}, column {self.headings.label(at)}"

    def _cell(self, row: Row, at: int, reader: Callable[[object], T]) -> T | None:
        value = self.problems.read(self._place(row, at), reader, row.at(at))
        if value is None:
            self._by_column[at].append(self.problems[-1])
        return value

    def _id(self, row: Row, known: Collection[str]) -> str | None:
        def read(cell: object) -> str:
            if is_blank(cell):
                raise CellError(f"the name is missing. Give the {self.noun} one, or clear the row.")
            if not (name := spelt_as(id_of(text_in(cell)), known)):
                raise CellError(f"{shown(cell)} makes no name. Use letters or digits.")
            if (first := self.first_rows.setdefault(name, row)) is not row:
                option = f"--column {WEAPON * (self.noun == 'weapon')}name=HEADING"
                raise CellError(
                    f"{text_in(cell)!r} is also the name in row {first.label}. Rename one, or take "
                    f"the names from another column, with {option}."
                )
            return name

        return self._cell(row, self.headings.of("name")[""], read)

    def _spare_cell(self, row: Row) -> int | None:
        """In CSV, one beyond the headings shows that the others have moved."""
        beyond = enumerate(row.cells[len(self.headings.cells) :], len(self.headings.cells))
        spare = (at for at, cell in beyond if not is_blank(cell) and at not in self.columns_read)
        return next(spare, None) if self.headings.sheet.may_shift else None

    def _has_moved(self, row: Row) -> bool:
        if (spare := self._spare_cell(row)) is not None:
            self.problems.append(
                f"{self._place(row, spare)}: the row has more cells than there are headings. "
                "Put quotes round a cell that holds the separator, or add a heading."
            )
        return spare is not None

    def _own_values(self, row: Row) -> Data:
        return self.own.values(row.at, partial(self._cell, row))

    def _notes_in(self, row: Row) -> Data:
        """Words change nothing in play, so no cell of them is an error."""
        cells = map(row.at, self.headings.all_of("notes"))
        filled = (cell for cell in cells if not is_blank(cell) and not isinstance(cell, Unreadable))
        texts = (str(c).removesuffix(" 00:00:00") if is_date(c) else text_in(c) for c in filled)
        notes = "\n".join(dict.fromkeys(texts)).replace("\r\n", "\n").replace("\r", "\n")
        return {"notes": notes} if notes else {}
