"""What clicks and drags on the studio's map mean. It holds no widget."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from battleforge.core.errors import UsageError
from battleforge.tactics.editing import goals, painting, units
from battleforge.tactics.editing.goals import GoalSlot
from battleforge.tactics.editing.symmetry import Symmetry
from battleforge.tactics.editing.unit_ids import lost_names_text
from battleforge.tactics.editing.units import UnitSlot
from battleforge.tactics.grid.board import Tile
from battleforge.tactics.model.goals import GoalKind
from battleforge.tactics.model.scenario import Placement, Scenario
from battleforge.tactics.model.zones import is_in
from battleforge.widgets.edit_session import EditSession

StrokeShape = Literal["brush", "rectangle", "fill"]


class Tool(NamedTuple):
    kind: Literal["select", "terrain", "zone", "unit", "objective", "goal", "remove"]
    name: str | None = None  # which terrain, team or archetype
    position: int = 0  # which of the team's goals

    @property
    def paints(self) -> bool:
        return self.kind in ("terrain", "zone", "goal")

    @property
    def goal(self) -> GoalSlot | None:
        return GoalSlot(self.name, self.position) if self.kind == "goal" and self.name else None


SELECT, OBJECTIVE, REMOVE, NO_ZONE = Tool("select"), Tool("objective"), Tool("remove"), Tool("zone")


@dataclass(eq=False)
class Stroke:
    """A drag, from the press to the release."""

    base: Scenario
    tool: Tool
    start: Tile
    last: Tile
    trail: set[Tile]
    held: UnitSlot | None


class Mapmaker:
    def __init__(self, session: EditSession[Scenario]) -> None:
        self.session = session
        self.shape: StrokeShape = "brush"
        self.symmetry: Symmetry = "none"
        self.overlay: str | None = None
        self.hover: Tile | None = None
        self.on_inspect: Callable[[], None] = lambda: None  # a unit was clicked
        self._tool = SELECT
        self._slot: UnitSlot | None = None
        self._stroke: Stroke | None = None

    @property
    def scenario(self) -> Scenario:
        return self.session.document

    def tools(self) -> list[Tool]:
        catalog = self.scenario.catalog
        return [
            *(Tool("terrain", name) for name in catalog.terrain),
            *(Tool("zone", name) for name in self.scenario.teams),
            NO_ZONE,
            *(
                Tool("goal", *at)
                for at, goal in goals.goals_by_slot(self.scenario).items()
                if goal.zone_key
            ),
            *(Tool("unit", name) for name in catalog.archetypes),
            *(SELECT, OBJECTIVE, REMOVE),
        ]

    @property
    def tool(self) -> Tool:
        return self._tool if self._tool in self.tools() else SELECT

    def pick(self, tool: Tool) -> None:
        self._tool = tool

    @property
    def slot(self) -> UnitSlot | None:
        """Where the selected unit is listed."""
        return self._slot if self._slot in dict(units.slots(self.scenario)) else None

    @property
    def selected(self) -> Placement | None:
        return None if (slot := self.slot) is None else units.unit_in(self.scenario, slot)

    def select(self, slot: UnitSlot | None) -> None:
        self._slot = slot

    @property
    def stroke(self) -> Stroke | None:
        """Any other edit, or an undo, has ended it."""
        return self._stroke if self.session.is_drawing else None

    def press(self, tile: Tile) -> None:
        scenario, tool = self.scenario, self.tool
        self.session.end_gesture()
        held = units.slot_at(scenario, tile) if tool.kind in ("select", "unit") else None
        if tool.kind in ("select", "unit", "remove"):
            self._slot = held
        if held is None and tool == SELECT:
            if tile != scenario.victory.objective:
                return
            tool = OBJECTIVE
        elif held is None and tool != REMOVE and tile not in scenario.board:
            return
        self._stroke = Stroke(scenario, tool, tile, tile, {tile}, held)
        self._apply(self._stroke)

    def drag(self, tile: Tile) -> None:
        if (stroke := self.stroke) is None or tile == stroke.last:
            return
        board = stroke.base.board
        inside = min(max(tile[0], 0), board.width - 1), min(max(tile[1], 0), board.height - 1)
        stroke.trail |= painting.line(board.grid, stroke.last, tile)
        stroke.last = tile if stroke.tool.paints or stroke.tool == REMOVE else inside
        self._apply(stroke)

    def release(self) -> str | None:
        if (stroke := self.stroke) is None:
            return None
        self.session.end_gesture()
        if stroke.held is not None and stroke.trail == {stroke.start}:
            self.on_inspect()
        return lost_names_text(stroke.base, self.scenario)

    def cancel(self) -> None:
        """Give up the stroke, or else go back to selecting."""
        if (stroke := self.stroke) is not None:
            self.session.edit(lambda base: base, stroke)
            self.session.end_gesture()
        else:
            self._tool, self._slot = SELECT, None

    def remove_selected(self) -> str:
        if (slot := self.slot) is None:
            raise UsageError("First click the unit to remove.")
        before, self._slot = self.scenario, None
        self.session.edit(lambda scenario: units.without_unit(scenario, slot))
        losses = lost_names_text(before, self.scenario)
        return f"Removed {units.unit_in(before, slot).id}. {losses}".strip()

    def change_team(self, team: str) -> str | None:
        if (slot := self.slot) is None or team == slot.team:
            return None
        before = self.scenario
        self.session.edit(lambda scenario: units.with_unit_in_team(scenario, slot, team))
        self._slot = UnitSlot(team, len(self.scenario.teams[team].units) - 1)
        return lost_names_text(before, self.scenario)

    def add_goal(self, team: str, kind: GoalKind) -> None:
        """If it has tiles, the next stroke paints them."""
        self.session.edit(lambda scenario: goals.with_goal(scenario, team, kind))
        self._tool = Tool("goal", team, len(self.scenario.teams[team].goals) - 1)

    def remove_goal(self, slot: GoalSlot) -> None:
        self.session.edit(lambda scenario: goals.without_goal(scenario, slot))
        if self._tool.goal:  # another may have taken its place
            self._tool = SELECT

    def _apply(self, stroke: Stroke) -> None:
        self.session.edit(lambda base: self._stroked(base, stroke), stroke)
        self.session.is_drawing = True
        if stroke.tool.kind == "unit" and stroke.held is None:
            self._slot = units.slot_at(self.scenario, stroke.last)

    def _stroked(self, base: Scenario, stroke: Stroke) -> Scenario:
        (kind, name, _), symmetry = stroke.tool, self.symmetry
        if stroke.held is not None:
            return units.with_unit_moved(base, stroke.held, stroke.last, symmetry)
        if kind == "terrain" and name:
            return painting.with_terrain(base, self._covered(stroke), name, symmetry)
        if kind == "zone":
            return painting.with_zone(base, self._covered(stroke), name, symmetry)
        if goal := stroke.tool.goal:
            adds = stroke.start not in goals.tiles_of_goal(base, goal)
            return goals.with_goal_tiles(base, goal, self._covered(stroke), adds, symmetry)
        if kind == "unit" and name:
            return units.with_unit(base, name, stroke.last, symmetry)
        if kind == "objective":
            return units.with_objective(base, stroke.last)
        # A tile loses its unit before its objective, so that one click takes one thing.
        objective = base.victory.objective
        if objective and objective in stroke.trail and units.slot_at(base, objective) is None:
            base = units.with_objective(base, None)
        for tile in sorted(stroke.trail):
            if slot := units.slot_at(base, tile):
                base = units.without_unit(base, slot, symmetry)
        return base

    def _covered(self, stroke: Stroke) -> set[Tile]:
        base, board = stroke.base, stroke.base.board

        zones = [team.zone for team in base.teams.values() if stroke.tool.kind == "zone"]
        if slot := stroke.tool.goal:
            zones = [goals.goals_by_slot(base)[slot].zone]

        def look(tile: Tile) -> object:
            """A fill stops at other terrain, and at the edge of any zone that it paints."""
            return board.terrain_id(tile), [is_in(zone, tile) for zone in zones]

        if self.shape == "fill":
            return painting.flood(board, stroke.start, look)
        is_brush = self.shape == "brush"
        tiles = stroke.trail if is_brush else painting.rectangle(stroke.start, stroke.last)
        return {tile for tile in tiles if tile in board}

    def advice(self) -> str:
        """What the tool in hand does."""
        kind, name, _ = self.tool
        how = {"brush": "Click or drag", "rectangle": "Drag a rectangle", "fill": "Click an area"}
        return {
            "select": "Drag a unit to move it, or click it to edit it. Pick a tool to paint.",
            "terrain": f"{how[self.shape]} to paint {name}.",
            "zone": f"{how[self.shape]} to "
            + (f"paint where {name} may start." if name else "take tiles out of the zones."),
            "unit": f"Click to place a new {name}. It joins the team whose zone is nearest.",
            "objective": "Click the tile that the teams fight to hold.",
            "goal": f"{how[self.shape]} to mark tiles for this goal of {name}. "
            "Start on a marked tile to clear them.",
            "remove": "Click a unit, or the objective, to remove it.",
        }[kind]
