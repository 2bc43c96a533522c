"""The entries of a catalog: abilities, weapons and archetypes, with the bounds of their stats."""

from collections.abc import Sequence
from functools import cached_property
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import (
    BeforeValidator,
    PlainSerializer,
    StrictBool,
    model_validator,
)

from battleforge.core.drawing.artwork import Artwork
from battleforge.core.drawing.library.words import GlyphName
from battleforge.core.model.fields import Hint, Notes
from battleforge.core.model.file_model import (
    Data,
    FileModel,
    Id,
    Name,
    Whole,
    numbers,
)
from battleforge.core.model.own_stats import (
    WithOwnStats,
)
from battleforge.core.model.tweaks import as_table
from battleforge.tactics.grid.terrain import Terrain
from battleforge.tactics.model.effects import (
    NATURES,
    USUAL_TURNS,
    Effect,
    EffectType,
    Side,
    refuse_formulas,
)
from battleforge.tactics.model.limits import MAX_NUMBER
from battleforge.tactics.model.own_rules import StatKind

STAT_FLOORS = {"health": 1, "attack": 0, "defense": 0, "speed": 0}
STATS = tuple(STAT_FLOORS)

WEAPON_KEYS = {"melee": ("attack_bonus",), "missile": ("range", "strength", "to_hit")}

Target = Literal["self", "ally", "enemy", "tile"]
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
        refuse_formulas(as_table(data))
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
    drawn_as: Annotated[GlyphName | None, Hint(help="Its figure", unset="automatic")] = None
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
