"""Goals and the objective, from their own objects and from the properties of units and teams."""

import re
from collections.abc import Collection, Iterable

from battleforge.core.model.file_model import Data
from battleforge.core.text import cells
from battleforge.core.text.words import counted, shown, suggestion
from battleforge.files.importing.imported import id_of
from battleforge.files.importing.tiled.objects.level import OFF_THE_BOARD, Level
from battleforge.files.importing.tiled.objects.markers import Marker
from battleforge.files.importing.tiled.objects.meanings import Meaning, matching
from battleforge.files.importing.tiled.objects.units import PROTECTED, WANTED
from battleforge.files.importing.tiled.project import Reference
from battleforge.tactics.editing.goals import USUAL_POINTS
from battleforge.tactics.editing.painting import areas

USUAL_HOLD = 3
_NAMES_UNITS = re.compile(r"(units?|targets?|defeat)_?\d*")


class _UnclearError(ValueError):
    """Why an object is left out, and the fix."""


class Goals:
    """`rosters` has the units of the scenario's two teams, whether the map placed them or not."""

    def __init__(self, level: Level, rosters: dict[str, list[Data]], players: Collection[str]):
        self._level, self._rosters, self._players = level, rosters, players
        self._team_of = {unit["id"]: team for team, units in rosters.items() for unit in units}
        self.of: dict[str, list[Data]] = {team: [] for team in rosters}
        self.victory: Data | None = None
        self._read_units()
        for marker, meaning in level.goals.items():
            try:
                self._read_object(marker, meaning)
            except (_UnclearError, cells.CellError) as error:
                level.leave_out(marker, str(error))
        for team in rosters:
            self._read_team(team, level.teams[team].keys if team in level.teams else {})

    def _read_units(self) -> None:
        wanted: dict[str, list[str]] = {}
        for marker, unit in self._level.units.items():
            for key in (key for key in (*PROTECTED, *WANTED) if key in marker.properties):
                try:
                    is_set = key not in unit and cells.flag_in(marker.properties[key])
                except cells.CellError as error:
                    self._level.notes.append(f"Ignored the property {key} of {marker}: {error}")
                    continue
                for enemy in self._enemies([unit["id"]]) if is_set else ():
                    if key in PROTECTED:
                        self.of[enemy].append({"defeat": [unit["id"]]})
                    else:
                        wanted.setdefault(enemy, []).append(unit["id"])
        for team, ids in wanted.items():
            self.of[team].append({"defeat": [*dict.fromkeys(ids)]})

    def _read_team(self, team: str, keys: Data) -> None:
        if "defeat" in keys:
            try:
                self.of[team].append({"defeat": self._units([keys["defeat"]])})
            except _UnclearError as error:
                self._level.notes.append(f"Ignored the property defeat of team {team}: {error}")
        if "survive" in keys:
            self.of[team].append({"survive": keys["survive"]})
        scoring = next((goal for goal in self.of[team] if "tiles" in goal), None)
        if scoring is None and "score" in keys:
            self._level.notes.append(
                f"Ignored the property score of team {team}, which has no tile to score on. Mark "
                "those with objects of the class `score`."
            )
        if scoring is not None and scoring["score"] is None:
            scoring["score"] = keys.get("score", USUAL_POINTS)
            if "score" not in keys:
                self._level.notes.append(
                    f"Team {team} needs {USUAL_POINTS} points. For another number, give one of "
                    "its objects the property `score`."
                )

    def _read_object(self, marker: Marker, meaning: Meaning) -> None:
        role, given = meaning.role, marker.properties
        names = [value for key, value in given.items() if _NAMES_UNITS.fullmatch(key)]
        ids = self._units(names) if role in ("reach", "defeat") else []
        if role == "survive":
            if (rounds := _number(marker, "survive", "rounds")) is None:
                raise _UnclearError("it does not say how long. Give it the property `rounds`.")
            (team, *_) = self._teams(meaning, [])
            self.of[team].append({"survive": rounds})
        elif role == "defeat":
            ids = ids or self._units_under(marker)
            for team in self._enemies(ids):
                self.of[team].append({"defeat": ids})
        elif not (tiles := self._level.tiles(marker)):
            return
        elif role == "objective":
            self._read_objective(marker, len(tiles))
        elif role == "reach":
            for team in [self._team_of[ids[0]]] if ids else self._teams(meaning, self._players):
                self._goal(team, "reach", {"units": ids or None})["reach"] += areas(tiles)
        else:
            points = _number(marker, "score", "points")
            for team in self._teams(meaning, self._rosters):
                goal = self._goal(team, "tiles", {})
                goal["tiles"] += areas(tiles)
                goal["score"] = self._agreed(goal.get("score"), points, marker)

    def _agreed(self, earlier: int | None, points: int | None, marker: Marker) -> int | None:
        if earlier is not None and points not in (None, earlier):
            self._level.notes.append(
                f"Ignored the score of {marker}: a team has one, and an earlier object gave "
                f"{earlier}. Make them the same."
            )
        return points if earlier is None else earlier

    def _read_objective(self, marker: Marker, size: int) -> None:
        if self.victory is not None:
            raise _UnclearError("a scenario has one objective. For several, use the class `score`.")
        if not self._level.frame.area.holds(marker.shape.cell):
            raise _UnclearError(OFF_THE_BOARD)
        rounds, tile = _number(marker, "rounds", "hold"), self._level.frame.tile(marker.shape.cell)
        if rounds is None:
            self._level.notes.append(
                f"The objective must be held for {USUAL_HOLD} rounds. For another number, give "
                f"{marker} the property `rounds`."
            )
        if size > 1:
            covered = counted(size, "tile")
            self._level.notes.append(
                f"An objective is one tile: the middle of the {covered} of {marker}."
            )
        rounds = USUAL_HOLD if rounds is None else rounds
        self.victory = {"condition": "hold_objective", "objective": tile, "rounds": rounds}

    def _goal(self, team: str, zone: str, keys: Data) -> Data:
        """Objects that say the same make one goal."""
        for goal in self.of[team]:
            if zone in goal and all(goal[key] == value for key, value in keys.items()):
                return goal
        self.of[team].append({zone: [], **keys})
        return self.of[team][-1]

    def _teams(self, meaning: Meaning, usual: Collection[str]) -> Collection[str]:
        named = self._level.team_named(meaning.teams)
        named = named or matching(next(iter(meaning.teams), ""), self._rosters)
        if named in self._rosters:
            return [str(named)]
        if meaning.has_own_team or not usual:
            raise _UnclearError(self._level.why_no_team(meaning))
        return usual

    def _enemies(self, ids: Collection[str]) -> list[str]:
        sides = {self._team_of[each] for each in ids}
        if len(sides) > 1 == len(self._rosters) - 1:
            raise _UnclearError("it names units of both teams. Name those of one.")
        return [team for team in self._rosters if team not in sides]

    def _units_under(self, marker: Marker) -> list[str]:
        tiles = {*map(self._level.frame.tile, marker.shape.cells(self._level.frame.area))}
        units = (unit for roster in self._rosters.values() for unit in roster)
        if ids := [unit["id"] for unit in units if tuple(unit["at"]) in tiles]:
            return ids
        raise _UnclearError("it names no unit. Give it the property `units`, or put it on one.")

    def _units(self, values: Iterable[object]) -> list[str]:
        """Each value is a reference to an object, or names with commas between."""
        placed, ids = self._level.units, list[str]()
        for value in values:
            if isinstance(value, Reference):
                if not (found := [unit["id"] for m, unit in placed.items() if m.id == value]):
                    raise _UnclearError(f"it refers to object {value}, which is no unit. Pick one.")
                ids += found
                continue
            for word in cells.list_in(value):
                alike = [unit["id"] for m, unit in placed.items() if id_of(m.name) == id_of(word)]
                if not (found := alike or [*filter(None, [matching(word, self._team_of)])]):
                    advice = suggestion(word, self._team_of)
                    raise _UnclearError(f"no unit is called {shown(word)}. {advice}")
                ids += found
        return [*dict.fromkeys(ids)]


def _number(marker: Marker, *keys: str) -> int | None:
    values = (marker.properties[key] for key in keys if key in marker.properties)
    return next((cells.whole_in(each) for each in values if each is not True), None)
