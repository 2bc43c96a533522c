"""A catalog's tables as DataFrames, and back."""

from typing import Any

from battleforge.core.supplied import supplies
from battleforge.core.text.cells import Sheet
from battleforge.sheets.columns import NOTES
from battleforge.sheets.frames import Frames
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.sheets.layout import DRAWN_AS, OWN_SHEETS, SHEETS
from battleforge.tactics.sheets.reading import CatalogReader
from battleforge.tactics.sheets.writing import catalog_sheets

_FRAMES = Frames(Catalog.NOUN, SHEETS, OWN_SHEETS, {NOTES.name: "notes", DRAWN_AS: "pictures"})


@supplies(Catalog.tables)
def catalog_frames(catalog: Catalog) -> dict[str, Any]:
    return _FRAMES.of(catalog_sheets(catalog), catalog.own_tables)


@supplies(Catalog.with_tables)
def with_frames(catalog: Catalog, /, **tables: object) -> Catalog:
    sheets, grids, reader = _FRAMES.replaced(catalog_frames(catalog), tables)
    if not sheets.keys().isdisjoint(OWN_SHEETS):
        sheets = {name: Sheet(name, [], has_letters=False) for name in OWN_SHEETS} | sheets
    about = {"id": catalog.id, "notes": catalog.notes, "stats_notes": catalog.stats.notes}
    source = f"{catalog.id}, with these tables"
    return CatalogReader(sheets, reader).catalog(grids, about, source)._with_source(catalog._source)
