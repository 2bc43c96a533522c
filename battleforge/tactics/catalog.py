"""The catalog: the terrain, abilities and archetypes that scenarios are made of."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal, NamedTuple, Self

from pydantic import AfterValidator, StrictBool, StrictStr

from battleforge.core.documents import Document
from battleforge.core.errors import Violation
from battleforge.core.frozen import FrozenDict
from battleforge.core.models import Id, Name, Table, Whole, numbers
from battleforge.core.words import counted

STAT_FLOORS = {"health": 1, "attack": 0, "defense": 0, "speed": 1}
STATS = tuple(STAT_FLOORS)

Effect = Literal["restore_health", "deal_damage", "apply_buff"]
Target = Literal["self", "ally", "enemy", "tile"]


def _checked_symbol(symbol: str) -> str:
    if len(symbol) != 1 or symbol.isspace() or not symbol.isprintable():
        raise ValueError(f'a symbol is one visible character, such as "f", not {symbol!r}')
    return symbol


Limits = Annotated[tuple[Whole, ...], numbers(2, like="[least, most]")]
StatNumbers = Annotated[
    tuple[Whole, ...], numbers(2, 3, like="[lowest, highest] or [lowest, default, highest]")
]


class Bounds(NamedTuple):
    lowest: int
    default: int
    highest: int

    @classmethod
    def of(cls, written: tuple[int, ...] | list[int]) -> "Bounds":
        lowest, highest = written[0], written[-1]
        midpoint_rounded_up = (lowest + highest + 1) // 2
        return cls(lowest, written[1] if len(written) == 3 else midpoint_rounded_up, highest)


class Rules(Table):
    board_size: Limits = (8, 16)
    square_board: StrictBool = False
    team_size: Limits = (3, 6)


class Terrain(Table):
    symbol: Annotated[StrictStr, AfterValidator(_checked_symbol)]
    move_cost: Whole | None = None
    defense: Whole = 0
    cover: StrictBool = False
    blocks_sight: StrictBool = False

    @property
    def is_passable(self) -> bool:
        return self.move_cost is not None


class Ability(Table):
    label: Name | None = None
    range: Whole
    radius: Whole = 0
    target: Target
    effect: Effect
    value: Whole

    @property
    def reaches_enemies(self) -> bool:
        return self.effect == "deal_damage"


class Archetype(Table):
    health: StatNumbers
    attack: StatNumbers
    defense: StatNumbers
    speed: StatNumbers
    abilities: tuple[Id, ...] = ()

    def bounds(self, stat: str) -> Bounds:
        return Bounds.of(getattr(self, stat))


class Catalog(Document):
    """The numbers that scenarios share. Immutable: `tweak` returns a changed copy."""

    FORMAT: ClassVar[str] = "battleforge.tactics-catalog/1"

    id: Id
    rules: Rules = Rules()
    terrain: FrozenDict[Id, Terrain]
    abilities: FrozenDict[Id, Ability] = FrozenDict()
    archetypes: FrozenDict[Id, Archetype]

    def ability_label(self, ability_id: str) -> str:
        ability = self.abilities.get(ability_id)
        return ability.label if ability and ability.label else ability_id

    def validate(self) -> list[Violation]:  # type: ignore[override]  # pydantic's is deprecated
        """Every rule that this catalog breaks; empty if there is none."""
        from battleforge.tactics.validation import catalog_violations

        return list(catalog_violations(self))

    def tweak(self, changes: Mapping[str, object]) -> Self:
        """A copy with changes made by path, such as `{"abilities.heal.value": 4}`."""
        from battleforge.tactics.tweaks import tweaked_catalog

        return tweaked_catalog(self, changes)

    def __repr__(self) -> str:
        contents = (
            counted(len(self.archetypes), "archetype"),
            counted(len(self.abilities), "ability", "abilities"),
            counted(len(self.terrain), "terrain"),
        )
        return f"<Catalog {self.id}: {', '.join(contents)}{self._provenance()}>"

    def _repr_html_(self) -> str:
        from battleforge.tactics.descriptions import catalog_html

        return catalog_html(self)
