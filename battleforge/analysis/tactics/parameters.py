"""The numbers of a scenario, or of a catalog on its own."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from battleforge.analysis.parameters.parameters import Parameters, Steps, parameters_of
from battleforge.analysis.tactics.counterparts import model_kind
from battleforge.core.frozen import FrozenDict
from battleforge.core.model.file_model import Data
from battleforge.tactics.model.catalog import STATS, Bounds, Catalog
from battleforge.tactics.model.scenario import Placement, Scenario
from battleforge.tactics.rules.units import deployment


@parameters_of.register(Catalog)
@parameters_of.register(Scenario)
class TacticsParameters(Parameters[Scenario | Catalog]):
    ENTRY_TABLES = ("archetypes", "abilities", "weapons", "terrain", "units")
    LABELS = FrozenDict(
        {**Parameters.LABELS, "victory.rounds": "rounds to hold", "first": "who begins"}
    )

    @property
    def _catalog(self) -> Catalog:
        return self.design.catalog if isinstance(self.design, Scenario) else self.design

    @cached_property
    def _units(self) -> dict[str, tuple[str, Placement]]:
        placed = self.design.placements() if isinstance(self.design, Scenario) else ()
        return {unit.id: (team, unit) for team, unit in placed}

    def _data(self) -> Data:
        data = self.design.to_data()
        data.get("catalog", data).pop("checks", None)
        return data

    def _tree(self) -> Data:
        """A stat is its default, and a unit has the values that it starts a match with."""
        data = self._data()
        tree: Data = data.pop("catalog", {}) | data
        for archetype in tree["archetypes"].values():
            archetype |= {stat: Bounds.of(archetype[stat]).default for stat in STATS}
        for team in tree.get("teams", {}).values():
            del team["units"]
        tree["units"] = {}
        for unit_id, (team, unit) in self._units.items():
            archetype = tree["archetypes"].get(unit.archetype, {})
            inherited = {key: archetype.get(key) for key in (*STATS, "abilities")}
            tree["units"][unit_id] = {"team": team} | inherited | unit.to_data()
        return tree

    @cached_property
    def fielded(self) -> dict[str, set[str]]:
        assert isinstance(self.design, Scenario)
        units, symbols = deployment(self.design), set(self.design.map)
        return {
            "archetypes": {unit.archetype for unit in units},
            "abilities": {name for unit in units for name in unit.abilities},
            "weapons": {name for unit in units for name in unit.weapons},
            "terrain": {
                name
                for name, terrain in self._catalog.terrain.items()
                if terrain.is_passable and terrain.symbol in symbols
            },
        }

    def _is_in_play(self, steps: Steps) -> bool:
        match steps:
            case ("units", unit, stat):
                return stat in STATS and self._is_named(unit, stat)
            case ("victory", "rounds"):
                return bool(self.tree["victory"]["condition"] == "hold_objective")
            case (table, name, *_):
                return name in self.fielded.get(table, ())
        return steps == ("max_rounds",)

    def _is_named(self, unit: str, key: str) -> bool:
        return unit not in self._units or getattr(self._units[unit][1], key, True) is not None

    def value(self, path: str) -> Any:
        match path.removeprefix("catalog.").split("."):
            case ["archetypes", name, stat, position] if stat in STATS and position.isdecimal():
                written = getattr(self._catalog.archetypes.get(name), stat, ())
                return dict(enumerate(written)).get(int(position))
            case ["abilities", name, "effects", "0", "value"]:
                short_form = super().value(f"abilities.{name}.value")
                return super().value(path) if short_form is None else short_form
        return super().value(path.removeprefix("catalog."))

    def label(self, path: str) -> str:
        return super().label(path.removeprefix("catalog."))

    def _entry_name(self, table: str, key: str, entry: Mapping[str, Any]) -> str:
        if table == "units" and entry and model_kind(key):  # both lists may have that kind
            return f"{entry['team']}'s {key}"
        if table == "units":
            return f"{key} ({entry['archetype']})" if entry else key
        return super()._entry_name(table, key, entry)

    def written(self, path: str, other: Parameters[Any]) -> Any:
        """Bounds that moved as one number would move them are shown as that number."""
        match path.split("."):
            case ["archetypes", name, stat] if stat in STATS and isinstance(
                other, TacticsParameters
            ):
                own, theirs = (d._catalog.archetypes[name].bounds(stat) for d in (self, other))
                if own.default == theirs.default and own != theirs:
                    return [own.lowest, own.highest]
        return self.value(path)

    def follows(self, path: str, other: Parameters[Any]) -> bool:
        match path.split("."):
            case ["units", unit, key] if isinstance(other, TacticsParameters):
                is_inherited = key in (*STATS, "abilities")
                return is_inherited and not any(d._is_named(unit, key) for d in (self, other))
        return False
