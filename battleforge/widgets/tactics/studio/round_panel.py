"""Who goes when in a round, beside the page on which that is chosen."""

from typing import Any

from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.text.turn_text import places, teams_to_come, turn_rules_text
from battleforge.widgets.controls import HTML
from battleforge.widgets.edit_session import EditSession
from battleforge.widgets.parts import box, macros

_macros = macros("tactics/studio/round.html")


class RoundPanel:
    def __init__(self, session: EditSession[Any]) -> None:
        self._session, self._turns = session, HTML().add_class("bf-figures")
        title = HTML("<b>A round</b>").add_class("bf-grow")
        self.widget = box("bf-form", box("bf-line-up", title), self._turns)

    def show(self, page: str) -> None:
        """A catalog has no units, and a draft no match, so they get the rules alone."""
        design = self._session.document
        is_scenario = isinstance(design, Scenario)
        rules = turn_rules_text(design.catalog if is_scenario else design)
        turns = _turns(design) if is_scenario and not design.validate() else []
        self._turns.value = str(_macros["turns"](rules, turns))


def _turns(scenario: Scenario) -> list[str]:
    match, order = scenario.start(seed=0), scenario.catalog.turn.order
    if order == "initiative":
        return [f"{unit.id} of {unit.team}" for unit, _ in places(match)]
    who = "All" if order == "sides" else "One unit"
    return [f"{who} of {team}" for team in (match.active_team, *teams_to_come(match))]
