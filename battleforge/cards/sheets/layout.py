"""The sheets of an encounter and their columns. They follow its models, so a new field gets one.

An effect's keys are columns of its owner's row, with its number: `effect_1`, `value_1`, `times_1`.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, partial
from typing import Any, get_args

from battleforge.cards.model.effects import CARD_EFFECTS, WITHOUT_VALUE, Effect, EffectType
from battleforge.cards.model.encounter import Encounter
from battleforge.cards.model.entries import (
    KIND_OF,
    Card,
    Combat,
    Enemy,
    EnemyAction,
    Hero,
    Rules,
    StatKind,
    Stats,
    Trigger,
)
from battleforge.cards.sheets import card_cells
from battleforge.core.model.fields import Field, fields_of
from battleforge.core.model.file_model import FileModel, fields_by_key
from battleforge.core.text.cells import Sheet, keyword
from battleforge.sheets import own_cells
from battleforge.sheets.columns import (
    CONSTANTS,
    ID,
    KEY_AND_FORMULA,
    KEY_AND_VALUE,
    NOTES,
    Column,
    column_of,
    declaration_columns,
    own_columns,
    text_column,
)

# The sheets with a row for each id.
ENTRIES: dict[str, type[FileModel]] = {
    "cards": Card,
    "heroes": Hero,
    "enemies": Enemy,
    "triggers": Trigger,
    "relics": Trigger,
}
SHEETS = (
    *("cards", "heroes", "enemies", "actions", "triggers", "relics"),
    *("rules", "combat", "stats", "constants", "targets"),
)
STAT_KINDS = get_args(StatKind)
SETTINGS = ("name", "hero", "enemy", "max_rounds")  # with `[rules]` in their sheet

_OWNER = text_column("enemy", "Whose action it is. Its rows are in order")
_RENAMED = {"type": "effect", "notes": "effect_notes"}
_NUMBERED = re.compile(r"(?P<name>.+)_(?P<number>[1-9][0-9]{0,3})")
_FORMULA_HELP = "A number or a formula. Type ' before a formula that starts with a sign"
_NEED_VALUES = {*get_args(EffectType)} - {*WITHOUT_VALUE, *CARD_EFFECTS}


def _column(field: Field) -> Column:
    if field.name == NOTES.key:
        return NOTES
    column, hint = column_of(field), field.hint
    read: Any
    write: Any
    match hint.control, field.name:
        case "formula", _ if hint.span:
            help = ". ".join(filter(None, (hint.help, _FORMULA_HELP)))
            column = column._replace(help=help, is_formula=False)
            read, write = card_cells.amount_in, card_cells.formula_cell
        case "formula", key:
            if key in ("playable", "when", "where"):  # short, and among many other columns
                column = column._replace(kind=str, is_formula=False)
            read, write = card_cells.formula_in, card_cells.formula_cell
        case "range", _:
            column = column._replace(kind=object, help="A number, or a range such as 9 to 13")
            read, write = own_cells.span_in, own_cells.span_cell
        case "counts", _:
            return column._replace(help="Copies of each card, as in: strike = 5, bash = 1")
        case "ids", _:
            read, write = card_cells.ids_in, card_cells.ids_cell
        case _, "rolls":
            read, write = card_cells.rolls_in, card_cells.rolls_cell
        case _ if hint.refers_to and field.annotation is str:
            return column._replace(read=card_cells.id_in)
        case _:
            return column
    return column._replace(read=read, write=write)


@cache
def _model_columns(model: type[FileModel]) -> tuple[Column, ...]:
    return tuple(_column(f) for f in fields_of(model) if f.name not in ("effects", "actions"))


_SETTINGS = (_column(field) for field in fields_of(Encounter) if field.name in SETTINGS)
# The sheets with a row for each key.
KEYED = {"rules": (*_SETTINGS, *_model_columns(Rules)), "combat": _model_columns(Combat)}
_FIGURE = partial(
    Column, kind=object, read=own_cells.figure_in, is_required=True, write=own_cells.figure_cell
)
_FIXED = {
    "rules": KEY_AND_VALUE,
    "combat": KEY_AND_FORMULA,
    "stats": declaration_columns(STAT_KINDS),
    "constants": CONSTANTS,
    "targets": (
        text_column("metric", "Such as win_share.hero"),
        *(_FIGURE(end, help="A number. A share is 0.35 or 35%") for end in ("low", "high")),
    ),
}


def effect_key(number: int, key: str) -> str:
    return f"effects.{number}.{key}"


@cache
def _effect_columns(number: int) -> tuple[Column, ...]:
    names = {
        each.key: f"{_RENAMED.get(each.key, each.key)}_{number}" for each in _model_columns(Effect)
    }
    needs = {
        "type": lambda filled: any(name in filled for name in names.values()),
        "value": lambda filled: keyword(filled.get(names["type"])) in _NEED_VALUES,
    }
    return tuple(
        each._replace(
            name=names[each.key],
            key=effect_key(number, each.key),
            is_required=False,
            may_be_absent=(number, each.key) != (1, "type"),
            is_needed_by=needs.get(each.key),
        )
        for each in _model_columns(Effect)
    )


def effect_numbers(headings: Iterable[object]) -> set[int]:
    """Those that these would be columns of."""
    names = {_RENAMED.get(key, key) for key in fields_by_key(Effect)}
    found = (_NUMBERED.fullmatch(keyword(heading)) for heading in headings)
    return {int(each["number"]) for each in found if each and each["name"] in names}


def columns_of(sheet: str, stats: Stats, effects: Iterable[int] = ()) -> tuple[Column, ...]:
    """With every column that the effects of these numbers can have."""
    if sheet in _FIXED:
        return _FIXED[sheet]
    model = ENTRIES.get(sheet, EnemyAction)
    *given, _ = ID if sheet in ENTRIES else _OWNER, *_model_columns(model)
    numbers = sorted({1, *effects}) if "effects" in fields_by_key(model) else []
    declared: Mapping[str, Any] = getattr(stats, KIND_OF[sheet]) if sheet in KIND_OF else {}
    own = {name: each for name, each in declared.items() if name not in fields_by_key(model)}
    beside = [*given, NOTES, *_of_effects(effect_numbers(own))]
    last = [each for each in given if each.key == "text"]
    first = (each for each in given if each not in last)
    return (
        *first,
        *own_columns(own, beside, takes_bounds=False),
        *_of_effects(numbers),
        *last,
        NOTES,
    )


def columns_in(name: str, sheet: Sheet, stats: Stats) -> tuple[Column, ...]:
    """For reading. Its headings, which may be under a title, say how many effects there are."""
    rows = (row.cells for row in sheet.rows if "effect_1" in map(keyword, row.cells))
    return columns_of(name, stats, effect_numbers(next(rows, ())))


def _of_effects(numbers: Iterable[int]) -> Iterator[Column]:
    return (column for number in numbers for column in _effect_columns(number))
