"""A designer's `reach` on many tiles at once. Tiles that it cannot tell apart share one run."""

from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

from battleforge.formulas.evaluation import Entry, run
from battleforge.tactics.grid.board import Tile
from battleforge.tactics.grid.sight import has_line
from battleforge.tactics.model.scenario import Scenario
from battleforge.tactics.rules.actions import Attack
from battleforge.tactics.rules.match import Match
from battleforge.tactics.rules.resolving.exchange import combat_of, reaches
from battleforge.tactics.rules.resolving.resolution import Resolution
from battleforge.tactics.rules.resolving.scenes import Roles, unit_entry
from battleforge.tactics.rules.units import Unit


def as_reach_sees(design: Scenario, unit: Unit) -> Hashable:
    """Units that share this reach alike, and are reached alike."""
    if (combat := design._programs.combat) is None:
        return ()
    entry = unit_entry(design, unit) | {"terrain": design.board.terrain_id(unit.at)}
    return tuple(entry[key] for kind, key in sorted(combat.reach.stats_read) if kind == "unit")


class _UnknownError(Exception):
    """The formula asks more than a `_Gap` holds."""


class _Gap(NamedTuple):
    """It stands in for the board, between an attacker and its target only."""

    ids: set[str]
    tiles: int
    is_clear: bool | None

    def distance(self, one: Entry, other: Entry) -> int:
        if {one["id"], other["id"]} != self.ids:
            raise _UnknownError
        return self.tiles

    def sees(self, one: Entry, other: Entry) -> bool:
        if {one["id"], other["id"]} != self.ids or self.is_clear is None:
            raise _UnknownError
        return self.is_clear


class Reach:
    """Of one attack, wherever its attacker stands, as long as `as_reach_sees` stays the same."""

    def __init__(self, match: Match, attack: Attack) -> None:
        state, board = Resolution(match), match.design.board
        self._design, self._attack, self._formula = match.design, attack, combat_of(state).reach
        roles = Roles(attack.unit, attack.target, attack.weapon, is_attacking=True)
        self._scene = state.scene(self._formula, roles)
        self._reads_terrain = ("unit", "terrain") in self._formula.stats_read
        self._answers: dict[tuple[str | None, int, bool | None], bool | None] = {}
        terrains = board.terrain_ids if self._reads_terrain else [None]
        gaps = range(board.width + board.height, 0, -1)
        possible = (g for g in gaps for t in terrains if self._answer(t, g, None) is not False)
        self.farthest = next(possible, 0)

    def covers(self, match: Match, start: Tile, tile: Tile) -> bool:
        """Were the target on that tile. In this match, the attacker stands on `start`."""
        board = self._design.board
        terrain = board.terrain_id(tile) if self._reads_terrain else None
        gap = board.distance(start, tile)
        if (answer := self._answer(terrain, gap, None)) is None:
            answer = self._answer(terrain, gap, has_line(board, start, tile))
        if answer is not None:
            return answer
        state = Resolution(match)
        state.units[self._attack.target] = state.units[self._attack.target]._with(at=tile)
        return reaches(state, self._attack)

    def _answer(self, terrain: str | None, gap: int, is_clear: bool | None) -> bool | None:
        """None if it depends on more than this."""
        key = terrain, gap, is_clear
        if key not in self._answers:
            if terrain is not None:
                self._scene.names["target"]["terrain"] = self._design.catalog.terrain_entry(terrain)
            board = _Gap({self._attack.unit, self._attack.target}, gap, is_clear)
            try:
                self._answers[key] = bool(run(self._formula, replace(self._scene, board=board)))
            except _UnknownError:
                self._answers[key] = None
        return self._answers[key]
