"""All that a map's objects say: its teams, with their units, zones and goals, and its objective."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from battleforge.core.model.file_model import Data
from battleforge.core.text import cells
from battleforge.core.text.words import counted, listed, nearest, shown, suggestion
from battleforge.files.importing.imported import id_of
from battleforge.files.importing.tiled.frames import Frame
from battleforge.files.importing.tiled.models import Layer
from battleforge.files.importing.tiled.objects.markers import Marker
from battleforge.files.importing.tiled.objects.meanings import (
    ARCHETYPE_KEYS,
    Meaning,
    Reader,
    matching,
    team_in,
)
from battleforge.files.importing.tiled.objects.units import behaviour_in, free_id, unit_keys
from battleforge.files.importing.tiled.project import Properties
from battleforge.tactics.grid.board import Tile
from battleforge.tactics.model.catalog import Catalog

MOST_LABELS = 12
OFF_THE_BOARD = "it is off the board. Move it, or widen --crop."
_TEAM_KEYS: dict[str, Callable[[object], object]] = {
    "behaviour": behaviour_in,
    "prefer": cells.text_in,
    "defeat": lambda names: names,
    "survive": cells.whole_in,
    "score": cells.whole_in,
}


@dataclass
class DrawnTeam:
    units: dict[Marker, Data] = field(default_factory=dict)
    zone: list[list[Tile]] = field(default_factory=list)  # the tiles of each object
    keys: Data = field(default_factory=dict)  # of `_TEAM_KEYS`


class Level:
    """`known` are the teams of the scenario that the map goes into, if it is the designer's own."""

    def __init__(
        self, catalog: Catalog, frame: Frame, reader: Reader, known: Sequence[str]
    ) -> None:
        self.catalog, self.frame, self.notes = catalog, frame, list[str]()
        self._reader, self._known = reader, known
        self.teams: dict[str, DrawnTeam] = defaultdict(DrawnTeam)
        self.goals: dict[Marker, Meaning] = {}

    def read(
        self, markers: Iterable[Marker], layers: Iterable[Sequence[Layer]], properties: Properties
    ) -> None:
        """Units come first, since they settle which teams there are."""
        meanings = {marker: self._reader.meaning(marker) for marker in markers}
        meant = {marker: meaning for marker, meaning in meanings.items() if meaning}
        for marker, meaning in meant.items():
            if meaning.role == "unit":
                self._add_unit(marker, meaning)
        self._name_units()
        for marker, meaning in meant.items():
            if meaning.role in ("zone", "team"):
                self._add_to_team(marker, meaning)
        if not self._known and len(self.teams) != 2 and not self.units:
            self._drop_zones(meant)
        self.goals = {
            m: each for m, each in meant.items() if each.role not in ("unit", "zone", "team")
        }
        outermost_first = (
            lineage[-depth:] for lineage in layers for depth in range(1, len(lineage) + 1)
        )
        for lineage in {id(each[0]): each for each in outermost_first}.values():
            self._read_layer(lineage)
        for name, value in properties.items():
            team, _, key = name.rpartition(".")
            if found := self.team_named([team]):
                self._set(found, {key: value}, "the map")
        self._note_decoration([marker for marker in meanings if marker not in meant])

    @property
    def units(self) -> dict[Marker, Data]:
        return {marker: unit for team in self.teams.values() for marker, unit in team.units.items()}

    @property
    def has_two_teams(self) -> bool:
        return sum(bool(team.units) for team in self.teams.values()) > 1

    @property
    def team_ids(self) -> list[str]:
        """Those of the scenario count, unless the map has two of its own."""
        placed = [name for name, team in self.teams.items() if team.units]
        return placed if len(placed) > 1 else [*dict.fromkeys([*self.teams, *self._known])]

    def team_named(self, words: Iterable[str]) -> str | None:
        spellings = (each for word in words for each in (word, team_in(word), f"team_{word}"))
        return next(filter(None, (matching(each, self.team_ids) for each in spellings)), None)

    def leave_out(self, marker: Marker, why: str) -> None:
        self.notes.append(f"Left out {marker}: {why}")

    def tiles(self, marker: Marker) -> list[Tile]:
        found = [*map(self.frame.tile, marker.shape.cells(self.frame.area))]
        if not found:
            self.leave_out(marker, OFF_THE_BOARD)
        return found

    def why_no_team(self, meaning: Meaning) -> str:
        if not meaning.has_own_team:
            return "it has no team. Give it a property `team`, or name its layer after the team."
        word = meaning.teams[0]
        return f"there is no team {shown(word)}. {suggestion(word, self.team_ids)}"

    def _add_unit(self, marker: Marker, meaning: Meaning) -> None:
        if not meaning.archetype:
            self.leave_out(marker, self._why_no_archetype(marker))
        elif not meaning.teams:
            self.leave_out(marker, self.why_no_team(meaning))
        elif not self.frame.area.holds(marker.shape.cell):
            self.leave_out(marker, OFF_THE_BOARD)
        else:
            unit = {"archetype": meaning.archetype, "at": self.frame.tile(marker.shape.cell)}
            team = matching(meaning.teams[0], [*self.teams, *self._known]) or meaning.teams[0]
            keys = unit_keys(marker, meaning.archetype, self.catalog, self.notes)
            self.teams[team].units[marker] = unit | keys

    def _why_no_archetype(self, marker: Marker) -> str:
        said = [marker.properties[key] for key in ARCHETYPE_KEYS if key in marker.properties]
        word = next(filter(None, [*said, team_in(marker.kind) and marker.kind, marker.name]), "")
        problem = f"{self.catalog.id} has no archetype {shown(word)}" if word else "it has no class"
        return (
            f"{problem}. {suggestion(word, self.catalog.archetypes)} Make that its class, or name "
            "another catalog with --base."
        )

    def _name_units(self) -> None:
        """The first with a name gets it as it is, and others a number after it."""
        names = {m: id_of(str(m.properties.get("id", m.name))) for m in self.units}
        taken, given = set(names.values()), set[str]()
        for name, team in self.teams.items():
            for marker, unit in team.units.items():
                unit["id"] = wanted = names[marker]
                if not wanted or wanted in given:
                    unit["id"] = free_id(wanted or name[0], taken | given, 2 if wanted else 1)
                given.add(unit["id"])

    def _add_to_team(self, marker: Marker, meaning: Meaning) -> None:
        if (team := self.team_named(meaning.teams) or self._new_team(marker, meaning)) is None:
            self.leave_out(marker, self.why_no_team(meaning))
            return
        if meaning.role == "zone" and (tiles := self.tiles(marker)):
            self.teams[team].zone.append(tiles)
        self._set(team, marker.properties, str(marker))

    def _new_team(self, marker: Marker, meaning: Meaning) -> str | None:
        """A zone may bring a team, while there are not two with units."""
        if self._known or self.has_two_teams:
            return None
        own = [] if meaning.has_own_team else [team_in(marker.name)]  # as in `red zone`
        return next(filter(None, [*own, *meaning.teams]), None)

    def _drop_zones(self, meant: Mapping[Marker, Meaning]) -> None:
        """Many games have spawn points, so alone they count only if they make two teams."""
        if self.teams:
            first = next(marker for marker, each in meant.items() if each.role in ("zone", "team"))
            self.notes.append(
                f"Left out the zones, such as {first}: they give {counted(len(self.teams), 'team')}"
                f", {listed(map(shown, self.teams))}, and a scenario has two. Give each a property "
                "`team`, or place units too."
            )
        self.teams.clear()

    def _read_layer(self, lineage: Sequence[Layer]) -> None:
        """Its properties are its team's, but a second behaviour is for its own units."""
        layer, properties = lineage[0], self._reader.of_layer(lineage[0])
        if not (keys := [key for key in _TEAM_KEYS if key in properties]):
            return
        inside = [marker for marker in self.units if any(e is layer for e in marker.lineage)]
        owners = [name for name, team in self.teams.items() if team.units.keys() & inside]
        given, named = self._reader.teams_of(lineage)
        if (name := self.team_named([*given, *named, *owners * (len(owners) == 1)])) is None:
            self.notes.append(
                f"Ignored {listed(keys)} on the layer {shown(layer.name)}, which has no team. "
                "Give it a property `team`."
            )
            return
        team = self.teams[name]
        usual = team.keys.get("behaviour")
        self._set(name, properties, f"the layer {shown(layer.name)}")
        if usual and usual != (own := team.keys["behaviour"]):
            team.keys["behaviour"] = usual
            for marker in team.units.keys() & inside:
                team.units[marker].setdefault("behaviour", own)

    def _set(self, team: str, properties: Properties, place: str) -> None:
        for key in (key for key in _TEAM_KEYS if key in properties):
            try:
                self.teams[team].keys[key] = _TEAM_KEYS[key](properties[key])
            except cells.CellError as error:
                self.notes.append(f"Ignored the property {key} of {place}: {error}")

    def _note_decoration(self, markers: Sequence[Marker]) -> None:
        by_layer = defaultdict[str, list[str]](list)
        for marker in markers:
            by_layer[marker.lineage[0].name].append(marker.kind or marker.name)
        for layer, names in by_layer.items():
            labels = [*map(self._label, [*filter(None, dict.fromkeys(names))][:MOST_LABELS])]
            self.notes.append(
                f"Took {counted(len(names), 'object')} on the layer {shown(layer)} for decoration"
                f"{f': {listed(labels)}' * bool(labels)}."
            )
        if markers:
            self.notes.append(
                "To make an object count, set its class to zone, reach, score, objective or an "
                f"archetype of {self.catalog.id}."
            )

    def _label(self, name: str) -> str:
        close = nearest(name, [*self.catalog.archetypes, "zone", "reach", "score", "objective"])
        return shown(name) + f" (did you mean {close!r}?)" * bool(close)
