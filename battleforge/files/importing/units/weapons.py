"""A table with a row for each weapon: of the skirmish rules, or under `[combat]`."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from battleforge.core.errors import FileFormatError
from battleforge.core.model.file_model import Data
from battleforge.core.text.cells import Row, Sheet, is_blank, keyword, letters, text_in
from battleforge.core.text.words import counted, listed, shown
from battleforge.files.importing.imported import hidden_notes
from battleforge.files.importing.units.entries import EntryRows
from battleforge.files.importing.units.headings import (
    MOST_TITLE_ROWS,
    USUAL_HEADINGS,
    Headings,
    Meaning,
    normalised,
)
from battleforge.files.importing.units.own_columns import WEAPON, OwnColumns, OwnOptions
from battleforge.files.importing.units.own_values import NO_WORD
from battleforge.files.importing.units.sources import Found, find_table
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.entries import WEAPON_KEYS, Weapon

_NAMES = ("weapon name", "name", "weapon", "weapons", "id")  # the first that it has
_SKIRMISH_KEYS: Data = {"kind": ""} | {key: 0 for keys in WEAPON_KEYS.values() for key in keys}
_IDLE_FOR_MISSILES = {"attack_bonus": [0]}
_IDLE_FOR_MELEE = {"range": [0, 1], "strength": [0], "to_hit": [0]}
_SIDES = 6  # of the die that `to_hit` is for
_OTHER_RULES = "For weapons that follow rules of your own, use --own-combat."


def weapon_headings(sheet: Sheet, named: object = None) -> Headings:
    """The broadest row with a heading for the names. What is above it is a title."""
    words = [normalised(word) for word in ([named] if named else _NAMES)]
    notes = {normalised(word) for word in USUAL_HEADINGS["notes"]}

    def starting_at(start: int) -> Headings:
        cells = sheet.rows[start].cells
        texts = [normalised(cell) for cell in cells]
        names = [texts.index(word) for word in words if word in texts]
        names += [at for at in range(len(cells)) if str(named).upper() == letters(at) and named]
        columns = {
            Meaning("name"): names[:1],
            Meaning("notes"): [at for at, text in enumerate(texts) if text in notes],
        }
        found = {meaning: each for meaning, each in columns.items() if each}
        return Headings(sheet, cells, sheet.rows[start + 1 :], found)

    def likeness(headings: Headings) -> tuple[int, int]:
        return headings.fit, len({*map(normalised, headings.cells)} - {""})

    candidates = map(starting_at, range(min(len(sheet.rows), MOST_TITLE_ROWS + 1)))
    return max(candidates, key=likeness, default=Headings(sheet, (), (), {}))


def find_weapons(
    source: Any, options: OwnOptions, sheet: str | None, encoding: str | None
) -> Found:
    named = options.columns.get("name")
    found = find_table(source, partial(weapon_headings, named=named), sheet, encoding, "weapon")
    if not found.headings.fit:
        headings = [repr(str(cell)) for cell in found.headings.cells if not is_blank(cell)]
        raise FileFormatError(
            f"{found.place}: no column gives the weapons' names. Head one Name, or name yours with "
            f"--column {WEAPON}name=HEADING. The headings found are {listed(headings)}."
        )
    return found


class WeaponRows(EntryRows):
    def __init__(self, headings: Headings, base: Catalog, options: OwnOptions, adds: bool) -> None:
        """Under `[combat]` a weapon has nothing but own stats, so every column gives one."""
        self._base, self._is_skirmish = base, base.combat is None
        columns = {key: each for key, each in options.columns.items() if key != "name"}
        options = options._replace(columns=columns)
        built_in = _SKIRMISH_KEYS if self._is_skirmish else {}
        adds = adds or not self._is_skirmish
        super().__init__(headings, OwnColumns(base, "weapon", options, adds, built_in))

    def read(self, place: str) -> None:
        others = [at for at in range(len(self.headings.cells)) if at not in self.columns_read]
        self._find_rows(others)
        sound = [row for row in self.rows if self._spare_cell(row) is None and self._has_stats(row)]
        self.own.choose(self.headings, sound, self.columns_read)
        given = {column.name for column in self.own.columns.values()}
        if self._is_skirmish and given.isdisjoint(_SKIRMISH_KEYS):
            raise FileFormatError(
                f"{place}: no column gives a skirmish weapon's {listed(_SKIRMISH_KEYS, 'or')}. "
                f"Name yours as in --column {WEAPON}strength=HEADING. {_OTHER_RULES}"
            )
        for row in self.rows:
            before = len(self.problems)
            name, weapon = self._id(row, self._base.weapons), {}
            if name is not None and not self._has_moved(row):
                weapon = self._weapon(row, name)
            if name is not None and len(self.problems) == before:
                self.entries[name] = weapon

    def advice(self) -> list[str]:
        return [f"These were read as skirmish weapons. {_OTHER_RULES}"] * self._is_skirmish

    def summary(self) -> Iterator[str]:
        yield f"Imported {counted(len(self.entries), 'weapon')}: {listed(self.entries)}."
        if self._is_skirmish and not self._base.rules.skirmish:
            yield "Turned on the skirmish rules, which weapons need."
        yield from self.own.notes()
        rows = (self.first_rows[name] for name in self.entries)
        yield from hidden_notes(self.headings.sheet, rows, self.columns_read)

    def _has_stats(self, row: Row) -> bool:
        """Or else it heads a group. One that is merged across the table repeats its name."""
        filled = {str(cell) for cell in row.cells if not is_blank(cell)}
        return len(filled) > 1 or sum(not is_blank(cell) for cell in self.headings.cells) < 3

    def _weapon(self, row: Row, name: str) -> Data:
        before, written = len(self.problems), text_in(row.at(self.headings.of("name")[""]))
        if not self._has_stats(row):
            self.problems.append(
                f"row {row.label} ({shown(written)}) has no stats. Fill them in, or delete it if "
                "it is no weapon."
            )
        known = self._base.weapons.get(name)
        weapon = {"label": " ".join(written.split())} if written != name else {}
        weapon |= self.own.over(known.own if known else {}, self._own_values(row))
        if self._is_skirmish and len(self.problems) == before:
            return self._for_skirmish(row, weapon, known) | self._notes_in(row)
        return weapon | self._notes_in(row)

    def _for_skirmish(self, row: Row, weapon: Data, known: Any) -> Data:
        """A table has a column for every key, so it fills in those of the other kind too."""
        is_missile = weapon.get("to_hit") or weapon.get("range", 0) > 1
        usual = known.kind if known else "missile" if is_missile else "melee"
        kind = keyword(weapon.get("kind")).replace("ranged", "missile")
        kind = usual if kind in ("", NO_WORD) else kind
        idle = _IDLE_FOR_MISSILES if kind == "missile" else _IDLE_FOR_MELEE
        weapon = {k: v for k, v in weapon.items() if v not in idle.get(k, ())} | {"kind": kind}
        try:
            inherited = known.to_data() if known and known.kind == kind else {}
            Weapon.from_data(inherited | weapon, f"row {row.label}")
        except FileFormatError as error:
            self.problems.append(str(error))
        if weapon.get("to_hit", 0) > _SIDES:
            self.problems.append(
                f"row {row.label}: to_hit is the least roll of a d{_SIDES} that hits, so it cannot "
                f"be {weapon['to_hit']}."
            )
        return weapon
