"""A column for each field of a model, and for each own stat."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, Literal, NamedTuple, get_args, get_origin

from battleforge.core.frozen import FrozenDict
from battleforge.core.model.fields import Field, entry_type
from battleforge.core.model.own_stats import OwnValue
from battleforge.core.text import cells
from battleforge.core.text.words import shortened
from battleforge.sheets import own_cells

BOUNDS = ("min", "max")

_PARTS = {
    "min": "The lowest allowed",
    "default": "If empty, the midpoint, rounded up. If alone, the only value allowed",
    "max": "The highest allowed",
}


def _plain_cell(value: object) -> object:
    if isinstance(value, list):
        return cells.list_text(value) or None
    return cells.exact_text(value) if isinstance(value, str) else value


class Column(NamedTuple):
    name: str
    kind: type  # of a cell: int, bool, str or object
    read: Callable[[object], Any]
    is_required: bool = False
    help: str = ""
    choices: tuple[str, ...] = ()
    key: str = ""  # the field that it holds, or holds one number of
    may_be_absent: bool = False  # as in a workbook from before the column came
    part: str = ""  # which number that is
    write: Callable[[Any], object] = _plain_cell
    is_formula: bool = False  # and so shown as code
    # Whether it must be filled in, given the row's other cells by the names of their columns.
    is_needed_by: Callable[[Mapping[str, object]], bool] | None = None

    @property
    def short_name(self) -> str:
        """A stat's default may stand without its bounds, under the stat's own name."""
        return self.name.removesuffix("_default") if self.part == "default" else self.name


def text_column(name: str, help: str, is_required: bool = True) -> Column:
    return Column(name, str, cells.exact_text_in, is_required, help)


def choice_column(name: str, help: str, choices: Sequence[str]) -> Column:
    return Column(name, str, partial(cells.choice_in, choices), True, help, tuple(choices))


def refuse_summary(cell: object) -> None:
    if cells.is_summary(cell):
        raise cells.CellError(
            f"this row seems to sum up the others. Move it to a sheet of your own, or write "
            f'"{cell}", with the quotes, if that is an id.'
        )


def _id_in(cell: object) -> str:
    refuse_summary(cell)
    return cells.exact_text_in(cell)


def _notes_in(cell: object) -> str:
    """Whatever a designer has put there is a note, even a date."""
    if cells.is_date(cell):
        return str(cell).removesuffix(" 00:00:00")
    return cells.exact_text_in(cell)


def _notes_cell(notes: str) -> str:
    """A cell can hold line breaks, so they alone are no reason for quotes."""
    one_line = notes.replace("\n", " ")
    return notes if cells.exact_text(one_line) == one_line else cells.exact_text(notes)


ID = Column("id", str, _id_in, True, "Its name, with no spaces or dots")
NOTES = Column(
    "notes", str, _notes_in, False, "Your own words", (), "notes", True, write=_notes_cell
)


# Each row says how its value is read and written.
ANY = Column("value", object, lambda cell: cell, write=lambda cell: cell)
KEY_AND_VALUE = (text_column("key", ""), ANY)
KEY_AND_FORMULA = (KEY_AND_VALUE[0], ANY._replace(name="formula"))
CONSTANTS = (ID, Column("value", int, cells.whole_in, True, "A whole number"))


def declaration_columns(kinds: Sequence[str]) -> tuple[Column, ...]:
    """Of the sheet `stats`."""
    return (
        ID._replace(name="stat", help="Its name in formulas. Give it a column too"),
        choice_column("of", "Whose stat it is", kinds),
        choice_column("type", "What it holds", [*own_cells.STAT_TYPES]),
        ANY._replace(name="default", help="What an empty cell of its column means"),
    )


def field_columns(field: Field) -> Iterator[Column]:
    if field.name == NOTES.key:
        yield NOTES
    elif entry_type(field.annotation) is int:
        parts = _stat_columns(field.name, field.name, is_required=True)
        yield from (each for each in parts if each.part in BOUNDS or field.hint.control == "bounds")
    else:
        yield column_of(field)


def _stat_columns(heading: str, key: str, is_required: bool) -> Iterator[Column]:
    for part, help in _PARTS.items():
        is_needed = is_required and part in BOUNDS
        yield Column(f"{heading}_{part}", int, cells.whole_in, is_needed, help, key=key, part=part)


def column_of(field: Field) -> Column:
    kind, hint = field.annotation, field.hint
    help = ". ".join(filter(None, (hint.help, hint.unset and f"If empty: {hint.unset}")))
    column = Column(field.name, str, cells.exact_text_in, field.is_required, help, key=field.name)
    if hint.control == "formula":
        read, write = own_cells.formula_in, own_cells.formula_cell
        return column._replace(kind=object, read=read, write=write, is_formula=True)
    if kind in (int, bool):
        return column._replace(kind=kind, read=cells.whole_in if kind is int else cells.flag_in)
    if get_origin(kind) is Literal:
        choices = get_args(kind)
        return column._replace(read=partial(cells.choice_in, choices), choices=choices)
    if get_origin(kind) is tuple:
        return column._replace(read=cells.list_in, help=f"{help}, with commas between")
    if get_origin(kind) is FrozenDict:
        help = "As in: health = 10, slowed = true"
        return column._replace(read=own_cells.stats_in, write=own_cells.stats_cell, help=help)
    return column


def own_columns(
    stats: Mapping[str, OwnValue], beside: Sequence[Column], takes_bounds: bool
) -> Iterator[Column]:
    """A heading that could be taken for another, as `Range` for `range`, is put in quotes."""
    bounded = {n for n in stats if takes_bounds and own_cells.type_of(stats[n]) is own_cells.NUMBER}
    ends = ("", *(f"_{part}" for part in _PARTS))
    spellings = {
        name: [cells.keyword(name + end) for end in (ends if name in bounded else [""])]
        for name in stats
    }
    uses = Counter(word for words in spellings.values() for word in words)
    uses.update(name for column in beside for name in {column.name, column.short_name})
    for name, default in stats.items():
        is_clear = all(uses[word] == 1 for word in spellings[name])
        is_plain = is_clear and '"' not in name and not cells.is_fragile(f"{name}_")
        heading, stat = name if is_plain else cells.quoted(name), own_cells.type_of(default)
        if_empty = "no" if default is False else "yes" if default is True else stat.write(default)
        help = f"A {stat.name}. If empty: {shortened(str(if_empty), 100)}"
        if name in bounded:
            parts = _stat_columns(heading, name, is_required=False)
            yield from (c if c.part in BOUNDS else c._replace(help=help) for c in parts)
        else:
            yield Column(heading, stat.kind, stat.read, help=help, key=name, write=stat.write)
