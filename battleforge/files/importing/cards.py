"""An encounter with the cards of a designer's table."""

import os
from pathlib import Path

from battleforge.cards.editing.following import CardEdits
from battleforge.cards.model.encounter import Encounter
from battleforge.cards.model.in_play import CardDesign, encounter_of
from battleforge.core.errors import FileFormatError, UsageError
from battleforge.core.model.documents import Source
from battleforge.core.text.words import counted, listed, shown, spelt_as
from battleforge.files.disk import as_path
from battleforge.files.importing.imported import Imported, hidden_notes, with_warnings
from battleforge.files.loading import load
from battleforge.files.sheets.cards import card_sheet, cards_in, cells_at_fault


def card_table(
    source: str | os.PathLike[str],
    base: CardDesign | str | os.PathLike[str],
    *,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Imported[CardDesign]:
    """`base`, an encounter or a run, with the cards of a CSV, TSV or `.xlsx` table as its cards.

    The table is laid out as `bf.save(encounter, "cards.csv")` writes it. Decks, rewards and
    formulas follow a card whose id has changed. The result has the `design`, and `notes`.
    """
    design = load(base) if isinstance(base, str | os.PathLike) else base
    if not isinstance(design, CardDesign):
        raise UsageError(
            f'The base must be an encounter or a run, such as "kiln", not {shown(design)}.'
        )
    changed, notes = with_cards_of(design, as_path(source), sheet, encoding)
    if isinstance(design, Encounter) and design.origin is not None:
        changed = changed._with_source(Source(base=design._as_loaded()))
    return with_warnings(changed, notes)


def with_cards_of(
    design: CardDesign, path: Path, name: str | None = None, encoding: str | None = None
) -> tuple[CardDesign, list[str]]:
    sheet, notes = card_sheet(path, name, encoding)
    earlier, edits = encounter_of(design), CardEdits[CardDesign]()
    if not (rows := cards_in(sheet, earlier, str(path))):
        raise FileFormatError(f"{path} has headings alone. Give it a row for each card.")
    free = [card for card in earlier.cards if card not in rows]
    changed = design.tweak({"cards": {spelt_as(card, free): row for card, row in rows.items()}})
    table, cards = (*edits.root(design), "cards"), encounter_of(changed).cards
    renamed, renames = edits.comparable(design, changed)
    for each in renames:  # by way of the old id, so that the table's own references follow too
        back = {
            each.before if key == each.after else key: card
            for key, card in encounter_of(changed).cards.items()
        }
        changed = edits.renamed(changed.tweak({"cards": back}), table, each.before, each.after)
    had, has = encounter_of(renamed).cards, encounter_of(changed).cards
    differences = {
        "Renamed": [f"{each.before} to {each.after}" for each in renames],
        "Added": [card for card in has if card not in had],
        "Changed": [card for card in has if card in had and has[card] != had[card]],
        "Removed": [card for card in had if card not in has],
    }
    said = [f"{verb} {listed(names)}." for verb, names in differences.items() if names]
    notes += [*hidden_notes(sheet, sheet.rows, ()), f"Read {counted(len(cards), 'card')}."]
    faults = cells_at_fault(sheet, encounter_of(changed))
    return changed, [*notes, *(said or ["None has changed."]), *faults]
