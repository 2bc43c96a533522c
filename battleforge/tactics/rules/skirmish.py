"""Which skirmish actions the rules allow, and why they refuse the others."""

from collections.abc import Iterator
from typing import NamedTuple

from battleforge.core.text.words import listed, suggestion
from battleforge.tactics.grid.board import Route, Tile, tile_text
from battleforge.tactics.grid.sight import FACINGS, has_line, in_view, is_ahead
from battleforge.tactics.rules import arithmetic
from battleforge.tactics.rules.actions import Charge, Face, Hide, Reveal, Run, Shoot, SkirmishAction
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.movement import destinations, routes, why_unreachable
from battleforge.tactics.rules.units import Unit

SWITCHED_OFF = "That needs the skirmish rules. Set rules.skirmish to true in the catalog."


def adjacent_enemies(match: Match, unit: Unit, tile: Tile) -> list[Unit]:
    return [
        enemy
        for enemy in match.enemies_of(unit)
        if match.design.board.distance(tile, enemy.at) == 1
    ]


def seen_enemies(match: Match, unit: Unit) -> list[Unit]:
    board, facing = match.design.board, unit.facing
    return [
        enemy
        for enemy in match.enemies_of(unit)
        if facing and not enemy.is_hidden and in_view(board, unit.at, facing, enemy.at)
    ]


def missiles(match: Match, unit: Unit) -> dict[str, int]:
    """The range of each missile weapon that a unit carries."""
    weapons = match.design.catalog.skirmish_weapons
    carried = (name for name in unit.weapons if name in weapons)  # none, under `[combat]`
    return {name: reach for name in carried if (reach := weapons[name].range) is not None}


def dash_routes(match: Match, unit: Unit) -> dict[Tile, Route]:
    return routes(match, unit, arithmetic.DASH * unit.speed)


def skirmish_actions(match: Match, unit: Unit) -> Iterator[SkirmishAction]:
    """For a unit that can act."""
    if not why_cannot_dash(match, unit):
        tiles = destinations(match, unit, arithmetic.DASH * unit.speed)
        beside = {
            enemy.id: set(match.design.board.within(enemy.at, 1))
            for enemy in match.enemies_of(unit)
        }
        contested = set().union(*beside.values())
        yield from (Run(unit.id, tile) for tile in tiles if tile not in contested)
        for enemy in match.enemies_of(unit):
            if not enemy.is_hidden:
                yield from (Charge(unit.id, enemy.id, t) for t in tiles if t in beside[enemy.id])
    yield from (Face(unit.id, facing) for facing in FACINGS if facing != unit.facing)
    if unit.is_hidden:
        yield Reveal(unit.id)
    elif not why_cannot_hide(match, unit):
        yield Hide(unit.id)
    if missiles(match, unit) and not any(_shot_obstacles(match, unit)):
        seen = seen_enemies(match, unit)
        for name, reach in missiles(match, unit).items():
            for enemy in _open_targets(match, unit, seen):
                if match.design.board.distance(unit.at, enemy.at) <= reach:
                    yield Shoot(unit.id, name, enemy.id)


def skirmish_refusal(match: Match, unit: Unit, action: SkirmishAction) -> str | None:
    """For a unit that can act."""
    match action:
        case Run(to=tile):
            return why_cannot_dash(match, unit) or _run_refusal(match, unit, tile)
        case Charge(target=target, to=tile):
            enemy = match.unit(target)
            return why_cannot_dash(match, unit) or _charge_refusal(match, unit, enemy, tile)
        case Face(facing=facing) if facing not in FACINGS:
            return f"There is no such direction as {facing!r}. {suggestion(facing, FACINGS)}"
        case Face(facing=facing):
            return f"{unit._called} already faces {facing}." if facing == unit.facing else None
        case Hide():
            return why_cannot_hide(match, unit)
        case Reveal():
            return None if unit.is_hidden else f"{unit._called} is not hidden."
        case Shoot():
            return _shot_refusal(match, unit, action)


def why_rushed(unit: Unit) -> str | None:
    if unit.has_run or unit.has_charged:
        return f"{unit._called} has {'run' if unit.has_run else 'charged'} this turn."
    return None


def why_cannot_dash(match: Match, unit: Unit) -> str | None:
    """Running and charging have the same conditions."""
    if unit.has_moved or unit.has_attacked:
        verb = "moved" if unit.has_moved else "attacked"
        return f"{unit._called} has already {verb} this turn, so it cannot run or charge."
    return why_rushed(unit) or _why_engaged(match, unit)


def why_cannot_hide(match: Match, unit: Unit) -> str | None:
    board = match.design.board
    if unit.is_hidden:
        return f"{unit._called} is already hidden."
    if not board.terrain(unit.at).cover:
        return f"{unit._called} is on {board.terrain_id(unit.at)}, which gives no cover to hide in."
    return why_rushed(unit) or why_has_attacked(unit) or _why_engaged(match, unit)


def why_has_attacked(unit: Unit) -> str | None:
    return f"{unit._called} has already attacked this turn." if unit.has_attacked else None


def why_not_a_foe(unit: Unit, target: Unit, action_name: str) -> str | None:
    if target.team == unit.team:
        return f"{target._called} is the wrong kind of target: {action_name} needs an enemy."
    return None if target.is_alive else f"{target._called} is defeated."


def why_hidden(unit: Unit) -> str | None:
    return f"{unit._called} is hidden." if unit.is_hidden else None


def _why_engaged(match: Match, unit: Unit) -> str | None:
    if enemies := adjacent_enemies(match, unit, unit.at):
        return f"{unit._called} is engaged with {listed(enemy._called for enemy in enemies)}."
    return None


def _run_refusal(match: Match, unit: Unit, tile: Tile) -> str | None:
    if reason := why_unreachable(match, unit, tile, arithmetic.DASH):
        return reason
    if enemies := adjacent_enemies(match, unit, tile):
        return f"A run cannot end next to an enemy, and {enemies[0]._called} is. Charge instead."
    return None


def _charge_refusal(match: Match, unit: Unit, enemy: Unit, tile: Tile) -> str | None:
    if reason := why_not_a_foe(unit, enemy, "a charge") or why_hidden(enemy):
        return reason
    if match.design.board.distance(tile, enemy.at) != 1:
        return f"{tile_text(tile)} is not next to {enemy._called}, where a charge must end."
    return why_unreachable(match, unit, tile, arithmetic.DASH)


def shooting_faults(match: Match, unit: Unit) -> list[str]:
    """Every condition for shooting that a living unit fails, apart from being able to act."""
    reaches, seen = missiles(match, unit).values(), seen_enemies(match, unit)
    faults = [None if reaches else f"{unit._called} has no missile weapon."]
    faults += _shot_obstacles(match, unit)
    if not seen:
        faults.append(f"{unit._called} sees no enemy.")
    elif reaches and (
        gap := min(match.design.board.distance(unit.at, each.at) for each in seen)
    ) > max(reaches):
        faults.append(
            f"Nothing is in range: the nearest enemy that {unit._called} sees is {gap} away, "
            f"and it reaches {max(reaches)}."
        )
    return [fault for fault in faults if fault]


def _shot_obstacles(match: Match, unit: Unit) -> list[str | None]:
    found = [_why_engaged(match, unit), why_hidden(unit)]
    if unit.team == match.active_team:  # another team's flags are of a turn that is past
        found += [why_rushed(unit), why_has_attacked(unit)]
    return found


def _open_targets(match: Match, unit: Unit, seen: list[Unit]) -> list[Unit]:
    if not seen or not match.design.catalog.rules.closest_target:
        return seen
    nearest = min(match.design.board.distance(unit.at, enemy.at) for enemy in seen)
    return [enemy for enemy in seen if match.design.board.distance(unit.at, enemy.at) == nearest]


def _shot_refusal(match: Match, unit: Unit, shot: Shoot) -> str | None:
    reaches, target = missiles(match, unit), match.unit(shot.target)
    if shot.weapon not in reaches:
        carried = listed(reaches) or "none"
        return f"{unit._called} has no missile weapon {shot.weapon!r}. It has {carried}."
    if obstacles := [each for each in _shot_obstacles(match, unit) if each]:
        return " ".join(obstacles)
    if reason := why_not_a_foe(unit, target, "a shot") or why_hidden(target):
        return reason
    if unit.facing and not is_ahead(unit.at, unit.facing, target.at):
        arc = f"the arc ahead of {unit._called}, which faces {unit.facing}"
        return f"{target._called} is outside {arc}."
    if not has_line(match.design.board, unit.at, target.at):
        return f"{target._called} is out of sight: the line from {unit._called} is blocked."
    if (gap := match.design.board.distance(unit.at, target.at)) > (reach := reaches[shot.weapon]):
        label = match.design.catalog.weapon_label(shot.weapon)
        return f"{target._called} is out of range: it is {gap} away, and {label} reaches {reach}."
    if target not in (allowed := _open_targets(match, unit, seen_enemies(match, unit))):
        nearer = listed((enemy._called for enemy in allowed), "or")
        return f"{unit._called} must shoot the closest enemy that it sees: {nearer}."
    return None


class Odds(NamedTuple):
    needed: int
    penalties: tuple[str, ...]  # each adds 1 to the weapon's `to_hit`

    @property
    def chance(self) -> float:
        return arithmetic.hit_chance(self.needed)


def odds(match: Match, shot: Shoot) -> Odds:
    unit, target = match.unit(shot.unit), match.unit(shot.target)
    weapon, gap = (
        match.design.catalog.skirmish_weapons[shot.weapon],
        match.design.board.distance(unit.at, target.at),
    )
    assert weapon.to_hit is not None
    assert weapon.range is not None
    in_cover = match.design.board.terrain(target.at).cover
    is_far = arithmetic.roll_needed(0, False, gap, weapon.range, False) > 0
    penalties = {"moved": unit.has_moved, "long range": is_far, "cover": in_cover}
    needed = arithmetic.roll_needed(weapon.to_hit, unit.has_moved, gap, weapon.range, in_cover)
    return Odds(needed, tuple(name for name, applies in penalties.items() if applies))
