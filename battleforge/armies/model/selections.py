"""The parts of an army list. They hold any id: whether it exists is for the validator to say."""

from collections.abc import Callable, Iterable, Sized
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator

from battleforge.armies.model.limits import MAX_MODELS, MAX_OPTIONS, MAX_TIMES, MAX_UNITS
from battleforge.core.frozen import FrozenDict
from battleforge.core.model.fields import KeyPath, Notes
from battleforge.core.model.file_model import Data, FileModel, Name, Whole


def up_to(most: int) -> AfterValidator:
    def check(number: int) -> int:
        if not 1 <= number <= most:
            found = f"{number:,}" if abs(number) < 10**18 else "a far larger number"
            raise ValueError(f"must be from 1 to {most:,}, not {found}")
        return number

    return AfterValidator(check)


def at_most(most: int, plural: str) -> BeforeValidator:
    def check(items: object) -> object:
        if isinstance(items, Sized) and not isinstance(items, str) and len(items) > most:
            raise ValueError(f"there are {len(items):,} {plural}, but the limit is {most:,}")
        return items

    return BeforeValidator(check)


class Selection(FileModel):
    """A unit as a player takes it."""

    unit: Name
    models: Annotated[Whole, up_to(MAX_MODELS)]
    options: Annotated[
        FrozenDict[Name, Annotated[Whole, up_to(MAX_TIMES)]], at_most(MAX_OPTIONS, "options")
    ] = FrozenDict()
    notes: Notes = None


class Detachment(FileModel):
    type: Name
    name: Name | None = None
    units: Annotated[tuple[Selection, ...], at_most(MAX_UNITS, "units")] = ()
    notes: Notes = None


def with_ids_changed(
    detachments: Iterable[Detachment], change: Callable[[KeyPath, Any], Any]
) -> list[Data]:
    """`change` is given the path of a table in the catalog, and an id or a dict by id from it."""

    def selection(each: Selection) -> Data:
        unit = change(("units",), each.unit)
        options = change(("units", unit, "options"), dict(each.options))
        return dict(each) | {"unit": unit, "options": options}

    return [
        dict(
            each, type=change(("detachment_types",), each.type), units=[*map(selection, each.units)]
        )
        for each in detachments
    ]
