"""A run: floors of fights, rests and removals, for the hero and the cards of one encounter."""

from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, NamedTuple, Self

from pydantic import BeforeValidator, PrivateAttr, StrictBool

from battleforge.cards.model.encounter import ENEMY, HERO, Encounter
from battleforge.core.errors import UsageError
from battleforge.core.frozen import FrozenDict
from battleforge.core.model.designs import Solitaire
from battleforge.core.model.fields import Hint, Notes, PartNotes
from battleforge.core.model.file_model import Data, FileModel, Id, Whole, fields_by_key
from battleforge.core.model.targets import Targets, shared_metrics
from battleforge.core.model.tweaks import (
    UnknownPathError,
    as_table,
    check_start,
    checked_changes,
)
from battleforge.core.supplied import supplied
from battleforge.core.text.words import counted, spelt_as

if TYPE_CHECKING:
    from battleforge.cards.rules.run_match import RunMatch

FloorKind = Literal["fight", "rest", "remove"]
FLOOR_KINDS: tuple[FloorKind, ...] = ("fight", "rest", "remove")


def _group(value: object) -> object:
    if isinstance(value, str):
        raise ValueError(f'a pool lists groups, each in its own brackets, as in [["{value}"]]')
    return value


def _percent(value: object) -> object:
    if isinstance(value, float) and 0 < value < 1:
        raise ValueError(f"this is in percent. Write {round(100 * value)}")
    return value


Group = Annotated[tuple[Id, ...], BeforeValidator(_group)]


class Floor(FileModel):
    """It has one of `fight`, `rest` and `remove`."""

    fight: Annotated[Id | None, Hint(help="The pool of its enemies", refers_to="pools")] = None
    relic: Annotated[StrictBool, Hint(help="A win also gives a relic")] = False
    rest: Annotated[
        Whole | None,
        BeforeValidator(_percent),
        Hint(help="The percent of full health that resting heals", span=(0, 100)),
    ] = None
    remove: Annotated[Whole | None, Hint(help="How many cards may go", span=(1, 5))] = None
    notes: PartNotes = None

    @property
    def kinds(self) -> list[FloorKind]:
        return [kind for kind in FLOOR_KINDS if getattr(self, kind) is not None]

    @property
    def kind(self) -> FloorKind:
        return [*self.kinds, FLOOR_KINDS[0]][0]


class Gift(NamedTuple):
    """For a study: what a win on one floor gives, in place of its reward or of its relic.

    An empty tuple gives nothing, and None leaves that part to the rules and the player.
    """

    floor: int | tuple[int, ...]  # from 1. Of several, a run's seed picks one
    cards: tuple[str, ...] | None = None
    relics: tuple[str, ...] | None = None

    @property
    def floors(self) -> tuple[int, ...]:
        return self.floor if isinstance(self.floor, tuple) else (self.floor,)

    def floor_for(self, seed: int) -> int:
        return self.floors[seed % len(self.floors)]


class CardRun(Solitaire):
    """A run to play or simulate. Immutable: `tweak` returns a changed copy."""

    FORMAT: ClassVar[str] = "battleforge.run/1"
    NOUN: ClassVar[str] = "run"
    RULES_VERSION: ClassVar[int] = 1

    encounter: Encounter
    relics: Annotated[
        tuple[Id, ...], Hint(help="Those that floors can give", refers_to="relics")
    ] = ()
    floors: Annotated[tuple[Floor, ...], Hint(noun="floor", is_brief=True)]
    pools: Annotated[
        FrozenDict[Id, tuple[Group, ...]],
        Hint(noun="pool", help="Groups of enemies", refers_to="enemies", control="pools"),
    ]
    rewards: Annotated[
        FrozenDict[Id, Whole],
        Hint(help="How often each card is offered", refers_to="cards", control="counts"),
    ] = FrozenDict()
    targets: Targets = FrozenDict()
    notes: Notes = None
    _gift: Gift | None = PrivateAttr(default=None)

    @property
    def team_ids(self) -> tuple[str, ...]:
        return HERO, ENEMY

    @property
    def metrics(self) -> list[str]:
        return [*shared_metrics(self.team_ids), "floor", "health_left"]

    @supplied
    def start(self, first: str | None = None, seed: int = 0) -> "RunMatch":
        """A new run, on its first floor."""
        raise NotImplementedError

    @property
    def _groups(self) -> list[tuple[str, ...]]:
        """Each different group of enemies that a floor can draw."""
        pools = (self.pools.get(floor.fight, ()) for floor in self.floors if floor.fight)
        return [*dict.fromkeys(group for pool in pools for group in pool)]

    @property
    def _offered(self) -> dict[str, int]:
        """The rewards that can come up, by id, so that a file's order changes nothing."""
        return {card: self.rewards[card] for card in sorted(self.rewards) if self.rewards[card] > 0}

    def _with_gift(self, gift: Gift | None) -> Self:
        """Its cards and relics must be among those that the run can give anyway."""
        copy = self.model_copy()
        copy._gift = gift
        return copy

    def _identity(self) -> Hashable:
        return super()._identity(), self._gift

    def tweak(self, changes: Mapping[str, object]) -> Self:
        """A copy with changes made by path, over the run and then its encounter."""
        plain, encounter = checked_changes(changes), changes.get("encounter", self.encounter)
        if not isinstance(encounter, Encounter):
            raise UsageError(
                f"{self.id}: to swap the encounter, give a loaded one, as in "
                'tweak({"encounter": bf.load("kiln")}).'
            )
        inner = {_inner_path(path): value for path, value in plain.items() if _inner_path(path)}
        own = {k: value for k, value in plain.items() if k != "encounter" and not _inner_path(k)}
        data = self.model_dump(mode="json", exclude_none=True, exclude={"encounter"})
        encounter = encounter.tweak(inner) if inner else encounter
        return self._tweaked(data | {"encounter": encounter}, own)

    def _assign(self, data: Data, steps: list[str], value: object) -> None:
        encounter: Any = data["encounter"]
        match steps:
            case ["rewards", card] if spelt_as(card, encounter.cards) in encounter.cards:
                as_table(data.get("rewards")).setdefault(spelt_as(card, encounter.cards), 0)
            case ["pools", pool] if isinstance(value, list):
                pools = as_table(data.get("pools"))
                pools.setdefault(spelt_as(pool, pools), value)
            case [head, *_] if head not in fields_by_key(CardRun):
                check_start(steps, encounter.to_data() | {"pools": data.get("pools")}, ())
                raise UnknownPathError(steps, [*fields_by_key(CardRun), *fields_by_key(Encounter)])
        super()._assign(data, steps, value)

    def __repr__(self) -> str:
        floors = f"{counted(len(self.floors), 'floor')} of {self.encounter.id}"
        return f"<Run {self.id}: {floors}{self._provenance()}>"


def _inner_path(path: str) -> str:
    """The path inside the encounter; empty if it stays in the run."""
    head, _, rest = path.partition(".")
    if head == "encounter":
        return rest
    if head == "relics":  # the run has a list of them, and the encounter a table
        return path if rest and not rest.isdecimal() else ""
    return path if head in fields_by_key(Encounter) and head not in fields_by_key(CardRun) else ""
