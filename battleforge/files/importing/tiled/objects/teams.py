"""A scenario with what a map's objects say in place of what it had."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

from battleforge.core.model.file_model import Data
from battleforge.core.text.words import counted, listed, shown
from battleforge.files.importing.tiled.objects.goals import Goals
from battleforge.files.importing.tiled.objects.level import DrawnTeam, Level
from battleforge.files.importing.tiled.objects.units import free_id
from battleforge.tactics.editing.painting import areas
from battleforge.tactics.grid.board import Tile, reading_order
from battleforge.tactics.model.goals import GOAL_KINDS
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.model.zones import tiles_of
from battleforge.tactics.rules.goal_text import goal_text


def with_level(draft: Scenario, level: Level, has_stand_ins: bool) -> Scenario:
    """`draft` is the designer's own scenario, unless it `has_stand_ins`."""
    earlier = draft.to_data(defaults=False)["teams"]
    sources = _sources(draft, level, has_stand_ins)
    teams = {name: dict(earlier.get(source, {})) for name, source in sources.items()}
    for name, team in teams.items():
        drawn = level.teams.get(name, DrawnTeam())
        if drawn.units:
            team["units"] = _units(drawn, [] if has_stand_ins else team.get("units", []))
        team.setdefault("units", [])
        team |= {key: drawn.keys[key] for key in ("behaviour", "prefer") if key in drawn.keys}
        _give_behaviour(name, team, level.notes)
    if has_stand_ins and level.teams:
        _move_stand_ins(teams, level, draft)
    # A goal that names no team is the players'. In a map that is only ground, it is decoration.
    players = [name for name, team in teams.items() if "behaviour" not in team]
    rosters = {name: team["units"] for name, team in teams.items()}
    goals = Goals(level, rosters, players if level.teams or not has_stand_ins else [])
    if not level.teams and not goals.victory and not any(goals.of.values()):
        return draft
    for name, team in teams.items():
        team["goals"] = _with_goals(team.get("goals", []), goals.of[name])
        team.setdefault("zone", [])
    scenario = draft.tweak({"teams": teams, "victory": goals.victory or draft.victory})
    zones = {f"teams.{name}.zone": _zone(scenario, name, level) for name in level.teams}
    scenario = _with_others_cleared(scenario.tweak(zones), level)
    level.notes[:0] = _summary(scenario, level, has_stand_ins)
    return scenario


def _sources(draft: Scenario, level: Level, has_stand_ins: bool) -> dict[str, str | None]:
    """The scenario's teams, each with the team of the draft that it takes the place of."""
    drawn = {name: _tiles(team) for name, team in level.teams.items()}
    spare = [name for name in draft.teams if name not in drawn]
    taken = [*chain(*drawn.values())]

    def distance(name: str) -> int:
        pairs = ((unit.at, tile) for unit in draft.teams[name].units for tile in taken)
        return min((draft.board.distance(*pair) for pair in pairs), default=0)

    others = sorted(spare, key=distance, reverse=True)[: max(0, 2 - len(drawn))] if drawn else spare
    names = [*drawn, *others]
    if has_stand_ins and drawn:  # they are alike, but for where they stand
        return dict.fromkeys(names, max(draft.teams, key=distance))
    if {*names} <= {*draft.teams}:
        names = [name for name in draft.teams if name in names]
    return {name: name if name in draft.teams else None for name in names}


def _tiles(team: DrawnTeam) -> list[Tile]:
    return [*chain(*team.zone), *(unit["at"] for unit in team.units.values())]


def _units(drawn: DrawnTeam, earlier: Sequence[Data]) -> list[Data]:
    """One that was there before keeps the keys that the map does not give."""
    kept = {(unit["id"], unit["archetype"]): unit for unit in earlier}
    return [kept.get((unit["id"], unit["archetype"]), {}) | unit for unit in drawn.units.values()]


def _give_behaviour(name: str, team: Data, notes: list[str]) -> None:
    own = Counter(unit["behaviour"] for unit in team["units"] if "behaviour" in unit)
    if own and "behaviour" not in team:
        team["behaviour"] = own.most_common()[0][0]
        if own.total() < len(team["units"]):
            notes.append(
                f"Units of team {name} have a behaviour, so the others {team['behaviour']}. For "
                "another, give their layer the property `behaviour`."
            )


def _move_stand_ins(teams: dict[str, Data], level: Level, draft: Scenario) -> None:
    """Into the zone that was drawn for them, or off the tiles that the map gives to others."""
    board, ids = draft.board, {unit["id"] for unit in level.units.values()}
    claimed = {tile for team in level.teams.values() for tile in _tiles(team)}
    for name, team in teams.items():
        drawn = level.teams.get(name, DrawnTeam())
        if drawn.units:
            team["zone"] = []
            continue
        free, units = {*chain(*drawn.zone)} or {*board} - claimed, []
        for unit in team["units"]:
            ground = draft.catalog.entry_costs(unit["archetype"])
            room = sorted((t for t in free if board.terrain_id(t) in ground), key=reading_order)
            if room:
                tile = min(room, key=lambda each: board.distance(each, tuple(unit["at"])))
                units.append(unit | {"id": free_id(name[0], ids, 1), "at": tile})
                ids.add(units[-1]["id"])
                free.remove(tile)
        team["units"] = units


def _with_goals(earlier: Sequence[Data], drawn: Sequence[Data]) -> list[Data]:
    """The map's take the place of the earlier ones of their kinds."""

    def kind(goal: Data) -> int:
        return next(at for at, key in enumerate(GOAL_KINDS) if key in goal)

    order = [*map(kind, earlier), *range(len(GOAL_KINDS))]
    kept = [goal for goal in earlier if kind(goal) not in map(kind, drawn)]
    once = [goal for at, goal in enumerate(drawn) if goal not in drawn[:at]]
    return sorted([*kept, *once], key=lambda goal: order.index(kind(goal))) if drawn else kept


def _zone(scenario: Scenario, name: str, level: Level) -> list[list[int]]:
    """What was drawn or else what it had, as far as its units can enter, and where they stand."""
    board, team, drawn = scenario.board, scenario.teams[name], level.teams[name]
    if not drawn.zone and not drawn.units:
        return [*map(list, team.zone)]
    ground = {each for unit in team.units for each in scenario.entry_costs[unit.id]}
    parts = drawn.zone or [[*tiles_of((area,), board)] for area in team.zone]
    parts = [[t for t in part if board.terrain_id(t) in ground or not team.units] for part in parts]
    outside = [unit for unit in team.units if drawn.units and unit.at not in chain(*parts)]
    if outside and drawn.zone:
        level.notes.append(
            f"The zone of team {name} grew to take in {listed(unit.id for unit in outside)}."
        )
    return [area for part in (*parts, {unit.at for unit in outside}) for area in areas(part)]


def _with_others_cleared(scenario: Scenario, level: Level) -> Scenario:
    """A zone that was not drawn gives way to what was."""
    changes: dict[str, object] = {}
    for name, team in scenario.teams.items():
        claimed = {t for other, each in level.teams.items() if other != name for t in _tiles(each)}
        zone, stands = team.zone_tiles(scenario.board), {unit.at for unit in team.units}
        if zone & claimed and not level.teams.get(name, DrawnTeam()).zone:
            changes[f"teams.{name}.zone"] = areas(zone - claimed | stands)
    return scenario.tweak(changes)


def _summary(scenario: Scenario, level: Level, has_stand_ins: bool) -> list[str]:
    notes = []
    for name, team in scenario.teams.items():
        drawn = level.teams.get(name, DrawnTeam())
        units = counted(len(team.units), "unit" if drawn.units or not has_stand_ins else "stand-in")
        source = " from the map" * bool(drawn.units)
        zone = counted(len(team.zone_tiles(scenario.board)), "tile")
        plays = f", and the behaviour {team.behaviour}" * bool(team.behaviour)
        notes.append(f"Team {name} has {units}{source} in a zone of {zone}{plays}.")
    if len(scenario.teams) > 2:
        notes.append(_too_many_teams(level))
    return [*notes, f"{goal_text(scenario)}."]


def _too_many_teams(level: Level) -> str:
    firsts = (f"{shown(n)} from {m}" for n, team in level.teams.items() for m in [*team.units][:1])
    return (
        f"A scenario has two teams, but the map gives {listed(firsts)}. Give the layers of one "
        "team the same property `team`."
    )
