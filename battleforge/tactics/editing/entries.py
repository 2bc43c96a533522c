"""What has to follow an edit in a form: the map after its terrain, targets after their team."""

from dataclasses import replace
from string import ascii_letters, digits

from battleforge.core.errors import UsageError
from battleforge.core.model.changes import Change
from battleforge.core.model.editing import Edits
from battleforge.core.model.fields import Hint, KeyPath, blank, dotted, value_at
from battleforge.core.model.file_model import Data, FileModel
from battleforge.core.text.words import counted, listed
from battleforge.tactics.editing import dependent_fields
from battleforge.tactics.editing.painting import plain_terrain
from battleforge.tactics.editing.stats import shifting
from battleforge.tactics.editing.units import with_objective
from battleforge.tactics.model.catalog import STATS, Ability, Bounds, Catalog
from battleforge.tactics.model.effects import Effect
from battleforge.tactics.model.scenario import Scenario

Editable = Scenario | Catalog


def _catalog(document: Editable) -> Catalog:
    return document.catalog if isinstance(document, Scenario) else document


class TacticsEdits(Edits[Editable]):
    def set(self, document: Editable, path: KeyPath, value: object) -> Editable:
        match path:
            case (*_, "terrain", str(name), "symbol"):
                return self._with_symbol(document, path, name, str(value))
            case ("victory", "condition") if isinstance(document, Scenario):
                return _with_condition(document, value)
        if following := dependent_fields.following(document, path, value):
            return self.tweak(document, following)
        return super().set(document, path, value)

    def append(self, document: Editable, rows: KeyPath, model: type[FileModel]) -> Editable:
        if isinstance(ability := value_at(document, rows[:-1]), Ability):
            return self.set(document, rows, [*ability.all_effects, blank(model)])
        return super().append(document, rows, model)

    def applies(self, document: Editable, path: KeyPath) -> bool:
        match path:
            case (*_, "closest_target" | "weapons" | "facing" as key):
                is_set = key != "closest_target" and value_at(document, path)
                return bool(is_set or _catalog(document).rules.skirmish)
        return dependent_fields.applies(value_at(document, path[:-1]), path[-1])

    def _with_symbol(self, document: Editable, path: KeyPath, name: str, symbol: str) -> Editable:
        catalog = _catalog(document)
        for other, terrain in catalog.terrain.items():
            if other != name and terrain.symbol == symbol:
                raise UsageError(f"{other} already has the symbol {symbol!r}. Choose another.")
        self.tweak(catalog, {path[-3:]: symbol})  # so that a bad symbol is not blamed on the map
        return self.tweak(document, {path: symbol} | _repainted(document, name, symbol))

    def hint(self, document: Editable, path: KeyPath, hint: Hint) -> Hint:
        hint = super().hint(document, path, hint)
        hint = dependent_fields.hint(value_at(document, path[:-1]), path[-1], hint)
        if not isinstance(document, Scenario):
            return hint
        match path:
            case ("teams", _, "units", _, str(key)):
                kind = document.catalog.archetypes.get(value_at(document, path[:-1]).archetype)
                if kind and key in STATS:
                    lowest, default, highest = kind.bounds(key)
                    return replace(hint, span=(lowest, highest), is_bounded=True, initial=default)
                if kind and key == "abilities":
                    return replace(hint, choices=kind.abilities, initial=kind.abilities)
                if kind and key == "weapons":
                    return replace(hint, choices=kind.weapons)
        return hint

    def summary(self, document: Editable, path: KeyPath) -> str:
        return dependent_fields.summary(value_at(document, path))

    def label(self, document: Editable, path: KeyPath) -> str:
        match path:
            case ("teams", _, "units", int(), *rest) if unit := value_at(document, path[:4]):
                return dotted(("units", unit.id, *rest))
        return super().label(document, path)

    def new_entry(self, document: Editable, table: KeyPath, like: str | None) -> Data:
        entry = super().new_entry(document, table, like)
        if table[-1] == "abilities" and like is None:
            return entry | {"effects": [blank(Effect)]}
        if table[-1] == "weapons" and like is None:
            return entry | dependent_fields.NEW_WEAPON[entry["kind"]]
        if table[-1] == "terrain":
            taken = {terrain.symbol for terrain in _catalog(document).terrain.values()}
            symbol = next((each for each in ascii_letters + digits if each not in taken), "?")
            return entry | {"symbol": symbol} | ({} if like else {"move_cost": 1})
        return entry

    def renaming(
        self, document: Editable, table: KeyPath, old: str, new: str
    ) -> dict[KeyPath, object]:
        values = super().renaming(document, table, old, new)
        if table == ("teams",) and isinstance(document, Scenario):
            names = {f"win_share.{old}": f"win_share.{new}"}
            values["targets",] = {names.get(m, m): ends for m, ends in document.targets.items()}
        return values

    def users(self, document: Editable, table: KeyPath, key: str) -> list[str]:
        if table[-1] == "terrain" and isinstance(document, Scenario):
            tiles = sum(document.board.terrain_id(tile) == key for tile in document.board)
            return [f"{counted(tiles, 'tile')} of the map"] if tiles else []
        return super().users(document, table, key)

    def deletion_warning(self, document: Editable, table: KeyPath, key: str) -> str | None:
        if table[-1] == "terrain" and (users := self.users(document, table, key)):
            replacement = _replacement(document, key)
            return f"{key} is still used by {users[0]}, which will become {replacement}."
        if table == ("teams",) and (units := value_at(document, (*table, key)).units):
            return f"Team {key} still has {listed(unit.id for unit in units)}, which go with it."
        return super().deletion_warning(document, table, key)

    def delete(self, document: Editable, table: KeyPath, key: str) -> Editable:
        values: dict[KeyPath, object] = {(*table, key): None}
        if table[-1] == "terrain" and self.users(document, table, key):
            replacement = _catalog(document).terrain[_replacement(document, key)]
            values |= _repainted(document, key, replacement.symbol)
        return self.tweak(document, values)

    def changes(self, loaded: Editable, document: Editable) -> list[Change]:
        found, earlier = super().changes(loaded, document), self.comparable(loaded, document)[0]
        implied = {
            (*change.path[:-1], key)
            for change in found
            for key in _companions(earlier, document, change.path)
        }
        return [change for change in found if change.path not in implied]

    def reset(self, loaded: Editable, document: Editable, change: Change) -> Editable:
        earlier = self.comparable(loaded, document)[0]
        if keys := _companions(earlier, document, change.path):
            paths = [change.path, *((*change.path[:-1], key) for key in keys)]
            return self.tweak(document, {path: value_at(earlier, path) for path in paths})
        match change.path:
            case (*_, "archetypes", _, stat) if stat in STATS and change.kind == "changed":
                # Units' own values moved with the default, so they move back with it.
                default = Bounds.of(change.before).default
                document = self.tweak(document, shifting([earlier, document], change.path, default))
        return super().reset(loaded, document, change)


def _companions(before: Editable, after: Editable, path: KeyPath) -> tuple[str, ...]:
    entries = (value_at(each, path[:-1]) for each in (before, after))
    return dependent_fields.companions(*entries).get(str(path[-1]), ())


def _replacement(document: Editable, terrain: str) -> str:
    """The terrain that takes over a deleted one's tiles."""
    others = {name: each for name, each in _catalog(document).terrain.items() if name != terrain}
    if not others:
        raise UsageError(
            f"{terrain} is the only terrain, and the map needs one. Add another first."
        )
    return plain_terrain(others)


def _repainted(document: Editable, terrain: str, symbol: str) -> dict[KeyPath, object]:
    if not isinstance(document, Scenario):
        return {}
    old = document.catalog.terrain[terrain].symbol
    owner = next(name for name, each in document.catalog.terrain.items() if each.symbol == old)
    return {("map",): document.map.replace(old, symbol)} if owner == terrain else {}


def _with_condition(scenario: Scenario, condition: object) -> Scenario:
    if condition != "hold_objective":
        return scenario.tweak(
            {"victory": {"condition": condition, "notes": scenario.victory.notes}}
        )
    centre = scenario.board.width // 2, scenario.board.height // 2
    return with_objective(scenario, scenario.victory.objective or centre)
