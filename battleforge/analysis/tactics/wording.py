"""What results and studies call a scenario's units, and its ways to win."""

from battleforge.analysis.results.endings import Ending, units_at_stake, ways_to_win
from battleforge.analysis.results.summary_text import names_of_units
from battleforge.tactics.model.changes.team_changes import named_units
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules.goal_text import way_text
from battleforge.tactics.text.names import called

names_of_units.register(Scenario, called)


@ways_to_win.register
def _ways_to_win(scenario: Scenario) -> dict[Ending, str]:
    names, ways = called(scenario), dict[Ending, list[str]]()
    for team, side in scenario.teams.items():
        for goal in side.goals:
            words = way_text(scenario, goal, names.__getitem__)
            ways.setdefault((team, goal.kind), []).append(words)
        if scenario.victory.condition == "hold_objective":
            ways[team, "objective"] = ["holding the objective"]
        ways[team, "eliminated"] = ["defeating every enemy"]
    return {ending: ", or ".join(words) for ending, words in ways.items()}


@units_at_stake.register
def _units_at_stake(scenario: Scenario) -> dict[str, str]:
    has_stakes = scenario.fixed_teams or any(scenario.goals()) or named_units(scenario)
    return {unit.id: team for team, unit in scenario.placements() if has_stakes}
