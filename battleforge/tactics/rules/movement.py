"""Where a unit can go, and why it cannot go elsewhere."""

import math

from battleforge.core.text.words import listed
from battleforge.formulas.evaluation import run
from battleforge.tactics.grid.board import Costs, Route, Tile, path_to, reading_order, tile_text
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.resolving.scenes import Roles, costs_now, scene_for
from battleforge.tactics.rules.units import Unit


def entry_costs(match: Match, unit: Unit) -> Costs:
    return costs_now(match.design, _with_copy(match, unit), unit.id, match.round)


def controlled_tiles(match: Match, unit: Unit) -> dict[Tile, list[Unit]]:
    """Those on which a move of this unit ends, each with the enemies that end it."""
    design, tiles = match.design, dict[Tile, list[Unit]]()
    if (rule := design._programs.zone_of_control) is None:
        return tiles
    units = _with_copy(match, unit)
    for enemy in match.enemies_of(unit):
        if run(rule, scene_for(rule, Roles(unit.id, enemy.id), design, units, match.round)):
            for tile in design.board.neighbours(enemy.at):
                tiles.setdefault(tile, []).append(enemy)
    return tiles


def _with_copy(match: Match, unit: Unit) -> list[Unit]:
    return [unit if each.id == unit.id else each for each in match.units]


def routes(
    match: Match, unit: Unit, budget: float | None = None, heeds_control: bool = True
) -> dict[Tile, Route]:
    """The ways of one move, or within another budget. Some may lead through a friend's tile."""
    passes_friends = match.design.catalog.movement.through_friends
    others = match.enemies_of(unit) if passes_friends else match.units
    return match.design.board.routes(
        [unit.at],
        unit.speed if budget is None else budget,
        {other.at for other in others if other.is_alive},
        entry_costs(match, unit),
        controlled_tiles(match, unit) if heeds_control else (),
    )


def destinations(match: Match, unit: Unit, budget: float | None = None) -> list[Tile]:
    """Where it could stop, in reading order."""
    occupied = {unit.at, *(other.at for other in match.units if other.is_alive)}
    return sorted(routes(match, unit, budget).keys() - occupied, key=reading_order)


def why_off_board(match: Match, tile: Tile) -> str | None:
    board = match.design.board
    if tile in board:
        return None
    last = tile_text((board.width - 1, board.height - 1))
    return f"{tile_text(tile)} is off the board, which runs from 0,0 to {last}."


def why_unreachable(match: Match, unit: Unit, tile: Tile, times_speed: int = 1) -> str | None:
    design, budget = match.design, times_speed * unit.speed
    if reason := why_off_board(match, tile):
        return reason
    if occupant := match.unit_at(tile):
        cause = f"{occupant._called} {'is already' if occupant is unit else 'stands'} there"
    elif (terrain := design.board.terrain_id(tile)) not in entry_costs(match, unit):
        is_for_all = terrain not in design.passable
        cause = f"{terrain} is impassable{'' if is_for_all else f' to {unit._called}'}"
    elif tile in routes(match, unit, budget):
        return None
    elif unit.speed == 0:
        cause = f"{unit._called} has speed 0, and cannot move"
    elif stop := _first_stop(match, unit, tile, budget):
        cause = stop
    elif route := routes(match, unit, math.inf).get(tile):
        cause = f"the way costs {route.cost}, and {unit._called} has speed {unit.speed}"
        cause += f", or {budget} at a run" if times_speed > 1 else ""
    else:
        cause = _first_stop(match, unit, tile, math.inf) or "every way there is blocked"
    return f"{tile_text(tile)} is not reachable: {cause}."


def stopped_path(match: Match, unit: Unit, tile: Tile, budget: float | None = None) -> list[Tile]:
    """The cheapest way to a tile, as far as a zone of control that ends it early. Else empty."""
    ways, controlled = routes(match, unit, budget, False), controlled_tiles(match, unit)
    path = path_to(ways, tile) if tile in ways else []
    stops = (at for at in range(1, len(path) - 1) if path[at] in controlled)
    return path[: next(stops, -1) + 1]


def _first_stop(match: Match, unit: Unit, tile: Tile, budget: float) -> str | None:
    """If only a zone of control keeps the unit from that tile."""
    if not (path := stopped_path(match, unit, tile, budget)):
        return None
    enemies = listed(each._called for each in controlled_tiles(match, unit)[path[-1]])
    return f"the move would end at {tile_text(path[-1])}, in the zone of control of {enemies}"
