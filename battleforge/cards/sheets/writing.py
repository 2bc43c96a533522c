"""From an encounter to rows."""

from collections.abc import Iterator

from battleforge.cards.model.encounter import Encounter
from battleforge.cards.sheets.layout import (
    KEYED,
    SETTINGS,
    SHEETS,
    STAT_KINDS,
    columns_of,
    effect_key,
)
from battleforge.core.model.file_model import Data
from battleforge.core.model.targets import flattened
from battleforge.sheets.columns import NOTES
from battleforge.sheets.writing import (
    Record,
    SheetRows,
    constants,
    declarations,
    keyed_sheet,
    sheet_of,
)

# Other columns of effects are written only where they are in use.
_ALWAYS = {effect_key(n, key) for n in (1, 2) for key in ("type", "value", "times", "affects")}


def encounter_sheets(encounter: Encounter) -> dict[str, SheetRows]:
    data = encounter.to_data(defaults=False)
    settings = {key: value for key, value in encounter.to_data().items() if key in SETTINGS}
    data["rules"] = settings | encounter.rules.to_data()
    return {name: _sheet(name, data, encounter) for name in SHEETS}


def _sheet(name: str, data: Data, encounter: Encounter) -> SheetRows:
    if name in KEYED:
        values = data.get(name, {})
        keys = [key for key in KEYED[name] if key.key in values or key != NOTES]
        return keyed_sheet(columns_of(name, encounter.stats), keys, values)
    records = list(_records(name, data))
    most = max([2, *(len(record.values.get("effects", ())) for record in records)])
    records = [record._replace(values=_flat(record.values)) for record in records]
    in_use = _ALWAYS.union(*(record.values for record in records))
    columns = columns_of(name, encounter.stats, range(1, most + 1))
    shown = [each for each in columns if each.key in in_use or not each.key.startswith("effects.")]
    return sheet_of(shown, records)


def _records(sheet: str, data: Data) -> Iterator[Record]:
    if sheet == "actions":
        for name, enemy in data["enemies"].items():
            yield from (Record({"enemy": name}, action) for action in enemy["actions"])
    elif sheet == "stats":
        yield from declarations(data.get("stats", {}), STAT_KINDS)
    elif sheet == "constants":
        yield from constants(data.get("tables", {}))
    elif sheet == "targets":
        for metric, (low, high) in flattened(data.get("targets", {})).items():
            yield Record({"metric": metric, "low": low, "high": high}, {})
    else:
        yield from (Record({"id": name}, entry) for name, entry in data.get(sheet, {}).items())


def _flat(entry: Data) -> Data:
    effects = enumerate(entry.get("effects", ()), 1)
    return entry | {effect_key(n, key): each[key] for n, each in effects for key in each}
