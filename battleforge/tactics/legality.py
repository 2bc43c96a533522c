"""Which actions the rules allow, and why they refuse the others."""

from battleforge.core.errors import UsageError
from battleforge.core.words import listed, suggestion
from battleforge.tactics.actions import Action, Attack, End, Move, Use
from battleforge.tactics.board import Route, Tile, distance, reading_order, tile_text
from battleforge.tactics.catalog import Ability
from battleforge.tactics.match import Match, Unit

_TARGET_WORDS = {
    "self": "the caster's own tile",
    "ally": "a living friend",
    "enemy": "a living enemy",
}


def legal_actions(match: Match) -> list[Action]:
    if match.is_over:
        return []
    return [action for unit in match.units for action in unit_actions(match, unit)] + [End()]


def unit_actions(match: Match, unit: Unit) -> list[Action]:
    if why_cannot_act(match, unit):
        return []
    destinations = sorted(routes(match, unit).keys() - {unit.at}, key=reading_order)
    actions: list[Action] = [Move(unit.id, tile) for tile in destinations]
    if not unit.has_attacked:
        actions += (
            Attack(unit.id, other.id)
            for other in match.units
            if other.is_alive and other.team != unit.team and distance(unit.at, other.at) == 1
        )
    if not unit.has_used_ability:
        for name in unit.abilities:
            ability = match.design.catalog.abilities[name]
            actions += (
                Use(unit.id, name, tile)
                for tile in match.design.board.within(unit.at, ability.range)
                if _suits_target(match, unit, ability, tile)
            )
    return actions


def routes(match: Match, unit: Unit, budget: float | None = None) -> dict[Tile, Route]:
    """The ways that a unit can go in one move, or within another budget."""
    occupied = {other.at for other in match.units if other.is_alive}
    return match.design.board.routes([unit.at], budget or unit.speed, occupied)


def refusal(match: Match, action: Action) -> str | None:
    """Why the rules refuse an action, or None if they allow it."""
    if match.is_over:
        return "The match is over."
    if isinstance(action, End):
        return None
    try:
        unit = match.unit(action.unit)
        if reason := why_cannot_act(match, unit):
            return reason
        if isinstance(action, Attack):
            return _attack_refusal(unit, match.unit(action.target))
    except UsageError as no_such_unit:
        return str(no_such_unit)
    if isinstance(action, Move):
        return _off_board(match, action.to) or _move_refusal(match, unit, action.to)
    return (
        why_cannot_use(match, unit, action.ability)
        or _off_board(match, action.at)
        or _aim_refusal(match, unit, action)
    )


def why_cannot_act(match: Match, unit: Unit) -> str | None:
    if match.is_over:
        return "The match is over."
    if unit.team != match.active_team:
        return f"{unit.id} is in team {unit.team}, and it is not this team's turn."
    if not unit.is_alive:
        return f"{unit.id} is defeated."
    if unit.actions_left == 0:
        return f"{unit.id} has no actions left this turn."
    return None


def why_cannot_use(match: Match, unit: Unit, ability: str) -> str | None:
    abilities = match.design.catalog.abilities
    if ability not in abilities:
        return f"There is no such ability as {ability!r}. {suggestion(ability, abilities)}"
    if ability not in unit.abilities:
        return f"{unit.id} lacks the ability {ability}. It has {listed(unit.abilities) or 'none'}."
    if unit.has_used_ability:
        return f"{unit.id} has already used an ability this turn."
    return None


def _off_board(match: Match, tile: Tile) -> str | None:
    board = match.design.board
    if tile in board:
        return None
    last = tile_text((board.width - 1, board.height - 1))
    return f"{tile_text(tile)} is off the board, which runs from 0,0 to {last}."


def _move_refusal(match: Match, unit: Unit, tile: Tile) -> str | None:
    board = match.design.board
    if occupant := match.unit_at(tile):
        cause = f"{occupant.id} {'is already' if occupant is unit else 'stands'} there"
    elif not board.terrain(tile).is_passable:
        cause = f"{board.terrain_id(tile)} is impassable"
    elif tile in routes(match, unit):
        return None
    elif route := routes(match, unit, float("inf")).get(tile):
        cause = f"the way costs {route.cost}, and {unit.id} has speed {unit.speed}"
    else:
        cause = "every way there is blocked"
    return f"{tile_text(tile)} is not reachable: {cause}."


def _attack_refusal(unit: Unit, target: Unit) -> str | None:
    if unit.has_attacked:
        return f"{unit.id} has already attacked this turn."
    if target.team == unit.team:
        return f"{target.id} is the wrong kind of target: an attack needs an enemy."
    if not target.is_alive:
        return f"{target.id} is defeated."
    if (gap := distance(unit.at, target.at)) != 1:
        return f"{target.id} is out of range: it is {gap} tiles away, and an attack reaches 1."
    return None


def _aim_refusal(match: Match, unit: Unit, use: Use) -> str | None:
    catalog, where = match.design.catalog, tile_text(use.at)
    ability, label = catalog.abilities[use.ability], catalog.ability_label(use.ability)
    if (gap := distance(unit.at, use.at)) > ability.range:
        return f"{where} is out of range: it is {gap} away, and {label} reaches {ability.range}."
    if not _suits_target(match, unit, ability, use.at):
        needs = _TARGET_WORDS[ability.target]
        return f"{where} is the wrong kind of target: {label} needs {needs}."
    return None


def _suits_target(match: Match, caster: Unit, ability: Ability, tile: Tile) -> bool:
    if ability.target == "tile":
        return True
    if ability.target == "self":
        return tile == caster.at
    occupant = match.unit_at(tile)
    return occupant is not None and (occupant.team == caster.team) == (ability.target == "ally")
