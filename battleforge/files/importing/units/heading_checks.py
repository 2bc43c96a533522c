"""What is wrong with the headings of a unit table, and the options that mend it."""

from collections.abc import Mapping, Sequence

from battleforge.core.text.cells import Problems, is_blank, letters
from battleforge.core.text.words import listed, suggestion
from battleforge.files.importing.units.headings import LISTS, Headings, normalised
from battleforge.tactics.model.catalog_tables import IDLE_STATS
from battleforge.tactics.model.entries import STATS

_EXAMPLES = {"health": 10, "attack": 3, "defense": 0, "speed": 3}


def heading_problems(headings: Headings, chosen: Mapping[str, str]) -> Problems:
    problems = Problems()
    found = {name for meaning in headings.columns for name in (meaning.key, meaning.field)}
    for key, heading in chosen.items():
        if key not in found:
            advice = suggestion(heading, _present(headings))
            problems.append(f"--column {key}={heading}: no column has that heading. {advice}")
    for meaning, positions in headings.columns.items():
        if len(positions) > 1 and meaning.field not in LISTS:
            options = (f"--column {meaning.key}={_letter(headings, at)}" for at in positions)
            problems.append(
                f"the columns {listed(map(headings.label, positions))} could each be "
                f"{meaning.key}. Rename one, or choose by its letter: {listed(options, 'or')}."
            )
    for stat in STATS:
        parts = headings.of(stat)
        is_single = list(parts) in ([], [""], ["max"], ["default"])  # "Max HP" is plain health
        if not is_single and not ({"min", "max"} <= parts.keys() and len(parts) < 4):
            problems.append(
                f"{stat} takes one column, or a min and a max, but the table has "
                f"{listed(map(headings.label, parts.values()))}. Rename one, or choose one by its "
                f"letter, as in --column {stat}={_letter(headings, min(parts.values()))}."
            )
    stats = [meaning for meaning in headings.columns if meaning.field in STATS]
    cells = [headings.at(headings.columns[meaning][0]) for meaning in stats]
    if not any(map(headings.is_headed, stats)) and not all(map(is_blank, cells)):
        problems.append("its first row holds no headings. Add a row of them above the units.")
    return problems


def _present(headings: Headings) -> list[str]:
    return [" ".join(str(cell).split()) for cell in headings.cells if not is_blank(cell)]


def _letter(headings: Headings, position: int) -> str:
    """As `--column` takes it. A heading such as `T` comes before the column of that letter."""
    letter = letters(position)
    return f"{letter}:{letter}" if normalised(letter) in map(normalised, headings.cells) else letter


def missing_columns_text(headings: Headings, fields: Sequence[str], whose: str = "") -> str:
    """One problem for all the columns that are missing."""
    named = " ".join(f"--column {field}=HEADING" for field in fields)
    stats = [field for field in fields if field in STATS]
    return (
        f"no column gives the {listed(fields, 'or')}{whose}. "
        f"Add {'them' if fields[1:] else 'one'}, or name yours with {named}. "
        f"The headings found are {listed(map(repr, _present(headings)))}."
        + f" To give all units one value, use {default_options(stats)}." * bool(stats)
        + " If your game has other rules for a fight, use --own-combat."
        * any(stat in IDLE_STATS for stat in stats)
    )


def default_options(stats: Sequence[str]) -> str:
    return " ".join(f"--default {stat}={_EXAMPLES[stat]}" for stat in stats)
