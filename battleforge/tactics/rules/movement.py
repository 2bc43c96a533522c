"""Where a unit can go, and why it cannot go elsewhere."""

from battleforge.tactics.grid.board import Route, Tile, tile_text
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.units import Unit


def routes(match: Match, unit: Unit, budget: float | None = None) -> dict[Tile, Route]:
    """The ways that a unit can go in one move, or within another budget."""
    occupied = {other.at for other in match.units if other.is_alive}
    return match.design.board.routes([unit.at], unit.speed if budget is None else budget, occupied)


def why_off_board(match: Match, tile: Tile) -> str | None:
    board = match.design.board
    if tile in board:
        return None
    last = tile_text((board.width - 1, board.height - 1))
    return f"{tile_text(tile)} is off the board, which runs from 0,0 to {last}."


def why_unreachable(match: Match, unit: Unit, tile: Tile, times_speed: int = 1) -> str | None:
    board, budget = match.design.board, times_speed * unit.speed
    if reason := why_off_board(match, tile):
        return reason
    if occupant := match.unit_at(tile):
        cause = f"{occupant._called} {'is already' if occupant is unit else 'stands'} there"
    elif not board.terrain(tile).is_passable:
        cause = f"{board.terrain_id(tile)} is impassable"
    elif tile in routes(match, unit, budget):
        return None
    elif unit.speed == 0:
        cause = f"{unit._called} has speed 0, and cannot move"
    elif route := routes(match, unit, float("inf")).get(tile):
        cause = f"the way costs {route.cost}, and {unit._called} has speed {unit.speed}"
        cause += f", or {budget} at a run" if times_speed > 1 else ""
    else:
        cause = "every way there is blocked"
    return f"{tile_text(tile)} is not reachable: {cause}."
