"""The effects that abilities and weapons are made of, as a file gives them."""

import re
from collections.abc import Callable
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import model_serializer, model_validator

from battleforge.core.model.fields import Hint, PartNotes
from battleforge.core.model.file_model import Data, FileModel, Whole
from battleforge.core.model.own_stats import Formula

EffectType = Literal[
    "restore_health",
    "deal_damage",
    "apply_buff",
    "pierce",
    "change_attack",
    "change_defense",
    "change_speed",
    "shield",
    "poison",
    "regenerate",
    "push",
    "pull",
    "script",
]
Side = Literal["friends", "enemies", "all", "self"]


class Nature(NamedTuple):
    is_hostile: bool
    turns: Literal["none", "optional", "needed"] = "none"
    is_signed: bool = False  # a negative value is allowed, and is hostile


NATURES: dict[EffectType, Nature] = {
    "restore_health": Nature(False),
    "deal_damage": Nature(True),
    "apply_buff": Nature(False),
    "pierce": Nature(True),
    "change_attack": Nature(False, "needed", is_signed=True),
    "change_defense": Nature(False, "needed", is_signed=True),
    "change_speed": Nature(False, "needed", is_signed=True),
    "shield": Nature(False, "optional"),
    "poison": Nature(True, "needed"),
    "regenerate": Nature(False, "needed"),
    "push": Nature(True),
    "pull": Nature(True),
    "script": Nature(True),
}
SHOVES = ("push", "pull")
USUAL_TURNS = 2


def refuse_formulas(data: Data) -> None:
    """An effect of a card takes them, but in tactics only a script does."""
    scripted = '`effects = [{ type = "script", script = "if d6 >= 3: damage = 2d6" }]`'
    if "when" in data:
        raise ValueError(f"there is no `when` here. Test for it in a script, as in {scripted}")
    if isinstance(value := data.get("value"), str) and re.search(r"[dD]\d|[^\W\d]\.\w", value):
        raise ValueError(f"`value` is a plain number. For dice or a formula, write {scripted}")


class Effect(FileModel):
    type: Annotated[EffectType, Hint(initial="deal_damage")]
    value: Annotated[Whole, Hint(help="How much, or how many tiles", span=(0, 12), initial=3)]
    turns: Annotated[
        Whole | None, Hint(help="How long it lasts", span=(1, 6), initial=USUAL_TURNS)
    ] = None
    script: Annotated[
        Formula | None, Hint(help="What it does", control="formula", initial="damage = d6")
    ] = None
    affects: Annotated[Side | None, Hint(help="Whom it falls on")] = None
    notes: PartNotes = None

    @model_validator(mode="before")
    @classmethod
    def _check_stray_keys(cls, data: object) -> object:
        if isinstance(data, dict) and "effect" in data:
            raise ValueError("in a list of effects, `effect` is called `type`. Rename it")
        if isinstance(data, dict) and data.get("type") == "script":
            if data.get("value") is not None:
                raise ValueError("a script takes no `value`. Remove it, and set `damage` in there")
            return data | {"value": 0}
        if isinstance(data, dict):
            refuse_formulas(data)
        return data

    @model_serializer(mode="wrap")
    def _without_idle_value(self, dumped: Callable[[Self], Data]) -> Data:
        return {k: v for k, v in dumped(self).items() if k != "value" or self.type != "script"}

    @model_validator(mode="after")
    def _check_keys_of_type(self) -> Self:
        if self.type == "script" and self.script is None:
            raise ValueError('`script` is missing. Add it, as in `script = "damage = 2d6"`')
        if self.type != "script" and self.script is not None:
            raise ValueError(f'{self.type} takes no `script`. Remove it, or write type = "script"')
        wanted = NATURES[self.type].turns
        if wanted == "needed" and self.turns is None:
            raise ValueError(f"{self.type} lasts. Say how long, as in `turns = {USUAL_TURNS}`")
        if wanted == "none" and self.turns is not None:
            raise ValueError(f"{self.type} does not last for a number of turns. Remove `turns`")
        return self

    @property
    def is_hostile(self) -> bool:
        nature = NATURES[self.type]
        return self.value < 0 if nature.is_signed else nature.is_hostile

    @property
    def lasts(self) -> bool:
        return NATURES[self.type].turns != "none"

    @property
    def usual_side(self) -> Side:
        return "enemies" if self.is_hostile else "friends"

    @property
    def side(self) -> Side:
        return self.affects or self.usual_side
