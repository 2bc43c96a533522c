"""The numbers of a scenario, or of a catalog on its own."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, cast

from battleforge.analysis.parameters.differences import ARROW, value_text
from battleforge.analysis.parameters.formula_changes import formula_change, script_text
from battleforge.analysis.parameters.parameters import (
    Parameter,
    Parameters,
    Steps,
    among,
    parameters_of,
)
from battleforge.analysis.tactics.counterparts import model_kind
from battleforge.analysis.tactics.in_play import InPlay
from battleforge.core.frozen import FrozenDict
from battleforge.core.model.fields import KeyPath, without_notes
from battleforge.core.model.file_model import Data
from battleforge.core.model.tweaks import plain
from battleforge.core.text.words import capitalised, spelt_as
from battleforge.formulas.tables import cells
from battleforge.formulas.vocabulary import DEFAULT, TRUTHS
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.catalog_tables import USUAL_TABLES
from battleforge.tactics.model.entries import STATS, Bounds
from battleforge.tactics.model.own_rules import TABLE_OF, StatKind
from battleforge.tactics.model.scenario import Placement, Scenario
from battleforge.tactics.rules.goal_text import way_text
from battleforge.tactics.text.names import called

KIND_OF: dict[str, StatKind] = {table: kind for kind, table in TABLE_OF.items()} | {"units": "unit"}
_GOAL_LABELS = {
    "defeat": "Units to defeat",
    "reach": "Tiles to reach",
    "units": "Units to reach the goal",
    "score": "Points to win",
    "tiles": "Tiles that score",
    "survive": "Rounds to survive",
}


@parameters_of.register(Catalog)
@parameters_of.register(Scenario)
class TacticsParameters(Parameters[Scenario | Catalog]):
    ENTRY_TABLES = ("archetypes", "abilities", "weapons", "terrain", "triggers", "units")
    LABELS = FrozenDict(
        {
            **Parameters.LABELS,
            "victory.rounds": "rounds to hold",
            "first": "who begins",
            "rules.grid": "grid",
            "movement.zone_of_control": "zone of control",
            "turn.initiative": "initiative",
        }
    )

    @property
    def _catalog(self) -> Catalog:
        return self.design.catalog if isinstance(self.design, Scenario) else self.design

    @cached_property
    def _units(self) -> dict[str, tuple[str, Placement]]:
        placed = self.design.placements() if isinstance(self.design, Scenario) else ()
        return {unit.id: (team, unit) for team, unit in placed}

    @cached_property
    def _inherited(self) -> tuple[str, ...]:
        """The keys that a unit takes from its archetype, if it leaves them out."""
        weapons = ("weapons",) if self._catalog.combat else ()
        return *STATS, *self._catalog.declared("unit"), "abilities", *weapons

    def _data(self) -> Data:
        catalog = self._catalog_data()
        if isinstance(self.design, Catalog):
            return catalog
        return self.design.to_data() | {"catalog": catalog}

    def _catalog_data(self) -> Data:
        """Without its checks, or a `[stats]` that holds only notes."""
        data = self._catalog.to_data()
        data.pop("checks", None)
        for table in ("stats", *USUAL_TABLES):
            if not without_notes(data.get(table)):
                data.pop(table, None)
        return data

    def _tree(self) -> Data:
        """A stat is its default, and a unit has the values that it starts a match with."""
        catalog = self._catalog
        data = self._data()
        tree: Data = data.pop("catalog", {}) | data
        for kind, table in TABLE_OF.items():
            for name, entry in tree[table].items():
                entry |= plain(catalog.own_stats(kind, name))
        for archetype in tree["archetypes"].values():
            archetype |= {stat: Bounds.of(archetype[stat]).default for stat in STATS}
        if catalog.combat:
            tree["combat"] = {key: _unquoted(each) for key, each in tree["combat"].items()}
        for team in tree.get("teams", {}).values():
            del team["units"]
        tree["units"] = {}
        for unit_id, (team, unit) in self._units.items():
            archetype = tree["archetypes"].get(unit.archetype, {})
            inherited: Data = {"weapons": []} | {key: archetype.get(key) for key in self._inherited}
            tree["units"][unit_id] = {"team": team} | inherited | unit.to_data()
        return tree

    def _order(self) -> tuple[str, ...]:
        return *super()._order(), *self._catalog.triggers

    @cached_property
    def _in_play(self) -> InPlay:
        assert isinstance(self.design, Scenario)
        return InPlay(self.design)

    @property
    def fielded(self) -> dict[str, set[str]]:
        return self._in_play.entries

    def _is_in_play(self, steps: Steps) -> bool:
        match steps:
            case ("victory", "rounds"):
                return bool(self.tree["victory"]["condition"] == "hold_objective")
            case ("teams", _, "goals", _, "score" | "survive") | ("movement", "cost"):
                return True
            case ("terrain", name, key) if self._in_play.decides_cost(name, key):
                return self._is_named("terrain", name, key)
            case ("combat", key):
                return key == "strikes" or (key == "burst" and self._in_play.has_bursts)
            case ("tables", *cell):  # no path leads to a key with a dot
                return steps[1:] in self._in_play.cells and "." not in "".join(cell)
            case ("stats", kind, stat):
                return self._in_play.uses_default(cast(StatKind, kind), stat)
            case ("units", unit, stat):
                return self._is_named("units", unit, stat) and self._in_play.is_read("unit", stat)
            case (table, name, *_) if name not in self.fielded.get(table, ()):
                return False
            case ("abilities", name, "value"):
                return self._in_play.has_effect(self._catalog.abilities[name].all_effects[0])
            case ("abilities", name, "effects", at, _):
                return self._in_play.has_effect(self._catalog.abilities[name].all_effects[int(at)])
            case (table, name, key) if table in KIND_OF:
                is_read = self._in_play.is_read(KIND_OF[table], key)
                return is_read and self._is_named(table, name, key)
        return len(steps) > 2 or steps == ("max_rounds",)

    def _is_named(self, table: str, name: str, key: str) -> bool:
        """Whether an entry has a value of its own. One that is not there counts as having it."""
        if table == "units":
            entry = self._units[name][1] if name in self._units else None
        else:
            entry = getattr(self._catalog, table).get(name)
        return entry is None or entry._by_key().get(key) is not None

    def _parameter(self, steps: Steps, value: Any) -> Parameter:
        path = ".".join(steps)
        match steps:
            case ("combat", _) | ("movement", _):
                return Parameter(path, value, least=1)
            case ("tables", name, *_):
                return among(path, value, (n for _, n in cells(self._catalog.own_tables[name])))
            case ("stats", kind, stat):
                return among(path, value, self._all_values(cast(StatKind, kind), stat))
            case (table, _, stat) if table in KIND_OF:
                if stat in self._catalog.declared(KIND_OF[table]):
                    return among(path, value, self._all_values(KIND_OF[table], stat))
        return super()._parameter(steps, value)

    def _all_values(self, kind: StatKind, stat: str) -> Iterator[int]:
        """Of an own number, with the ends of any bounds."""
        yield self.tree["stats"][kind][stat]
        for table in (table for table in KIND_OF if KIND_OF[table] == kind):
            yield from (entry[stat] for entry in self.tree[table].values())
        for name in self._catalog.archetypes if kind == "unit" else ():
            yield from self._catalog.bounds(name, stat)

    def value(self, path: str) -> Any:
        catalog = self._catalog
        match path.removeprefix("catalog.").split("."):
            case ["archetypes", name, stat, position] if stat in catalog.number_stats:
                written = catalog.written_bounds(name, stat) if name in catalog.archetypes else ()
                return {str(at): each for at, each in enumerate(written)}.get(position)
            case ["abilities", name, "effects", "0", "value"]:
                short_form = super().value(f"abilities.{name}.value")
                return super().value(path) if short_form is None else short_form
            case ["tables", name, *keys]:
                return _cell(super().value(f"tables.{name}"), keys)
            # These are left out of a design's data while they are as usual.
            case ["rules", "grid"]:
                return catalog.rules.grid
            case [table, key] if table in USUAL_TABLES:
                return _unquoted(getattr(catalog, table).to_data().get(key))
            case ["teams", _, "goals"]:
                return super().value(path) or []
        return super().value(path.removeprefix("catalog."))

    def label(self, path: str) -> str:
        match path.removeprefix("catalog.").split("."):
            case ["tables", name] if isinstance(self.value(path), dict | list):
                return f"Table {name.replace('_', ' ')}"
            case ["tables", name, *keys]:
                words = [self._key_label([name, *keys[:at]], key) for at, key in enumerate(keys)]
                text = f"{name} ({', '.join(words)})" if words else name
                return capitalised(text.replace("_", " "))
            case ["triggers", name, "on"]:
                return f"{self.label(f'triggers.{name}')} runs on"
            case ["stats", kind, stat]:
                return f"Default {kind} {stat.replace('_', ' ')}"
            case ["teams", team, "goals", _, key] if key in _GOAL_LABELS:
                return f"{_GOAL_LABELS[key]} for {team}"
            case ["teams", team, "goals" | "behaviour" | "prefer" as key]:
                return f"{capitalised(key.replace('prefer', 'preference'))} of {team}"
        return super().label(path.removeprefix("catalog."))

    def _key_label(self, row: list[str], key: str) -> str:
        if isinstance(self.value(".".join(["tables", *row])), list):
            return f"item {key}"
        return "any other" if key == DEFAULT else key

    def _entry_name(self, table: str, key: str, entry: Mapping[str, Any]) -> str:
        if table == "units" and entry and model_kind(key):  # both lists may have that kind
            return f"{entry['team']}'s {key}"
        if table == "units":
            return f"{key} ({entry['archetype']})" if entry else key
        if table == "triggers":
            return f"{key.replace('_', ' ')} trigger"
        label = entry.get("label")  # `name` would be an own stat
        return str(label if label and table in ("abilities", "weapons") else key.replace("_", " "))

    def written(self, path: str, other: Parameters[Any]) -> Any:
        """Bounds that moved as one number would move them are shown as that number."""
        match path.split("."):
            case ["archetypes", name, stat] if isinstance(other, TacticsParameters):
                if all(stat in each._catalog.number_stats for each in (self, other)):
                    own, theirs = (each._catalog.bounds(name, stat) for each in (self, other))
                    if own.default == theirs.default and own != theirs:
                        return [own.lowest, own.highest]
            case ["teams", team, "goals"] if isinstance(self.design, Scenario):
                scenario, names = self.design, called(self.design)
                goals = (goal for name, goal in scenario.goals() if name == team)
                return [way_text(scenario, goal, lambda u: names.get(u, u)) for goal in goals]
        return self.value(path)

    def is_told_in_parts(self, keys: KeyPath, was: Any, now: Any) -> bool:
        match keys:
            case ("stats" | "tables" | "triggers" | "movement" | "turn",) | ("stats", _):
                return True
            case ("tables", *_):
                return None not in (was, now)
        return super().is_told_in_parts(keys, was, now)

    def change_text(self, keys: KeyPath, was: Any, now: Any) -> str | None:
        match keys:
            case ("triggers", _) if was is None:
                return f"added, on {now['on']}: {script_text(now['script'])}"
            case ("combat", _) | ("triggers", _, "script") | (_, _, "effects", _, "script"):
                is_text = isinstance(was, str) or isinstance(now, str)
                return formula_change(was, now) if is_text and None not in (was, now) else None
            case (
                ("movement", "cost" | "zone_of_control")
                | ("turn", "initiative")
                | ("teams", _, "prefer")
            ):
                if isinstance(was, str) and isinstance(now, str):
                    return formula_change(was, now)
                ends = (script_text(v) if isinstance(v, str) else value_text(v) for v in (was, now))
                return f" {ARROW} ".join(ends)
        return None

    def follows(self, path: str, other: Parameters[Any]) -> bool:
        match path.split("."):
            case [table, name, key] if table in KIND_OF and isinstance(other, TacticsParameters):
                both = (self, other)
                can_follow = any(key in each._keys_that_follow(table) for each in both)
                return can_follow and not any(each._is_named(table, name, key) for each in both)
        return False

    def is_only_shown(self, path: str) -> bool:
        return path.endswith((".label", ".token", ".drawn_as"))

    def _keys_that_follow(self, table: str) -> Iterable[str]:
        return self._inherited if table == "units" else self._catalog.declared(KIND_OF[table])


def _unquoted(formula: object) -> object:
    """A formula that is one number or truth is the same with or without quotes."""
    text = formula.strip() if isinstance(formula, str) else ""
    if text in TRUTHS:
        return bool(TRUTHS[text])
    return int(text) if re.fullmatch("[0-9]{1,9}", text) else formula


def _cell(table: Any, keys: list[str]) -> Any:
    """A row or a cell, even one that a `default` stands for."""
    for key in keys:
        if isinstance(table, list):
            table = {str(at): each for at, each in enumerate(table)}
        if not isinstance(table, dict):
            return None
        table = table.get(spelt_as(key, table), table.get(DEFAULT))
    return table
