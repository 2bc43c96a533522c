"""The scenario: a map, two teams and a way to win, with its catalog attached."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import (
    Field,
    StrictStr,
    ValidationInfo,
    field_validator,
    model_serializer,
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
)
from battleforge.core.model.own_stats import Checks, Formula, OwnValue, WithOwnStats
from battleforge.core.model.references import respelt, with_references_respelt
from battleforge.core.model.targets import SURVIVAL, Targets, flattened, shared_metrics
from battleforge.core.model.tweaks import as_table
from battleforge.core.supplied import supplied
from battleforge.core.text.words import composed, listed
from battleforge.tactics.grid.board import Board, Costs, Tile
from battleforge.tactics.grid.sight import Facing
from battleforge.tactics.model.catalog import Catalog
from battleforge.tactics.model.entries import STATS
from battleforge.tactics.model.entry_costs import EntryCosts
from battleforge.tactics.model.goals import Goal
from battleforge.tactics.model.own_rules import (
    BEHAVIOUR_WORDS,
    USUAL_PREFERENCE,
    Behaviour,
    formula_hint,
)
from battleforge.tactics.model.programs import Programs, prefer_path
from battleforge.tactics.model.zones import Position, Zone, is_in, tiles_of

if TYPE_CHECKING:
    from battleforge.tactics.rules.match import Match


OwnStat = Annotated[Whole | None, Hint(span=(0, 10), unset="follow archetype")]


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
    behaviour: Annotated[Behaviour | None, Hint(unset="follow team", words=BEHAVIOUR_WORDS)] = None
    notes: Notes = None

    @property
    def weapons(self) -> tuple[str, ...]:
        return self.named_weapons or ()

    def named(self, stat: str) -> Any:
        """The value that it gives to a stat, built-in or own, or else None."""
        return getattr(self, stat) if stat in STATS else self.own.get(stat)

    def named_stats(self) -> dict[str, Any]:
        """With its id, which formulas read like a stat."""
        stats = {stat: self.named(stat) for stat in (*STATS, *self.own)}
        return {"id": self.id} | {stat: each for stat, each in stats.items() if each is not None}


class Team(FileModel):
    zone: Annotated[Zone, Hint(is_hidden=True)]
    goals: Annotated[tuple[Goal, ...], Hint(noun="goal", is_hidden=True)] = ()
    behaviour: Annotated[
        Behaviour | None,
        Hint(
            help="For the game's own enemies",
            unset="none: a player plays it",
            words=BEHAVIOUR_WORDS,
        ),
    ] = None
    prefer: Annotated[
        Formula | None,
        formula_hint("It makes the attack that rates highest", unset=USUAL_PREFERENCE),
    ] = None
    units: Annotated[tuple[Placement, ...], Hint(is_hidden=True)]
    notes: Notes = None

    @model_serializer(mode="wrap")
    def _without_empty_goals(self, dumped: Callable[[Self], Data]) -> Data:
        """So that a scenario with none keeps its fingerprint."""
        return {key: value for key, value in dumped(self).items() if value or key != "goals"}

    def zone_tiles(self, board: Board) -> set[Tile]:
        """The part of the zone that is on the board."""
        return tiles_of(self.zone, board)

    def in_zone(self, tile: Tile) -> bool:
        return is_in(self.zone, tile)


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
    victory: Victory = Victory(condition="eliminate_all")
    targets: Targets = FrozenDict()
    teams: Annotated[FrozenDict[Id, Team], Hint(noun="team")]
    notes: Notes = None

    @model_validator(mode="before")
    @classmethod
    def _respelt_targets(cls, data: object) -> object:
        if isinstance(data, dict) and "targets" in data:
            with suppress(ValueError):  # the field reports that, with its place
                return data | {"targets": respelt(flattened(data["targets"]), metrics_in(data))}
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
            data = as_table(data) | {"units": checked}
            return with_references_respelt(Team, data, {"units": accented} if accented else {})

        accented = [each for each in _unit_ids(teams) if not each.isascii()]
        if isinstance(teams, Mapping):
            teams = {name: team(name, each) for name, each in teams.items()}
        return checks.validated(lambda: validate(teams))

    def to_data(self, *, defaults: bool = True) -> Data:
        data = super().to_data(defaults=defaults)
        for team in data["teams"].values() if defaults and not self.catalog.combat else ():
            team["units"] = [in_key_order(Placement, {"weapons": []} | u) for u in team["units"]]
        return data

    def _with_defaults(self, data: Data) -> Data:
        teams = {k: in_key_order(Team, {"goals": []} | each) for k, each in data["teams"].items()}
        return data | {"teams": teams}

    @cached_property
    def _programs(self) -> Programs:
        return self.catalog.programs_for(
            *self._words_of_units(),
            passable=self.passable,
            preferences={
                prefer_path(name): USUAL_PREFERENCE if team.prefer is None else team.prefer
                for name, team in self.teams.items()
                if team.behaviour or team.prefer is not None
            },
        )

    def _words_of_units(self) -> tuple[dict[str, dict[str, OwnValue]], bool]:
        """What they add to the catalog's: their own stats, and whether one has no weapon."""
        units = [unit for _, unit in self.placements() if unit.archetype in self.catalog.archetypes]
        has_unarmed = any(unit.named_weapons == () for unit in units)
        return {unit.id: self.own_stats(unit) for unit in units}, has_unarmed

    @cached_property
    def _cost_rule(self) -> EntryCosts | None:
        return self.catalog.entry_costs_for(*self._words_of_units())

    @cached_property
    def entry_costs(self) -> dict[str, Costs]:
        """By unit: of each terrain that it may ever enter, as in `Catalog.entry_costs`."""
        costs = self._cost_rule
        first = {unit["id"]: costs.at_first(unit) for _, unit in self._entries() if costs}
        return {
            unit: {name: first.get(unit, {}).get(name, cost) for name, cost in least.items()}
            for unit, least in self._least_costs.items()
        }

    @cached_property
    def _least_costs(self) -> dict[str, Costs]:
        """By unit: it never pays less, and never enters any other terrain."""
        least = {unit.id: self.board.listed_costs for _, unit in self.placements()}
        if costs := self._cost_rule:
            entries = self._entries()
            for team, unit in entries:
                friends = [each for other, each in entries if other == team]
                enemies = [each for other, each in entries if other != team]
                least[unit["id"]] = costs.least(unit, friends, enemies, self.max_rounds)
        return least

    def _entries(self) -> list[tuple[str, dict[str, Any]]]:
        """Each unit of a known archetype as formulas see it, with its team."""
        return [
            (team, self.catalog.unit_entry(unit.archetype, unit.named_stats()))
            for team, unit in self.placements()
            if unit.archetype in self.catalog.archetypes
        ]

    @cached_property
    def passable(self) -> tuple[str, ...]:
        """The terrains that one of its units, or of its catalog's archetypes, can stand on."""
        entered = set(self.catalog.passable).union(*self.entry_costs.values())
        return tuple(name for name in self.catalog.terrain if name in entered)

    def own_stats(self, unit: Placement) -> dict[str, OwnValue]:
        """Every own stat that a unit starts with."""
        usual = self.catalog.own_stats("unit", unit.archetype)
        return {name: unit.own.get(name, value) for name, value in usual.items()}

    @property
    def metrics(self) -> list[str]:
        """With the survival of the units that a target or a goal names."""
        named = {f"{SURVIVAL}.{unit}" for _, goal in self.goals() for unit in goal.unit_ids}
        return [
            metric
            for metric in self.possible_metrics
            if not metric.startswith(SURVIVAL) or metric in named or metric in self.targets
        ]

    @property
    def possible_metrics(self) -> list[str]:
        """All that a target or a study may name."""
        units = (unit.id for _, unit in self.placements())
        return metric_names(self.teams, units, self.has_starter)

    @property
    def has_starter(self) -> bool:
        """Whether a team is chosen to begin."""
        return self.catalog.turn.order != "initiative"

    @property
    def starters(self) -> tuple[str, ...]:
        return self.team_ids if self.has_starter else ()

    @property
    def fixed_teams(self) -> tuple[str, ...]:
        return tuple(name for name, team in self.teams.items() if team.behaviour)

    def goals(self) -> Iterator[tuple[str, Goal]]:
        """Each with its team, in the order of the file."""
        return ((name, goal) for name, team in self.teams.items() for goal in team.goals)

    def behaviour_of(self, team: str, unit: Placement) -> Behaviour | None:
        usual = self.teams[team].behaviour
        return usual and (unit.behaviour or usual)

    @property
    def team_ids(self) -> tuple[str, ...]:
        return tuple(self.teams)

    @cached_property
    def board(self) -> Board:
        return Board(self.map.splitlines(), self.catalog.terrain, self.catalog.grid)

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


def metric_names(teams: Iterable[str], units: Iterable[str], has_starter: bool = True) -> list[str]:
    survivals = (f"{SURVIVAL}.{unit}" for unit in dict.fromkeys(units))
    return [*shared_metrics(teams), *["first_mover_share"] * has_starter, *survivals]


def metrics_in(data: Data) -> list[str]:
    """Those that a scenario's unchecked data may have."""
    return metric_names(as_table(data.get("teams")), _unit_ids(data.get("teams")))


def _unit_ids(teams: object) -> Iterator[str]:
    for team in teams.values() if isinstance(teams, Mapping) else ():
        units = team.units if isinstance(team, Team) else as_table(team).get("units")
        for unit in units if isinstance(units, list | tuple) else ():
            name = unit.id if isinstance(unit, Placement) else as_table(unit).get("id")
            if isinstance(name, str):
                yield name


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
