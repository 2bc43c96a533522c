"""The catalog: the terrain, abilities, weapons and archetypes that scenarios are made of."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from itertools import chain
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import (
    BeforeValidator,
    Field,
    PlainSerializer,
    StrictBool,
    TypeAdapter,
    ValidationInfo,
    field_validator,
    model_serializer,
    model_validator,
)

from battleforge.core.drawing.artwork import Artwork
from battleforge.core.frozen import FrozenDict
from battleforge.core.model.documents import Document
from battleforge.core.model.fields import Hint, Notes, PartNotes
from battleforge.core.model.file_model import (
    Data,
    FileModel,
    Id,
    Name,
    Whole,
    fields_by_key,
    numbers,
)
from battleforge.core.model.own_stats import (
    Checks,
    Declared,
    NumberTable,
    OwnValue,
    WithOwnStats,
    is_number_stat,
)
from battleforge.core.model.references import respelt
from battleforge.core.model.tweaks import as_table, plain
from battleforge.core.supplied import supplied
from battleforge.core.text.words import counted
from battleforge.tactics.grid.terrain import Terrain
from battleforge.tactics.model.effects import NATURES, USUAL_TURNS, Effect, EffectType, Side
from battleforge.tactics.model.limits import MAX_NUMBER
from battleforge.tactics.model.own_rules import TABLE_OF, Combat, StatKind, Stats, Trigger
from battleforge.tactics.model.programs import (
    BUILT_IN_STATS,
    NO_WEAPON,
    Entries,
    Programs,
    vocabulary,
)
from battleforge.tactics.model.worked_examples import Check

if TYPE_CHECKING:
    from pandas import DataFrame

STAT_FLOORS = {"health": 1, "attack": 0, "defense": 0, "speed": 0}
STATS = tuple(STAT_FLOORS)
IDLE_STATS = {"attack": 0, "defense": 0}  # what they default to in a catalog with `[combat]`
OWN_TABLES = ("stats", "tables", "triggers", "checks")
UNIT_KEYS = ("archetype", "at", "facing", "starting_health", "team")  # beside an archetype's

WEAPON_KEYS = {"melee": ("attack_bonus",), "missile": ("range", "strength", "to_hit")}

Target = Literal["self", "ally", "enemy", "tile"]


Limits = Annotated[
    tuple[Whole, ...], numbers(2, like="[least, most]"), Hint(parts=("least", "most"))
]
StatNumbers = Annotated[
    tuple[Whole, ...],
    numbers(1, 2, 3, like="one number, [lowest, highest] or [lowest, default, highest]"),
    BeforeValidator(lambda stat: [stat] if type(stat) in (int, float) else stat),
    PlainSerializer(lambda stat: stat[0] if len(stat) == 1 else list(stat)),
]


def floor_of(stat: str) -> int:
    """Of an archetype's number, built-in or own."""
    return STAT_FLOORS.get(stat, -MAX_NUMBER)


class Bounds(NamedTuple):
    lowest: int
    default: int
    highest: int

    @classmethod
    def of(cls, written: int | Sequence[int]) -> "Bounds":
        if isinstance(written, int):
            return cls(written, written, written)
        lowest, highest = written[0], written[-1]
        midpoint_rounded_up = (lowest + highest + 1) // 2
        return cls(lowest, written[1] if len(written) == 3 else midpoint_rounded_up, highest)


class Rules(FileModel):
    board_size: Limits = (8, 16)
    square_board: StrictBool = False
    team_size: Limits = (3, 6)
    skirmish: Annotated[StrictBool, Hint(help="Weapons, facing, charging and hiding")] = False
    closest_target: Annotated[StrictBool, Hint(help="Shots go to the nearest in sight")] = True
    notes: PartNotes = None


Label = Annotated[Name | None, Hint(help="Its name on the board", unset="the id")]


class Ability(FileModel):
    label: Label = None
    range: Annotated[Whole, Hint(help="How far off it may be aimed", span=(0, 8), initial=2)]
    radius: Annotated[Whole, Hint(help="How far it spreads from there", span=(0, 4))] = 0
    target: Annotated[Target, Hint(help="What it must be aimed at", initial="enemy")]
    effect: EffectType | None = None
    value: Annotated[Whole | None, Hint(help="How much, or how many tiles", span=(0, 12))] = None
    effects: Annotated[tuple[Effect, ...] | None, Hint(noun="effect", help="In order")] = None
    needs_sight: Annotated[StrictBool, Hint(help="Terrain that blocks sight stops it")] = False
    cooldown: Annotated[Whole, Hint(help="Turns to sit out after a use", span=(0, 6))] = 0
    charges: Annotated[
        Whole | None, Hint(help="Uses in a match", span=(1, 6), initial=2, unset="no limit")
    ] = None
    notes: Notes = None

    @model_validator(mode="before")
    @classmethod
    def _check_stray_keys(cls, data: object) -> object:
        for key in ("turns", "affects", "script"):
            if key in as_table(data):
                example = '{ type = "poison", value = 2, turns = 3, affects = "all" }'
                raise ValueError(f"`{key}` goes inside an effect, as in `effects = [{example}]`")
        return data

    @model_validator(mode="after")
    def _check_form(self) -> Self:
        if self.effect == "script":
            listed = '{ type = "script", script = "damage = 2d6" }'
            raise ValueError(f"a script goes in a list, so write `effects = [{listed}]`")
        if self.effects is not None:
            if self.effect is not None or self.value is not None:
                raise ValueError(
                    "`effects` takes the place of `effect` and `value`. Keep one form: with a "
                    "list, each number is in its own effect, such as effects.0.value"
                )
        elif self.effect is None or self.value is None:
            missing = "effect" if self.effect is None else "value"
            raise ValueError(
                f"`{missing}` is missing. Give `effect` and `value`, or else a list of `effects`"
            )
        elif NATURES[self.effect].turns == "needed":
            listed = f'{{ type = "{self.effect}", value = {self.value}, turns = {USUAL_TURNS} }}'
            raise ValueError(f"{self.effect} lasts, so write `effects = [{listed}]`")
        return self

    @cached_property
    def all_effects(self) -> tuple[Effect, ...]:
        """In either form."""
        if self.effect is None or self.value is None:
            return self.effects or ()
        return (Effect(type=self.effect, value=self.value),)

    def can_reach(self, side: Side) -> bool:
        """Without an area, an ability that is aimed at one side cannot touch the other."""
        if self.radius > 0 or self.target == "tile" or side in ("all", "self"):
            return True
        return (side == "enemies") == (self.target == "enemy")

    @property
    def working_effects(self) -> tuple[Effect, ...]:
        effects = () if self.charges == 0 else self.all_effects
        return tuple(effect for effect in effects if self.can_reach(effect.side))

    @property
    def shoves_from_centre(self) -> bool:
        """Whether pushes and pulls start from the named tile, and not from the caster."""
        return self.radius > 0 and self.target != "enemy"


class Weapon(WithOwnStats):
    """One of the skirmish rules."""

    label: Label = None
    kind: Literal["melee", "missile"]
    attack_bonus: Annotated[Whole | None, Hint(help="Added to an attack", span=(0, 6))] = None
    range: Annotated[Whole | None, Hint(help="Past half, it is harder to hit", span=(1, 16))] = None
    strength: Annotated[Whole | None, Hint(help="Its damage, less defense", span=(0, 12))] = None
    to_hit: Annotated[Whole | None, Hint(help="The least roll that hits", span=(1, 6))] = None
    effects: Annotated[tuple[Effect, ...], Hint(noun="effect", help="After a hit, in order")] = ()
    notes: Notes = None

    @model_validator(mode="after")
    def _check_kind(self) -> Self:
        for kind, keys in WEAPON_KEYS.items():
            for key in keys:
                if kind != self.kind and getattr(self, key) is not None:
                    raise ValueError(f"`{key}` is for a {kind} weapon. Remove it, or change `kind`")
                if kind == self.kind == "missile" and getattr(self, key) is None:
                    raise ValueError(f"a missile weapon needs `{key}`. Add `{key} = ...`")
        return self


class OwnWeapon(WithOwnStats):
    """One of a catalog with `[combat]`."""

    label: Label = None
    notes: Notes = None


def displaced_keys(catalog: Data, table: str, change: Data) -> tuple[str, ...]:
    """The keys of an entry that a change leaves no room for, as `effects` does `effect`."""
    if table == "abilities" and change.get("effects") is not None:
        return "effect", "value"
    if table == "abilities" and change.get("effect") is not None:
        return ("effects",)
    if table == "weapons" and "kind" in change and not catalog.get("combat"):
        return tuple(
            k for kind, keys in WEAPON_KEYS.items() if kind != change["kind"] for k in keys
        )
    return ()


class Archetype(WithOwnStats):
    health: Annotated[StatNumbers, Hint(control="bounds", span=(1, 20), initial=(6, 10))]
    attack: Annotated[StatNumbers, Hint(control="bounds", span=(0, 10), initial=(2, 4))]
    defense: Annotated[StatNumbers, Hint(control="bounds", span=(0, 10), initial=(1, 3))]
    speed: Annotated[StatNumbers, Hint(control="bounds", span=(0, 10), initial=(2, 4))]
    abilities: Annotated[tuple[Id, ...], Hint(help="Those allowed", refers_to="abilities")] = ()
    weapons: Annotated[tuple[Id, ...], Hint(help="Those allowed", refers_to="weapons")] = ()
    token: Annotated[Artwork | None, Hint(control="picture", help="A PNG or JPEG")] = None
    notes: Notes = None

    def bounds(self, stat: str) -> Bounds:
        """Of a built-in stat. `Catalog.bounds` knows own stats too."""
        return Bounds.of(getattr(self, stat))


ENTRY_MODELS: dict[StatKind, type[WithOwnStats]] = {
    "unit": Archetype,
    "weapon": Weapon,
    "terrain": Terrain,
}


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
        return {key: value for key, value in data.items() if value or key not in OWN_TABLES}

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
        taken = self.reserved_stats(kind)
        return {name: each for name, each in getattr(self.stats, kind).items() if name not in taken}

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

    @cached_property
    def _programs(self) -> Programs:
        return self.programs_for({}, has_unarmed=False)

    def programs_for(self, units: Mapping[str, Declared], has_unarmed: bool) -> Programs:
        """Its formulas, checked with the words that these units' own stats add."""
        known = {
            kind: {name: self.own_stats(kind, name) for name in getattr(self, table)}
            for kind, table in TABLE_OF.items()
        }
        known["weapon"][NO_WEAPON] = self.own_stats("weapon", None)
        allowed = [each.weapons or (NO_WEAPON,) for each in self.archetypes.values()]
        carried = {*chain(*allowed), *[NO_WEAPON] * has_unarmed} & known["weapon"].keys()
        passable = [name for name, each in self.terrain.items() if each.is_passable]
        entries: dict[StatKind, Entries] = {
            "unit": Entries(known["unit"], known["unit"]),
            "weapon": Entries(known["weapon"], carried),
            "terrain": Entries(known["terrain"], passable),
        }
        declared = {kind: self.declared(kind) for kind in TABLE_OF}
        effects = {("abilities", name): each.all_effects for name, each in self.abilities.items()}
        effects |= {("weapons", name): each.effects for name, each in self.skirmish_weapons.items()}
        scripts = {
            (*entry, position): effect.script
            for entry, listed in effects.items()
            for position, effect in enumerate(listed)
            if effect.script is not None
        }
        words = vocabulary(declared, self.own_tables, entries, units)
        return Programs(words, self.combat, self.triggers, scripts)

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
