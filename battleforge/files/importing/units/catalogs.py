"""A designer's own unit table, as a catalog."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from battleforge.core.errors import FileFormatError
from battleforge.core.model.documents import UNTITLED, Source
from battleforge.files.disk import as_path
from battleforge.files.importing import imported
from battleforge.files.importing.imported import (
    Imported,
)
from battleforge.files.importing.units.heading_checks import heading_problems, missing_columns_text
from battleforge.files.importing.units.headings import checked_choices, without_false_stats
from battleforge.files.importing.units.notes import advice, omissions, readings, summary
from battleforge.files.importing.units.rows import Choices, UnitRows
from battleforge.files.importing.units.sources import find_table
from battleforge.files.importing.units.stats import checked_defaults, checked_factors
from battleforge.files.overlays import merged
from battleforge.files.saving import shared_catalog
from battleforge.tactics.model.catalog import Catalog

if TYPE_CHECKING:
    from pandas import DataFrame


def unit_table(
    source: "str | os.PathLike[str] | DataFrame",
    base: imported.Base = "standard",
    *,
    columns: Mapping[str, str] | None = None,
    defaults: Mapping[str, int | str] | None = None,
    scale: Mapping[str, float] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    skip_bad_rows: bool = False,
) -> Imported[Catalog]:
    """Read a CSV, TSV or .xlsx file, or a DataFrame, with a row for each unit.

    The result's `.design` is a catalog that extends `base` with those units, and its `.notes` say
    what was left out. `columns={"health": "w"}` names a column by a heading of your own, or by its
    letter. `defaults={"speed": 4}` is for every unit that the table gives no speed, and
    `scale={"speed": 10}` multiplies a stat and rounds it. Every bad row is reported at once,
    unless you `skip_bad_rows`.
    """
    parent, chosen = imported.catalog_in(imported.loaded_base(base)), checked_choices(columns)
    choices = Choices(chosen, checked_defaults(defaults), checked_factors(scale))
    table = source if hasattr(source, "columns") else as_path(source)
    place, headings, notes = find_table(table, chosen, sheet, encoding)
    headings = without_false_stats(headings, chosen, choices.defaults)
    problems, rows = heading_problems(headings, chosen), UnitRows(headings, parent, choices)
    if missing := [field for field in rows.missing_columns() if field not in chosen]:
        problems.append(missing_columns_text(headings, missing))
    problems.raise_if_any(place)
    rows.read()
    if rows.problems and not (skip_bad_rows and rows.archetypes):
        rows.main_problems().raise_if_any(place, advice(rows))
    if not rows.archetypes:
        raise FileFormatError(f"{place} has headings but no unit. Give each a row below them.")

    name = imported.id_of(table.stem) if isinstance(table, Path) else ""
    data = merged(parent.to_data(), {"id": name or UNTITLED, "archetypes": rows.archetypes})
    catalog = Catalog.from_data(data, place)._with_source(Source(base=shared_catalog(parent)))
    notes = [*summary(rows, parent), *notes, *readings(rows), *omissions(rows)]
    return imported.with_warnings(catalog, notes)
