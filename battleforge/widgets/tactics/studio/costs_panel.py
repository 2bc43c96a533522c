"""What each archetype pays to enter each terrain, beside the page on which that is written."""

from typing import Any

from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.programs import COST
from battleforge.tactics.model.scenario import Scenario
from battleforge.widgets.controls import HTML
from battleforge.widgets.edit_session import EditSession
from battleforge.widgets.parts import box, macros, set_class

_macros = macros("tactics/studio/costs.html")


class CostsPanel:
    def __init__(self, session: EditSession[Any]) -> None:
        self._session, self._table = session, HTML().add_class("bf-figures")
        self._title = HTML().add_class("bf-grow")
        self.widget = box("bf-form", box("bf-line-up", self._title), self._table)

    def show(self, page: str) -> None:
        """While the formula has a mistake, the last figures stay, dimmed."""
        design = self._session.document
        catalog: Catalog = design.catalog if isinstance(design, Scenario) else design
        is_waiting = any(each.values["path"] == COST for each in design._programs.violations)
        note = "waiting for the formula to be mended" if is_waiting else "a dash is closed ground"
        self._title.value = f"<b>Cost to enter</b> <span>{note}</span>"
        set_class(self.widget, "bf-waiting", is_waiting)
        if not is_waiting:
            rows = {
                name: (catalog.bounds(name, "speed").default, catalog.entry_costs(name))
                for name in catalog.archetypes
            }
            self._table.value = str(_macros["costs"](catalog.terrain, rows))
