"""What names a unit by its id: goals, survival targets and formulas."""

import re
from collections.abc import Iterator

from battleforge.core.model.changes import Change
from battleforge.core.model.editing import unused_id, with_id_replaced
from battleforge.core.model.fields import KeyPath, dotted, walk
from battleforge.core.model.file_model import Data
from battleforge.core.model.targets import SURVIVAL
from battleforge.core.text.words import listed
from battleforge.tactics.model.goals import Goal
from battleforge.tactics.model.scenario import Scenario

# A unit's id against a word or a list of words, either way round.
_WORDS = r"""(?:"[^"\n]*"|'[^'\n]*'|\[[^\]\n]*\]|\([^)\n]*\))"""
_ID, _IS = r"\b(?!\w*(?:weapon|terrain)\.)\w+\.id\b", r"\s*(?:[=!]=|(?:not\s+)?in\b)\s*"
_COMPARISON = re.compile(f"{_ID}{_IS}{_WORDS}|{_WORDS}{_IS}{_ID}")


def _teams_by_id(scenario: Scenario) -> dict[str, set[str]]:
    """A draft may repeat an id."""
    found: dict[str, set[str]] = {}
    for team, unit in scenario.placements():
        found.setdefault(unit.id, set()).add(team)
    return found


def with_unit_renamed(scenario: Scenario, unit: KeyPath, old: str, new: str) -> Scenario:
    """What names the old id follows, unless another unit has that too."""
    scenario = scenario.tweak({dotted((*unit, "id")): new})
    if old in _teams_by_id(scenario):
        return scenario
    metrics = (f"{SURVIVAL}.{each}" for each in (old, new))
    values = {"targets": with_id_replaced(scenario.targets, *metrics)}
    for path, field, value in walk(scenario):
        if field.hint.refers_to == "units" and old in (value or ()):
            values[dotted(path)] = with_id_replaced(value, old, new)
        elif field.hint.control == "formula" and isinstance(value, str) and old in value:
            values[dotted(path)] = _COMPARISON.sub(lambda m: _requoted(m[0], old, new), value)
    return scenario.tweak(values)


def _requoted(text: str, old: str, new: str) -> str:
    for quote in "\"'":
        text = text.replace(
            quote + old + quote, repr(new) if {quote, "\\"} & {*new} else quote + new + quote
        )
    return text


def unit_renames(before: Scenario, after: Scenario) -> Iterator[Change]:
    """Where an id is gone, and a unit of the same kind with a new id is on its tile."""
    had, has = _teams_by_id(before), _teams_by_id(after)
    gone = {(t, u.at, u.archetype): u.id for t, u in before.placements() if u.id not in has}
    for name, team in after.teams.items():
        for at, unit in enumerate(team.units):
            if unit.id not in had and (old := gone.get((name, unit.at, unit.archetype))):
                yield Change("renamed", ("teams", name, "units", at), old, unit.id)


def without_lost_names(before: Scenario, after: Scenario) -> Scenario:
    """Goals stop naming units that have left their team, and go if they then name none."""
    had, has = _teams_by_id(before), _teams_by_id(after)
    lost = {unit for unit, teams in had.items() if not teams & has.get(unit, set())}
    values: Data = {
        f"targets.{metric}": None
        for unit in lost - has.keys()
        if (metric := f"{SURVIVAL}.{unit}") in after.targets
    }

    def kept(team: str, goal: Goal) -> Iterator[object]:
        def fits(unit: str) -> bool:
            return unit in has and (team in has[unit]) != (goal.kind == "defeat")

        ids = tuple(each for each in goal.unit_ids if each not in lost or fits(each))
        if ids == goal.unit_ids:
            yield goal
        elif ids:
            yield goal.to_data() | {"defeat" if goal.kind == "defeat" else "units": ids}

    for name, team in after.teams.items():
        if (goals := tuple(each for goal in team.goals for each in kept(name, goal))) != team.goals:
            values[f"teams.{name}.goals"] = goals
    return after.tweak(values) if values else after


def lost_names_text(before: Scenario, after: Scenario) -> str:
    """What `without_lost_names` took away, in sentences."""
    sentences = []
    for name in (name for name in after.teams if name in before.teams):
        old, new = (each.teams[name].goals for each in (before, after))
        was, now = ([unit for goal in goals for unit in goal.unit_ids] for goals in (old, new))
        if gone := [unit for unit in dict.fromkeys(was) if was.count(unit) > now.count(unit)]:
            how = (
                "lost the goal that named" if len(new) < len(old) else "has no goal now that names"
            )
            sentences.append(f"Team {name} {how} {listed(gone)}.")
    if targets := [metric for metric in before.targets if metric not in after.targets]:
        sentences.append(f"There is no target now for {listed(targets)}.")
    return " ".join(sentences)


def with_fresh_ids(scenario: Scenario, team: Data) -> Data:
    """A copy of a team. Its `reach` goals name its own units."""
    taken, names = set(_teams_by_id(scenario)), dict[str, str]()
    for unit in team["units"]:
        names[unit["id"]] = unit["id"] = unused_id(unit["id"], taken)
        taken.add(unit["id"])
    for goal in (goal for goal in team.get("goals", ()) if "units" in goal):
        goal["units"] = [names.get(each, each) for each in goal["units"]]
    return team
