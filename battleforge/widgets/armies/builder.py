"""The list builder."""

from functools import partial

from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.armies.model.lists import ArmyList
from battleforge.core.errors import InvalidDesignError
from battleforge.widgets.armies.builder_state import BuilderState
from battleforge.widgets.armies.inspector import Inspector
from battleforge.widgets.armies.list_page import ListPage
from battleforge.widgets.armies.opponents import Opponents
from battleforge.widgets.armies.pieces import Entry, html
from battleforge.widgets.armies.roster_page import RosterPage, TextPage
from battleforge.widgets.controls import HTML
from battleforge.widgets.forms.rows import parsed_number
from battleforge.widgets.parts import box, resource
from battleforge.widgets.playing import play
from battleforge.widgets.studio.base_editor import PLAYTEST, BaseEditor
from battleforge.widgets.studio.pages import Pages, Tabs


class Builder(BaseEditor):
    """`value` is the list as it stands. The catalog stays the one that the list came with."""

    def __init__(self, army: ArmyList) -> None:
        catalog = army._catalog()
        if violations := catalog.validate():
            raise InvalidDesignError(f"The army catalog {catalog.id}", violations)
        self._state = state = BuilderState(army, catalog)
        super().__init__(state.session)
        self._name = Entry(self._rename, "bf-text", "The list's name")
        self._limit = Entry(self._set_limit, "bf-number", "The points limit")
        self._meter = HTML().add_class("bf-fill-out")
        pages: Pages = {
            "List": partial(ListPage, state),
            "Roster": partial(RosterPage, state),
            "Text": partial(TextPage, state),
        }
        self._tabs, self._inspector = Tabs(self._session, pages), Inspector(state)
        self._opponents = Opponents(army.origin, catalog)
        body = box(
            "bf-body",
            box("bf-budget", self._name, HTML("Limit"), self._limit, self._meter),
            self._tabs.widget,
            box("bf-sidebar", self._status, self._inspector.widget, self._opponents.widget),
        )
        self._lay_out(body.add_class("bf-builder"), self._play, resource("armies/armies.css"))

    def _rename(self, name: str) -> None:
        self._state.edit(lambda army: army.rename(name))

    def _set_limit(self, text: str) -> None:
        digits = text.replace(",", "") if text[-4:-3] == "," else text  # 2,000 but not 2,5
        self._state.edit(lambda army: army.set_limit(int(parsed_number(digits, int, "Limit"))))

    def _show_body(self) -> None:
        army, review = self._state.army, self._state.review
        self._name.show(army.name)
        self._limit.show(army.points_limit)
        self._tabs.refresh()
        self._inspector.refresh()
        self._opponents.refresh(army.origin)
        found = review.problems.all, review.warnings.all
        self._meter.value = html["meter"](
            review.costs.total, army.points_limit, army._models, *found
        )

    def _heading(self) -> str:
        return f"Army list for {self._state.catalog.edition}"

    def _hint(self) -> str:
        if not self._state.army.detachments:
            return "Add a detachment to begin."
        return "Add a unit with its + button. Click one to set its models and options."

    def _play(self) -> None:
        self._require_playable()
        self._open(PLAYTEST, play(self._opponents.battle(self.value), DEFAULT_BOT))
