"""The studio's canvas: it passes the pointer to a `Mapmaker`, and shows the result."""

from functools import partial

from battleforge.analysis.running.forecast import Reading
from battleforge.analysis.tactics.engines import CompiledEngine
from battleforge.core.drawing.shapes import Picture
from battleforge.core.text.words import listed
from battleforge.tactics.editing.units import slot_at, unit_in
from battleforge.tactics.grid.board import Tile, tile_text
from battleforge.tactics.picture import scenario_picture
from battleforge.tactics.simulator.encoding.layout import Array
from battleforge.tactics.text.descriptions import terrain_text
from battleforge.widgets.canvas import PictureCanvas
from battleforge.widgets.controls import HTML
from battleforge.widgets.parts import Chip, Chips, box
from battleforge.widgets.tactics.studio.map_picture import frame_of, map_picture, marked_tiles
from battleforge.widgets.tactics.studio.mapmaker import SELECT, Mapmaker

OVERLAYS = {"stand": "turns ended", "fight": "health lost", "fall": "units defeated"}


class MapStage:
    def __init__(self, maker: Mapmaker) -> None:
        self._maker, self._session = maker, maker.session
        self._traffic: tuple[Reading, str, Array] | None = None
        self._canvas = PictureCanvas(fits_window=False)
        self._canvas.on_release(self._on_release)  # before the hover that leaving also causes
        self._canvas.on_pointer(self._on_hover, self._on_press)
        self._canvas.on_key_down(self._on_key)
        self._overlays = Chips(lambda kind: self._session.do(partial(self._toggle_overlay, kind)))
        overlays = box("bf-overlays", HTML("Show where units"), self._overlays)
        self.widget = box("bf-map", overlays, box("bf-canvas-box", self._canvas))

    def refresh(self, reading: Reading | None) -> None:
        kind = self._maker.overlay
        if reading is None or kind is None or not isinstance(reading.engine, CompiledEngine):
            self._traffic = None
        elif self._traffic is None or self._traffic[0] is not reading or self._traffic[1] != kind:
            self._traffic = reading, kind, reading.engine.traffic(kind)
        self._canvas.show(map_picture(self._maker, self._traffic[2] if self._traffic else None))
        maker = self._maker
        self._canvas.keep_escape(maker.stroke or maker.slot or maker.tool != SELECT)
        chips = (Chip(each, each, f"Discs show the {what}") for each, what in OVERLAYS.items())
        self._overlays.show(chips, [kind])

    def still(self) -> Picture:
        return scenario_picture(self._maker.scenario)

    def hint(self) -> str:
        maker, scenario = self._maker, self._maker.scenario
        if maker.hover is None:
            if maker.overlay is None:
                return maker.advice()
            return f"A disc's size shows the {OVERLAYS[maker.overlay]} there, and its colour whose."
        for problem in scenario.validate():
            if maker.hover in marked_tiles(scenario, problem):
                return problem.message
        if maker.hover not in scenario.board:
            return maker.advice()
        return f"{self._tile_text(maker.hover)} {self._traffic_text(maker.hover) or maker.advice()}"

    def _tile_text(self, tile: Tile) -> str:
        scenario, board = self._maker.scenario, self._maker.scenario.board
        if slot := slot_at(scenario, tile):
            unit = unit_in(scenario, slot)
            arms = f", with {listed(unit.weapons)}" if unit.weapons else ""
            return f"{tile_text(tile)}: {unit.id}, {unit.archetype} of {slot.team}{arms}."
        facts = terrain_text(scenario.catalog, board.terrain(tile))
        return f"{tile_text(tile)}: {board.terrain_id(tile)}, {facts}."

    def _traffic_text(self, tile: Tile) -> str | None:
        if self._traffic is None:
            return None
        _, kind, traffic = self._traffic
        amounts = zip(self._maker.scenario.teams, traffic[:, tile[1], tile[0]], strict=True)
        shares = listed(f"{team} {amount:.2f}" for team, amount in amounts)
        return f"{OVERLAYS[kind].capitalize()} here in an average match: {shares}."

    def _toggle_overlay(self, kind: str) -> None:
        self._maker.overlay = None if kind == self._maker.overlay else kind

    def _on_press(self, x: float, y: float) -> None:
        frame = frame_of(self._maker)
        if (tile := frame.layout.any_tile_at(x, y)) in frame:
            self._maker.hover = tile
            self._session.do(partial(self._maker.press, tile))

    def _on_hover(self, x: float, y: float) -> None:
        maker, frame = self._maker, frame_of(self._maker)
        tile = frame.layout.any_tile_at(x, y)
        hover = tile if tile in frame else None
        if hover != maker.hover or (maker.stroke and hover is None):
            with self._session.reporting():
                if hover is not None and maker.hover is not None:
                    self._session.notice = None
                maker.hover = hover
                maker.drag(tile)

    def _on_release(self) -> None:
        if self._maker.stroke is not None:
            self._session.do(self._maker.release)

    def _on_key(self, key: str, *_modifiers: bool) -> None:
        if key == "Escape":
            self._session.do(self._maker.cancel)
        elif key in ("Delete", "Backspace"):
            self._session.do(self._maker.remove_selected)
