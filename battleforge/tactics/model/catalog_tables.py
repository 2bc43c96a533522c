"""A catalog's tables as a file holds them, with the stats that they declare."""

from collections.abc import Callable, Hashable, Mapping
from functools import cached_property
from typing import Annotated, Any, ClassVar, Self

from pydantic import (
    Field,
    StrictBool,
    ValidationInfo,
    field_validator,
    model_serializer,
)

from battleforge.core.frozen import FrozenDict
from battleforge.core.model.documents import Document
from battleforge.core.model.fields import Hint, Notes, PartNotes
from battleforge.core.model.file_model import (
    Data,
    FileModel,
    Id,
    Whole,
    fields_by_key,
    in_key_order,
    numbers,
)
from battleforge.core.model.own_stats import (
    Checks,
    Declared,
    NumberTable,
    OwnValue,
    is_number_stat,
    table_of,
)
from battleforge.core.model.tweaks import as_table, plain
from battleforge.tactics.grid.grids import GRIDS, Grid, GridName
from battleforge.tactics.grid.terrain import Terrain
from battleforge.tactics.model.entries import (
    ENTRY_MODELS,
    STATS,
    WEAPON_KEYS,
    Ability,
    Archetype,
    Bounds,
    OwnWeapon,
    Weapon,
)
from battleforge.tactics.model.own_rules import (
    TABLE_OF,
    Combat,
    Movement,
    StatKind,
    Stats,
    Trigger,
    Turn,
)
from battleforge.tactics.model.programs import (
    BUILT_IN_STATS,
)
from battleforge.tactics.model.worked_examples import Check

IDLE_STATS = {"attack": 0, "defense": 0}  # what they default to in a catalog with `[combat]`
OWN_TABLES = ("stats", "tables", "triggers", "checks")
# Beside an archetype's.
UNIT_KEYS = ("archetype", "at", "facing", "starting_health", "behaviour", "team")


Limits = Annotated[
    tuple[Whole, ...], numbers(2, like="[least, most]"), Hint(parts=("least", "most"))
]


GRID_WORDS = FrozenDict(
    {
        "square": "squares, 4 neighbours",
        "diagonal": "squares, 8 neighbours",
        "hex": "hexes with flat tops",
        "hex_rows": "hexes with pointed tops",
    }
)


class Rules(FileModel):
    board_size: Limits = (8, 16)
    square_board: StrictBool = False
    team_size: Limits = (3, 6)
    skirmish: Annotated[StrictBool, Hint(help="Weapons, facing, charging and hiding")] = False
    closest_target: Annotated[StrictBool, Hint(help="Shots go to the nearest in sight")] = True
    grid: Annotated[GridName, Hint(help="The shape of the tiles", words=GRID_WORDS)] = "square"
    notes: PartNotes = None


USUAL_TABLES = {"movement": Movement(), "turn": Turn()}


def _with_defaults(entry: object, defaults: Mapping[str, int]) -> object:
    return {**defaults, **entry} if isinstance(entry, dict) else entry


def _are_for_skirmish(weapons: object, read: Data) -> bool:
    """In a draft that has `[combat]` too, which `validate` refuses."""
    is_on = "rules" in read and read["rules"].skirmish
    entries = weapons.values() if is_on and isinstance(weapons, Mapping) else [None]
    return all(as_table(plain(each)).get("kind") in [*WEAPON_KEYS] for each in entries)


class CatalogTables(Document):
    """`Catalog` adds all that follows from them."""

    FORMAT: ClassVar[str] = "battleforge.tactics-catalog/1"
    NOUN: ClassVar[str] = "catalog"

    rules: Rules = Rules()
    stats: Annotated[Stats, Hint(help="Stats of your own, each with its type and its default.")] = (
        Stats()
    )
    own_tables: Annotated[
        FrozenDict[Id, NumberTable],
        Field(alias="tables"),
        Hint(noun="table", control="tables", help="Numbers that formulas look up by name."),
    ] = FrozenDict()
    combat: Annotated[
        Combat | None, Hint(help="Formulas that take the place of attack less defense.")
    ] = None
    movement: Annotated[Movement, Hint(help="What a step costs, and what stops a move.")] = (
        Movement()
    )
    turn: Annotated[Turn, Hint(help="What a unit may do, and who goes when.")] = Turn()
    triggers: Annotated[
        FrozenDict[Id, Trigger],
        Hint(noun="trigger", help="Scripts that run for each unit, in this order."),
    ] = FrozenDict()
    terrain: Annotated[FrozenDict[Id, Terrain], Hint(noun="terrain")]
    abilities: Annotated[FrozenDict[Id, Ability], Hint(noun="ability")] = FrozenDict()
    weapons: Annotated[
        FrozenDict[Id, Weapon | OwnWeapon],
        Hint(noun="weapon", help="They work with your own combat, or if skirmish is on."),
    ] = FrozenDict()
    archetypes: Annotated[FrozenDict[Id, Archetype], Hint(noun="archetype")]
    checks: Annotated[tuple[Check, ...], Hint(noun="check", is_hidden=True)] = ()
    notes: Notes = None

    @field_validator("terrain", "weapons", "archetypes", mode="wrap")
    @classmethod
    def _checked_entries(cls, table: object, _: object, info: ValidationInfo) -> object:
        """What an entry may hold depends on `stats` and `combat`, which are read first."""
        kind = next(kind for kind, name in TABLE_OF.items() if name == info.field_name)
        declared = getattr(info.data.get("stats"), kind, None)
        has_combat = info.data.get("combat", True) is not None
        model = ENTRY_MODELS[kind]
        if kind == "weapon" and has_combat and not _are_for_skirmish(table, info.data):
            model = OwnWeapon
        checks, keys = Checks(kind, declared), fields_by_key(model)
        if isinstance(table, Mapping):
            idle = IDLE_STATS if kind == "unit" and has_combat else {}
            table = {
                name: checks.entry((name,), _with_defaults(entry, idle), keys, kind == "unit")
                for name, entry in table.items()
            }
        return checks.validated(lambda: table_of(model).validate_python(table))

    @model_serializer(mode="wrap")
    def _without_unused_tables(self, dumped: Callable[[Self], Data]) -> Data:
        """So that a catalog with no rules of its own keeps its fingerprint."""
        data = dumped(self)
        data["stats"] = {kind: own for kind, own in data.get("stats", {}).items() if own}
        if self.rules.grid == "square":
            data.get("rules", {}).pop("grid", None)
        for key, usual in USUAL_TABLES.items():
            if (table := getattr(self, key)).model_copy(update={"notes": None}) == usual:
                data[key] = {"notes": table.notes} if table.notes else {}
        optional = (*OWN_TABLES, *USUAL_TABLES)
        return {key: value for key, value in data.items() if value or key not in optional}

    def to_data(self, *, defaults: bool = True) -> Data:
        data = super().to_data(defaults=defaults)
        for archetype in data["archetypes"].values() if self.combat and not defaults else ():
            for stat in (stat for stat, idle in IDLE_STATS.items() if archetype[stat] == idle):
                del archetype[stat]
        return data

    def _with_defaults(self, data: Data) -> Data:
        tables = {key: getattr(self, key).to_data() for key in ("rules", *USUAL_TABLES)}
        return in_key_order(type(self), data | tables)

    def _identity(self) -> Hashable:
        return super()._identity(), tuple(self.triggers)  # they run in that order

    def declared(self, kind: StatKind) -> Declared:
        """The own stats of one kind, with their defaults. A reserved name declares nothing."""
        return self._declared[kind]

    @cached_property
    def _declared(self) -> dict[StatKind, Declared]:
        def of(kind: StatKind) -> Declared:
            given = getattr(self.stats, kind)
            taken = self.reserved_stats(kind) if given else ()
            return {name: each for name, each in given.items() if name not in taken}

        return {kind: of(kind) for kind in TABLE_OF}

    def reserved_stats(self, kind: StatKind) -> set[str]:
        model = OwnWeapon if kind == "weapon" and self.combat else ENTRY_MODELS[kind]
        return {"id", *fields_by_key(model), *BUILT_IN_STATS[kind], *UNIT_KEYS * (kind == "unit")}

    @cached_property
    def number_stats(self) -> tuple[str, ...]:
        """Of an archetype: the built-in ones, and then its own."""
        own = self.declared("unit")
        return *STATS, *(name for name in own if is_number_stat(own[name]))

    def bounds(self, archetype: str, stat: str) -> Bounds:
        """For any of `number_stats`."""
        return Bounds.of(self.written_bounds(archetype, stat))

    def written_bounds(self, archetype: str, stat: str) -> tuple[int, ...]:
        written: Any = self.archetypes[archetype]._by_key().get(stat, self.stats.unit.get(stat))
        return written if isinstance(written, tuple) else (written,)

    def own_stats(self, kind: StatKind, entry_id: str | None) -> dict[str, OwnValue]:
        """Every own stat of an archetype, weapon or terrain, or with None of a blank one."""
        if (kind, entry_id) not in self._own_stats:
            self._own_stats[kind, entry_id] = self._with_default_stats(kind, entry_id)
        return dict(self._own_stats[kind, entry_id])

    @cached_property
    def _own_stats(self) -> dict[tuple[StatKind, str | None], dict[str, OwnValue]]:
        """Those found so far. Every formula that runs asks for some."""
        return {}

    def _with_default_stats(self, kind: StatKind, entry_id: str | None) -> dict[str, OwnValue]:
        given = getattr(self, TABLE_OF[kind])[entry_id].own if entry_id else {}
        return {
            name: Bounds.of(given.get(name, default)).default
            if is_number_stat(default)
            else given.get(name, default)
            for name, default in self.declared(kind).items()
        }

    @property
    def grid(self) -> Grid:
        return GRIDS[self.rules.grid]

    @property
    def has_usual_battlefield(self) -> bool:
        """Whether its grid, movement and turns are all as if left out."""
        tables = (getattr(self, key) == usual for key, usual in USUAL_TABLES.items())
        return self.rules.grid == "square" and all(tables)
