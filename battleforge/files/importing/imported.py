"""What every import starts from, and what it gives."""

import os
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic

from battleforge.core.errors import UsageError
from battleforge.core.text.cells import Row, Sheet, letters
from battleforge.core.text.words import counted, listed, shown
from battleforge.files.formats import D
from battleforge.files.loading import load
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.scenario import Scenario

Base = Catalog | Scenario | str | os.PathLike[str]


@dataclass(frozen=True)
class Imported(Generic[D]):
    """The `design` that a file gave, and `notes` on how it was read and what was left out."""

    design: D
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return "\n".join([repr(self.design), *self.notes])


def with_warnings(design: D, notes: Iterable[str]) -> Imported[D]:
    return Imported(design, (*notes, *(f"Warning: {each.message}" for each in design.warnings())))


def hidden_notes(sheet: Sheet, rows: Iterable[Row], columns: Iterable[int]) -> list[str]:
    """For those that were read, although their designer does not see them."""
    hidden = {
        "row": [row.label for row in rows if row.label in sheet.hidden_rows],
        "column": [letters(at) for at in sorted(columns) if at in sheet.hidden_columns],
    }
    return [
        f"Read {counted(len(each), f'hidden {noun}')} of the sheet {sheet.name!r}: {listed(each)}."
        for noun, each in hidden.items()
        if each
    ]


def loaded_base(base: Base) -> Catalog | Scenario:
    loaded = load(base) if isinstance(base, str | os.PathLike) else base
    if not isinstance(loaded, Catalog | Scenario):
        raise UsageError(
            f'The base must be a tactics catalog, such as "standard", not {shown(loaded)}.'
        )
    return loaded


def catalog_in(base: Catalog | Scenario) -> Catalog:
    return base.catalog if isinstance(base, Scenario) else base


def id_of(name: str) -> str:
    """`Frost Mage` gives `frost_mage`. All that an id may hold stays, so names stay apart."""
    words = re.split(
        r"[\s.\x00-\x1f\ud800-\udfff\ufeff]+", unicodedata.normalize("NFC", name).lower()
    )
    return "_".join(filter(None, words))
