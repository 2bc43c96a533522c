"""The page of each team's ways to win."""

from functools import cache, partial
from html import escape

from battleforge.core.model.fields import dotted
from battleforge.core.text.words import counted
from battleforge.tactics.editing.goals import GoalSlot, tiles_of_goal
from battleforge.tactics.model.goals import Goal, GoalKind
from battleforge.tactics.rules.goal_text import ways_to_win
from battleforge.widgets.controls import HTML
from battleforge.widgets.forms.groups import Forms
from battleforge.widgets.forms.rows import Control
from battleforge.widgets.parts import (
    Chip,
    Chips,
    Pool,
    box,
    button,
    set_visible,
    with_code,
)
from battleforge.widgets.tactics.studio.map_page import StrokeSettings, labelled
from battleforge.widgets.tactics.studio.mapmaker import SELECT, Mapmaker, Tool

MEANINGS: dict[GoalKind, str] = {
    "defeat": "These enemies must all fall",
    "reach": "One of these units gets to a marked tile",
    "score": "A point a round for each marked tile held",
    "survive": "The team lasts this many rounds",
}


class GoalsPage:
    def __init__(self, maker: Mapmaker, forms: Forms) -> None:
        self._maker, self._strokes = maker, StrokeSettings(maker)
        self._teams = Pool("bf-teams-goals", lambda _: _TeamGoals(maker, forms))
        self.widget = box("bf-page", self._teams.widget, self._strokes.widget)

    def refresh(self) -> None:
        scenario = self._maker.scenario
        for part, team in zip(self._teams.take(len(scenario.teams)), scenario.teams, strict=True):
            part.show(team)
        set_visible(self._strokes.widget, any(goal.zone_key for _, goal in scenario.goals()))
        self._strokes.refresh()


class _TeamGoals:
    def __init__(self, maker: Mapmaker, forms: Forms) -> None:
        self._maker, self._team = maker, ""
        self._sentence = HTML().add_class("bf-sentence")
        self._goals = Pool("bf-goals", lambda _: _GoalForm(maker, forms))
        add = Chips(lambda kind: maker.session.do(partial(maker.add_goal, self._team, kind)))
        add.show(Chip(kind, f"+ {kind}", meaning) for kind, meaning in MEANINGS.items())
        self.widget = box("bf-form", self._sentence, self._goals.widget, add)
        self.widget.add_class("bf-team-goals")

    def show(self, team: str) -> None:
        scenario, self._team = self._maker.scenario, team
        self._sentence.value = (
            f"<b>{escape(team)}</b> wins by {escape(ways_to_win(scenario, team))}."
        )
        goals = scenario.teams[team].goals
        for position, form in enumerate(self._goals.take(len(goals))):
            form.show(GoalSlot(team, position), goals[position])
        set_visible(self._goals.widget, goals)


class _GoalForm:
    def __init__(self, maker: Mapmaker, forms: Forms) -> None:
        self._maker, self._slot, do = maker, GoalSlot("", 0), maker.session.do
        self._form = cache(partial(_form_for, forms))
        self._title, self._problems = (
            HTML().add_class("bf-heading"),
            HTML().add_class("bf-mistakes"),
        )
        self._paint = Chips(
            lambda tool: do(partial(maker.pick, SELECT if tool == maker.tool else tool))
        )
        self._count = HTML()
        self._tiles = labelled("tiles", self._count, self._paint)
        remove = button("Remove", partial(do, lambda: maker.remove_goal(self._slot)))
        self._heading = box("bf-line-up", self._title, remove)
        self.widget = box("bf-item").add_class("bf-goal")

    def show(self, slot: GoalSlot, goal: Goal) -> None:
        scenario, self._slot = self._maker.scenario, slot
        self._title.value = f"<b>{goal.kind}</b> {MEANINGS[goal.kind]}"
        (form := self._form(goal.kind)).show(slot.path)
        self.widget.children = [self._heading, form.widget, self._tiles, self._problems]
        tool = Tool("goal", *slot)
        self._paint.show([Chip(tool, "Paint", "Mark its tiles on the map")], [self._maker.tool])
        self._count.value = counted(len(tiles_of_goal(scenario, slot)), "tile")
        set_visible(self._tiles, goal.zone_key)
        self._show_problems(dotted(slot.path))

    def _show_problems(self, path: str) -> None:
        scenario = self._maker.scenario
        kind, found = "bf-mistake", scenario.validate()
        if not found:
            kind, found = "bf-doubt", scenario.warnings()
        texts = [
            each.message.removeprefix(path) for each in found if each.values.get("path") == path
        ]
        self._problems.value = "".join(
            f'<div class="{kind}">This goal{with_code(text)}</div>' for text in texts
        )
        set_visible(self._problems, texts)


def _form_for(forms: Forms, kind: GoalKind) -> Control:
    """Tiles are painted, and have no field."""
    key = "units" if kind == "reach" else kind
    return forms.form(Goal, lambda field: field.name == key)
