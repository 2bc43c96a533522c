"""From lists to a scenario that can be played."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import count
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
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.model.team_changes import renamed_teams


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
    teams = _teams(scenario, {team: force})
    return _rebuilt(scenario, [force], teams=teams)._with_source(scenario._source)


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
    teams = _teams(scenario, dict(zip(scenario.teams, forces, strict=True)))
    changes = renamed_teams(scenario, ids) | {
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


def _teams(scenario: Scenario, forces: Mapping[str, Force]) -> Data:
    taken = {unit.id for team, unit in scenario.placements() if team not in forces}
    teams: Data = dict(scenario.teams)
    for team, force in forces.items():
        if violations := list(_size_violations(force, scenario, team)):
            raise InvalidDesignError(f"{force.army.name} on {scenario.title}", violations)
        placed = zip(_pieces(force, taken), _deployment_tiles(scenario, team), strict=False)
        units = [piece | {"at": tile} for piece, tile in placed]
        teams[team] = {"zone": scenario.teams[team].zone, "units": units}
    return teams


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
    tactics = forces[0].catalog.tactics_catalog
    kept = {name: getattr(scenario, name) for name in Scenario.model_fields}
    data = kept | {"catalog": tactics, "targets": dict(scenario.targets)} | changes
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
