"""The dungeon: its first rooms, what can be bought, and the parties that will come."""

from collections.abc import Hashable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, PrivateAttr, field_validator

from battleforge.core.frozen import FrozenDict
from battleforge.core.model.designs import Solitaire
from battleforge.core.model.fields import Hint, Notes, PartNotes
from battleforge.core.model.file_model import FileModel, Id, Name, Number, Whole, numbers
from battleforge.core.model.references import Ids, respelt
from battleforge.core.model.targets import Targets, shared_metrics
from battleforge.core.supplied import supplied
from battleforge.core.text.words import counted, spelt_as
from battleforge.raid.pieces import DUNGEON, KINDS, PARTY
from battleforge.raid.registry_tables import GENERATORS, PIECES, REWARD_RULES

if TYPE_CHECKING:
    from battleforge.raid.match import Game
    from battleforge.raid.ruleset import Ruleset

Captured = FrozenDict[tuple[str, str], Any]  # by kind and id


def _one_of(registry: Mapping[str, object]) -> AfterValidator:
    return AfterValidator(lambda key: spelt_as(key, registry))


class Entry(FileModel):
    name: Annotated[Name | None, Hint(help="Its name in the scene", unset="the id")] = None
    cost: Annotated[Whole, Hint(help="In gold", span=(0, 500))] = 0
    defense: Annotated[Whole, Hint(help="The strength that a party loses", span=(0, 15))] = 0
    notes: Notes = None


class RoomType(Entry):
    role: Annotated[Literal["entrance", "core"] | None, Hint(unset="an ordinary room")] = None


class FittingType(Entry):
    kind: Literal["decoration", "utility"] = "decoration"
    reward: Annotated[Whole, Hint(help="More gold for each raid repelled", span=(0, 200))] = 0


class PathRoom(FileModel):
    room: Annotated[Id, Hint(refers_to="rooms")]
    monster: Annotated[Id | None, Hint(refers_to="monsters", unset="none")] = None
    trap: Annotated[Id | None, Hint(refers_to="traps", unset="none")] = None
    fitting: Annotated[Id | None, Hint(refers_to="fittings", unset="none")] = None
    notes: PartNotes = None


class Economy(FileModel):
    reward_rule: Annotated[
        Id, _one_of(REWARD_RULES), Hint(help="flat, or one that you have registered")
    ] = "flat"
    starter_gold: Annotated[Whole, Hint(span=(0, 1000))]
    base_reward: Annotated[Whole, Hint(help="Gold for a raid repelled", span=(0, 600))]
    loss_fraction: Annotated[
        Number, Hint(label="loss", help="The share of gold that a party takes")
    ]
    refund_fraction: Annotated[
        Number, Hint(label="refund", help="The share of its cost that removing gives back")
    ]
    notes: PartNotes = None


class PartySettings(FileModel):
    generator: Annotated[
        Id, _one_of(GENERATORS), Hint(help="growing, or one that you have registered")
    ] = "growing"
    base_strength: Annotated[Whole, Hint(label="strength", help="Before any raid", span=(0, 30))]
    increment: Annotated[Whole, Hint(help="Strength added in each cycle", span=(0, 15))]
    spread: Annotated[Whole, Hint(help="The most that luck adds or takes", span=(0, 10))] = 0
    strength_per_adventurer: Annotated[
        Whole, Hint(label="adventurer", help="The strength that shows as one", span=(1, 10))
    ] = 4
    rooms_per_second: Annotated[Number, Hint(label="pace", help="Rooms a second")] = 1.0
    notes: PartNotes = None


class Dungeon(Solitaire):
    """A dungeon to build up and defend. Immutable: `tweak` returns a changed copy."""

    FORMAT: ClassVar[str] = "battleforge.dungeon/1"
    NOUN: ClassVar[str] = "dungeon"
    RULES_VERSION: ClassVar[int] = 1

    cycles: Annotated[Whole, Hint(help="The raids in a simulated campaign", span=(1, 30))] = 10
    max_rooms: Annotated[Whole, Hint(help="With the entrance and the core", span=(3, 16))] = 8
    tick_ms: Annotated[Whole, Hint(label="tick, ms", help="One step of a raid's time")] = 50
    zoom: Annotated[
        tuple[Number, ...], numbers(2, like="[least, most]"), Hint(parts=("least", "most"))
    ] = (0.5, 2.5)
    registered: Annotated[
        tuple[Id, ...], Hint(help="Types registered in Python to offer, besides those in the path")
    ] = ()
    path: Annotated[tuple[PathRoom, ...], Hint(noun="room", help="From the entrance to the core")]
    targets: Targets = FrozenDict()
    economy: Economy
    party: PartySettings
    rooms: Annotated[FrozenDict[Id, RoomType], Hint(noun="room")]
    monsters: Annotated[FrozenDict[Id, Entry], Hint(noun="monster")] = FrozenDict()
    traps: Annotated[FrozenDict[Id, Entry], Hint(noun="trap")] = FrozenDict()
    fittings: Annotated[FrozenDict[Id, FittingType], Hint(noun="fitting")] = FrozenDict()
    notes: Notes = None

    _captured: Captured = PrivateAttr()

    @classmethod
    def _accented_ids(cls, data: object) -> Ids:
        """A dungeon may also name what is registered in Python."""
        own = super()._accented_ids(data)
        ids = {f"{kind}s": [*own.get(f"{kind}s", ()), *PIECES[kind]] for kind in KINDS}
        return ids if any(ids.values()) else {}

    @field_validator("registered")
    @classmethod
    def _respelt_types(cls, ids: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(respelt(ids, [key for kind in KINDS for key in PIECES[kind]]))

    def model_post_init(self, _: Any, /) -> None:
        self._captured = self._capture(FrozenDict())

    @property
    def team_ids(self) -> tuple[str, ...]:
        return DUNGEON, PARTY

    @property
    def metrics(self) -> list[str]:
        return [*shared_metrics(self.team_ids), "raids_repelled", "gold"]

    @supplied
    def start(self, first: str | None = None, seed: int = 0) -> "Game":
        """A new game, in preparation for its first raid."""
        raise NotImplementedError

    def tweak(self, changes: Mapping[str, object]) -> Self:
        """A copy with changes made by path, such as `{"monsters.goblin.cost": 150}`."""
        tweaked = super().tweak(changes)
        tweaked._captured = tweaked._capture(self._captured)  # on a worker, nothing is registered
        return tweaked

    def _with_cycles(self, cycles: int) -> Self:
        """Unlike a tweak, it keeps functions that have been registered anew since."""
        longer = super().tweak({"cycles": cycles})
        longer._captured = self._captured
        return longer

    def _capture(self, earlier: Captured) -> Captured:
        found = {}
        for kind, key, registry in self._registered_ids():
            if (value := registry.get(key, earlier.get((kind, key)))) is not None:
                found[kind, key] = value
        return FrozenDict(found)

    def _registered_ids(self) -> Iterator[tuple[str, str, Mapping[str, object]]]:
        """What it names but does not define: the kind, the id, and where to look for it."""
        yield "generator", self.party.generator, GENERATORS
        yield "reward_rule", self.economy.reward_rule, REWARD_RULES
        for kind in KINDS:
            for key in (*(getattr(room, kind) for room in self.path), *self.registered):
                if key is not None and key not in getattr(self, f"{kind}s"):
                    yield kind, key, PIECES[kind]

    @cached_property
    def _ruleset(self) -> "Ruleset":
        return self._build_ruleset()

    @supplied
    def _build_ruleset(self) -> "Ruleset":
        raise NotImplementedError

    def _identity(self) -> Hashable:
        return super()._identity(), self._captured

    def __repr__(self) -> str:
        size = f"{counted(len(self.path), 'room')}, {counted(self.cycles, 'cycle')}"
        return f"<Dungeon {self.id}: {size}{self._provenance()}>"
