"""The page of map tools."""

from functools import partial
from typing import get_args

from ipywidgets import Widget

from battleforge.tactics.editing.goals import goals_by_slot
from battleforge.tactics.editing.resizing import Edges, resize_text, resized
from battleforge.tactics.editing.symmetry import Symmetry, unmirrored_text
from battleforge.tactics.model.catalog_tables import Rules
from battleforge.tactics.rules.goal_text import way_text
from battleforge.tactics.text.descriptions import terrain_text
from battleforge.widgets.controls import HTML, Box, Text
from battleforge.widgets.forms.groups import Forms
from battleforge.widgets.forms.rows import parsed_number
from battleforge.widgets.parts import Chip, Chips, Menu, box, button, set_visible
from battleforge.widgets.tactics.studio.mapmaker import NO_ZONE, Mapmaker, StrokeShape, Tool
from battleforge.widgets.tactics.studio.swatches import swatch

GROUPS = {
    "tools": ("select", "objective", "remove"),
    "terrain": ("terrain",),
    "zones": ("zone",),
    "goals": ("goal",),
    "units": ("unit",),
}


def labelled(label: str, *widgets: Widget) -> Box:
    row = box("bf-row", HTML(label).add_class("bf-label"), box("bf-inputs", *widgets))
    return row.add_class(f"bf-field-{label}")


class StrokeSettings:
    """The shape and the mirror, for any page that paints."""

    def __init__(self, maker: Mapmaker) -> None:
        self._maker = maker

        def choose(setting: str, value: object) -> None:
            maker.session.do(partial(setattr, maker, setting, value))

        self._shapes = Chips(partial(choose, "shape"))
        self._symmetry = Menu(partial(choose, "symmetry"), "Do everything twice, in mirror image")
        self._note = HTML().add_class("bf-mirror-note")
        rows = labelled("stroke", self._shapes), labelled("mirror", self._symmetry)
        self.widget = box("bf-form", *rows, self._note).add_class("bf-palette")

    def refresh(self) -> None:
        maker = self._maker
        self._shapes.show((Chip(each, each) for each in get_args(StrokeShape)), [maker.shape])
        self._symmetry.show(((each, each) for each in get_args(Symmetry)), maker.symmetry)
        self._note.value = unmirrored_text(maker.scenario.board, maker.symmetry)
        set_visible(self._note, self._note.value)


class MapPage:
    def __init__(self, maker: Mapmaker, forms: Forms) -> None:
        self._maker, do = maker, maker.session.do
        self._palette = {name: Chips(lambda t: do(partial(maker.pick, t))) for name in GROUPS}
        self._rows = {name: labelled(name, chips) for name, chips in self._palette.items()}
        self._strokes = StrokeSettings(maker)
        self._grid = forms.form(Rules, lambda field: field.name == "grid")
        self._sides = [
            Text(tooltip=name, continuous_update=False).add_class("bf-number")
            for name in ("Width", "Height")
        ]
        self._size = 0, 0
        self._edges: Edges = "right and bottom"
        edges = Menu(partial(setattr, self, "_edges"), "Where rows and columns are added or cut")
        edges.show(((each, f"at {each}") for each in get_args(Edges)), self._edges)
        self._style = HTML().add_class("bf-hidden")
        self.widget = box(
            "bf-page",
            self._style,
            *self._rows.values(),
            self._strokes.widget,
            self._grid.widget,
            labelled(
                "size", *self._sides, edges, button("Resize", partial(do, self._resize))
            ).add_class("bf-submits"),
        ).add_class("bf-palette")

    def refresh(self) -> None:
        maker, scenario = self._maker, self._maker.scenario
        swatches = {tool: swatch(scenario, tool) for tool in maker.tools()}
        self._style.value = f"<style>{''.join(rule for _, rule in swatches.values())}</style>"
        for name, chips in self._palette.items():
            tools = (tool for tool in swatches if tool.kind in GROUPS[name])
            chips.show((self._chip(tool, swatches[tool][0]) for tool in tools), [maker.tool])
        set_visible(self._rows["goals"], self._palette["goals"].children)
        self._strokes.refresh()
        self._grid.show(("catalog", "rules"))
        if (size := (scenario.board.width, scenario.board.height)) != self._size:
            self._size = size
            for side, length in zip(self._sides, size, strict=True):
                side.value = str(length)

    def _chip(self, tool: Tool, kind: str) -> Chip:
        label = tool.name or ("no zone" if tool == NO_ZONE else tool.kind)
        scenario, tooltip = self._maker.scenario, ""
        catalog = scenario.catalog
        if tool.kind == "terrain":
            tooltip = f"{label}: {terrain_text(catalog, catalog.terrain[label])}"
        if tool.goal:
            goal = goals_by_slot(scenario)[tool.goal]
            label, tooltip = f"{label}: {goal.kind}", f"{label} wins by {way_text(scenario, goal)}"
        return Chip(tool, label, tooltip, kind)

    def _resize(self) -> str:
        width, height = (int(parsed_number(side.value, int, side.tooltip)) for side in self._sides)
        before = self._maker.scenario
        self._maker.session.edit(lambda scenario: resized(scenario, width, height, self._edges))
        return resize_text(before, self._maker.scenario, (width, height))
