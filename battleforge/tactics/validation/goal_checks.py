"""The violations and warnings of the teams' goals and behaviours."""

from collections.abc import Iterator

from battleforge.core.model.checks import Violations, fault_at, known
from battleforge.core.text.words import counted, listed, suggestion
from battleforge.formulas.tree import Compare, Constant, OneOf, Program, Stat
from battleforge.tactics.grid.board import Tile, tile_text
from battleforge.tactics.model.goals import Goal
from battleforge.tactics.model.limits import MAX_GOALS
from battleforge.tactics.model.programs import prefer_path
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.model.zones import corners_off, is_in, tiles_of
from battleforge.tactics.validation.access import Access
from battleforge.tactics.validation.ground_checks import in_order


def _listed_goals(scenario: Scenario) -> Iterator[tuple[str, str, Goal]]:
    for name, team in scenario.teams.items():
        for position, goal in enumerate(team.goals):
            yield f"teams.{name}.goals.{position}", name, goal


def goal_violations(scenario: Scenario, access: Access) -> Violations:
    ids, firsts = [unit.id for _, unit in scenario.placements()], dict[object, str]()
    for name, team in scenario.teams.items():
        if len(team.goals) > MAX_GOALS:
            problem = f"lists {len(team.goals)} goals, but the most is {MAX_GOALS}."
            yield fault_at("out_of_range", f"teams.{name}.goals", problem)
            return
    for path, name, goal in _listed_goals(scenario):
        unknown = [fault for each in goal.unit_ids for fault in known(path, each, ids, "unit")]
        yield from unknown
        once = {"score": ("score", name), "survive": "survive"}.get(goal.kind, path)
        if (first := firsts.setdefault(once, path)) != path:
            whose = "A team" if goal.kind == "score" else "A scenario"
            problem = f"is a second `{goal.kind}`, after {first}. {whose} has only one: remove one."
        elif unknown or not (problem := _fault(scenario, name, goal)):
            is_clear = not unknown and access.is_complete
            problem = _why_out_of_reach(scenario, access, name, goal) if is_clear else ""
        if problem:
            tiles = in_order(tiles_of(goal.zone, scenario.board))[0]
            yield fault_at("bad_goal", path, problem, team=name, tiles=tiles)


def _fault(scenario: Scenario, team: str, goal: Goal) -> str:
    """Whatever the ground is like."""
    own, rounds = scenario.teams[team].units, counted(scenario.max_rounds, "round")
    is_for_enemies = goal.kind == "defeat"
    friends = [unit.id for unit in own]
    if wrong := [each for each in goal.unit_ids if (each in friends) == is_for_enemies]:
        if is_for_enemies:
            return f"names {listed(wrong)}, of its own team. To protect one, give the enemy this."
        return f"names {listed(wrong)}, of the other team. Name units of team {team}."
    for key, noun in (("defeat", "unit"), ("units", "unit"), ("reach", "tile"), ("tiles", "tile")):
        if getattr(goal, key) == ():
            return f"has no {noun} in `{key}`. Add one."
    if goal.kind in ("score", "survive") and goal.amount < 1:
        return f"is met at the start, since `{goal.kind}` is {goal.amount}. Make it 1 or more."
    if off := corners_off(goal.zone, scenario.board):
        last = tile_text((scenario.board.width - 1, scenario.board.height - 1))
        return f"leaves the board at {in_order(off)[1]}. The last tile is {last}."
    for unit in own if goal.kind == "reach" else ():
        if goal.is_for(unit.id) and is_in(goal.zone, unit.at):
            where = tile_text(unit.at)
            return f"is met at the start, since {unit.id} stands on {where}. Move one of the two."
    if goal.kind == "survive" and goal.amount > scenario.max_rounds:
        return (
            f"asks for {counted(goal.amount, 'round')}, but a match ends after {rounds}. "
            "Lower it, or raise max_rounds."
        )
    return ""


def _why_out_of_reach(scenario: Scenario, access: Access, team: str, goal: Goal) -> str:
    if goal.kind == "defeat":
        for each in goal.unit_ids:
            if not access.can_be_rid_of(team, each):
                return f"cannot be met, since no unit can ever harm {each}: {access.obstacle(team)}"
    if not goal.zone:
        return ""
    tiles, reached, able = tiles_of(goal.zone, scenario.board), set[Tile](), 0
    for unit in (unit for unit in access.units_of(team) if goal.is_for(unit.id)):
        reached |= (own := tiles & access.region(unit))
        able += bool(own)
    if not reached:
        who = listed(goal.unit_ids, "or") or "any unit"
        cause = access.obstacle(team, units=goal.unit_ids)
        return f"cannot be reached by {who}: {cause}"
    if goal.amount > (most := min(able, len(reached))) * scenario.max_rounds:
        return (
            f"asks for {goal.amount} points, but the team can gain only {most} a round, and a "
            f"match ends after {counted(scenario.max_rounds, 'round')}. Lower it, or raise "
            "max_rounds."
        )
    return ""


def goal_warnings(scenario: Scenario, access: Access) -> Violations:
    """For a valid scenario. `access` goes by the speeds that its units have."""
    for path, team, goal in _listed_goals(scenario):
        if problem := _why_out_of_reach(scenario, access, team, goal):
            yield fault_at("cannot_win", path, problem)
        elif goal.kind == "score":
            regions = map(access.region, access.units_of(team))
            tiles, where = in_order(tiles_of(goal.zone, scenario.board).difference(*regions))
            if tiles:
                problem = f"scores on {where}, where none of its units can stand. Open a path."
                yield fault_at("never_used", path, problem, tiles=tiles)


def behaviour_violations(scenario: Scenario) -> Violations:
    for name, unit in scenario.placements():
        if unit.behaviour and not scenario.teams[name].behaviour:
            problem = (
                f"is {unit.behaviour!r}, but its team has no behaviour, so a player plays it. "
                f"Remove it, or give teams.{name} one."
            )
            yield fault_at("conflicting_rules", f"units.{unit.id}.behaviour", problem, unit=unit.id)


def behaviour_warnings(scenario: Scenario) -> Violations:
    ids = [unit.id for _, unit in scenario.placements()]
    for name, team in scenario.teams.items():
        if team.prefer is not None and not team.behaviour:
            problem = "is set, but only a behaviour reads it. Give the team one, or remove it."
            yield fault_at("never_used", prefer_path(name), problem)
        elif team.prefer is not None:
            for each in sorted(_ids_asked(scenario._programs.by_path[prefer_path(name)]) - {*ids}):
                problem = f"asks for {each!r}, but no unit has that id. {suggestion(each, ids)}"
                yield fault_at("never_used", prefer_path(name), problem)


def _ids_asked(formula: Program) -> set[str]:
    """The words that it compares with the id of a unit."""
    compared = [[each.item, *each.options] for each in formula.all_of(OneOf)]
    compared += [
        [each.first, *(side for _, side in each.steps)] for each in formula.all_of(Compare)
    ]
    return {
        str(side.value)
        for sides in compared
        if any(isinstance(s, Stat) and (s.kind, s.key) == ("unit", "id") for s in sides)
        for side in sides
        if isinstance(side, Constant)
    }
