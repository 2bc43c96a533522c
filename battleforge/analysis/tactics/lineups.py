"""A scenario's map with other units on it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import count, permutations, product

from battleforge.analysis.parameters.variants import Variant, variant
from battleforge.core.model.file_model import Data
from battleforge.core.text.words import counted
from battleforge.formulas.tables import cells
from battleforge.formulas.tree import Constant, Lookup
from battleforge.tactics.grid.board import Tile, reading_order
from battleforge.tactics.model.changes.team_changes import (
    goal_naming,
    named_units,
    open_tiles,
    targets_following,
    zone_within,
)
from battleforge.tactics.model.goals import Goal
from battleforge.tactics.model.limits import MAX_TEAM_SIZE
from battleforge.tactics.model.scenario import Placement, Scenario
from battleforge.tactics.rules.units import deployment

Army = Sequence[Data]  # its units, without ids or places
Part = tuple[str, int]  # in the goals: a unit is named by a team's first `defeat`, say
PARTS = "parts in goals"  # a key of an army's unit, which no stat can have
NEEDED_BY_GOAL = "A goal needs it."
ANY_TEAM_SIZE = {"rules.team_size": [1, MAX_TEAM_SIZE]}


def army_of(scenario: Scenario, team: str) -> Army:
    """With every stat spelt out, so that like units compare equal."""
    return [
        {
            "archetype": unit.archetype,
            "health": unit.max_health,
            **unit.base._asdict(),
            "abilities": list(unit.abilities),
            "weapons": list(unit.weapons),
            "starting_health": unit.health if unit.health < unit.max_health else None,
            **unit.stats,
            PARTS: _parts(scenario, unit.id),
        }
        for unit in deployment(scenario)
        if unit.team == team
    ]


def units_in_formulas(scenario: Scenario, of_teams: bool = False) -> list[str]:
    """Those that the catalog's formulas tell by their ids, or else those that a `prefer` does."""
    words: set[object] = set()
    for path, program in scenario._programs.by_path.items():
        if path.startswith("teams.") == of_teams and ("unit", "id") in program.stats_read:
            words |= {each.value for each in program.all_of(Constant)}
            paths = (keys for each in program.all_of(Lookup) for keys, _ in cells(each.table))
            words |= {key for keys in paths for key in keys}
    return [unit.id for _, unit in scenario.placements() if unit.id in words]


def is_mirror(scenario: Scenario) -> bool:
    """Whether the teams have the same archetypes, in the same numbers."""
    one, other = (sorted(u.archetype for u in team.units) for team in scenario.teams.values())
    return one == other


def default_army(scenario: Scenario, archetypes: Sequence[str]) -> Army:
    """Default stats, and all the abilities and weapons that an archetype may have."""
    allowed = scenario.catalog.archetypes
    return [{"archetype": name, "weapons": allowed[name].weapons} for name in archetypes]


def lined_up(scenario: Scenario, armies: Sequence[Army], by_likeness: bool = True) -> Variant:
    """With an army for each team, and with the teams taking turns to begin.

    Goals and behaviours stay with their side of the map. Unless `by_likeness`, where a unit stands
    does not depend on who stood there.
    """
    changes: Data = {**ANY_TEAM_SIZE, "first": None}
    named = dict.fromkeys([*named_units(scenario), *units_in_formulas(scenario, of_teams=True)])
    parts: dict[tuple[str, Part], list[str]] = {}
    for letter, team, army in zip("ab", scenario.teams, armies, strict=True):
        tiles = [open_tiles(scenario, team, scenario.catalog, unit) for unit in army]
        places = _places(scenario, team, army, tiles, named, by_likeness)
        if len(places) < len(army):
            problem = (
                f"The zone of team {team} in {scenario.id} has room for "
                f"{counted(len(places), 'unit')}, not {len(army)}. Widen it."
            )
            return Variant({}, None, problem)
        spare_ids = (key for n in count(1) if (key := f"{letter}{n}") not in named)
        units = []
        for at, unit in enumerate(army):
            key = places[at]["id"] if places[at].get("id") in named else next(spare_ids)
            units.append({**places[at], **unit, "id": key})
            for part in units[-1].pop(PARTS, ()):
                parts.setdefault((team, part), []).append(key)
        changes[f"teams.{team}.units"] = units
        changes[f"teams.{team}.zone"] = zone_within(scenario, team, set[Tile]().union(*tiles))
    return variant(scenario, changes | _goals_and_targets(scenario, changes, parts))


def without_unit(scenario: Scenario, team: str, unit_id: str) -> Variant:
    others = [unit.to_data() for unit in scenario.teams[team].units if unit.id != unit_id]
    if not others:
        return Variant({}, None, "It is the team's only unit.")
    if any(goal.unit_ids == (unit_id,) for _, goal in scenario.goals()):
        return Variant({}, None, NEEDED_BY_GOAL)
    tiles = (open_tiles(scenario, team, scenario.catalog, unit) for unit in others)
    changes: Data = {f"units.{unit_id}": None, **ANY_TEAM_SIZE}
    changes[f"teams.{team}.zone"] = zone_within(scenario, team, set[Tile]().union(*tiles))
    for name, side in scenario.teams.items():
        changes[f"teams.{name}.goals"] = [
            goal_naming(goal, (each for each in goal.unit_ids if each != unit_id))
            for goal in side.goals
        ]
    changes["targets"] = targets_following(scenario.targets, {unit_id: None})
    return variant(scenario, changes)


def _parts(scenario: Scenario, unit_id: str) -> list[Part]:
    return [
        _part(side.goals, at)
        for side in scenario.teams.values()
        for at, goal in enumerate(side.goals)
        if unit_id in goal.unit_ids
    ]


def _part(goals: Sequence[Goal], at: int) -> Part:
    return goals[at].kind, sum(each.kind == goals[at].kind for each in goals[:at])


def _goals_and_targets(
    scenario: Scenario, changes: Data, parts: Mapping[tuple[str, Part], list[str]]
) -> Data:
    """A goal names the units that had that part in their own army, or else those in its places."""
    ids = {team: [u["id"] for u in changes[f"teams.{team}.units"]] for team in scenario.teams}
    gone = {u.id: None for team, u in scenario.placements() if u.id not in ids[team]}
    found: Data = {"targets": targets_following(scenario.targets, gone)}
    for team, enemy in permutations(scenario.teams):
        goals, found[f"teams.{team}.goals"] = scenario.teams[team].goals, []
        for at, goal in enumerate(goals):
            whose = enemy if goal.kind == "defeat" else team
            in_place = [each for each in goal.unit_ids if each not in gone] or ids[whose][:1]
            units = parts.get((whose, _part(goals, at)), in_place)
            found[f"teams.{team}.goals"].append(goal_naming(goal, units))
    return found


def _places(
    scenario: Scenario,
    team: str,
    army: Army,
    tiles: Sequence[set[Tile]],
    named: Collection[str],
    by_likeness: bool,
) -> dict[int, Data]:
    """A unit stands where its like stood, or else in the next free place, or else near those.

    `tiles` are those on which each can stand. The places of named units are filled first.
    """
    stood = scenario.teams[team].units
    free, places = sorted(stood, key=lambda old: old.id not in named), dict[int, Data]()

    def has_same_part(old: Placement, unit: Data) -> bool:
        return any(part in _parts(scenario, old.id) for part in unit.get(PARTS, ()))

    def is_alike(old: Placement, unit: Data) -> bool:
        return by_likeness and bool(old.archetype == unit["archetype"])

    tests: list[Callable[[Placement, Data], bool]] = [
        has_same_part,
        lambda old, unit: old.id in named and is_alike(old, unit),
        lambda old, _: old.id in named,
        is_alike,
        lambda *_: True,
    ]
    fussiest_first = sorted(range(len(army)), key=lambda at: len(tiles[at]))
    for suits, at in product(tests, fussiest_first):
        fitting = (old for old in free if old.at in tiles[at] and suits(old, army[at]))
        if at not in places and (old := next(fitting, None)):
            free.remove(old)
            places[at] = {key: getattr(old, key) for key in ("id", "at", "facing", "behaviour")}

    def remoteness(tile: Tile) -> tuple[object, ...]:
        return [scenario.board.distance(tile, unit.at) for unit in stood], reading_order(tile)

    for at in (at for at in fussiest_first if at not in places):
        if spare := tiles[at] - {place["at"] for place in places.values()}:
            places[at] = {"at": min(spare, key=remoteness)}
    return places
