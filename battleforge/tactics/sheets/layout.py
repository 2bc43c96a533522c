"""The columns of each sheet. They follow the catalog's models, so a new field gets one."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any, Literal, NamedTuple, get_args, get_origin

from battleforge.core.model.fields import Field, entry_type, fields_of
from battleforge.core.model.file_model import FileModel
from battleforge.core.text import cells
from battleforge.tactics.grid.terrain import Terrain
from battleforge.tactics.model.catalog import Ability, Archetype, Rules, Weapon
from battleforge.tactics.model.effects import Effect

ENTRIES: dict[str, type[FileModel]] = {
    "archetypes": Archetype,
    "abilities": Ability,
    "weapons": Weapon,
    "terrain": Terrain,
}
# A catalog without pictures has no `tokens` sheet.
SHEETS = ("archetypes", "abilities", "weapons", "effects", "terrain", "rules", "tokens")
# The columns of the `effects` sheet that say whose effect a row is.
OWNERS = {"ability": "abilities", "weapon": "weapons"}
# In an ability's `effect` cell, these stand for a list of effects and for an empty one.
LISTED, NO_EFFECT = "see effects", "none"
PICTURE_PART = 30_000  # letters; a cell holds 32,767

_PARTS = {
    "min": "The lowest allowed",
    "default": "If empty, the midpoint, rounded up. If alone, the only value allowed",
    "max": "The highest allowed",
}


class Column(NamedTuple):
    name: str
    kind: type  # of a cell: int, bool or str
    read: Callable[[object], Any]
    is_required: bool = False
    help: str = ""
    choices: tuple[str, ...] = ()
    key: str = ""  # the field that it holds, or holds one number of
    may_be_absent: bool = False  # as in a workbook from before the column came


def _text(name: str, help: str, is_required: bool = True) -> Column:
    return Column(name, str, cells.exact_text_in, is_required, help)


def _id_in(cell: object) -> str:
    if cells.is_summary(cell):
        raise cells.CellError(
            f"this row seems to sum up the others. Move it to a sheet of your own, or write "
            f'"{cell}", with the quotes, if that is an id.'
        )
    return cells.exact_text_in(cell)


def _notes_in(cell: object) -> str:
    """Whatever a designer has put there is a note, even a date."""
    if cells.is_date(cell):
        return str(cell).removesuffix(" 00:00:00")
    return cells.exact_text_in(cell)


def notes_cell(notes: str) -> str:
    """A cell can hold line breaks, so they alone are no reason for quotes."""
    one_line = notes.replace("\n", " ")
    return notes if cells.exact_text(one_line) == one_line else cells.exact_text(notes)


NOTES = Column("notes", str, _notes_in, help="Your own words", key="notes", may_be_absent=True)
KEY_AND_VALUE = (_text("key", ""), Column("value", object, lambda cell: cell))


@cache
def columns_of(sheet: str) -> tuple[Column, ...]:
    """For `rules`, which has a row for each key, these are its rows."""
    if sheet in ENTRIES:
        name = Column("id", str, _id_in, True, "Its name, with no spaces or dots")
        return name, *_columns(ENTRIES[sheet])
    if sheet == "effects":
        owners = (_text(owner, "Fill in ability or weapon", False) for owner in OWNERS)
        return *owners, *_columns(Effect)
    if sheet == "tokens":
        part = Column("part", int, cells.whole_in, True, "A long picture takes several rows")
        return _text("archetype", "Whose picture it is"), part, _text("picture", "Leave as it is")
    return tuple(_columns(Rules))


def _columns(model: type[FileModel]) -> Iterator[Column]:
    for field in fields_of(model):
        if field.name in ("effects", "token"):  # they have sheets of their own
            continue
        if entry_type(field.annotation) is not int:
            yield NOTES if field.name == NOTES.key else _column(field)
            continue
        for part, help in _PARTS.items():
            if part != "default" or field.hint.control == "bounds":
                name, is_required = f"{field.name}_{part}", part != "default"
                yield Column(name, int, cells.whole_in, is_required, help, key=field.name)


def _column(field: Field) -> Column:
    kind, hint = field.annotation, field.hint
    help = ". ".join(filter(None, (hint.help, hint.unset and f"If empty: {hint.unset}")))
    column = Column(field.name, str, cells.exact_text_in, field.is_required, help, key=field.name)
    if field.name == "script":
        return column._replace(may_be_absent=True)
    if kind in (int, bool):
        return column._replace(kind=kind, read=cells.whole_in if kind is int else cells.flag_in)
    if get_origin(kind) is Literal:
        choices = (*get_args(kind), *((LISTED, NO_EFFECT) if field.name == "effect" else ()))
        return column._replace(read=partial(cells.choice_in, choices), choices=choices)
    if get_origin(kind) is tuple:
        return column._replace(read=cells.list_in, help=f"{help}, with commas between")
    return column
