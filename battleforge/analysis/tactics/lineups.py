"""A scenario's map with other units on it."""

from collections.abc import Sequence

from battleforge.analysis.parameters.variants import Variant, variant
from battleforge.core.model.file_model import Data
from battleforge.core.text.words import counted
from battleforge.formulas.tables import cells
from battleforge.formulas.tree import Constant, Lookup
from battleforge.tactics.grid.board import Tile, reading_order
from battleforge.tactics.model.limits import MAX_TEAM_SIZE
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules.units import deployment

Army = Sequence[Data]  # its units, without ids or places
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
        }
        for unit in deployment(scenario)
        if unit.team == team
    ]


def units_in_formulas(scenario: Scenario) -> list[str]:
    """Those that a formula tells by their ids, which a line-up does not keep."""
    words: set[object] = set()
    for program in scenario._programs.by_path.values():
        if ("unit", "id") in program.stats_read:
            words |= {each.value for each in program.all_of(Constant)}
            paths = (path for each in program.all_of(Lookup) for path, _ in cells(each.table))
            words |= {key for path in paths for key in path}
    return [unit.id for _, unit in scenario.placements() if unit.id in words]


def is_mirror(scenario: Scenario) -> bool:
    """Whether the teams have the same archetypes, in the same numbers."""
    one, other = (sorted(u.archetype for u in team.units) for team in scenario.teams.values())
    return one == other


def lined_up(scenario: Scenario, armies: Sequence[Army]) -> Variant:
    """With an army for each team, and with the teams taking turns to begin."""
    changes: Data = {**ANY_TEAM_SIZE, "first": None}
    for letter, team, army in zip("ab", scenario.teams, armies, strict=True):
        places = _places(scenario, team, army)
        if len(places) < len(army):
            problem = (
                f"The zone of team {team} in {scenario.id} has room for "
                f"{counted(len(places), 'unit')}, not {len(army)}. Widen it."
            )
            return Variant({}, None, problem)
        changes[f"teams.{team}.units"] = [
            {"id": f"{letter}{at + 1}", **places[at], **unit} for at, unit in enumerate(army)
        ]
    return variant(scenario, changes)


def _places(scenario: Scenario, team: str, army: Army) -> dict[int, Data]:
    """A unit stands where its like stood, or else in the next free place, or else near those."""
    stood = scenario.teams[team].units
    free, places = list(stood), {}
    for must_match in (True, False):
        for at, unit in enumerate(army):
            fitting = [old for old in free if not must_match or old.archetype == unit["archetype"]]
            if at not in places and fitting:
                free.remove(fitting[0])
                places[at] = {"at": fitting[0].at, "facing": fitting[0].facing}

    def remoteness(tile: Tile) -> tuple[object, ...]:
        return [scenario.board.distance(tile, unit.at) for unit in stood], reading_order(tile)

    spare = scenario.teams[team].zone_tiles(scenario.board) - {unit.at for unit in stood}
    waiting = [at for at in range(len(army)) if at not in places]
    nearest = sorted(spare, key=remoteness) if waiting else []
    return places | {at: {"at": tile} for at, tile in zip(waiting, nearest, strict=False)}
