"""Adding a team's goals, painting their tiles, and telling two lists of them apart."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from battleforge.core.model.changes import Change, changes
from battleforge.core.model.fields import KeyPath, dotted
from battleforge.core.model.file_model import Data
from battleforge.tactics.editing.painting import areas
from battleforge.tactics.editing.symmetry import Symmetry, images, mirrored, mirrored_team
from battleforge.tactics.grid.board import Tile
from battleforge.tactics.model.goals import Goal, GoalKind
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.model.zones import tiles_of

USUAL_POINTS, USUAL_ROUNDS = 5, 8


class GoalSlot(NamedTuple):
    """A goal's place in the file."""

    team: str
    position: int

    @property
    def path(self) -> KeyPath:
        return "teams", self.team, "goals", self.position


def goals_by_slot(scenario: Scenario) -> dict[GoalSlot, Goal]:
    teams = scenario.teams.items()
    return {GoalSlot(name, at): goal for name, team in teams for at, goal in enumerate(team.goals)}


def tiles_of_goal(scenario: Scenario, slot: GoalSlot) -> set[Tile]:
    return tiles_of(goals_by_slot(scenario)[slot].zone, scenario.board)


def with_goal(scenario: Scenario, team: str, kind: GoalKind) -> Scenario:
    """As the team's last. A `score` starts as the enemy's, since teams mostly contest the tiles."""
    enemies = [unit.id for name, unit in scenario.placements() if name != team]
    scores = [goal for name, goal in scenario.goals() if name != team and goal.kind == "score"]
    usual: dict[GoalKind, Data] = {
        "defeat": {"defeat": enemies[:1]},
        "reach": {"reach": []},
        "score": {"score": USUAL_POINTS, "tiles": []},
        "survive": {"survive": min(USUAL_ROUNDS, scenario.max_rounds)},
    }
    for goal in scores[:1]:
        usual["score"] = {"score": goal.score, "tiles": goal.tiles}
    return _appended(scenario, team, usual[kind])


def _appended(scenario: Scenario, team: str, goal: Data) -> Scenario:
    return scenario.tweak({f"teams.{team}.goals": [*scenario.teams[team].goals, goal]})


def without_goal(scenario: Scenario, slot: GoalSlot) -> Scenario:
    return scenario.tweak({dotted(slot.path): None})


def with_goal_tiles(
    scenario: Scenario, slot: GoalSlot, tiles: Collection[Tile], adds: bool, symmetry: Symmetry
) -> Scenario:
    """Add tiles to a goal, or take them out.

    Their images go to the like goal of the team that mirrors this one, which is made if need be.
    Two teams that score on the same tiles both get the tiles and the images.
    """
    if symmetry == "none":
        return _painted(scenario, slot, tiles, adds)
    goal, opposite = goals_by_slot(scenario)[slot], images(scenario.board, tiles, symmetry)
    team = mirrored_team(scenario, slot.team, symmetry)
    if adds and opposite and _counterpart(scenario, slot, team) is None:
        scenario = _appended(scenario, team, _mirrored_goal(scenario, slot, team, symmetry))
    alike = [each for name in scenario.teams if (each := _counterpart(scenario, slot, name))]
    is_shared = len({frozenset(tiles_of_goal(scenario, each)) for each in alike}) == 1
    if goal.kind == "score" and is_shared:
        strokes = [(each, {*tiles, *opposite}) for each in alike]
    else:
        strokes = [(slot, {*tiles}), *((each, opposite) for each in alike if each.team == team)]
    for each, covered in strokes:
        scenario = _painted(scenario, each, covered, adds)
    return scenario


def _painted(scenario: Scenario, slot: GoalSlot, tiles: Collection[Tile], adds: bool) -> Scenario:
    before, key = tiles_of_goal(scenario, slot), goals_by_slot(scenario)[slot].zone_key
    after = before.union(tiles) if adds else before.difference(tiles)
    return scenario.tweak({} if after == before else {f"{dotted(slot.path)}.{key}": areas(after)})


def _counterpart(scenario: Scenario, slot: GoalSlot, team: str) -> GoalSlot | None:
    """A team's second `reach`, say, for another's second."""
    own, theirs = (_positions(scenario.teams[each].goals) for each in (slot.team, team))
    position = theirs.get([*own][slot.position])
    return None if position is None else GoalSlot(team, position)


def _positions(goals: Sequence[Goal]) -> dict[tuple[GoalKind, int], int]:
    """By kind, and number among those of the kind."""
    seen, found = Counter[GoalKind](), {}
    for position, goal in enumerate(goals):
        seen[goal.kind] += 1
        found[goal.kind, seen[goal.kind]] = position
    return found


def _mirrored_goal(scenario: Scenario, slot: GoalSlot, team: str, symmetry: Symmetry) -> Data:
    """A `reach` is for the units that mirror those that it names, or if none does, for any."""
    goal, board = goals_by_slot(scenario)[slot], scenario.board
    if goal.kind == "score":
        return {"score": goal.score, "tiles": goal.tiles}
    named = (unit for unit in scenario.teams[slot.team].units if unit.id in goal.unit_ids)
    starts = {mirrored(board, unit.at, symmetry) for unit in named}
    twins = [unit.id for unit in scenario.teams[team].units if unit.at in starts]
    zone = images(board, tiles_of_goal(scenario, slot), symmetry)
    return {"reach": areas(zone), "units": twins or None}


def goal_changes(before: Sequence[Goal], after: Sequence[Goal], path: KeyPath) -> Iterator[Change]:
    """Goals have no ids, so each is compared with an equal one, or else one of its kind."""
    free, earlier = dict(enumerate(before)), dict[int, Goal]()
    for is_exact in (True, False):
        for position, goal in enumerate(after):
            alike = (
                at for at, g in free.items() if (g == goal if is_exact else g.kind == goal.kind)
            )
            if position not in earlier and (at := next(alike, None)) is not None:
                earlier[position] = free.pop(at)
    yield from (Change("removed", (*path, at), goal, None) for at, goal in free.items())
    for position, goal in enumerate(after):
        if position in earlier:
            yield from changes(earlier[position], goal, (*path, position))
        else:
            yield Change("added", (*path, position), None, goal)
