"""The catalog: the terrain, abilities, weapons and archetypes that scenarios are made of."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, NamedTuple, Self

from pydantic import (
    BeforeValidator,
    PlainSerializer,
    StrictBool,
    model_validator,
)

from battleforge.core.drawing.artwork import Artwork
from battleforge.core.frozen import FrozenDict
from battleforge.core.model.documents import Document
from battleforge.core.model.fields import Hint, Notes, PartNotes
from battleforge.core.model.file_model import Data, FileModel, Id, Name, Whole, numbers
from battleforge.core.model.references import respelt
from battleforge.core.model.tweaks import as_table
from battleforge.core.supplied import supplied
from battleforge.core.text.words import counted
from battleforge.tactics.grid.terrain import Terrain
from battleforge.tactics.model.effects import NATURES, USUAL_TURNS, Effect, EffectType, Side

if TYPE_CHECKING:
    from pandas import DataFrame

STAT_FLOORS = {"health": 1, "attack": 0, "defense": 0, "speed": 0}
STATS = tuple(STAT_FLOORS)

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
        for key in ("turns", "affects"):
            if key in as_table(data):
                example = '{ type = "poison", value = 2, turns = 3, affects = "all" }'
                raise ValueError(f"`{key}` goes inside an effect, as in `effects = [{example}]`")
        return data

    @model_validator(mode="after")
    def _check_form(self) -> Self:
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


class Weapon(FileModel):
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


def displaced_keys(table: str, change: Data) -> tuple[str, ...]:
    """The keys of an entry that a change leaves no room for, as `effects` does `effect`."""
    if table == "abilities" and change.get("effects") is not None:
        return "effect", "value"
    if table == "abilities" and change.get("effect") is not None:
        return ("effects",)
    if table == "weapons" and "kind" in change:
        return tuple(
            k for kind, keys in WEAPON_KEYS.items() if kind != change["kind"] for k in keys
        )
    return ()


class Archetype(FileModel):
    health: Annotated[StatNumbers, Hint(control="bounds", span=(1, 20), initial=(6, 10))]
    attack: Annotated[StatNumbers, Hint(control="bounds", span=(0, 10), initial=(2, 4))]
    defense: Annotated[StatNumbers, Hint(control="bounds", span=(0, 10), initial=(1, 3))]
    speed: Annotated[StatNumbers, Hint(control="bounds", span=(0, 10), initial=(2, 4))]
    abilities: Annotated[tuple[Id, ...], Hint(help="Those allowed", refers_to="abilities")] = ()
    weapons: Annotated[tuple[Id, ...], Hint(help="Those allowed", refers_to="weapons")] = ()
    token: Annotated[Artwork | None, Hint(control="picture", help="A PNG or JPEG")] = None
    notes: Notes = None

    def bounds(self, stat: str) -> Bounds:
        return Bounds.of(getattr(self, stat))


class Catalog(Document):
    """The numbers that scenarios share. Immutable: `tweak` returns a changed copy."""

    FORMAT: ClassVar[str] = "battleforge.tactics-catalog/1"
    NOUN: ClassVar[str] = "catalog"

    rules: Rules = Rules()
    terrain: Annotated[FrozenDict[Id, Terrain], Hint(noun="terrain")]
    abilities: Annotated[FrozenDict[Id, Ability], Hint(noun="ability")] = FrozenDict()
    weapons: Annotated[
        FrozenDict[Id, Weapon], Hint(noun="weapon", help="They work if skirmish is on, in General.")
    ] = FrozenDict()
    archetypes: Annotated[FrozenDict[Id, Archetype], Hint(noun="archetype")]
    notes: Notes = None

    @property
    def uses_sight(self) -> bool:
        return self.rules.skirmish or any(each.needs_sight for each in self.abilities.values())

    def effects_in_use(self) -> Iterator[Effect]:
        for ability in self.abilities.values():
            yield from ability.working_effects
        for weapon in self.weapons.values() if self.rules.skirmish else ():
            yield from weapon.effects

    def ability_label(self, ability_id: str) -> str:
        ability = self.abilities.get(ability_id)
        return ability.label if ability and ability.label else ability_id

    def weapon_label(self, weapon_id: str) -> str:
        weapon = self.weapons.get(weapon_id)
        return weapon.label if weapon and weapon.label else weapon_id

    def best_melee(self, weapon_ids: Iterable[str]) -> str | None:
        """Of these, the first melee weapon with the highest bonus."""
        melee = (name for name in weapon_ids if self.weapons[name].kind == "melee")
        return max(melee, key=lambda name: self.weapons[name].attack_bonus or 0, default=None)

    def data_under(self, overlay: Data) -> Data:
        """This catalog's data, without the keys that `overlay` displaces."""
        data = self.to_data()
        for table in ("abilities", "weapons"):
            changes = respelt(as_table(overlay.get(table)), data[table])
            for name, entry in data[table].items():
                change = as_table(changes.get(name))
                for key in displaced_keys(table, change):
                    entry.pop(key, None)
        return data

    @supplied
    def _assign(self, data: Data, steps: list[str], value: object) -> None:
        raise NotImplementedError

    @supplied
    def tables(self) -> "dict[str, DataFrame]":
        """Its archetypes, abilities, weapons, effects, terrain and rules, as DataFrames."""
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
