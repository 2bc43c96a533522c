"""What else in a scenario must change, when its teams get other names or other units."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from battleforge.core.model.file_model import Data
from battleforge.core.model.targets import SURVIVAL
from battleforge.tactics.grid.board import Tile
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.entries import STATS
from battleforge.tactics.model.goals import Goal
from battleforge.tactics.model.scenario import Scenario


def renamed_teams(scenario: Scenario, names: Sequence[str]) -> Data:
    """The keys of a scenario that name teams, with these names in the order of its own."""
    renamed = dict(zip(scenario.teams, names, strict=True))
    metrics = {f"win_share.{old}": f"win_share.{new}" for old, new in renamed.items()}
    return {
        "first": renamed.get(scenario.first or "", scenario.first),
        "targets": {metrics.get(key, key): ends for key, ends in scenario.targets.items()},
        "teams": {renamed[key]: team for key, team in scenario.teams.items()},
    }


def named_units(scenario: Scenario) -> list[str]:
    """Those that a goal names, and then those with a target for their survival."""
    targeted = (u.id for _, u in scenario.placements() if f"{SURVIVAL}.{u.id}" in scenario.targets)
    return [
        *dict.fromkeys([*(u for _, goal in scenario.goals() for u in goal.unit_ids), *targeted])
    ]


def goal_naming(goal: Goal, units: Iterable[str]) -> Data:
    """With these in place of any units that it names."""
    key = "defeat" if goal.defeat else "units"
    return goal.to_data() | ({key: [*dict.fromkeys(units)]} if goal.unit_ids else {})


def targets_following(
    targets: Mapping[str, Sequence[float]], ids: Mapping[str, str | None]
) -> Data:
    """`ids` has the new id of each unit that has one, and None for each that is gone."""
    metrics = {f"{SURVIVAL}.{old}": new and f"{SURVIVAL}.{new}" for old, new in ids.items()}
    return {key: [*ends] for old, ends in targets.items() if (key := metrics.get(old, old))}


def open_tiles(scenario: Scenario, team: str, catalog: Catalog, unit: Data) -> set[Tile]:
    """Those of a team's zone on which a unit with these keys may start."""
    board = scenario.board
    tiles = scenario.teams[team].zone_tiles(board)
    if catalog.movement.cost is None or unit["archetype"] not in catalog.archetypes:
        return tiles
    stats = {*STATS, *catalog.declared("unit")}
    keys = {key: value for key, value in unit.items() if key in stats and value is not None}
    symbols = {
        catalog.terrain[each].symbol for each in catalog.entry_costs(unit["archetype"], keys)
    }
    return {tile for tile in tiles if board.terrain(tile).symbol in symbols}


def zone_within(scenario: Scenario, team: str, tiles: Collection[Tile]) -> list[list[int]]:
    """A zone may have no tile that none of its team can enter."""
    side = scenario.teams[team]
    is_whole = len(tiles) == len(side.zone_tiles(scenario.board))
    return [[*area] for area in (side.zone if is_whole else sorted(tiles))]
