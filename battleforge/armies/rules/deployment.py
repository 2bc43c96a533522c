"""From lists to a scenario that can be played."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import count, product
from typing import NamedTuple, Self

from battleforge.armies.model.catalog import ArmyCatalog
from battleforge.armies.model.lists import ArmyList
from battleforge.armies.model.pieces import loadouts
from battleforge.armies.model.selections import Selection
from battleforge.armies.rules.labels import labels, titles
from battleforge.armies.rules.list_warnings import team_size
from battleforge.core.errors import FileFormatError, InvalidDesignError, UsageError, violation
from battleforge.core.model.checks import Violations
from battleforge.core.model.file_model import Data
from battleforge.core.protocols import require_valid
from battleforge.core.supplied import supplies
from battleforge.core.text.words import counted, joined, listed, shown, suggestion
from battleforge.tactics.grid.board import Tile, reading_order
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.catalog_tables import USUAL_TABLES
from battleforge.tactics.model.changes.team_changes import (
    goal_naming,
    named_units,
    open_tiles,
    renamed_teams,
    targets_following,
    zone_within,
)
from battleforge.tactics.model.scenario import Scenario


class Force(NamedTuple):
    """A valid list, with its catalog."""

    army: ArmyList
    catalog: ArmyCatalog

    @classmethod
    def of(cls, army: ArmyList, catalog: ArmyCatalog | None = None) -> Self:
        army, catalog = army._with_catalog(catalog)
        if violations := army.validate(catalog):
            advice = f"To move it to this version, use set_catalog_version({catalog.version!r})."
            is_stale = bool(violations.only("catalog_version"))
            raise InvalidDesignError(army.name, violations, advice * is_stale)
        return cls(army, catalog)

    @property
    def selections(self) -> list[Selection]:
        return [unit for each in self.army.detachments for unit in each.units]

    @property
    def models(self) -> int:
        return self.army._models


@supplies(ArmyList.deploy)
def deploy(
    army: ArmyList, scenario: Scenario, team: str, catalog: ArmyCatalog | None = None
) -> Scenario:
    force = Force.of(army, catalog)
    require_map(scenario)
    if team not in scenario.team_ids:
        raise UsageError(
            f"{scenario.id} has no team {shown(team)}. {suggestion(team, scenario.teams)}"
        )
    teams, ids = _teams(scenario, {team: force})
    targets = targets_following(scenario.targets, ids)
    return _rebuilt(scenario, [force], teams=teams, targets=targets)._with_source(scenario._source)


@supplies(ArmyList.against)
def against(
    army: ArmyList, other: ArmyList, scenario: Scenario, catalog: ArmyCatalog | None = None
) -> Scenario:
    if not isinstance(other, ArmyList):
        raise UsageError(f"against takes another list and then a map, not {shown(other)}.")
    return battle([Force.of(each, catalog) for each in (army, other)], scenario)


def battle(forces: Sequence[Force], scenario: Scenario) -> Scenario:
    """A scenario of its own, whose teams are named after the lists."""
    require_map(scenario)
    one, other = forces
    if one.catalog.tactics_catalog != other.catalog.tactics_catalog:
        raise UsageError(
            f"{one.army.name} and {other.army.name} cannot meet, since their army catalogs use "
            "different tactics catalogs. Give both lists one catalog."
        )
    armies = [one.army, other.army]
    ids = [joined(label, "-") for label in labels(armies)]
    names = [army.name for army in armies] if one.army == other.army else titles(armies, ids)
    teams, unit_ids = _teams(scenario, dict(zip(scenario.teams, forces, strict=True)))
    changes = renamed_teams(scenario, ids)
    changes |= {
        "targets": targets_following(changes["targets"], unit_ids),
        "id": "-vs-".join(ids),
        "name": " against ".join(names),
        "teams": dict(zip(ids, teams.values(), strict=True)),
    }
    return _rebuilt(scenario, forces, **changes)


def require_map(scenario: object) -> None:
    if not isinstance(scenario, Scenario):
        raise UsageError(f'A map is a scenario, such as bf.load("ruins"), not {shown(scenario)}.')
    if len(scenario.teams) != 2:
        require_valid(scenario)


def zone_size(scenario: Scenario, team: str) -> int:
    return len(_deployment_tiles(scenario, team))


@lru_cache(maxsize=64)
def _deployment_tiles(scenario: Scenario, team: str) -> list[Tile]:
    """The zone from the tiles nearest the enemy's, and along each rank from the middle outwards."""
    zones = {key: each.zone_tiles(scenario.board) for key, each in scenario.teams.items()}
    own, (enemy,) = zones.pop(team), zones.values()

    def distance_to_enemy(tile: Tile) -> tuple[object, ...]:
        distances = [scenario.board.distance(tile, other) for other in enemy]
        return min(distances, default=0), sum(distances), reading_order(tile)

    return sorted(own, key=distance_to_enemy)


def _teams(scenario: Scenario, forces: Mapping[str, Force]) -> tuple[Data, dict[str, str]]:
    """Also the piece that takes the part of each unit that a goal or a target names."""
    taken = {unit.id for team, unit in scenario.placements() if team not in forces}
    teams: Data = {name: team._by_key() for name, team in scenario.teams.items()}
    ids: dict[str, str] = {}
    for team, force in forces.items():
        if violations := list(_size_violations(force, scenario, team)):
            raise InvalidDesignError(f"{force.army.name} on {scenario.title}", violations)
        pieces = [*_pieces(force, taken)]
        teams[team] |= _placed(force, pieces, scenario, team) | {"notes": None}
        ids |= _stand_ins(scenario, team, pieces)
    for team in teams.values():
        goals = team["goals"]
        team["goals"] = [goal_naming(g, (ids.get(u, u) for u in g.unit_ids)) for g in goals]
    return teams, ids


def _placed(force: Force, pieces: Sequence[Data], scenario: Scenario, team: str) -> Data:
    """The team's units and zone. A piece with fewer tiles to stand on picks first."""
    catalog = _catalog_for(force.catalog.tactics_catalog, scenario.catalog)
    tiles = [open_tiles(scenario, team, catalog, piece) for piece in pieces]
    free, places = [*_deployment_tiles(scenario, team)], {}
    for at in sorted(range(len(pieces)), key=lambda at: len(tiles[at])):
        # With no tile that suits it, validation will say what it cannot enter.
        places[at] = next((tile for tile in free if tile in tiles[at]), free[0])
        free.remove(places[at])
    return {
        "zone": zone_within(scenario, team, {*places.values()}.union(*tiles)),
        "units": [piece | {"at": places[at]} for at, piece in enumerate(pieces)],
    }


def _stand_ins(scenario: Scenario, team: str, pieces: Sequence[Data]) -> dict[str, str]:
    """For each named unit, a piece of its archetype, or else the first that has no part yet."""
    kinds = {unit.id: unit.archetype for unit in scenario.teams[team].units}
    named, found = [each for each in named_units(scenario) if each in kinds], dict[str, str]()
    for must_match, unit in product((True, False), named):
        fitting = (p["id"] for p in pieces if not must_match or p["archetype"] == kinds[unit])
        if free := [each for each in fitting if each not in found.values()]:
            found.setdefault(unit, free[0])
    return {unit: str(piece["id"]) for unit in named for piece in pieces[:1]} | found


def _catalog_for(tactics: Catalog, of_map: Catalog) -> Catalog:
    """A list's catalog, with any grid, movement or turns that the map was made for."""
    return tactics if of_map.has_usual_battlefield else _merged(tactics, of_map)


@lru_cache(maxsize=16)
def _merged(tactics: Catalog, of_map: Catalog) -> Catalog:
    own, usual = of_map.to_data(), tactics.to_data()
    changes = {key: own[key] for key in USUAL_TABLES if own.get(key) not in (None, usual.get(key))}
    if changes and (tables := own.get("tables", {}) | usual.get("tables", {})):
        changes["tables"] = tables  # their formulas may read the map's own
    if of_map.rules.grid not in ("square", tactics.rules.grid):
        changes["rules.grid"] = of_map.rules.grid
    return tactics.tweak(changes) if changes else tactics


def _size_violations(force: Force, scenario: Scenario, team: str) -> Violations:
    yield from team_size(force.army, force.catalog, team=team)
    if (models := force.models) > (tiles := zone_size(scenario, team)):
        message = (
            f"{force.army.name} has {counted(models, 'model')}, but the zone of team {team} has "
            f"only {counted(tiles, 'tile')}. Take fewer models, or widen the zone."
        )
        yield violation("zone_too_small", message, team=team, count=models, max=tiles)


def _pieces(force: Force, taken: set[str]) -> Iterator[Data]:
    """Their ids join those that are `taken`."""
    for selection in force.selections:
        for models, _, piece in loadouts(selection, force.catalog):
            for _ in range(models):
                key = next(k for n in count(1) if (k := f"{selection.unit}-{n}") not in taken)
                taken.add(key)
                yield {"id": key, **piece}


def _rebuilt(scenario: Scenario, forces: Sequence[Force], **changes: object) -> Scenario:
    tactics = _catalog_for(forces[0].catalog.tactics_catalog, scenario.catalog)
    kept = {name: getattr(scenario, name) for name in Scenario.model_fields}
    data = kept | {"catalog": tactics} | changes
    try:
        rebuilt = Scenario.from_data(data, scenario.id)
    except FileFormatError as error:  # the map has terrain that this catalog lacks
        broken = [violation("unknown_terrain", str(error).removeprefix(f"{scenario.id}: map: "))]
    else:
        if not (broken := rebuilt.validate()):
            return rebuilt
    names = listed(dict.fromkeys(force.army.name for force in forces))
    raise InvalidDesignError(f"{names} on {scenario.title}", broken, _cause(scenario, forces))


def _cause(scenario: Scenario, forces: Sequence[Force]) -> str:
    """Why valid lists did not make a valid scenario, where that is not the map's fault."""
    for _, catalog in forces:
        for problem in catalog.validate():
            return f"First mend the army catalog {catalog.id}: {problem.message}"
    tactics = forces[0].catalog.tactics_catalog
    if tactics == scenario.catalog or scenario.validate():
        return ""
    return (
        f"A list brings its own tactics catalog, {tactics.id}, in place of the map's "
        f"{scenario.catalog.id}. Add what is missing to {tactics.id}, or use another map."
    ) + " Or replace both teams, with army.against(other, scenario)." * (len(forces) == 1)
