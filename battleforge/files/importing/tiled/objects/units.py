"""The keys of a unit, from the properties of its object."""

from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from itertools import count
from typing import get_args

from battleforge.core.model.file_model import Data
from battleforge.core.text import cells
from battleforge.core.text.words import nearest, shown, suggestion
from battleforge.files.importing.tiled.objects.markers import Marker
from battleforge.files.importing.tiled.objects.meanings import ARCHETYPE_KEYS, TEAM_KEYS, matching
from battleforge.files.importing.units.headings import USUAL_HEADINGS
from battleforge.sheets.own_cells import type_of
from battleforge.tactics.grid.sight import Facing
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.own_rules import Behaviour

# A unit's properties that give the enemy a goal: to defeat it, or it and all others so marked.
PROTECTED, WANTED = ("must_survive", "protect"), ("boss", "defeat")
_READ_ELSEWHERE = (*ARCHETYPE_KEYS, *TEAM_KEYS, *PROTECTED, *WANTED, "id")
_OTHER_NAMES = {
    cells.keyword(word): key for key, words in USUAL_HEADINGS.items() for word in words
} | {"start_health": "starting_health"}

behaviour_in = partial(cells.choice_in, get_args(Behaviour))


def unit_keys(marker: Marker, archetype: str, catalog: Catalog, notes: list[str]) -> Data:
    readers, keys = _readers(catalog), Data()
    if catalog.rules.skirmish:  # where a unit that names no weapon has none
        keys["weapons"] = list(catalog.archetypes[archetype].weapons)
    for name, value in marker.properties.items():
        key = matching(name, readers) or _OTHER_NAMES.get(name, "")
        if key in readers:
            try:
                keys[key] = readers[key](value)
            except cells.CellError as error:
                notes.append(f"Ignored the property {name} of {marker}: {error}")
        elif name not in _READ_ELSEWHERE:
            close = nearest(name, [*readers, *PROTECTED, "team"])
            advice = f"Did you mean {close!r}?" if close else "No unit has such a stat."
            start = f"Ignored the property {shown(name)} of "
            if not any(note.startswith(start) for note in notes):  # a game may give it to all
                notes.append(f"{start}{marker}, and of any other unit. {advice}")
    return keys


def _readers(catalog: Catalog) -> dict[str, Callable[[object], object]]:
    abilities = {name: catalog.ability_label(name) for name in catalog.abilities}
    weapons = {name: catalog.weapon_label(name) for name in catalog.weapons}
    return {
        **{stat: type_of(default).read for stat, default in catalog.declared("unit").items()},
        **dict.fromkeys((*catalog.number_stats, "starting_health"), cells.whole_in),
        "abilities": partial(_entries_in, abilities),
        "weapons": partial(_entries_in, weapons),
        "behaviour": behaviour_in,
        "facing": partial(cells.choice_in, get_args(Facing)),
        "notes": cells.text_in,
    }


def _entries_in(labels: Mapping[str, str], value: object) -> list[str]:
    """By id or by label."""
    known = {label: name for name, label in labels.items()} | {name: name for name in labels}
    found = []
    for word in cells.list_in(value):
        if name := matching(word, known):
            found.append(known[name])
        elif cells.keyword(word) != "none":
            raise cells.CellError(f"{shown(word)} is not known. {suggestion(word, labels)}")
    return found


def free_id(stem: str, taken: Collection[str], first: int) -> str:
    numbered: Iterator[str] = (f"{stem}{number}" for number in count(first))
    return next(each for each in numbered if each not in taken)
