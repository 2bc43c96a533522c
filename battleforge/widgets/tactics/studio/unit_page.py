"""The page on which a unit is picked and edited."""

from functools import partial

from battleforge.core.drawing.colours import ORANGE, team_colours
from battleforge.tactics.editing.units import slots
from battleforge.tactics.model.scenario import Placement
from battleforge.widgets.controls import HTML
from battleforge.widgets.forms.groups import Forms
from battleforge.widgets.parts import Chip, Chips, Menu, box, button, set_visible
from battleforge.widgets.tactics.studio.map_page import labelled
from battleforge.widgets.tactics.studio.mapmaker import Mapmaker


class UnitPage:
    def __init__(self, maker: Mapmaker, forms: Forms) -> None:
        self._maker, do = maker, maker.session.do
        self._units = Chips(lambda slot: do(partial(maker.select, slot))).add_class("bf-entries")
        self._team = Menu(lambda team: do(partial(maker.change_team, team)))
        self._form = forms.form(Placement)
        remove = button("Remove", partial(do, maker.remove_selected))
        self._details = box("bf-form", self._form.widget, labelled("team", self._team, remove))
        self._nobody = HTML("Click a unit, here or on the map.").add_class("bf-heading")
        self.widget = box("bf-page", self._units, self._nobody, self._details)

    def refresh(self) -> None:
        scenario, slot = self._maker.scenario, self._maker.slot
        orange = [
            team for team in scenario.teams if team_colours(scenario.team_ids, team) == ORANGE
        ]
        chips = (
            Chip(each, unit.id, unit.archetype, "bf-orange" if each.team in orange else "bf-blue")
            for each, unit in slots(scenario)
        )
        self._units.show(chips, [slot])
        set_visible(self._nobody, slot is None)
        set_visible(self._details, slot is not None)
        if slot is not None:
            self._team.show(((team, team) for team in scenario.teams), slot.team)
            self._form.show(slot.path)
