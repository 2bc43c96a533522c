"""What has to follow an edit in a form: the map after its terrain, targets after their team."""

from collections.abc import Iterator
from dataclasses import replace
from string import ascii_letters, digits

from battleforge.core.errors import UsageError
from battleforge.core.model.changes import Change
from battleforge.core.model.fields import Hint, KeyPath, blank, dotted, value_at
from battleforge.core.model.file_model import Data, FileModel
from battleforge.core.text.words import counted, listed, spelt_as
from battleforge.tactics.editing import combat_switch, dependent_fields, unit_ids
from battleforge.tactics.editing.goals import goal_changes
from battleforge.tactics.editing.own_rules import CatalogEdits
from battleforge.tactics.editing.painting import plain_terrain
from battleforge.tactics.editing.stats import shifting
from battleforge.tactics.editing.units import with_objective
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.effects import Effect
from battleforge.tactics.model.entries import Ability, Bounds
from battleforge.tactics.model.scenario import Placement, Scenario

Editable = Scenario | Catalog


def _catalog(document: Editable) -> Catalog:
    return document.catalog if isinstance(document, Scenario) else document


class TacticsEdits(CatalogEdits[Editable]):
    def set(self, document: Editable, path: KeyPath, value: object) -> Editable:
        match self.inside(document, path):
            case ("terrain", str(name), "symbol"):
                return self._with_symbol(document, path, name, str(value))
            case ("combat",) if (value is None) != (_catalog(document).combat is None):
                return _with_combat(document, value)
        if isinstance(document, Scenario):
            match path:
                case ("victory", "condition"):
                    return _with_condition(document, value)
                case ("teams", _, "units", int(), "id"):
                    return self._with_unit_id(document, path[:-1], value)
                case ("teams", _) | ("teams", _, "units", int()) if value is None:
                    after = self.tweak(document, {path: None})
                    assert isinstance(after, Scenario)
                    return unit_ids.without_lost_names(document, after)
        if following := dependent_fields.following(document, path, value):
            return self.tweak(document, following)
        return super().set(document, path, value)

    def _with_unit_id(self, scenario: Scenario, unit: KeyPath, new: object) -> Scenario:
        self.tweak(scenario, {(*unit, "id"): new})  # for its message, if that is no id
        old, taken = value_at(scenario, unit).id, [each.id for _, each in scenario.placements()]
        if new != old and spelt_as(str(new), taken) in taken:
            raise UsageError(f"There is already a unit {new}. Choose another id.")
        return unit_ids.with_unit_renamed(scenario, unit, old, str(new))

    def renamed(self, document: Editable, table: KeyPath, old: str, new: str) -> Editable:
        match table:
            case ("teams", str(team), "units") if isinstance(document, Scenario):
                at = [unit.id for unit in document.teams[team].units].index(old)
                return unit_ids.with_unit_renamed(document, (*table, at), old, new)
        return super().renamed(document, table, old, new)

    def renames(self, loaded: Editable, document: Editable) -> Iterator[Change]:
        yield from super().renames(loaded, document)
        if isinstance(loaded, Scenario) and isinstance(document, Scenario):
            yield from unit_ids.unit_renames(loaded, document)

    def append(self, document: Editable, rows: KeyPath, model: type[FileModel]) -> Editable:
        if isinstance(ability := value_at(document, rows[:-1]), Ability):
            return self.set(document, rows, [*ability.all_effects, blank(model)])
        return super().append(document, rows, model)

    def applies(self, document: Editable, path: KeyPath) -> bool:
        """What is set by mistake stays in reach."""
        catalog, entry = _catalog(document), value_at(document, path[:-1])
        value, kind = value_at(document, path), self.stat_kind(entry)
        match path[-1]:
            case "closest_target":
                return catalog.rules.skirmish
            case "skirmish":
                return value or catalog.combat is None
            case "first" if isinstance(document, Scenario):
                return bool(value or document.has_starter)
            case "initiative":
                return value is not None or entry.order == "initiative"
            case "prefer":
                return value is not None or bool(entry.behaviour)
            case "behaviour" if isinstance(entry, Placement):
                return bool(value or value_at(document, path[:2]).behaviour)
            case "move_cost" if catalog.movement.cost is not None:
                return combat_switch.is_read(
                    catalog, self.programs(document), "terrain", "move_cost"
                )
            case "facing":
                return bool(value or catalog.rules.skirmish)
            case "weapons":
                return bool(value or catalog.uses_weapons)
            case "attack" | "defense" | "cover" as stat if kind and catalog.combat:
                is_set = isinstance(entry, Placement) and value is not None
                return is_set or combat_switch.is_read(catalog, self.programs(document), kind, stat)
        return dependent_fields.applies(entry, path[-1])

    def loss_warning(self, document: Editable, path: KeyPath, value: object) -> str | None:
        return combat_switch.switch_warning(_catalog(document), turns_on=value is not None)

    def _with_symbol(self, document: Editable, path: KeyPath, name: str, symbol: str) -> Editable:
        catalog = _catalog(document)
        for other, terrain in catalog.terrain.items():
            if other != name and terrain.symbol == symbol:
                raise UsageError(f"{other} already has the symbol {symbol!r}. Choose another.")
        self.tweak(catalog, {path[-3:]: symbol})  # so that a bad symbol is not blamed on the map
        return self.tweak(document, {path: symbol} | _repainted(document, name, symbol))

    def hint(self, document: Editable, path: KeyPath, hint: Hint) -> Hint:
        if hint.refers_to == "units" and isinstance(document, Scenario):
            is_own = path[-1] != "defeat"
            units = (unit for team, unit in document.placements() if (team == path[1]) == is_own)
            return replace(hint, label="units", choices=tuple(unit.id for unit in units))
        hint = super().hint(document, path, hint)
        if path[-1] == "move_cost" and _catalog(document).movement.cost is not None:
            return replace(hint, help="For the cost formula to read", unset="0")
        hint = dependent_fields.hint(value_at(document, path[:-1]), path[-1], hint)
        if not isinstance(document, Scenario):
            return hint
        match path:
            case ("targets",):
                return replace(hint, choices=tuple(document.possible_metrics))
            case ("teams", _, "units", _, str(key)):
                return _unit_hint(document.catalog, value_at(document, path[:-1]), key, hint)
        return hint

    def summary(self, document: Editable, path: KeyPath) -> str:
        return dependent_fields.summary(value_at(document, path))

    def label(self, document: Editable, path: KeyPath) -> str:
        match path:
            case ("teams", _, "units", int(), *rest) if unit := value_at(document, path[:4]):
                return dotted(("units", unit.id, *rest))
        return super().label(document, path)

    def new_entry(self, document: Editable, table: KeyPath, like: str | None) -> Data:
        entry: Data = super().new_entry(document, table, like)
        if table[-1] == "abilities" and like is None:
            return entry | {"effects": [blank(Effect)]}
        if table[-1] == "weapons" and like is None and _catalog(document).combat:
            return {}
        if table[-1] == "weapons" and like is None:
            return entry | dependent_fields.NEW_WEAPON[entry["kind"]]
        if table == ("teams",) and isinstance(document, Scenario):
            return unit_ids.with_fresh_ids(document, entry)
        if self._is_terrain(document, table):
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

    def _is_terrain(self, document: Editable, table: KeyPath) -> bool:
        return self.inside(document, table) == ("terrain",)

    def _tiles_of(self, document: Editable, table: KeyPath, key: str) -> list[str]:
        """If this is a terrain that the map has."""
        if not self._is_terrain(document, table) or not isinstance(document, Scenario):
            return []
        tiles = sum(document.board.terrain_id(tile) == key for tile in document.board)
        return [f"{counted(tiles, 'tile')} of the map"] if tiles else []

    def users(self, document: Editable, table: KeyPath, key: str) -> list[str]:
        return [*self._tiles_of(document, table, key), *super().users(document, table, key)]

    def deletion_warning(self, document: Editable, table: KeyPath, key: str) -> str | None:
        for tiles in self._tiles_of(document, table, key):
            warning = (
                f"{key} is still used by {tiles}, which will become {_replacement(document, key)}."
            )
            if others := super().users(document, table, key):
                warning += f" It is also named by {listed(others)}, which will be kept and flagged."
            return warning
        if table == ("teams",) and (units := value_at(document, (*table, key)).units):
            return (
                f"Team {key} still has {listed(unit.id for unit in units)}, which go with it, "
                "and leave any goal or target that names them."
            )
        return super().deletion_warning(document, table, key)

    def delete(self, document: Editable, table: KeyPath, key: str) -> Editable:
        if self._tiles_of(document, table, key):
            replacement = _catalog(document).terrain[_replacement(document, key)]
            document = self.tweak(document, _repainted(document, key, replacement.symbol))
        return super().delete(document, table, key)

    def differences(self, earlier: Editable, document: Editable) -> Iterator[Change]:
        was, combat = _catalog(earlier).combat, _catalog(document).combat
        if (was is None) != (combat is None):
            yield Change("changed", (*self.root(document), "combat"), was, combat)
            earlier = _with_combat(earlier, combat)
        found = [each for each in super().differences(earlier, document) if not _is_of_goals(each)]
        if isinstance(earlier, Scenario) and isinstance(document, Scenario):
            for name in (name for name in document.teams if name in earlier.teams):
                before, after = (each.teams[name].goals for each in (earlier, document))
                found += goal_changes(before, after, ("teams", name, "goals"))
        implied = {
            (*change.path[:-1], key)
            for change in found
            for key in _companions(earlier, document, change.path)
        }
        yield from (change for change in found if change.path not in implied)

    def basis(self, loaded: Editable, document: Editable) -> Editable:
        earlier, combat = super().basis(loaded, document), _catalog(document).combat
        return self.set(earlier, (*self.root(document), "combat"), combat)

    def reset(self, loaded: Editable, document: Editable, change: Change) -> Editable:
        earlier = self.comparable(loaded, document)[0]
        if keys := _companions(earlier, document, change.path):
            *entry, key = change.path
            data = value_at(earlier, tuple(entry)).to_data()
            return self.tweak(document, {(*entry, k): data.get(str(k)) for k in (key, *keys)})
        match self.inside(document, change.path):
            case ("combat",):
                switched = _with_combat(earlier, change.after)
                return self.taken_back(_with_combat(document, change.before), earlier, switched)
            case ("archetypes", str(name), str(stat)) if stat in _catalog(document).number_stats:
                # Units' own values moved with the default, so they move back with it.
                written = change.before
                if written is None:
                    default = _catalog(document).stats.unit[stat]
                    assert isinstance(default, int)
                else:
                    written = list(_catalog(earlier).written_bounds(name, stat))
                    default = Bounds.of(written).default
                document = self.tweak(document, shifting([earlier, document], change.path, default))
                return self.set(document, change.path, written)
        return super().reset(loaded, document, change)


def _is_of_goals(change: Change) -> bool:
    return change.path[:3:2] == ("teams", "goals")


def _with_combat(document: Editable, combat: object) -> Editable:
    if combat is None:
        return document.tweak(combat_switch.without_combat(_catalog(document)))
    return document.tweak(combat_switch.with_combat(_catalog(document), combat))


def _unit_hint(catalog: Catalog, unit: Placement, key: str, hint: Hint) -> Hint:
    if (kind := catalog.archetypes.get(unit.archetype)) is None:
        return hint
    if hint.is_own:
        usual = catalog.own_stats("unit", unit.archetype)[key]
        hint = replace(hint, initial=usual, unset="follow archetype")
    if key in catalog.number_stats and key in kind._by_key():
        lowest, default, highest = catalog.bounds(unit.archetype, key)
        return replace(hint, span=(lowest, highest), is_bounded=True, initial=default)
    if key == "starting_health":
        full = kind.bounds("health").default if unit.health is None else unit.health
        return replace(hint, span=(1, full), is_bounded=True, initial=full)
    if key == "abilities":
        return replace(hint, choices=kind.abilities, initial=kind.abilities)
    if key == "weapons" and catalog.combat:
        return replace(hint, choices=kind.weapons, initial=kind.weapons)
    return replace(hint, choices=kind.weapons, unset="") if key == "weapons" else hint


def _companions(before: Editable, after: Editable, path: KeyPath) -> tuple[str, ...]:
    entries = (value_at(each, path[:-1]) for each in (before, after))
    return dependent_fields.companions(*entries).get(str(path[-1]), ())


def _replacement(document: Editable, terrain: str) -> str:
    """The terrain that takes over a deleted one's tiles."""
    if len(_catalog(document).terrain) == 1:
        raise UsageError(
            f"{terrain} is the only terrain, and the map needs one. Add another first."
        )
    return plain_terrain(_catalog(document), but=terrain)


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
