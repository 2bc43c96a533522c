"""From sheets, as a designer has edited them, back to an encounter."""

from collections.abc import Iterable, Iterator

from battleforge.cards.model.encounter import Encounter
from battleforge.cards.model.entries import KIND_OF, EnemyAction, Stats
from battleforge.cards.sheets.layout import (
    ENTRIES,
    KEYED,
    SETTINGS,
    STAT_KINDS,
    columns_in,
    columns_of,
)
from battleforge.core.model.file_model import Data, fields_by_key
from battleforge.core.text.cells import Sheet
from battleforge.sheets.reading import NEW_STAT, DocumentReader
from battleforge.sheets.records import ReadRow


class EncounterReader(DocumentReader):
    def stats(self) -> Stats:
        return self._stats(Stats, STAT_KINDS)

    def encounter(self, grids: Iterable[Sheet], about: Data, source: str) -> Encounter:
        """`about` has the id and the notes that no sheet holds."""
        stats = self.stats()
        self._problems.raise_if_any(source)  # or else many sound columns would seem wrong
        self._reader.stat_advice = dict.fromkeys(KIND_OF, NEW_STAT)
        data = {"id": about["id"], "notes": about.get("notes")}
        data["stats"] = stats.to_data() | {"notes": about.get("stats_notes")}
        tables = {name: self._by_id(self._rows(name, stats)) for name in ENTRIES}
        self._attach_actions(tables["enemies"], stats)
        data |= {name: self._entries(name, rows) for name, rows in tables.items()}
        for name, keys in KEYED.items():
            data[name] = self._reader.keyed(self._sheets[name], keys, columns_of(name, stats))
        data |= {key: data["rules"].pop(key) for key in SETTINGS if key in data["rules"]}
        data["tables"], data["targets"] = self._own_tables(grids), self._targets(stats)
        self._problems.raise_if_any(source)
        return Encounter.from_data(data, source)

    def cards(self, stats: Stats, source: str) -> Data:
        """From that sheet alone."""
        cards = self._entries("cards", self._by_id(self._rows("cards", stats)))
        self._problems.raise_if_any(source)
        return cards

    def _rows(self, name: str, stats: Stats) -> Iterator[ReadRow]:
        sheet = self._sheets[name]
        has_effects = name == "actions" or (
            name in ENTRIES and "effects" in fields_by_key(ENTRIES[name])
        )
        for row in self._reader.records(sheet, columns_in(name, sheet, stats)):
            yield row._replace(values=_nested(row.values)) if has_effects else row

    def _entries(self, name: str, rows: dict[str, ReadRow]) -> Data:
        return {key: row.values for key, row in rows.items() if self._checked(ENTRIES[name], row)}

    def _attach_actions(self, enemies: dict[str, ReadRow], stats: Stats) -> None:
        for enemy in enemies.values():
            enemy.values["actions"] = []
        for row in self._rows("actions", stats):
            name = row.names.get("enemy")
            owner = name and self._owner(row.place, name, "enemies", enemies)
            if self._checked(EnemyAction, row) and owner:
                owner.values["actions"].append(row.values)

    def _targets(self, stats: Stats) -> Data:
        found: dict[str, ReadRow] = {}
        for row in (each for each in self._rows("targets", stats) if each.is_sound):
            self._add(found, row.names["metric"], row)
        return {metric: [row.names["low"], row.names["high"]] for metric, row in found.items()}


def _nested(flat: Data) -> Data:
    """An effect whose cells are all empty leaves no gap."""
    entry, effects = {}, dict[str, Data]()
    for key, value in flat.items():
        match key.split("."):
            case ["effects", number, inner]:
                effects.setdefault(number, {})[inner] = value
            case _:
                entry[key] = value
    return entry | {"effects": list(effects.values())}
