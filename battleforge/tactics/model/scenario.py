"""The scenario: a map, two teams and a way to win, with its catalog attached."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    StrictStr,
    ValidationInfo,
    field_validator,
    model_validator,
)

from battleforge.core.frozen import FrozenDict
from battleforge.core.model.designs import Playable
from battleforge.core.model.fields import Hint, KeyPath, Notes, PartNotes
from battleforge.core.model.file_model import (
    Data,
    FileModel,
    Id,
    Whole,
    fields_by_key,
    in_key_order,
    numbers,
)
from battleforge.core.model.own_stats import Checks, OwnValue, WithOwnStats
from battleforge.core.model.references import respelt
from battleforge.core.model.targets import Targets, flattened, shared_metrics
from battleforge.core.model.tweaks import as_table
from battleforge.core.supplied import supplied
from battleforge.core.text.words import composed, listed
from battleforge.tactics.grid.board import Board, Tile
from battleforge.tactics.grid.sight import Facing
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.entries import STATS
from battleforge.tactics.model.programs import Programs

if TYPE_CHECKING:
    from battleforge.tactics.rules.match import Match


def _checked_rectangle(area: tuple[int, ...]) -> tuple[int, ...]:
    (left, top), (right, bottom) = area[:2], area[-2:]
    if left > right or top > bottom:
        better = [min(left, right), min(top, bottom), max(left, right), max(top, bottom)]
        raise ValueError(f"the rectangle {list(area)} is inverted. Write {better}")
    return area


def _checked_zone(zone: object) -> object:
    if isinstance(zone, list) and zone and all(isinstance(item, int) for item in zone):
        raise ValueError(f"a zone is a list of tiles and rectangles. Write {[zone]}")
    return zone


Position = Annotated[tuple[Whole, Whole], numbers(2, like="a tile [x, y]")]
OwnStat = Annotated[Whole | None, Hint(span=(0, 10), unset="follow archetype")]
Area = Annotated[
    tuple[Whole, ...],
    numbers(2, 4, like="a tile [x, y] or a rectangle [x0, y0, x1, y1]"),
    AfterValidator(_checked_rectangle),
]


class Placement(WithOwnStats):
    """A unit as the scenario lists it. What it leaves out follows its archetype."""

    id: Id
    archetype: Annotated[Id, Hint(refers_to="archetypes")]
    at: Annotated[Position, Hint(parts=("x", "y"))]
    health: OwnStat = None
    attack: OwnStat = None
    defense: OwnStat = None
    speed: OwnStat = None
    abilities: Annotated[
        tuple[Id, ...] | None, Hint(refers_to="abilities", unset="follow archetype")
    ] = None
    named_weapons: Annotated[
        tuple[Id, ...] | None,
        Field(alias="weapons"),
        Hint(refers_to="weapons", unset="follow archetype"),
    ] = None
    facing: Annotated[Facing | None, Hint(unset="the first enemy")] = None
    starting_health: Annotated[Whole | None, Hint(span=(1, 20), unset="full")] = None
    notes: Notes = None

    @property
    def weapons(self) -> tuple[str, ...]:
        return self.named_weapons or ()

    def named(self, stat: str) -> Any:
        """The value that it gives to a stat, built-in or own, or else None."""
        return getattr(self, stat) if stat in STATS else self.own.get(stat)


class Team(FileModel):
    zone: Annotated[tuple[Area, ...], BeforeValidator(_checked_zone), Hint(is_hidden=True)]
    units: Annotated[tuple[Placement, ...], Hint(is_hidden=True)]
    notes: Notes = None

    def zone_tiles(self, board: Board) -> set[Tile]:
        """The part of the zone that is on the board."""
        return {
            (x, y)
            for area in set(self.zone)
            for y in range(max(area[1], 0), min(area[-1] + 1, board.height))
            for x in range(max(area[0], 0), min(area[-2] + 1, board.width))
        }

    def in_zone(self, tile: Tile) -> bool:
        x, y = tile
        return any(area[0] <= x <= area[-2] and area[1] <= y <= area[-1] for area in self.zone)


class Victory(FileModel):
    condition: Literal["eliminate_all", "hold_objective"]
    objective: Annotated[Position | None, Hint(parts=("x", "y"))] = None
    rounds: Annotated[Whole | None, Hint(label="hold rounds", unset="none")] = None
    notes: PartNotes = None


class Scenario(Playable):
    """A battle to play or simulate. Immutable: `tweak` returns a changed copy."""

    FORMAT: ClassVar[str] = "battleforge.scenario/1"
    NOUN: ClassVar[str] = "scenario"
    RULES_VERSION: ClassVar[int] = 1

    catalog: Catalog
    max_rounds: Annotated[
        Whole, Hint(label="round limit", help="After it, a match is undecided", span=(1, 100))
    ] = 50
    first: Annotated[
        Id | None, Hint(label="who begins", refers_to="teams", unset="either team")
    ] = None
    map: Annotated[StrictStr, Hint(is_hidden=True)]
    # Where tile 0,0 is in the Tiled map that this came from, so that units follow a redrawn map.
    map_origin: Annotated[Position | None, Hint(is_hidden=True)] = None
    victory: Victory
    targets: Targets = FrozenDict()
    teams: Annotated[FrozenDict[Id, Team], Hint(noun="team")]
    notes: Notes = None

    @model_validator(mode="before")
    @classmethod
    def _respelt_targets(cls, data: object) -> object:
        if isinstance(data, dict) and "targets" in data:
            with suppress(ValueError):  # the field reports that, with its place
                metrics = metric_names(as_table(data.get("teams")))
                return data | {"targets": respelt(flattened(data["targets"]), metrics)}
        return data

    @field_validator("map")
    @classmethod
    def _checked_map(cls, text: str, info: ValidationInfo) -> str:
        catalog = info.data.get("catalog")
        if not catalog or not set("".join(text.split())) <= _symbols(catalog):
            text = composed(text)
        rows = [row.strip() for row in text.strip().splitlines()]
        _check_rectangular(rows)
        if catalog:
            _check_symbols(rows, catalog)
        return "\n".join(rows) + "\n"

    @field_validator("teams", mode="wrap")
    @classmethod
    def _checked_units(
        cls, teams: object, validate: Callable[[object], object], info: ValidationInfo
    ) -> object:
        catalog, keys = info.data.get("catalog"), fields_by_key(Placement)
        checks = Checks("unit", catalog and catalog.stats.unit)

        def unit(path: KeyPath, data: object) -> object:
            data = checks.entry(path, data, keys)
            # Only under `[combat]` does an empty list mean anything else than none at all.
            if isinstance(data, dict) and data.get("weapons") in ([], ()):
                return data if catalog and catalog.combat else data | {"weapons": None}
            return data

        def team(name: str, data: object) -> object:
            data = data._by_key() if isinstance(data, Team) else data
            if not isinstance(units := as_table(data).get("units"), list | tuple):
                return data
            checked = [unit((name, "units", at), each) for at, each in enumerate(units)]
            return as_table(data) | {"units": checked}

        if isinstance(teams, Mapping):
            teams = {name: team(name, each) for name, each in teams.items()}
        return checks.validated(lambda: validate(teams))

    def to_data(self, *, defaults: bool = True) -> Data:
        data = super().to_data(defaults=defaults)
        for team in data["teams"].values() if defaults and not self.catalog.combat else ():
            team["units"] = [in_key_order(Placement, {"weapons": []} | u) for u in team["units"]]
        return data

    @cached_property
    def _programs(self) -> Programs:
        catalog = self.catalog
        units = [unit for _, unit in self.placements() if unit.archetype in catalog.archetypes]
        return catalog.programs_for(
            {unit.id: self.own_stats(unit) for unit in units},
            has_unarmed=any(unit.named_weapons == () for unit in units),
        )

    def own_stats(self, unit: Placement) -> dict[str, OwnValue]:
        """Every own stat that a unit starts with."""
        usual = self.catalog.own_stats("unit", unit.archetype)
        return {name: unit.own.get(name, value) for name, value in usual.items()}

    @property
    def metrics(self) -> list[str]:
        return metric_names(self.teams)

    @property
    def team_ids(self) -> tuple[str, ...]:
        return tuple(self.teams)

    @cached_property
    def board(self) -> Board:
        return Board(self.map.splitlines(), self.catalog.terrain)

    def placements(self) -> Iterator[tuple[str, Placement]]:
        """Each unit with its team, in the order of the file."""
        return ((name, unit) for name, team in self.teams.items() for unit in team.units)

    @supplied
    def tweak(self, changes: Mapping[str, object]) -> Self:
        """A copy with changes made by path, such as `{"archetypes.striker.attack": 4}`."""
        raise NotImplementedError

    @supplied
    def start(self, first: str | None = None, seed: int = 0) -> "Match":
        """A new match. `first` defaults to the scenario's own, or else its first team."""
        raise NotImplementedError

    def _identity(self) -> Hashable:
        return super()._identity(), self.team_ids  # the order of the teams says who begins

    def __repr__(self) -> str:
        teams = " against ".join(f"{name} ({len(team.units)})" for name, team in self.teams.items())
        size = f"{self.board.width}x{self.board.height}"
        return f"<Scenario {self.id}: {size}, {teams}{self._provenance()}>"


def metric_names(teams: Iterable[str]) -> list[str]:
    return [*shared_metrics(teams), "first_mover_share"]


def _check_rectangular(rows: list[str]) -> None:
    if not rows:
        raise ValueError("the map is empty. Give a row of symbols on each line")
    widths = [len(row) for row in rows]
    usual = max(dict.fromkeys(widths), key=widths.count)
    for y, width in enumerate(widths):
        if width != usual:
            raise ValueError(
                f"row {y} has {width} tiles, but the others have {usual}, so it "
                f"{'lacks' if width < usual else 'runs on into'} column {min(width, usual)} "
                "(both count from 0). Make every row the same length"
            )


def _symbols(catalog: Catalog) -> set[str]:
    return {terrain.symbol for terrain in catalog.terrain.values()}


def _check_symbols(rows: list[str], catalog: Catalog) -> None:
    known = _symbols(catalog)
    for y, row in enumerate(rows):
        for x, symbol in enumerate(row):
            if symbol not in known:
                offered = listed(f"{t.symbol!r} ({name})" for name, t in catalog.terrain.items())
                raise ValueError(
                    f"no terrain has the symbol {symbol!r}, at tile {x},{y} (column {x}, row {y}, "
                    f"counting from 0). The catalog {catalog.id} has {offered or 'no terrain'}. "
                    "Use one of those, add the terrain, or let the catalog extend one that has it"
                )
