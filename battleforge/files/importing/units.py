"""A designer's own unit table, as a catalog."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from battleforge.core.cells import Row, filled_columns
from battleforge.core.documents import UNTITLED, Source
from battleforge.core.errors import FileFormatError
from battleforge.core.words import bulleted, counted, listed
from battleforge.files.disk import as_path
from battleforge.files.importing.headings import checked_choices, heading_problems, lacks
from battleforge.files.importing.imported import Base, Imported, catalog_in, id_of, loaded_base
from battleforge.files.importing.sources import find_table
from battleforge.files.importing.unit_rows import UnitRows
from battleforge.files.overlays import merged
from battleforge.files.saving import shared_catalog
from battleforge.tactics.catalog import Catalog

if TYPE_CHECKING:
    from pandas import DataFrame


def unit_table(
    source: "str | os.PathLike[str] | DataFrame",
    base: Base = "standard",
    *,
    columns: Mapping[str, str] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    skip_bad_rows: bool = False,
) -> Imported[Catalog]:
    """Read a CSV, TSV or .xlsx file, or a DataFrame, with a row for each unit.

    The result's `.design` is a catalog that extends `base` with those units, and its `.notes` say
    what was left out. `columns={"health": "w"}` names a heading that is not among the usual ones.
    Every bad row is reported at once, unless you `skip_bad_rows`.
    """
    parent, chosen = catalog_in(loaded_base(base)), checked_choices(columns)
    table = source if hasattr(source, "columns") else as_path(source)
    place, headings, notes = find_table(table, chosen, sheet, encoding)
    problems = heading_problems(headings, chosen)
    rows = UnitRows(headings, parent, chosen)
    problems += [lacks(headings, field) for field in rows.missing_columns() if field not in chosen]
    problems.refuse(place)
    rows.read()
    if not skip_bad_rows or not rows.archetypes:
        others = counted(len(rows.archetypes), "sound row")
        advice = f"Mend the table, or use --skip-bad-rows to import its {others}."
        rows.problems.refuse(place, advice if rows.archetypes else "")
    if not rows.archetypes:
        raise FileFormatError(f"{place} has headings but no unit. Give each a row below them.")

    name = id_of(table.stem) if isinstance(table, Path) else ""
    data = merged(parent.to_data(), {"id": name or UNTITLED, "archetypes": rows.archetypes})
    catalog = Catalog.from_data(data, place)._with_source(Source(base=shared_catalog(parent)))
    return Imported(catalog, (*_summary(rows, parent), *notes, *_omissions(rows)))


def _summary(rows: UnitRows, base: Catalog) -> list[str]:
    notes = [f"Imported {counted(len(rows.archetypes), 'unit')}: {listed(rows.archetypes)}."]
    kept = [name for name in base.archetypes if name not in rows.archetypes]
    taken = ["terrain", "rules", *(t for t in ("abilities", "weapons") if getattr(base, t))]
    notes.append(
        f"The {listed(taken)} come from {base.id}"
        + (f", and so {'do' if kept[1:] else 'does'} {listed(kept)}." if kept else ".")
    )
    if changed := [name for name in rows.archetypes if name in base.archetypes]:
        notes.append(f"{base.id} has {listed(changed)} too, and gives what the table does not.")
    return notes


def _omissions(rows: UnitRows) -> list[str]:
    headings, notes = rows.headings, list(rows.notes)
    filled = filled_columns([Row("", headings.cells), *headings.body])
    if ignored := [headings.label(at) for at in sorted(filled - rows.columns_read)]:
        notes.append(f"Ignored {counted(len(ignored), 'column')}: {', '.join(ignored)}.")
    if rows.problems:
        notes.append(f"Left out {counted(rows.bad_rows, 'row')}:{bulleted(rows.problems)}")
    return notes
