"""An encounter's tables as DataFrames, and back."""

from typing import Any

from battleforge.cards.model.encounter import Encounter
from battleforge.cards.sheets.layout import SHEETS
from battleforge.cards.sheets.reading import EncounterReader
from battleforge.cards.sheets.writing import encounter_sheets
from battleforge.core.supplied import supplies
from battleforge.sheets.columns import NOTES
from battleforge.sheets.frames import Frames

_FRAMES = Frames(Encounter.NOUN, SHEETS, (), {NOTES.name: "notes"})


@supplies(Encounter.tables)
def encounter_frames(encounter: Encounter) -> dict[str, Any]:
    return _FRAMES.of(encounter_sheets(encounter), encounter.own_tables)


@supplies(Encounter.with_tables)
def with_frames(encounter: Encounter, /, **tables: object) -> Encounter:
    sheets, grids, reader = _FRAMES.replaced(encounter_frames(encounter), tables)
    about = {"id": encounter.id, "notes": encounter.notes, "stats_notes": encounter.stats.notes}
    source = f"{encounter.id}, with these tables"
    changed = EncounterReader(sheets, reader).encounter(grids, about, source)
    return changed._with_source(encounter._source)
