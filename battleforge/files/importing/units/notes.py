"""What the import of a unit table tells its designer."""

from collections.abc import Iterator

from battleforge.core.text.cells import is_blank, is_percentage
from battleforge.core.text.words import counted, listed
from battleforge.files.importing.imported import hidden_notes
from battleforge.files.importing.units.heading_checks import default_options
from battleforge.files.importing.units.rows import UnitRows
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.entries import STATS
from battleforge.tactics.validation.catalog_checks import KIT


def advice(rows: UnitRows) -> Iterator[str]:
    """The options that would bring in a table that was refused."""
    for stat, reader in rows.stats.items():
        columns, cells = list(rows.headings.of(stat).values()), rows.cells_of(stat)
        if scaling := reader.scaling_advice(cells):
            yield scaling
        if len(columns) != 1 or stat in rows.choices.defaults:
            continue
        label, default = rows.headings.label(columns[0]), default_options([stat])
        if not rows.headings.has_numbers(columns[0]):
            yield (
                f"Column {label} holds no number. Name another with --column {stat}=HEADING, "
                f"or give all units one value with {default}."
            )
        elif any(is_blank(row.at(columns[0])) for row in rows.rows if rows.has_stats(row)):
            yield f"To fill the empty cells of column {label}, use {default}."


def summary(rows: UnitRows, base: Catalog, catalog: Catalog) -> Iterator[str]:
    yield f"Imported {counted(len(rows.entries), 'unit')}: {listed(rows.entries)}."
    kept = [name for name in base.archetypes if name not in rows.entries]
    taken = ["terrain", "rules", *(t for t in KIT if getattr(base, t).keys() & getattr(catalog, t))]
    yield f"The {listed(taken)} come from {base.id}" + (
        f", and so {'do' if kept[1:] else 'does'} {listed(kept)}." if kept else "."
    )
    if changed := [name for name in rows.entries if name in base.archetypes]:
        yield f"{base.id} has {listed(changed)} too, and gives what the table does not."


def readings(rows: UnitRows) -> Iterator[str]:
    """Where each stat came from, and what was done to it."""
    headings = rows.headings
    sources = {s: "/".join(map(headings.label, headings.of(s).values())) for s in STATS}
    if any(sources.values()):
        yield f"Read {listed(f'{stat} from {at}' for stat, at in sources.items() if at)}."
    valid = {name: rows.first_rows[name] for name in rows.entries}
    for stat, reader in rows.stats.items():
        cells = rows.cells_of(stat)
        if percentage := next(filter(is_percentage, cells), None):
            figure = str(percentage).strip("% ")
            yield f"The {stat} has percentages, which count as shown: {figure}% is {figure}."
        if (factor := reader.factor) is not None:
            rounded = sum(n * factor != int(n * factor) for n in reader.all_written(cells))
            done = f"Multiplied the {stat} by {factor}"
            done += f", and rounded {counted(rounded, 'number')}." if rounded else "."
            yield done if cells else f"--scale changed nothing, as no column gives the {stat}."
        if stat in rows.choices.defaults:
            value = "-".join(map(str, rows.choices.defaults[stat]))
            takers = [name for name, row in valid.items() if rows.takes_default(stat, row)]
            whom = "every unit" if len(takers) == len(valid) else listed(takers)
            yield f"Gave {whom or 'no unit'} the default {stat}, {value}."
    yield from rows.own.notes()
    yield from hidden_notes(headings.sheet, valid.values(), rows.columns_read)
