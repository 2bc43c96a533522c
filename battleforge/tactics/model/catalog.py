"""The catalog: the terrain, abilities, weapons and archetypes that scenarios are made of."""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from functools import cache, cached_property
from itertools import chain
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

from pydantic import (
    Field,
    StrictBool,
    TypeAdapter,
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
    numbers,
)
from battleforge.core.model.own_stats import (
    Checks,
    Declared,
    NumberTable,
    OwnValue,
    is_number_stat,
)
from battleforge.core.model.references import respelt
from battleforge.core.model.tweaks import as_table, plain
from battleforge.core.supplied import supplied
from battleforge.core.text.words import counted
from battleforge.formulas.arithmetic import LARGEST
from battleforge.formulas.bounds import EITHER, Span
from battleforge.formulas.evaluation import Entry
from battleforge.formulas.scripts import Written
from battleforge.tactics.grid.board import Costs
from battleforge.tactics.grid.grids import GRIDS, Grid, GridName
from battleforge.tactics.grid.terrain import Terrain
from battleforge.tactics.model.effects import Effect
from battleforge.tactics.model.entries import (
    ENTRY_MODELS,
    STATS,
    WEAPON_KEYS,
    Ability,
    Archetype,
    Bounds,
    OwnWeapon,
    Weapon,
    displaced_keys,
)
from battleforge.tactics.model.entry_costs import EntryCosts
from battleforge.tactics.model.limits import MAX_NUMBER, MAX_ROUNDS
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
    COST,
    INITIATIVE,
    NO_WEAPON,
    ZONE_OF_CONTROL,
    Entries,
    Programs,
    vocabulary,
)
from battleforge.tactics.model.worked_examples import Check

if TYPE_CHECKING:
    from pandas import DataFrame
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


@cache
def _table_of(model: Any) -> TypeAdapter[object]:
    return TypeAdapter(FrozenDict[Id, model])


def _with_defaults(entry: object, defaults: Mapping[str, int]) -> object:
    return {**defaults, **entry} if isinstance(entry, dict) else entry


def _are_for_skirmish(weapons: object, read: Data) -> bool:
    """In a draft that has `[combat]` too, which `validate` refuses."""
    is_on = "rules" in read and read["rules"].skirmish
    entries = weapons.values() if is_on and isinstance(weapons, Mapping) else [None]
    return all(as_table(plain(each)).get("kind") in [*WEAPON_KEYS] for each in entries)


class Catalog(Document):
    """The numbers that scenarios share. Immutable: `tweak` returns a changed copy."""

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
        return checks.validated(lambda: _table_of(model).validate_python(table))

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

    def _identity(self) -> Hashable:
        return super()._identity(), tuple(self.triggers)  # they run in that order

    def declared(self, kind: StatKind) -> Declared:
        """The own stats of one kind, with their defaults. A reserved name declares nothing."""
        given = getattr(self.stats, kind)
        taken = self.reserved_stats(kind) if given else ()
        return {name: each for name, each in given.items() if name not in taken}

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

    def terrain_entry(self, name: str) -> Entry:
        """As formulas see it."""
        each = self.terrain[name]
        built_in = {"defense": each.defense, "cover": each.cover, "move_cost": each.move_cost or 0}
        return {**self.own_stats("terrain", name), **built_in, "id": name}

    def entry_costs(self, archetype: str, keys: Mapping[str, Any] = FrozenDict()) -> Costs:
        """Of each terrain that a unit with these keys of its own may ever enter.

        It is the cost in the first round, or else the least that it could be later.
        """
        if self._entry_costs is None:
            terrain = self.terrain.items()
            return {name: each.move_cost for name, each in terrain if each.move_cost is not None}
        unit = self.unit_entry(archetype, keys)
        has_groups = not self._entry_costs.cost.names_read.isdisjoint(("friends", "enemies"))
        others = [unit, *map(self.unit_entry, self.archetypes)] if has_groups else []
        least = self._entry_costs.least(unit, others, others, MAX_ROUNDS)
        return {**least, **self._entry_costs.at_first(unit)}

    def unit_entry(self, archetype: str, keys: Mapping[str, Any] = FrozenDict()) -> Entry:
        """As formulas see one with these keys of its own, before it is on a tile."""
        stats = {stat: self.bounds(archetype, stat).default for stat in STATS}
        unit = {**self.own_stats("unit", archetype), **stats, "id": archetype, **keys}
        return unit | {"archetype": archetype, "full_health": unit["health"], "moved": 0}

    def changing_stats(self, programs: Programs) -> dict[str, Span]:
        """Those of a unit that a script or an effect changes, each with what it could become."""
        kinds = {each.type for listed in self._effects().values() for each in listed}
        built_in = (stat for stat in STATS if f"change_{stat}" in kinds or stat in programs.sets())
        own = {
            stat: EITHER if isinstance(default, bool) else Span(-MAX_NUMBER, MAX_NUMBER)
            for stat, default in self.declared("unit").items()
            if stat in programs.sets()
        }
        return own | dict.fromkeys(built_in, Span(0, LARGEST))

    @cached_property
    def _entry_costs(self) -> EntryCosts | None:
        return self.entry_costs_for({}, has_unarmed=False)

    def entry_costs_for(
        self, units: Mapping[str, Declared], has_unarmed: bool
    ) -> EntryCosts | None:
        """None where each terrain's own `move_cost` decides, or the formula has a mistake."""
        if self.movement.cost is None or not self.terrain:
            return None
        programs = self.programs_for(units, has_unarmed, passable=())
        if programs.cost is None or not programs.cost.statements:
            return None
        terrains = [*map(self.terrain_entry, self.terrain)]
        return EntryCosts(programs.cost, terrains, self.changing_stats(programs))

    @cached_property
    def passable(self) -> tuple[str, ...]:
        """The terrains that a unit of some archetype can stand on."""
        if self._entry_costs is None:
            return tuple(name for name, each in self.terrain.items() if each.move_cost is not None)
        entered = {*chain(*map(self.entry_costs, self.archetypes))}
        return tuple(name for name in self.terrain if name in entered)

    @cached_property
    def _programs(self) -> Programs:
        return self.programs_for({}, has_unarmed=False)

    def programs_for(
        self,
        units: Mapping[str, Declared],
        has_unarmed: bool,
        passable: Collection[str] | None = None,
        preferences: Mapping[str, Written] = FrozenDict(),
    ) -> Programs:
        """Its formulas and a scenario's, checked with the words that these units' stats add."""
        known = {
            kind: {name: self.own_stats(kind, name) for name in getattr(self, table)}
            for kind, table in TABLE_OF.items()
        }
        known["weapon"][NO_WEAPON] = self.own_stats("weapon", None)
        allowed = [each.weapons or (NO_WEAPON,) for each in self.archetypes.values()]
        carried = {*chain(*allowed), *[NO_WEAPON] * has_unarmed} & known["weapon"].keys()
        entries: dict[StatKind, Entries] = {
            "unit": Entries(known["unit"], known["unit"]),
            "weapon": Entries(known["weapon"], carried),
            "terrain": Entries(known["terrain"], self.passable if passable is None else passable),
        }
        declared = {kind: self.declared(kind) for kind in TABLE_OF}
        words = cost_words = vocabulary(declared, self.own_tables, entries, units)
        if self.movement.cost is not None:
            entries["terrain"] = Entries(known["terrain"], self.terrain)
            cost_words = vocabulary(declared, self.own_tables, entries, units)
        formulas = {**self._field_formulas(), **preferences}
        return Programs(words, self.combat, self.triggers, self._scripts(), formulas, cost_words)

    def _effects(self) -> dict[tuple[str, str], tuple[Effect, ...]]:
        effects = {("abilities", name): each.all_effects for name, each in self.abilities.items()}
        return effects | {
            ("weapons", name): each.effects for name, each in self.skirmish_weapons.items()
        }

    def _scripts(self) -> dict[tuple[str, str, int], Written]:
        return {
            (*entry, position): effect.script
            for entry, listed in self._effects().items()
            for position, effect in enumerate(listed)
            if effect.script is not None
        }

    def _field_formulas(self) -> dict[str, Written]:
        stops = self.movement.zone_of_control
        given = {COST: self.movement.cost, INITIATIVE: self.turn.initiative}
        given[ZONE_OF_CONTROL] = None if stops is False else stops
        return {path: written for path, written in given.items() if written is not None}

    @cached_property
    def skirmish_weapons(self) -> Mapping[str, Weapon]:
        """All of `weapons`, unless the catalog has its own combat."""
        return {name: each for name, each in self.weapons.items() if isinstance(each, Weapon)}

    @property
    def uses_weapons(self) -> bool:
        return self.rules.skirmish or self.combat is not None

    @property
    def uses_sight(self) -> bool:
        is_needed = any(each.needs_sight for each in self.abilities.values())
        return self.rules.skirmish or is_needed or self._programs.asks_sight

    @cached_property
    def unread_stats(self) -> frozenset[str]:
        """Of a unit, those that bear on nothing: under `[combat]`, often attack and defense."""
        read = self._programs.reads("unit")
        if any(effect.type == "deal_damage" for effect in self.effects_in_use()):
            read.add("defense")
        return frozenset([*(IDLE_STATS if self.combat else ()), *self.declared("unit")]) - read

    def effects_in_use(self) -> Iterator[Effect]:
        for ability in self.abilities.values():
            yield from ability.working_effects
        for weapon in self.skirmish_weapons.values() if self.rules.skirmish else ():
            yield from weapon.effects

    def ability_label(self, ability_id: str) -> str:
        ability = self.abilities.get(ability_id)
        return ability.label if ability and ability.label else ability_id

    def weapon_label(self, weapon_id: str) -> str:
        weapon = self.weapons.get(weapon_id)
        return weapon.label if weapon and weapon.label else weapon_id

    def best_melee(self, weapon_ids: Iterable[str]) -> str | None:
        """Of these, the first melee weapon with the highest bonus."""
        weapons = self.skirmish_weapons
        melee = (name for name in weapon_ids if name in weapons and weapons[name].kind == "melee")
        return max(melee, key=lambda name: weapons[name].attack_bonus or 0, default=None)

    def data_under(self, overlay: Data) -> Data:
        """This catalog's data, without the keys that `overlay` displaces."""
        data = self.to_data()
        for table in ("abilities", "weapons"):
            changes = respelt(as_table(overlay.get(table)), data[table])
            for name, entry in data[table].items():
                change = as_table(changes.get(name))
                for key in displaced_keys(data, table, change):
                    entry.pop(key, None)
        return data

    @supplied
    def _assign(self, data: Data, steps: list[str], value: object) -> None:
        raise NotImplementedError

    @supplied
    def tables(self) -> "dict[str, DataFrame]":
        """Its archetypes, abilities, weapons, effects, terrain and rules, as DataFrames.

        With rules of its own, it has stats, combat, triggers, constants, checks and each table too.
        """
        raise NotImplementedError

    @supplied
    def with_tables(self, **tables: "DataFrame") -> "Catalog":
        """A copy with whole tables replaced, as in `with_tables(archetypes=frame)`."""
        raise NotImplementedError

    def __repr__(self) -> str:
        contents = (
            counted(len(self.archetypes), "archetype"),
            counted(len(self.abilities), "ability", "abilities"),
            *([counted(len(self.weapons), "weapon")] if self.weapons else []),
            counted(len(self.terrain), "terrain"),
        )
        return f"<Catalog {self.id}: {', '.join(contents)}{self._provenance()}>"

    @supplied
    def _repr_html_(self) -> str:
        raise NotImplementedError
