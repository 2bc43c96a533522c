"""The catalog: the terrain, abilities and archetypes that scenarios are made of."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal, NamedTuple, Self

from pydantic import AfterValidator, StrictBool, StrictStr

from battleforge.core.artwork import Artwork
from battleforge.core.documents import Document
from battleforge.core.errors import Violation
from battleforge.core.fields import Hint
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


Limits = Annotated[
    tuple[Whole, ...], numbers(2, like="[least, most]"), Hint(parts=("least", "most"))
]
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
    symbol: Annotated[
        StrictStr, AfterValidator(_checked_symbol), Hint(help="Its letter in a file's map")
    ]
    move_cost: Annotated[
        Whole | None, Hint(help="To enter it", span=(1, 6), initial=1, unset="impassable")
    ] = None
    defense: Annotated[Whole, Hint(help="Added to that of a unit on it", span=(0, 6))] = 0
    cover: StrictBool = False
    blocks_sight: StrictBool = False

    @property
    def is_passable(self) -> bool:
        return self.move_cost is not None


class Ability(Table):
    label: Annotated[Name | None, Hint(help="Its name on the board", unset="the id")] = None
    range: Annotated[Whole, Hint(help="How far off it may be aimed", span=(0, 8), initial=2)]
    radius: Annotated[Whole, Hint(help="How far it spreads from there", span=(0, 4))] = 0
    target: Annotated[Target, Hint(help="What it must be aimed at", initial="enemy")]
    effect: Annotated[Effect, Hint(initial="deal_damage")]
    value: Annotated[Whole, Hint(help="The damage, healing or bonus", span=(0, 12), initial=3)]

    @property
    def reaches_enemies(self) -> bool:
        return self.effect == "deal_damage"


class Archetype(Table):
    health: Annotated[StatNumbers, Hint(control="bounds", span=(1, 20), initial=(6, 10))]
    attack: Annotated[StatNumbers, Hint(control="bounds", span=(0, 10), initial=(2, 4))]
    defense: Annotated[StatNumbers, Hint(control="bounds", span=(0, 10), initial=(1, 3))]
    speed: Annotated[StatNumbers, Hint(control="bounds", span=(1, 10), initial=(2, 4))]
    abilities: Annotated[tuple[Id, ...], Hint(help="Those allowed", refers_to="abilities")] = ()
    token: Annotated[Artwork | None, Hint(control="picture", help="A PNG or JPEG")] = None

    def bounds(self, stat: str) -> Bounds:
        return Bounds.of(getattr(self, stat))


class Catalog(Document):
    """The numbers that scenarios share. Immutable: `tweak` returns a changed copy."""

    FORMAT: ClassVar[str] = "battleforge.tactics-catalog/1"

    rules: Rules = Rules()
    terrain: Annotated[FrozenDict[Id, Terrain], Hint(noun="terrain")]
    abilities: Annotated[FrozenDict[Id, Ability], Hint(noun="ability")] = FrozenDict()
    archetypes: Annotated[FrozenDict[Id, Archetype], Hint(noun="archetype")]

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
