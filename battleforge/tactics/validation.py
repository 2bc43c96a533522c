"""The rules that a catalog and a scenario must keep to be playable."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations

from battleforge.core.checks import Violations, within
from battleforge.core.errors import violation
from battleforge.core.targets import target_violations
from battleforge.core.words import counted, listed, suggestion
from battleforge.tactics.board import Tile, reading_order, tile_text
from battleforge.tactics.catalog import STAT_FLOORS, STATS, Catalog
from battleforge.tactics.limits import (
    MAX_ABILITIES,
    MAX_BOARD_SIDE,
    MAX_NUMBER,
    MAX_ROUNDS,
    MAX_TEAM_SIZE,
)
from battleforge.tactics.scenario import Placement, Scenario


def catalog_violations(catalog: Catalog) -> Violations:
    yield from _bounds("rules.board_size", catalog.rules.board_size, 0, MAX_BOARD_SIDE)
    yield from _bounds("rules.team_size", catalog.rules.team_size, 1, MAX_TEAM_SIZE)
    yield from _terrain(catalog)
    for name, ability in catalog.abilities.items():
        for key in ("range", "radius", "value"):
            yield from _number(f"abilities.{name}.{key}", getattr(ability, key), 0)
    for name, archetype in catalog.archetypes.items():
        for stat, floor in STAT_FLOORS.items():
            yield from _bounds(f"archetypes.{name}.{stat}", getattr(archetype, stat), floor)
        yield from _allowed_abilities(catalog, name)


def scenario_violations(scenario: Scenario) -> Violations:
    yield from catalog_violations(scenario.catalog)
    yield from _number("max_rounds", scenario.max_rounds, 1, MAX_ROUNDS)
    if scenario.first is not None and scenario.first not in scenario.teams:
        message = f"first is {scenario.first!r}, but there is no such team. "
        advice = suggestion(scenario.first, scenario.teams)
        yield violation("unknown_reference", message + advice, path="first")
    yield from target_violations(scenario.targets, scenario.metrics)
    yield from _board_size(scenario)
    yield from _teams(scenario)
    yield from _units(scenario)
    zones = {name: team.zone_tiles(scenario.board) for name, team in scenario.teams.items()}
    yield from _zones(scenario, zones)
    if scenario.victory.condition == "hold_objective":
        yield from _hold_objective(scenario, zones)
    else:
        yield from _eliminate_all(scenario, zones)


def _number(path: str, value: int | None, least: int, most: int = MAX_NUMBER) -> Violations:
    return within(path, value, least, most)


def _bounds(path: str, written: Sequence[int], least: int, most: int = MAX_NUMBER) -> Violations:
    shown = list(written)
    if shown != sorted(shown):
        message = f"{path} is {shown}. Put the numbers in rising order: {sorted(shown)}."
        yield violation("inverted_bounds", message, path=path, value=written)
    if min(shown) < least or max(shown) > most:
        message = f"{path} is {shown}, but each number must be from {least} to {most:,}."
        yield violation("out_of_range", message, path=path, value=written, least=least, most=most)


def _repeated(items: Iterable[str]) -> list[str]:
    return [item for item, count in Counter(items).items() if count > 1]


def _no_repeats(path: str, abilities: Iterable[str]) -> Violations:
    for ability in _repeated(abilities):
        message = f"{path} names {ability!r} more than once. Keep one."
        yield violation("duplicate_entry", message, path=path, ability=ability)


def _terrain(catalog: Catalog) -> Violations:
    owners: dict[str, str] = {}
    for name, terrain in catalog.terrain.items():
        yield from _number(f"terrain.{name}.move_cost", terrain.move_cost, 1)
        yield from _number(f"terrain.{name}.defense", terrain.defense, 0)
        if (owner := owners.setdefault(terrain.symbol, name)) != name:
            message = (
                f"The terrains {owner} and {name} share the symbol {terrain.symbol!r}. "
                "Give each its own."
            )
            yield violation("duplicate_entry", message, path=f"terrain.{name}.symbol")


def _allowed_abilities(catalog: Catalog, archetype: str) -> Violations:
    path, allowed = f"archetypes.{archetype}.abilities", catalog.archetypes[archetype].abilities
    yield from _no_repeats(path, allowed)
    if len(allowed) > MAX_ABILITIES:
        message = f"{path} lists {len(allowed)} abilities, but the most is {MAX_ABILITIES}."
        yield violation("out_of_range", message, path=path, value=len(allowed))
    for ability in dict.fromkeys(allowed):
        if ability not in catalog.abilities:
            message = f"{path} names {ability!r}, which is not an ability of the catalog. "
            advice = suggestion(ability, catalog.abilities)
            yield violation("unknown_reference", message + advice, path=path, ability=ability)


def _board_size(scenario: Scenario) -> Violations:
    rules, width, height = scenario.catalog.rules, scenario.board.width, scenario.board.height
    least, most = rules.board_size
    if not (least <= width <= most and least <= height <= most):
        message = (
            f"The map is {width}x{height}, but each side must be from {least} to {most}. "
            "Resize it, or change rules.board_size."
        )
        yield violation("board_size", message, width=width, height=height)
    elif rules.square_board and width != height:
        message = (
            f"The map is {width}x{height}, but it must be square. "
            "Resize it, or set rules.square_board to false."
        )
        yield violation("board_size", message, width=width, height=height)


def _teams(scenario: Scenario) -> Violations:
    if (count := len(scenario.teams)) != 2:
        message = f"The scenario has {counted(count, 'team')}, but it needs exactly two."
        yield violation("team_count", message, teams=scenario.team_ids)
    least, most = scenario.catalog.rules.team_size
    for name, team in scenario.teams.items():
        if not least <= (size := len(team.units)) <= most:
            message = (
                f"Team {name} has {counted(size, 'unit')}, but it needs from {least} to {most}. "
                "Change its units, or rules.team_size."
            )
            yield violation("team_size", message, team=name, size=size)


def _units(scenario: Scenario) -> Violations:
    for unit_id in _repeated(unit.id for _, unit in scenario.placements()):
        message = f"More than one unit has the id {unit_id!r}. Give each its own."
        yield violation("duplicate_unit", message, unit=unit_id)
    standing: dict[Tile, list[str]] = defaultdict(list)
    for team, unit in scenario.placements():
        yield from _unit(scenario.catalog, unit)
        standing[unit.at].append(unit.id)
        if not scenario.teams[team].in_zone(unit.at):
            where, advice = f"outside the zone of team {team}", "widen the zone"
            if unit.at not in scenario.board:
                where, advice = "off the map", "make the map larger"
            message = (
                f"Unit {unit.id} starts at {tile_text(unit.at)}, {where}. Move it, or {advice}."
            )
            yield violation("outside_zone", message, unit=unit.id, team=team, tiles=(unit.at,))
    for tile, units in standing.items():
        if len(units) > 1:
            message = f"Units {listed(units)} start on one tile, {tile_text(tile)}. Move one."
            yield violation("shared_tile", message, units=tuple(units), tiles=(tile,))


def _unit(catalog: Catalog, unit: Placement) -> Violations:
    archetype = catalog.archetypes.get(unit.archetype)
    if archetype is None:
        message = f"Unit {unit.id} is a {unit.archetype!r}, which is not in the catalog. "
        advice = suggestion(unit.archetype, catalog.archetypes)
        yield violation(
            "unknown_archetype", message + advice, unit=unit.id, archetype=unit.archetype
        )
        return
    for stat in STATS:
        value, (lowest, _, highest) = getattr(unit, stat), archetype.bounds(stat)
        yield from _number(f"units.{unit.id}.{stat}", value, STAT_FLOORS[stat])
        if value is not None and not lowest <= value <= highest:
            message = (
                f"Unit {unit.id} has {stat} {value}, but the {unit.archetype} archetype allows "
                f"{lowest} to {highest}. Change it, or archetypes.{unit.archetype}.{stat}."
            )
            yield violation("stat_bounds", message, unit=unit.id, stat=stat, value=value)
    yield from _no_repeats(f"units.{unit.id}.abilities", unit.abilities or ())
    for ability in dict.fromkeys(unit.abilities or ()):
        if ability not in archetype.abilities:
            message = (
                f"Unit {unit.id} has the ability {ability!r}, but the {unit.archetype} archetype "
                f"allows {listed(map(repr, archetype.abilities)) or 'none'}."
            )
            yield violation("ability_not_allowed", message, unit=unit.id, ability=ability)


def _in_order(tiles: Iterable[Tile]) -> tuple[tuple[Tile, ...], str]:
    ordered = tuple(sorted(tiles, key=reading_order))
    return ordered, listed(f"({tile_text(tile)})" for tile in ordered)


def _zones(scenario: Scenario, zones: dict[str, set[Tile]]) -> Violations:
    board = scenario.board
    for name, team in scenario.teams.items():
        if not team.zone:
            message = f"The zone of team {name} has no tile. Add one, or a rectangle."
            yield violation("zone_empty", message, team=name)
        corners = {corner for a in team.zone for corner in ((a[0], a[1]), (a[-2], a[-1]))}
        tiles, where = _in_order(corner for corner in corners if corner not in board)
        if tiles:
            message = (
                f"The zone of team {name} leaves the board at {where}. "
                f"The last tile is {board.width - 1},{board.height - 1}."
            )
            yield violation("zone_off_board", message, team=name, tiles=tiles)
        tiles, where = _in_order(t for t in zones[name] if not board.terrain(t).is_passable)
        if tiles:
            message = (
                f"The zone of team {name} covers impassable terrain at {where}. "
                "Change the map or the zone."
            )
            yield violation("zone_impassable", message, team=name, tiles=tiles)
    for one, other in combinations(zones, 2):
        tiles, where = _in_order(zones[one] & zones[other])
        if tiles:
            message = f"The zones of {one} and {other} share {where}. Move them apart."
            yield violation("zone_overlap", message, teams=(one, other), tiles=tiles)


def _hold_objective(scenario: Scenario, zones: dict[str, set[Tile]]) -> Violations:
    board, objective, rounds = scenario.board, scenario.victory.objective, scenario.victory.rounds
    if rounds is None or rounds < 1:
        found = "not set" if rounds is None else rounds
        message = f"victory.rounds is {found}, but hold_objective needs at least 1."
        yield violation("hold_rounds", message, path="victory.rounds", value=rounds)
    else:
        yield from _number("victory.rounds", rounds, 1, MAX_ROUNDS)
    if objective is None:
        message = "hold_objective needs an objective. Add `objective = [x, y]` to [victory]."
        yield violation("objective_count", message, path="victory.objective")
        return
    subject = f"The objective at {tile_text(objective)}"
    if objective not in board:
        message = f"{subject} is off the {board.width}x{board.height} board. Move it."
        yield violation("objective_off_board", message, tiles=(objective,))
    elif not board.terrain(objective).is_passable:
        message = f"{subject} is on {board.terrain_id(objective)}, which is impassable. Move it."
        yield violation("objective_impassable", message, tiles=(objective,))
    else:
        connected = board.routes([objective])
        for name, zone in zones.items():
            if zone and zone.isdisjoint(connected):
                message = f"{subject} cannot be reached from the zone of team {name}. Open a path."
                yield violation("objective_unreachable", message, team=name, tiles=(objective,))


def _eliminate_all(scenario: Scenario, zones: dict[str, set[Tile]]) -> Violations:
    board, victory = scenario.board, scenario.victory
    if victory.objective is not None:
        message = "eliminate_all has no objective. Remove victory.objective, or use hold_objective."
        yield violation("objective_count", message, tiles=(victory.objective,))
    if victory.rounds is not None and victory.rounds < 1:
        message = f"victory.rounds is {victory.rounds}. Remove it: eliminate_all does not use it."
        yield violation("hold_rounds", message, path="victory.rounds", value=victory.rounds)
    if len(zones) == 2 and all(zones.values()):
        (one, start), (other, goal) = zones.items()
        if goal.isdisjoint(board.routes(t for t in start if board.terrain(t).is_passable)):
            message = f"No passable path joins the zones of {one} and {other}. Open one."
            yield violation("teams_disconnected", message, teams=(one, other))
