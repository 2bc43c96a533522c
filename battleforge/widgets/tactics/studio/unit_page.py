"""The page on which a unit is picked and edited."""

from functools import partial

from battleforge.core.drawing.colours import ORANGE, team_colours
from battleforge.tactics.editing.units import seats
from battleforge.tactics.model.scenario import Placement
from battleforge.widgets.controls import HTML
from battleforge.widgets.forms.groups import Forms
from battleforge.widgets.parts import Chip, Chips, Menu, box, button, set_visible
from battleforge.widgets.tactics.studio.map_page import labelled
from battleforge.widgets.tactics.studio.mapmaker import Mapmaker


class UnitPage:
    def __init__(self, maker: Mapmaker, forms: Forms) -> None:
        self._maker, do = maker, maker.session.do
        self._units = Chips(lambda seat: do(partial(maker.select, seat))).add_class("bf-entries")
        self._team = Menu(lambda team: do(partial(maker.change_team, team)))
        self._form = forms.form(Placement)
        remove = button("Remove", partial(do, maker.remove_selected))
        self._details = box("bf-form", self._form.widget, labelled("team", self._team, remove))
        self._nobody = HTML("Click a unit, here or on the map.").add_class("bf-heading")
        self.widget = box("bf-page", self._units, self._nobody, self._details)

    def refresh(self) -> None:
        scenario, seat = self._maker.scenario, self._maker.seat
        orange = [
            team for team in scenario.teams if team_colours(scenario.team_ids, team) == ORANGE
        ]
        chips = (
            Chip(each, unit.id, unit.archetype, "bf-orange" if each.team in orange else "bf-blue")
            for each, unit in seats(scenario)
        )
        self._units.show(chips, [seat])
        set_visible(self._nobody, seat is None)
        set_visible(self._details, seat is not None)
        if seat is not None:
            self._team.show(((team, team) for team in scenario.teams), seat.team)
            self._form.show(seat.path)
