"""What cards, enemies, triggers and relics do: one list of effects each."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, PlainSerializer, PlainValidator, model_validator

from battleforge.core.model.fields import Hint, PartNotes
from battleforge.core.model.file_model import FileModel, Id, checked_id, checked_unicode, whole
from battleforge.core.model.own_stats import Formula
from battleforge.core.model.tweaks import plain
from battleforge.core.text.words import shown

EffectType = Literal[
    "hit",
    "block",
    "strength",
    "vulnerable",
    "weak",
    "lose_hp",
    "draw",
    "damage",
    "heal",
    "energy",
    "status",
    "script",
    "summon",
    "add_card",
    "move_card",
    "upgrade_card",
]
Affects = Literal["target", "self", "enemies", "friends", "random_enemy", "random_friend"]
PileName = Literal["hand", "draw", "discard", "exhaust"]
Picking = Literal["choose", "random", "top", "all"]

CARD_EFFECTS = ("add_card", "move_card", "upgrade_card")
ACT_ONCE = ("draw", "energy", "summon", *CARD_EFFECTS)  # they reach no fighter
WITHOUT_VALUE = ("script", "summon")
MAY_BE_NEGATIVE = ("status", "strength")
# The keys that only some types take: those that each needs, and those that it may have.
NEEDED_KEYS = {
    "status": ("stat",),
    "script": ("script",),
    "summon": ("enemy",),
    "add_card": ("card", "to"),
    "move_card": ("from", "to"),
    "upgrade_card": ("from",),
}
OPTIONAL_KEYS = dict.fromkeys(("move_card", "upgrade_card"), ("pick", "where"))


def _amount(value: object) -> object:
    if isinstance(value := whole(value), int):
        return int(value)
    if isinstance(value, str):
        return checked_unicode(value)
    raise ValueError(f"expected a whole number or a formula in quotes, but found {shown(value)}")


def _ids(value: object) -> object:
    ids: Any = value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(each, str) for each in ids):
        raise ValueError(f"expected an id in quotes, or a list of ids, but found {shown(value)}")
    return checked_id(value) if isinstance(value, str) else tuple(map(checked_id, ids))


Amount = Annotated[int | str, PlainValidator(_amount), PlainSerializer(plain)]
OneOrMoreIds = Annotated[str | tuple[str, ...], PlainValidator(_ids), PlainSerializer(plain)]


def as_ids(written: str | tuple[str, ...] | None) -> tuple[str, ...]:
    return (written,) if isinstance(written, str) else written or ()


def keys_of(kind: str) -> tuple[str, ...]:
    """Those that an effect of this type can have, but for `type` and `notes`."""
    keys = ("value",) * (kind not in WITHOUT_VALUE) + ("times", "affects") * (kind not in ACT_ONCE)
    return *keys, *NEEDED_KEYS.get(kind, ()), *OPTIONAL_KEYS.get(kind, ()), "when"


class Effect(FileModel):
    type: EffectType
    value: Annotated[Amount | None, Hint(span=(0, 20), initial=1, control="formula")] = None
    times: Annotated[
        Amount, Hint(help="How many times it happens", span=(1, 5), control="formula")
    ] = 1
    affects: Annotated[Affects | None, Hint(help="Whom it reaches", unset="as usual")] = None
    stat: Annotated[
        Id | None, Hint(help="The own stat that it adds to", refers_to="stats.fighter")
    ] = None
    script: Annotated[Formula | None, Hint(help="What it does", control="formula")] = None
    enemy: Annotated[Id | None, Hint(help="Who comes", refers_to="enemies")] = None
    card: Annotated[
        OneOrMoreIds | None,
        Hint(help="The new card, or a list to draw from", refers_to="cards", control="ids"),
    ] = None
    source: Annotated[PileName | None, Field(alias="from"), Hint(help="A pile")] = None
    to: Annotated[PileName | None, Hint(help="A pile")] = None
    pick: Annotated[Picking | None, Hint(help="Which cards", unset="choose")] = None
    where: Annotated[
        Formula | None, Hint(help="May card be picked?", control="formula", unset="any card")
    ] = None
    when: Annotated[
        Formula | None, Hint(help="Does it happen?", control="formula", unset="always")
    ] = None
    notes: PartNotes = None

    @model_validator(mode="before")
    @classmethod
    def _has_no_target(cls, data: Any) -> Any:
        if isinstance(data, dict) and "target" in data:
            raise ValueError("there is no key `target`. To say whom it reaches, write `affects`")
        return data

    @model_validator(mode="after")
    def _has_its_value(self) -> Self:
        if self.value is None and self.type not in (*WITHOUT_VALUE, *CARD_EFFECTS):
            raise ValueError("the key `value` is missing. Add it, with a number or a formula")
        return self

    @property
    def amount(self) -> int | str:
        """Its `value`, or what leaving that out means."""
        return 1 if self.value is None else self.value

    @property
    def reaches(self) -> Affects | None:
        """Its `affects`, or what leaving that out means."""
        if self.type in ACT_ONCE:
            return None
        return self.affects or ("self" if self.type in ("block", "strength", "heal") else "target")

    @property
    def picking(self) -> Picking:
        return self.pick or "choose"

    def formulas(self) -> dict[str, Any]:
        """By key, with the plain numbers."""
        written = {key: getattr(self, key) for key in ("when", "times", "where", "script")}
        return {key: each for key, each in written.items() if each is not None} | {
            "value": self.amount
        }


Effects = Annotated[
    tuple[Effect, ...],
    Hint(noun="effect", help="In order", initial=({"type": "hit", "value": 1},)),
]
