"""The rules that a scenario must keep to be playable."""

from collections import defaultdict

from battleforge.core.errors import violation
from battleforge.core.model.checks import Violations, repeated, within
from battleforge.core.model.targets import target_violations
from battleforge.core.supplied import supplies
from battleforge.core.text.words import counted, listed, suggestion
from battleforge.tactics.grid.board import Tile, tile_text
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.entries import floor_of
from battleforge.tactics.model.limits import MAX_BOARD_SIDE, MAX_NUMBER, MAX_ROUNDS
from battleforge.tactics.model.scenario import Placement, Scenario
from battleforge.tactics.validation.access import Access
from battleforge.tactics.validation.catalog_checks import KIT, catalog_violations, no_repeats
from battleforge.tactics.validation.goal_checks import behaviour_violations, goal_violations
from battleforge.tactics.validation.ground_checks import ground_violations

# A draft this far past the limits has been told so, and the checks that it is spared are slow.
LONGEST_SIDE_SEARCHED = 4 * MAX_BOARD_SIDE


@supplies(Scenario._find_violations)
def scenario_violations(scenario: Scenario) -> Violations:
    yield from catalog_violations(scenario.catalog, scenario._programs)
    yield from within("max_rounds", scenario.max_rounds, 1, MAX_ROUNDS)
    if scenario.first is not None and scenario.first not in scenario.teams:
        message = f"first is {scenario.first!r}, but there is no such team. "
        advice = suggestion(scenario.first, scenario.teams)
        yield violation("unknown_reference", message + advice, path="first")
    yield from target_violations(scenario.targets, scenario.possible_metrics)
    yield from _board_size(scenario)
    yield from _teams(scenario)
    yield from _units(scenario)
    yield from behaviour_violations(scenario)
    if max(scenario.board.width, scenario.board.height) > LONGEST_SIDE_SEARCHED:
        return
    access = Access(scenario)
    yield from ground_violations(scenario, access)
    yield from goal_violations(scenario, access)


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
    for unit_id in repeated(unit.id for _, unit in scenario.placements()):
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
    full_health = archetype.bounds("health").default if unit.health is None else unit.health
    yield from within(f"units.{unit.id}.starting_health", unit.starting_health, 1, full_health)
    for stat in catalog.number_stats:
        value, (lowest, _, highest) = unit.named(stat), catalog.bounds(unit.archetype, stat)
        yield from within(f"units.{unit.id}.{stat}", value, floor_of(stat), MAX_NUMBER)
        if value is not None and stat in archetype._by_key() and not lowest <= value <= highest:
            allows = f"only {lowest}" if lowest == highest else f"{lowest} to {highest}"
            message = (
                f"Unit {unit.id} has {stat} {value}, but the {unit.archetype} archetype allows "
                f"{allows}. Change it, or archetypes.{unit.archetype}.{stat}."
            )
            yield violation("stat_bounds", message, unit=unit.id, stat=stat, value=value)
    for table, noun in KIT.items():
        chosen, allowed = getattr(unit, table) or (), getattr(archetype, table)
        yield from no_repeats(f"units.{unit.id}.{table}", noun, chosen)
        for each in dict.fromkeys(chosen):
            if each not in allowed:
                message = (
                    f"Unit {unit.id} has the {noun} {each!r}, but the {unit.archetype} archetype "
                    f"allows {listed(map(repr, allowed)) or 'none'}. "
                    f"Remove it, or add it to archetypes.{unit.archetype}.{table}."
                )
                yield violation(f"{noun}_not_allowed", message, unit=unit.id, **{noun: each})
