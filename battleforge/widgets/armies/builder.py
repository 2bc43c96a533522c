"""The list builder."""

from functools import partial

from battleforge.analysis.engines.bot_choice import DEFAULT_BOT
from battleforge.armies.model.lists import ArmyList
from battleforge.core.errors import InvalidDesignError
from battleforge.widgets.armies.builder_state import Drafting
from battleforge.widgets.armies.inspector import Inspector
from battleforge.widgets.armies.list_page import ListPage
from battleforge.widgets.armies.opponents import Opponents
from battleforge.widgets.armies.pieces import Entry, html
from battleforge.widgets.armies.roster_page import RosterPage, TextPage
from battleforge.widgets.controls import HTML
from battleforge.widgets.forms.rows import parsed_number
from battleforge.widgets.parts import box, resource
from battleforge.widgets.playing import play
from battleforge.widgets.studio.base_editor import PLAYTEST, Shell
from battleforge.widgets.studio.pages import Pages, Tabs


class Builder(Shell):
    """`value` is the list as it stands. The catalog stays the one that the list came with."""

    def __init__(self, army: ArmyList) -> None:
        catalog = army._catalog()
        if violations := catalog.validate():
            raise InvalidDesignError(f"The army catalog {catalog.id}", violations)
        self._drafting = drafting = Drafting(army, catalog)
        super().__init__(drafting.session)
        self._name = Entry(self._rename, "bf-text", "The list's name")
        self._limit = Entry(self._set_limit, "bf-number", "The points limit")
        self._meter = HTML().add_class("bf-fill-out")
        pages: Pages = {
            "List": partial(ListPage, drafting),
            "Roster": partial(RosterPage, drafting),
            "Text": partial(TextPage, drafting),
        }
        self._tabs, self._inspector = Tabs(self._session, pages), Inspector(drafting)
        self._opponents = Opponents(army.origin, catalog)
        desk = box(
            "bf-desk",
            box("bf-budget", self._name, HTML("Limit"), self._limit, self._meter),
            self._tabs.widget,
            box("bf-flank", self._status, self._inspector.widget, self._opponents.widget),
        )
        self._furnish(desk.add_class("bf-builder"), self._play, resource("armies/armies.css"))

    def _rename(self, name: str) -> None:
        self._drafting.edit(lambda army: army.rename(name))

    def _set_limit(self, text: str) -> None:
        digits = text.replace(",", "") if text[-4:-3] == "," else text  # 2,000 but not 2,5
        self._drafting.edit(lambda army: army.set_limit(int(parsed_number(digits, int, "Limit"))))

    def _show_desk(self) -> None:
        army, review = self._drafting.army, self._drafting.review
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
        return f"Army list for {self._drafting.catalog.edition}"

    def _hint(self) -> str:
        if not self._drafting.army.detachments:
            return "Add a detachment to begin."
        return "Add a unit with its + button. Click one to set its models and options."

    def _play(self) -> None:
        self._require_playable()
        self._open(PLAYTEST, play(self._opponents.battle(self.value), DEFAULT_BOT))
